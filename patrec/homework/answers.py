"""What the final answers of all methods share."""

import re
from collections.abc import Iterable

from patrec.data.sample_set import Samples
from patrec.homework.feedback import Outcome
from patrec.homework.grammar import Unreadable
from patrec.homework.statements import Piece, lines_of, statements_in
from patrec.homework.values import canonical
from patrec.views import latex, markup
from patrec.views.names import class_name

MOST_PARTS = 40
_DENIAL = re.compile(r"(?:\bnot|不是) *(?:[-(（\[\d]|[wd]\b)|≠|!=")


def final_statements(text: str, label: re.Pattern[str]) -> list[tuple[re.Match[str], Piece]]:
    """Each value in an answer, with the match of its label. `label` must match '' too."""
    found, bare = [], label.fullmatch("")
    assert bare
    if denial := _DENIAL.search(text):
        raise Unreadable(denial.start(), "say what the answer is, not what it is not")
    for _, line in lines_of(text):
        for statement in statements_in(line):
            sides = statement.sides
            if len(sides) > 1 and sides[-1].text == "0" and re.search(r"x[_\d]", sides[-2].text):
                sides = sides[:-1]  # the boundary, d(x) = 0
            named = label.fullmatch(statement.label) if len(sides) > 1 else bare
            if len(sides) == 1 and label.fullmatch(statement.label):
                continue  # a name in a sentence
            if not named:
                raise Unreadable(sides[0].offset, "this is not the name of an answer")
            only_named = len(sides) > 2 and label.fullmatch(canonical(sides[-1].text))
            found.append((named, sides[-2] if only_named and sides[-1].text else sides[-1]))
    if len(found) > MOST_PARTS:
        raise Unreadable(found[MOST_PARTS][1].offset, "the answer has too many parts")
    return found


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    """An answer that is given in several forms is as good as the worst of them."""
    return max(outcomes, key=lambda outcome: ["correct", "valid", "wrong"].index(outcome.status))


def named_sample(data: Samples, i: int) -> str:
    """For example: sample 2, (0, 1)ᵀ of ω₁."""
    place = "" if any(data.categorical) else f", ${latex.typeset(data.values[i], True)}$"
    return f"sample {i + 1}{place} of {markup.text(class_name(data, data.targets[i]))}"
