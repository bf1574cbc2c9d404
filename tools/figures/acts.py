"""What people do other than walk: each act gives a posture for a phase from 0 to 1."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import interpolate

from render.gait import Act
from render.skeleton import Array, ramp
from tools.figures.gaits import bent, standing
from tools.figures.posing import HANGING, Foot, Posture

CRAWL_STRIDE = 0.55


def _wave(phase: float, times: int = 1) -> float:
    return float(np.sin(2 * np.pi * times * phase))


def _feet(x: float, y: float, z: float, pitch: float = 0.0) -> tuple[Foot, Foot]:
    return Foot(np.array([x, y, z]), pitch, pitch), Foot(np.array([x - 0.03, -y, z]), pitch, pitch)


def _sit(phase: float) -> Posture:
    lap = (0.27, 0.12, 1.03), (0.25, 0.1, 1.04)
    hips, head = np.array([-0.04, 0, 0.55]), standing(phase).head
    return Posture(hips, _feet(0.44, 0.11, 0.085), lap, (-14, 0, 0), (14 + _wave(phase, 3), 0, 0), head)


def _sleep(phase: float) -> Posture:
    hands = (0.14, 0.12, 1.03), (0.0, 0.26, 0.89)
    hips, spine = np.array([0, 0, 0.11]), (4 + _wave(phase, 2), 0, 0)
    return Posture(hips, _feet(0.82, 0.09, 0.08, -60), hands, (-90, 0, 0), spine, (16, 25, 0), elbows=(-0.4, 1, 0))


def _fall(phase: float) -> Posture:
    """The knees give, the hands go out, and the body ends face down."""
    # The hips' x and z; the pelvis's and spine's pitch; the feet's x, z and pitch; the wrists; the head's yaw.
    keys = {
        0.0: (0, 0.915, 0, 0, 0, 0.085, 0, *HANGING, 0),
        0.25: (0, 0.76, 14, 22, -0.08, 0.1, 15, 0.16, 0.25, 0.95, 0),
        0.5: (0.02, 0.48, 28, 26, -0.42, 0.13, 95, 0.36, 0.27, 1.2, 10),
        0.8: (0.03, 0.2, 76, 8, -0.74, 0.11, 140, 0.16, 0.34, 1.5, 50),
        1.0: (0.03, 0.125, 89, 0, -0.79, 0.09, 150, 0.08, 0.36, 1.6, 75),
    }
    x, z, pitch, spine, back, up, toes, *wrist, yaw = interpolate.PchipInterpolator(list(keys), list(keys.values()))(
        phase
    )
    late = float(ramp(phase, 0.6, 1))
    wrists = (wrist[0], wrist[1], wrist[2]), (wrist[0], wrist[1] - 0.04 * late, wrist[2] - 0.68 * late)
    feet, elbows = _feet(back, 0.1 + 0.07 * late, up, toes), (-1 + 0.9 * late, 0.3 + late, -0.3)
    return Posture(np.array([x, 0, z]), feet, wrists, (pitch, 0, 0), (spine, 0, 0), (-5 * late, yaw, 0), elbows=elbows)


def _crawl(phase: float, stride: float = CRAWL_STRIDE) -> Posture:
    """A hand moves with the opposite knee."""

    def limb(x: float, y: float, z: float, lag: float) -> Array:
        own, duty = (phase + lag) % 1, 0.625
        share = max(own - duty, 0) / (1 - duty)
        return np.array(
            [x + stride * (duty / 2 - own + ramp(share, 0, 1)), y, z + 0.09 * stride * np.sin(np.pi * share)]
        )

    feet = Foot(limb(-0.66, 0.11, 0.1, 0), 150, 150), Foot(limb(-0.66, -0.11, 0.1, 0.5), 150, 150)
    palms = limb(0.25, 0.19, 0.035, 0.5), limb(0.25, -0.19, 0.035, 0)
    hips, head = np.array([-0.24, 0, 0.46]), (-58, 8 * _wave(phase), 0)
    return Posture(hips, feet, pelvis=(84, 0, 0), spine=(6, 0, 0), head=head, palms=palms, elbows=(0, 0.4, -1))


def _freeze(phase: float) -> Posture:
    """Hunched and hugging themselves, with a tremor."""
    arms = (0.19, -0.02, 1.26), (0.17, -0.01, 1.17)
    return bent(standing(0), (13, 0.8 * _wave(phase, 8), 0), (12, 0, 0), arms, sink=0.03, still=True)


def _panic(phase: float) -> Posture:
    hands = (0.09, 0.14, 1.55), (0.09, 0.14, 1.55)
    posture = bent(standing(phase), (6, 24 * _wave(phase), 0), (0, 14 * _wave(phase), 0), hands, sink=0.02, still=True)
    return replace(posture, elbows=(1, 0.7, -0.4))


def _don(phase: float) -> Posture:
    """Pulls at the straps."""
    pull = 0.06 * _wave(phase, 2)
    return bent(
        standing(0), (6, 0, 0), (30, 0, 0), ((0.23, 0.13 + pull, 1.14), (0.23, 0.13 + pull, 1.2 + pull)), still=True
    )


def _guide(phase: float) -> Posture:
    """Points the way with one arm, and beckons with the other."""
    beckon = _wave(phase, 2)
    return bent(
        standing(phase), (0, 0, 0), (0, 0, 0), ((0.27 + 0.09 * beckon, 0.22, 1.36 - 0.07 * beckon), (0.2, 0.64, 1.4))
    )


def _fight(phase: float) -> Posture:
    left, right = max(_wave(phase), 0) ** 2, max(-_wave(phase), 0) ** 2
    hands = (0.24 + 0.24 * left, 0.14, 1.34), (0.24 + 0.24 * right, 0.14, 1.34)
    return bent(standing(0), (12, 22 * (right - left), 0), (-6, 18 * (left - right), 0), hands, sink=0.03, still=True)


def _rummage(phase: float) -> Posture:
    dig = 0.07 * _wave(phase, 2)
    posture = bent(standing(0), (34, 0, 0), (0, 0, 0), ((0.36 + dig, 0.14, 1.12), (0.36 - dig, 0.14, 1.12)), sink=0.07)
    return replace(posture, pelvis=(20, 0, 0))


def _rest(phase: float) -> Posture:
    """Pants, with the hands on the thighs."""
    posture = bent(standing(0), (24 + 3 * _wave(phase, 2), 0, 0), (-24, 0, 0), ((0.3, 0.14, 0.99),) * 2, sink=0.06)
    return replace(posture, hips=posture.hips - (0.07, 0, 0), pelvis=(28, 0, 0))


# Each act, with the seconds that it takes. Crawling goes by distance.
ACTS: dict[Act, tuple[Callable[[float], Posture], float]] = {
    Act.SIT: (_sit, 11.0),
    Act.SLEEP: (_sleep, 9.0),
    Act.FALL: (_fall, 1.3),
    Act.CRAWL: (_crawl, 0.0),
    Act.CROUCH: (lambda phase: _crawl(phase, 0.0), 5.0),
    Act.FREEZE: (_freeze, 2.0),
    Act.PANIC: (_panic, 2.2),
    Act.DON: (_don, 3.0),
    Act.GUIDE: (_guide, 3.2),
    Act.FIGHT: (_fight, 1.3),
    Act.RUMMAGE: (_rummage, 2.2),
    Act.REST: (_rest, 2.4),
}
