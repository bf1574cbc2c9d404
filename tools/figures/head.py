"""Heads, with their eyes, hair and caps."""

import numpy as np

from render.skeleton import Array, ramp
from tools.figures.cast import CAST
from tools.figures.clothes import above_neckline
from tools.figures.patch import Patch, bearings, girths, joined, loft, wrapped

# By degrees from straight ahead, the hairline's height above the eyes.
_HAIRLINE = (
    (0, 22, 38, 52, 66, 76, 84, 104, 122, 180),
    (0.062, 0.064, 0.061, 0.04, 0.018, -0.016, 0.016, 0.016, -0.045, -0.075),
)
_DEPTHS = {
    "cropped": 0.004,
    "bald": 0.003,
    "short": 0.014,
    "beard": 0.009,
    "curls": 0.024,
    "bun": 0.013,
    "ponytail": 0.013,
}
_FALLS = {"bob": 0.105, "long": 0.21}  # m below the eyes
_BEHIND_EYES = 0.065  # to the middle of the skull


class Heads:
    def __init__(self, skin: Patch, eye: Array) -> None:
        """`eye` holds the vertices of the left eyeball."""
        self._eye, self._eye_radius = eye.mean(axis=0), np.ptp(eye[..., 2], axis=0) / 2
        self.eye = self._eye[0]
        self.centre = self.eye * (1, 0, 1) - (_BEHIND_EYES, 0, 0)
        bare = skin.cut(
            np.minimum(
                above_neckline(skin.plan) + 0.018, np.maximum(0.075 - np.abs(skin.plan[:, 1]), skin.plan[:, 2] - 1.54)
            )
        )
        bearing, height = self.chart(bare.plan)
        depths = np.column_stack([_depth(model.hair, bearing, height) for model in CAST])
        depths[:, 0] = 0
        depths -= 0.005 * ramp(above_neckline(bare.plan), 0, -0.015)[:, None]
        self.whole = bare.moved(bare.points + bare.blurred(bare.normals, 6) * depths[..., None])
        self._tops = self.whole.points[..., 2].max(axis=0)
        self.statures = bare.points[..., 2].max(axis=0)

    def chart(self, points: Array) -> tuple[Array, Array]:
        """Degrees from straight ahead, and metres above the eyes."""
        x, y, z = (points - self.centre).T
        return np.degrees(np.arctan2(np.abs(y), x)), z

    def sculpted(self, triangles: int) -> Patch:
        head = self.whole.simplified(triangles)
        return head.moved(head.points)

    def lofted(self, heights: tuple[float, ...], sides: int) -> Patch:
        return loft(
            wrapped(self.whole.points, self.eye[2] + np.array(heights), sides, 0.03 / sides - 0.003), "head"
        ).capped()

    def eyes(self) -> Patch:
        angles = np.radians([100, 70, 45, 22, 0.1])[:, None, None]
        ball = (np.sin(angles) * bearings(8) + np.cos(angles) * (0, 0, 1))[..., [2, 0, 1]]
        left = loft(self._eye + ball[:, :, None] * self._eye_radius[:, None], "head")
        return joined(left, left.mirrored())

    def hair(self, rings: int, sides: int) -> Patch:
        """What hangs or is tied behind."""
        shapes = np.zeros((rings, sides, len(CAST), 3))
        for body, model in enumerate(CAST):
            if model.hair in _FALLS:
                shapes[:, :, body] = self._curtain(body, _FALLS[model.hair], rings, sides)
            elif model.hair in ("bun", "ponytail"):
                shapes[:, :, body] = self._knot(body, model.hair == "ponytail", rings, sides)
        return loft(shapes, self.whole).capped()

    def cap(self, sides: int) -> Patch:
        band = wrapped(self.whole.points, [self.eye[2] + 0.05], sides, 0.003)[0]
        centre, ahead = band.mean(axis=0), bearings(sides)[:, :1, None]
        out, up, peak = bearings(sides)[:, None], np.array([0, 0, 1.0]), ramp(ahead, 0.2, 0.95)
        band = band + up * (0.008 * ahead - 0.008)
        crown = up * (self._tops - centre[:, 2] + 0.008)[:, None] + up * 0.008 * ahead
        rings = [
            band - 0.01 * out,
            band + peak * (0.052 * out - 0.02 * up),
            band + 0.003 * up,
            band + 0.03 * up,
            band + 0.024 * out + 0.85 * crown,
            band + 0.016 * out + crown,
            centre + 0.01 * out + crown + 0.012 * up,
        ]
        return (
            loft(np.array(rings if sides > 6 else rings[2::2]), "head").capped().only_on([model.crew for model in CAST])
        )

    def _curtain(self, body: int, fall: float, rings: int, sides: int) -> Array:
        skull, eye = self.whole.points[:, body : body + 1], self._eye[body, 2]
        top = self._tops[body] - eye - 0.006
        heights = top - (top + fall) * np.linspace(1, 0, rings) ** 1.9
        centres, radii = (values[:, :, 0] for values in girths(skull, eye + np.maximum(heights, 0.025), sides))
        ahead, low = bearings(sides)[:, :1], ramp(heights, -0.06, -0.2)[:, None, None]
        parted = ramp(ahead, 0.62 - 0.8 * low, 0.8 - 0.6 * low) * ramp(heights, 0.085, 0.055)[:, None, None]
        radii = (radii + 0.002) * (1 - 0.8 * parted) * (1 - 0.2 * ramp(heights, 0.07 - fall, -fall))[:, None, None]
        radii[-1] -= 0.004
        radii += 0.007 * ramp(heights, 0.06, -0.02)[:, None, None] * (1 - parted)
        points = centres + radii * bearings(sides) - low * (0.035, 0, 0)
        points[..., 2] = eye + heights[:, None]
        return np.asarray(points)

    def _knot(self, body: int, tail: bool, rings: int, sides: int) -> Array:
        share = np.linspace(0.03, 0.97, rings)[:, None, None]
        back = np.array([self.whole.points[self.whole.plan[:, 2] > self.eye[2], body, 0].min(), 0, self._eye[body, 2]])
        if tail:
            course = back + (-0.03, 0, -0.15) + share * (0, 0, 0.2) + share**6 * (0.045, 0, 0)
            return np.asarray(course + 0.028 * np.sin(np.pi * share**1.4) ** 0.6 * bearings(sides))
        course = back - (0.008, 0, 0.015) - np.cos(np.pi * share) * (0, 0, 0.038)
        return np.asarray(course + 0.04 * np.sin(np.pi * share) * bearings(sides))


def within_hair(style: str, bearing: Array, height: Array) -> Array:
    """Metres from the nearest edge of the hair, positive inside it."""
    inside = height - np.interp(bearing, *_HAIRLINE)
    if style == "bald":
        return np.asarray(np.minimum(inside, np.interp(bearing, (45, 75, 180), (0, 0.055, 0.045)) - height))
    return np.asarray(inside)


def _depth(style: str, bearing: Array, height: Array) -> Array:
    fullness = 0.5 + 0.5 * ramp(height, 0.0, 0.08) + 0.3 * ramp(bearing, 60, 10) * (style == "short")
    return np.asarray(_DEPTHS.get(style, 0.014) * fullness * ramp(within_hair(style, bearing, height), -0.002, 0.022))
