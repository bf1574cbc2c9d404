"""What the station's panels share, and what they can ask of it. Nothing here draws."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from sim.commands import Command
from sim.scenario.model import Scenario
from sim.ship.model import Point
from vr_app.replay.export import Export
from vr_app.station.readiness import Readiness
from vr_app.station.session import Session

if TYPE_CHECKING:
    from vr_app.enrolment import Enrolment

Player = Literal["none", "bot", "headset"]


class Spot(NamedTuple):
    """A point on a room's floor."""

    deck: int
    room: int
    position: Point


class Pick(NamedTuple):
    prompt: str
    then: Callable[[Spot], None]


@dataclass(frozen=True)
class Start:
    scenario: Scenario
    player: Player = "none"
    restart: tuple[Path, float] | None = None  # a drill's folder, and the moment of it to go on from


@dataclass(frozen=True)
class Replay:
    folder: Path
    at: float = 0.0


class Errand(NamedTuple):
    """Slow work between drills. No panel is drawn meanwhile, so it may change their state."""

    doing: str
    work: Callable[[], str | None]  # gives the news, if there is any


class Station:
    def __init__(self, scenario: str | None = None, vest: str = "auto") -> None:
        self.scenario, self.vest = scenario, vest  # as named on the command line
        self.readiness = Readiness()
        self.session: Session | None = None  # None between drills
        self.request: Start | Replay | Errand | None = None
        self.picking: Pick | None = None
        self.results = Path("results")  # where each drill gets its folder
        self.last_results: Path | None = None  # the folder of the drill that ended, or was replayed, last
        self.quality = "auto"  # of a film's pictures
        self.export: Export | None = None  # a film in the making, which outlasts the replay that it is of
        self.news = ""  # a line at the foot of the window
        self.records: Path | None = None  # their folder, if it is not the usual one
        self.enrolment: Enrolment | None = None  # of the trainee whose drills in the headset are filed
        self.proposed: list[str] | None = None  # objectives, for the Generate tab to take up
        self.turn_to: str | None = None  # the title of a tab that is to come to the front
        self.in_mirror = False  # the window closes with the drill, so no request can be met

    def ask(self, request: Start | Replay | Errand) -> None:
        """Ends the session, if there is one. The request is met once this frame is drawn."""
        self.request = request
        if self.session:
            self.session.ended = True

    def hear_of_film(self) -> None:
        if self.export and (outcome := self.export.outcome()):
            self.export, self.news = None, outcome

    def pick(self, prompt: str, then: Callable[[Spot], None]) -> None:
        """Shows the deck plan, and gives `then` the next click on a room. A right click gives up."""
        self.picking = Pick(prompt, then)

    def send(self, command: Command, news: str, name: str = "") -> None:
        """`name` is for a command that may have to wait for the end of a pause."""
        if self.session:
            self.news = news if self.session.intervene(command, name) else ""

    def send_at(self, prompt: str, name: str, make: Callable[[Spot], Command]) -> None:
        """Sends the command for the spot that is picked."""

        def then(spot: Spot) -> None:
            if self.session:
                room = self.session.scenario.layout.spaces[spot.room].name
                self.send(make(spot), f"Done, in {room}.", f"{name} in {room}")

        self.pick(prompt, then)


class Panel(Protocol):
    """A tab at the side of the window. An InputError that it raises is shown as the station's news."""

    title: str

    def is_offered(self, station: Station) -> bool: ...

    def draw(self, station: Station) -> None:
        """Makes imgui's calls. In a headset drill it runs on the frame's thread, so it must be quick."""
