"""The course's notation, such as  ω1: {(0 1)T, (0 -1)T}  ω2: {(1 0)T, (-1 0)T}."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from patrec.data.numbers import DECIMAL, as_number
from patrec.data.typed import plain, position
from patrec.errors import InputError

MOST_CHARACTERS = 1_000_000
MOST_NESTING = 4
EXAMPLE = "ω1: {(0 1)T, (0 -1)T}  ω2: {(1 0)T, (-1 0)T}"
FRAC = rf"\\[dt]?frac\s*\{{\s*(-?{DECIMAL})\s*\}}\s*\{{\s*({DECIMAL})\s*\}}"
LATEX_T = r"(t|\\top|\\(mathrm|mathsf|text|rm) ?\{?t\}?)"

GRAMMAR = rf"""
start: (COMMA | BREAK)* class+
class: NAME (group | NUMBER | COMMA | BREAK)*
group: OPEN (group | NUMBER | COMMA | BREAK)* CLOSE TRANSPOSE?

NAME.2: /(\\?omega|ω|class|类别?|w|c)[ _]*(\{{\s*\d{{1,6}}\s*\}}|\d{{1,6}})[ $]*类?\s*[:=]?/i
NUMBER.2: /[-+]? *({FRAC}|{DECIMAL}( *\/ *{DECIMAL})?)(?![\d\/]|\.\d)/
OPEN: /[(\[]|\\?\{{|\\begin\{{[pb]matrix\}}/
CLOSE: /[)\]]|\\?\}}|\\end\{{[pb]matrix\}}/
TRANSPOSE.2: /\.?'|[.^]?t|\^\s*(\\top|\{{\s*{LATEX_T}\s*\}})/i
COMMA: /[,&]|\\\\/
BREAK: /[;\n\r]/
%ignore /[ \t$~]+|\\[ ,;!]|\\q?quad|\\left|\\right|\band\b|[和与]|\.(?!\d)/
%ignore /x_?\{{?\d+\}}? *=/i
"""

Point = list[Fraction]


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer="basic")


def read_notation(text: str) -> tuple[list[Point], list[int]]:
    """The points in the order typed, and the class number of each."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"the notation is over {MOST_CHARACTERS:,} characters; use a table file")
    if not text.strip():
        raise InputError(f"the text is empty; write samples like  {EXAMPLE}")
    return _Reader(text).read()


@dataclass
class _Reader:
    text: str

    def error(self, offset: int | None, cause: str) -> InputError:
        return InputError(f"{position(self.text, offset or 0)}: {cause}")

    def read(self) -> tuple[list[Point], list[int]]:
        points: list[Point] = []
        labels: list[int] = []
        for class_ in self.parse().find_data("class"):
            name, *items = class_.children
            assert isinstance(name, Token)
            label = int(re.findall(r"\d+", name)[0])
            if label in labels:
                raise self.error(name.start_pos, f"class ω{label} is given twice")
            found = self.members(items, depth=0)
            if not found:
                raise self.error(name.start_pos, f"class ω{label} is empty")
            for i, (offset, point) in enumerate(found, 1):
                if points and len(point) != len(points[0]):
                    sizes = f"{len(point)} coordinates, but the first sample has {len(points[0])}"
                    raise self.error(offset, f"sample {i} of ω{label} has {sizes}")
                points.append(point)
                labels.append(label)
        return points, labels

    def parse(self) -> Tree:
        try:
            return _parser().parse(plain(self.text))
        except UnexpectedInput as error:
            offset, cause = error.pos_in_stream, "this is not a number, a bracket or a class name"
            if isinstance(error, UnexpectedToken):
                if error.token.type == "$END":
                    offset = len(self.text)
                if error.token.type in ("$END", "NAME") and "CLOSE" in error.expected:
                    cause = "a bracket before this place is not closed"
                elif error.token.type == "CLOSE":
                    cause = "this bracket closes nothing"
                elif "NUMBER" not in error.expected:
                    cause = "a class name such as ω1 must come first"
            raise self.error(offset, f"{cause}; write samples like  {EXAMPLE}") from None

    def members(self, items: list, depth: int) -> list[tuple[int, Point]]:
        """The points in a list of groups, or of bare numbers, each with its offset."""
        groups = [item for item in items if isinstance(item, Tree)]
        numbers = [item for item in items if getattr(item, "type", "") == "NUMBER"]
        if groups and numbers:
            raise self.error(numbers[0].start_pos, "this number is outside any sample's brackets")
        if numbers:
            return self.bare(items)
        return [point for group in groups for point in self.group(group, len(groups) == 1, depth)]

    def bare(self, items: list[Token]) -> list[tuple[int, Point]]:
        """Numbers without brackets of their own: {1, 2, 3} are three samples on a line."""
        joined = items[:1]
        for item in items[1:]:  # a list goes on after a comma at the end of a line
            joined += [] if (joined[-1].type, item.type) == ("COMMA", "BREAK") else [item]
        rows = self.rows(joined)
        if len(rows) > 1:
            return rows
        numbers = [item for item in items if item.type == "NUMBER"]
        if len(numbers) > 1 and not any(item.type == "COMMA" for item in items):
            raise self.error(numbers[0].start_pos, "put each sample in brackets, like (0 1)")
        return [(rows[0][0], [value]) for value in rows[0][1]]

    def group(self, group: Tree, alone: bool, depth: int) -> list[tuple[int, Point]]:
        items: list = group.children[1:]
        opening = group.children[0]
        assert isinstance(opening, Token)
        transposed = items.pop() if items[-1].type == "TRANSPOSE" else None
        closing = items.pop()
        if {"(": ")", "[": "]"}.get(opening, "}") != closing[-1]:
            raise self.error(closing.start_pos, f"'{closing}' does not match '{opening}'")
        if depth >= MOST_NESTING:
            raise self.error(opening.start_pos, "the brackets are nested too deeply")
        if opening.endswith("{") or any(isinstance(item, Tree) for item in items):
            found = self.members(items, depth + 1)
        elif not (found := self.rows(items)) and not alone:
            raise self.error(opening.start_pos, "this sample has no coordinates")
        elif found and (opening != "[" or not alone):  # one sample, as a row or as a column
            if "matrix" in opening and "&" in items and "\\\\" in items:
                raise self.error(opening.start_pos, "write one sample in each matrix")
            if ";" in items and any(len(row) > 1 for _, row in found) and len(found) > 1:
                raise self.error(opening.start_pos, "one sample mixes ';' with other separators")
            return [(found[0][0], [value for _, row in found for value in row])]
        if transposed and len(found) > 1:
            if all(len(row) == 1 for _, row in found):
                return [(found[0][0], [row[0] for _, row in found])]
            raise self.error(transposed.start_pos, "are the samples rows or columns? Write rows")
        return found

    def rows(self, items: list[Token]) -> list[tuple[int, Point]]:
        """Runs of numbers between semicolons and line ends."""
        rows: list[list[Token]] = [[]]
        for item in items:
            if item.type == "BREAK":
                rows.append([])
            elif item.type == "NUMBER" or rows[-1]:
                rows[-1].append(item)
        return [(row[0].start_pos or 0, self.point(row)) for row in rows if row]

    def point(self, row: list[Token]) -> Point:
        gaps = {(left.type, right.type) for left, right in pairwise(row)}
        if ("COMMA", "COMMA") in gaps:
            raise self.error(row[0].start_pos, "a coordinate is missing between two commas")
        if {("NUMBER", "NUMBER"), ("COMMA", "NUMBER")} <= gaps:
            cause = "commas and spaces both separate numbers here; a decimal point is '.'"
            raise self.error(row[0].start_pos, cause)
        return [self.number(token) for token in row if token.type == "NUMBER"]

    def number(self, token: Token) -> Fraction:
        before = plain(self.text[(token.start_pos or 1) - 1])
        if re.match(r"\s*[-+]? *0\d", token):
            raise self.error(token.start_pos, "a number starts with 0; is a space or a point lost?")
        if before.isdigit() and token.startswith("\\"):
            raise self.error(token.start_pos, "write a mixed number as one fraction, like 3/2")
        text = re.sub(FRAC, r"\1/\2", token).replace(" ", "")
        value = as_number(text.replace("--", "").replace("+-", "-"))
        if value is None:
            raise self.error(token.start_pos, "this is not a finite number")
        return value
