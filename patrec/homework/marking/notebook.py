"""The notebook that a student is handed. It holds the problems, and no answer."""

import json
from typing import Any

from patrec.homework.checker import judge_class
from patrec.homework.marking.answer_cells import PROMPTS, SETUP, stamp
from patrec.homework.marking.handout import Handout, Part, Problem, Student
from patrec.views import markup

DIRECTIONS = """\
1. Solve each problem on paper.
2. Type your working (过程) and your final answer (答案) into the two cells under the problem, as
   plain text or LaTeX. A line of working is a label, `=` and a value, such as `0.25`, the vector
   `(1 -1/2 0)T` or the matrix `[1 0; 2 1]`. Keep the first line of each cell. **Only these cells
   are marked.**
3. Run the cell below once. After that, run an answer cell (Shift+Enter) to see how each line is
   read. It does not say whether you are right. A line with **?** could not be read: retype it.
4. **Save**, and hand in this file. These problems are yours, so do not start from anyone else's.

Without patrec the cells do not run, but you can still type into them and hand them in."""
FULL_WORKING = {
    "perceptron": "the new weights after every correction",
    "ho_kashyap": "w and e at every step",
    "potential": "the new K(x) after every correction",
    "grow_tree": "each feature's best score at the root, and the chosen test's at later nodes",
}


def heading(number: int, part: Part) -> str:
    return f"Problem {number}" + f": {part.title}" * bool(part.title)


def wording(part: Part, problem: Problem) -> str:
    return markup.paragraphs(*wording_parts(part, problem))


def wording_parts(part: Part, problem: Problem) -> list[str]:
    return [part.text, *problem.statement.split("\n\n"), f"*{part.scheme.in_words()}*"]


def notebook(handout: Handout, student: Student, runs: list[Any]) -> bytes:
    paper, seal = handout.paper(student), stamp(student.code)
    top = f"# {markup.text(handout.title)}\n\n**{markup.text(student)}** &emsp; `{seal}`"
    setup = [
        "# Run this cell once, to see how your lines are read. There is nothing to change in it.",
        SETUP,
        f"start({seal!r}, [",
        *(f"    {problem.recipe!r}," for _, _, problem in paper),
        "])",
    ]
    cells = [
        _cell("markdown", markup.paragraphs(top, handout.instructions, DIRECTIONS), **_FIXED),
        _cell("code", "\n".join(setup), jupyter={"source_hidden": True}, cellView="form", **_FIXED),
    ]
    for (number, part, problem), run in zip(paper, runs, strict=True):
        title = f"## {markup.text(heading(number, part))}"
        text = markup.paragraphs(title, wording(part, problem), _how_to_type(run))
        cells.append(_cell("markdown", text, **_FIXED))
        for kind, prompt in PROMPTS.items():
            cells.append(_cell("code", f"%%{kind} {number}\n{prompt}\n", deletable=False))
    book = {
        "cells": [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "patrec": seal,
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return (json.dumps(book, ensure_ascii=False, indent=1) + "\n").encode("utf-8")


_FIXED = {"editable": False, "deletable": False}


def _cell(kind: str, source: str, **metadata: Any) -> dict[str, Any]:
    cell = {"cell_type": kind, "metadata": metadata, "source": source.splitlines(keepends=True)}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _how_to_type(run: Any) -> str:
    judge = judge_class(run)(run)
    working = f"The labels here are like `{judge.labels}`."
    if judge.needed() and (full := FULL_WORKING.get(run.algorithm.__name__)):
        working += f" Full working gives {full}."
    if "\n" in (form := judge.answer_form()):
        return f"{working} Type the answer as\n\n```text\n{form}\n```"
    return f"{working} Type the answer as `{form}`."
