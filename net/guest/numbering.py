"""To a guest its own avatar is number 0. It swaps numbers with the world's first, so one swap serves both ways."""

import dataclasses
from typing import TypeVar

from sim.snapshot import Snapshot
from sim.team.numbers import renumbered

_T = TypeVar("_T")


class Numbering:
    def __init__(self, own: int | None) -> None:
        """`own` is the world's number for the guest's avatar; None if it has none."""
        self._swaps = {0: own, own: 0} if own else {}

    def snapshot(self, snapshot: Snapshot) -> Snapshot:
        if not self._swaps:
            return snapshot
        order = (self._swaps.get(number, number) for number in range(len(snapshot.avatars)))
        return dataclasses.replace(snapshot, avatars=tuple(snapshot.avatars[number] for number in order))

    def swapped(self, item: _T) -> _T:
        """Takes a command, an event, or anything else that names avatars as they do."""
        return renumbered(item, self._swaps)
