"""What shows where the trainee points: a beam, and a ring where it lands. And the trainee's own figure and torch."""

import functools

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from input.body import Body
from input.tracking import Tracked
from render.scene import Panel, Pose, ShownBody
from sim.ship.walls import Place
from sim.snapshot import Snapshot
from vr_app.cards import Picture
from vr_app.company.seeing import look_of

_COLOUR = 110, 220, 255
_RING_WIDTH, _RING_LIFT = 0.55, 0.1  # m; the lift keeps most of it above a stair's treads
_TORCH_HELD = 0.12, -0.22, -0.1  # m to the right of, above and behind the eyes, where no hand is tracked
_DOT_WIDTH = 0.022  # m


def figure(body: Body, snapshot: Snapshot) -> ShownBody:
    avatar = body.avatar_in(snapshot)
    return ShownBody(
        body.place, body.course, body.speed, body.walked, body.crouched, avatar.person_type, look_of(avatar)
    )


def torch_pose(body: Body, aim: Tracked | None) -> Pose:
    if aim:
        return Pose(*aim)
    eyes = Pose.facing(body.eye, body.heading, body.pitch)
    return Pose(eyes.position + eyes.axes @ _TORCH_HELD, eyes.axes)


def ring(place: Place) -> Panel:
    return Panel(_ring(), Pose(np.array([place.x, place.y, place.z + _RING_LIFT]), np.identity(3)), _RING_WIDTH, False)


def dot(pose: Pose) -> Panel:
    return Panel(_dot(), pose, _DOT_WIDTH, rank=1)


def beam(start: ArrayLike, end: ArrayLike, eye: ArrayLike, *, on_top: bool) -> tuple[Panel, ...]:
    return strip(_beam(), start, end, eye, on_top=on_top)


def strip(picture: Picture, start: ArrayLike, end: ArrayLike, eye: ArrayLike, *, on_top: bool) -> tuple[Panel, ...]:
    """A long picture that is turned to the eye. There is none if it would be seen end on."""
    along, middle = np.subtract(end, start), np.add(start, end) / 2
    up = np.cross(np.subtract(eye, middle), along)
    length, breadth = float(np.linalg.norm(along)), float(np.linalg.norm(up))
    if breadth < 1e-4:
        return ()
    right, up = along / length, up / breadth
    return (Panel(picture, Pose(middle, np.array([right, up, np.cross(right, up)]).T), length, on_top, rank=1),)


@functools.cache
def _ring() -> Picture:
    image = Image.new("RGBA", (128, 128), (*_COLOUR, 0))
    ImageDraw.Draw(image).circle((63.5, 63.5), 60, (*_COLOUR, 70), (*_COLOUR, 255), 9)
    return np.array(image)


@functools.cache
def _dot() -> Picture:
    image = Image.new("RGBA", (32, 32), (0, 0, 0, 0))
    ImageDraw.Draw(image).circle((15.5, 15.5), 14, (*_COLOUR, 255), (0, 0, 0, 255), 4)
    return np.array(image)


@functools.cache
def _beam() -> Picture:
    picture = np.full((4, 512, 4), (*_COLOUR, 0), np.uint8)
    picture[..., 3] = np.outer((0.4, 1, 1, 0.4), np.linspace(110, 240, 512))
    return picture
