"""Reads a recording, and never writes to it. It may be a stranger's, so nothing in it is taken on trust."""

import bisect
import contextlib
import dataclasses
import functools
import itertools
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
import numpy as np

from files.errors import InputError
from sim.clock import TICKS_PER_SECOND, tick_at
from sim.commands import Bookmark, Message, Stamped
from sim.interventions import note_of
from sim.results import people_rows, summarise
from sim.snapshot import Event, Note, Snapshot
from sim.world import World
from training.log import DrillLog
from training.recording.contents import Frame, unpack_frames, unpack_happenings
from training.recording.fates import reckon
from training.recording.fitting import Fitting
from training.recording.folder import JOURNAL, file_within, find_folder, read_manifest, read_recorded_scenario
from training.recording.journal import FRAMES, HAPPENINGS, RESULTS, read_records
from training.recording.results import Results, unpack_results
from training.roster import of_those_who_came

_TOLERANCE = 0.01  # m by which a person simulated again may be from where the recording has them
_DAMAGE = (msgspec.MsgspecError, zlib.error, ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


def open_recording(folder: Path) -> "Recording":
    """Takes the folder of a drill's results, or the recording's own within it."""
    try:
        return Recording(find_folder(folder))
    except OSError as error:
        raise InputError(f"{error.filename or folder}: cannot be read: {error.strerror}.") from error


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._manifest = read_manifest(folder)
        self.uncut_scenario = read_recorded_scenario(folder, self._manifest)  # with its file's own time limit
        self.scenario = dataclasses.replace(self.uncut_scenario, time_limit=self._manifest.time_limit)
        self.avatars, self.spare, self.team = self._manifest.avatars, self._manifest.spare, self._manifest.team
        self._fitting = Fitting(self.scenario.layout, self.avatars)
        self._frames_of = functools.lru_cache(maxsize=4)(self._unpack_frames)
        records = list(read_records(file_within(folder, JOURNAL)))
        self._runs = [record for record in records if record.kind == FRAMES]
        self._ends = [record.tick for record in self._runs]
        if not self._runs:
            raise InputError(f"{folder}: holds no moment of the drill. It was cut short at its start, or is damaged.")
        self.duration = self._ends[-1] / TICKS_PER_SECOND
        with self._reading():
            if self._ends != sorted(set(self._ends)) or self._ends[-1] > tick_at(self.scenario.time_limit):
                raise ValueError("its moments are out of order")
            results = [record for record in records if record.kind == RESULTS]
            self._results = unpack_results(results[-1].unpack(), None if self.team else self.avatars > 0)
            parts = [unpack_happenings(record.unpack()) for record in records if record.kind == HAPPENINGS]
            commands = [stamped for some, _ in parts for stamped in some if stamped.tick <= self._ends[-1]]
            events = [event for _, some in parts for event in some if not event.time > self.duration]
            self._fitting.check(itertools.chain(commands, events))
        self.commands: tuple[Stamped, ...] = tuple(commands)
        self.events: tuple[Event, ...] = tuple(sorted(events + self._last_notes(events), key=lambda it: it.time))
        self.bookmarks = tuple(event for event in self.events if isinstance(event, Note) and event.kind == "bookmark")

    def around(self, time: float) -> tuple[Snapshot, Snapshot]:
        """The last snapshot before the time and the first at or after it. At the start they are the same."""
        tick = min(tick_at(time), self._ends[-1])
        frames = self._frames_of(run := bisect.bisect_left(self._ends, tick))
        index = bisect.bisect_left(frames, tick, key=lambda frame: frame.snapshot.tick)
        before = frames[index - 1] if index else self._frames_of(run - 1)[-1] if run else frames[0]
        return before.snapshot, frames[index].snapshot

    def log(self) -> DrillLog:
        """For a recording that was cut short, this simulates the drill again to find its results."""
        frames = [frame for run in range(len(self._runs)) for frame in self._unpack_frames(run, seconds_only=True)]
        results = self._results if self._results.final else self._recover_results(frames)
        snapshots = [frame.snapshot for frame in frames]
        limit = self.uncut_scenario.time_limit
        timed_out_early = tick_at(self.scenario.time_limit) == self._ends[-1] < tick_at(limit)
        whole = results.whole and not timed_out_early
        log = DrillLog(
            self.scenario, self.commands, self.events, snapshots, results.summary, results.people, whole, limit
        )
        return of_those_who_came(log) if self.team else log

    def world_at(self, time: float, progress: Callable[[float], None] | None = None) -> World:
        """The drill's world as it was at the time, for the caller to close."""
        with contextlib.ExitStack() as stack:
            world = stack.enter_context(World(self.scenario, self.avatars, self.spare, self.team))
            self.retrace(world, time, progress)
            stack.pop_all()
        return world

    def retrace(self, world: World, time: float, progress: Callable[[float], None] | None = None) -> None:
        """Takes a new world of this scenario, avatars and spares to the time. A Recorder on it gets all on the way."""
        self.check_moment(time)
        commands, last = deque(self.commands), tick_at(time)
        while world.tick < last:
            with self._reading():
                while commands and commands[0].tick <= world.tick:
                    stamped = commands.popleft()
                    world.send(stamped.command, stamped.sender)
                world.step()
            world.take_events()
            if world.tick % TICKS_PER_SECOND == 0:
                self._compare(world)
            if progress and (last - world.tick) % TICKS_PER_SECOND == 0:
                progress(world.tick / last)

    def check_moment(self, time: float) -> None:
        if not 0 <= time <= self.duration:
            raise InputError(f"{self.folder}: has no moment at {time:g} s. Give a time from 0 to {self.duration:g}.")

    def _compare(self, world: World) -> None:
        now, then = world.snapshot().people.position, self.around(world.time)[1].people.position
        if now.shape != then.shape or not np.allclose(now, then, rtol=0, atol=_TOLERANCE):
            raise InputError(
                f"{self.folder}: simulated again, the drill takes another course by {world.time:g} s. Restart it with "
                "the version of Musterdeck, and the kind of computer, that recorded it. Replay and debrief still work."
            )

    def _recover_results(self, frames: list[Frame]) -> Results:
        with contextlib.suppress(InputError), self.world_at(self.duration) as world:
            return Results(summarise(world), people_rows(world), final=False)
        with self._reading():
            last, goals = [frame for frame in frames if frame.fates][-1], self.scenario.layout.ship.goals
            return reckon(self._results, last, goals, [post.name for post in self.scenario.posts if self.team])

    def _last_notes(self, events: list[Event]) -> list[Event]:
        """Bookmarks and messages from while the drill stood paused at its end, and that the world never came to."""
        last = (stamped.command for stamped in self.commands if stamped.tick == self._ends[-1])
        notes = (note_of(command, self.duration) for command in last if isinstance(command, Bookmark | Message))
        return [note for note in notes if note not in events]

    def _unpack_frames(self, run: int, seconds_only: bool = False) -> list[Frame]:
        with self._reading():
            frames = unpack_frames(self._runs[run].inflate())
            ticks = [self._ends[run - 1] if run else -1, *(frame.snapshot.tick for frame in frames)]
            if ticks != sorted(set(ticks)) or ticks[-1] != self._ends[run]:
                raise ValueError("its moments are out of order")
            return [
                Frame(self._fitting.fit(snapshot), fates)
                for snapshot, fates in frames
                if not seconds_only or snapshot.tick % TICKS_PER_SECOND == 0 or snapshot.tick == self._ends[-1]
            ]

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise InputError(f"{self.folder / JOURNAL}: is damaged: {error}. Copy the recording again.") from error
