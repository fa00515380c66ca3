"""`patrec mark`: from returned notebooks to a workbook, feedback pages and a summary."""

from collections import Counter
from pathlib import Path

from patrec.homework.marking import pages
from patrec.homework.marking.handout import SHEETS, STUDENTS, TEACHER, read_handout
from patrec.homework.marking.matching import match
from patrec.homework.marking.results import MISSING, results_of
from patrec.homework.marking.submissions import files_in
from patrec.homework.marking.workbook import EARLIER, Workbook
from patrec.progress import progress
from patrec.views.names import counted

WORKBOOK, SUMMARY, FEEDBACK = "marks.xlsx", "summary.html", "feedback"
MOST_WARNINGS = 10


def mark(folder: Path, submissions: Path, out: Path | None = None) -> str:
    """Mark against what `assign` recorded in `folder`; write to `out`, or beside that record."""
    handout, out = read_handout(folder), out or folder / TEACHER
    workbook = Workbook(out / WORKBOOK, handout)
    ours = [folder / name for name in (STUDENTS, TEACHER, SHEETS.parent)]
    ours += [out, out / FEEDBACK, out / EARLIER]
    files = list(progress(files_in(submissions, ours), "files"))
    results = results_of(handout, match(handout, files))
    workbook.check_nothing_is_lost(results)

    unmatched = [file for file in files if file.outcome.startswith("matched to nobody")]
    for result in results:
        if unmatched and result.pending == MISSING:
            result.notes.append(f"{SUMMARY} lists {counted(len(unmatched), 'unmatched file')}")
        workbook.read_decisions(result)
    workbook.save(results)
    (out / FEEDBACK).mkdir(exist_ok=True)
    for result in progress(results, "feedback", len(results)):
        path = out / FEEDBACK / f"{result.submission.student.stem}.html"
        path.write_bytes(pages.feedback(handout, result).encode("utf-8", "replace"))
    (out / SUMMARY).write_bytes(pages.summary(handout, results, files).encode("utf-8", "replace"))

    outcomes = Counter(result.outcome for result in results).most_common()
    warnings = workbook.warnings
    return "\n".join(
        [
            f"{handout.title}: {counted(len(results), 'student')}"
            f" ({', '.join(f'{outcome}: {n}' for outcome, n in outcomes)}).",
            *[f"{counted(len(unmatched), 'file')} matched nobody; see the summary."]
            * bool(unmatched),
            f"Marks: {out / WORKBOOK}",
            f"Summary, with what needs review: {out / SUMMARY}",
            f"A page for each student: {out / FEEDBACK}",
            *warnings[:MOST_WARNINGS],
            *[f"… and {len(warnings) - MOST_WARNINGS} more such."]
            * (len(warnings) > MOST_WARNINGS),
        ]
    )
