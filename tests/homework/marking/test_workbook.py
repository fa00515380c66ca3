"""What teachers do to the workbook between two markings."""

from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

from patrec.errors import InputError

REVIEW = "needs review"


@pytest.fixture
def marked(course):
    course.hand_in("a.ipynb", course.book("007"))
    course.hand_in("b.ipynb", course.book("008", answer1="@"))
    course.mark()
    return course


def edit(course, cells):
    """Columns: ID, Name, Outcome, D and E the problems, F Override, G Total, H Comment."""
    book = openpyxl.load_workbook(course.workbook)
    for place, value in cells.items():
        book["Marks"][place] = value
    book.save(course.workbook)


def test_overrides_marks_and_comments_outlast_marking(marked):
    edit(marked, {"F2": 0, "H2": "迟交 <b>", "D3": "7.5", "D4": 6, "E4": 2})
    for _ in range(2):
        rows = marked.mark()
        assert [row["Total"] for row in rows.values()] == [0, 12.5, 8]
        assert {row["Outcome"] for row in rows.values()} == {"marked by teacher"}
        assert "迟交 &lt;b&gt;" in marked.page("007")
        assert "Total: 12.5 of 15" in marked.page("008")
    marked.hand_in("a.ipynb", marked.book("007", working1=""))
    marked.hand_in("b.ipynb", marked.book("008"))
    rows = marked.mark()
    assert [(row["Problem 1"], row["Total"]) for row in rows.values()] == [
        (4, 0),
        (7.5, 12.5),
        (6, 8),
    ]
    assert "007 学生甲: the marks have changed" in marked.report
    edit(marked, {"F2": None, "D3": None})
    assert [row["Total"] for row in marked.mark().values()] == [9, 15, 8]
    assert len(list((marked.workbook.parent / "earlier").iterdir())) == 4


def test_a_total_typed_over_the_formula_becomes_the_override(marked):
    edit(marked, {"G3": 11, "F4": "免修", "F2": 150})
    rows = marked.mark()
    assert (rows["008"]["Override"], rows["008"]["Total"], rows["009"]["Total"]) == (11, 11, "免修")
    assert "is the override 150 meant?" in marked.report


def test_the_teachers_notes_stay_and_stay_private(marked):
    edit(marked, {"I3": marked.rows()["008"]["Notes"] + "\nask in class", "G2": "=D2*2"})
    marked.hand_in("b.ipynb", marked.book("008"))
    marked.mark()
    rows = marked.mark()
    assert rows["008"]["Notes"] == "ask in class\nrenamed, and known by its stamp"
    assert "=D2*2" in rows["007"]["Notes"]
    assert "ask in class" not in marked.page("008")


def test_a_bonus_added_to_the_total_s_formula_is_not_lost(marked):
    formula = openpyxl.load_workbook(marked.workbook)["Marks"]["G2"].value + "+L2"
    edit(marked, {"G2": formula})
    assert formula in marked.mark()["007"]["Notes"]
    assert "your formula in Total" in marked.report


def test_so_many_out_of_so_many_is_no_fraction(marked):
    edit(marked, {"F2": "14/15"})
    assert marked.mark()["007"]["Total"] == "14/15"


def test_sorted_rows_and_added_columns_rows_and_sheets_stay(marked):
    book = openpyxl.load_workbook(marked.workbook)
    sheet = book["Marks"]
    sheet["F3"] = 9
    for first, last in zip(sheet[2], sheet[4], strict=True):
        first.value, last.value = last.value, first.value
    sheet["A3"] = 8  # "convert to number"
    sheet.insert_cols(5)
    sheet["E1"], sheet["E4"], sheet["A5"] = "Bonus", 3, "mean"
    sheet["B4"].comment = Comment("asked for more time", "")
    book.create_sheet("Mine")["A1"] = "=1+1"
    book.save(marked.workbook)
    marked.assign(roster="id,name\n007,学生甲\n008,学生乙\n009,Student A\n010,Student B\n")
    rows = marked.mark()
    assert {id_: row["Total"] for id_, row in rows.items()} == {
        **{"009": "missing", "008": 9, "007": 15, "mean": None, "010": "missing"}
    }
    assert list(rows)[:3] == ["009", "008", "007"]
    assert rows["007"]["Bonus"] == 3
    book = openpyxl.load_workbook(marked.workbook)
    assert book["Mine"]["A1"].value == "=1+1"
    assert book["Marks"]["B4"].comment.text == "asked for more time"
    assert (
        book["Marks"]["H4"].value
        == '=IF(G4<>"",G4,IF(COUNT(D4,F4)=2,ROUND(SUM(D4,F4),2),"needs review"))'
    )


@pytest.mark.parametrize(
    ("cells", "cause"),
    [({"F1": "Mine"}, "lost one of the headings"), ({"A4": "007"}, "'007' in rows 2 and 4")],
)
def test_a_workbook_that_cannot_be_followed_is_left_alone(marked, cells, cause):
    edit(marked, cells)
    before = marked.workbook.read_bytes()
    with pytest.raises(InputError, match=cause):
        marked.mark()
    assert marked.workbook.read_bytes() == before


def test_marking_only_the_late_work_wipes_no_marks(marked):
    for name in ("a.ipynb", "b.ipynb"):
        (marked.inbox / name).unlink()
    marked.hand_in("late.ipynb", marked.book("009"))
    with pytest.raises(InputError, match="2 students who have marks"):
        marked.mark()
    assert marked.rows()["007"]["Total"] == 15
    marked.hand_in("a.ipynb", marked.book("007"))
    assert marked.mark()["008"]["Total"] == REVIEW
    assert "008 学生乙 had marks" in marked.report


def test_a_mark_typed_over_the_same_mark_outlasts_the_file(marked):
    edit(marked, {"D2": 10, "E2": 3})
    (marked.inbox / "a.ipynb").unlink()
    for _ in range(2):
        row = marked.mark()["007"]
        assert (row["Problem 1"], row["Problem 2"], row["Total"]) == (10, 3, REVIEW)
        assert "from the last marking" in row["Notes"]
    marked.hand_in("a.ipynb", marked.book("007", working1=""))
    row = marked.mark()["007"]
    assert (row["Problem 1"], row["Total"]) == (4, 7)
    assert "problem 1 had 10" in row["Notes"]
    (marked.inbox / "a.ipynb").unlink()
    edit(marked, {"D2": None, "E2": None})
    assert marked.mark()["007"]["Total"] == "missing"


def test_a_damaged_workbook_is_left_alone(marked):
    marked.workbook.write_bytes(b"PK torn")
    with pytest.raises(InputError, match="damaged"):
        marked.mark()
    assert marked.workbook.read_bytes() == b"PK torn"


def test_an_open_workbook_is_left_alone(marked, monkeypatch):
    def as_on_windows(draft, target, real=Path.replace):
        if target.name == "marks.xlsx":
            raise PermissionError
        return real(draft, target)

    before = marked.workbook.read_bytes()
    (lock := marked.workbook.with_name("~$marks.xlsx")).touch()
    with pytest.raises(InputError, match="Save and close it"):
        marked.mark()
    lock.unlink()
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(InputError, match="Save and close it"):
        marked.mark()
    assert marked.workbook.read_bytes() == before
    assert not list(marked.workbook.parent.glob(".marks*"))


def test_names_and_answers_stay_text_and_files_stay_inside(new_course):
    course = new_course
    names = {"=1+1": "=HYPERLINK(A1)", "../../up": "<script>a()</script>", "CON": "", "a/b": ""}
    names |= {"A_B": "", "0" * 20: "甲" * 150, "009": "$x$ [a](b)"}
    course.assign(roster="id,name\n" + "".join(f"{i},{n}\n" for i, n in names.items()), paper=True)
    hostile = "=cmd|<img src=x onerror=a()>\x01\ud800"
    course.hand_in("=a.ipynb", course.book("../../up", answer1=hostile, working1=hostile))
    course.mark()
    assert {id_: row["Name"] or "" for id_, row in course.mark().items()} == names
    sheet = openpyxl.load_workbook(course.workbook)["Marks"]
    assert {c.column_letter for row in sheet for c in row if c.data_type == "f"} == {"G", "K"}
    for folder in ("students", "teacher/feedback"):
        stems = {path.stem.casefold() for path in (course.folder / folder).iterdir()}
        assert len(stems) == len(names)
        assert "con" not in stems
    assert {path.name for path in course.root.iterdir()} == {"a.toml", "r.csv", "hw", "inbox"}
    for page in course.folder.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert "<script>a" not in text
        assert "<img src=x" not in text
    assert "&lt;img src=x" in course.page("../../up")
