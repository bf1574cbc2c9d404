"""The trainee's view as one flat picture, for a window or a film."""

import dataclasses

import moderngl

from input.body import Body
from render.renderer import Renderer
from render.scene import Pose, Scene, View, flat_frustum
from render.stretch import Stretch
from sim.ship.layout import Layout
from vr_app.camera import Camera
from vr_app.hud import Hud, HudOverlay, Viewport
from vr_app.marks import figure
from vr_app.resolution import Resolution


class FlatView:
    """Its OpenGL objects go with the context."""

    def __init__(self, ctx: moderngl.Context, layout: Layout, quality: str) -> None:
        self._renderer = Renderer(ctx, layout, quality)
        self._stretch = Stretch(ctx)
        self.resolution = Resolution()
        self._overlay = HudOverlay(ctx)
        self._camera = Camera()
        self.pose: Pose | None = None  # of the last picture

    def draw(self, scene: Scene, body: Body, hud: Hud, framebuffer: moderngl.Framebuffer, viewport: Viewport) -> None:
        self.pose = pose = self._camera.pose(body, scene.reading.latest, scene.reading.time)
        if self._camera.behind:
            scene = dataclasses.replace(scene, bodies=(*scene.bodies, figure(body, scene.reading.latest)), hands=())
        self._draw_ship(scene, pose, framebuffer, viewport)
        self._overlay.draw(hud, framebuffer, viewport)

    def _draw_ship(self, scene: Scene, pose: Pose, framebuffer: moderngl.Framebuffer, viewport: Viewport) -> None:
        frustum, size = flat_frustum(*viewport[2:]), self.resolution.fit(*viewport[2:])
        if size == viewport[2:]:
            self._renderer.draw(scene, [View(pose, frustum, framebuffer, viewport)])
        else:
            self._renderer.draw(scene, [View(pose, frustum, self._stretch.canvas(size), (0, 0, *size))])
            self._stretch.draw(framebuffer, viewport)
