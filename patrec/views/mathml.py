"""LaTeX as MathML, which browsers typeset with no script and no network."""

import html
import re
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# What latex2mathml misreads, and what it understands in its place
RESPELLINGS = {
    r"\\(begin|end)\{(aligned|align|split)\}": r"\\\1{align*}",
    r"\\(begin|end)\{(gathered|gather\*?)\}": r"\\\1{matrix}",
    r"\\begin\{([pbvB]matrix)\}": r"{\\begin{\1}",
    r"\\end\{([pbvB]matrix)\}": r"\\end{\1}}",
    r"\\\\\[[^\]]*\]": r"\\\\",
    r"\\tag\{([^}]*)\}": r"\\qquad\\text{(\1)}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{array}",
    r"\\label\{[^}]*\}|\\no(number|tag)\b|\\[bB]igg?[lr]?(?=\s*\\([{}|]|[lr][vV]ert))": "",
    r"(\\(sin|cos|tan|ln|exp))(?=\s*[\w\\])(?![a-z]|\s*\\(left|big|!))": r"\1\\,",
    r"\\not\s*=": r"\\ne ",
    r"\\not\s*\\in\b": r"\\notin ",
    r"\\[lr]vert\b": "|",
    r"\{,\}": r"\\text{,}",
}
RELATIONS, OPENING, CLOSING, BARS = set("=≈⟹⟺"), set("([{"), set(")]}"), set("|‖")
LONG = 14  # a formula with more symbols than this may be broken across lines


@lru_cache(maxsize=4000)
def mathml(latex: str, display: bool = False) -> str:
    """One formula. A long one comes in pieces, so that a narrow screen can break the line."""
    large = display or latex.startswith(r"\displaystyle")
    row = formula_tree(latex, "block" if display else "inline")
    opening = '<math displaystyle="true">' if large else "<math>"
    clauses = [
        "".join(
            opening + "".join(tostring(part, "unicode") for part in piece) + "</math>"
            for piece in clause
        )
        for clause in _clauses(row)
    ]
    together = '<span style="display: inline-block">{}</span>' if len(clauses) > 1 else "{}"
    return "".join(map(together.format, clauses))


def formula_tree(latex: str, display: str = "inline") -> Element:
    """A formula as one MathML row."""
    for pattern, replacement in RESPELLINGS.items():
        latex = re.sub(pattern, replacement, latex)
    row = convert_to_element(latex.removeprefix(r"\displaystyle").strip() or "{}", display=display)[
        0
    ]
    for element in row.iter():
        element.text = html.unescape(element.text or "")
        element.attrib.pop("href", None)
        if element.text in BARS | {"/"} and element.get("stretchy") != "true":
            element.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
    for element in row.iter():
        for before, sign in pairwise(part for part in element if part.tag != "mspace"):
            if sign.text in ("−", "+") and before.text in RELATIONS | OPENING | set(",<>≤≥"):
                sign.set("form", "prefix")
    return row


def _clauses(row: Element) -> list[list[list[Element]]]:
    """The row cut after each wide space, and each clause before each '=', outside brackets."""
    clauses: list[list[list[Element]]] = [[[]]]
    long, depth = sum(1 for _ in row.iter()) > LONG, 0
    for part in row:
        symbol = part[0].text if part.tag in ("msup", "msub") and len(part) else part.text
        depth += (symbol in OPENING) - (symbol in CLOSING)
        if long and depth == 0 and part.text in RELATIONS and len(clauses[-1][-1]) > 1:
            part.set("form", "infix")
            clauses[-1].append([])
        clauses[-1][-1].append(part)
        if depth == 0 and part.get("width") in ("1em", "2em"):
            clauses.append([[]])
    return [clause for clause in clauses if clause[0]]
