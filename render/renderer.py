"""Draws a scene in two passes for each view: solid things into a buffer of its own, then the air in front of them.

Light is linear until the end of the second pass, which maps its tones.
"""

import functools
from collections.abc import Sequence

import moderngl
import numpy as np
import shapely
from numpy.typing import NDArray

from render.ambience import is_calm
from render.belongings import Belongings
from render.figures import Figures
from render.plumes import Plumes
from render.programs import Programs
from render.quality import QUALITIES, quality_for
from render.scene import Scene, View
from render.shaders import UNITS, Resources
from render.ship import ShipModel
from render.sight import Lookout, Sight, joined
from render.smoke import SmokeTexture
from render.view_block import Contents, ViewBlock
from render.water import Water
from sim.feed import Reading
from sim.ship.layout import Layout

_MOST_TARGETS = 3  # sizes of view whose buffers are kept
_FRAMEBUFFER_SRGB = 0x8DB9
# Colour is premultiplied. Alpha is the share of a pixel that shows the sky, which whatever is blended in covers.
_OVER = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE_MINUS_SRC_ALPHA
_OVER_FRAME = *_OVER[:3], moderngl.ONE  # a finished frame stays opaque


class Renderer:
    def __init__(self, ctx: moderngl.Context, layout: Layout, quality: str = "high") -> None:
        """`quality` is one of `QUALITIES`, or "auto" for the one that suits the driver."""
        self._ctx, settings = ctx, QUALITIES[quality_for(ctx.info["GL_RENDERER"]) if quality == "auto" else quality]
        # A ship may lie so far from its file's origin that 32-bit floats could not tell its walls apart.
        corners = shapely.total_bounds([space.floor for space in layout.spaces]).reshape(2, 2)
        self._origin = origin = np.array([*corners.mean(axis=0), min(deck.elevation for deck in layout.ship.decks)])
        self._lookout = Lookout(layout, origin)
        self._resources = Resources()
        keep = self._resources.keep
        self._programs = programs = keep(Programs(ctx))
        self._ship = keep(ShipModel(ctx, programs, layout, origin, settings))
        self._water = keep(Water(ctx, layout, origin))
        self._plumes = keep(Plumes(ctx, programs, layout, origin))
        self._figures = keep(Figures(ctx, programs, layout, origin, settings))
        self._belongings = keep(Belongings(ctx, programs, origin))
        self._smoke = keep(SmokeTexture(ctx, layout, origin))
        most = min(ctx.info["GL_MAX_COLOR_TEXTURE_SAMPLES"], ctx.info["GL_MAX_DEPTH_TEXTURE_SAMPLES"])
        self._samples = settings.samples if settings.samples <= most else 1
        constants = {
            "SAMPLES": self._samples,
            "SMOKE_STEP": settings.smoke_step,
            "FINE_NOISE": int(settings.fine_noise),
        }
        self._air = [
            keep(programs.drawing("screen", "air", (), None, CONTENTS=int(kind), **constants)) for kind in Contents
        ]
        self._block = keep(ViewBlock(ctx, layout, origin, self._lookout.portals))
        self._targets: dict[tuple[int, int], _Target] = {}

    def draw(self, scene: Scene, views: Sequence[View]) -> None:
        ajar = _ajar_in(scene.reading)
        views = [view for view in views if min(view.viewport[2:]) > 0]
        sights = [self._lookout.look(view, ajar) for view in views]
        if not sights:
            return
        both = joined(sights)
        seen = both.seen if both else functools.reduce(np.logical_or, (sight.seen for sight in sights))
        self._programs.calm = is_calm(scene.reading) and scene.torch is None
        self._smoke.prepare(scene.smoke, sights, seen)
        self._ship.prepare(scene.reading, ajar)
        self._water.prepare(scene.reading)
        self._plumes.prepare(scene.reading.latest.plumes)
        self._figures.prepare(scene, seen, views[0].pose.position)
        if both:
            self._draw_views(scene, views, both, ajar)
        else:
            for view, sight in zip(views, sights, strict=True):
                self._draw_views(scene, [view], sight, ajar)

    def release(self) -> None:
        while self._targets:
            self._targets.popitem()[1].release()
        self._resources.release()

    def _draw_views(self, scene: Scene, views: Sequence[View], sight: Sight, ajar: NDArray[np.float32]) -> None:
        smoky = self._smoke.shows_in(sight)
        contents = self._block.fill(scene, sight, ajar, smoky=smoky, submerged=self._water.covers(sight))
        for view in views:
            self._block.use(view)
            target = self._target(view.viewport[2:])
            self._draw_solids(scene, sight, target.framebuffer)
            self._finish(scene, view, sight, target, contents)

    def _draw_solids(self, scene: Scene, sight: Sight, framebuffer: moderngl.Framebuffer) -> None:
        framebuffer.use()
        framebuffer.clear(alpha=float(sight.seen[-1]))
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._belongings.draw_hands((*scene.hands, *self._figures.hands), sight)
        self._programs.share(self._figures.draw, sight)
        self._plumes.draw_vessels(sight)
        self._programs.share(self._ship.draw, sight)
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._ctx.blend_func = _OVER  # type: ignore[assignment]  # moderngl takes four factors, unlike its stubs
        framebuffer.depth_mask = False
        self._programs.share(self._ship.draw_shadows, sight)
        self._figures.draw_shadows()
        framebuffer.depth_mask = True
        self._water.draw(sight)
        self._plumes.draw_particles(sight, framebuffer)
        self._ctx.enable(moderngl.CULL_FACE)
        self._belongings.draw_panels(scene.panels, sight, on_top=False)

    def _finish(self, scene: Scene, view: View, sight: Sight, target: "_Target", contents: Contents) -> None:
        whole, view.framebuffer.viewport = view.framebuffer.viewport, view.viewport
        view.framebuffer.use()
        self._ctx.enable_only(moderngl.NOTHING)
        target.colours.use(UNITS["colours"])
        target.depths.use(UNITS["depths"])
        if view.srgb:
            self._ctx.disable_direct(_FRAMEBUFFER_SRGB)
        self._air[contents].render(vertices=3)
        self._ctx.enable_only(moderngl.BLEND)
        self._ctx.blend_func = _OVER_FRAME  # type: ignore[assignment]
        self._belongings.draw_panels(scene.panels, sight, on_top=True)
        self._ctx.enable_only(moderngl.NOTHING)
        view.framebuffer.viewport = whole

    def _target(self, size: tuple[int, int]) -> "_Target":
        self._targets[size] = (
            self._targets.pop(size) if size in self._targets else _Target(self._ctx, size, self._samples)
        )
        if len(self._targets) > _MOST_TARGETS:
            self._targets.pop(next(iter(self._targets))).release()
        return self._targets[size]


def _ajar_in(reading: Reading) -> NDArray[np.float32]:
    previous, latest = reading.previous.ajar, reading.latest.ajar
    if previous.tobytes() == latest.tobytes():
        return np.array(latest, np.float32)
    return (previous + reading.blend * (latest - previous)).astype(np.float32)


class _Target:
    def __init__(self, ctx: moderngl.Context, size: tuple[int, int], samples: int) -> None:
        multisample = samples if samples > 1 else 0
        self.colours = ctx.texture(size, 4, samples=multisample, dtype="f2")
        self.depths = ctx.depth_texture(size, samples=multisample)
        if not multisample:
            self.depths.compare_func = ""
        self.framebuffer = ctx.framebuffer(self.colours, self.depths)

    def release(self) -> None:
        for resource in (self.framebuffer, self.colours, self.depths):
            resource.release()
