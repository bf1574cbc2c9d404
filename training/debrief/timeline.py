"""What happened in a drill, in order and in words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim import commands
from sim.clock import TICKS_PER_SECOND
from sim.ship.layout import OUTSIDE, Layout
from sim.snapshot import Alarm, Announcement, Blast, Deed, Note, Order, PersonState, Presence, Touch
from sim.team.touch import TAP
from training.debrief.security import TEAM_TASKS
from training.log import DrillLog
from training.metrics.reading import listed

_MILESTONES = {0.5: "Half of the people are safe", 0.95: "95% of the people are safe", 1.0: "Everyone is safe"}
_ENDINGS = {PersonState.MUSTERED: "Mustered", PersonState.EXITED: "Left the ship", PersonState.DEAD: "Overcome"}
_WEAK_HEALTH = 0.5
_SAME_MOMENT = 0.2  # s


class Moment(NamedTuple):
    time: float
    who: str
    kind: str
    text: str
    wrong: bool = False


class Claim(NamedTuple):
    """Something that a trainee tagged or reported."""

    time: float
    who: str
    task: str
    subject: str
    reported: str
    truth: str
    right: bool


def timeline(log: DrillLog) -> list[Moment]:
    moments = [*_commands(log), *_events(log), *_incident(log), *_trainees(log), *_crowd(log)]
    return [moment._replace(time=round(moment.time, 2)) for moment in sorted(moments, key=lambda moment: moment.time)]


def claims(log: DrillLog) -> list[Claim]:
    return [
        Claim(deed.time, who_is(log, deed.avatar), deed.task, _subject(log, deed), said, true, said == true)
        for deed in log.events
        if isinstance(deed, Deed) and deed.avatar is not None and deed.done
        for said, true in [(deed.claimed, deed.truth)]
        if said is not None and true is not None
    ]


def _given(log: DrillLog) -> list[tuple[float, str, commands.Command]]:
    end = log.snapshots[-1].time
    scripted = [(event.at, "scenario", event.command) for event in log.scenario.events if event.at <= end]
    sent = [(stamped.tick / TICKS_PER_SECOND, stamped.sender, stamped.command) for stamped in log.commands]
    return scripted + sent


def _commands(log: DrillLog) -> Iterator[Moment]:
    for time, sender, command in _given(log):
        if text := _ship_command(log.scenario.layout, command) or _condition(command) or _intervention(log, command):
            yield Moment(time, sender, "command", text)


def _events(log: DrillLog) -> Iterator[Moment]:
    """The crew bots' own orders and deeds are left out, as they would bury the trainee's."""
    for event in log.events:
        match event:
            case Alarm():
                yield Moment(event.time, "ship", "alarm", "The general alarm sounds")
            case Announcement():
                yield Moment(event.time, "ship", "announcement", f"Announcement: {event.text}")
            case Note():
                yield Moment(event.time, "instructor", event.kind, f"{event.kind.capitalize()}: {event.text}")
            case Presence():
                yield Moment(event.time, who_is(log, event.avatar), "presence", _presence(log, event))
            case Touch():
                text = f"Lays a hand on the shoulder of {log.name_of(event.avatar)}"
                yield Moment(event.time, who_is(log, event.by), "touch", text)
            case Order(avatar=int()):
                text = f'Order "{_words(event.order)}": {event.noticed} noticed and {event.obeyed} obeyed'
                yield Moment(event.time, who_is(log, event.avatar), "order", text)
            case Deed(avatar=int()) if event.task != TAP:
                wrong = event.done and event.truth is not None and event.claimed not in (None, event.truth)
                text = event.text if event.done else f"Could not {_words(event.task)}: {event.text}"
                text += "" if (subject := _subject(log, event)) in text else f" ({subject})"
                text += f" (in truth: {event.truth})" if wrong else ""
                yield Moment(event.time, who_is(log, event.avatar), "task", text, wrong)


def _incident(log: DrillLog) -> Iterator[Moment]:
    """What the teams' bots did, and the charges that went off: no command stands for these."""
    if not log.scenario.security:
        return
    ordered = [time for time, _, command in _given(log) if isinstance(command, commands.Explode)]
    for event in log.events:
        match event:
            case Deed(avatar=None, done=True) if event.task in TEAM_TASKS:
                yield Moment(event.time, "bot", "task", event.text)
            case Blast() if all(abs(event.time - time) > _SAME_MOMENT for time in ordered):
                room = log.scenario.layout.spaces[event.space].name
                yield Moment(event.time, "ship", "harm", f"A charge goes off in {room}")


def _presence(log: DrillLog, event: Presence) -> str:
    if event.present and event.time > log.boarded_at(event.avatar):
        return "Comes back"
    if event.present:
        post = log.post_of(event.avatar)
        return f"Joins: {log.role_of(event.avatar).title}" + (f", at the post {post.name}" if post else "")
    after = next((each for each in log.snapshots if each.time > event.time), log.snapshots[-1]).avatars[event.avatar]
    if after.state in _ENDINGS and (log.fate_of(event.avatar)["time"] or 0.0) <= event.time:
        return "Leaves"
    return "Drops out" + (", and a bot holds the post" if after.away and after.state == PersonState.WALKING else "")


def _trainees(log: DrillLog) -> Iterator[Moment]:
    spaces = log.scenario.layout.spaces
    for number, first in enumerate(log.snapshots[0].avatars):
        who, bodies = who_is(log, number), [(shot.time, shot.avatars[number]) for shot in log.snapshots]
        if first.place.space != OUTSIDE and not log.is_team:
            yield Moment(bodies[0][0], who, "progress", f"Starts in {spaces[first.place.space].name}")
        if weak := [time for time, body in bodies if 0 < body.health < _WEAK_HEALTH]:
            yield Moment(weak[0], who, "harm", "Health falls below half", wrong=True)
        if ended := [(time, body.state) for time, body in bodies if body.state in _ENDINGS]:
            time, state = ended[0]
            exact = log.fate_of(number)["time"]
            dead = state == PersonState.DEAD
            yield Moment(exact or time, who, "harm" if dead else "progress", _ENDINGS[state], dead)


def _crowd(log: DrillLog) -> Iterator[Moment]:
    safe = sorted(person["time"] for person in log.people if person["outcome"] == "evacuated")
    needed = {math.ceil(share * len(log.people)): text for share, text in _MILESTONES.items()}
    for count, text in needed.items():
        if 0 < count <= len(safe):
            yield Moment(safe[count - 1], "crowd", "progress", text)
    if deaths := [person for person in log.people if person["outcome"] == "dead"]:
        first = deaths[np.argmin([person["time"] for person in deaths])]
        yield Moment(
            first["time"], "crowd", "harm", f"The first death (cause: {first['cause'] or 'not known'})", wrong=True
        )


def _ship_command(layout: Layout, command: commands.Command) -> str | None:
    match command:
        case commands.SoundAlarm():
            return "Raises the alarm"
        case commands.SetDoor():
            return f"Door {command.state.name.lower()}: {layout.openings[command.door].name}"
        case commands.SetExit():
            return f"Exit {'opened' if command.open else 'closed'}: {layout.ship.exits[command.exit].name}"
        case commands.SetBarrier():
            return f"Tape {'goes up at' if command.up else 'comes down at'} {layout.openings[command.opening].name}"
        case commands.StartFire():
            return f"A fire starts in {layout.spaces[command.room].name}, to grow to {command.peak_kw:g} kW"
        case commands.Release():
            what = "Smoke" if command.substance == "soot" else f"Gas ({command.substance})"
            return f"{what} is released in {layout.spaces[command.room].name}"
        case commands.Extinguish():
            return f"An extinguisher is emptied in {layout.spaces[command.room].name}"
        case commands.LetInWater():
            return f"Water {'comes' if command.rate else 'stops coming'} into {layout.spaces[command.room].name}"
        case commands.Explode():
            return f"An explosion ({command.size}) in {layout.spaces[command.room].name}"
    return None


def _condition(command: commands.Command) -> str | None:
    match command:
        case commands.SetSprinklers():
            return f"The sprinklers are {'on' if command.on else 'off'}"
        case commands.SetList():
            angles = {"heel": command.heel_deg, "trim": command.trim_deg}
            given = " and ".join(f"{angle:g}° of {name}" for name, angle in angles.items() if angle is not None)
            return f"The ship leans to {given}" + (f", over {command.over:g} s" if command.over else "")
        case commands.SetWaves():
            return f"Waves roll the ship by {command.roll_deg:g}°"
        case commands.SetLighting():
            return f"Lighting: {command.lighting}"
        case commands.SetNight():
            return "It is night" if command.night else "It is day"
        case commands.SetFog():
            return f"Fog, with {command.visibility:g} m of sight" if command.visibility else "No fog"
    return None


def _intervention(log: DrillLog, command: commands.Command) -> str | None:
    spaces = log.scenario.layout.spaces
    match command:
        case commands.PlacePeople():
            return f"People are placed in {spaces[command.room].name}: {command.count}"
        case commands.PlaceAvatar():
            who = log.name_of(command.avatar) if log.is_team else f"The {who_is(log, command.avatar)}"
            return f"{who} is put in {spaces[command.room].name}"
        case commands.FailRadio():
            names = [log.scenario.layout.ship.decks[deck].name for deck in command.decks]
            names += [spaces[room].name for room in command.rooms]
            return f"The radio {'fails' if command.failed else 'works again'}: {listed(names) or 'the whole ship'}"
        case commands.StopVests():
            return "All vests are stopped" if command.stopped else "The vests may run again"
        case commands.Pause():
            return "The drill is paused" if command.paused else "The drill goes on"
    return None


def _subject(log: DrillLog, deed: Deed) -> str:
    layout = log.scenario.layout
    if deed.subject is None:
        return ""
    if deed.task.endswith("-door"):
        names = [door.name for door in layout.ship.doors]
    elif deed.task.startswith("tag-"):
        names = [room.name for room in layout.ship.rooms]
    elif deed.task in ("count-heads", "report"):
        names = [station.name for station in layout.ship.muster_stations]
    elif deed.task in ("raise-alarm", "extinguish", "detain"):
        return ""
    else:
        return f"person {deed.subject + 1}"
    return names[deed.subject] if 0 <= deed.subject < len(names) else ""


def who_is(log: DrillLog, avatar: int | None) -> str:
    """As the timeline and the reports call a trainee."""
    return "trainee" if avatar is None or len(log.snapshots[0].avatars) < 2 else f"trainee {avatar + 1}"


def _words(name: str) -> str:
    return name.replace("-", " ")
