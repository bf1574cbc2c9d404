"""Standing, walking, running and climbing, in each manner.

A foot on the deck moves back by exactly the stride in each cycle, and the leg is solved to reach it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from render.gait import FRAMES, GOING, RISER, Manner, Pace
from render.skeleton import HEEL, JOINTS, SIDES, Array, ramp, turn
from tools.figures.posing import HANGING, LEG, Foot, Posture, Triple

PHASES = np.arange(FRAMES) / FRAMES


class _Gait(NamedTuple):
    stride: float  # m in two steps
    duty: float  # the share of the cycle for which a foot is down
    lift: float  # of the foot as it swings
    roll: float  # degrees by which the heel rises
    swing: float  # m, of the wrists
    lean: float  # degrees
    climb: float = 0.0  # m in two steps


_GAITS = {
    Pace.SHUFFLE: _Gait(0.55, 0.625, 0.03, 16, 0.03, 1),
    Pace.STROLL: _Gait(1.05, 0.625, 0.04, 38, 0.09, 2),
    Pace.WALK: _Gait(1.36, 0.59375, 0.05, 52, 0.15, 4),
    Pace.RUN: _Gait(2.0, 0.375, 0.2, 55, 0.15, 11),
    Pace.UP: _Gait(2 * GOING, 0.5625, 0.12, 20, 0.06, 11, 2 * RISER),
    Pace.DOWN: _Gait(2 * GOING, 0.5625, 0.1, 30, 0.04, 0, -2 * RISER),
}
_STRIDES = {Manner.AGED: 0.85, Manner.LIMPING: 0.75, Manner.HELPED: 0.75}  # as shares of the usual


def standing(phase: float) -> Posture:
    """Shifts from foot to foot, breathes and looks about."""
    sway, breath = np.sin(2 * np.pi * phase), np.sin(6 * np.pi * phase)
    feet = Foot(JOINTS["foot_l"] + (0.025, 0.005, 0)), Foot(JOINTS["foot_r"] + (-0.02, -0.005, 0))
    glance = 22 * np.sin(2 * np.pi * phase + 1) ** 3
    hips = JOINTS["pelvis"] + (0.005, 0.02 * sway, -0.003)
    return Posture(
        hips, feet, pelvis=(0, 0, 1.5 * sway), spine=(0.7 * breath, 0.2 * glance, -2 * sway), head=(0, glance, 0)
    )


def cycle(manner: Manner, pace: Pace) -> tuple[list[Posture], float]:
    """A posture for each frame, and the stride."""
    if pace == Pace.STAND:
        return [_mannered(standing(phase), manner, phase, 3) for phase in PHASES], 0.0
    gait = _GAITS[pace]
    if not gait.climb:
        gait = gait._replace(stride=gait.stride * _STRIDES.get(manner, 1.0))
    lame = manner in (Manner.LIMPING, Manner.HELPED) and not gait.climb
    right = gait._replace(duty=0.8 * gait.duty, lift=0.4 * gait.lift, roll=0.3 * gait.roll) if lame else gait
    postures = [
        _mannered(_step(gait, phase, (_foot(gait, phase, "l"), _foot(right, (phase + 0.5) % 1, "r"))), manner, phase, 1)
        for phase in PHASES
    ]
    # The hips ride as high as the legs allow, without a jolt.
    highest = ndimage.minimum_filter1d([_highest(posture) for posture in postures], 3, mode="wrap")
    heights = ndimage.uniform_filter1d(highest, 3, mode="wrap")
    return [replace(p, hips=np.append(p.hips[:2], z)) for p, z in zip(postures, heights, strict=True)], gait.stride


def _foot(gait: _Gait, phase: float, side: str) -> Foot:
    if phase <= gait.duty:
        return _planted(gait, phase, side)
    # It leaves and meets the deck at rest, so its course is laid out on the ship and not on the moving body.
    travel, share = np.array([gait.stride, 0, gait.climb]), (phase - gait.duty) / (1 - gait.duty)
    off, on = _planted(gait, gait.duty, side), _planted(gait, 0, side)
    start, end = off.ankle + gait.duty * travel, on.ankle + travel
    eased = 0.75 * ramp(share, 0, 1) + 0.25 * share
    risen = ramp(share, 0, 0.7) if gait.climb > 0 else ramp(share, 0.3, 1) if gait.climb else eased
    ankle = start + (end - start) * np.array([eased, 0, risen]) - phase * travel
    ankle[2] += gait.lift * np.sin(np.pi * share**0.8) * (0.5 if gait.climb else 1)
    pitch = off.pitch + (on.pitch - off.pitch) * float(ramp(share, 0.05, 0.9))
    return Foot(ankle, pitch, pitch * float(ramp(share, 0, 0.3)))


def _planted(gait: _Gait, phase: float, side: str) -> Foot:
    """It rolls from the heel, lies flat, and rises on the ball."""
    share, ankle = phase / gait.duty, JOINTS[f"foot_{side}"]
    landing = 0.0 if gait.climb else -0.3 * gait.roll * float(ramp(share, 0.2, 0))
    pitch = landing + gait.roll * max((share - 0.5) / 0.5, 0) ** 1.7
    pivot = np.array([HEEL if pitch < 0 else JOINTS["ball_l"][0], ankle[1], 0])
    # On a stair the body passes over the middle of a tread, and of the foot on it, at a quarter of the cycle.
    before = 0.25 - phase if gait.climb else 0.41 * gait.duty - phase
    shift = before * np.array([gait.stride, 0, gait.climb]) - (0.05 if gait.climb else 0.02, 0.012 * SIDES[side], 0)
    return Foot(pivot + turn(pitch) @ (ankle - pivot) + shift, pitch, min(pitch, 0))


def _step(gait: _Gait, phase: float, feet: tuple[Foot, Foot]) -> Posture:
    ahead, over = np.cos(2 * np.pi * phase), np.sin(2 * np.pi * phase)
    twist, running = 35 * gait.swing * ahead, gait.duty < 0.5
    left, right = (
        (0.15 + swing, 0.2 - 0.2 * swing, 1.1 + 0.45 * swing)
        if running
        else (0.05 + swing, HANGING[1], HANGING[2] + 0.004 + 0.12 * swing + 1.7 * swing**2)
        for swing in (-gait.swing * ahead, gait.swing * ahead)
    )
    bounce = -0.035 - 0.03 * np.cos(4 * np.pi * (phase - gait.duty / 2)) if running else 0.0
    hips = JOINTS["pelvis"] + (-0.04 * bool(gait.climb), 0.016 * over, bounce)
    pelvis, spine = (gait.lean / 2, -twist, 2 * over), (gait.lean / 2, 2.2 * twist, -2.5 * over)
    return Posture(hips, feet, (left, right), pelvis, spine, (14 * (gait.climb < 0) - 0.6 * gait.lean, -1.2 * twist, 0))


def _highest(posture: Posture) -> float:
    heights = [posture.hips[2]]
    for foot, side in zip(posture.feet, SIDES, strict=True):
        hip = turn(*posture.pelvis) @ (JOINTS[f"thigh_{side}"] - JOINTS["pelvis"])
        apart = np.linalg.norm((posture.hips + hip - foot.ankle)[:2])
        heights.append(foot.ankle[2] - hip[2] + np.sqrt(max((0.999 * LEG) ** 2 - apart**2, 0.2)))
    return float(min(heights))


def _mannered(posture: Posture, manner: Manner, phase: float, bouts: int) -> Posture:
    left, right = posture.wrists
    if manner == Manner.AGED:
        return bent(posture, (15, 0, 0), (-12, 0, 0), (_eased(left), _eased(right)), sink=0.012)
    if manner == Manner.COUGHING:
        fit = max(np.sin(2 * np.pi * bouts * phase), 0) * (0.6 + 0.4 * np.cos(4 * np.pi * bouts * phase))
        return bent(
            posture, (14 + 20 * fit, 0, 0), (4 + 6 * fit, 0, 0), ((0.17, 0.09, 1.17), (0.2, 0.05, 1.43)), still=True
        )
    if manner == Manner.LIMPING:
        lurch = max(-np.sin(2 * np.pi * phase), 0)
        return bent(
            posture,
            (10 + 6 * lurch, 0, 4 + 9 * lurch),
            (0, 0, -6),
            (left, (0.12, 0.15, 0.93)),
            sink=0.01 + 0.03 * lurch,
        )
    if manner == Manner.HELPING:
        return bent(posture, (7, -12, 4), (6, -22, 0), ((0.27, 0.04, 1.13), (0.16, 0.5, 1.22)), still=True)
    if manner == Manner.HELPED:
        return bent(posture, (20, 0, -8), (0, 0, 0), ((0.2, 0.46, 1.3), (0.17, 0.08, 1.07)), sink=0.025, still=True)
    return posture


def _eased(wrist: Triple) -> Triple:
    return 0.11 + 0.5 * wrist[0], wrist[1], wrist[2] + 0.03


def bent(
    posture: Posture, spine: Triple, head: Triple, wrists: tuple[Triple, Triple], sink: float = 0.0, still: bool = False
) -> Posture:
    """Adds to the angles of the spine and, unless it is `still`, to those of the head."""
    hips: Array = posture.hips - (0.002 * spine[0], 0, sink)
    spine, head = (
        (first[0] + second[0], first[1] + second[1], first[2] + second[2])
        for first, second in ((spine, posture.spine), (head, (0, 0, 0) if still else posture.head))
    )
    return replace(posture, hips=hips, spine=spine, head=head, wrists=wrists, elbows=(-0.7, 0.3, -0.6))
