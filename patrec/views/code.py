"""A run as one line of Python."""

import inspect
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from patrec.data.numbers import written
from patrec.data.sample_set import Samples
from patrec.run import Run
from patrec.views.names import has_plain_labels

MOST_VALUES, MOST_IN_NOTATION = 5000, 60


def code_line(run: Run) -> str:
    """Code that gives the same run. Samples too many to write out are called `data`."""
    parameters = inspect.signature(run.algorithm).parameters
    arguments = [samples_code(run.data)] + [
        f"{name}={literal(value)}"
        for name, value in run.settings.items()
        if literal(value) != literal(parameters[name].default)
    ]
    return f"run = patrec.{run.algorithm.__name__}({', '.join(arguments)})"


def fits_notation(data: Samples) -> bool:
    """Whether the notation keeps these samples' labels and order, and is short enough to read."""
    if len(data) > MOST_IN_NOTATION:
        return False
    in_order = bool((np.diff(data.targets) >= 0).all())
    return has_plain_labels(data) and in_order and not any(data.categorical)


def samples_code(data: Samples) -> str:
    if data.values.size > MOST_VALUES:
        return "data"
    if fits_notation(data):
        return f'"{data.notation()}"'
    points, labels, classes = map(literal, (data.values, data.labels, data.classes))
    return f"patrec.samples({points}, {labels}, classes={classes})"


def literal(value: Any) -> str:
    """Python for a setting. A function is given by its name."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return repr(value.tolist())
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {literal(v)}" for key, v in value.items()) + "}"
    if isinstance(value, Fraction | float | Decimal):
        return repr(written(value)) if "/" in written(value) else written(value)
    if inspect.isfunction(value):
        return value.__name__
    is_public = type(value).__module__.startswith("patrec.")
    return f"patrec.{value!r}" if is_public else repr(value)
