"""A team drill from the host's side: the one true world, its recording, and the one debrief that all are given."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from files.errors import InputError
from files.output import make_room
from net.host import Host, SignIn
from net.host.address import listen_at
from net.host.gate import RefusedError
from net.host.roster import Roster
from net.invitation import Invitation, write_invitation
from net.voice.packets import Heard
from net.voice.record import VoiceRecorder
from net.voice.rules import heard_as
from net.wire import ROLES, Role
from sim.results import describe
from sim.scenario.model import Scenario
from sim.worker import Worker
from training.recording import RECORDING
from training.recording.folder import note_autopilot
from vr_app.cli.terminal import tell, tell_if_moved
from vr_app.debriefing import debrief_drill
from vr_app.drill import DRILL_FILES, SPARE, AbandonedError, board, file_attempts, write_up
from vr_app.ending import UNWRITTEN, attempt, exit_status
from vr_app.interrupts import Interrupts, catch_interrupts
from vr_app.lost_terminal import outliving_the_terminal
from vr_app.seat import Options
from vr_app.team.attending import Attendee, Seen
from vr_app.team.handout import pack
from vr_app.team.herald import Herald
from vr_app.team.session import Team
from vr_app.team.witnessed import Witnessed
from vr_app.voice.wishes import VoiceWishes

# The trainees' is written last, so that a script which waits for it finds them all.
INVITATION_FILES: dict[Role, str] = {
    "instructor": "instructor-invitation.txt",
    "observer": "observer-invitation.txt",
    "trainee": "invitation.txt",
}


class Hosting(NamedTuple):
    listen: str
    places: int
    wait_for: int | None  # guests, whose coming starts the drill
    name: str
    post: str | None
    voice: VoiceWishes
    sign_in: SignIn | None = None


def run_host(scenario: Scenario, options: Options, hosting: Hosting) -> int:
    """Gives the program's exit status."""
    _check(scenario, hosting)
    with outliving_the_terminal(), catch_interrupts() as interrupts, contextlib.ExitStack() as stack:
        try:
            attendee = Attendee(stack, options, hosting.voice)
            tell_if_moved(make_room(options.out, (*DRILL_FILES, *INVITATION_FILES.values())))
            boarding = functools.partial(board, stack, scenario, options, (hosting.places, SPARE), team=True)
            world, recorder = attendee.screen.wait_for(boarding)
            interrupts.defer()
        except KeyboardInterrupt:
            tell(f"{interrupts.message} It had not begun, so there are no results.")
            return interrupts.status
        except AbandonedError:
            tell("The window was closed. The drill had not begun, so there are no results.")
            return 0
        worker = Worker(world)
        host = Host(
            worker,
            world.scenario,
            listen=hosting.listen,
            plays=options.trainee,
            name=hosting.name,
            post=hosting.post,
            recorded=hosting.voice.consent,
            sign_in=hosting.sign_in,
        )
        stack.enter_context(host)
        try:
            with worker, _recording_voices(host, options.out / RECORDING):
                lead = functools.partial(_lead, host, world.scenario, attendee, options, hosting, interrupts)
                if ending := attempt(lead, interrupts, options.out):
                    tell(ending.message)
                host.set_paused(True)  # which silences the guests' vests while the results are written
        finally:
            with interrupts.held():
                writing = functools.partial(write_up, world, recorder, options.out, attendee.shown)
                stored = attendee.screen.wait_for(writing)
        noted = _note_autopilots(host, stored.folder)
        known = _known(host, options)
        print(describe(stored.summary))
        attendee.screen.wait_for(functools.partial(debrief_drill, stored.folder, interrupts.received))
        with contextlib.suppress(KeyboardInterrupt):
            host.finish(pack(stored.folder))
        filed = noted and file_attempts(options, attendee.screen, stored.folder, known)
        tell(f"The results are in {stored.folder}.")
    return exit_status(ending, interrupts) if stored.as_asked and filed else UNWRITTEN


def _note_autopilots(host: Host, folder: Path) -> bool:
    try:
        if avatars := host.autopiloted:
            note_autopilot(folder / RECORDING, avatars)
    except InputError as error:
        tell(f"The recording does not say whom an autopilot played, so no attempt is filed. {error}")
        return False
    return True


def _known(host: Host, options: Options) -> dict[str, str]:
    """The ids of those who have proved who they are, by their names in the drill."""
    person = options.enrolment.person if options.enrolment else None
    return host.signed_in_trainees() | ({host.lobby.members[0].name: person.id} if person else {})


def _check(scenario: Scenario, hosting: Hosting) -> None:
    """What the Host would refuse must show before the passengers are boarded, or earlier results are moved."""
    listen_at(hosting.listen)[0].close()
    try:
        Roster([post.name for post in scenario.posts], hosting.places).enrol("trainee", hosting.name, hosting.post)
    except RefusedError as refused:
        raise InputError(f"--post: {refused}") from refused


@contextlib.contextmanager
def _recording_voices(host: Host, folder: Path) -> Iterator[None]:
    def record(heard: Heard) -> None:
        reading = host.latest
        way = heard_as(reading.latest, heard.avatar, None, heard.said.channel)
        if way and not reading.paused:  # a replay has no time for what is said in a pause
            recorder.add(heard.on(way), reading.time)

    with VoiceRecorder(folder) as recorder:
        host.on_speech = record
        try:
            yield
        finally:
            host.on_speech = None
    if recorder.trouble:
        tell(f"Some speech was not recorded. {recorder.trouble}")


def _lead(
    host: Host, scenario: Scenario, attendee: Attendee, options: Options, hosting: Hosting, interrupts: Interrupts
) -> None:
    invitations = dict(zip(ROLES, host.invitations, strict=True))
    role: Role = "trainee" if options.trainee else "instructor"
    team = Team(
        scenario,
        role,
        host.lobby.members[0].number,
        lambda: host.lobby,
        host.start,
        host.choose,
        invitations,
        remove=host.remove,
        set_closed=host.set_closed,
        declare_autopilot=host.declare_autopilot,
    )
    _invite(invitations, options.out)
    herald = Herald(team)
    if hosting.wait_for:
        tell(f"The drill starts when the guests number {hosting.wait_for}.")

    def stopped() -> bool:
        herald.tell_changes()
        waiting = not host.lobby.started and hosting.wait_for is not None
        if waiting and sum(member.state == "present" for member in host.lobby.members) > (hosting.wait_for or 0):
            host.start()
        return interrupts.received()

    unattended = hosting.wait_for is None and not attendee.screen.exists
    when_ready: Callable[[], None] = host.start if unattended else lambda: None
    attendee.attend(team, Seen(host, Witnessed(scenario, host.read().latest)), host, stopped, when_ready=when_ready)


def _invite(invitations: dict[Role, Invitation], folder: Path) -> None:
    for role, name in INVITATION_FILES.items():
        write_invitation(folder / name, invitations[role])
    invitation = invitations["trainee"]
    command = (
        f"musterdeck join {folder / INVITATION_FILES['trainee']}{' --sign-in ID' if invitation.needs_sign_in else ''}"
    )
    tell(f"Hosting at {invitation.place}. Trainees join with: {command}")
    tell(f"Beside it are {INVITATION_FILES['instructor']} and {INVITATION_FILES['observer']}.")
    if invitation.address in ("127.0.0.1", "::1"):
        tell("Only this computer can join. --listen 0.0.0.0 lets others.")
