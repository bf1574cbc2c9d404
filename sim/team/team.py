"""Who is aboard in a team drill, and at which post.

Every post starts with its bot. Whoever boards it takes the bot's place, equipment and knowledge, and hands them back on
leaving. Someone with no bot to hand over to (a passenger, or a second person at one post) is absent while away,
and comes back where they left.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from sim.avatar import Trainee
from sim.clock import STEP, tick_at
from sim.commands import Board, Leave, Perform, ShowLimbs
from sim.crewing.crewing import Crewing
from sim.crowd.crowd import Crowd
from sim.crowd.placement import standing_point
from sim.interventions import Interventions
from sim.scenario.manning import post_asked_for
from sim.scenario.model import Scenario
from sim.scenario.posts import Post
from sim.ship.layout import OUTSIDE
from sim.ship.walls import Place
from sim.snapshot import Avatar, Deed, Event, Offer, PersonState, Presence, Touch
from sim.team.paths import free_spot
from sim.team.relief import Relief
from sim.team.touch import TAP, Bodies, hands_on, within_a_tap

_AWAITED_TICKS = tick_at(120.0)  # for which someone who has dropped out keeps a drill from ending
_TOUCH_TICKS = tick_at(0.5)  # the least between two touches by one person


@dataclass
class Berth:
    """One of the drill's places."""

    name: str | None = None  # None until it is boarded
    post: int | None = None  # as it was asked for
    bot: int | None = None  # the row of the post's bot, while this person has relieved it or it stands in for them
    left_at: int | None = None  # a tick, while they are away
    limbs: ShowLimbs | None = None
    touching: frozenset[int] = frozenset()
    touched_at: int = -_TOUCH_TICKS

    @property
    def is_taken(self) -> bool:
        return self.name is not None and self.left_at is None


class Team:
    def __init__(
        self,
        scenario: Scenario,
        crowd: Crowd,
        trainees: Sequence[Trainee],
        crewing: Crewing,
        relief: Relief,
        interventions: Interventions,
        events: list[Event],
    ) -> None:
        self._scenario, self._crowd, self._trainees, self._crewing = scenario, crowd, trainees, crewing
        self._relief, self._interventions, self._events = relief, interventions, events
        self.berths = [Berth() for _ in trainees]
        for trainee in trainees:
            relief.withdraw(trainee.index)
        self._empty = crewing.views()  # most places stay empty, and cost a snapshot nothing

    @property
    def boarded(self) -> list[int]:
        """The avatars that anyone has ever taken."""
        return [avatar for avatar, berth in enumerate(self.berths) if berth.name is not None]

    @property
    def relieved(self) -> list[int]:
        """The rows of the bots whose posts people hold. They count in no result."""
        bots = (berth.bot for berth in self.berths if berth.bot is not None)
        return [bot for bot in bots if self._crowd.rows["state"][bot] == PersonState.ABSENT]

    @property
    def standing_in(self) -> list[int]:
        """The rows of the bots that are on their feet at the posts of people who are away."""
        bots = (berth.bot for berth in self.berths if berth.bot is not None and berth.left_at is not None)
        return [bot for bot in bots if self._relief.is_aboard(bot) and bot not in self._crewing.casualties.lying]

    def is_awaited(self, tick: int) -> bool:
        """Whether nobody has boarded yet, or someone who had not finished may soon be back."""
        return not self.boarded or any(
            berth.left_at is not None and tick < berth.left_at + _AWAITED_TICKS and trainee.state == PersonState.ABSENT
            for berth, trainee in zip(self.berths, self._trainees, strict=True)
        )

    def post_of(self, avatar: int) -> Post | None:
        return post_asked_for(self._scenario, self.berths[avatar].post)

    def board(self, command: Board, tick: int) -> None:
        """Whoever comes back keeps the post that they had."""
        berth, trainee = self.berths[command.avatar], self._trainees[command.avatar]
        if berth.is_taken:
            berth.name = command.name
            return
        is_new = berth.name is None
        if is_new:
            berth.post = command.post
            post = self.post_of(command.avatar)
            role = post.role if post and post is not self._scenario.post else self._scenario.role
            self._crewing.enlist(command.avatar, role, post)
        if trainee.state == PersonState.ABSENT:
            self._bring_aboard(command.avatar, is_new)
        berth.name, berth.left_at = command.name, None
        self._events.append(Presence(tick * STEP, command.avatar, command.name, present=True))

    def leave(self, command: Leave, tick: int) -> None:
        berth, trainee = self.berths[command.avatar], self._trainees[command.avatar]
        if berth.name is None or berth.left_at is not None:
            return
        berth.left_at, berth.limbs, berth.touching = tick, None, frozenset()
        self._events.append(Presence(tick * STEP, command.avatar, berth.name, present=False))
        pose = trainee.body.pose
        if trainee.state != PersonState.WALKING or pose.place.space == OUTSIDE:
            return
        self._relief.withdraw(trainee.index)
        self._crewing.hand_over(command.avatar, berth.bot)
        if berth.bot is not None:
            self._relief.send_back(berth.bot, pose.place, pose.heading, tick * STEP)

    def show_limbs(self, limbs: ShowLimbs, tick: int) -> None:
        berth, bodies = self.berths[limbs.avatar], self._bodies()
        berth.limbs = limbs
        touching = hands_on(limbs, bodies, berth.touching) if limbs.avatar in bodies else {}
        for other, bearing in touching.items():
            if other not in berth.touching:
                self._touch(limbs.avatar, other, bearing, tick)
        berth.touching = frozenset(touching)

    def tap(self, command: Perform, tick: int) -> None:
        bodies = self._bodies()
        found = within_a_tap(command.avatar, bodies) if command.avatar in bodies else None
        if found:
            self._touch(command.avatar, *found, tick)
        text = f"You tap {self.berths[found[0]].name} on the shoulder" if found else "That is out of reach"
        self._events.append(Deed(tick * STEP, command.avatar, TAP, None, found is not None, text))

    def views(self) -> list[Avatar]:
        bodies = self._bodies()
        return [
            self._empty[number] if berth.name is None else self._view(number, berth.name, bodies)
            for number, berth in enumerate(self.berths)
        ]

    def save(self) -> list[Berth]:
        return [dataclasses.replace(berth) for berth in self.berths]

    def restore(self, saved: Sequence[Berth]) -> None:
        self.berths = [dataclasses.replace(berth) for berth in saved]

    def _bring_aboard(self, avatar: int, is_new: bool) -> None:
        """Where the post's bot is. With none aboard, it is where the person starts, or where they left."""
        berth, trainee, post = self.berths[avatar], self._trainees[avatar], self.post_of(avatar)
        place, heading = trainee.body.pose.place, trainee.body.pose.heading
        if post and is_new and post is not self._scenario.post:
            x, y = standing_point(self._scenario.layout, post.place.space, (post.place.x, post.place.y))
            place, heading = post.place._replace(x=x, y=y), post.heading
        bot = self._crewing.bot_at(post) if post else None
        is_fit = bot is not None and self._relief.is_aboard(bot) and bot not in self._crewing.casualties.rows
        berth.bot = bot if is_fit else None
        if berth.bot is not None:
            if self._relief.has_set_off(berth.bot) or not is_new:
                place, heading = self._relief.pose_of(berth.bot)
            for other in self.berths:
                if other is not berth and other.bot == berth.bot:
                    other.bot = None
            self._relief.withdraw(berth.bot)
            self._crewing.take_over(avatar, berth.bot, is_new=is_new)
        self._interventions.put(avatar, self._free_spot(place), heading)
        self._relief.bring_in(trainee.index)

    def _free_spot(self, wanted: Place) -> Place:
        return free_spot(self._scenario.layout, self._crowd.scene.doors.barred, self._crowd.rows, wanted)

    def _bodies(self) -> Bodies:
        """Of those who can touch and be touched."""
        return {
            number: trainee.body.pose
            for number, (berth, trainee) in enumerate(zip(self.berths, self._trainees, strict=True))
            if berth.is_taken and trainee.state in (PersonState.WALKING, PersonState.MUSTERED)
        }

    def _touch(self, by: int, avatar: int, bearing: float, tick: int) -> None:
        if tick >= self.berths[by].touched_at + _TOUCH_TICKS:
            self.berths[by].touched_at = tick
            self._events.append(Touch(tick * STEP, avatar, by, bearing))

    def _view(self, number: int, name: str, bodies: Bodies) -> Avatar:
        berth, avatar = self.berths[number], self._crewing.view(number)
        if berth.left_at is not None:
            if berth.bot is not None and berth.bot in self.standing_in:
                place, heading = self._relief.pose_of(berth.bot)
                avatar = dataclasses.replace(avatar, state=PersonState.WALKING, place=place, heading=heading)
            return dataclasses.replace(avatar, name=name, away=True)
        offers = avatar.offers
        if avatar.state == PersonState.WALKING and (found := within_a_tap(number, bodies)):
            offers += (Offer(TAP, None, f"Tap {self.berths[found[0]].name} on the shoulder"),)
        head, left, right = (berth.limbs.head, berth.limbs.left, berth.limbs.right) if berth.limbs else (None,) * 3
        return dataclasses.replace(avatar, name=name, offers=offers, head=head, left=left, right=right)
