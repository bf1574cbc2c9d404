"""Tops, trousers and skirts, let out from MakeHuman's skin-tight suit, and shoes."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from render.body import Part
from render.skeleton import BONES, HEEL, JOINTS, Array, ramp, unit
from tools.figures.cast import CAST, TOPS
from tools.figures.patch import Patch, bearings, girths, joined, loft, wrapped

HEM, CUFF, SHORT_SLEEVE, SHORT_LEG = 0.875, 0.9, 1.21, 0.57  # heights
_ARM = "upperarm", "lowerarm", "hand"
_TOPS = [TOPS[model.top] for model in CAST]
_LEGS = np.array([model.legs for model in CAST])
_NECK_SLOPE = 0.5
_DRAPE = 0.16  # how fast cloth may draw in below the chest, in metres for each metre


def above_neckline(points: Array) -> Array:
    return np.asarray(points[..., 2] - JOINTS["neck"][2] - 0.008 + _NECK_SLOPE * (points[..., 0] - JOINTS["neck"][0]))


class Clothes:
    """Each garment holds the cast twice over: dressed, and then with the limbs bare."""

    def __init__(self, suit: Patch, skin: Patch) -> None:
        self._skin = skin
        arm, height = suit.held_by(*_ARM), suit.plan[:, 2]
        trunk = skin.points[skin.held_by(*_ARM) < 0.2]
        top = _both(_top(suit, trunk), suit)
        top = top.cut(top.plan[:, 2] - np.where(arm > 0.5, CUFF, HEM))
        self.top = top.cut(np.maximum(-above_neckline(top.plan), np.abs(top.plan[:, 1]) - 0.085))
        self.trunk = _dressed(self.top.cut(0.3 - self.top.held_by(*_ARM)))
        legs = _both(_trousers(suit), suit).cut(np.where(arm > 0.1, -1, 0.95 - height))
        self.legs = legs.cut(legs.plan[:, 2] - 0.075)

    def tops(self, triangles: int) -> dict[Part, Patch]:
        top = self.top.simplified(triangles)
        upper = np.maximum(top.plan[:, 2] - SHORT_SLEEVE, np.where(top.held_by(*_ARM) > 0.6, -1.0, 0.1))
        short = np.array([style.short_sleeves for style in _TOPS])
        return {Part.TOP: _dressed(top.cut(upper).capped()), Part.FOREARMS: _limbs(top.cut(-upper), short)}

    def trousers(self, triangles: int) -> dict[Part, Patch]:
        legs = self.legs.simplified(triangles)
        upper, skirted = legs.plan[:, 2] - SHORT_LEG, _LEGS == "skirt"
        return {
            Part.TROUSERS: _dressed(legs.cut(upper).capped(), skirted),
            Part.SHINS: _limbs(legs.cut(-upper), skirted | (_LEGS == "shorts")),
        }

    def skirt(self, rings: int, sides: int) -> Patch:
        heights = np.linspace(0.47, 0.93, rings)
        centres, radii = girths(_dressed(self.legs, True).points, heights, sides, band=0.03)
        flare = np.interp(heights, (0.47, 0.86, 0.93), (0.02 + 0.12 / sides, 0.004, -0.035))[:, None, None, None]
        radii = np.maximum(radii, 0.93 * radii[-2]) + flare
        skirt = loft(centres + radii * bearings(sides)[:, None], "pelvis")
        legs, left = 0.95 * ramp(skirt.plan[:, 2], 0.95, 0.72), ramp(skirt.plan[:, 1], -0.13, 0.13)
        for bone, weight in (("pelvis", 1 - legs), ("thigh_l", legs * left), ("thigh_r", legs * (1 - left))):
            skirt.weights[:, BONES.index(bone)] = weight
        return skirt.capped().only_on(_LEGS == "skirt")

    def collar(self, sides: int) -> Patch:
        """It stands and folds over on a shirt, and is a low rib on the rest."""
        neck = self._skin.points[self._skin.held_by("neck", "chest", "head") > 0.9].copy()
        neck[..., 2] = above_neckline(neck)
        centres, radii = girths(neck[np.abs(neck[:, 0, 1]) < 0.07], [0.008], sides, band=0.006)
        ahead = bearings(sides)[:, :1, None]
        stands = np.array([style.collar for style in _TOPS])[:, None] * ramp(ahead, 1.0, 0.85)
        rib = np.array([(0.02, -0.018), (0.013, 0.001), (0.005, 0.007), (-0.006, 0.004)])[:, None, None]
        fold = np.array([(0.024, -0.012), (0.016, 0.008), (0.005, 0.028), (-0.006, 0.02)])[:, None, None]
        section = rib + stands * (fold - rib)
        rings = centres + (radii + section[..., :1]) * bearings(sides)[:, None]
        rings[..., 2] += section[..., 1] - above_neckline(rings * (1, 1, 0)) - 0.008
        return loft(rings, self.trunk)

    def outlines(self) -> dict[Part, Patch]:
        """The trunk, arms and legs in the fewest triangles."""
        top, legs = _dressed(self.top), _dressed(self.legs)
        sleeve, leg = top.points[(top.held_by(*_ARM) > 0.5) & (top.plan[:, 1] > 0)], legs.points[legs.plan[:, 1] > 0]
        arm = loft(wrapped(sleeve, (0.82, 1.39), 3, 0.005), top)
        trouser = loft(wrapped(leg, (0.0, 0.51, 0.9), 3, 0.012), legs)
        trunk = loft(wrapped(self.trunk.points, (HEM, 1.42), 4, 0.015), self.trunk).capped()
        trunk.points[-1, :, 2] = JOINTS["head"][2] - 0.04  # the middle of the upper cap makes a neck
        return {
            Part.TOP: trunk,
            Part.FOREARMS: joined(arm, arm.mirrored()),
            Part.TROUSERS: joined(trouser, trouser.mirrored()),
        }


def shoes(sides: int, fine: bool) -> Patch:
    # The height, then x of the back and of the front, and half the width.
    lasts = np.array(
        [
            (0.0, HEEL, 0.19, 0.044),
            (0.018, HEEL - 0.004, 0.196, 0.048),
            (0.042, HEEL - 0.003, 0.182, 0.045),
            (0.062, HEEL, 0.115, 0.04),
            (0.1, HEEL + 0.012, 0.045, 0.035),
        ]
    )[[0, 1, 2, 3, 4] if fine else [0, 2, 4] if sides > 4 else [0, 4]]
    height, back, front, width = lasts.T[..., None]
    ahead, beside, _ = np.sign(bearings(sides).T) * np.abs(bearings(sides).T) ** 0.75
    x, y = (front + back) / 2 + ahead * (front - back) / 2, JOINTS["foot_l"][1] + beside * width * (1 + 0.15 * ahead)
    rings = np.stack(np.broadcast_arrays(x, y, height), axis=-1)
    shoe = loft(np.repeat(rings[:, :, None], len(CAST), axis=2), "foot_l").capped()
    toes = ramp(shoe.plan[:, 0], JOINTS["ball_l"][0] - 0.02, JOINTS["ball_l"][0] + 0.02)
    shoe.weights[:, BONES.index("foot_l")], shoe.weights[:, BONES.index("ball_l")] = 1 - toes, toes
    return joined(shoe, shoe.mirrored())


def _both(dressed: Patch, bare: Patch) -> Patch:
    return dressed.moved(np.concatenate([dressed.points, bare.points - 0.003 * bare.normals], axis=1))


def _dressed(garment: Patch, bare: Array | bool = False) -> Patch:
    chosen = np.arange(len(CAST)) + len(CAST) * bare
    return replace(garment, points=garment.points[:, chosen], normals=garment.normals[:, chosen])


def _limbs(lower: Patch, bare: Array) -> Patch:
    """A bare limb reaches a little way up into its short sleeve or leg."""
    limbs = _dressed(lower, bare)
    limbs.points[..., 2] += 0.03 * np.outer(lower.plan[:, 2] > lower.plan[:, 2].max() - 0.012, bare)
    return limbs


def _top(suit: Patch, trunk: Array) -> Patch:
    """Cloth hangs from the chest and the shoulder blades, and bridges the hollows."""
    loose = 0.5 * ramp(above_neckline(suit.plan), 0, -0.04) * ramp(suit.plan[:, 2], 0.9, 1.0)
    shoulders = ramp(np.abs(suit.plan[:, 1]), 0.1, 0.16) * ramp(suit.plan[:, 2], 1.26, 1.36)
    smooth = suit.moved(suit.blurred(suit.blurred(suit.points, 4, loose), 2, 0.5 * shoulders))
    points = smooth.points + 0.004 * smooth.normals
    arm, heights, sides = suit.held_by(*_ARM), np.arange(0.8, 1.45, 0.01), 48
    ease = np.array([style.ease for style in _TOPS])
    slack = np.where([style.tucked for style in _TOPS], 0.5 + 0.5 * ramp(heights, 0.96, 1.05)[:, None], 1.0) * ease
    slack = slack * ramp(heights, 1.45, 1.1)[:, None] + 0.003 + 0.007 * ramp(heights, 1.0, 0.9)[:, None]
    centres, radii = girths(trunk, heights, sides)
    centres = ndimage.gaussian_filter1d(centres, 3, axis=0, mode="nearest")
    for level in range(len(heights) - 12, -1, -1):
        radii[level] = np.maximum(radii[level], radii[level + 1] - 0.01 * _DRAPE)
    radii = ndimage.gaussian_filter1d(radii[..., 0], 2, axis=0, mode="nearest") + slack[:, None]
    hanging = (ramp(arm, 0.4, 0.05) * ramp(suit.plan[:, 2], 1.4, 1.27))[:, None]
    for body in range(len(CAST)):
        own, levels = points[:, body], np.sort(centres[:, 0, body, 2])
        out = own[:, :2] - np.column_stack([np.interp(own[:, 2], levels, axis) for axis in centres[:, 0, body, :2].T])
        places = (
            np.interp(own[:, 2], levels, range(len(levels))),
            np.arctan2(out[:, 1], out[:, 0]) / (2 * np.pi) * sides,
        )
        reach = ndimage.map_coordinates(radii[..., body], places, order=1, mode="grid-wrap")
        own[:, :2] += hanging * (unit(out) * reach[:, None] - out)
    sleeve = np.interp(suit.plan[:, 2], (CUFF, 0.96, 1.13, 1.25, 1.38), (0.018, 0.026, 0.033, 0.033, 0.01))
    points = _let_out(suit, points, ramp(arm, 0.5, 0.95), sleeve[:, None] + ease)
    return suit.moved(suit.blurred(points, 2, 0.8 * loose))


def _trousers(suit: Patch) -> Patch:
    height = suit.plan[:, 2]
    crotch = ramp(np.abs(suit.plan[:, 1]), 0.09, 0.03) * ramp(np.abs(height - 0.86), 0.12, 0.05)
    points = suit.blurred(suit.points, 25, 0.5 * crotch) + 0.004 * suit.normals
    radius = np.interp(height, (0.08, 0.3, 0.5, 0.72, 0.85), (0.055, 0.062, 0.066, 0.078, 0.06))
    cut = np.where((_LEGS == "jeans") & [model.female for model in CAST], 0.8, 1.0)
    legs = ramp(height, 0.84, 0.74) * (suit.held_by(*_ARM) < 0.1)
    points = suit.blurred(_let_out(suit, points, legs, radius[:, None] * cut), 2, 0.3)
    return suit.moved(points - 0.016 * suit.normals * ramp(height, HEM - 0.04, 0.93)[:, None, None])


def _let_out(suit: Patch, points: Array, share: Array, radius: Array) -> Array:
    """Widens a pair of limbs to at least this radius about their own middles."""
    points = points.copy()
    for sign in (1, -1):
        limb = np.flatnonzero((share > 0) & (sign * suit.plan[:, 1] > 0))
        heights = suit.plan[limb, 2]
        near = np.exp(-(((heights[:, None] - heights) / 0.05) ** 2)) * share[limb]
        out = points[limb, :, :2] - np.tensordot(near / near.sum(axis=1)[:, None], points[limb, :, :2], 1)
        short = np.maximum(radius[limb] - np.linalg.norm(out, axis=2), 0) * share[limb, None]
        points[limb, :, :2] += unit(out) * short[..., None]
    return points
