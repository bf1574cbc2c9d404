"""A scenario with every name resolved to an index."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from shapely import Polygon

from files.sources import Source
from sim.behaviour.tuning import Tuning
from sim.commands import Command
from sim.crowd.population import RESPONSES, LogNormalResponse, Span
from sim.effects import Effects
from sim.scenario.posts import Casualty, Post, Role
from sim.scenario.roles import Director, Duty
from sim.ship.layout import Layout
from sim.ship.model import Point

if TYPE_CHECKING:  # so that a change to lessons leaves the kernels' caches valid
    from sim.scenario.lesson import Lesson
    from sim.scenario.security import Security

Vector = tuple[float, float, float]

TEMPERAMENTS = ("melancholic", "choleric", "sanguine", "phlegmatic")

_BYSTANDER = Role("passenger", "Passenger", "escape", card=(), tasks=(), equipment=(), person_type="male-30-50")


@dataclass(frozen=True)
class PrivateLife:
    """What a group's people do besides evacuating. None, or nothing, leaves a matter to the tuning and to chance."""

    pastime: str | None
    parents: int | None  # the group whose adults its children belong to, if not their own
    fetching: float | None  # the share who go for a lifejacket
    cabins: tuple[int, ...]  # the rooms where those lie


_LEFT_TO_CHANCE = PrivateLife(None, None, None, ())


@dataclass(frozen=True)
class Member:
    """One person of a manifest."""

    room: int | None  # where they start; None for anywhere in the group's rooms
    cabin: int | None
    types: tuple[int, ...]  # indices into PERSON_TYPES, of which the seed picks one
    is_minor: bool
    head: int | None  # the member who leads their party, who may be this one


@dataclass(frozen=True)
class Group:
    """People who stand at `positions` if there are any, or else at random in the part of `rooms` within `area`.

    A member with a room of their own starts there instead, on whatever deck.
    """

    name: str
    deck: int
    count: int
    rooms: tuple[int, ...]
    area: Polygon | None = None
    positions: tuple[Point, ...] = ()
    profile: str = "imo-passenger"
    speed: Span | None = None  # on the flat, in place of the profile's
    stair_speed: Span | None = None  # along the slope, up or down
    response: Span | LogNormalResponse = RESPONSES["imo-day"]  # s from the alarm, or from entering if that is later
    entry_times: tuple[float, ...] = ()  # one for each person, or none if all are aboard from the start
    goal: int | None = None  # an index into the ship's goals; None for the nearest
    known_goals: tuple[int, ...] | None = None  # at the start; None leaves them to chance
    familiar_goal: int | None = None
    temperament: str | None = None  # one of TEMPERAMENTS; None leaves it to chance
    preparedness: Span | None = None  # for emergencies, from 0 to 1
    private_life: PrivateLife = _LEFT_TO_CHANCE
    members: tuple[Member, ...] = ()  # one for each person, or none if the group has no manifest


@dataclass(frozen=True)
class TimedCommand:
    at: float
    command: Command


@dataclass(frozen=True)
class VideoUse:
    """A hazard video whose time 0 falls at `start`."""

    path: Path
    start: float
    deck: int | None = None  # with `origin`, where a video in coordinates of its own is placed
    origin: tuple[float, ...] | None = None  # x, y and perhaps z


@dataclass(frozen=True)
class TraineeStart:
    room: int
    position: Point
    heading: float  # radians from +x towards +y


@dataclass(frozen=True)
class NamedView:
    name: str
    time: float
    eye: Vector
    look: Vector
    lighting: str | None = None  # in place of the world's at that time


@dataclass(frozen=True)
class Scenario:
    name: str
    source: str  # the file, for messages
    layout: Layout
    seed: int
    time_limit: float
    alarm: float | Literal["on-detection", "manual"]
    behaviour: Literal["plain", "full"]
    door_flow_cap: float  # persons per metre per second; 0 for none
    effects: Effects
    tuning: Tuning
    groups: tuple[Group, ...]
    events: tuple[TimedCommand, ...]  # in order of time
    videos: tuple[VideoUse, ...]
    trainee: TraineeStart | None  # None leaves the place to the seed
    views: tuple[NamedView, ...]
    lesson: "Lesson | None" = None
    directors: tuple[Director, ...] = ()
    duties: tuple[Duty, ...] = ()
    role: Role = _BYSTANDER  # the trainee's
    post: Post | None = None  # likewise
    posts: tuple[Post, ...] = ()  # all of them
    bots: tuple[tuple[int, Post], ...] = ()  # the posts that bots hold, each with its group of one
    casualties: tuple[Casualty, ...] = ()
    sources: tuple[Source, ...] = field(default=(), compare=False, repr=False)  # the files read; its own is the first
    security: "Security | None" = None
