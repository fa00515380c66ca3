"""A problem as plain data, from which its run can be made again without the generator."""

from typing import Any

import numpy as np

import patrec
from patrec.data.cells import Origin, grid, read_cells
from patrec.data.numbers import written
from patrec.data.sample_set import Samples
from patrec.errors import InputError, quoted

Recipe = dict[str, Any]  # only what JSON holds; exact numbers are text

SETTINGS = {
    "perceptron": ("C", "w1", "batch", "balanced", "order", "max_steps"),
    "ho_kashyap": ("C", "b1", "tol", "max_steps"),
    "potential": ("kernel", "order", "max_steps"),
    "grow_tree": ("criterion", "max_depth", "multiway", "dominance"),
    "optimal_tree": ("minimize", "max_depth", "costs"),
}
KERNELS = {
    **dict.fromkeys(("gaussian", "cauchy", "sinc"), ("alpha",)),
    **dict.fromkeys(("legendre", "laguerre"), ("degree", "terms", "total")),
    "hermite": ("degree", "terms", "total", "probabilists", "normalized"),
}


def kernel_options(name: Any) -> tuple[str, ...]:
    if not isinstance(name, str) or name not in KERNELS:
        raise InputError(f"kernel must be one of {', '.join(KERNELS)}, not {quoted(name)}")
    return KERNELS[name]


def solve(method: str, data: Samples, settings: dict[str, Any]) -> Any:
    """The run. A kernel is named in `settings`, and its options stand beside its name."""
    given = {name: settings[name] for name in SETTINGS[method] if name in settings}
    if method == "potential":
        kind = settings["kernel"]
        options = {name: settings[name] for name in kernel_options(kind) if name in settings}
        given["kernel"] = getattr(patrec, kind.capitalize())(**options)
    return getattr(patrec, method)(data, **given)


def run_of(recipe: Recipe) -> Any:
    values = read_cells(grid(recipe["points"]), Origin(), recipe["categorical"])
    names = tuple(recipe["classes"]), tuple(recipe["features"])
    data = Samples(values, np.array(recipe["omega"]) - 1, *names)
    return solve(recipe["method"], data, recipe["settings"])


def recipe_of(run: Any) -> Recipe:
    """Every setting is written out, so that a later change of a default changes nothing."""
    method, data = run.algorithm.__name__, run.data
    settings = {name: run.settings[name] for name in SETTINGS[method]}
    if method == "potential":
        kernel = run.kernel
        settings["kernel"] = type(kernel).__name__.lower()
        if hasattr(kernel, "alpha"):
            settings["alpha"] = kernel.alpha
        else:
            settings |= {"degree": kernel.degree, "terms": kernel.listed, **kernel.options}
    return {
        "method": method,
        "points": _plain(data.values),
        "omega": (data.targets + 1).tolist(),
        "classes": [label if isinstance(label, int) else str(label) for label in data.classes],
        "features": list(data.features),
        "categorical": list(data.categorical),
        "settings": {name: _plain(value) for name, value in settings.items()},
    }


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, str | int):
        return value
    return int(value) if value == int(value) else written(value)
