"""How long each person and each team spoke on the radio and the public address."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.clock import TICKS_PER_SECOND
from sim.commands import Leave, Transmit
from sim.radio import PUBLIC_ADDRESS, gets_through
from sim.snapshot import Transmission
from training.log import DrillLog


class RadioTime(NamedTuple):
    who: str
    kind: str  # "trainee", "team" or "instructors"
    calls: int  # on the radio
    seconds: float
    failed_calls: int  # of those, made where the radio was dead
    public_address_seconds: float


def radio_times(log: DrillLog) -> list[RadioTime]:
    """Each trainee in order, then each team, then the instructors if they spoke. Nothing if it was no team drill."""
    if not log.is_team:
        return []
    calls = [*(event for event in log.events if isinstance(event, Transmission)), *_unended(log)]
    teams: dict[str, list[int]] = {}
    for avatar, body in enumerate(log.snapshots[-1].avatars):
        teams.setdefault(f"{body.team} team" if body.team else "all trainees", []).append(avatar)
    speakers: list[tuple[str, str, Sequence[int | None]]] = [
        *((log.name_of(avatar), "trainee", [avatar]) for avatar in log.trainees),
        *((name.capitalize(), "team", members) for name, members in sorted(teams.items())),
    ]
    if any(call.avatar is None for call in calls):
        speakers.append(("Instructors", "instructors", [None]))
    return [_total(who, kind, [call for call in calls if call.avatar in some]) for who, kind, some in speakers]


def _total(who: str, kind: str, calls: Sequence[Transmission]) -> RadioTime:
    radio = [call for call in calls if call.channel != PUBLIC_ADDRESS]
    announcing = sum(call.duration for call in calls if call.channel == PUBLIC_ADDRESS)
    failed = sum(not call.got_through for call in radio)
    return RadioTime(
        who, kind, len(radio), round(sum(call.duration for call in radio), 2), failed, round(announcing, 2)
    )


def _unended(log: DrillLog) -> list[Transmission]:
    """The calls that were going on when the drill ended."""
    last, began = log.snapshots[-1], dict[tuple[int | None, str], float]()
    for stamped in log.commands:
        match stamped.command if stamped.tick < last.tick else None:
            case Transmit(avatar, channel, on=True):
                began.setdefault((avatar, channel), stamped.tick / TICKS_PER_SECOND)
            case Transmit(avatar, channel):
                began.pop((avatar, channel), None)
            case Leave(avatar):
                began = {caller: time for caller, time in began.items() if caller[0] != avatar}
    layout = log.scenario.layout
    return [
        Transmission(
            last.time, avatar, channel, last.time - time, gets_through(layout, last.radio_dead, channel, place)
        )
        for (avatar, channel), time in began.items()
        if avatar is None or log.is_present(last, avatar)
        for place in [None if avatar is None else last.avatars[avatar].place]
    ]
