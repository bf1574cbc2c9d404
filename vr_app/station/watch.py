"""The Watch tab: counts and curves, queues, the trainees, the vest, and what has happened."""

import itertools
import math

from haptics.vest import Vest
from sim.snapshot import (
    Alarm,
    Announcement,
    Avatar,
    Blast,
    Deed,
    Event,
    Gunshot,
    Note,
    Order,
    PersonState,
    Presence,
    Snapshot,
    Touch,
    Transmission,
)
from vr_app.company.names import describe_presence, is_team, label
from vr_app.station.census import COLOURS, Standing
from vr_app.station.fields import spoken
from vr_app.station.session import Session
from vr_app.station.station import Station
from vr_app.station.toolkit import imgui

_HEADROOM = 1.4  # above a curve, for its title
_MOST_LINES = 8
_MOST_QUEUES = 3
_WHOLE = 0.995  # the health that reads 100%
_TINTS = [imgui.ImVec4(red, green, blue, 1.0) for red, green, blue in (COLOURS / 255).tolist()]
_OUTCOMES = {PersonState.MUSTERED: "mustered", PersonState.EXITED: "out", PersonState.DEAD: "overcome"}


class Watch:
    title = "Watch"

    def is_offered(self, station: Station) -> bool:
        return station.session is not None

    def draw(self, station: Station) -> None:
        if (session := station.session) is None:
            return
        imgui.push_text_wrap_pos()
        _show_people(session)
        imgui.separator_text("Bottlenecks")
        layout = session.scenario.layout
        for queue in session.census.queues[:_MOST_QUEUES]:
            opening = layout.openings[queue.opening]
            deck = layout.ship.decks[layout.spaces[opening.left].deck]
            imgui.text(f"{queue.people} held up at {opening.name} ({deck.name})")
        if not session.census.queues:
            imgui.text_disabled("None")
        if is_team(session.snapshot):
            _show_team(session)
        if session.whom in session.trainees:
            imgui.separator_text(label(avatar := session.snapshot.avatars[session.whom]))
            imgui.text(_describe_trainee(avatar, session))
        if session.devices:
            imgui.text(session.devices())
        if session.vest:
            imgui.text(f"Vest: {describe_vest(session.vest)}")
        imgui.separator_text("Latest events")
        for event in itertools.islice(reversed(session.events), _MOST_LINES):
            imgui.text(f"{clock(event.time)}  {_describe_event(event, session.snapshot)}")
        imgui.pop_text_wrap_pos()


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def describe_vest(vest: Vest) -> str:
    if not (vest.has_device or vest.virtual):
        return "off"
    status = vest.status
    parts = ["virtual" if vest.virtual else "connected" if status.connected else "not connected"]
    parts += ["stopped"] if vest.stopped else []
    parts += [f"battery {status.battery}%"] if status.battery is not None else []
    return ", ".join(parts) + (f". {status.problem}" if status.problem else "")


def _show_people(session: Session) -> None:
    census, alarm = session.census, session.snapshot.alarm_time
    counts = census.counts.tolist()
    imgui.text(f"{sum(counts)} people. " + ("No alarm yet." if alarm is None else f"Alarm at {clock(alarm)}."))
    third = imgui.get_content_region_avail().x / 3
    for number, count in enumerate(counts):
        if number % 3:
            imgui.same_line(number % 3 * third)
        imgui.text_colored(_TINTS[number], f"{count} {Standing(number).name.lower()}")
    size = imgui.ImVec2(-1, 4 * imgui.get_font_size())
    for standing in (Standing.SAFE, Standing.MOVING):
        imgui.push_style_color(imgui.Col_.plot_lines.value, _TINTS[standing])
        title = f"{standing.name.capitalize()}, from 0:00 until now"
        imgui.plot_lines(f"##{title}", census.curve(standing), 0, title, 0, _HEADROOM * max(sum(counts), 1), size)
        imgui.pop_style_color()


def _show_team(session: Session) -> None:
    imgui.separator_text("Team")
    snapshot, trainees = session.snapshot, session.trainees
    for number, name in trainees.items():
        avatar = snapshot.avatars[number]
        notes = [f"{avatar.team} team"] if avatar.team else []
        notes += [f"health {avatar.health:.0%}"] if 0 < avatar.health < _WHOLE else []
        notes += ["no radio"] if avatar.place.space in snapshot.radio_dead else []
        state = ", ".join([_where(avatar, session), *notes])
        if imgui.selectable(f"{name}: {state}###{number}", number == session.whom)[0]:
            session.whom = number
    if not trainees:
        imgui.text_disabled("Nobody has joined yet")


def _where(avatar: Avatar, session: Session) -> str:
    if avatar.state == PersonState.ABSENT:
        return "dropped out"
    return _OUTCOMES.get(avatar.state) or f"in {session.scenario.layout.spaces[avatar.place.space].name}"


def _describe_trainee(avatar: Avatar, session: Session) -> str:
    scenario = session.scenario
    titles = {role.name: role.title for role in (*(post.role for post in scenario.posts), scenario.role)}
    sight = f", sees {avatar.visibility:.0f} m" if math.isfinite(avatar.visibility) else ""
    body = f"Health {avatar.health:.0%}, stamina {avatar.stamina:.0%}, air {avatar.temperature:.0f} °C{sight}"
    return f"{titles.get(avatar.role) or spoken(avatar.role)}, {_where(avatar, session)}\n{body}"


def _describe_event(event: Event, snapshot: Snapshot) -> str:
    def who(avatar: int | None, otherwise: str) -> str:
        return otherwise if avatar is None else snapshot.avatars[avatar].name or otherwise

    match event:
        case Alarm():
            return "The alarm sounds"
        case Blast():
            return "An explosion"
        case Announcement():
            return f"Announced: {event.text}"
        case Order():
            return f"{who(event.avatar, 'Order')}: {event.order.replace('-', ' ')}, obeyed by {event.obeyed}"
        case Deed():
            untrue = f" (in truth: {event.truth})" if event.claimed != event.truth and event.claimed else ""
            return f"To {who(event.avatar, 'the trainee')}: {event.text}{untrue}"
        case Presence():
            return describe_presence(event)
        case Gunshot():
            hit = who(event.hit_avatar, "the trainee") if event.hit_avatar is not None else "someone"
            result = "misses" if event.hit_avatar is None and event.hit_person is None else f"hits {hit}"
            shooter = who(event.avatar, "A bot" if event.avatar is None else "The trainee")
            return f"{shooter} ({event.team}) fires, and {result}"
        case Touch():
            return f"{who(event.by, 'Someone')} lays a hand on {who(event.avatar, 'a trainee')}"
        case Transmission():
            channel, unheard = event.channel.replace("-", " "), "" if event.got_through else ", unheard"
            return f"{who(event.avatar, 'An instructor')} on {channel}: {event.duration:.0f} s{unheard}"
        case Note() if addressee := who(event.avatar, ""):
            return f"To {addressee}: {event.text}"
        case Note():
            return f"{event.kind.capitalize()}: {event.text}"
    return type(event).__name__
