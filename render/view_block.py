"""Fills the uniform block of `view.glsl`, from which every shader learns about the view.

It is packed from plain numbers, which takes a fraction of the time that numpy needs for so many small fields.
"""

import struct
from enum import IntEnum

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.ambience import ambience_of
from render.flames import MOST_FLAMES, MOST_GLOWS, flames_and_glows
from render.hull import FREEBOARD, hull_of
from render.mesh import Vectors
from render.scene import Frustum, Scene, View
from render.sight import Portals, Sight
from sim.ship.layout import Layout

_NEAR = 0.05  # m
_MOST_PORTALS = 48

# The block's parts in their order, as std140 lays them out. Each `x` is a byte of padding.
_EYE = struct.Struct("16f 3f4x 3f4x 3f4x 4f 3f")  # from `to_clip` to `eye`
_MOMENT = struct.Struct("4f 5i")  # from `time` to `open_air`
_CORNER = struct.Struct("2i")
_AIR = struct.Struct("12f")  # from `gloom` to `vignette`
_MEASURING = struct.Struct("f")
_TORCH = struct.Struct("f 4f 3f4x")  # from `cutaway` to `torch_aim`
_HULL = struct.Struct("4f 3f4x")
_ROW = struct.Struct("8f")  # a glow, a flame or a portal
_SIZE = sum(part.size for part in (_EYE, _MOMENT, _CORNER, _AIR, _MEASURING, _TORCH, _HULL))
_SIZE += _ROW.size * (MOST_GLOWS + MOST_FLAMES + _MOST_PORTALS)
_NO_TORCH = (0.0,) * 7


class Contents(IntEnum):
    """What the air in sight may hold. Each includes those before it, and costs more to draw."""

    NOTHING = 0
    SMOKE = 1
    FLAMES = 2


class ViewBlock:
    def __init__(self, ctx: moderngl.Context, layout: Layout, origin: Vectors, portals: Portals) -> None:
        self._layout, self._origin, self._portals = layout, origin, portals
        hull = hull_of(layout)
        keel = *(hull.keel.place((hull.stern, 0, 0)) - origin)[:2], *hull.keel.axes[0, :2]
        stem = hull.stem(hull.lowest - FREEBOARD)
        self._hull = _HULL.pack(*keel, hull.shoulder - hull.stern, stem - hull.stern, hull.half_beam)
        self._portal_rows = np.column_stack([portals.ends, portals.sides, portals.heights]).astype(np.float32)
        self._moment = self._air = self._rest = b""  # what lies between the fields of each eye
        self._buffer = ctx.buffer(reserve=_SIZE, dynamic=True)

    def fill(self, scene: Scene, sight: Sight, ajar: NDArray[np.float32], *, smoky: bool, submerged: bool) -> Contents:
        """With what is the same for every eye that shares this sight."""
        time, portals = scene.reading.time, self._portals
        flames, glows = flames_and_glows(scene.reading.latest, self._layout, self._origin, sight, portals, ajar, time)
        through = self._portal_rows.compress(sight.through, axis=0)
        if len(through) > _MOST_PORTALS:
            gaps = np.hypot(*(portals.ends[sight.through, :2] - sight.eye[:2]).T)
            through = through[gaps.argsort()[:_MOST_PORTALS]]
        counts = len(glows), len(flames), len(through)
        self._moment = _MOMENT.pack(time, _NEAR, -FREEBOARD, scene.fade, *counts, sight.space, len(sight.seen) - 1)
        zenith, fog, lamps, stray_light, gloom, sun = ambience_of(scene.reading, cutaway=sight.cutaway)
        self._air = _AIR.pack(gloom, sun, *zenith.tolist(), fog, *lamps, stray_light, submerged, scene.vignette)
        torch = (*(scene.torch.position - self._origin), 1, *-scene.torch.axes[:, 2]) if scene.torch else _NO_TORCH
        lights = _packed(glows, MOST_GLOWS) + _packed(flames, MOST_FLAMES)
        ways = through.tobytes().ljust(_MOST_PORTALS * _ROW.size, b"\0")
        self._rest = _TORCH.pack(sight.cutaway, *torch) + self._hull + lights + ways
        if submerged:
            return Contents.NOTHING
        return Contents.FLAMES if flames else Contents.SMOKE if smoky else Contents.NOTHING

    def use(self, view: View) -> None:
        eye, (right, up, back) = (view.pose.position - self._origin).tolist(), view.pose.axes.T.tolist()
        own = _EYE.pack(*_to_clip(view.frustum, eye, right, up, back), *right, *up, *back, *view.frustum, *eye)
        corner, measuring = _CORNER.pack(*view.viewport[:2]), _MEASURING.pack(view.linear)
        self._buffer.write(b"".join((own, self._moment, corner, self._air, measuring, self._rest)))
        self._buffer.bind_to_uniform_block(0)

    def release(self) -> None:
        self._buffer.release()


def _packed(rows: list[tuple[float, ...]], room: int) -> bytes:
    return b"".join([_ROW.pack(*row) for row in rows]).ljust(room * _ROW.size, b"\0")


def _to_clip(frustum: Frustum, eye: list[float], *axes: list[float]) -> list[float]:
    """Column after column. The far plane is at infinity, so that a depth of d lies `_NEAR / (1 - d)` ahead."""
    left, right, down, up = frustum
    to_view = [(x, y, z, -(x * eye[0] + y * eye[1] + z * eye[2])) for x, y, z in axes]
    matrix: list[float] = []
    for x, y, z in zip(*to_view, strict=True):
        matrix += (2 * x + (right + left) * z) / (right - left), (2 * y + (up + down) * z) / (up - down), -z, -z
    matrix[-2] -= 2 * _NEAR
    return matrix
