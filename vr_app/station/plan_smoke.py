"""The smoke on the plan. Each floor is veiled from the cells of its own space alone, so none shows beyond a wall."""

import functools
from collections.abc import Sequence
from pathlib import Path

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.shaders import Resources
from sim.hazard.grid import LogCode, SmokeVolume


class PlanSmoke:
    def __init__(self, ctx: moderngl.Context, decks: Sequence[NDArray[np.floating]]) -> None:
        """Each deck is the corners of its floors' triangles: x, y and the space."""
        self._ctx, self._resources = ctx, Resources()
        keep = self._resources.keep
        vertex, fragment = (Path(__file__).with_suffix(f".{s}.glsl").read_text("utf-8") for s in ("vert", "frag"))
        self._program = keep(ctx.program(vertex, fragment))
        self._floors = {}
        for deck, corners in enumerate(decks):
            if len(corners):
                content = keep(ctx.buffer(corners.astype(np.float32))), "2f f", "position", "space"
                self._floors[deck] = keep(ctx.vertex_array(self._program, [content]))

    def draw(self, volume: SmokeVolume, deck: int, z: float, mapping: tuple[float, float, float, float]) -> None:
        """It needs blending. `mapping` is as for `Gui.use`."""
        patch = volume.patch
        if deck not in self._floors or not patch.floor <= z < patch.top:
            return
        layer = int(np.abs(patch.heights - z).argmin())
        codes = (volume.after if volume.blend > 0.5 else volume.before)[layer]
        cells = np.empty((*codes.shape, 2), np.float32)
        cells[..., 0], cells[..., 1] = patch.mask[layer], _opacities(volume.code).take(codes)
        texture = self._ctx.texture(codes.shape[::-1], 2, cells, dtype="f4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        texture.use(0)
        self._program["mapping"], self._program["grid"] = mapping, (*patch.origin, patch.cell)
        self._floors[deck].render()
        texture.release()

    def release(self) -> None:
        self._resources.release()


@functools.cache
def _opacities(code: LogCode) -> NDArray[np.float32]:
    """For each code, that of two metres of smoke, but never so much as to hide the floor."""
    return np.asarray(0.745 * -np.expm1(-2 * code.values()), np.float32)
