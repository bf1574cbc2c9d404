"""Who is on which team, as it can be told from a scenario and a snapshot."""

import itertools

from sim.scenario.model import Scenario
from sim.scenario.posts import Post
from sim.scenario.security import RED
from sim.snapshot import Avatar, PersonState, Snapshot


def bots_by_row(scenario: Scenario, snapshot: Snapshot) -> dict[int, Post]:
    """The post of each of the people who is a bot. In a team's world one more, the last, holds the trainee's post."""
    firsts = [0, *itertools.accumulate(group.count for group in scenario.groups)]
    bots = {firsts[group]: post for group, post in scenario.bots}
    if any(avatar.name or avatar.state == PersonState.ABSENT for avatar in snapshot.avatars):
        bots |= dict(enumerate([post for post in scenario.posts if post not in bots.values()], firsts[-1]))
    return bots


def red_rows(scenario: Scenario, snapshot: Snapshot) -> list[int]:
    return [row for row, post in bots_by_row(scenario, snapshot).items() if post.role.team == RED]


def is_detained(avatar: Avatar) -> bool:
    """Whoever is detained is shown with nothing left to carry, to do or to walk with."""
    return avatar.team == RED and avatar.pace == 0 and not avatar.equipment and not avatar.offers
