"""What waits to be sent. A body moves at frame rate, but the world wants only its latest pose."""

from net import wire
from sim.commands import MoveAvatar, ShowLimbs

_MOST_WAITING = 200


class Outbox:
    """Not safe for threads."""

    def __init__(self) -> None:
        self._waiting: list[wire.FromGuest] = []
        self._poses: dict[type, wire.FromGuest] = {}

    def put(self, message: wire.FromGuest) -> bool:
        """False if there is no room."""
        if is_pose(message):
            assert isinstance(message, wire.Do)
            self._poses[type(message.command)] = message
        elif len(self._waiting) >= _MOST_WAITING:
            return False
        else:
            if isinstance(message, wire.Do):  # a task is judged from where the body stood just then
                self._waiting += self._poses.values()
                self._poses.clear()
            self._waiting.append(message)
        return True

    def take(self, *, poses: bool) -> list[wire.FromGuest]:
        taken, self._waiting = self._waiting, []
        if poses:
            taken += self._poses.values()
            self._poses.clear()
        return taken


def is_pose(message: wire.FromGuest) -> bool:
    return isinstance(message, wire.Do) and isinstance(message.command, MoveAvatar | ShowLimbs)
