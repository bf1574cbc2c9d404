"""Steps a world on its own thread, so that no frame waits for it."""

import dataclasses
import threading
import time
from collections import deque
from typing import Self

from sim.clock import STEP, tick_at
from sim.commands import Bookmark, Command, Message, StopVests
from sim.feed import Reading
from sim.interventions import note_of
from sim.snapshot import Event
from sim.world import World

HEEDED_IN_A_PAUSE = Message | Bookmark | StopVests  # they change nothing aboard, so they need no tick

_MOST_LAG = 1.0  # s of world time; a worker that falls further behind lets the world run slow rather than race


class Worker:
    """The local Feed. Within its `with` block the world belongs to the worker's thread.

    The clock says what moment to show, and the worker keeps one tick ahead of it. A paced clock follows the wall
    clock; an unpaced one moves only by `advance`.

    In a pause, the readings show at once what is HEEDED_IN_A_PAUSE. The world still takes it at its next tick, like any
    other command, so the run and its recording are as they would have been.
    """

    def __init__(self, world: World, paced: bool = True) -> None:
        self._world, self._paced = world, paced
        self._changed = threading.Condition()
        self._commands: deque[tuple[Command, str]] = deque()
        self._events: list[Event] = []
        self._told_early: list[Event] = []  # which the next tick will tell again
        self._previous = self._latest = world.snapshot()
        self._clock, self._clock_read_at = world.time, time.perf_counter()
        self._speed, self._paused, self._stopping = 1.0, False, False
        self._failure: BaseException | None = None
        self._thread = threading.Thread(target=self._work, name="world", daemon=True)

    def __enter__(self) -> Self:
        self._clock_read_at = time.perf_counter()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._thread.join()
        self._hand_over_commands()

    def send(self, command: Command, sender: str) -> None:
        self._commands.append((command, sender))
        if self._paused:  # so that a recording has it, however long the pause
            with self._changed:
                self._changed.notify_all()

    def set_paused(self, paused: bool) -> None:
        with self._changed:
            self._now()
            self._paused = paused
            if paused and self._paced:  # a world that lags must not run on to catch up
                self._clock = min(self._clock, self._latest.time)
            self._changed.notify_all()

    def set_speed(self, speed: float) -> None:
        if not speed > 0:
            raise ValueError(f"the speed must be above 0, not {speed}")
        with self._changed:
            self._now()
            self._speed = speed
            self._changed.notify_all()

    def advance(self, seconds: float) -> None:
        """Moves an unpaced clock on, and waits for the world to get there."""
        with self._changed:
            self._clock += seconds
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._failure or not self._is_due())

    def read(self) -> Reading:
        with self._changed:
            if self._failure:
                raise self._failure
            events, self._events = tuple(self._events), []
            blend = min(max((self._now() - self._previous.time) / STEP, 0.0), 1.0)
            return Reading(self._previous, self._latest, 1.0 if self._latest.finished else blend, events, self._paused)

    def _work(self) -> None:
        try:
            while self._wait_until_due():
                self._hand_over_commands()
                self._world.step()
                snapshot = self._world.snapshot()
                with self._changed:
                    self._previous, self._latest = self._latest, snapshot
                    self._events += self._untold(self._world.take_events())
                    self._changed.notify_all()
        except BaseException as failure:
            with self._changed:
                self._failure = failure
                self._changed.notify_all()

    def _wait_until_due(self) -> bool:
        with self._changed:
            while not self._stopping and not self._is_due():
                if self._paused:
                    for command in self._hand_over_commands():
                        self._show_early(command)
                running = self._paced and not self._paused and not self._latest.finished
                self._changed.wait(max(self._latest.time - self._clock, 1e-3) / self._speed if running else None)
            return not self._stopping

    def _hand_over_commands(self) -> list[Command]:
        handed = []
        while self._commands:
            command, sender = self._commands.popleft()
            self._world.send(command, sender)
            handed.append(command)
        return handed

    def _show_early(self, command: Command) -> None:
        if isinstance(command, StopVests):
            self._latest = dataclasses.replace(self._latest, vests_stopped=command.stopped)
        elif isinstance(command, Message | Bookmark):
            self._events.append(note := note_of(command, self._world.time))
            self._told_early.append(note)

    def _untold(self, events: list[Event]) -> list[Event]:
        while self._told_early:
            events.remove(self._told_early.pop())
        return events

    def _is_due(self) -> bool:
        return self._latest.tick < tick_at(self._now()) and not self._latest.finished

    def _now(self) -> float:
        wall = time.perf_counter()  # on Windows `monotonic` may move only every 16 ms, which is more than a frame
        if self._paced and not self._paused:
            self._clock += (wall - self._clock_read_at) * self._speed
            self._clock = min(self._clock, self._latest.time + _MOST_LAG * max(self._speed, 1.0))
        self._clock_read_at = wall
        return self._clock
