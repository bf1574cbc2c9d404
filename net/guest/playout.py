"""The jitter buffer: turns frames that come unevenly into a clock that runs evenly.

The moment shown trails the newest frame by a cushion. The clock runs a little fast or slow to keep that cushion, eases
to a halt when frames run out, and hurries after a stall. It never runs backwards, and jumps only after a long absence.
"""

import dataclasses
import math
from collections import deque
from collections.abc import Iterable

from net.frames import FRAMES_PER_SECOND
from sim.feed import Reading
from sim.snapshot import Event, Snapshot

FASTEST = 1.5  # times the world's own speed, while catching up

# In seconds of the wall clock.
_INTERVAL = 1 / FRAMES_PER_SECOND
_CUSHION = _INTERVAL + 0.12
_STEERING = 0.5  # in which an error of the cushion would be made good
_SMOOTHING = 0.15  # in which the rate follows that wish
_BRAKING = 0.04  # the clock halves its distance to the newest frame in about this time, and no faster
_MOST_BEHIND = 4.0
_WIDEST_GAP = 1.0  # between two frames; over a wider one people would glide through walls

_MOST_FRAMES, _MOST_PEOPLE_KEPT = 60, 2_000_000  # the second over all frames
_MOST_EVENTS = 5000


class Playout:
    """`now` is any steady clock, in seconds. Not safe for threads."""

    def __init__(self, first: Snapshot, now: float) -> None:
        most = min(_MOST_FRAMES, max(_MOST_PEOPLE_KEPT // max(len(first.people.state), 1), 4))
        self._frames = deque([first], maxlen=most)
        self._events: deque[tuple[float, Event]] = deque(maxlen=_MOST_EVENTS)  # each with the time when it is due
        self._shown, self._rate = first.time, 0.0
        self._arrived = now
        self._read_at: float | None = None
        self._speed, self._paused, self._closed = 1.0, False, False

    @property
    def newest(self) -> Snapshot:
        return self._frames[-1]

    def add(self, snapshot: Snapshot, now: float, *, paused: bool = False, speed: float = 1.0) -> None:
        """Its tick is no earlier than the newest's."""
        if snapshot.vests_stopped != self.newest.vests_stopped:  # which must not wait its turn
            for index, frame in enumerate(list(self._frames)):
                self._frames[index] = dataclasses.replace(frame, vests_stopped=snapshot.vests_stopped)
        if snapshot.tick == self.newest.tick:
            self._frames[-1] = snapshot
        else:
            if snapshot.time - self.newest.time > _WIDEST_GAP * max(speed, self._speed, 1.0):
                self._frames.clear()
            self._frames.append(snapshot)
            self._arrived = now
        self._speed, self._paused = speed, paused

    def hasten_own_avatar(self) -> None:
        """Shows avatar 0 as the newest frame has it. The host refuses a body's steps until it heeds being moved."""
        own = self.newest.avatars[0]
        for index, frame in enumerate(list(self._frames)):
            self._frames[index] = dataclasses.replace(frame, avatars=(own, *frame.avatars[1:]))

    def tell(self, events: Iterable[Event]) -> None:
        latest = self.newest.time + _CUSHION * self._speed
        self._events.extend((min(event.time, latest), event) for event in events)

    def close(self) -> None:
        """No more will come."""
        self._closed = True

    def read(self, now: float) -> Reading:
        still = self._paused or self._closed or self.newest.finished
        self._run_clock(now, still=still)
        frames = self._frames
        while len(frames) > 2 and frames[1].time < self._shown:
            frames.popleft()
        previous, latest = frames[0], frames[min(1, len(frames) - 1)]
        span = latest.time - previous.time
        blend = min(max((self._shown - previous.time) / span, 0.0), 1.0) if span else 1.0
        due = math.inf if still and latest is self.newest else latest.time
        events = []
        while self._events and self._events[0][0] <= due:
            events.append(self._events.popleft()[1])
        return Reading(previous, latest, blend, tuple(events), self._paused)

    def _run_clock(self, now: float, *, still: bool) -> None:
        before, self._read_at = self._read_at, now
        end, speed = self.newest.time, self._speed
        if before is None or end - self._shown > _MOST_BEHIND * max(speed, 1.0):
            self._shown, self._rate = max(self._shown, end - _CUSHION * speed), 1.0
        else:
            seconds, lead = now - before, (end - self._shown) / speed
            cushion = lead + min(now - self._arrived, _INTERVAL)  # as if frames trickled in, and did not come in steps
            wish = min(max(1 + (cushion - _CUSHION) / _STEERING, 1.0 if still else 0.0), FASTEST)
            self._rate += (wish - self._rate) * -math.expm1(-seconds / _SMOOTHING)
            if not still:
                self._rate = min(self._rate, lead / _BRAKING)
            self._shown += self._rate * speed * seconds
        self._shown = min(max(self._shown, self._frames[0].time), end)
