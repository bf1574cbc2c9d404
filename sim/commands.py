"""Everything that changes the world. Doors, exits, decks and avatars are given by index."""

from typing import NamedTuple

from msgspec import Struct

from sim.ship.model import DoorState, Point
from sim.ship.walls import Place

GASES = ("co", "co2", "hcn", "hcl")
ORDERS = ("stop", "go-on", "evacuate", "get-down", "get-up", "make-way", "follow-me", "go-that-way")
TASKS = (
    "raise-alarm", "feel-door", "unlock-door", "open-door", "close-door", "extinguish", "tag-clear", "tag-occupied",
    "rouse", "assist", "let-go", "hand-lifejacket", "examine", "triage", "count-heads", "report",
    "start-fire", "set-off-charge", "detain",
)  # fmt: skip


class Limb(NamedTuple):
    """A head or a hand, along the ship's axes."""

    offset: tuple[float, float, float]  # from the body's place on the floor
    turn: tuple[float, float, float, float]  # a unit quaternion, x y z w, of axes that point right, up and back
    curl: float = 0.0  # of a hand, from flat (0) to a fist (1)
    pointing: bool = False  # its forefinger stays straight


class _Command(Struct, frozen=True, tag=True):
    pass


class SoundAlarm(_Command, frozen=True):
    pass


class SetDoor(_Command, frozen=True):
    door: int
    state: DoorState


class SetExit(_Command, frozen=True):
    exit: int
    open: bool


class StartFire(_Command, frozen=True):
    """A fire that grows as `growth_kw` times the square of its age, up to `peak_kw`."""

    room: int
    position: Point
    growth_kw: float  # per second squared
    peak_kw: float
    fuel: str = "furnishings"


class Release(_Command, frozen=True):
    """Smoke with no flame, or a poisonous gas."""

    room: int
    position: Point
    substance: str  # "soot", or one of GASES
    rate: float  # kg/s
    duration: float


class Extinguish(_Command, frozen=True):
    """One portable extinguisher is emptied from here at the nearest fire within its throw."""

    room: int
    position: Point


class SetSprinklers(_Command, frozen=True):
    """Whether a sprinkler opens when the heat reaches it. They are off at the start."""

    on: bool


class SetList(_Command, frozen=True):
    """The ship leans steadily to these angles, taking `over` seconds. None leaves an angle to its present course."""

    heel_deg: float | None  # starboard down
    trim_deg: float | None  # bow down
    over: float = 0.0


class SetWaves(_Command, frozen=True):
    roll_deg: float  # the amplitude
    period: float


class LetInWater(_Command, frozen=True):
    """The sea comes in here, as fast as it takes to rise at `rate` in this room. A rate of 0 stops it."""

    room: int
    position: Point
    rate: float  # m/s
    depth: float | None  # above the floor here, at which it stops; None for the room's height
    temperature: float  # °C


class SetLighting(_Command, frozen=True):
    lighting: str  # one of `sim.effects.LIGHTINGS`


class SetNight(_Command, frozen=True):
    night: bool


class SetFog(_Command, frozen=True):
    visibility: float | None  # m; None for no fog


class Explode(_Command, frozen=True):
    room: int
    position: Point
    size: str  # one of the scenario's `effects.explosions`


class GiveOrder(_Command, frozen=True):
    """By voice and hand, from this place. A figure that is None is the tuning's for that order."""

    order: str  # one of ORDERS
    place: Place
    heading: float  # towards those who are addressed, in radians from +x towards +y
    pointing: float | None = None  # the way that "go-that-way" means, likewise; None for the heading
    avatar: int | None = None  # who gives it, if a trainee does
    radius: float | None = None
    near_chance: float | None = None  # of being noticed next to the speaker
    far_chance: float | None = None  # and at the radius
    compliance: float | None = None  # the chance that whoever notices it obeys
    duration: tuple[float, float] | None = None  # the least and the most seconds for which it is obeyed


class Announce(_Command, frozen=True):
    """Over the public address."""

    text: str
    evacuate: bool = False  # whoever hears it responds as to the alarm
    use: tuple[int, ...] = ()  # exits and muster stations, as the ship's goals
    avoid: tuple[int, ...] = ()  # likewise
    avoid_openings: tuple[int, ...] = ()  # of the layout
    decks: tuple[int, ...] = ()  # none for all


class SetBarrier(_Command, frozen=True):
    """A tape across one of the layout's openings. It stops those who see and heed it, and no body."""

    opening: int
    up: bool


class Perform(_Command, frozen=True):
    """A trainee does a piece of the crew's work. The world refuses what is out of reach or lacks its equipment."""

    avatar: int
    task: str  # one of TASKS
    subject: int | None = None  # the door, room, person or muster station
    answer: str | None = None  # a triage colour or a count, where the task asks for one


class PlacePeople(_Command, frozen=True):
    room: int
    position: Point
    count: int
    profile: str = "imo-passenger"


class PlaceAvatar(_Command, frozen=True):
    avatar: int
    room: int
    position: Point


class Message(_Command, frozen=True):
    """From the instructor."""

    text: str
    avatar: int | None = None  # None for every trainee


class Bookmark(_Command, frozen=True):
    note: str


class StopVests(_Command, frozen=True):
    stopped: bool


class Pause(_Command, frozen=True):
    """For the log. It is the Feed that holds the world still."""

    paused: bool


class MoveAvatar(_Command, frozen=True):
    """Where a trainee's body now is, and what it is trying to do."""

    avatar: int
    place: Place
    heading: float  # radians from +x towards +y
    eye_height: float  # above the floor; the trainee breathes here
    wish: Point = (0.0, 0.0)  # the velocity that the trainee asks for, which opens a closed door that it points into
    running: bool = False
    airborne: bool = False


class ShowLimbs(_Command, frozen=True):
    """How a trainee holds the head and hands, for the others to see and feel."""

    avatar: int
    head: Limb
    left: Limb | None = None
    right: Limb | None = None


class Board(_Command, frozen=True):
    """Someone takes an avatar of a team drill, or takes it back after a `Leave`."""

    avatar: int
    name: str
    post: int | None = None  # of the scenario's posts; None for the role and the place of the scenario's trainee


class Leave(_Command, frozen=True):
    """Nobody drives this avatar any more, so a bot does."""

    avatar: int


class Transmit(_Command, frozen=True):
    """Someone presses or lets go of the key to talk."""

    avatar: int | None  # None for an instructor
    channel: str  # a radio channel, or "public-address"
    on: bool


class FailRadio(_Command, frozen=True):
    """With neither decks nor rooms, it is the whole ship's."""

    failed: bool
    decks: tuple[int, ...] = ()
    rooms: tuple[int, ...] = ()


class Shoot(_Command, frozen=True):
    """The world refuses it unless the scenario has a security incident, and the role a weapon."""

    avatar: int
    muzzle: tuple[float, float, float]  # from the body's place on the floor
    direction: tuple[float, float, float]


AirCommand = StartFire | Release | Extinguish | SetSprinklers
ConditionCommand = SetList | SetWaves | SetLighting | SetNight | SetFog
Direction = GiveOrder | Announce | SetBarrier
Intervention = PlacePeople | PlaceAvatar | Message | Bookmark | StopVests | Pause
Teamwork = ShowLimbs | Board | Leave | Transmit | FailRadio
Command = (
    SoundAlarm
    | SetDoor
    | SetExit
    | MoveAvatar
    | Perform
    | Intervention
    | Direction
    | AirCommand
    | ConditionCommand
    | LetInWater
    | Explode
    | Teamwork
    | Shoot
)


class Stamped(Struct, frozen=True):
    """A command with the tick at whose start it takes effect."""

    tick: int
    sender: str
    command: Command
