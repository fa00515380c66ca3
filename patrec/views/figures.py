"""`patrec.plot`: samples, with any linear boundaries."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np

from patrec.data.numbers import number_array
from patrec.data.reading import samples
from patrec.errors import InputError
from patrec.views import style
from patrec.views.linear.pattern_space import PatternSpace
from patrec.views.names import counted
from patrec.views.picture import Picture


def plot(data: Any, w: Any = None, hulls: bool = False, title: str = "") -> Picture:
    """The samples and, with `w`, its boundary; `w={"name": w, …}` compares several.

    `hulls` adds each class's convex hull and, for two classes, a point that they share.
    """
    data = samples(data)
    shape = (len(data.features) + 1,)
    figure = style.new_figure(6.4, 4.2)
    space = PatternSpace(
        figure, (0.12, 0.13, 0.84, 0.72 if title else 0.77), data, follows_w=w is not None
    )
    space.ax.set_title(title, y=1, **style.lettering())
    extra: dict[str, Any] = {}
    if isinstance(w, Mapping):
        if len(data.features) > 2:
            raise InputError("several boundaries can be compared only with one or two features")
        space.draw(None)
        for (name, one), dashes in zip(w.items(), cycle(["-", "--", ":", "-."])):
            ends = space.line_of(number_array(one, name, shape))
            extra[name] = space.ax.plot(*ends.T, ls=dashes, color=style.INK, lw=2)[0]
    elif w is None:
        space.draw(None)
    else:
        space.draw(number_array(w, "w", shape if np.ndim(w) < 2 else (len(data.classes), *shape)))
        extra = {"misclassified": space.wrong} if space.wrong_count else {}
    if hulls:
        from patrec.linear.separability import separability

        shared = separability(data).shared_point if len(data.classes) == 2 else None
        space.draw_hulls(shared)
        extra |= {} if shared is None else {"in both hulls": space.star}
    space.samples.legend(extra, handlelength=2)
    alt = f"{counted(len(data), 'sample')} in {len(data.classes)} classes"
    alt += "" if w is None else ", with the boundary"
    return Picture(figure, f"{title}. " * bool(title) + alt + ", and their convex hulls" * hulls)
