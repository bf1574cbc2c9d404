"""What is worth a warning in a ship or scenario that can be run."""

import numpy as np

from sim.behaviour.tuning import read_tuning
from sim.commands import Announce, GiveOrder, Release, SetBarrier, SoundAlarm, StartFire
from sim.crowd.crowd import Crowd
from sim.crowd.muster import AREA_PER_PERSON, find_patches
from sim.crowd.population import PERSON_TYPES
from sim.crowd.roadmap import build_roadmap
from sim.crowd.routes import make_routes, work_out
from sim.crowd.waypoints import HALF_GAP
from sim.doors import make_doors
from sim.hazard.placing import placed_header
from sim.scenario.direction import WalkAgainstFlow
from sim.scenario.model import Scenario
from sim.ship.layout import Layout, OpeningKind
from sim.ship.walls import build_walls

_KINDS = {OpeningKind.DOOR: "door", OpeningKind.EXIT: "exit", OpeningKind.STAIR_END: "stair"}


def ship_warnings(layout: Layout) -> list[str]:
    ship = layout.ship
    narrow = [
        f'{_KINDS[opening.kind]} "{opening.name}" is {opening.width:.2f} m wide. Nobody passes under {2 * HALF_GAP} m.'
        for opening in layout.openings
        if opening.width < 2 * HALF_GAP
    ]
    warnings = list(dict.fromkeys(narrow))
    if not ship.goals:
        return [*warnings, "there is no [[exit]] or [[muster]], so nobody can be evacuated."]
    walls, patches = build_walls(layout), find_patches(layout)
    roadmap = build_roadmap(layout, walls, patches)
    routes = make_routes(roadmap, ())
    work_out(routes, 0, roadmap, walls, np.zeros(len(layout.openings), np.bool_))
    served = set(roadmap.nodes["space"][np.isfinite(routes.steps["cost"][0])].tolist())
    usable = {patch.station for patch in patches}
    warnings += [
        f'muster "{station.name}" has no floor to stand on. Make its area larger.'
        for number, station in enumerate(ship.muster_stations)
        if number not in usable
    ]
    return warnings + [
        f'room "{room.name}" has no way to an exit or muster station, even with every door unlocked.'
        for index, room in enumerate(ship.rooms)
        if index not in served
    ]


def scenario_warnings(scenario: Scenario) -> list[str]:
    """Raises InputError where the people do not fit, or a hazard video cannot be played."""
    layout, commands = scenario.layout, [event.command for event in scenario.events]
    crowd = Crowd(scenario, build_walls(layout), make_doors(layout, scenario.door_flow_cap), avatars=0)
    for video in scenario.videos:
        placed_header(video, layout)
    warnings = ship_warnings(layout)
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
