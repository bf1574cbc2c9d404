"""Draws each person's type, speeds and response time.

Each trait of each group has its own random stream, so that no change to the ship or to another group alters it.
"""

import collections
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.chance import stream
from sim.crowd.person import ABSENT, WAITING
from sim.crowd.population import PERSON_TYPES, PROFILES, LogNormalResponse
from sim.kernel import Rows
from sim.scenario.model import Group, Scenario


def group_streams(scenario: Scenario) -> Iterator[tuple[Group, partial[np.random.Generator]]]:
    """Each group, with what gives its generator for a purpose."""
    namesakes: collections.Counter[str] = collections.Counter()
    for group in scenario.groups:
        yield group, partial(stream, scenario.seed, group.name, namesakes[group.name])
        namesakes[group.name] += 1


def draw_traits(people: Rows, scenario: Scenario) -> None:
    first = 0
    for number, (group, generator) in enumerate(group_streams(scenario)):
        rows = people[first : first + group.count]
        rows["group"] = number
        _draw_group(rows, group, generator)
        first += group.count


def _draw_group(rows: Rows, group: Group, generator: partial[np.random.Generator]) -> None:
    types = rows["person_type"] = _types(group, generator("type"))
    rows["reserve"] = np.array([kind.reserve for kind in PERSON_TYPES])[types]
    flat, up, down = np.array([(kind.flat, kind.up, kind.down) for kind in PERSON_TYPES])[types].transpose(1, 0, 2)
    # One draw sets all three speeds: whoever is quick on the flat is quick on stairs.
    briskness = generator("speed").random(group.count)
    rows["flat_speed"] = _between(group.speed or flat, briskness)
    scale = rows["flat_speed"] / _between(flat, briskness)
    rows["up_speed"], rows["down_speed"] = scale * _between(up, briskness), scale * _between(down, briskness)
    if group.stair_speed:
        rows["up_speed"] = rows["down_speed"] = _between(group.stair_speed, briskness)

    slowness = generator("response").random(group.count)
    law = group.response
    rows["response"] = law.at(slowness) if isinstance(law, LogNormalResponse) else _between(law, slowness)
    rows["state"] = ABSENT if group.entry_times else WAITING
    rows["entry_time"] = group.entry_times or 0.0
    facing = generator("facing").uniform(-np.pi, np.pi, group.count)
    rows["facing_x"], rows["facing_y"] = np.cos(facing), np.sin(facing)


def _types(group: Group, generator: np.random.Generator) -> NDArray[np.intp]:
    """Without a manifest, each type gets its share of the group to within one person, in random order."""
    if group.members:
        picks = generator.integers([len(member.types) for member in group.members])
        return np.array([member.types[pick] for member, pick in zip(group.members, picks, strict=True)], np.intp)
    shares = np.array([PROFILES[group.profile].get(kind.name, 0) for kind in PERSON_TYPES])
    marks = (generator.permutation(group.count) + generator.random()) / max(group.count, 1)
    return np.asarray(np.searchsorted(np.cumsum(shares), marks * shares.sum(), side="right"))


def _between(span: ArrayLike, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    least, most = np.asarray(span, np.float64).T
    return np.asarray(least + (most - least) * shares)
