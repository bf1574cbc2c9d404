"""A team drill's log, cut down to the people who came."""

import bisect
import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from sim.clock import tick_at
from sim.commands import MoveAvatar, Stamped
from sim.snapshot import Avatar, PersonState
from sim.team.numbers import avatars_in, renumbered
from training.log import DrillLog

_DOUBT_TICKS = tick_at(1.0), tick_at(3.0)  # before and after a placing is first seen; the world repeats one every 3 s

_T = TypeVar("_T")


def of_those_who_came(log: DrillLog) -> DrillLog:
    """Places that nobody boarded are left out, and the others numbered from 0 in their order, as in the summary."""
    came = [number for number, avatar in enumerate(log.snapshots[-1].avatars) if has_boarded(avatar)]
    numbers = {old: new for new, old in enumerate(came)}
    commands = [
        Stamped(stamped.tick, stamped.sender, command)
        for stamped in _but_refused_poses(log)
        for command in _renumbered([stamped.command], numbers)
    ]
    snapshots = [dataclasses.replace(each, avatars=tuple(each.avatars[old] for old in came)) for each in log.snapshots]
    events = list(_renumbered(log.events, numbers))
    return dataclasses.replace(log, commands=commands, events=events, snapshots=snapshots, is_team=True)


def has_boarded(avatar: Avatar) -> bool:
    return avatar.away or avatar.state != PersonState.ABSENT


def _but_refused_poses(log: DrillLog) -> Iterator[Stamped]:
    """A recording holds what was asked for, so around each placing only the snapshots can say where a body was."""
    placed: dict[int, list[int]] = {}
    for before, after in itertools.pairwise(log.snapshots):
        for avatar, (then, now) in enumerate(zip(before.avatars, after.avatars, strict=True)):
            if now.placings != then.placings:
                placed.setdefault(avatar, []).append(after.tick)
    for stamped in log.commands:
        if isinstance(stamped.command, MoveAvatar):
            ticks = placed.get(stamped.command.avatar, [])
            first = bisect.bisect_left(ticks, stamped.tick - _DOUBT_TICKS[1])
            if first < len(ticks) and ticks[first] <= stamped.tick + _DOUBT_TICKS[0]:
                continue
        yield stamped


def _renumbered(items: Iterable[_T], numbers: Mapping[int, int]) -> Iterator[_T]:
    """Less those that name an empty place."""
    return (renumbered(item, numbers) for item in items if all(old in numbers for old in avatars_in(item).values()))
