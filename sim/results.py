"""The results of a run: `summary.json`, `people.csv` and, on request, `trajectories.txt`."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from files.output import replacing, write_csv, write_text
from sim.avatar import Trainee
from sim.census import Entry, breakdown, counted_rows, outcome_of, take_census
from sim.clock import TICKS_PER_SECOND
from sim.crewing.member import Member
from sim.crowd.population import PERSON_TYPES
from sim.harm import CAUSES
from sim.snapshot import PersonState
from sim.team.team import Team
from sim.traffic.hotspots import hotspots
from sim.world import World

FORMAT = 1
SUMMARY, PEOPLE, TRAJECTORIES = RESULT_FILES = ("summary.json", "people.csv", "trajectories.txt")
FRAMES_PER_SECOND = 10

_HOTSPOTS_TOLD = 3
_COLUMNS = (
    "id",
    "group",
    "outcome",
    "exit",
    "time",
    "cause",
    "type",
    "speed",
    "response",
    *(f"{cause}_dose" for cause in CAUSES),
    "category",
    "hazard",
    "cue",
    "start",
    "physical",
    "mental_states",
    "activities",
    "seconds_queued",
    "seconds_in_counterflow",
)


def write_results(world: World, folder: Path, extra: Mapping[str, object] | None = None) -> dict[str, Any]:
    census = take_census(world)
    summary = {**_summarise(world, census), **(extra or {})}
    write_text(folder / SUMMARY, json.dumps(summary, indent=2) + "\n")
    write_csv(
        folder / PEOPLE,
        _COLUMNS,
        (_person(world, index, entry) for index, entry in zip(counted_rows(world).tolist(), census, strict=True)),
    )
    return summary


def summarise(world: World) -> dict[str, Any]:
    return _summarise(world, take_census(world))


def people_rows(world: World) -> list[dict[str, Any]]:
    """The rows of `people.csv`, by column."""
    census = zip(counted_rows(world).tolist(), take_census(world), strict=True)
    return [dict(zip(_COLUMNS, _person(world, index, entry), strict=True)) for index, entry in census]


def _summarise(world: World, census: Sequence[Entry]) -> dict[str, Any]:
    rows, goals = world.crowd.rows[counted_rows(world)], world.scenario.layout.ship.goals
    out = rows[np.isin(rows["state"], (PersonState.EXITED, PersonState.MUSTERED))]
    deaths = Counter(entry.cause for entry in census if entry.outcome == "dead")
    injuries = Counter(entry.cause for entry in census if entry.injured)
    dead = deaths.total()
    last_out = float(out["outcome_time"].max()) if len(out) else None
    summary = {
        "format": FORMAT,
        "scenario": world.scenario.name,
        "seed": world.scenario.seed,
        "simulated_time": world.time,
        "alarm_time": world.alarm_time,
        "people": len(rows),
        "evacuated": len(out),
        "dead": dead,
        "remaining": len(rows) - len(out) - dead,
        "injured": injuries.total(),
        "causes": {"dead": dict(deaths.most_common()), "injured": dict(injuries.most_common())},
        "evacuation_time": None if last_out is None else round(last_out, 2),
        "exits": dict(zip(goals, np.bincount(out["goal"], minlength=len(goals)).tolist(), strict=True)),
        **breakdown(world, census),
        **hotspots(world.traffic, world.scenario.layout, (last_out or world.time) - (world.alarm_time or 0.0)),
    }
    if world.scenario.security:
        bots = [member.index for member in _detained(world) if member.avatar is None]
        held = world.crowd.rows["state"][np.intersect1d(counted_rows(world), bots).astype(np.intp)]
        summary["detained"] = int(np.isin(held, (PersonState.WAITING, PersonState.WALKING)).sum())
    avatars = world.team.boarded if world.team else range(len(world.trainees))
    if world.team:
        summary["trainees"] = [_team_member(world, world.team, avatar) for avatar in avatars]
    if avatars:
        summary["trainee"], *others = (_fate(world, world.trainees[avatar]) for avatar in avatars)
        if others:
            summary["other_trainees"] = others
    return summary


def _detained(world: World) -> list[Member]:
    return [member for member in world.crewing.members if member.notes.is_detained]


def _team_member(world: World, team: Team, avatar: int) -> dict[str, Any]:
    berth, post = team.berths[avatar], team.post_of(avatar)
    return {
        "name": berth.name,
        "avatar": avatar,
        "role": world.crewing.role_of(avatar).name,
        "post": post and post.name,
        "away": not berth.is_taken,
        **_fate(world, world.trainees[avatar]),
    }


def _fate(world: World, trainee: Trainee) -> dict[str, Any]:
    outcome, goal, time = outcome_of(world, world.crowd.rows[trainee.index])
    return {
        "outcome": outcome,
        "exit": goal,
        "time": time,
        "health": round(trainee.body.health, 3),
        "cause": world.harm.causes()[trainee.index],
        "position": [round(value, 3) for value in trainee.body.pose.place[1:]],
        **({"detained": True} if any(member.index == trainee.index for member in _detained(world)) else {}),
    }


def describe(summary: Mapping[str, Any]) -> str:
    """The summary in a few lines for a terminal."""
    detained = f" ({summary['detained']} of them detained)" if summary.get("detained") else ""
    lines = [
        f"{summary['scenario']}: of {summary['people']} people, {summary['evacuated']} evacuated, "
        f"{summary['dead']} dead and {summary['remaining']} remaining{detained} "
        f"after {_clock(summary['simulated_time'])}."
    ]
    for outcome, causes in summary["causes"].items():
        if causes:
            lines.append(f"{outcome.capitalize()}, by cause: {', '.join(f'{name} {n}' for name, n in causes.items())}.")
    if summary["alarm_time"] is None:
        lines.append("The alarm never sounded.")
    if summary["evacuation_time"] is not None:
        used = ", ".join(f"{name} {count}" for name, count in summary["exits"].items() if count)
        lines.append(f"The last was out at {_clock(summary['evacuation_time'])}. By exit: {used}.")
    lines += _describe_traffic(summary)
    if team := [member for member in summary.get("trainees", ()) if "outcome" in member]:
        lines += [f"{member['name']} {_describe_fate(member)}." for member in team]
    elif trainee := summary.get("trainee"):
        lines.append(f"The trainee {_describe_fate(trainee)}.")
    return "\n".join(lines)


def _describe_fate(trainee: Mapping[str, Any]) -> str:
    health = f"with {trainee['health']:.0%} health"
    match trainee["outcome"]:
        case "evacuated":
            return f"reached {trainee['exit']} at {_clock(trainee['time'])}, {health}"
        case "dead":
            return f"was overcome at {_clock(trainee['time'])} (cause: {trainee['cause']})"
    if trainee.get("detained"):
        return f"was detained, {health}"
    return f"{'left before the end' if trainee.get('away') else 'was still aboard'}, {health}"


def _describe_traffic(summary: Mapping[str, Any]) -> list[str]:
    patterns = {
        "bottlenecks": "{name} ({kind}, a queue of up to {longest_queue})",
        "congestion": "{name} ({seconds} s)",
        "counterflow": "{name}",
    }
    lines = []
    for key, pattern in patterns.items():
        if found := summary[key]:
            worst = ", ".join(pattern.format_map(hotspot) for hotspot in found[:_HOTSPOTS_TOLD])
            more = f", and {len(found) - _HOTSPOTS_TOLD} more" if len(found) > _HOTSPOTS_TOLD else ""
            lines.append(f"{key.capitalize()}: {worst}{more}.")
    return lines


def run_with_trajectories(world: World, folder: Path, progress: Callable[[float], None] | None = None) -> None:
    """Runs the world to its end. If it is interrupted, the frames so far are kept."""
    interruption = None
    with replacing(folder / TRAJECTORIES) as scratch, scratch.open("w", encoding="ascii", newline="\n") as file:
        file.write(f"# framerate: {FRAMES_PER_SECOND}\n# id frame x/m y/m z/m\n")
        try:
            world.run(progress=progress, before_step=lambda: _write_frame(world, file))
            _write_frame(world, file)
        except KeyboardInterrupt as caught:
            interruption = caught
    if interruption:
        raise interruption


def _write_frame(world: World, file: TextIO) -> None:
    frame, between = divmod(world.tick, TICKS_PER_SECOND // FRAMES_PER_SECOND)
    if between:
        return
    rows = world.crowd.listed
    shown = np.flatnonzero((rows["state"] != PersonState.ABSENT) & (rows["state"] != PersonState.EXITED))
    table = np.column_stack([shown + 1, rows["x"][shown], rows["y"][shown], rows["z"][shown]])
    file.write(f"%d {frame} %.3f %.3f %.3f\n" * len(shown) % tuple(table.ravel().tolist()))


def _person(world: World, index: int, entry: Entry) -> tuple[object, ...]:
    row, conduct, tally = world.crowd.rows[index], entry.conduct, world.traffic.tally
    return (
        index + 1,
        world.groups[row["group"]].name,
        *(entry.outcome, entry.exit, entry.time, entry.cause),
        PERSON_TYPES[row["person_type"]].name,
        round(float(row["flat_speed"]), 3),
        round(float(row["response"]), 2),
        *(round(dose, 4) for dose in world.harm.doses[index].tolist()),
        *(entry.category, entry.hazard, conduct.cue, conduct.start, conduct.physical),
        " ".join(conduct.mental_states),
        " ".join(conduct.activities),
        int(tally.seconds_queued[index]),
        int(tally.seconds_opposed[index]),
    )


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
