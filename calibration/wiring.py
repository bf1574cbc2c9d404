"""Works out where each channel really is, from where a wearer says that they felt it.

People name the right one of nine motors on the back only about 61% of the time (doi 10.1101/2021.03.26.437195), so no
single answer is believed. Each adds to the log-likelihood of every place. The wiring chosen is the likeliest, after a
cost for each way in which it differs from the layout, and a channel is asked about again while it is in doubt.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.places import PANELS, neighbours_of
from haptics.body import Actuators, Levels

_Places = NDArray[np.intp]  # for each channel

_EXACT_IN_A_GRID, _EXACT_AMONG_FEW, _ANYWHERE = 0.6, 0.85, 0.03  # shares of the answers; the rest name a neighbour
_PANEL_COST = 5.0  # log odds against a panel that is mirrored or turned
_CHANNEL_COST = 4.0  # and against each channel that is out of place besides
_SURE = 4.0  # log odds by which the wiring must beat every exchange of two channels
_MOST_ASKED = 12
_MISSES_OF_THE_DEAD = 3


@dataclass(frozen=True)
class Wiring:
    places: tuple[int, ...]  # where each channel is
    dead: tuple[int, ...]  # channels
    turns: tuple[str, ...]  # what is wrong with whole panels
    strays: tuple[int, ...]  # channels that are out of place besides
    doubtful: tuple[int, ...]  # channels to ask about again

    @property
    def channels(self) -> tuple[int, ...]:
        """The channel at each place."""
        return tuple(np.argsort(self.places).tolist())


class Surveyor:
    def __init__(self, actuators: Actuators, *, grid: bool) -> None:
        """In a `grid` the actuators are close together, on panels that may be mirrored or turned."""
        self._count = count = len(actuators)
        near = neighbours_of(actuators)
        exact = _EXACT_IN_A_GRID if grid else _EXACT_AMONG_FEW
        chances = exact * np.eye(count) + (1 - exact - _ANYWHERE) * near / near.sum(axis=1, keepdims=True).clip(1)
        self._log_chances = np.log(chances + _ANYWHERE / count)  # by true place, then by answer
        self._turnings: dict[tuple[str, ...], _Places] = _turnings(actuators) if grid else {(): np.arange(count)}

    def infer(self, answers: Sequence[tuple[int, int | None]]) -> Wiring:
        channels = np.arange(self._count)
        evidence, (felt, missed) = np.zeros((self._count, self._count)), np.zeros((2, self._count))
        for channel, place in answers:
            if place is None:
                missed[channel] += 1
            else:
                felt[channel] += 1
                evidence[channel] += self._log_chances[:, place]
        dead = missed >= _MISSES_OF_THE_DEAD + 2 * felt
        evidence[dead] = 0

        turns = max(self._turnings, key=lambda t: evidence[channels, self._turnings[t]].sum() - _PANEL_COST * len(t))
        expected = self._turnings[turns]
        scores = evidence + _CHANNEL_COST * (expected[:, None] == channels)
        places = expected.copy()
        while (gains := _gains_of_exchanges(scores, places)).max() > 1e-9:
            one, other = np.unravel_index(gains.argmax(), gains.shape)
            places[[one, other]] = places[[other, one]]

        contradicted = evidence[channels, places] < evidence.max(axis=1) - 1e-9
        doubtful = (felt <= missed) | contradicted | (gains.max(axis=1) > -_SURE)
        doubtful &= ~dead & (felt + missed < _MOST_ASKED)
        return Wiring(tuple(places.tolist()), _which(dead), turns, _which(places != expected), _which(doubtful))


def _gains_of_exchanges(scores: Levels, places: _Places) -> Levels:
    moved = scores[:, places] - scores[np.arange(len(places)), places][:, None]
    gains = moved + moved.T
    np.fill_diagonal(gains, -np.inf)
    return gains


def _turnings(actuators: Actuators) -> dict[tuple[str, ...], _Places]:
    """Where the channels are under each combination of the mistakes that move a whole panel."""
    around, height = actuators.around, actuators.height
    moves = {}
    for back, panel in enumerate(PANELS):
        on_it = actuators.behind == back
        moves[f"the {panel} is mirrored"] = np.where(on_it, -around, around), height
        moves[f"the {panel} is upside down"] = around, np.where(on_it, height.max() + height.min() - height, height)
    moves["front and back are exchanged"] = 180 - around, height

    mistakes = {}
    for name, (new_around, new_height) in moves.items():
        across = (new_around[:, None] - around + 180) % 360 - 180
        places = np.hypot(across / 180, new_height[:, None] - height).argmin(axis=1)
        if len(set(places)) == len(places):
            mistakes[name] = places

    turnings = {}
    for count in range(len(mistakes) + 1):
        for names in itertools.combinations(mistakes, count):
            places = np.arange(len(actuators))
            for name in names:
                places = mistakes[name][places]
            turnings[names] = places
    return turnings


def _which(flags: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(np.flatnonzero(flags).tolist())
