"""Every sound, by name. A name is a recipe's, then after a slash the take, or the recording that is spoken.

How loud a clip is does not matter here: the mixer brings each to the level that the soundscape asks for.
"""

import functools
import zlib
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vr_app.sound.speech import recording, sentences
from vr_app.sound.synthesis import (
    RATE,
    Samples,
    band,
    gate,
    glide,
    laid,
    noise,
    ring,
    silence,
    specks,
    strike,
    swell,
    times,
    unit,
)

# The general emergency alarm is seven short blasts and a long one (LSA Code 7.2.1.1), which gives no lengths. These
# are in seconds, and are those of a short and a prolonged blast in the collision regulations.
_SHORT_BLASTS, _SHORT, _GAP, _LONG, _REST = 7, 1.0, 0.5, 5.0, 3.0
_ALARM_HERTZ = 800.0
_FIRING_HERTZ = 37.5  # nine cylinders of a four-stroke at 500 revolutions a minute
_LOOP = 8.0  # s, in which every steady tone here turns a whole number of times
_TALKERS = 10


@functools.cache
def clip(name: str) -> NDArray[np.float32]:
    """Mono at RATE, with a peak of 1."""
    recipe, _, take = name.partition("/")
    if recipe == "voice":
        samples = recording(take)
    elif recipe == "address":
        samples = _through_loudspeaker(recording(take))
    else:
        samples = RECIPES[recipe](np.random.default_rng(zlib.crc32(name.encode())))
    return np.asarray(samples / np.abs(samples).max(), np.float32)


def _through_loudspeaker(samples: Samples) -> Samples:
    return np.tanh(0.4 * unit(band(np.pad(samples, RATE // 20), 280, 5000)))


def _alarm(_: Generator) -> Samples:
    def blast(seconds: float) -> Samples:
        phase = 2 * np.pi * _ALARM_HERTZ * times(seconds)
        tone = np.sin(phase) + 0.25 * np.sin(2 * phase) + 0.35 * np.sin(3 * phase) + 0.12 * np.sin(5 * phase)
        return tone * gate(seconds, 0.012)

    return np.concatenate([*[blast(_SHORT), silence(_GAP)] * _SHORT_BLASTS, blast(_LONG), silence(_REST)])


def _chime(_: Generator) -> Samples:
    bars = [ring(1.3, (hertz, 1.0, 0.4), (2 * hertz, 0.2, 0.2), (4 * hertz, 0.1, 0.08)) for hertz in (523, 659, 784)]
    return laid(2.0, [(0.35 * number, bar) for number, bar in enumerate(bars)])


def _engines(rng: Generator) -> Samples:
    """Two engines, a little out of step, so that they throb."""
    turns = 2 * np.pi * times(_LOOP)
    orders = [
        np.sin(order * hertz * turns + rng.uniform(0, 2 * np.pi)) * size / order
        for hertz, size in ((_FIRING_HERTZ, 1.0), (_FIRING_HERTZ + 0.375, 0.5))
        for order in range(1, 8)
    ]
    clatter = noise(rng, _LOOP, 120, 450) * (1 + 0.6 * np.sin(_FIRING_HERTZ / 3 * turns))
    return unit(np.add.reduce(orders)) + 0.5 * noise(rng, _LOOP, 25, 110) + 0.2 * clatter


def _ventilation(rng: Generator) -> Samples:
    return noise(rng, _LOOP, 90, 500, 1) + 0.15 * np.sin(2 * np.pi * 120 * times(_LOOP))


def _sea(rng: Generator) -> Samples:
    wash = noise(rng, _LOOP, 300, 2500, 1) * swell(rng, _LOOP, 0.3, 0.45)
    return wash + noise(rng, _LOOP, 40, 300) * swell(rng, _LOOP, 0.8, 0.35)


def _fire(rng: Generator) -> Samples:
    roar = noise(rng, _LOOP, 45, 320) * swell(rng, _LOOP, 5, 0.3)
    hiss = noise(rng, _LOOP, 900, 5000, 1) * swell(rng, _LOOP, 9, 0.5)
    crackle = specks(rng, _LOOP, 45, noise(rng, 0.02, 1500, 8000) * strike(0.02, 1e-4, 0.002))
    pops = specks(rng, _LOOP, 5, noise(rng, 0.05, 400, 2000) * strike(0.05, 2e-4, 0.007))
    return roar + 0.12 * hiss + 0.35 * crackle + 0.25 * pops


def _bubbles(rng: Generator, seconds: float, count: int, until: float) -> Samples:
    """A bubble rings briefly, and rises in pitch as it nears the surface."""
    parts = []
    for hertz in np.exp(rng.uniform(np.log(300), np.log(2500), count)).tolist():
        life = 40 / hertz
        bubble = np.sin(glide(hertz * (1 + 0.5 * times(life) / life))) * strike(life, 5e-4, life / 4)
        parts.append((rng.uniform(0, until), bubble * rng.random() ** 2))
    return unit(laid(seconds, parts))


def _lapping(rng: Generator) -> Samples:
    return (noise(rng, _LOOP, 150, 1100) + 0.9 * _bubbles(rng, _LOOP, 250, _LOOP)) * swell(rng, _LOOP, 1.2, 0.6)


def _inrush(rng: Generator) -> Samples:
    churn = noise(rng, _LOOP, 200, 3000, 1) * swell(rng, _LOOP, 12, 0.25)
    return churn + 0.6 * noise(rng, _LOOP, 50, 200) + 0.7 * _bubbles(rng, _LOOP, 700, _LOOP)


def _sprinkler(rng: Generator) -> Samples:
    drops = specks(rng, _LOOP, 700, noise(rng, 0.01, 800, 5000) * strike(0.01, 1e-4, 0.001))
    return noise(rng, _LOOP, 2500, 8000) + drops


def _jet(rng: Generator) -> Samples:
    return noise(rng, _LOOP, 1200, 6500) * swell(rng, _LOOP, 20, 0.1) + 0.3 * noise(rng, _LOOP, 200, 900)


def _murmur(rng: Generator) -> Samples:
    """Talkers of several pitches. Backwards, speech keeps its sound and loses its words."""
    spoken = [recording(name)[::-1] for name in rng.permutation(list(sentences()))[:_TALKERS]]
    parts = []
    for talker, pitch in enumerate(np.linspace(0.68, 1.12, _TALKERS).tolist()):
        for turn in range(3):
            words = spoken[(talker + 3 * turn) % _TALKERS]
            said = np.interp(np.arange(0, len(words), pitch), np.arange(len(words)), words)
            parts.append((_LOOP * (turn + talker / _TALKERS + rng.random() / 2) / 3, said * rng.uniform(0.5, 1)))
    return band(laid(_LOOP, parts), 120, 2200)


def _groan(rng: Generator) -> Samples:
    """Steel that slips and sticks under load."""
    slips = np.diff(np.floor(glide(38 * swell(rng, 3.0, 1.0, 0.25)) / (2 * np.pi)), prepend=0)
    plate = ring(0.3, *((hertz * rng.uniform(0.9, 1.1), 1.0, 0.05) for hertz in (110, 185, 290, 470, 730)))
    return np.fft.irfft(np.fft.rfft(slips) * np.fft.rfft(plate, len(slips))) * gate(3.0, 1.2)


def _scrape(rng: Generator) -> Samples:
    return noise(rng, _LOOP, 180, 1100) * swell(rng, _LOOP, 35, 0.6)


def _latch(rng: Generator) -> Samples:
    click = noise(rng, 0.1, 1200, 7000) * strike(0.1, 2e-4, 0.005)
    return click + ring(0.1, (1850, 0.5, 0.015), (3100, 0.3, 0.01))


def _door_opens(rng: Generator) -> Samples:
    swing = 0.08 * noise(rng, 0.5, 150, 900) * gate(0.5, 0.25)
    return laid(0.7, [(0.0, 0.6 * _latch(rng)), (0.09, _latch(rng)), (0.15, swing)])


def _door_shuts(rng: Generator) -> Samples:
    leaf = ring(0.5, (72, 1.0, 0.08), (131, 0.8, 0.06), (245, 0.5, 0.04), (410, 0.25, 0.03))
    return laid(0.5, [(0.0, leaf), (0.0, _thud(rng)), (0.025, 0.6 * _latch(rng))])


def _thud(rng: Generator) -> Samples:
    return noise(rng, 0.25, 60, 400) * strike(0.25, 0.003, 0.035)


def _step(rng: Generator, brightest: float, decay: float) -> Samples:
    """The heel, then the sole."""
    heel = noise(rng, 0.2, 90, brightest) * strike(0.2, decay / 10, decay) + ring(0.2, (rng.uniform(80, 110), 1, 0.02))
    sole = noise(rng, 0.2, 250, 1.5 * brightest) * strike(0.2, 0.008, 0.025)
    return laid(0.35, [(0.0, heel), (rng.uniform(0.06, 0.1), 0.3 * sole)])


def _steel_step(rng: Generator) -> Samples:
    plate = ring(0.35, *((hertz * rng.uniform(0.95, 1.05), 0.3, 0.06) for hertz in (210, 390, 680, 1240)))
    return _step(rng, 2500, 0.01) + plate


def _wading_step(rng: Generator) -> Samples:
    return noise(rng, 0.6, 300, 4000, 1) * strike(0.6, 0.04, 0.12) + 0.2 * _bubbles(rng, 0.6, 30, 0.4)


def _cough(rng: Generator) -> Samples:
    def hack() -> Samples:
        breath = noise(rng, 0.3, 350, 800, 3) + 0.6 * noise(rng, 0.3, 1300, 2600, 3)
        folds = np.abs(np.sin(glide(rng.uniform(90, 130) * (1 - times(0.3)))))
        voice = unit(band(folds, 300, 1200)) * np.minimum(times(0.3) / 0.1, 1.0)
        return (breath + voice) * strike(0.3, 0.004, 0.07)

    return laid(1.0, [(0.0, hack()), (rng.uniform(0.25, 0.32), 0.8 * hack()), (0.6, rng.uniform(0, 0.6) * hack())])


def _blast(rng: Generator) -> Samples:
    crack = noise(rng, 4.0, 200, 5000, 1) * strike(4.0, 5e-4, 0.09)
    boom = noise(rng, 4.0, 25, 160) * strike(4.0, 0.005, 0.7)
    debris = specks(rng, 4.0, 60, ring(0.08, (900, 1, 0.01), (2300, 1, 0.012), (3700, 0.6, 0.008)))
    return np.tanh(0.6 * (crack + boom + 0.3 * debris * strike(4.0, 0.5, 0.7)))


def _shot(rng: Generator) -> Samples:
    crack = noise(rng, 0.6, 500, 7000, 1) * strike(0.6, 3e-4, 0.025)
    return np.tanh(0.8 * (crack + 0.7 * noise(rng, 0.6, 70, 300) * strike(0.6, 0.002, 0.08)))


RECIPES: dict[str, Callable[[Generator], Samples]] = {
    "alarm": _alarm,
    "chime": _chime,
    "engines": _engines,
    "ventilation": _ventilation,
    "sea": _sea,
    "fire": _fire,
    "lapping": _lapping,
    "inrush": _inrush,
    "sprinkler": _sprinkler,
    "jet": _jet,
    "murmur": _murmur,
    "groan": _groan,
    "scrape": _scrape,
    "door-opens": _door_opens,
    "door-shuts": _door_shuts,
    "thud": _thud,
    "carpet-step": functools.partial(_step, brightest=450, decay=0.025),
    "hard-step": functools.partial(_step, brightest=2500, decay=0.01),
    "steel-step": _steel_step,
    "wading-step": _wading_step,
    "cough": _cough,
    "blast": _blast,
    "shot": _shot,
}
