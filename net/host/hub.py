"""The host's side of the protocol, once a guest is admitted. Messages and the time come in; links hold what goes out.

Nothing here waits for a guest. Whatever one sends ends in a command that has been checked, a Denied, or its dismissal.
"""

from collections.abc import Callable, Sequence
from typing import Any

from net import wire
from net.bundle import Bundle
from net.frames import FrameEncoder
from net.host.attendance import Attendance
from net.host.bounds import Bounds
from net.host.gate import RefusedError
from net.host.link import Link
from net.host.rights import DeniedError, permit
from net.host.roster import Member, Roster
from net.voice.packets import Heard, Said
from net.voice.rules import heard_as, may_speak
from sim.commands import Command, MoveAvatar, ShowLimbs, Transmit
from sim.feed import Feed
from sim.scenario.model import Scenario
from sim.snapshot import Event, Note, Snapshot

SPEEDS = (0.01, 100.0)  # the least and the most that a guest may set

_STILL_INTERVAL = 0.5  # s between the frames of a world in which nothing changes
_FETCHES_OF_EACH = 3  # times that one connection may fetch the files
_REMOVED = wire.Refusal("removed", "An instructor has removed you from this drill.")


class Hub:
    """For one thread at a time."""

    def __init__(self, feed: Feed, scenario: Scenario, first: Snapshot, started: bool) -> None:
        self._feed, self._snapshot, self._places = feed, first, len(first.avatars)
        self._bundle, self._bounds, self._encoder = Bundle(scenario), Bounds(scenario, self._places), FrameEncoder()
        self._fetchable = _FETCHES_OF_EACH * sum(file.size for file in self._bundle.manifest.files)
        self._autopilots: set[Member] = set()
        self.roster = Roster([post.name for post in scenario.posts], self._places)
        self.attendance = Attendance(feed, self.roster, started)
        self.on_speech: Callable[[Member, Said], None] = lambda member, said: None
        self.is_over = self.is_closed = False
        self._links: list[Link] = []
        self._told_lobby: wire.Lobby | None = None
        self._framed: tuple[Snapshot | None, bool, float, float] = None, False, 1.0, 0.0  # paused, speed, and when

    @property
    def lobby(self) -> wire.Lobby:
        return wire.Lobby(self.roster.listed(), self.attendance.started, self.is_closed, self._speed)

    @property
    def _speed(self) -> float:
        return min(self.attendance.speed, 1000.0)  # the most that the wire carries

    def admit(
        self, hello: wire.Hello, role: wire.Role, now: float, wake: Callable[[], None], person: str | None = None
    ) -> Link:
        """Of a guest who has passed the gate, and perhaps signed in as `person`. Raises RefusedError."""
        if self.is_over:
            raise RefusedError("over", "The drill is over.")
        known = self.roster.holder_of(hello.token, role) or self.roster.signed_in_as(person, role)
        if self.roster.was_removed(hello.token, person):
            raise RefusedError(_REMOVED.kind, _REMOVED.reason)
        if self.is_closed and not known:
            raise RefusedError("closed", "The drill is closed to newcomers. Ask an instructor to open it.")
        if known and not known.allowances.take("return", now):
            raise RefusedError("busy", "You have come back too often. Try again in a moment.")
        for earlier in [link for link in self._links if link.member is known]:
            self.drop(earlier, wire.Refusal("replaced", "You have joined this drill again from somewhere else."))
        member = known or self.roster.enrol(role, hello.name, hello.post)
        member.state, member.recorded, member.person = "loading", hello.recorded, member.person or person
        self._links.append(link := Link(member, now, wake))
        who = member.number, role, member.name, member.avatar
        link.put(wire.Welcome(*who, self._places, member.token, self._bundle.manifest, rejoined=known is not None))
        return link

    def receive(self, link: Link, data: bytes | str, now: float) -> None:
        if link.is_closed:
            return
        link.note_life()
        try:
            if not link.member.allowances.take("message", now):
                raise wire.WireError("there are too many")
            self._heed(link, wire.decode_from_guest(data), now)
        except wire.WireError as error:
            self.drop(link, wire.Refusal("misbehaved", f"The host cannot take your messages: {str(error)[:200]}."))
        except (DeniedError, RefusedError) as error:
            if link.member.allowances.take("denial", now):
                link.put(wire.Denied(str(error)))

    def drop(self, link: Link, refusal: wire.Refusal | None = None) -> None:
        if link in self._links:
            self._links.remove(link)
            link.close(refusal)
            for channel in sorted(link.channels):
                self._feed.send(Transmit(link.member.avatar, channel, on=False), link.member.role)
            self.attendance.depart(link.member)

    def beat(self, snapshot: Snapshot, events: Sequence[Event], now: float) -> None:
        """Takes the world as it is, and all that has happened since the last beat."""
        self._snapshot = snapshot
        for link in list(self._links):
            if link.is_silent(now):
                self.drop(link, wire.Refusal("slow", f"The host heard nothing from you for {link.most_silence:g} s."))
            elif link.is_swamped:
                self.drop(link, wire.Refusal("slow", "Your connection cannot keep up with the drill."))
        ready = [link for link in self._links if link.is_ready]
        if (lobby := self.lobby) != self._told_lobby:
            self._told_lobby = lobby
            for link in ready:
                link.put(lobby, "lobby")
        self._send_frame(ready, now)
        for link in ready:
            if theirs := [event for event in events if _is_for(link.member, event)]:
                link.put(wire.Events.of(theirs))

    def speak(self, speaker: Member, said: Said) -> None:
        if speaker.role == "observer" or not may_speak(self._snapshot, speaker.avatar, said.channel):
            return
        speaker.recorded = said.consent
        self.on_speech(speaker, said)
        for link in self._links:
            if link.is_ready and (heard := self.heard_by(link.member, speaker, said)):
                link.put(wire.Relayed(heard), "speech")

    def heard_by(self, listener: Member, speaker: Member, said: Said) -> Heard | None:
        if listener is speaker or not (way := heard_as(self._snapshot, speaker.avatar, listener.avatar, said.channel)):
            return None
        return Heard(speaker.number, speaker.name, speaker.avatar, Said(way, said.sequence, said.opus, said.consent))

    def choose(self, number: int, post: str | None) -> None:
        """Raises RefusedError."""
        self.roster.assign(self.roster.numbered(number), post)

    def remove(self, number: int) -> None:
        """Raises RefusedError."""
        member = self.roster.numbered(number)
        links = [link for link in self._links if link.member is member]
        if not links and member.state != "away":  # only the host is here with no connection
            raise RefusedError("post", "The host cannot be removed.")
        for link in links:
            self.drop(link, _REMOVED)
        self.roster.remove(member)

    def declare_autopilot(self, member: Member) -> None:
        # Those who came and went without boarding are let go, or the set could grow without end.
        self._autopilots = {each for each in self._autopilots if each.has_boarded or each in self.roster.members}
        self._autopilots.add(member)

    @property
    def autopiloted(self) -> frozenset[int]:
        """Avatars. That of a member who never boarded may have gone to another."""
        return frozenset(each.avatar for each in self._autopilots if each.has_boarded and each.avatar is not None)

    def finish(self, results: dict[str, Any]) -> None:
        last_word = wire.encode(wire.End(results))
        if len(last_word) > wire.MOST_HOST_BYTES:
            last_word = wire.encode(wire.Refusal("over", "The drill is over. Its results are too large to send."))
        self.is_over, links, self._links = True, self._links, []
        for link in links:
            link.put(last_word)
            link.close()

    def _heed(self, link: Link, message: wire.FromGuest, now: float) -> None:
        match message:
            case wire.Ping():
                link.is_starting = message.starting
                link.put(wire.Pong(message.sent), "pong")
            case wire.Goodbye():
                self.drop(link)
                self.roster.forget(link.member)
            case wire.Fetch():
                self._send_chunk(link, message)
            case wire.Ready() if not link.is_ready:
                link.is_ready = True
                self.attendance.arrive(link.member)
                link.put(self.lobby, "lobby")
            case wire.Hello() | wire.Ready():
                raise wire.WireError(f"{type(message).__name__} came twice")
            case _ if not link.is_ready:
                raise DeniedError("You have not said that you are ready.")
            case wire.Autopilot():
                self.declare_autopilot(link.member)
            case wire.Do():
                self._command(link, message.command, now)
            case wire.Speech():
                if link.member.allowances.take("speech", now):
                    self.speak(link.member, message.said)
            case _:
                self._request(link, message, now)

    def _command(self, link: Link, command: Command, now: float) -> None:
        member, is_pose = link.member, isinstance(command, MoveAvatar | ShowLimbs)
        lets_go = isinstance(command, Transmit) and not command.on  # or the key would stay down
        kind = "pose" if is_pose else "deed" if member.role == "trainee" else "intervention"
        if not lets_go and not member.allowances.take(kind, now):
            if is_pose:  # the next will do as well
                return
            raise DeniedError("You are sending commands too fast.")
        self._bounds.check(command)
        command = permit(command, member.role, member.avatar, self._snapshot)
        if is_pose and self.attendance.is_held:
            return
        if member.role == "trainee" and not member.has_boarded:
            raise DeniedError("The drill has not started.")
        if isinstance(command, Transmit):
            if command.on == (command.channel in link.channels):
                return
            link.channels ^= {command.channel}
        self._feed.send(command, member.role)

    def _request(self, link: Link, message: wire.Request, now: float) -> None:
        member = link.member
        for_oneself = isinstance(message, wire.Choose) and message.member in (None, member.number)
        if member.role != "instructor" and not for_oneself:
            raise DeniedError(f"{type(message).__name__} is not for {member.role}s to send.")
        if message == wire.SetPaused(self.attendance.is_paused):  # a station asks in each frame until it sees the pause
            return
        if not member.allowances.take("request", now):
            raise DeniedError("You are sending requests too fast.")
        match message:
            case wire.Choose():
                self.choose(member.number if message.member is None else message.member, message.post)
            case wire.Remove():
                self.remove(message.member)
            case wire.SetClosed():
                self.is_closed = message.closed
            case wire.Start():
                self.attendance.start()
            case wire.SetPaused():
                self.attendance.set_paused(message.paused, member)
            case wire.SetSpeed():
                if not SPEEDS[0] <= message.speed <= SPEEDS[1]:
                    raise DeniedError(f"The speed must be from {SPEEDS[0]:g} to {SPEEDS[1]:g}.")
                self.attendance.set_speed(message.speed)

    def _send_chunk(self, link: Link, fetch: wire.Fetch) -> None:
        if link.holds("chunk") >= wire.MOST_FETCHES or link.fetched > self._fetchable:
            raise wire.WireError("they ask for too much of the files")
        try:
            data = self._bundle.chunk(fetch.digest, fetch.offset, wire.CHUNK_BYTES)
        except (KeyError, ValueError, OverflowError) as error:
            raise wire.WireError("they ask for a file that is not on offer") from error
        except OSError as error:
            self.drop(link, wire.Refusal("files", f"The host cannot read one of its files: {error.strerror}."))
        else:
            link.fetched += len(data)
            link.put(wire.Chunk(fetch.digest, fetch.offset, data), "chunk")

    def _send_frame(self, links: Sequence[Link], now: float) -> None:
        """A guest who has not yet taken the last frame gets this one in its place, and so needs it whole."""
        paused, speed = self.attendance.is_held, self._speed
        shown, was_paused, old_speed, then = self._framed
        is_stale = shown is self._snapshot and (was_paused, old_speed) == (paused, speed)
        if all(link.has_frames for link in links) and (not links or (is_stale and now - then < _STILL_INTERVAL)):
            return
        self._framed, frame = (self._snapshot, paused, speed, now), self._encoder.encode(self._snapshot)
        for link in links:
            follows = link.has_frames and not link.holds("frame")
            link.put(wire.Frame(frame.change if follows else frame.whole, paused, speed), "frame")
            link.has_frames = True


def _is_for(member: Member, event: Event) -> bool:
    """A trainee is sent neither the instructors' bookmarks nor what they say to another."""
    if member.role != "trainee" or not isinstance(event, Note):
        return True
    return event.kind == "message" and event.avatar in (None, member.avatar)
