"""A team drill from a guest's side. However it ends, the vest is silenced and a summary is written."""

import contextlib
import dataclasses
import functools
import json
import time
from pathlib import Path
from typing import Any, NamedTuple

from files.errors import InputError
from files.output import make_room, write_text
from net.guest import Guest
from net.invitation import Invitation, read_invitation
from sim.results import SUMMARY
from training.debrief.names import PAGE
from vr_app.cli.terminal import progress_bar, tell, tell_if_moved
from vr_app.drill import DRILL_FILES
from vr_app.ending import FAILED, Ending, attempt
from vr_app.interrupts import Interrupts, catch_interrupts
from vr_app.lost_terminal import outliving_the_terminal
from vr_app.seat import Options
from vr_app.team.attending import Attendee, Seen
from vr_app.team.handout import unpack
from vr_app.team.herald import Herald, part_of
from vr_app.team.session import Team
from vr_app.team.witnessed import Witnessed
from vr_app.voice.wishes import VoiceWishes
from vr_app.waiting import Progress

_SHOWN_FOR = 4.0  # s, of the host's reason for refusing something
_QUICK = 2.0  # s, within which joining needs no bar
_LOOK = 0.1  # s between looks for Ctrl-C


class Joining(NamedTuple):
    invitation: Invitation
    name: str
    post: str | None
    voice: VoiceWishes
    sign_in: bytes | None = None


def run_guest(options: Options, joining: Joining) -> int:
    """Gives the program's exit status."""
    invitation = joining.invitation
    _check_folder(options.out, invitation)
    if invitation.role != "trainee" and (joining.post is not None or options.display == "headset"):
        raise InputError(
            f"--post and --display headset are for trainees, and this is an {invitation.role}'s invitation."
        )
    options = dataclasses.replace(options, trainee=invitation.role == "trainee")
    with outliving_the_terminal(), catch_interrupts() as interrupts, contextlib.ExitStack() as stack:
        try:
            attendee = Attendee(stack, options, joining.voice)
            guest = attendee.screen.wait_for(functools.partial(_connect, stack, joining))
            tell_if_moved(make_room(options.out, DRILL_FILES))
            interrupts.defer()
        except KeyboardInterrupt:
            tell("Stopped before joining, so there are no results.")
            return interrupts.status
        visit = _Visit(guest, attendee, interrupts)
        ending = attempt(functools.partial(visit.attend, options.duration), interrupts, options.out)
        ending = Ending(f"{guest.failure} The drill has ended.", FAILED) if guest.failure else ending
        if ending:
            tell(ending.message)
        with interrupts.held():
            stack.close()
            visit.store(options.out)
        if options.enrolment:
            tell("The host has the recording, and so it is the host that files the attempt.")
    return ending.status if ending else 0


def _check_folder(out: Path, invitation: Invitation) -> None:
    try:
        is_the_hosts = out.is_dir() and read_invitation(str(out)).fingerprint == invitation.fingerprint
    except InputError:
        return
    if is_the_hosts and (out / "recording").exists():
        raise InputError(f"{out}: is the host's own folder. Give --out another.")


def _connect(stack: contextlib.ExitStack, joining: Joining, progress: Progress) -> Guest:
    progress.begin(f"Joining {joining.invitation.place}")
    tell(f"{progress.doing}...")
    slow_from = time.monotonic() + _QUICK
    with progress_bar("Fetching the ship") as bar:

        def report(share: float) -> None:
            if progress.interrupted or progress.closed:
                raise KeyboardInterrupt
            if progress.share is not None or (share < 1 and time.monotonic() > slow_from):
                bar(share)
                progress.share = share

        guest = Guest(
            joining.invitation,
            joining.name,
            joining.post,
            recorded=joining.voice.consent,
            sign_in=joining.sign_in,
            progress=report,
            starting=True,
        )
        return stack.enter_context(guest)


class _Visit:
    def __init__(self, guest: Guest, attendee: Attendee, interrupts: Interrupts) -> None:
        self._guest, self._attendee, self._interrupts = guest, attendee, interrupts
        self._team = Team(
            guest.scenario,
            guest.role,
            guest.welcome.member,
            lambda: guest.lobby,
            guest.start,
            guest.choose,
            notice=self._notice,
            remove=guest.remove,
            set_closed=guest.set_closed,
            declare_autopilot=guest.declare_autopilot,
        )
        self._witness, self._herald = Witnessed(guest.scenario, guest.first), Herald(self._team)
        self._trouble: str | None = None
        self._denial = "", 0.0  # and until when it is shown

    def attend(self, duration: float | None) -> None:
        guest, me = self._guest, self._team.me
        how = "are back" if guest.welcome.rejoined else "have joined"
        tell(f"You {how}, {guest.name}, {part_of(me)}." if me else f"You {how}, {guest.name}.")
        if not guest.lobby.started:
            tell("The drill has not started yet.")
        self._attendee.attend(self._team, Seen(guest, self._witness), guest, self._stopped, stay=duration)
        if guest.first.finished:
            self._attendee.screen.wait_for(self._await_results)

    def store(self, folder: Path) -> None:
        """The host's results if they came, or else what this guest saw."""
        guest, witness = self._guest, self._witness
        witness.see(guest.first)
        summary = unpack(guest.results, folder)
        complete = summary is not None
        if summary is None:
            witness.write_people(folder)
            summary = witness.summary()
        summary |= self._attendee.shown
        summary["guest"] = {"name": guest.name, "role": guest.role, "post": self._team.post, "complete": complete}
        if guest.role == "trainee":
            self._put_self_first(summary)
        write_text(folder / SUMMARY, json.dumps(summary, indent=2) + "\n")
        counts = "Of {people} people, {evacuated} evacuated, {dead} dead and {remaining} remaining".format_map(summary)
        print("{} after {}:{:02}.".format(counts, *divmod(round(summary["simulated_time"]), 60)))
        if not complete:
            tell("That is as far as you saw. The whole results, the recording and the debrief are the host's.")
        elif (folder / PAGE).is_file():
            tell(f"The debrief is {folder / PAGE}.")
        tell(f"The results are in {folder}.")

    def _put_self_first(self, summary: dict[str, Any]) -> None:
        """`trainee` is the guest's own fate, as in a drill alone."""
        summary.pop("other_trainees", None)
        name, fates = self._guest.name, summary.get("trainees")
        own = (
            [each for each in fates if isinstance(each, dict) and each.get("name") == name]
            if isinstance(fates, list)
            else []
        )
        summary["trainee"] = own[0] if own else {"name": name, **self._witness.own_fate()}

    def _stopped(self) -> bool:
        guest = self._guest
        self._herald.tell_changes()
        if self._attendee.has_started:
            guest.note_started()
        for reason in guest.denials():
            tell(reason)
            self._denial = reason, time.monotonic() + _SHOWN_FOR
        if (trouble := guest.trouble) != self._trouble and not guest.ended:
            tell(trouble or "The host is in touch again.")
            self._trouble = trouble
        return guest.ended or self._interrupts.received()

    def _notice(self) -> str:
        reason, until = self._denial
        return self._trouble or (reason if time.monotonic() < until else "")

    def _await_results(self, progress: Progress) -> None:
        progress.begin("Waiting for the host's debrief")
        tell(f"The drill is over. {progress.doing}...")
        while not (self._interrupts.received() or progress.closed or self._guest.wait_until_ended(_LOOK)):
            pass
