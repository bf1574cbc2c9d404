"""Makes a scenario over for an engine, which chooses the crowd and the fire, and starts the fire and the alarm."""

import dataclasses

import msgspec
import numpy as np

from net.crowd_server.requests import LoadFire, RefusalError
from sim.commands import SoundAlarm, StartFire
from sim.scenario.events import GROWTH_KW
from sim.scenario.model import Group, Scenario

_SIZES_KW = {1.0: 300.0, 2.0: 1000.0, 3.0: 3000.0}  # small, medium and large; assumed
_USUAL_KW = _SIZES_KW[2]


def staged(scenario: Scenario, count: int | None) -> Scenario:
    """With `count` people, or its own for None. They all have minds, without which nobody would heed a gesture."""
    events = tuple(event for event in scenario.events if not isinstance(event.command, StartFire | SoundAlarm))
    bots = tuple((group, post) for group, post in scenario.bots if not post.role.team)  # the teams are its players
    scenario = dataclasses.replace(scenario, alarm="manual", behaviour="full", events=events, bots=bots, security=None)
    return scenario if count is None else _with_count(scenario, count)


def fires_of(scenario: Scenario, request: LoadFire) -> tuple[StartFire, ...]:
    """Location 0 is wherever the scenario has its fires, and the others are the ship's rooms, counted from 1."""
    location, rooms = request.location_id, len(scenario.layout.ship.rooms)
    if location > rooms:
        raise RefusalError(f"loadFire: location_id must be 0, or a room from 1 to {rooms}, not {location}.")
    fires = [event.command for event in scenario.events if isinstance(event.command, StartFire)]
    if location or not fires:
        room = max(location - 1, 0)
        middle = scenario.layout.spaces[room].clear_floor.representative_point()
        fires = [StartFire(room, (middle.x, middle.y), GROWTH_KW["fast"], _USUAL_KW)]
    peak_kw = _SIZES_KW.get(request.strength, request.strength)
    return tuple(msgspec.structs.replace(fire, peak_kw=peak_kw or fire.peak_kw) for fire in fires)


def _with_count(scenario: Scenario, count: int) -> Scenario:
    """Groups shrink in proportion. None grows, as its rooms may be full: more people are spread over the ship."""
    own = [0 if group.entry_times else group.count for group in scenario.groups]  # all are to be aboard at once
    counts = _shares(min(count, sum(own)), own)
    groups = [_shrunk(scenario, group, share, counts) for group, share in zip(scenario.groups, counts, strict=True)]
    return dataclasses.replace(
        scenario,
        groups=(*groups, *_others(scenario, count - sum(counts))),
        duties=tuple(duty for duty in scenario.duties if counts[duty.group]),
        bots=tuple((group, post) for group, post in scenario.bots if counts[group]),
        casualties=tuple(casualty for casualty in scenario.casualties if counts[casualty.group]),
    )


def _shares(total: int, weights: list[int] | list[float]) -> list[int]:
    marks = np.rint(np.cumsum([0, *weights]) * total / (sum(weights) or 1))
    return [int(share) for share in np.diff(marks)]


def _shrunk(scenario: Scenario, group: Group, count: int, counts: list[int]) -> Group:
    parents = group.private_life.parents
    if parents is not None and not counts[parents]:
        group = dataclasses.replace(group, private_life=dataclasses.replace(group.private_life, parents=None))
    if count == group.count:
        return group
    on_its_deck = tuple(room for room in group.rooms if scenario.layout.spaces[room].deck == group.deck)
    return dataclasses.replace(
        group,
        count=count,
        rooms=group.rooms[:count] if group.positions else on_its_deck,
        positions=group.positions[:count],
        entry_times=group.entry_times[:count],
        members=(),
    )


def _others(scenario: Scenario, count: int) -> list[Group]:
    """A group for each deck, by its floor area."""
    ship, spaces = scenario.layout.ship, scenario.layout.spaces
    decks = [tuple(n for n, room in enumerate(ship.rooms) if room.deck == deck) for deck in range(len(ship.decks))]
    shares = _shares(count, [sum(spaces[room].clear_floor.area for room in rooms) for rooms in decks])
    return [
        Group(name=f"added on {ship.decks[deck].name}", deck=deck, count=share, rooms=rooms)
        for deck, (rooms, share) in enumerate(zip(decks, shares, strict=True))
        if share
    ]
