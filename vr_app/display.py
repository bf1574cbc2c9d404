"""What the frame loop needs of a display: the headset, a window or a film."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from input.body import Body
from input.gestures import Grips
from input.intent import Intent
from input.tracking import Tracked
from render.scene import Scene
from sim.hazard.shown import ShownSmoke
from sim.ship.model import Point
from vr_app.hud import Hud
from vr_app.station.session import Session


class UnavailableError(Exception):
    """A display cannot be opened. The message is the reason, as a clause."""


class ClosedError(Exception):
    """The user has closed the display. The message says how, as a sentence."""


class LostError(Exception):
    """The display has failed in use. The message says how, as a sentence."""


@dataclass(frozen=True)
class Frame:
    seconds: float  # since the last frame
    intent: Intent
    head: Tracked | None = None
    attended: bool = True  # False while nobody can see it: the headset is off or asleep, or the window minimised
    wanted: bool = True  # False if no picture will be made of it
    grips: Grips = (None, None)
    aim: Tracked | None = None  # the main hand's pointing ray
    cursor: Point | None = None  # on the menu, in shares of its width and height from the top left
    tap: Tracked | None = None  # the ray, in the ship, under a tap on the screen


class Display(Protocol):
    name: str
    live: bool  # someone is watching, so the world keeps time by itself and nothing may be waited for

    @property
    def frames(self) -> int:
        """The pictures drawn so far."""

    def begin_frame(self) -> Frame:
        """Waits for the display's own beat, and reads its input devices."""

    def show(self, scene: Scene, body: Body, hud: Hud) -> None:
        """Ends the frame, drawing it from the body's eyes."""


@runtime_checkable
class Supervised(Protocol):
    """A display that has the instructor's station."""

    def supervising(self, session: Session) -> AbstractContextManager[None]: ...


@runtime_checkable
class Watching(Protocol):
    """A display that needs no trainee."""

    def watch(self, session: Session, smoke: ShownSmoke, stopped: Callable[[], bool]) -> None: ...
