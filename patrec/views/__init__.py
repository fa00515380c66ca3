"""Everything that shows a run: written working, pictures and the player.

What comes from `patrec.linear` is shown by `patrec.views.linear`, and so on for each family.
"""

from importlib import import_module
from types import ModuleType


def family_module(thing: object, name: str) -> ModuleType:
    """The module `name` among the views of the family that `thing` belongs to."""
    family = type(thing).__module__.split(".")[1]
    return import_module(f"{__name__}.{family}.{name}")
