"""One member's time in a team drill, the host's or a guest's: the lobby, their own part, and the wait for the rest."""

import contextlib
import dataclasses
import math
import time
from collections.abc import Callable

from files.cache import cached
from input.body import Body
from net.voice.packets import Line
from sim.commands import Command
from sim.feed import Feed, Reading
from sim.hazard.shown import ShownSmoke
from sim.ship.walls import build_walls
from sim.snapshot import PersonState
from vr_app.cli.terminal import tell
from vr_app.display import ClosedError, Display
from vr_app.display_choice import open_display
from vr_app.drill import last_moment
from vr_app.lesson_pilot import Ground, autopilot_for
from vr_app.seat import Options, Player, Seat
from vr_app.start_up import making_what_lasts, showing_compilation
from vr_app.station.listening import listening
from vr_app.team.screen import Screen
from vr_app.team.session import Team, TeamSession
from vr_app.team.witnessed import Witnessed
from vr_app.voice.intercom import Intercom, open_intercom
from vr_app.voice.wishes import VoiceWishes

_BEAT = 0.1  # s between readings while nothing is drawn


class Seen:
    """A Feed that shows each reading to a witness."""

    def __init__(self, feed: Feed, witness: Witnessed) -> None:
        self._feed, self.witness = feed, witness

    def send(self, command: Command, sender: str) -> None:
        self._feed.send(command, sender)

    def set_paused(self, paused: bool) -> None:
        self._feed.set_paused(paused)

    def set_speed(self, speed: float) -> None:
        self._feed.set_speed(speed)

    def read(self) -> Reading:
        self.witness.see((reading := self._feed.read()).latest)
        return reading


class Attendee:
    """Made before anyone is joined, so that a vest or a screen that cannot be had troubles nobody else."""

    def __init__(self, devices: contextlib.ExitStack, options: Options, voice: VoiceWishes) -> None:
        self._options = options
        self._preferences = devices.enter_context(contextlib.closing(options.preferences()))
        spec = options.vest if options.trainee else "off"
        self._vest = devices.enter_context(options.wearer.put_on(spec, enrolment=options.enrolment))
        self.screen = devices.enter_context(contextlib.closing(Screen(options)))
        self._voice = dataclasses.replace(
            voice, microphone=voice.microphone or ("auto" if self.screen.exists else "off")
        )
        self._shown: Display | None = None
        self._until = math.inf

    @property
    def shown(self) -> dict[str, object]:
        """For the summary."""
        return {
            "display": self._shown.name if self._shown else "none",
            "frames": self._shown.frames if self._shown else 0,
        }

    @property
    def has_started(self) -> bool:
        """Whether the ship has been drawn, for which shaders are compiled, or else never will be."""
        return self._shown.frames > 1 if self._shown else not (self._options.trainee or self.screen.exists)

    def attend(
        self,
        team: Team,
        feed: Seen,
        line: Line,
        stopped: Callable[[], bool],
        *,
        stay: float | None = None,
        when_ready: Callable[[], None] = lambda: None,
    ) -> None:
        """Until the drill is over, `stopped` says so, or they have stayed so many simulated seconds."""

        def over() -> bool:
            latest = feed.witness.latest
            return stopped() or latest.finished or latest.time >= self._until

        def begin() -> None:
            when_ready()
            self._until = min(self._until, feed.read().latest.time + (math.inf if stay is None else stay))

        if self._options.autopilot:  # at once, as a short drill may be over before a display is open
            team.declare_autopilot()
        layout = team.scenario.layout
        with (
            ShownSmoke(layout, team.scenario.videos) as smoke,
            open_intercom(line, feed, layout, team.role, self._voice, tell) as self._intercom,
        ):
            if team.role == "trainee":
                ground = self._get_ready(team, feed)
                self.screen.wait_in_lobby(team, over)
                self.screen.close()
                if not over():
                    self._play(team, feed, smoke, ground, over, begin)
                if not over():
                    sooner = "ends it for all" if team.invitations else "leaves without it"
                    tell(f"Your part is over. The debrief follows when the team is done. Ctrl-C {sooner}.")
            else:
                self.screen.wait_in_lobby(team, over)
                begin()
            if not over():
                self._watch(team, feed, smoke, over)

    def _get_ready(self, team: Team, feed: Feed) -> Ground:
        """What is slow on a first run is done before the start, if there is time."""
        layout = team.scenario.layout
        with making_what_lasts(), showing_compilation():
            ground = Ground(team.scenario, cached(layout.ship, build_walls, layout))
            Body(layout, ground.walls, feed.read().latest)
        return ground

    def _play(
        self,
        team: Team,
        feed: Seen,
        smoke: ShownSmoke,
        ground: Ground,
        over: Callable[[], bool],
        begin: Callable[[], None],
    ) -> None:
        # The station beside a headset would show a guest what the lesson leaves to be found out.
        options = dataclasses.replace(self._options, mirror=self._options.mirror and team.leads)
        with contextlib.ExitStack() as stack:
            with making_what_lasts():
                self._shown = display = open_display(
                    stack, options.display, team.scenario, tell, mirror=options.mirror, quality=options.quality
                )
            seat = Seat(options, display, self._vest, self._preferences)
            if seat.is_automatic:
                team.declare_autopilot()
            begin()
            if seat.is_automatic:
                _idle(feed, lambda: over() or _is_aboard(feed))
            while not over() and _take_part(team, feed, seat, smoke, ground, self._until, over, self._intercom):
                tell("You have been given another post.")

    def _watch(self, team: Team, feed: Seen, smoke: ShownSmoke, over: Callable[[], bool]) -> None:
        if (station := self.screen.open()) is None:
            self._intercom.stand_by(feed.read().latest)
            _idle(feed, over)
            return
        self._shown = self._shown or station
        session = TeamSession(team, feed, feed.read().latest)
        tell("The drill has begun at the station." if team.role != "trainee" else "You can watch them at the station.")
        session.intercom = self._intercom
        with station.supervising(session), listening(session, self._intercom.hearing, self._preferences.now.volume):
            station.watch(session, smoke, over)
        if session.ended:
            raise ClosedError("The drill was ended at the station." if team.invitations else "You have left the drill.")


def _take_part(
    team: Team,
    feed: Seen,
    seat: Seat,
    smoke: ShownSmoke,
    ground: Ground,
    until: float,
    over: Callable[[], bool],
    intercom: Intercom,
) -> bool:
    """Whether it must begin again with a new briefing, because the post changed before the start."""
    post, first = team.post, feed.read().latest
    session = TeamSession(team, feed, first)
    autopilot = autopilot_for(ground._replace(scenario=session.scenario), first) if seat.is_automatic else None
    body = Body(team.scenario.layout, ground.walls, first)
    player = Player(body, autopilot, min(until, last_moment(team.scenario)), advance=None, intercom=intercom)
    seat.play(session, smoke, player, lambda: over() or team.post != post)
    return team.post != post


def _is_aboard(feed: Seen) -> bool:
    own = feed.witness.latest.avatars[0]
    return own.state != PersonState.ABSENT and not own.away


def _idle(feed: Feed, until: Callable[[], bool]) -> None:
    feed.read()
    while not until():
        time.sleep(_BEAT)
        feed.read()
