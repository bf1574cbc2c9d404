"""What the trainee asks for in one frame, whichever device it came from."""

import math
from dataclasses import dataclass
from enum import Enum, auto


class Control(Enum):
    RUN = auto()
    CROUCH = auto()
    JUMP = auto()
    USE = auto()
    FIRE = auto()  # draws a weapon, or fires one that is drawn
    ALARM = auto()
    TORCH = auto()
    RADIO = auto()  # push to talk
    CHANNEL = auto()  # the radio's next
    RECENTRE = auto()
    PAUSE = auto()  # which opens and closes the menu
    SELECT = auto()  # in a menu
    STOP_VEST = auto()
    RESTART_VEST = auto()
    QUIT = auto()


# These last while their button is down. The others act once for each press.
HELD_CONTROLS = frozenset({Control.RUN, Control.CROUCH, Control.RADIO})


@dataclass(frozen=True)
class Choosing:
    """What a device does to the wheel of orders while its order button is down."""

    stick: tuple[float, float] = (0.0, 0.0)  # right and up, each from -1 to 1
    drag: tuple[float, float] = (0.0, 0.0)  # the mouse's counts to the right and up in this frame
    step: int = 0  # slices clockwise


@dataclass(frozen=True)
class Intent:
    forward: float = 0.0  # with `left`, a share of full speed in the direction that the trainee looks
    left: float = 0.0
    turn: float = 0.0  # radians to the left in this frame
    tilt: float = 0.0  # radians upwards in this frame; a tracked head overrides it
    snap: float = 0.0  # how far a stick is pushed for a snap turn, from -1 (right) to 1 (left)
    controls: frozenset[Control] = frozenset()
    choosing: Choosing | None = None  # None while the order button is up
    order: str | None = None  # given by its own key
    reach: float = 0.0  # how far a stick is pushed ahead to aim a teleport, from 0 to 1
    button: tuple[str, str] | None = None  # a device and its button that has just gone down, whatever it is bound to
    lost: str | None = None  # a device that has just gone, and so only seems to let go of what it held

    def __or__(self, other: "Intent") -> "Intent":
        """Two devices at once, which are no faster than one."""
        forward, left = self.forward + other.forward, self.left + other.left
        excess = max(1.0, math.hypot(forward, left))
        return Intent(
            forward / excess,
            left / excess,
            self.turn + other.turn,
            self.tilt + other.tilt,
            max(self.snap, other.snap, key=abs),
            self.controls | other.controls,
            self.choosing or other.choosing,
            self.order or other.order,
            max(self.reach, other.reach),
            self.button or other.button,
            self.lost or other.lost,
        )
