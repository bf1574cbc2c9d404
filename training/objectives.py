"""What a drill asks of its trainee."""

from collections.abc import Set

from sim.scenario.competences import COMPETENCES
from sim.scenario.lesson import METRICS, Lesson, Objective
from sim.scenario.model import Scenario
from sim.scenario.posts import Post
from sim.scenario.security import RED

__all__ = ["COMPETENCES", "METRICS", "Lesson", "Objective", "lesson_of", "post_objectives", "usual_objectives"]


def lesson_of(scenario: Scenario) -> Lesson | None:
    return scenario.lesson


def post_objectives(post: Post, burned: Set[int]) -> tuple[Objective, ...]:
    """For someone in a team who holds another post than the one that the lesson was written for.

    `burned` are the spaces that had a fire. The red team is there to be answered, and is asked for nothing.
    """
    if post.role.team == RED:
        return ()
    attack = Objective("Attack the fire", "tasks-done", "C5", at_least=1, weight=3, task="extinguish")
    by_work = {
        "search": (
            Objective("Search every room of your post", "rooms-searched", "C2", at_least=1, weight=3, rooms=post.rooms),
            Objective("Declare no occupied room clear", "false-clears", "C2", at_most=0),
        ),
        "guide": (Objective("Send people on their way", "orders-obeyed", "C6", at_least=1, weight=3),),
        "muster": (Objective("Report the right number of heads", "count-error", "C7", at_most=0, weight=3),),
        "fight-fire": (attack,) if any(space in post.rooms or not post.rooms for space in burned) else (),
        "first-aid": (Objective("Tag the casualties correctly", "triage-correct", "triage", at_least=1, weight=3),),
        "contain": (Objective("Hit no bystander", "bystanders-hit", "C5", at_most=0, weight=3),),
    }
    reporting = (
        Objective("Report to the bridge", "tasks-done", "C7", at_least=1, task="report"),
        Objective("Report only what is true", "false-reports", "C7", at_most=0),
    )
    return (
        *by_work.get(post.role.work, ()),
        *(reporting if "report" in post.role.tasks else ()),
        Objective("Keep out of smoke, heat and harm", "health", "C5", at_least=0.9),
    )


def usual_objectives(scenario: Scenario, with_trainee: bool) -> tuple[Objective, ...]:
    """What is worth knowing of a drill that is no lesson."""
    everyone = (
        Objective("Everyone reaches safety", "people-safe", "C2", at_least=1),
        Objective("Nobody dies", "deaths", "C2", at_most=0),
    )
    own = (
        Objective("Reach a muster station or an exit", "time-to-safety", "C1", at_most=scenario.time_limit),
        Objective("Keep out of smoke, heat and harm", "health", "C5", at_least=0.9),
        Objective("Declare no occupied room clear", "false-clears", "C2", at_most=0),
    )
    return (*own, *everyone) if with_trainee else everyone
