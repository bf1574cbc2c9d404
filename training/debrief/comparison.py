"""The same drill with a bot in the first trainee's place, and no other trainee."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from sim.clock import TICKS_PER_SECOND
from sim.commands import Bookmark, Message, Pause, PlaceAvatar, StopVests, Transmit
from sim.scenario.model import Scenario, TimedCommand, TraineeStart
from training.assessment import Assessment, assess
from training.bots.rehearsal import rehearse
from training.log import DrillLog

_INSTRUCTOR = "instructor"  # as a sender
_TO_THE_PERSON = Bookmark | Message | Pause | StopVests | Transmit  # these change nothing aboard


class BotRun(NamedTuple):
    log: DrillLog
    assessment: Assessment


def is_comparable(log: DrillLog) -> bool:
    """The bot plays the scenario's own trainee, whose post the first of a team need not hold."""
    return bool(log.trainees) and log.post_of(0) is log.scenario.post


def run_bot(log: DrillLog, give_up: Callable[[], bool]) -> BotRun | None:
    """It stops where the drill did only if the trainee was stopped there too. None if it gave up before that time."""
    end = log.snapshots[-1]
    had_all_the_time = log.whole or log.has_finished(0)
    played = rehearse(_as_it_was_played(log), until=None if had_all_the_time else end.time, stop=give_up)
    last = played.snapshots[-1]
    if last.tick < end.tick and not last.finished:
        return None
    return BotRun(played, assess(played, in_team=len(log.trainees) > 1))


def _as_it_was_played(log: DrillLog) -> Scenario:
    """With the instructor's interventions as events, and its full time, so that being stopped is no time-out."""
    scenario, first = log.scenario, log.snapshots[0]
    added = [
        TimedCommand(stamped.tick / TICKS_PER_SECOND, stamped.command)
        for stamped in log.commands
        if stamped.sender == _INSTRUCTOR and not isinstance(stamped.command, _TO_THE_PERSON)
        if not (isinstance(stamped.command, PlaceAvatar) and stamped.command.avatar)
    ]
    start, body = scenario.trainee, first.avatars[0]
    if added and start is None and first.tick == 0:  # a start that is left to the seed avoids the events' fires
        start = TraineeStart(body.place.space, (body.place.x, body.place.y), body.heading)
    events = tuple(sorted([*scenario.events, *added], key=lambda event: event.at))
    return dataclasses.replace(scenario, events=events, trainee=start, time_limit=log.time_allowed)
