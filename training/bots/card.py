"""What a trainee is told before a drill. It holds nothing of the hazards, the events or the passengers."""

from dataclasses import dataclass

from sim.scenario.lesson import Objective
from sim.scenario.model import Scenario
from sim.scenario.posts import Post, Role
from sim.ship.layout import Layout


@dataclass(frozen=True)
class Card:
    layout: Layout
    role: Role
    post: Post | None
    objectives: tuple[Objective, ...]
    manual_alarm: bool
    time_limit: float

    @property
    def rooms(self) -> tuple[int, ...]:
        return self.post.rooms if self.post else ()


def card_of(scenario: Scenario) -> Card:
    objectives = scenario.lesson.objectives if scenario.lesson else ()
    manual = scenario.alarm == "manual"
    return Card(scenario.layout, scenario.role, scenario.post, objectives, manual, scenario.time_limit)
