"""A student's result: the scores, and what the teacher has decided about them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from patrec.errors import quoted
from patrec.homework.marking.answer_cells import PROMPTS
from patrec.homework.marking.handout import Handout
from patrec.homework.marking.matching import Submission
from patrec.homework.marking.scoring import PLACES, Score, score

MARKED, REVIEW, MISSING, DECIDED = "marked", "needs review", "missing", "marked by teacher"


@dataclass
class Result:
    submission: Submission
    scores: list[Score]  # none if there is no notebook to mark
    notes: list[str]
    by_hand: dict[int, Any] = field(default_factory=dict)  # problem number → the teacher's mark
    override: Any = None
    comment: str = ""

    def automatic(self, number: int) -> float | str | None:
        if not self.scores:
            return None
        mark = self.scores[number - 1].mark
        return REVIEW if mark is None else mark

    @property
    def marks(self) -> list[Any]:
        numbers = range(1, len(self.submission.student.problems) + 1)
        return [self.by_hand.get(number, self.automatic(number)) for number in numbers]

    @property
    def held(self) -> bool:
        """Whether only an override can give a total, as the notebook itself is in doubt."""
        return bool(self.scores and self.submission.doubts)

    @property
    def pending(self) -> str:
        """What stands in place of a total until there is one."""
        return REVIEW if self.scores or self.submission.doubts else MISSING

    @property
    def total(self) -> Any:
        if self.override is not None:
            return self.override
        if self.held or not all(map(is_number, self.marks)):
            return self.pending
        return round(sum(self.marks), PLACES)

    @property
    def outcome(self) -> str:
        if self.override is None and not is_number(self.total):
            return self.pending
        return DECIDED if self.by_hand or self.override is not None else MARKED

    def remarks(self) -> list[str]:
        """For the teacher: the doubts first."""
        problems = [
            f"problem {number}: {', and '.join(one.doubts)} (what was read earns {one.earned:g})"
            for number, one in enumerate(self.scores, 1)
            if one.doubts
        ]
        return [*self.submission.doubts, *problems, *self.notes]


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def result_of(handout: Handout, submission: Submission, run: Callable[[int], Any]) -> Result:
    student, contents = submission.student, submission.contents
    result = Result(submission, [], list(submission.notes))
    if not contents:
        return result
    if stray := contents.strays(student.cells, len(handout.parts)):
        result.notes.append("cells were added or edited; only the answer cells are marked")
    for number, (part, place) in enumerate(zip(handout.parts, student.problems, strict=True), 1):
        answer, working = contents.text("answer", number), contents.text("working", number)
        try:
            one = score(run(place), part.scheme, answer, working, stray or submission.extras)
        except Exception as error:  # whatever it is, it is not the student's fault
            one = Score(doubts=[f"the checker failed with {quoted(repr(error), 80)}"])
        for kind in PROMPTS:
            texts = contents.typed.get((kind, number))
            if texts is None and one.earned < part.scheme.points:
                one.doubts.append(f"the {kind} cell is gone")
            elif texts and len(texts) > 1:
                one.doubts.append(f"{len(texts)} {kind} cells differ, of which the last was read")
        result.scores.append(one)
    return result
