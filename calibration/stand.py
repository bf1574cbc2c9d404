"""The test stand: a vest, a clock and a person. Every stimulus and every wait of a routine goes through it.

So the stand alone keeps the two promises of a calibration. Heat and impact are driven only while they are permitted,
and the stop key is heard within a tick whatever a routine is doing.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from typing import Protocol

import numpy as np

from calibration.person import Person
from calibration.places import actuators_of
from calibration.record import Kind
from haptics.mixer import Demand
from haptics.protocol import LATCHED_FAULTS, NO_FAULT, Fault
from haptics.vest import Vest

_TICK = 0.05  # s
_LONGEST_SILENCE = 3.0  # s without telemetry


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class WallClock:
    now = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)


class VestLostError(Exception):
    """The vest went away or latched off, so what was being measured means nothing. The message says which."""


class Stand:
    def __init__(self, vest: Vest, clock: Clock, person: Person, seed: int | None = None) -> None:
        self.vest, self.layout, self.clock, self.person = vest, vest.layout, clock, person
        self.keep: Callable[[], None] = lambda: None  # saves the record, whenever a routine has learnt something
        self.permitted = {Kind.MOTOR}
        self.enough = False  # whether the person has said so since the stimulus last changed
        self.random = np.random.default_rng(seed)
        self._levels = {kind: np.zeros(len(actuators_of(vest.layout, kind))) for kind in Kind}

    @property
    def connected(self) -> bool:
        status = self.vest.status
        heard = status.telemetry_at if status.telemetry is not None else None
        return status.connected and (heard is None or self.clock.now() - heard < _LONGEST_SILENCE)

    @property
    def latched(self) -> Fault:
        telemetry = self.vest.status.telemetry
        return telemetry.faults & LATCHED_FAULTS if telemetry else NO_FAULT

    def is_faulty(self, cell: int) -> bool:
        telemetry = self.vest.status.telemetry
        return bool(telemetry and telemetry.faulty_cells >> cell & 1)

    def reading(self, cell: int) -> float | None:
        telemetry = self.vest.status.telemetry
        return telemetry.temperatures[cell] if telemetry and cell < len(telemetry.temperatures) else None

    def drive(self, kind: Kind, levels: Mapping[int, float]) -> None:
        """Sets these channels, and the rest of their kind to off. A solenoid strikes once."""
        if levels and kind not in self.permitted:
            raise PermissionError(f"a {kind} may not be driven now")
        self._levels[kind][:] = 0
        self._levels[kind][list(levels)] = list(levels.values())
        self.enough = False
        self._renew()

    def all_off(self) -> None:
        for levels in self._levels.values():
            levels[:] = 0
        self._renew()

    def during(self, seconds: float, *, through_dropouts: bool = False) -> Iterator[float]:
        """Lets the time pass, tick by tick, and gives how much has."""
        began = self.clock.now()
        while (left := began + seconds - self.clock.now()) > 1e-6:
            self.clock.sleep(min(left, _TICK))
            self.enough |= self.person.interrupts()
            if not (through_dropouts or self.connected):
                raise VestLostError("the vest was unplugged, switched off or out of range.")
            self._renew()
            yield self.clock.now() - began

    def wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> bool:
        """Tells whether the condition came true in that time."""
        return until() or any(until() for _ in self.during(seconds))

    def pulse(self, kind: Kind, levels: Mapping[int, float], seconds: float) -> None:
        self.drive(kind, levels)
        self.wait(seconds)
        self.drive(kind, {})

    def _renew(self) -> None:
        self.vest.drive(Demand(*(self._levels[kind].copy() for kind in Kind)))
        self._levels[Kind.SOLENOID][:] = 0
