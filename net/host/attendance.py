"""Tells the world who is aboard, and holds it still in the lobby and in a pause."""

from net.host.roster import Member, Roster
from sim.commands import Board, Leave, Pause
from sim.feed import Feed

_SENDER = "host"


class Attendance:
    def __init__(self, feed: Feed, roster: Roster, started: bool) -> None:
        self._feed, self._roster = feed, roster
        self.started, self.speed = started, 1.0
        self._paused_by: Member | None = None
        self._hold()

    @property
    def is_paused(self) -> bool:
        return self._paused_by is not None

    @property
    def is_held(self) -> bool:
        return not self.started or self.is_paused

    def start(self) -> None:
        if not self.started:
            self.started = True
            for member in self._roster.members:
                self._board(member)
            self._hold()

    def set_paused(self, paused: bool, by: Member) -> None:
        self._paused_by = by if paused else None
        self._hold()

    def set_speed(self, speed: float) -> None:
        self._feed.set_speed(speed)
        self.speed = speed

    def arrive(self, member: Member) -> None:
        member.state = "present"
        self._board(member)

    def depart(self, member: Member) -> None:
        """An instructor's pause ends with them, or a host with no window would stand still for ever."""
        if member.state == "present" and member.has_boarded and member.avatar is not None:
            self._feed.send(Leave(member.avatar), _SENDER)
        member.state = "away"
        if self._paused_by is member:
            self._feed.send(Pause(False), _SENDER)
            self.set_paused(False, member)

    def _board(self, member: Member) -> None:
        """Not before the start, so that posts can change hands until then."""
        if self.started and member.state == "present" and member.avatar is not None:
            self._feed.send(Board(member.avatar, member.name, member.post), _SENDER)
            member.has_boarded = True

    def _hold(self) -> None:
        self._feed.set_paused(self.is_held)
