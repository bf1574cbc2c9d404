"""Paints faces, hair and cloth. A pattern holds a shade, and the shares of three colours laid over a first.

It covers half a turn about an upright axis, from straight ahead to straight behind, and is mirrored on the other side.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import interpolate, ndimage

from render.skeleton import Array, ramp
from tools.figures.clothes import HEM
from tools.figures.head import Heads, within_hair
from tools.figures.lifejacket import BELT
from tools.figures.patch import Patch

SIZE = 256
# The heights of the bottom and top of each kind of pattern. A face's are from the eyes.
FACE, TRUNK, LEGS, SHOES = (-0.2, 0.14), (0.8, 1.56), (0.0, 1.0), (0.0, 0.11)

_SHARES = (np.arange(SIZE) + 0.5) / SIZE
_BEARING, _UP = np.meshgrid(180 * _SHARES, _SHARES)


def _pattern(shade: ArrayLike, second: ArrayLike = 0, third: ArrayLike = 0, fourth: ArrayLike = 0) -> Array:
    channels = np.broadcast_arrays(np.divide(shade, 2) + 0 * _UP, second, third, fourth)
    levels = 3 * np.rint(85 * np.clip(np.stack(channels, axis=-1), 0, 1))  # finer steps would only swell the file
    return np.asarray(levels.astype(np.uint8))


def _heights(span: tuple[float, float]) -> Array:
    return np.asarray(span[0] + (span[1] - span[0]) * _UP)


def _noise(up: float, across: float, seed: int = 0) -> Array:
    """With a deviation of 1, and features of about these sizes in pixels."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(SIZE, SIZE)), (up, across))
    return np.asarray(noise / noise.std())


def _band(values: Array, middle: ArrayLike, half: ArrayLike, soft: float = 0.002) -> Array:
    return ramp(np.abs(values - middle) - half, soft, -soft)


def _folds(slant: float, seed: int) -> Array:
    """Creases with one lit and one shaded flank, which run at this angle from the level."""
    waves = ndimage.rotate(_noise(4, 22, seed), slant, reshape=False, mode="reflect")
    return np.asarray(np.tanh(4 * np.gradient(np.abs(waves), axis=0)))


def plain() -> Array:
    return _pattern(1.0)


def face(style: str, female: bool, old: bool, heads: Heads, skin: Patch, lips: Array) -> Array:
    """Skin, then hair, lips, and the dark of lashes and pupils."""
    height = _heights(FACE)
    outward = ((skin.plan - heads.centre) * skin.normals[:, 0])[:, :2].sum(axis=1) > 0.01
    hollow = ((skin.blurred(skin.plan, 12) - skin.plan) * skin.normals[:, 0]).sum(axis=1)
    shown = outward & (skin.plan[:, 2] > heads.eye[2] + FACE[0] - 0.02)
    bearings, heights = heads.chart(skin.plan[shown])
    found = np.column_stack([lips, hollow])[shown]
    sampled = interpolate.griddata((bearings / 600, heights), found, (_BEARING / 600, height), "nearest")
    mouth, hollows = (ndimage.gaussian_filter(sampled[..., channel], 1.3) for channel in range(2))
    across = np.radians(_BEARING - heads.chart(heads.eye)[0]) * 0.085  # from the pupil, towards the ear
    lips_at = np.average(height, weights=mouth**2)

    strands = 0.6 * _noise(1.2, 1.4) if style in ("curls", "cropped") else 0.7 * _noise(9, 0.6) + 0.4 * _noise(25, 2, 1)
    hair = ramp(within_hair(style, _BEARING, height) + 0.0015 * strands, -0.004, 0.005)
    arch = 0.021 - 9 * (across - 0.006) ** 2
    thickness = (0.0018 if female else 0.003) * ramp(across, 0.036, 0.005)
    brows = _band(height, arch, thickness, 0.0016) * _band(across, 0.003, 0.023, 0.004) * (0.85 + 0.12 * strands)
    jaw = ramp(
        height - np.interp(_BEARING, (0, 14, 24, 60, 76), (0.016, 0.014, 0.006, 0.03, 0.06)),
        lips_at + 0.005,
        lips_at - 0.005,
    )
    jaw *= ramp(_BEARING, 84, 74) * ramp(height - _BEARING / 2500, lips_at - 0.075, lips_at - 0.055) * (1 - mouth)
    beard = jaw * (0.85 + 0.15 * _noise(1.5, 0.6) if style == "beard" else 0.0 if female else 0.07)

    socket = np.hypot(across / 0.0145, (height - 0.0005) / 0.0058)
    lashes = ramp(socket, 1.2, 0.85) * (0.35 + (0.55 if female else 0.35) * ramp(height, -0.002, 0.003))
    cheeks = np.exp(-((across - 0.014) ** 2 + (height + 0.035) ** 2) / 0.0005)
    shade = 1 - np.clip(110 * hollows, -0.04, 0.3) - 0.14 * ramp(socket, 2.8, 1.0)
    shade -= 0.2 * ramp(height - _BEARING / 1800, lips_at - 0.04, lips_at - 0.06)
    shade -= 0.4 * _band(height, lips_at, 0.0004, 0.0012) * ramp(mouth, 0.1, 0.5)
    shade -= (
        old
        * 0.06
        * ramp(np.sin(650 * height + 3e-3 * _BEARING**2), 0.4, 1)
        * _band(height, 0.044, 0.014)
        * (_BEARING < 40)
    )
    shade += hair * (1 + 0.24 * strands - shade)
    return _pattern(
        shade,
        np.maximum.reduce([hair, brows, beard]),
        np.maximum(mouth * (1 if female else 0.6), 0.25 * cheeks),
        lashes,
    )


def eye() -> Array:
    """The white, then the iris, the pupil and a glint."""
    off = np.hypot(np.sin(np.radians(np.minimum(_BEARING, 90))), 2 * _UP - 1)
    glint = ramp(np.hypot(_BEARING / 57, 2 * _UP - 1.17), 0.07, 0.03)
    return _pattern(1 - 0.55 * ramp(_UP, 0.52, 0.7), ramp(off, 0.46, 0.41), ramp(off, 0.21, 0.17), glint)


def hair() -> Array:
    return _pattern(0.85 + 0.2 * _UP + 0.17 * _noise(30, 0.6) + 0.11 * _noise(40, 2, 1))


def top(style: str) -> Array:
    """The cloth, then its trim or what is worn under it, a tie or belt, and the skin or trousers that it shows."""
    z, y = _heights(TRUNK), np.radians(_BEARING) * 0.125
    shade = 1 + 0.11 * _folds(-28, 2) * (0.3 + ramp(z, 1.25, 1.0)) + 0.035 * _noise(30, 3)
    shade *= 1 - 0.2 * _band(_BEARING, 90, 8, 22) * ramp(z, 1.36, 1.26)
    shade *= 1 - 0.18 * _band(z, HEM + 0.028, 0.001)
    buttons = ramp(np.hypot(y, (z % 0.075) - 0.037), 0.007, 0.004)
    placket = _band(y, 0.013, 0.0005, 0.0015)
    if style == "tee":
        emblem = np.hypot(y, z - 1.29)
        return _pattern(
            shade, _band(emblem, 0.055, 0.005) + (emblem < 0.05) * _band(z + 0.005 * np.cos(130 * y), 1.265, 0.02)
        )
    if style == "polo":
        return _pattern(shade * (1 - 0.3 * placket * (z > 1.31)), buttons * (z > 1.31) + _band(z, 1.24, 0.012))
    if style == "stripes":
        return _pattern(shade, _band(z % 0.045, 0.022, 0.008) * (z < 1.39))
    if style == "sweater":
        ribs = 0.07 * np.cos(1.6 * _BEARING) * (z < HEM + 0.05) + 0.04 * np.cos(0.6 * _BEARING) * np.cos(170 * z)
        return _pattern(shade + ribs, 0.6 * _band(z + 0.012 * np.abs(_BEARING % 16 / 4 - 2), 1.32, 0.007))
    if style == "check":
        check = 0.35 * (_band(z % 0.05, 0.025, 0.009) + _band(y % 0.045, 0.022, 0.008))
        return _pattern(shade * (1 - 0.3 * placket), check + buttons, _band(z, 0.96, 0.018), ramp(z, 0.944, 0.94))
    if style == "fleece":
        pockets = _band(y - 0.3 * (1.05 - z), 0.085, 0.002) * _band(z, 1.0, 0.055)
        return _pattern(shade, ramp(z, 1.338, 1.342), _band(y, 0, 0.003) + pockets)
    if style == "uniform":
        vest = ramp(np.abs(_BEARING - 90), 26 + 40 * ramp(z, 1.15, 1.3) * 0.3, 28 + 12 * ramp(z, 1.15, 1.3))
        vest = np.maximum(vest * ramp(y - 0.4 * (z - 1.25), -0.002, 0.002), z < 1.17)
        tapes = _band(z, 1.0, 0.02) + _band(z, 1.11, 0.02) + _band(np.abs(_BEARING - 90), 48, 6, 1) * (z > 1.11)
        tie = _band(y, 0, 0.012 + 0.04 * (1.46 - z)) * (1 - vest) * (z < 1.46)
        return _pattern(
            shade * (1 - 0.4 * _band(y, 0, 0.002)),
            vest,
            vest * np.minimum(tapes, 1),
            tie + _band(_BEARING, 92, 9, 1) * _band(z, 1.455, 0.022),
        )
    return _open_fronted(shade, y, z, buttons, tie=style == "jacket")


def _open_fronted(shade: Array, y: Array, z: Array, buttons: Array, tie: bool) -> Array:
    edge = (
        np.maximum(0.17 * (z - 1.12), 0) + 0.25 * np.maximum(0.98 - z, 0)
        if tie
        else 0.03 + 0.15 * np.maximum(z - 1.25, 0)
    )
    under = ramp(y - edge, 0.001, -0.002)
    lapel = edge + (np.interp(z, (1.12, 1.37, 1.385, 1.46), (0, 0.042, 0.022, 0.03)) if tie else 0.018)
    shade = shade * (1 - 0.45 * _band(y, edge, 0.001, 0.004)) * (1 - 0.35 * _band(y, lapel, 0.001, 0.003))
    shade *= 1 - 0.4 * _band(z, 1.0, 0.002) * _band(y, 0.115, 0.035)
    knot = _band(y, 0, np.interp(z, (1.15, 1.42, 1.44), (0.024, 0.008, 0.014))) * under * (z > 1.1) * (z < 1.455)
    shade *= 1 - 0.5 * np.roll(buttons, 14, axis=1) * (z < 1.12 + 0.2 * (not tie)) * (z > 0.95)
    return _pattern(shade, under * (z > 1.1 * tie), knot * tie, under * (z <= 1.1 * tie))


def collar() -> Array:
    """The cloth, then what shows between its points."""
    return _pattern(1 - 0.35 * _band(_BEARING, 13, 1, 3), ramp(_BEARING, 11, 9))


def sleeve(style: str) -> Array:
    z = _heights(TRUNK)
    creases = 0.2 * _folds(12, 5) * (0.3 + _band(z, 1.12, 0.03, 0.06) + _band(z, 0.96, 0.02, 0.04))
    woven = {
        "stripes": _band(z % 0.045, 0.022, 0.008),
        "check": 0.35 * (_band(z % 0.05, 0.025, 0.009) + _band(_BEARING % 60, 30, 10, 2)),
    }
    return _pattern(0.9 + creases - 0.2 * _band(z, 0.935, 0.002), woven.get(style, 0))


def legs(style: str) -> Array:
    z = _heights(LEGS)
    if style == "skirt":
        return _pattern(
            1 + 0.16 * np.cos(0.42 * _BEARING + _noise(40, 8)) * ramp(z, 0.9, 0.55) - 0.2 * _band(z, 0.49, 0.002)
        )
    gathered = 0.25 + _band(z, 0.5, 0.03, 0.06) + _band(z, 0.13, 0.04, 0.06) + 0.7 * _band(z, 0.8, 0.02, 0.06)
    shade = 1 + 0.22 * _folds(14, 3) * gathered - 0.25 * _band(_BEARING, 90, 0.6, 1)
    if style == "jeans":
        faded = 0.35 * _band(np.abs(_BEARING - 90), 90, 20, 45) * _band(z, 0.64, 0.12, 0.16)
        return _pattern(shade + faded + 0.05 * _noise(1.5, 0.5))
    return _pattern(shade + 0.14 * _band(np.abs(_BEARING - 90), 90, 2, 5))


def shoe() -> Array:
    """The upper, then the sole and laces."""
    z = _heights(SHOES)
    laces = _band(_BEARING, 0, 14, 2) * _band(z % 0.009, 0.004, 0.0015, 0.001) * _band(z, 0.07, 0.018)
    return _pattern(1 - 0.4 * _band(z, 0.019, 0.001), ramp(z, 0.019, 0.017) + 0.6 * laces)


def cap() -> Array:
    """The crown, then the band and peak, and a badge."""
    z = _heights(FACE)
    dark = ramp(z - 0.008 * np.cos(np.radians(_BEARING)), 0.074, 0.071)
    return _pattern(
        1.0, dark, ramp(np.hypot(_BEARING / 560, z - 0.082), 0.014, 0.011) + _band(z, 0.059, 0.002) * (_BEARING < 60)
    )


def lifejacket() -> Array:
    """The cover, then reflective tape, and webbing."""
    z = _heights(TRUNK)
    tape = _band(z, 1.33, 0.025) * (_band(_BEARING, 21, 9, 0.7) + _band(_BEARING, 150, 12, 0.7))
    tape += _band(_BEARING, 95, 12, 0.7) * (z > 1.48)
    webbing = _band(z, BELT, 0.019) + _band(z, 1.25, 0.008) * (_BEARING < 12)
    buckle = _band(z, BELT, 0.024) * _band(_BEARING, 0, 6, 0.5)
    shade = 1 + 0.07 * _folds(70, 7) - 0.2 * _band(z, 1.2, 0.001, 0.004) - 0.4 * ramp(_BEARING, 3, 0)
    return _pattern(shade, tape + buckle, webbing * (1 - 0.7 * buckle))
