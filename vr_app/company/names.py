"""The trainees' names: over their heads, in lists, and in the news."""

import functools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from render.scene import Panel, Pose, ShownBody
from sim.security.sides import is_detained
from sim.snapshot import Avatar, Event, PersonState, Presence, Snapshot, Touch
from training.roster import has_boarded
from vr_app.cards import BACKING, TEXT, Picture, card, prose_font, shortened

TEAM_COLOURS = {"red": (170, 36, 36), "blue": (30, 84, 190)}

_ROWS, _TYPE, _WIDEST = 56, 34, 420  # pixels
_HEIGHT, _ANGLE = 0.1, 0.045  # of a tag: the least in metres, and in radians, so that it can be read from afar
_OVER_STANDING, _OVER_LOW = 2.0, 1.15  # m from the floor to its lower edge
_NEAREST = 0.5  # m on the level


def is_team(snapshot: Snapshot) -> bool:
    return len(snapshot.avatars) > 1 or any(avatar.name for avatar in snapshot.avatars)


def label(avatar: Avatar) -> str:
    name = " ".join(avatar.name.split()) or "Trainee"
    if is_detained(avatar):
        return f"{name} (detained)"
    return f"{name} ({'bot' if avatar.state == PersonState.WALKING else 'away'})" if avatar.away else name


def roll(snapshot: Snapshot) -> dict[int, str]:
    """Whoever has boarded, by their avatars' numbers."""
    return {n: label(avatar) for n, avatar in enumerate(snapshot.avatars) if has_boarded(avatar)}


def first_aboard(snapshot: Snapshot, wanted: int) -> int:
    """The wanted avatar, unless nobody has boarded it and somebody has another."""
    avatars = snapshot.avatars
    if not avatars or has_boarded(avatars[wanted]):
        return wanted
    return min(roll(snapshot), default=wanted)


def describe_presence(event: Presence) -> str:
    return f"{event.name} has joined" if event.present else f"{event.name} has dropped out"


def news_of_others(event: Event, snapshot: Snapshot) -> str:
    """What the trainee of avatar 0 is told of it, if anything."""
    match event:
        case Presence() if event.avatar != 0:
            return describe_presence(event)
        case Touch(avatar=0):
            return f"{label(snapshot.avatars[event.by])} has a hand on your shoulder"
    return ""


def name_tags(
    snapshot: Snapshot, figures: Mapping[int, ShownBody], eye: Sequence[float], reach: float = math.inf
) -> tuple[Panel, ...]:
    """Of the named figures within reach. Walls and smoke hide a tag as they hide its wearer."""
    tags = []
    for number, body in figures.items():
        avatar, (_, x, y, z) = snapshot.avatars[number], body.place
        z += _OVER_LOW if body.crawling or body.fallen else _OVER_STANDING
        distance = math.dist((x, y, z), eye)
        if avatar.name and distance < reach and math.dist((x, y), eye[:2]) > _NEAREST:
            picture, height = _tag(label(avatar), avatar.team), max(_HEIGHT, _ANGLE * distance)
            centre = np.array([x, y, z + height / 2])
            tags.append(Panel(picture, Pose(centre, Pose.looking(eye, centre).axes), height * _aspect(picture), False))
    return tuple(tags)


def _aspect(picture: Picture) -> float:
    return float(picture.shape[1] / picture.shape[0])


@functools.lru_cache(maxsize=128)
def _tag(text: str, team: str) -> Picture:
    face = prose_font(_TYPE)
    text = shortened(text, face, _WIDEST)
    width = round(face.getlength(text)) + _ROWS // 2
    image, pen = card(width, _ROWS, (*TEAM_COLOURS.get(team, BACKING[:3]), BACKING[3]))
    pen.text((width / 2, _ROWS / 2), text, TEXT, face, anchor="mm")
    return np.array(image)
