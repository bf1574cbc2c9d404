"""Holds what a host sends against the ship, and against what the body, the renderer and the vest can take."""

import math
from collections.abc import Iterable, Sequence

from sim.commands import ORDERS
from sim.crowd.population import PERSON_TYPES
from sim.effects import LIGHTINGS
from sim.ship.layout import Layout
from sim.snapshot import Avatar, Event, Gunshot, Order, Snapshot
from sim.team.numbers import AVATAR_FIELDS
from training.recording.fitting import Fitting

_MOST_PACE, _MOST_DRIFT = 10.0, 50.0  # the second in m/s. A body walks in short strides, so a huge one would hang it
_LONGEST_TEXT = 10_000
_MOST_SOURCES = 2000  # fires, plumes or blasts
_MOST_OFFERS = 200
_PLUMES = ("smoke", "gas", "sprinkler", "extinguisher")
_PERSON_TYPES = {kind.name for kind in PERSON_TYPES}


class Screening:
    """Its methods raise ValueError."""

    def __init__(self, layout: Layout, places: int) -> None:
        self._fitting = Fitting(layout, places)
        self._spaces, self._places = len(layout.spaces), places
        self._people: int | None = None
        self._tick = 0

    def snapshot(self, snapshot: Snapshot) -> Snapshot:
        snapshot = self._fitting.fit(snapshot)
        people = len(snapshot.people.state)
        _demand(self._people in (None, people), "the number of people changes")
        _demand(self._tick <= snapshot.tick < 2**31, "its moments are out of order")
        _demand(snapshot.conditions.lighting in LIGHTINGS, "the lighting is unknown")
        _demand(all(0 <= space < self._spaces for space in snapshot.radio_dead), "the radio has failed nowhere")
        _demand(max(map(len, (snapshot.fires, snapshot.plumes, snapshot.blasts))) <= _MOST_SOURCES, "it has too much")
        _demand(all(plume.kind in _PLUMES for plume in snapshot.plumes), "a plume is of an unknown kind")
        _demand(all(fire.power_kw >= 0 for fire in snapshot.fires), "a fire has less than no power")
        for avatar in snapshot.avatars:
            _check_avatar(avatar)
        self._people, self._tick = people, snapshot.tick
        return snapshot

    def events(self, events: Sequence[Event]) -> None:
        self._fitting.check(events)
        for event in events:
            self.names_avatars(event)
            _check_texts(vars(event).values())
            match event:
                case Order():
                    _demand(event.order in ORDERS, "an order is unknown")
                case Gunshot(hit_person=int(person)):
                    _demand(self._people is None or 0 <= person < self._people, "a shot has hit nobody")

    def names_avatars(self, item: object) -> None:
        numbers = (getattr(item, field, None) for field in AVATAR_FIELDS)
        _demand(all(it is None or 0 <= it < max(self._places, 1) for it in numbers), "there is no such avatar")


def _check_avatar(avatar: Avatar) -> None:
    _demand(0 <= avatar.pace <= _MOST_PACE and math.hypot(*avatar.drift) <= _MOST_DRIFT, "a trainee is too fast")
    _demand(avatar.person_type in _PERSON_TYPES, "a trainee is of an unknown type")
    _demand(len(avatar.offers) <= _MOST_OFFERS, "a trainee is offered too much")
    _check_texts((avatar.name, avatar.role, avatar.team, *(offer.label for offer in avatar.offers)))
    for limb in filter(None, (avatar.head, avatar.left, avatar.right)):
        _demand(all(abs(it) < 100 for it in (*limb.offset, *limb.turn, limb.curl)), "a limb is nowhere")


def _check_texts(values: Iterable[object]) -> None:
    _demand(all(len(it) <= _LONGEST_TEXT for it in values if isinstance(it, str | tuple)), "a text is too long")


def _demand(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
