"""Keeps a body in step with a team's world, which may run slower than the trainee's clock.

The host allows a body only so many metres for each second of the world. So the body may get a little ahead of the
world, as in a stall of the network, and beyond that it slows to the world's pace.
"""

from sim.feed import Reading

_FREE_LEAD, _MOST_LEAD = 2.0, 2.5  # s ahead of the world at which the body begins to slow, and at which it stands
_REPAID = 1.05  # s of lead for each of the world's, so that the allowance for a stall comes back


class Tempo:
    def __init__(self) -> None:
        self._lead, self._world_time = 0.0, 0.0

    def seconds(self, reading: Reading, frame_seconds: float) -> float:
        """For how much of this frame the body may move. To be asked once in every frame."""
        passed, self._world_time = max(reading.time - self._world_time, 0.0), reading.time
        self._lead = max(self._lead - _REPAID * passed, 0.0)
        room = 0.0 if reading.paused else _MOST_LEAD - self._lead
        seconds = min(frame_seconds * min(room / (_MOST_LEAD - _FREE_LEAD), 1.0), room)
        self._lead += seconds
        return seconds
