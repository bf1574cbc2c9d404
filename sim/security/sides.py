"""Who is on which team, as it can be told from a scenario and a snapshot."""

import itertools

from sim.scenario.model import Scenario
from sim.scenario.posts import Post
from sim.scenario.security import RED
from sim.snapshot import Avatar


def bots_by_row(scenario: Scenario) -> dict[int, Post]:
    """The post of each of the people who is a bot."""
    firsts = [0, *itertools.accumulate(group.count for group in scenario.groups)]
    return {firsts[group]: post for group, post in scenario.bots}


def is_detained(avatar: Avatar) -> bool:
    """Whoever is detained is shown with nothing left to carry, to do or to walk with."""
    return avatar.team == RED and avatar.pace == 0 and not avatar.equipment and not avatar.offers
