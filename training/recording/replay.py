"""The Feed that plays a recording."""

import bisect
import time

from sim.commands import Command
from sim.feed import Reading
from training.recording.reader import Recording


class ReplayFeed:
    """For one thread. A paced clock follows the wall clock; an unpaced one moves only by `advance`."""

    def __init__(self, recording: Recording, paced: bool = True) -> None:
        self.recording, self._paced = recording, paced
        self.speed, self.paused = 1.0, False
        self._clock, self._clock_read_at = 0.0, time.perf_counter()
        self._times = [event.time for event in recording.events]
        self._told = 0  # of the events

    @property
    def time(self) -> float:
        """The moment to show. It stops at the recording's end."""
        self._wind_on()
        return self._clock

    def send(self, command: Command, sender: str) -> None:
        """The past cannot be changed, so this does nothing."""

    def set_paused(self, paused: bool) -> None:
        self._wind_on()
        self.paused = paused

    def set_speed(self, speed: float) -> None:
        if not speed > 0:
            raise ValueError(f"the speed must be above 0, not {speed}")
        self._wind_on()
        self.speed = speed

    def seek(self, time: float) -> None:
        """Goes to the nearest moment that there is. The events that it jumps over are not told."""
        self._wind_on()
        self._clock = min(max(0.0, time), self.recording.duration)
        self._told = bisect.bisect_left(self._times, self._clock)

    def advance(self, seconds: float) -> None:
        self._clock = min(self._clock + seconds, self.recording.duration)

    def read(self) -> Reading:
        now = self.time
        previous, latest = self.recording.around(now)
        span = latest.time - previous.time
        told, self._told = self._told, bisect.bisect_right(self._times, now)
        blend = min(max((now - previous.time) / span, 0.0), 1.0) if span else 1.0
        return Reading(previous, latest, blend, self.recording.events[told : self._told])

    def _wind_on(self) -> None:
        wall = time.perf_counter()
        if self._paced and not self.paused:
            self.advance((wall - self._clock_read_at) * self.speed)
        self._clock_read_at = wall
