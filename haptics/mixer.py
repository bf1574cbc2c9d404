"""Adds up what is playing. It has no clock: the caller gives the time.

Every effect expires. One that is played ends with its sensation. One that is held repeats, but only on a lease that
its holder must keep renewing, so a program that hangs leaves nothing on.

Effects of one priority add. While one of a higher priority vibrates, the rest are turned down, so that it stands out;
and it has to itself the thermal cells that it uses, so that heat and cold do not cancel.
"""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from haptics import fallbacks
from haptics.body import DOTS, Actuators, Levels
from haptics.fitting import Fitting
from haptics.layout import VestLayout
from haptics.profile import Profile
from haptics.sensation import Priority, Sensation
from haptics.tact import FRAME_MS

STEP_MS = 20
LEASE = 0.5  # s

_LATEST_IMPACT = 0.25  # s; an impact later than this would be blamed on something else, and is dropped
_MOST_PLAYING = 32
_TURNED_DOWN = 0.3  # the share of its vibration that an effect keeps under one of a higher priority
_NUDGE = 1e-7  # s; a step that falls on a part's start or end then lies after it, however the sums round


@dataclass(frozen=True)
class Cue:
    """A sensation, aimed and scaled."""

    sensation: Sensation
    turn: float = 0.0  # degrees towards the wearer's left
    level: float = 1.0  # 0 to 1
    tempo: float = 1.0


@dataclass(frozen=True, eq=False)
class Demand:
    """What the effects ask of each actuator, before any limit."""

    vibration: Levels  # 1 is full
    heat: Levels  # -1 is coldest and 1 hottest
    impact: Levels  # 1 is hardest; each impact is in one Demand only


@dataclass
class _Effect:
    cue: Cue
    mixed_at: float
    expires: float
    repeats: bool
    age: float = _NUDGE  # in the sensation's own time
    begun: bool = False

    @property
    def time(self) -> float:
        """How far it is through its sensation."""
        return self.age % self.cue.sensation.duration if self.repeats else self.age


class Mixer:
    def __init__(self, layout: VestLayout, profile: Profile | None = None) -> None:
        """With no profile, all that the vest has is used in full."""
        self._layout = layout
        self._fitting = Fitting(layout, profile)
        self._playing: list[_Effect] = []
        self._held: dict[str, _Effect] = {}

    def set_profile(self, profile: Profile | None) -> None:
        self._fitting = Fitting(self._layout, profile)

    def play(self, cue: Cue, now: float) -> None:
        """Plays a cue once. If too many are playing, the oldest of the lowest priority ends."""
        effect = _Effect(cue, now, now + cue.sensation.duration / cue.tempo + _LATEST_IMPACT, repeats=False)
        self._playing = sorted([*self._playing, effect], key=lambda each: each.cue.sensation.priority)[-_MOST_PLAYING:]

    def hold(self, cues: Mapping[str, Cue], now: float) -> bool:
        """Holds just these cues, each carrying on from the last of its name. Tells whether any began or ended."""
        before, self._held = self._held, {}
        for name, cue in cues.items():
            effect = self._held[name] = before.get(name) or _Effect(cue, now, now, repeats=True)
            effect.cue, effect.expires = cue, now + LEASE
        return before.keys() != self._held.keys()

    def clear(self) -> None:
        self._playing, self._held = [], {}

    @property
    def is_idle(self) -> bool:
        return not (self._playing or self._held)

    def mix(self, now: float) -> Demand:
        total, fit = self._add_up(now), self._fitting
        return Demand(fit.vibration(total.vibration), fit.heat(total.heat), fit.impact(total.impact))

    def vibration(self, now: float) -> Levels:
        """In place of `mix`, where there are only motors."""
        return self._fitting.vibration(self._add_up(now).vibration)

    def _add_up(self, now: float) -> Demand:
        self._playing = [effect for effect in self._playing if now < effect.expires]
        self._held = {name: effect for name, effect in self._held.items() if now < effect.expires}
        ranks: dict[Priority, Demand] = {}
        for effect in (*self._playing, *self._held.values()):
            since = effect.age if effect.begun else -math.inf
            effect.age += (now - effect.mixed_at) * effect.cue.tempo
            effect.mixed_at, effect.begun = now, True
            rank = effect.cue.sensation.priority
            demand = ranks[rank] = ranks.get(rank) or self._nothing()
            self._add_vibration(effect, demand)
            self._add_heat(effect, demand)
            if self._fitting.strikes:
                self._add_impacts(effect, since, demand)
        return functools.reduce(_overlay, (ranks[rank] for rank in sorted(ranks))) if ranks else self._nothing()

    def _nothing(self) -> Demand:
        layout = self._layout
        return Demand(*(np.zeros(len(kind)) for kind in (layout.motors, layout.thermal_cells, layout.solenoids)))

    def _add_vibration(self, effect: _Effect, demand: Demand) -> None:
        cue, time, motors = effect.cue, effect.time, self._layout.motors
        knocks = () if self._fitting.strikes else map(fallbacks.for_impact, cue.sensation.impacts)
        for stroke in (*cue.sensation.vibration, *knocks):
            if level := cue.level * stroke.level(time):
                demand.vibration[:] += level * motors.shares(stroke.region.turned(cue.turn))
        if 0 <= (step := time * 1000 / FRAME_MS) < len(cue.sensation.frames):
            dots, shares = np.frombuffer(cue.sensation.frames[int(step)], np.uint8) / 100, _dot_shares(motors, cue.turn)
            # Where a motor stands for several dots, it is no stronger than the strongest of them.
            strongest = ((shares > 0) * dots).max(axis=1)
            demand.vibration[:] += cue.level * np.minimum(np.linalg.norm(shares * dots, axis=1), strongest)

    def _add_heat(self, effect: _Effect, demand: Demand) -> None:
        cue = effect.cue
        for stroke in cue.sensation.heat:
            if level := cue.level * stroke.level(effect.time):
                region = stroke.region.turned(cue.turn)
                if self._fitting.heats:
                    # Cells are too far apart to make a phantom, so the nearest gives the whole level.
                    shares = self._layout.thermal_cells.shares(region)
                    demand.heat[:] += level * shares / shares.max(initial=1e-12)
                else:
                    demand.vibration[:] += fallbacks.for_heat(level, effect.age) * self._layout.motors.shares(region)

    def _add_impacts(self, effect: _Effect, since: float, demand: Demand) -> None:
        cue, period = effect.cue, effect.cue.sensation.duration
        for impact in cue.sensation.impacts:
            rounds = max((effect.age - impact.start) // period, 0) if effect.repeats else 0
            due = impact.start + rounds * period
            if max(since, effect.age - _LATEST_IMPACT * cue.tempo) < due <= effect.age:
                struck = self._layout.solenoids.nearest(impact.region.turned(cue.turn))
                demand.impact[struck] = np.maximum(demand.impact[struck], cue.level * impact.level)


def _overlay(lower: Demand, higher: Demand) -> Demand:
    kept = _TURNED_DOWN if higher.vibration.any() else 1.0
    return Demand(
        np.maximum(kept * np.minimum(lower.vibration, 1), higher.vibration),
        np.where(higher.heat != 0, higher.heat, lower.heat),
        np.maximum(lower.impact, higher.impact),
    )


@functools.lru_cache(maxsize=_MOST_PLAYING)
def _dot_shares(motors: Actuators, turn: float) -> Levels:
    """A row for each motor, and a column for each dot."""
    return np.column_stack([motors.shares(dot.turned(turn)) for dot in DOTS])
