"""Which scene shows which run."""

from typing import Any

from patrec.errors import InputError
from patrec.linear.ho_kashyap import HoKashyapRun
from patrec.linear.perceptron import PerceptronRun
from patrec.views.linear.ho_kashyap_scene import HoKashyapScene
from patrec.views.linear.perceptron_scene import PerceptronScene
from patrec.views.scene import Scene


def scene_for(run: Any) -> Scene:
    if isinstance(run, HoKashyapRun):
        return HoKashyapScene(run)
    if isinstance(run, PerceptronRun):
        return PerceptronScene(run)
    raise InputError("a certificate has no steps; draw it with patrec.plot(data, hulls=True)")
