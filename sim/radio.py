"""Where the crew's radios work, and who is talking. The speech itself never enters the world."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.avatar import Trainee
from sim.commands import FailRadio, Transmit
from sim.ship.layout import OUTSIDE, Layout, OpeningKind
from sim.ship.walls import Place
from sim.snapshot import Event, PersonState, Transmission

PUBLIC_ADDRESS = "public-address"  # as a channel. It is wired, so it outlives the radio


class _Call(NamedTuple):
    began_at: float
    got_through: bool  # at any moment of it


SavedRadio = dict[tuple[int | None, str], _Call]


def gets_through(layout: Layout, dead: Sequence[int], channel: str, place: Place | None) -> bool:
    """An instructor has no place and, like someone who has left the ship, is silenced only when all of it is."""
    is_dead = len(dead) == len(layout.spaces) if place is None or place.space == OUTSIDE else place.space in dead
    return channel == PUBLIC_ADDRESS or not is_dead


class Radio:
    def __init__(self, layout: Layout, trainees: Sequence[Trainee], events: list[Event]) -> None:
        self._layout, self._trainees, self._events = layout, trainees, events
        self.dead = np.zeros(len(layout.spaces), np.bool_)
        self._calls: SavedRadio = {}

    @property
    def dead_spaces(self) -> tuple[int, ...]:
        return tuple(self.dead.nonzero()[0].tolist())

    def apply(self, command: FailRadio | Transmit, time: float) -> None:
        if isinstance(command, FailRadio):
            self.dead[self._spaces_of(command)] = command.failed
        elif not command.on:
            self._hang_up(command.avatar, command.channel, time)
        elif command.avatar is None or self._trainees[command.avatar].state != PersonState.ABSENT:
            call = _Call(time, self._reaches(command.avatar, command.channel))
            self._calls.setdefault((command.avatar, command.channel), call)

    def step(self) -> None:
        for caller, call in self._calls.items():
            if not call.got_through and self._reaches(*caller):
                self._calls[caller] = call._replace(got_through=True)

    def cut_off(self, avatar: int, time: float) -> None:
        """Ends the calls of someone who can no longer let go of the key."""
        for caller, channel in list(self._calls):
            if caller == avatar:
                self._hang_up(caller, channel, time)

    def save(self) -> SavedRadio:
        return self._calls.copy()

    def restore(self, saved: SavedRadio) -> None:
        self._calls = saved.copy()

    def _hang_up(self, avatar: int | None, channel: str, time: float) -> None:
        if call := self._calls.pop((avatar, channel), None):
            self._events.append(Transmission(time, avatar, channel, round(time - call.began_at, 2), call.got_through))

    def _reaches(self, avatar: int | None, channel: str) -> bool:
        place = None if avatar is None else self._trainees[avatar].body.pose.place
        return gets_through(self._layout, self.dead_spaces, channel, place)

    def _spaces_of(self, command: FailRadio) -> list[int]:
        """A stair belongs to the decks at both its ends."""
        spaces = self._layout.spaces
        if not command.decks and not command.rooms:
            return list(range(len(spaces)))
        on_decks = [number for number, space in enumerate(spaces) if space.deck in command.decks]
        ends = (opening for opening in self._layout.openings if opening.kind == OpeningKind.STAIR_END)
        return [*command.rooms, *on_decks, *(end.right for end in ends if spaces[end.left].deck in command.decks)]
