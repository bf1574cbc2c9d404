"""The one skeleton that every body is fitted to, so that one set of motions serves them all.

Lengths are in metres, on an adult of about 1.75 m who faces +x with +y to the left and the arms hanging.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

SIDES = {"l": 1, "r": -1}
_TRUNK = {
    "pelvis": (0, 0, 0.92),
    "belly": (-0.02, 0, 1.03),
    "chest": (-0.02, 0, 1.17),
    "neck": (-0.01, 0, 1.49),
    "head": (0.025, 0, 1.59),
}
_LIMBS = {
    "thigh": (0, 0.095, 0.92),
    "calf": (0.01, 0.095, 0.51),
    "foot": (-0.01, 0.095, 0.085),
    "ball": (0.115, 0.095, 0.0),
    "upperarm": (0, 0.18, 1.39),
    "lowerarm": (0, 0.215, 1.13),
    "hand": (0, 0.25, 0.88),
}

# Where each bone turns about its parent.
JOINTS: dict[str, Array] = {name: np.array(place, float) for name, place in _TRUNK.items()} | {
    f"{name}_{side}": np.multiply(place, (1, sign, 1)) for side, sign in SIDES.items() for name, place in _LIMBS.items()
}
BONES = tuple(JOINTS)
HEEL = -0.07  # x of the back of the sole
HANDLE = 0.008, 0.028, -0.085  # the middle of a controller, from the right wrist
TO_VIEW = np.array([(0, -1, 0), (0, 0, 1), (-1, 0, 0)])  # from ahead, left and up to right, up and back

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def unit(vectors: ArrayLike) -> Array:
    found: Array = np.asarray(vectors) / np.maximum(np.linalg.norm(np.asarray(vectors), axis=-1, keepdims=True), 1e-12)
    return found


def cross(one: Array, other: Array) -> Array:
    """As `np.cross`, which is several times as slow on a few vectors."""
    return np.asarray(one[..., _NEXT] * other[..., _LAST] - one[..., _LAST] * other[..., _NEXT])


def aim(direction: ArrayLike, hint: ArrayLike) -> Array:
    """Axes, as columns: the direction, what is left of the hint at right angles to it, and a third."""
    along = unit(direction)
    third = unit(cross(along, np.asarray(hint)))
    return np.stack([along, cross(third, along), third], axis=-1)


def bent(start: Array, target: Array, bend: Array, upper: Array | float, lower: Array | float) -> tuple[Array, Array]:
    """The middle joint and the end of a limb that reaches as near to the target as it can."""
    axes, far = aim(target - start, bend), np.linalg.norm(target - start, axis=-1, keepdims=True)
    along, across, span = axes[..., 0], axes[..., 1], np.clip(far, 0.05 * (upper + lower), 0.9995 * (upper + lower))
    ahead = (span**2 + upper**2 - lower**2) / (2 * span)
    return start + ahead * along + np.sqrt(np.maximum(upper**2 - ahead**2, 0)) * across, start + span * along


def turn(pitch: float = 0.0, yaw: float = 0.0, roll: float = 0.0) -> Array:
    """In degrees, for something upright: bowing forwards, turning to the left, and tipping to the right."""
    angles = np.radians([pitch, yaw, roll])
    (cp, cy, cr), (sp, sy, sr) = np.cos(angles), np.sin(angles)
    bow = np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
    found: Array = bow @ [[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]] @ [[1, 0, 0], [0, cr, -sr], [0, sr, cr]]
    return found


# OpenXR's grip space has x into the right palm, y towards the wrist, and z along the handle towards the little finger.
TO_GRIP = TO_VIEW @ turn(-25)


def ramp(values: ArrayLike, start: ArrayLike, end: ArrayLike) -> Array:
    """Smoothly from 0 at the start to 1 at the end, which may be the lower."""
    share = np.clip(np.subtract(values, start) / np.subtract(end, start), 0, 1)
    found: Array = share * share * (3 - 2 * share)
    return found
