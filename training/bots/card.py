"""What a trainee is told before a drill. It holds nothing of the hazards, the events or the passengers."""

from dataclasses import dataclass

from sim.scenario.lesson import Objective
from sim.scenario.model import Scenario
from sim.scenario.posts import Post, Role
from sim.scenario.security import RED
from sim.security.sides import bots_by_row
from sim.ship.layout import Layout


@dataclass(frozen=True)
class Card:
    layout: Layout
    role: Role
    post: Post | None
    objectives: tuple[Objective, ...]
    manual_alarm: bool
    time_limit: float
    red_rows: frozenset[int] = frozenset()  # the people who are seen with a red mark

    @property
    def rooms(self) -> tuple[int, ...]:
        return self.post.rooms if self.post else ()


def card_of(scenario: Scenario) -> Card:
    objectives = scenario.lesson.objectives if scenario.lesson else ()
    manual = scenario.alarm == "manual"
    red = frozenset(row for row, post in bots_by_row(scenario).items() if post.role.team == RED)
    return Card(scenario.layout, scenario.role, scenario.post, objectives, manual, scenario.time_limit, red)
