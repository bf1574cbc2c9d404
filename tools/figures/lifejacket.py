"""A ship's foam lifejacket: two blocks in front, a pad behind, a collar and a belt."""

import numpy as np

from render.skeleton import JOINTS, Array, ramp
from tools.figures.patch import Patch, bearings, girths, joined, loft, wrapped

BELT = 1.1  # its height


def lifejacket(trunk: Patch, level: int) -> Patch:
    """`level` runs from 0, the finest, to 2."""
    sides = (12, 8, 4)[level]
    heights = np.array(((1.03, 1.045, 1.16, 1.28, 1.37, 1.425, 1.44), (1.03, 1.28, 1.43), (1.03, 1.4))[level])
    centres, radii = girths(trunk.points, np.minimum(heights, 1.42), 2, band=0.03)
    front, back = centres[:, 0, :, 0] + radii[:, 0, :, 0], centres[:, 0, :, 0] - radii[:, 1, :, 0]
    front = np.maximum(front, front.max(axis=0) - 0.06 * ramp(heights, 1.3, 1.44)[:, None])
    plump = np.ones(len(heights)) if level else np.array([0.75, 1, 1, 1, 1, 0.9, 0.6])
    narrow = 1 - 0.22 * ramp(heights, 1.25, 1.42)
    block = _slab(front + 0.008, 0.074 * narrow, heights, 0.042 * plump, 0.073 * narrow * plump**0.3, sides, trunk)
    pieces = [block, block.mirrored(), _slab(back, 0 * heights, heights, 0.024 * plump, 0.125 * narrow, sides, trunk)]
    if level < 2:
        pieces += [_collar(trunk, 13 - 6 * level, 8 - 4 * level)]
        pieces += [loft(wrapped(trunk.points, (BELT - 0.017, BELT + 0.017), 16 - 8 * level, 0.007), trunk)]
    return joined(*pieces)


def _slab(x: Array, y: Array, heights: Array, depth: Array, width: Array, sides: int, trunk: Patch) -> Patch:
    """Rounded rectangles, one at each height. Only x differs from body to body."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    ahead, beside = (np.sign(wave) * np.abs(wave) ** 0.4 for wave in (np.cos(angles), np.sin(angles)))
    xs, ys = x[:, None] + np.outer(depth, ahead)[..., None], (y[:, None] + np.outer(width, beside))[..., None]
    return loft(np.stack(np.broadcast_arrays(xs, ys, heights[:, None, None]), axis=-1), trunk).capped()


def _collar(trunk: Patch, rings: int, sides: int) -> Patch:
    angles = np.radians(np.linspace(32, 328, rings))[:, None, None]
    out = np.cos(angles) * (1, 0, 0) + np.sin(angles) * (0, 1, 0)
    course = JOINTS["neck"] + (0.025, 0, -0.012) + out * (0.115, 0.105, 0) - np.cos(angles) * (0, 0, 0.05)
    across, up, _ = bearings(sides).T[..., None]
    tube = course + 0.036 * across * out - 0.034 * up * (0, 0, 1)
    return loft(np.repeat(tube[:, :, None], trunk.points.shape[1], axis=2), "chest").capped()
