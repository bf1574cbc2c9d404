"""To a guest its own avatar is number 0. It swaps numbers with the world's first, so one swap serves both ways."""

import dataclasses
from typing import Any, TypeVar

import msgspec

from sim.snapshot import Snapshot

AVATAR_FIELDS = ("avatar", "by", "hit_avatar")  # of commands, events and messages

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
        """Takes a command, an event, or anything else that names avatars in AVATAR_FIELDS."""
        named = {field: getattr(item, field, None) for field in AVATAR_FIELDS}
        changes = {field: self._swaps[number] for field, number in named.items() if number in self._swaps}
        if not changes:
            return item
        replace: Any = msgspec.structs.replace if isinstance(item, msgspec.Struct) else dataclasses.replace
        changed: _T = replace(item, **changes)
        return changed
