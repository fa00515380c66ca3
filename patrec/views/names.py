"""Names of classes and features, as plain text."""

import re

from patrec.data.sample_set import Samples

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def indexed(letter: str, i: int) -> str:
    """For example x₃."""
    return letter + str(i).translate(_SUBSCRIPTS)


def has_plain_labels(data: Samples) -> bool:
    """Whether the labels are just the class numbers 1, 2, …."""
    return data.classes == tuple(range(1, len(data.classes) + 1))


def class_name(data: Samples, i: int) -> str:
    """ω₁ for the class with index 0, followed by the user's label if that says more."""
    omega = indexed("ω", i + 1)
    return omega if has_plain_labels(data) else f"{omega} = {data.classes[i]}"


def feature_name(data: Samples, j: int) -> str:
    """The user's name for feature j, with x1 written x₁."""
    name = data.features[j]
    return name.translate(_SUBSCRIPTS) if re.fullmatch(r"x\d+", name) else name


def counted(count: int, noun: str, plural: str = "") -> str:
    """For example '1 step' or '2,000 steps'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
