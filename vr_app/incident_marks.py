"""What shows a security incident: a mark over each of the red team, the streak of a shot, and a weapon's sight."""

import dataclasses
import functools
import math

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from input.weapon import Weapon
from render.scene import Panel, Pose
from render.sidearm import MUZZLE, SHAPE_TO_GRIP
from sim.demeanour import Stance
from sim.feed import Reading
from sim.scenario.model import Scenario
from sim.scenario.security import RED
from sim.security.sides import red_rows
from sim.ship.layout import OUTSIDE, Layout
from sim.ship.rays import Vector, ahead, along, stretches
from sim.ship.walls import Place
from sim.snapshot import Gunshot, PersonState, Snapshot
from vr_app.cards import Picture
from vr_app.company.seeing import is_armed
from vr_app.company.turns import axes_of
from vr_app.marks import beam, strip

_STREAK_TIME = 0.2  # s
_FLASH_WIDTH, _SPARK_WIDTH, _MARK_WIDTH = 0.35, 0.18, 0.26  # m
_FLASH_ANGLE = 0.05  # radians across at the least, so that it shows from above the deck
_NEAREST_FLASH = 1.0  # m from the eye; one that is nearer would fill the view
_OWN_DROP = 0.2  # m by which a streak from the eyes is lowered, as it would be seen end on
_OVERHEAD = {Stance.STANDING: 2.05, Stance.SITTING: 1.6, Stance.LYING: 0.7, Stance.CRAWLING: 1.1}  # m
_SIGHT_REACH, _SIGHT_ANGLE = 12.0, 0.03  # m, and radians across
_UP_AND_ABOUT = PersonState.WAITING, PersonState.WALKING


class IncidentMarks:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._shots: list[tuple[float, Gunshot]] = []  # each with the time at which it was first shown
        self._reading: Reading | None = None
        self._red_rows: list[int] | None = None

    def panels(self, reading: Reading, eye: ArrayLike, without: int | None = None) -> tuple[Panel, ...]:
        """`without` is the avatar whose eyes these are."""
        if not self._scenario.security:
            return ()
        if reading is not self._reading:
            self._reading = reading
            self._shots = [each for each in self._shots if 0 <= reading.time - each[0] < _STREAK_TIME]
            shots = (event for event in reading.events if isinstance(event, Gunshot))
            self._shots += [(reading.time, _from_the_weapon(shot, reading.latest)) for shot in shots]
        marks = [_facing(_red_mark(), point, eye, _MARK_WIDTH) for point in self._over_reds(reading, without)]
        return (*marks, *(panel for _, shot in self._shots for panel in _streak(shot, eye)))

    def _over_reds(self, reading: Reading, without: int | None) -> list[ArrayLike]:
        before, now = reading.previous, reading.latest
        if self._red_rows is None:
            self._red_rows = red_rows(self._scenario, now)
        ends = [
            (before.people.position[row], now.people.position[row], _OVERHEAD[Stance(now.people.stance[row])])
            for row in self._red_rows
            if row < len(now.people.state) and now.people.state[row] in _UP_AND_ABOUT
        ]
        ends += [
            (np.array(was.place[1:]), np.array(avatar.place[1:]), _OVERHEAD[Stance.STANDING] + _MARK_WIDTH)
            for number, (was, avatar) in enumerate(zip(before.avatars, now.avatars, strict=True))
            if avatar.team == RED and avatar.state in _UP_AND_ABOUT and not avatar.away and number != without
        ]
        return [start + reading.blend * (end - start) + (0, 0, height) for start, end, height in ends]


def sight(weapon: Weapon, layout: Layout, snapshot: Snapshot, place: Place, eye: ArrayLike) -> list[Panel]:
    """A ring where a drawn weapon points, and a beam to it from a tracked hand."""
    if not weapon.drawn or place.space == OUTSIDE:
        return []
    muzzle, direction = weapon.line
    end = ahead(muzzle, direction, _SIGHT_REACH)
    point = along(muzzle, end, max(stretches(layout, snapshot.ajar, place.space, muzzle, end)[-1].ends, 0.02))
    ring = Panel(_ring(), Pose.looking(point, np.add(point, direction)), _SIGHT_ANGLE * _between(point, eye))
    return [ring, *(beam(muzzle, point, eye, on_top=False) if weapon.aim else ())]


def _from_the_weapon(shot: Gunshot, snapshot: Snapshot) -> Gunshot:
    """A shot at a desk is aimed from the eyes, where its flash would look like a hit."""
    body = None if shot.avatar is None else snapshot.avatars[shot.avatar]
    hand = body and next((hand for hand in (body.left, body.right) if is_armed(body, hand)), None)
    if not (body and hand):
        return shot
    x, y, z = (np.add(body.place[1:], hand.offset) + axes_of(hand.turn) @ SHAPE_TO_GRIP @ MUZZLE).tolist()
    return dataclasses.replace(shot, start=(x, y, z))


def _streak(shot: Gunshot, eye: ArrayLike) -> list[Panel]:
    """It shows no wound: only where the shot ended."""
    start: Vector = shot.start
    if _between(start, eye) < _OWN_DROP:
        start = start[0], start[1], start[2] - _OWN_DROP
    flashes = ((start, _FLASH_WIDTH), (shot.end, _SPARK_WIDTH))
    return [
        *strip(_trail(), start, shot.end, eye, on_top=False),
        *(
            _facing(_flash(), point, eye, max(width, _FLASH_ANGLE * distance))
            for point, width in flashes
            if (distance := _between(point, eye)) > _NEAREST_FLASH
        ),
    ]


def _facing(picture: Picture, point: ArrayLike, eye: ArrayLike, width: float) -> Panel:
    """It is brought a little towards the eye, so that a wall or a body at the point does not hide it."""
    away = np.subtract(point, eye, dtype=np.float64)
    nearer = np.subtract(point, away * (width / 2 / max(_between(point, eye), width)))
    return Panel(picture, Pose.looking(nearer, nearer + away), width, on_top=False)


def _between(point: ArrayLike, eye: ArrayLike) -> float:
    return float(np.linalg.norm(np.subtract(point, eye)))


@functools.cache
def _red_mark() -> Picture:
    image = Image.new("RGBA", (64, 64), (255, 255, 255, 0))
    ImageDraw.Draw(image).polygon([(4, 6), (59, 6), (31.5, 60)], (226, 40, 30, 255), (255, 255, 255, 255), 4)
    return np.array(image)


@functools.cache
def _ring() -> Picture:
    image = Image.new("RGBA", (48, 48), (0, 0, 0, 0))
    pen = ImageDraw.Draw(image)
    for radius, colour, width in ((23, (0, 0, 0, 255), 8), (21, (255, 255, 255, 255), 4)):
        pen.circle((23.5, 23.5), radius, None, colour, width)
    return np.array(image)


@functools.cache
def _flash() -> Picture:
    x, y = np.meshgrid(*[np.linspace(-1, 1, 48)] * 2)
    rim = 0.75 + 0.25 * np.cos(6 * np.arctan2(y, x) + math.pi)
    picture = np.full((48, 48, 4), (255, 226, 140, 0), np.uint8)
    picture[..., 3] = 255 * np.clip(2 * (1 - np.hypot(x, y) / rim), 0, 1)
    return picture


@functools.cache
def _trail() -> Picture:
    picture = np.full((3, 1024, 4), (255, 214, 110, 0), np.uint8)
    picture[..., 3] = np.outer((0.5, 1, 0.5), np.linspace(120, 255, 1024))
    return picture
