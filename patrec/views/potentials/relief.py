"""A lit surface with a sheet of water, drawn as one image. mplot3d would take ten times as long.

The ground is the square from −1 to 1, heights run from −1 to 1, and the camera is far away. Each
column of pixels then sees one line across the ground, and along that line a point is in sight
just when it stands higher on the screen than all before it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from PIL import Image

HALF_WIDTH, HALF_HEIGHT, TALL = 1.42, 1.25, 0.72  # of the screen, and of a height of 1
DEPTH = 2**0.5
TEXELS, MOST_COLUMNS = 320, 700


class Painted(Artist):
    """An image that fills its axes, made by `paint(width, height)` at just the size needed."""

    zorder = 1

    def __init__(self, ax: Any) -> None:
        super().__init__()
        self.paint: Callable[[int, int], Image.Image] | None = None
        self._ax = ax
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        if self.paint is None:
            return
        left, bottom, *size = self._ax.bbox.bounds
        width, height = (round(length * renderer.get_image_magnification()) for length in size)
        context = renderer.new_gc()
        renderer.draw_image(
            context, round(left), round(bottom), np.array(self.paint(width, height))
        )
        context.restore()


@dataclass(frozen=True)
class Camera:
    turn: float = -28  # degrees
    tilt: float = 27

    def moved(self, dx: float, dy: float) -> "Camera":
        """After a drag by these shares of the picture."""
        return Camera((self.turn + 330 * dx) % 360, float(np.clip(self.tilt - 120 * dy, 5, 55)))

    @property
    def rotation(self) -> np.ndarray:
        """From the ground's (x, y) to (across the screen, away from the camera)."""
        cos, sin = np.cos(np.radians(self.turn)), np.sin(np.radians(self.turn))
        return np.array([[cos, -sin], [sin, cos]])

    def rise(self, away: Any, z: Any) -> Any:
        """How high on the screen a point is."""
        tilt = np.radians(self.tilt)
        return float(np.sin(tilt)) * away + float(TALL * np.cos(tilt)) * z

    def project(self, ground: np.ndarray, z: Any) -> np.ndarray:
        across, away = self.rotation @ ground.T
        return np.column_stack([across, self.rise(away, z)])

    def light(self, z: np.ndarray) -> np.ndarray:
        """The brightness of each grid point, 1 on level ground, lit from the upper left."""
        dy, dx = np.gradient(z * np.float32(TALL * (len(z) - 1) / 2))
        lx, ly = (np.array([-0.85, -0.45]) @ self.rotation).tolist()
        facing = (1 - lx * dx - ly * dy) / np.sqrt(1 + dx * dx + dy * dy)
        return np.clip(0.74 + 0.26 * facing, 0.55, 1.2)

    def sees(self, ground: np.ndarray, z: np.ndarray, surface: np.ndarray) -> np.ndarray:
        """Whether no part of the surface hides each point."""
        steps = np.geomspace(0.04, 2, 14)[:, None]
        x, y = (ground[:, i] - steps * self.rotation[1, i] for i in (0, 1))
        row, column = (
            np.rint((v.clip(-1, 1) + 1) * (len(surface) - 1) / 2).astype(int) for v in (y, x)
        )
        hides = self.rise(-steps, surface[row, column] - z) > 0.015
        return ~(hides & (abs(x) <= 1) & (abs(y) <= 1)).any(axis=0)


def relief(
    camera: Camera,
    z: np.ndarray,
    water: float,
    above: Image.Image,
    below: Image.Image,
    size: tuple[int, int],
) -> Image.Image:
    """The surface z, with the colours `above` on land and water and `below` on the sea floor.

    All images here have their lowest row first.
    """
    width = min(size[0], MOST_COLUMNS)
    height = round(size[1] * width / size[0])
    texel, away = _ground_plan(camera.turn, width)
    lines = np.asarray(
        _turned(Image.fromarray(z), camera.turn, texel.shape, Image.Resampling.BILINEAR)
    )
    per_unit = height / (2 * HALF_HEIGHT)
    plane = (camera.rise(away, water) + HALF_HEIGHT) * per_unit
    lift = camera.rise(0, per_unit) * (lines - np.float32(water))

    top = _first_in_sight(plane, np.maximum(lift, 0), texel, height)
    # Upside down and from behind, the sea floor is a range of hills too.
    floor = _first_in_sight(height - plane[::-1], np.maximum(-lift[::-1], 0), texel[::-1], height)
    picture = Image.alpha_composite(_coloured(floor[::-1], below), _coloured(top, above))
    return picture if (width, height) == size else picture.resize(size, Image.Resampling.BILINEAR)


def _first_in_sight(
    plane: np.ndarray, lift: np.ndarray, texel: np.ndarray, height: int
) -> np.ndarray:
    """For each pixel, the nearest texel that reaches up to it, or 0."""
    (depth, width), inside = texel.shape, texel > 0
    columns = np.arange(width, dtype=np.int32)
    reach = np.clip(plane + lift + 0.5, 0, height).astype(np.int32) * inside
    horizon = np.maximum.accumulate(reach, axis=0)
    ends = np.bincount((horizon * width + columns).ravel(), minlength=(height + 1) * width)
    nearest = ends.reshape(-1, width)[:height].cumsum(axis=0)
    seen = texel.ravel().take(np.minimum(nearest, depth - 1) * width + columns)
    return seen * (np.arange(height)[:, None] >= plane[inside.argmax(axis=0), 0])


def _coloured(texels: np.ndarray, texture: Image.Image) -> Image.Image:
    fine = texture.resize((TEXELS, TEXELS), Image.Resampling.BILINEAR)
    colours = np.append(np.uint32(0), np.frombuffer(fine.tobytes(), np.uint32))
    return Image.frombytes("RGBA", texels.shape[::-1], colours.take(texels).tobytes())


@lru_cache(maxsize=2)
def _ground_plan(turn: float, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The texel (from 1; 0 off the ground) at each depth and screen column, and those depths."""
    depth = round(0.8 * width)
    numbers = np.arange(1, TEXELS**2 + 1, dtype=np.int32).reshape(TEXELS, TEXELS)
    texel = np.array(
        _turned(Image.fromarray(numbers), turn, (depth, width), Image.Resampling.NEAREST)
    )
    texel[[0, -1]] = 0
    return texel, (DEPTH * ((2 * np.arange(depth, dtype=np.float32) + 1) / depth - 1))[:, None]


def _turned(image: Image.Image, turn: float, shape: tuple[int, ...], method: Any) -> Image.Image:
    """An image of the ground, with a row for each depth and a column for each of the screen's."""
    back, half = Camera(turn).rotation.T * image.width / 2, np.array([HALF_WIDTH, DEPTH])
    affine = np.column_stack([back * 2 * half / shape[::-1], image.width / 2 - back @ half])
    return image.transform(
        (shape[1], shape[0]), Image.Transform.AFFINE, affine.ravel().tolist(), method
    )
