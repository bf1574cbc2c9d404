"""What a trainee is told before a lesson, or before taking a crew member's place."""

from typing import NamedTuple

from sim.scenario.model import Scenario


class Briefing(NamedTuple):
    title: str
    text: str  # with a line for each paragraph


def briefing_of(scenario: Scenario, controls: str = "") -> Briefing | None:
    """A passenger in a drill that is no lesson gets none. `controls` has a line for each hint."""
    lesson, role = scenario.lesson, scenario.role
    if lesson is None and not role.is_crew:
        return None
    parts = [_paragraphs(lesson.briefing) if lesson else [], _duties(scenario), _objectives(scenario)]
    parts.append(["Controls", *(f"• {hint}" for hint in controls.splitlines())] if controls else [])
    return Briefing(lesson.title if lesson else role.title, "\n\n".join("\n".join(part) for part in parts if part))


def equipment_words(equipment: tuple[tuple[str, int], ...]) -> list[str]:
    """Such as "Master key" and "Extinguisher: 2". What is used up stays in the list, at 0."""
    return [kind.replace("-", " ").capitalize() + ("" if left == 1 else f": {left}") for kind, left in equipment]


def _paragraphs(text: str) -> list[str]:
    """People break their lines to fit an editor, and leave a blank one between paragraphs."""
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]


def _duties(scenario: Scenario) -> list[str]:
    role, post, ship = scenario.role, scenario.post, scenario.layout.ship
    lines = [f"Your role: {role.title}", *(f"{number}. {step}" for number, step in enumerate(role.card, 1))]
    if post and post.rooms:
        lines.append(f"Your rooms: {', '.join(ship.rooms[room].name for room in post.rooms)}")
    if post and post.station is not None:
        lines.append(f"Your muster station: {ship.goals[len(ship.exits) + post.station]}")
    if role.equipment:
        lines.append(f"You carry: {', '.join(kind.replace('-', ' ') for kind, _ in role.equipment)}")
    return lines


def _objectives(scenario: Scenario) -> list[str]:
    lesson = scenario.lesson
    if lesson is None or not lesson.objectives:
        return []
    mark = f"pass mark {lesson.pass_mark:.0%}" if lesson.scored else "not scored"
    items = (f"• {each.text}{' (critical)' * (each.critical and lesson.scored)}" for each in lesson.objectives)
    return [f"Objectives ({mark})", *items]
