"""Everyone who has a role, as one system of the world: it takes their tasks, and offers trainees the next."""

import copy
import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from sim.avatar import Trainee
from sim.behaviour.setting import Setting
from sim.clock import TICKS_PER_SECOND
from sim.commands import Perform
from sim.crewing.accounts import Accounts
from sim.crewing.bots import Bots
from sim.crewing.care import Care
from sim.crewing.casualties import Casualties
from sim.crewing.member import Doing, Member, Notebook, Outcome, Task, refusal
from sim.crewing.rooms import RoomWork
from sim.crewing.site import Site, Tags
from sim.crowd.person import ABSENT, WALKING
from sim.crowd.population import PERSON_TYPES
from sim.crowd.waypoints import NONE
from sim.scenario.posts import EQUIPMENT_FOR, Post, Role
from sim.ship.model import DoorState
from sim.snapshot import Avatar, Deed, Event, Offer

SavedCrewing = tuple[float, bool, Tags, list[Notebook], list[tuple[Role, Post | None]]]

_USED_UP = ("extinguisher", "lifejacket", "triage-tag", "restraint", "firelighter", "charge")
_BOTS_TICK = 17  # of each second; one on which little else is due
_SPEEDS = {kind.name: sum(kind.flat) / 2 for kind in PERSON_TYPES}
_MOST_SUBJECTS = 2  # of one task, in the offers


class Crewing:
    def __init__(self, site: Site, setting: Setting | None, trainees: Sequence[Trainee], events: list[Event]) -> None:
        self._site, self._trainees, self._events, scenario = site, trainees, events, site.scenario
        self.casualties = Casualties(site)
        self._accounts = Accounts(site, self.casualties)
        self._care = Care(site, setting.stage, self.casualties) if setting else None
        self._tasks = {**RoomWork(site).tasks, **(self._care.tasks if self._care else {}), **self._accounts.tasks}
        self._players = [
            _member(trainee.index, number, scenario.role, scenario.post) for number, trainee in enumerate(trainees)
        ]
        self._bots = [
            _member(int(np.flatnonzero(site.people["group"] == group)[0]), None, post.role, post)
            for group, post in scenario.bots
        ]
        self._routine = setting and Bots(site, setting, self._accounts, self.casualties, Doing(self._attempt, _can))
        for bot in self._bots:
            if self._routine:
                self._routine.take_post(bot)

    @property
    def tags(self) -> Tags:
        return self._site.tags

    @property
    def masked(self) -> list[int]:
        """The rows of those who wear breathing apparatus."""
        return [each.index for each in (*self._players, *self._bots) if each.notes.equipment.get("breathing-apparatus")]

    @property
    def members(self) -> list[Member]:
        return [*self._players, *self._bots]

    def take_on(self, tasks: Mapping[str, Task]) -> Doing:
        """Another system's tasks. Gives the way in which its bots can do any."""
        self._tasks |= tasks
        return Doing(self._attempt, _can)

    def keep_time(self, tick: int) -> None:
        self._site.time = tick / TICKS_PER_SECOND

    def hear_alarm(self) -> None:
        self._site.alarm_sounds = True

    def perform(self, command: Perform) -> None:
        member = self._players[command.avatar]
        self._record(member, command.task, *self._try(member, command.task, command.subject, command.answer))

    def enlist(self, avatar: int, role: Role, post: Post | None) -> None:
        player = self._players[avatar]
        player.role, player.post, player.notes = role, post, Notebook(dict(role.equipment))

    def role_of(self, avatar: int) -> Role:
        return self._players[avatar].role

    def bot_at(self, post: Post) -> int | None:
        """Its row."""
        return next((bot.index for bot in self._bots if bot.post is post), None)

    def take_over(self, avatar: int, bot: int, *, is_new: bool) -> None:
        """With what the bot has left and has learned. A newcomer has still to report, whatever it has said."""
        notes = self._players[avatar].notes = copy.deepcopy(self._bot_in(bot).notes)
        if is_new:
            notes.has_reported = notes.has_handed_over = False

    def hand_over(self, avatar: int, bot: int | None) -> None:
        """A trainee lets go of whoever they were helping, and the bot in this row goes on with their work."""
        player = self._players[avatar]
        if self._care:
            self._care.release(player)
        if bot is not None and self._routine:
            member = self._bot_in(bot)
            member.notes = dataclasses.replace(copy.deepcopy(player.notes), room=None, has_stood_down=False)
            self._routine.take_post(member)

    def settle_duty(self) -> None:
        for member, trainee in self._aboard():
            trainee.is_on_duty = self._accounts.is_on_duty(member)

    def step(self, tick: int) -> None:
        for member, trainee in self._aboard():
            member.notes.entered.add(trainee.body.pose.place.space)
            if self._care:
                self._care.lead_on(member)
            if any(trainee.body.pose.wish):
                self._note_hot_doors_pushed(member)
        self.casualties.keep_down({member.notes.helping for member in self._players})
        if self._routine and tick % TICKS_PER_SECOND == _BOTS_TICK:
            for bot in self._bots:
                self._routine.take_turn(bot)

    def views(self) -> list[Avatar]:
        """Each trainee's body, with its role and what it could do now."""
        return [self._show(*each) for each in zip(self._players, self._trainees, strict=True)]

    def view(self, avatar: int) -> Avatar:
        return self._show(self._players[avatar], self._trainees[avatar])

    def save(self) -> SavedCrewing:
        site, notebooks = self._site, [member.notes for member in (*self._players, *self._bots)]
        posts = [(player.role, player.post) for player in self._players]
        return site.time, site.alarm_sounds, copy.deepcopy(site.tags), copy.deepcopy(notebooks), posts

    def restore(self, saved: SavedCrewing) -> None:
        self._site.time, self._site.alarm_sounds, self._site.tags, notebooks = copy.deepcopy(saved[:4])
        for player, (role, post) in zip(self._players, saved[4], strict=True):
            player.role, player.post = role, post
        for member, notes in zip((*self._players, *self._bots), notebooks, strict=True):
            member.notes = notes

    def _aboard(self) -> list[tuple[Member, Trainee]]:
        states = self._site.rows["state"][len(self._site.people) :].tolist()
        return [(self._players[avatar], self._trainees[avatar]) for avatar, it in enumerate(states) if it != ABSENT]

    def _bot_in(self, row: int) -> Member:
        return next(bot for bot in self._bots if bot.index == row)

    def _show(self, member: Member, trainee: Trainee) -> Avatar:
        avatar = trainee.view()
        return dataclasses.replace(
            avatar,
            role=member.role.name,
            person_type=member.role.person_type,
            equipment=tuple(member.notes.equipment.items()),
            offers=self._offers(member) if avatar.state == WALKING else (),
            pace=avatar.pace * min(_own_pace(member.role), self._care.pace(member) if self._care else 1.0),
        )

    def _offers(self, member: Member) -> tuple[Offer, ...]:
        """Among equally urgent ones, the nearer subject comes first."""
        ranked, within_reach = [], {}
        for name, task in self._tasks.items():
            if not _can(member, name):
                continue
            if task.subjects not in within_reach:
                within_reach[task.subjects] = task.subjects(member)
            subjects = within_reach[task.subjects]
            apt = [(subject, hint) for subject in subjects if (hint := task.suggest(member, subject))]
            for nearness, (subject, hint) in enumerate(apt[:_MOST_SUBJECTS]):
                offer = Offer(name, None if subject == NONE else subject, hint.label, hint.answers)
                ranked.append((nearness, -hint.urgency, offer))
        return tuple(offer for *_, offer in sorted(ranked, key=lambda each: each[:2]))

    def _try(self, member: Member, name: str, subject: int | None, answer: str | None) -> tuple[int | None, Outcome]:
        """With no subject given, the likeliest is meant."""
        needed, equipment = EQUIPMENT_FOR.get(name), member.notes.equipment
        if self._site.rows["state"][member.index] != WALKING or member.notes.is_detained:
            return subject, refusal("Your drill is over")
        if name not in member.role.tasks or name not in self._tasks:
            return subject, refusal("That is not one of your tasks")
        if needed and not equipment[needed]:
            return subject, refusal(f"You have no {needed.replace('-', ' ')} left")
        task = self._tasks[name]
        subjects = task.subjects(member)
        if not subjects or (subject is not None and subject not in subjects and subjects != [NONE]):
            return subject, refusal("That is out of reach")
        if subject is None or subjects == [NONE]:
            subject = next((each for each in subjects if task.suggest(member, each)), subjects[0])
        outcome = task.perform(member, subject, answer)
        if outcome.done and needed in _USED_UP:
            equipment[needed] -= 1
        return None if subject == NONE else subject, outcome

    def _attempt(self, bot: Member, name: str, subject: int | None, answer: str | None) -> bool:
        subject, outcome = self._try(bot, name, subject, answer)
        if outcome.done:
            self._record(bot, name, subject, outcome)
        return outcome.done

    def _record(self, member: Member, name: str, subject: int | None, outcome: Outcome) -> None:
        text, claimed, truth, done = outcome
        self._events.append(Deed(self._site.time, member.avatar, name, subject, done, text, claimed, truth))

    def _note_hot_doors_pushed(self, member: Member) -> None:
        """A door opens for whoever walks into it, which for a hot one is a deed to answer for."""
        doors = self._site.openings
        (yielding,) = ((doors["held"] > 0) & (doors["ajar"] == 0) & (doors["state"] == DoorState.CLOSED)).nonzero()
        if len(yielding):
            for door in self._site.doors_within_reach(member)[:1]:
                if door in yielding and self._site.is_hot(member, door):
                    self._record(member, "open-door", door, Outcome("You push open a hot door", truth="hot"))


def _own_pace(role: Role) -> float:
    """A trainee's standard speed stands for a man of 30 to 50. Slower kinds of people keep their share of it."""
    return min(_SPEEDS[role.person_type] / _SPEEDS["male-30-50"], 1.0)


def _member(index: int, avatar: int | None, role: Role, post: Post | None) -> Member:
    return Member(index, avatar, role, post, Notebook(dict(role.equipment)))


def _can(member: Member, task: str) -> bool:
    return task in member.role.tasks and (task not in EQUIPMENT_FOR or member.notes.equipment[EQUIPMENT_FOR[task]] > 0)
