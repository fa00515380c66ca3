"""The printable sheets, the worked key, a student's feedback and the class summary."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from statistics import mean, median
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from patrec.export.page import page
from patrec.homework.marking.handout import Handout
from patrec.homework.marking.notebook import heading, wording
from patrec.homework.marking.results import REVIEW, Result, is_number
from patrec.homework.marking.submissions import File
from patrec.homework.mistakes import HINTS
from patrec.progress import progress
from patrec.views import markup
from patrec.views.working import working

LONGEST_SHOWN = 5000  # characters of what a student typed
SIGNS = {"right": "✓", "follows": "↳", "slip": "✗", "unreadable": "?"}
STATUSES = ("correct", "valid", "wrong", "unreadable", "not attempted")


def sheets(handout: Handout) -> str:
    return page(handout.title, _body("sheets", handout=handout))


def key(handout: Handout, run: Callable[[int], Any]) -> str:
    """A problem that the whole class shares is worked once, at the top."""
    first, count = handout.students[0], len(handout.problems)
    shared = [
        number
        for number, place in enumerate(first.problems, 1)
        if all(student.problems[number - 1] == place for student in handout.students)
    ]
    solutions = [working(run(place)) for place in progress(range(count), "key", count)]
    body = _body("key", handout=handout, shared=shared, solutions=solutions)
    return page(f"Key: {handout.title}", body)


def feedback(handout: Handout, result: Result) -> str:
    title = f"{handout.title}: {result.submission.student}"
    return _light_page(title, _body("feedback", handout=handout, result=result))


def summary(handout: Handout, results: list[Result], files: list[File]) -> str:
    """A notebook that may be someone else's, or the wrong copy, does not count in the figures."""
    sure = [result for result in results if not result.held]
    problems, mistakes = [], defaultdict[str, list[tuple[Result, int]]](list)
    for number, part in enumerate(handout.parts, 1):
        checked = [(result, result.scores[number - 1]) for result in sure if result.scores]
        marks = [mark for r in sure if is_number(mark := r.marks[number - 1])]
        statuses = Counter(score.status for _, score in checked)
        slipped = sum("slip" in score.lines.values() for _, score in checked)
        counts = [*(statuses[name] for name in STATUSES), slipped]
        problems.append((number, part, mean(marks) if marks else None, counts))
        for result, score in checked:
            for name in score.mistakes:
                mistakes[name].append((result, number))
    commonest = [
        (name, list({r.submission.student.id: 0 for r, _ in made}), sorted({n for _, n in made}))
        for name, made in mistakes.items()
    ]
    totals = [result.total for result in results if is_number(result.total)]
    body = _body(
        "summary",
        handout=handout,
        outcomes=Counter(result.outcome for result in results).most_common(),
        averages=totals and (mean(totals), median(totals)),
        review=[result for result in results if result.outcome == REVIEW],
        problems=problems,
        mistakes=sorted(commonest, key=lambda mistake: -len(mistake[1])),
        results=results,
        files=files,
    )
    return _light_page(f"Summary: {handout.title}", body)


def _body(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(**values)


@cache
def _frame() -> list[str]:
    """A page before, between and after its title and body. It has no maths font, which would
    make each student's page twenty times as large, and which only tall brackets need."""
    return page("\0", "\0").split("\0")


def _light_page(title: str, body: str) -> str:
    start, middle, end = _frame()
    return f"{start}{escape(title)}{middle}{body}{end}"


@lru_cache(maxsize=100)
def _html(markdown: str) -> Markup:
    return Markup(markup.to_html(markdown))


def _figure(value: Any) -> Any:
    return f"{round(value, 2):g}" if is_number(value) else "–" if value is None else value


def _numbered(text: str, marks: dict[int, str]) -> Markup:
    lines = text[:LONGEST_SHOWN].split("\n") + ["…"] * (len(text) > LONGEST_SHOWN)
    rows = []
    for number, line in enumerate(lines, 1):
        mark = marks.get(number, "")
        row = f"{number:3} {SIGNS.get(mark, ' ')}  {escape(line)}"
        rows.append(f"<mark>{row}</mark>" if mark in ("slip", "unreadable") else row)
    return Markup("\n".join(rows))


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False
    )
    environment.filters |= {"html": _html, "figure": _figure, "numbered": _numbered}
    environment.globals |= {"heading": heading, "wording": wording}
    environment.globals |= {"hints": HINTS, "statuses": STATUSES}
    return environment
