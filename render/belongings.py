"""What the trainee brings along: hands, a weapon in one, and panels."""

import math
import struct
from collections.abc import Sequence
from typing import cast

import moderngl
import numpy as np

from render.body import load_bodies
from render.mesh import Vectors
from render.pictures import Picture
from render.programs import Programs
from render.props import PLACEMENT, Prop
from render.scene import Hand, Panel, Pose
from render.shaders import Resources, compile_program, refill, set_uniform
from render.sidearm import SHAPE_TO_GRIP, sidearm_shape
from render.sight import Sight

_HAND, _PLACING = struct.Struct("17f"), struct.Struct("9f")


class Belongings:
    def __init__(self, ctx: moderngl.Context, programs: Programs, origin: Vectors) -> None:
        self._ctx, self._origin = ctx, origin.tolist()
        self._resources = Resources()
        keep = self._resources.keep
        vertices, faces = load_bodies().hand, load_bodies().hand_faces
        self._held = keep(ctx.buffer(reserve=4, dynamic=True))
        content = [
            (keep(ctx.buffer(vertices)), "9f 9f 2f", "positions", "normals", "shares"),
            (self._held, "4f 9f 4f/i", "grip", "axes", "shape"),
        ]
        either_way = keep(ctx.buffer(np.concatenate([faces, faces[:, ::-1]])))  # a mirror reverses the winding
        self._hands = keep(programs.drawing("hand", "surface", content, either_way))
        self._sidearm = keep(Prop(ctx, programs, sidearm_shape()))
        self._program = keep(compile_program(ctx, "panel", "panel"))
        self._panel = keep(ctx.vertex_array(self._program, []))
        self._placing, self._on_top = cast(moderngl.Uniform, self._program["placing"]), False
        self._posed: tuple[tuple[Hand, ...], int] = (), -1  # the hands in the buffer, and their space
        self._pictures: list[Picture] = []

    def draw_hands(self, hands: Sequence[Hand], sight: Sight) -> None:
        if not hands:
            return
        if self._posed != (posed := (tuple(hands), sight.space)):  # they are there already for the second eye
            self._posed, rows = posed, b"".join([self._describe(hand, sight.space) for hand in hands])
            refill(self._held, memoryview(rows))
        self._hands.render(instances=len(hands))
        if grips := [hand.grip for hand in hands if hand.armed]:
            placements = [(self._place(grip), sight.space, (grip.axes @ SHAPE_TO_GRIP).T) for grip in grips]
            self._sidearm.draw(np.array(placements, PLACEMENT))

    def draw_panels(self, panels: Sequence[Panel], sight: Sight, on_top: bool) -> None:
        """Draws those that are on top, or those that are not. They need blending, so the farthest goes first."""
        while len(self._pictures) < len(panels):
            self._pictures.append(self._resources.keep(Picture(self._ctx, linear=True)))
        centres = {index: self._place(panel.pose) for index, panel in enumerate(panels) if panel.on_top == on_top}
        if not centres:
            return
        if on_top != self._on_top:
            set_uniform(self._program, "on_top", on_top)
            self._on_top = on_top
        eye = sight.eye.tolist()
        for index in sorted(centres, key=lambda index: (panels[index].rank, -math.dist(centres[index], eye))):
            panel = panels[index]
            self._pictures[index].use(panel.image)
            (right, up, _), (rows, columns, _) = panel.pose.axes.T.tolist(), panel.image.shape
            across, high = panel.width / 2, panel.width / 2 * rows / columns
            self._placing.write(_PLACING.pack(*[across * x for x in right], *[high * x for x in up], *centres[index]))
            self._panel.render(moderngl.TRIANGLE_STRIP, vertices=4)

    def release(self) -> None:
        self._resources.release()

    def _describe(self, hand: Hand, space: int) -> bytes:
        right, up, back = hand.grip.axes.T.tolist()
        shape = min(max(hand.curl, 0.0), 1.0), hand.pointing, -1 if hand.left else 1
        skin = -1 if hand.skin is None else hand.skin
        return _HAND.pack(*self._place(hand.grip), space, *right, *up, *back, *shape, skin)

    def _place(self, pose: Pose) -> list[float]:
        return [at - origin for at, origin in zip(pose.position.tolist(), self._origin, strict=True)]
