"""The widget that shows a scene's pictures. The browser asks for each, and keeps a few ahead."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from patrec.views import style
from patrec.views.markup import to_html
from patrec.views.picture import STILL_SCALE
from patrec.views.scene import DRAWING, Pointer, Scene

SCRIPT, STYLES = (Path(__file__).with_suffix(ending) for ending in (".js", ".css"))
LEAST_SCALE, MOST_SCALE = 0.5, 3
JPEG = {"format": "jpeg", "quality": 92, "subsampling": 0}  # several times quicker than PNG


def outline(scene: Scene) -> dict[str, Any]:
    """What the front end must know about a scene as a whole."""
    return {
        "length": scene.length,
        "marks": list(map(int, scene.marks())),
        "markName": scene.mark_name,
        "size": [round(inches * style.DPI) for inches in scene.size],
    }


def facts(scene: Scene, k: int) -> dict[str, Any]:
    """What goes with the picture of step k."""
    return {"step": k, "tweens": scene.tweens(k), "alt": scene.alt(k)}


def captions(scene: Scene, k: int) -> dict[str, Any]:
    """What stands beside it. Typesetting takes a while, so an awaited picture goes without it."""
    question = to_html(scene.question(k + 1)) if k < scene.length else ""
    return {"caption": to_html(scene.caption(k)), "question": question}


def encoded(
    scene: Scene, k: int, tween: int, scale: float, encoding: Mapping[str, Any] = JPEG
) -> str:
    """The data URL of step k's picture or, for `tween` from 1, of one on the way to it."""
    part = tween / (scene.tweens(k) + 1) if tween else 1
    file = BytesIO()
    scene.render(k, part, scale).save(file, **encoding)
    return f"data:image/{encoding['format']};base64,{b64encode(file.getvalue()).decode()}"


class Player(anywidget.AnyWidget):
    """`show` changes whenever the scene does, and brings the picture of the current step along."""

    _esm = SCRIPT.read_text(encoding="utf-8")
    _css = STYLES.read_text(encoding="utf-8")

    show = traitlets.Dict().tag(sync=True)
    step = traitlets.Int(1).tag(sync=True, echo_update=False)

    def __init__(self, scene: Scene, on_pointer: Callable[[Pointer], None]) -> None:
        self.scene, self.on_pointer = scene, on_pointer
        self.version, self.scale = 0, STILL_SCALE  # the still picture then has its background ready
        show = self._show()
        show["words"] |= captions(scene, scene.step)  # Run All may keep the kernel from answering
        show["code"] = scene.code()
        super().__init__(step=scene.step, show=show)
        self.on_msg(lambda _widget, request, _buffers: self.answer(request))

    @traitlets.observe("step")
    def _moved(self, change: Any) -> None:
        self.scene.step = min(max(change.new, 1), self.scene.length)

    def refresh(self) -> None:
        """Tell the browser that the scene has changed."""
        self.version += 1
        with self.hold_sync():
            self.step = self.scene.step
            self.show = self._show()

    def _show(self) -> dict[str, Any]:
        scene = self.scene
        return outline(scene) | {
            "version": self.version,
            "takesPointer": scene.takes_pointer,
            "hint": scene.hint,
            "scale": self.scale,
            "words": facts(scene, scene.step),
            "image": encoded(scene, scene.step, 0, self.scale),
        }

    def answer(self, request: dict[str, Any]) -> None:
        """Pass the pointer on, or send what is asked for. Whatever happens, there is a reply."""
        reply = {"id": request["id"]}
        try:
            with DRAWING:
                k = min(max(request["step"], 1), self.scene.length)
                self.scale = min(max(request["scale"], LEAST_SCALE), MOST_SCALE)
                if "phase" in request:
                    self.scene.step = k
                    self.on_pointer(Pointer(request["phase"], request["x"], request["y"]))
                elif request["version"] == self.version:
                    words = captions(self.scene, k) if request["captions"] else {}
                    if request["picture"]:
                        reply["image"] = encoded(self.scene, k, request["tween"], self.scale)
                    if request["code"]:
                        reply["code"] = self.scene.code()
                    reply["words"] = facts(self.scene, k) | words
        finally:
            self.send(reply)
