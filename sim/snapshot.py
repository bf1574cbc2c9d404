"""Everything that shows the world: immutable snapshots of it, and the events between them."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.clock import TICKS_PER_SECOND
from sim.commands import Limb
from sim.ship.model import Point
from sim.ship.walls import Place


class PersonState(IntEnum):
    ABSENT = 0  # not yet aboard
    WAITING = 1
    WALKING = 2
    MUSTERED = 3
    EXITED = 4  # and so no longer to be seen
    DEAD = 5


class People(NamedTuple):
    """The passengers, one row each, in the same order in every snapshot. The arrays are read-only."""

    position: NDArray[np.float64]  # (n, 3); z is the floor under the person
    heading: NDArray[np.float32]  # radians from +x towards +y
    speed: NDArray[np.float32]
    walked: NDArray[np.float32]  # metres so far, which gives the phase of the gait
    state: NDArray[np.uint8]  # a PersonState
    space: NDArray[np.int32]
    person_type: NDArray[np.uint8]  # an index into `sim.crowd.population.PERSON_TYPES`
    # The enums of these names in `sim.demeanour`.
    stance: NDArray[np.uint8]
    activity: NDArray[np.uint8]
    physical: NDArray[np.uint8]
    mental: NDArray[np.uint8]
    lifejacket: NDArray[np.bool_]


class RoomTag(IntEnum):
    NONE = 0
    CLEAR = 1
    OCCUPIED = 2


class TriageTag(IntEnum):
    NONE = 0
    GREEN = 1
    YELLOW = 2
    RED = 3
    BLACK = 4


@dataclass(frozen=True)
class Offer:
    """A task that a trainee could perform here and now."""

    task: str  # one of `sim.commands.TASKS`
    subject: int | None
    label: str  # such as "Feel the door of cabin-106"
    answers: tuple[str, ...] = ()  # of which the task needs one


@dataclass(frozen=True)
class Avatar:
    """A trainee's body as the world knows it."""

    place: Place
    heading: float
    state: PersonState = PersonState.WALKING  # or MUSTERED, EXITED or DEAD; ABSENT until someone boards it
    health: float = 1.0  # 0 to 1
    stamina: float = 1.0  # 0 to 1
    can_run: bool = True  # and jump
    can_climb: bool = True
    pace: float = 1.0  # the share of normal speed that smoke, slope, water and injury leave
    extinction: float = 0.0  # 1/m at the eyes
    temperature: float = 20.0  # °C at the eyes
    water_depth: float = 0.0
    visibility: float = math.inf  # m, by smoke, light and fog
    drift: Point = (0.0, 0.0)  # the velocity at which the deck's slope pushes the body
    way: Point | None = None  # the point to make for on the best route out, if there is a route
    role: str = "passenger"
    person_type: str = "male-30-50"  # the name of one of `sim.crowd.population.PERSON_TYPES`
    equipment: tuple[tuple[str, int], ...] = ()  # each kind, and how many are left
    offers: tuple[Offer, ...] = ()  # the likeliest first
    placings: int = 0  # how often an instructor has put the body somewhere else
    name: str = ""  # of whoever has boarded it, in a team drill
    team: str = ""  # "red" or "blue", in a security incident
    away: bool = False  # its person has dropped out, and a bot holds the post
    head: Limb | None = None
    left: Limb | None = None
    right: Limb | None = None


@dataclass(frozen=True)
class Fire:
    position: tuple[float, float, float]  # of the base of the flames
    space: int
    power_kw: float


@dataclass(frozen=True)
class Plume:
    """Something that pours into a room."""

    kind: str  # "smoke", "gas", "sprinkler" or "extinguisher"
    position: tuple[float, float, float]  # where it comes from
    space: int
    towards: tuple[float, float, float] | None = None  # what an extinguisher is aimed at


@dataclass(frozen=True)
class Conditions:
    """Angles are in radians. Places stay in the ship's own coordinates, however it leans."""

    heel: float = 0.0  # starboard down, without the roll
    roll: float = 0.0  # what the waves add to the heel just now
    trim: float = 0.0  # bow down
    lighting: str = "normal"  # one of `sim.effects.LIGHTINGS`
    night: bool = False
    fog_visibility: float | None = None  # m


@dataclass(frozen=True)
class Blast:
    """An explosion: an event when it happens, and in every later snapshot for the wreckage that it left."""

    time: float
    position: tuple[float, float, float]  # on the floor
    space: int
    radius: float  # of the wreckage


@dataclass(frozen=True)
class Snapshot:
    tick: int
    people: People
    avatars: tuple[Avatar, ...]
    door_states: NDArray[np.uint8]  # a DoorState for each of the ship's doors
    ajar: NDArray[np.float32]  # for each of the layout's openings, from 0 (shut) to 1 (wide open)
    passable: NDArray[np.bool_]  # for each of the layout's openings
    fires: tuple[Fire, ...]
    alarm_time: float | None  # None until the alarm has sounded
    finished: bool  # nothing more can happen, or the time limit is reached
    conditions: Conditions = field(default_factory=Conditions)
    live_air: NDArray[np.float32] | None = None  # the live fire model's state, a row for each zone; None while clean
    plumes: tuple[Plume, ...] = ()
    # For each space, z of the water's surface over the centroid of its floor, or NaN; None while the ship is dry.
    # From there the surface rises by tan(trim) for each metre along +x, and by tan(heel) for each along -y.
    water_levels: NDArray[np.float64] | None = None
    # x, y, z and heading of each chair of `sim.ship.furniture.chairs_of`, space by space; None while none has moved.
    chairs: NDArray[np.float64] | None = None
    blasts: tuple[Blast, ...] = ()
    wrecked: tuple[int, ...] = ()  # the openings that explosions have blocked
    barriers: tuple[int, ...] = ()  # the openings that are taped off
    room_tags: tuple[tuple[int, RoomTag], ...] = ()  # for each room that has one
    triage_tags: tuple[tuple[int, TriageTag], ...] = ()  # likewise, by row of `people`
    vests_stopped: bool = False
    radio_dead: tuple[int, ...] = ()  # the spaces where no radio works

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_SECOND


@dataclass(frozen=True)
class Alarm:
    time: float


@dataclass(frozen=True)
class Bump:
    """A passenger and an avatar have just come into contact."""

    time: float
    avatar: int
    bearing: float  # from the avatar to the passenger, in radians from +x towards +y
    speed: float  # m/s at which they closed


@dataclass(frozen=True)
class Struck:
    """A sliding chair has hit an avatar."""

    time: float
    avatar: int
    bearing: float  # from the avatar to the chair, as for a Bump
    speed: float


@dataclass(frozen=True)
class Order:
    """Someone has given an order."""

    time: float
    order: str  # one of `sim.commands.ORDERS`
    place: Place
    avatar: int | None  # None for a crew bot or the scenario
    noticed: int  # by so many people
    obeyed: int


@dataclass(frozen=True)
class Announcement:
    time: float
    text: str
    decks: tuple[int, ...]  # none for all


@dataclass(frozen=True)
class Deed:
    """Someone has performed a task, or tried to."""

    time: float
    avatar: int | None  # None for a crew bot
    task: str
    subject: int | None
    done: bool
    text: str  # what the doer is told, such as "The door is hot"
    claimed: str | None = None  # what a tag or a report says
    truth: str | None = None  # and what it should have said, in the same words


@dataclass(frozen=True)
class Note:
    """An instructor's words."""

    time: float
    kind: str  # "message" or "bookmark"
    text: str
    avatar: int | None = None  # whom a message is for; None for all


@dataclass(frozen=True)
class Presence:
    """Someone has joined a team drill, come back to it or dropped out."""

    time: float
    avatar: int
    name: str
    present: bool


@dataclass(frozen=True)
class Touch:
    """One trainee has laid a hand on another's shoulder."""

    time: float
    avatar: int  # who is touched
    by: int
    bearing: float  # from the avatar to the hand, as for a Bump


@dataclass(frozen=True)
class Transmission:
    """A call that has ended at this time."""

    time: float
    avatar: int | None  # None for an instructor
    channel: str
    duration: float
    got_through: bool  # False if it was made where the radio had failed


@dataclass(frozen=True)
class Gunshot:
    time: float
    avatar: int | None  # who fired; None for a bot
    team: str
    space: int
    start: tuple[float, float, float]
    end: tuple[float, float, float]
    hit_avatar: int | None = None
    hit_person: int | None = None  # a row of `people`


Event = Alarm | Bump | Struck | Blast | Order | Announcement | Deed | Note | Presence | Touch | Transmission | Gunshot
