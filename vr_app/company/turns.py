"""A Limb's quaternion as axes, and back."""

import math

import numpy as np
from numpy.typing import NDArray

Quaternion = tuple[float, float, float, float]  # x, y, z, w


def axes_of(turn: Quaternion) -> NDArray[np.float64]:
    """It need not be of unit length."""
    x, y, z, w = turn
    scale = 2 / (x * x + y * y + z * z + w * w or 1.0)
    return np.array(
        [
            (1 - scale * (y * y + z * z), scale * (x * y - z * w), scale * (x * z + y * w)),
            (scale * (x * y + z * w), 1 - scale * (x * x + z * z), scale * (y * z - x * w)),
            (scale * (x * z - y * w), scale * (y * z + x * w), 1 - scale * (x * x + y * y)),
        ]
    )


def turn_of(axes: NDArray[np.float64]) -> Quaternion:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes.tolist()
    # Each row is the quaternion times four times one of its own parts, so the longest is the surest.
    rows = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    x, y, z, w = max(rows, key=lambda row: math.hypot(*row))
    length = math.hypot(x, y, z, w)
    return x / length, y / length, z / length, w / length


def turn_between(start: Quaternion, end: Quaternion, share: float) -> Quaternion:
    """By the shorter way."""
    sign = math.copysign(1.0, sum(one * other for one, other in zip(start, end, strict=True)))
    x, y, z, w = (one + share * (sign * other - one) for one, other in zip(start, end, strict=True))
    length = math.hypot(x, y, z, w) or 1.0
    return x / length, y / length, z / length, w / length
