"""One drill or replay, as the station sees it."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from haptics.vest import Vest
from sim.commands import Command, Pause
from sim.feed import Feed, Reading
from sim.scenario.model import Scenario
from sim.snapshot import Bump, Deed, Event, Order, Snapshot, Struck
from sim.worker import HEEDED_IN_A_PAUSE
from vr_app.company.names import first_aboard, roll
from vr_app.station.census import Census

if TYPE_CHECKING:
    from vr_app.voice.intercom import Intercom

SPEEDS = {speed: f"{speed:g}x" for speed in (0.5, 1.0, 2.0, 4.0, 8.0)}  # on offer, with their labels

_SENDER = "instructor"
_MOST_EVENTS = 200


class Session:
    def __init__(self, scenario: Scenario, feed: Feed, first: Snapshot, *, replay: bool = False) -> None:
        self.scenario, self.feed, self.replay = scenario, feed, replay
        self.reading = Reading(first, first, 1.0)
        self.events: deque[Event] = deque(maxlen=_MOST_EVENTS)  # the latest last
        self.census = Census(scenario.layout)
        self.paused, self.speed = False, 1.0
        self.waiting: list[str] = []  # what was sent in this pause and needs the world to go on, in words
        self.ended = False  # the instructor has asked for the end
        self.vest: Vest | None = None
        self.intercom: Intercom | None = None  # of an instructor or an observer in a team drill
        self.on_reading: Callable[[Reading], None] | None = None
        self.devices: Callable[[], str] | None = None  # the state of a headset and its controllers, in words
        self.steers = True  # False for whoever may only watch
        self.end_label = "End"
        self.notice: Callable[[], str] = str  # what must be seen before any other news
        self.has_player = False  # who moves in real time, so the speed must stay as it is
        self.whom = first_aboard(first, 0)  # the avatar that the cameras and the plan go with

    @property
    def snapshot(self) -> Snapshot:
        return self.reading.latest

    @property
    def trainees(self) -> dict[int, str]:
        return roll(self.snapshot)

    @property
    def held(self) -> bool:
        """Paused, by the instructor or from the trainee's side."""
        return self.paused or self.reading.paused

    def see(self, reading: Reading) -> None:
        """Takes each reading of the feed, whoever read it."""
        if reading.latest.tick < self.snapshot.tick:
            self.events = deque((event for event in self.events if event.time <= reading.time), _MOST_EVENTS)
        if self.paused and not reading.paused:  # the trainee's own pause has ended within the instructor's
            self.feed.set_paused(True)
        self.reading = reading
        if self.on_reading:
            self.on_reading(reading)
        if not self.has_player:
            self.whom = first_aboard(reading.latest, self.whom)
        if not self.held:
            self.waiting.clear()
        self.census.take(reading.latest)
        self.events.extend(filter(_is_news, reading.events))

    def send(self, command: Command) -> None:
        if not self.replay:
            self.feed.send(command, _SENDER)

    def intervene(self, command: Command, name: str) -> bool:
        """Sends it, and gives whether it is heeded now. If not, it is among the `waiting` under this name."""
        self.send(command)
        if waits := self.held and not isinstance(command, HEEDED_IN_A_PAUSE):
            self.waiting.append(name)
        return not waits

    def set_paused(self, paused: bool) -> None:
        if paused != self.paused:
            self.paused = paused
            self.send(Pause(paused))
            self.feed.set_paused(paused)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.feed.set_speed(speed)


def _is_news(event: Event) -> bool:
    """The crew's bots do so much that it would bury the rest."""
    return event.avatar is not None if isinstance(event, Order | Deed) else not isinstance(event, Bump | Struck)
