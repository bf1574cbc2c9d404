"""Gives the avatars that a command or an event names other numbers."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

AVATAR_FIELDS = ("avatar", "by", "hit_avatar")

_T = TypeVar("_T")


def avatars_in(item: object) -> dict[str, int]:
    """By the field that names each."""
    return {field: number for field in AVATAR_FIELDS if (number := getattr(item, field, None)) is not None}


def renumbered(item: _T, numbers: Mapping[int, int]) -> _T:
    """An avatar that is not among `numbers` keeps its own."""
    changes = {field: numbers[old] for field, old in avatars_in(item).items() if numbers.get(old, old) != old}
    replace: Any = msgspec.structs.replace if isinstance(item, msgspec.Struct) else dataclasses.replace
    changed: _T = replace(item, **changes) if changes else item
    return changed
