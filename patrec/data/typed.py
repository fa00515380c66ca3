"""Characters as people type them."""

_PLAIN: dict[int, str | int] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"),
    **dict.fromkeys(map(ord, "−–—‐‑‒﹣"), "-"),
    **dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2009\u202f\u3000\u200b\ufeff"), " "),
    **str.maketrans("ᵀᵗ⊤′’、。【】⁄𝜔𝛚𝝎", "TTT'',.[]/ωωω"),
}


def plain(text: str) -> str:
    """Full-width, subscript and typographic characters as ASCII, each in its own place."""
    return text.translate(_PLAIN)


def position(text: str, offset: int) -> str:
    """Where `offset` is in `text`, in words, with what stands there."""
    line = text.count("\n", 0, offset) + 1
    character = offset - text.rfind("\n", 0, offset)
    there = " ".join(text[offset : offset + 12].split())
    return f"line {line}, character {character} " + (f"(at '{there}')" if there else "(the end)")
