"""What is worth a warning in a scenario that can be run. Its ship's faults are found by `sim.inspection`."""

from sim.behaviour.tuning import read_tuning
from sim.commands import Announce, GiveOrder, Release, SetBarrier, SoundAlarm, StartFire
from sim.crowd.crowd import Crowd
from sim.crowd.muster import AREA_PER_PERSON
from sim.crowd.population import PERSON_TYPES
from sim.doors import make_doors
from sim.hazard.placing import placed_header
from sim.scenario.direction import WalkAgainstFlow
from sim.scenario.model import Scenario
from sim.ship.walls import build_walls

NO_GOAL = "there is no [[exit]] or [[muster]], so nobody can be evacuated."


def reading_warnings(scenario: Scenario) -> list[str]:
    """Where one of its files may not have been read as its writer meant."""
    return list(dict.fromkeys(doubt for source in scenario.sources for doubt in source.doubts))


def own_warnings(scenario: Scenario) -> list[str]:
    """Not those of its ship. Raises InputError where the people do not fit, or a hazard video cannot be played."""
    layout, commands = scenario.layout, [event.command for event in scenario.events]
    crowd = Crowd(scenario, build_walls(layout), make_doors(layout, scenario.door_flow_cap), avatars=0)
    for video in scenario.videos:
        placed_header(video, layout)
    warnings = reading_warnings(scenario)
    for station, row in zip(layout.ship.muster_stations, crowd.scene.musters.stations, strict=True):
        sent = sum(group.count for group in scenario.groups if group.goal == row["goal"])
        if sent > (room := int(station.area.area / AREA_PER_PERSON)):
            warnings.append(
                f'muster "{station.name}" holds {room} people, and {sent} are sent. The rest stand round it.'
            )
    if late := sum(event.at >= scenario.time_limit for event in scenario.events):
        warnings.append(f"the run ends at its time_limit of {scenario.time_limit:g} s, before {late} of its events.")
    has_smoke = scenario.videos or any(isinstance(command, StartFire | Release) for command in commands)
    if scenario.alarm == "on-detection" and not has_smoke and SoundAlarm() not in commands:
        warnings.append("the alarm waits for smoke, but there is no fire, smoke or hazard video.")
    for group in dict.fromkeys(duty.group for duty in scenario.duties if not scenario.groups[duty.group].count):
        warnings.append(f'group "{scenario.groups[group].name}" has duties, but nobody to do them.')
    if scenario.behaviour == "plain" and (ignored := _needs_full_behaviour(scenario)):
        listed = " and ".join(filter(None, [", ".join(ignored[:-1]), ignored[-1]]))
        warnings.append(f'behaviour = "plain" ignores {listed}. Remove that line for them to count.')
    return warnings


def _needs_full_behaviour(scenario: Scenario) -> list[str]:
    commands, standard = {type(event.command) for event in scenario.events}, read_tuning()
    lives = [group.private_life for group in scenario.groups]
    members = [member for group in scenario.groups for member in group.members]
    used = {
        "[[director]]": bool(scenario.directors),
        "[[duty]]": any(not isinstance(duty.task, WalkAgainstFlow) for duty in scenario.duties),
        "orders": GiveOrder in commands,
        "announcements": Announce in commands,
        "barriers": SetBarrier in commands,
        '"knows"': any(group.known_goals is not None for group in scenario.groups),
        '"familiar"': any(group.familiar_goal is not None for group in scenario.groups),
        '"pastime"': any(life.pastime is not None for life in lives),
        '"parents"': any(life.parents is not None for life in lives),
        '"fetching"': any(life.fetching for life in lives),
        '"cabins"': any(life.cabins for life in lives),
        '"temperament"': any(group.temperament is not None for group in scenario.groups),
        '"preparedness"': any(group.preparedness is not None for group in scenario.groups),
        "family ties": any(group.profile == "families" for group in scenario.groups)
        or any(member.head is not None for member in members),
        "the need for help": any(group.profile == "needs-assistance" for group in scenario.groups)
        or any(PERSON_TYPES[member.types[0]].needs_help for member in members),
        '"tuning"': any(section != standard[name] for name, section in scenario.tuning.items()),
    }
    return [name for name, is_used in used.items() if is_used]
