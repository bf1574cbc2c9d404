"""Records a world as it steps. The world's thread only hands things over; another packs and writes them."""

import contextlib
import math
import queue
import shutil
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from files.errors import InputError
from sim.clock import TICKS_PER_SECOND
from sim.commands import Stamped
from sim.results import people_rows, summarise
from sim.snapshot import Event
from sim.world import World
from training.recording.contents import Frame, pack_frames, pack_happenings
from training.recording.fates import fates_of
from training.recording.folder import JOURNAL, RECORDING, write_folder
from training.recording.journal import FRAMES, HAPPENINGS, RESULTS, JournalWriter
from training.recording.results import Results

_Item = Stamped | Event | Frame | Results

_FRAME_TICKS = 2
_LONGEST_WAIT = 1.0  # s by the wall clock for which anything stays unwritten, in a slow or a paused world too


class Recorder:
    """Records into `recording` within the folder, from the world's first tick until `close`, whoever steps it.

    No trouble with the disk stops a drill that has begun: see `trouble`.
    """

    def __init__(self, world: World, folder: Path) -> None:
        if world.tick:
            raise ValueError("a recording starts at the world's first tick")
        self.trouble: str | None = None  # why the recording is incomplete, while it is
        self._world, self._folder = world, folder / RECORDING
        if self._folder.exists():
            raise InputError(f"{self._folder}: already exists. Choose another folder.")
        write_folder(world, self._folder)
        try:
            self._journal = JournalWriter(self._folder / JOURNAL)
        except OSError as error:
            raise InputError(f"{self._folder}: cannot be written: {error.strerror}.") from error
        self._journal.add(RESULTS, 0, Results(summarise(world), people_rows(world), final=False))
        self._queue: queue.SimpleQueue[_Item] = queue.SimpleQueue()
        self._framed, self._written, self._synced_at = -1, 0, -math.inf
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()
        world.witness = self
        self.stepped(world.untaken_events)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def sent(self, stamped: Stamped) -> None:
        self._hand_over(stamped)

    def stepped(self, events: Sequence[Event]) -> None:
        for event in events:
            self._hand_over(event)
        if self._world.tick % _FRAME_TICKS == 0:
            self._take_frame()

    def close(self, extra: Mapping[str, object] | None = None) -> None:
        """Ends the recording, once the world has stopped stepping. `extra` joins its summary."""
        world = self._world
        if world.witness is not self:
            return
        world.witness = None
        if self._framed != world.tick:
            self._take_frame()
        self._hand_over(
            Results({**summarise(world), **(extra or {})}, people_rows(world), final=True, whole=world.finished)
        )
        self._thread.join()

    @property
    def is_all_written(self) -> bool:
        """Once closed: whether the disk took everything that it was offered."""
        return not self._journal.unwritten

    def copy_to(self, folder: Path) -> None:
        """Once closed: writes the whole recording within another folder, with what its own disk would not take."""
        try:
            shutil.copytree(self._folder, folder / RECORDING)
            with (folder / RECORDING / JOURNAL).open("ab") as journal:
                journal.write(self._journal.unwritten)
        except OSError as error:
            raise InputError(f"{folder}: cannot be written: {error.strerror or error}.") from error

    def _hand_over(self, item: _Item) -> None:
        if self._thread.is_alive():
            self._queue.put(item)

    def _take_frame(self) -> None:
        world, self._framed = self._world, self._world.tick
        self._hand_over(Frame(world.snapshot(), {} if world.tick % TICKS_PER_SECOND else fates_of(world)))

    def _work(self) -> None:
        try:
            while self._write(self._gather()):
                pass
        except Exception as fault:
            self.trouble = f"A fault in Musterdeck ended the recording: {fault!r}."
        finally:
            with contextlib.suppress(OSError):
                self._journal.close()

    def _gather(self) -> list[_Item]:
        """All up to the next whole second of the world's, or the end, or as much as comes in time."""
        items, deadline = [], time.monotonic() + _LONGEST_WAIT
        with contextlib.suppress(queue.Empty):
            while (left := deadline - time.monotonic()) > 0:
                items.append(item := self._queue.get(timeout=left))
                if isinstance(item, Results) or (isinstance(item, Frame) and item.fates):
                    break
        return items

    def _write(self, items: list[_Item]) -> bool:
        """Whether more is to come."""
        frames = [item for item in items if isinstance(item, Frame)]
        commands = [item for item in items if isinstance(item, Stamped)]
        events = [item for item in items if isinstance(item, Event)]
        ending = [item for item in items if isinstance(item, Results)]
        self._written = frames[-1].snapshot.tick if frames else self._written
        if commands or events:  # first, so that no frame is kept without what led to it
            self._journal.add(HAPPENINGS, self._written, pack_happenings(commands, events))
        if frames:
            self._journal.add(FRAMES, self._written, pack_frames(frames))
        for results in ending:
            self._journal.add(RESULTS, self._written, results)
        self._flush(durably=bool(ending) or time.monotonic() - self._synced_at > _LONGEST_WAIT / 2)
        return not ending

    def _flush(self, durably: bool) -> None:
        try:
            self._journal.flush(durably)
        except OSError as error:
            self.trouble = f"{self._folder}: cannot be written: {error.strerror}. The recording stops short."
        else:
            self.trouble = None
        if durably:
            self._synced_at = time.monotonic()
