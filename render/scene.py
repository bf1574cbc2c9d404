"""What the renderer is asked to draw, and from where. Everything is in the ship's coordinates."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.feed import Reading
from sim.hazard.grid import SmokeVolume
from sim.ship.walls import Place


class Frustum(NamedTuple):
    """The tangents of the angles to a view's four edges; left and down are negative."""

    left: float
    right: float
    down: float
    up: float


@dataclass(frozen=True, eq=False)
class Pose:
    position: NDArray[np.float64]  # (3,)
    axes: NDArray[np.float64]  # (3, 3), whose columns point right, up and back, as in OpenGL and OpenXR

    @classmethod
    def looking(cls, eye: ArrayLike, look: ArrayLike) -> "Pose":
        dx, dy, dz = np.subtract(look, eye, dtype=np.float64)
        return cls.facing(eye, math.atan2(dy, dx), math.atan2(dz, math.hypot(dx, dy)))

    @classmethod
    def facing(cls, eye: ArrayLike, heading: float, pitch: float) -> "Pose":
        """Upright, with the heading in radians from +x towards +y and the pitch above the horizon."""
        cos, sin, level, lift = math.cos(heading), math.sin(heading), math.cos(pitch), math.sin(pitch)
        right, up, back = (sin, -cos, 0.0), (-cos * lift, -sin * lift, level), (-cos * level, -sin * level, -lift)
        return cls(np.array(eye, np.float64), np.array([right, up, back]).T)


@dataclass(frozen=True, eq=False)
class View:
    """One picture to draw. The framebuffer needs no depth; all of the viewport is overwritten."""

    pose: Pose
    frustum: Frustum
    framebuffer: moderngl.Framebuffer
    viewport: tuple[int, int, int, int]
    srgb: bool = False  # the framebuffer is sRGB, so the renderer, which always encodes, stops it doing so again
    linear: bool = False  # the framebuffer holds floats, and gets the light as it is, so that it can be measured


@dataclass(frozen=True, eq=False)
class Panel:
    """A flat picture in the ship, such as the display on the wrist, centred on its pose and facing its back axis."""

    image: NDArray[np.uint8]  # (rows, columns, 4): sRGB and alpha, top row first; uploaded again when it is a new array
    pose: Pose
    width: float
    on_top: bool = True  # readable whatever is in the way; otherwise walls and smoke hide it
    rank: int = 0  # it covers those of lower rank, however near they are


@dataclass(frozen=True, eq=False)
class Hand:
    grip: Pose  # of the controller, as OpenXR defines it
    left: bool
    curl: float = 0.3  # from flat (0) to a fist (1)
    pointing: bool = False  # the forefinger stays straight
    skin: int | None = None  # 0xRRGGBB, for one that is on the arm of a figure and so needs no cuff
    armed: bool = False  # it holds a weapon


@dataclass(frozen=True)
class ShownBody:
    """A trainee as seen from outside."""

    place: Place
    heading: float
    speed: float
    walked: float  # metres so far
    crawling: bool = False
    person_type: str = "male-crew"  # the name of one of `sim.crowd.population.PERSON_TYPES`
    look: int = 0  # any number, which picks the face and the clothes
    fallen: bool = False
    head: Pose | None = None  # of the eyes. With none, the head and the arms keep to the gait.
    left: Hand | None = None
    right: Hand | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    reading: Reading
    smoke: tuple[SmokeVolume, ...] = ()
    panels: tuple[Panel, ...] = ()
    hands: tuple[Hand, ...] = ()
    bodies: tuple[ShownBody, ...] = ()
    torch: Pose | None = None  # which shines against its back axis
    fade: float = 0.0  # towards black, from 0 to 1
    vignette: float = 0.0  # how far the rim of the view is darkened, from 0 to 1


def flat_frustum(width: int, height: int, vertical_deg: float = 62.0) -> Frustum:
    """The frustum of a window or a picture."""
    up = math.tan(math.radians(vertical_deg) / 2)
    return Frustum(-up * width / height, up * width / height, -up, up)
