"""A trainee and a team mate in one real world."""

import contextlib
import dataclasses
import itertools
import math

import numpy as np
import pytest

from haptics.vest import open_vest
from input.body import Body
from input.intent import Control, Intent
from input.tracking import Tracked
from render.scene import Pose
from sim.commands import ORDERS, Board, GiveOrder, Leave, Limb, MoveAvatar, ShowLimbs
from sim.worker import Worker
from tests.sim.team import party
from vr_app.company.names import name_tags
from vr_app.company.seeing import Company
from vr_app.company.signals import signalling
from vr_app.company.turns import axes_of, turn_of
from vr_app.display import Frame
from vr_app.trainee import Trainee

FRAME = 1 / 60
LEVEL = turn_of(Pose.facing((0, 0, 0), 0.0, 0.0).axes)


class Pair:
    """Avatar 0 is a real Trainee at (12, 5) who faces +x. Avatar 1 is worked by commands, and watches."""

    def __init__(self, stack, folder):
        world = stack.enter_context(
            party.team_world(folder, trainee={"position": [12, 5], "heading_deg": 0}, alarm="manual")
        )
        party.board(world, 0)
        party.board(world, 1, party.SEARCH)
        party.go(world, 1, (11.3, 5))
        world.take_events()
        self.now, self.sent, self.motors, layout = 0.0, [], [], world.scenario.layout
        self.vest = stack.enter_context(open_vest("virtual", print, lambda: self.now))
        body = Body(layout, world.walls, world.snapshot())
        self.worker = stack.enter_context(Worker(world, paced=False))
        self.trainee, self._watcher = Trainee(self, layout, body, self.vest, None), Company(without=1)

    def send(self, command, sender="guest"):
        self.sent.append(command)
        self.worker.send(command, sender)

    def set_paused(self, paused):
        self.worker.set_paused(paused)

    def play(self, seconds, intent=None, **frame):
        """Gives avatar 0 as avatar 1 sees it, in each frame."""
        seen = []
        for _ in range(round(seconds / FRAME)):
            self.reading = self.worker.read()
            self.trainee.act(Frame(FRAME, intent or Intent(), **frame), self.reading)
            self.scene = self.trainee.scene(self.reading, ())
            seen.append(self._watcher.figures(self.reading)[0])
            self.motors += [output.motors] if (output := self.vest.step()) else []
            self.worker.advance(FRAME)
            self.now += FRAME
        return seen


@pytest.fixture
def pair(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Pair(stack, tmp_path)


def tracked(x, y, z, heading=0.0, pitch=0.0):
    pose = Pose.facing((x, y, z), heading, pitch)
    return Tracked(pose.position, pose.axes)


def test_a_tracked_hand_is_sent_ten_times_a_second_and_seen_to_move_in_every_frame(pair):
    head, heights = tracked(0, 0, 1.6, pitch=0.4), []
    for step in range(120):
        (seen,) = pair.play(FRAME, head=head, grips=(None, tracked(0.4, -0.2, 0.9 + step * FRAME / 2)))
        heights += [seen.right.grip.position[2]] if seen.right else []
    assert sum(isinstance(command, ShowLimbs) for command in pair.sent) == 20
    steps = np.diff(heights[30:]) / (FRAME / 2)
    assert (steps.min() > 0.4, steps.max() < 2) == (True, True), "unsmoothed, it would stand for five frames and leap"
    seen = pair.play(1, head=head, grips=(None, tracked(0.4, -0.2, 1.3)))[-1]
    assert seen.right.grip.position == pytest.approx((12.4, 4.8, 1.3), abs=0.005)
    assert seen.head.axes == pytest.approx(head.axes, abs=0.005)
    assert seen.left is None


def test_an_order_at_a_desk_raises_the_arm_for_a_moment(pair):
    assert pair.play(0.3)[-1].right is None
    pair.play(FRAME, Intent(order="evacuate"))
    assert pair.play(0.8)[-1].right.grip.position[2] > 1.8
    assert pair.play(1.2)[-1].right is None


@pytest.mark.parametrize("way", [0.0, 1.2, -1.2, 2.5])
def test_the_nearer_arm_points_the_way(way):
    left, right = signalling("go-that-way", 0.8, (0, 0, 1.65), 0.0, way)
    hand = left if way > 0 else right
    assert (hand.pointing, None in (left, right)) == (True, True)
    x, y, _ = hand.grip.position - (0, 0.18 if way > 0 else -0.18, 0)
    assert math.atan2(y, x) == pytest.approx(way)


@pytest.mark.parametrize("order", ORDERS)
def test_each_order_has_a_signal_whose_turn_survives_the_wire(order):
    hands = [hand for hand in signalling(order, 0.5, (0, 0, 1.65), 2.0, 2.0) if hand]
    assert hands
    for hand in hands:
        assert axes_of(turn_of(hand.grip.axes)) == pytest.approx(hand.grip.axes)


def test_a_hand_is_felt_on_the_shoulder_that_it_is_laid_on(pair):
    def felt(side):
        head, hand = Limb((0, 0, 1.65), LEVEL), Limb((0.7, side * 0.19, 1.43), LEVEL)
        pair.motors.clear()
        pair.send(ShowLimbs(1, head, hand))
        pair.play(0.3)
        assert pair.trainee.news.text == "Guest 1 has a hand on your shoulder"
        left, right = pair.trainee.hud(pair.reading.latest).hands
        assert side * (left - right) > 0
        pair.send(ShowLimbs(1, head))
        pair.play(1.5)
        return set(np.flatnonzero(np.max(pair.motors, axis=0))) - rumbling

    pair.play(2)
    rumbling = set(np.flatnonzero(np.max(pair.motors, axis=0)))
    left, right = felt(1), felt(-1)
    assert len(left) == len(right) > 0
    assert not left & right


def test_the_others_are_drawn_and_named_and_their_coming_and_going_is_told(pair):
    pair.play(0.1)
    assert [body.place[1:3] for body in pair.scene.bodies] == [pytest.approx((11.3, 5))]
    assert [tag.pose.position[:2].tolist() for tag in pair.scene.panels] == [pytest.approx([11.3, 5])]
    named = pair.scene.panels[0].image
    pair.send(Leave(1))
    pair.play(0.2)
    assert pair.trainee.news.text == "Guest 1 has dropped out"
    assert pair.scene.panels[0].image.shape[1] > named.shape[1], "the tag says that it is a bot"
    pair.send(Board(2, "Gäst", party.MUSTER))
    pair.play(0.2)
    assert (pair.trainee.news.text, len(pair.scene.bodies)) == ("Gäst has joined", 2)


def test_a_team_mates_order_is_captioned_with_their_name(pair):
    pair.play(0.1)
    pair.send(GiveOrder("stop", pair.reading.latest.avatars[1].place, 0.0, avatar=1))
    pair.play(0.2)
    assert pair.trainee.captions.lines == ("Guest 1: “Stop!”",)


def test_a_name_of_any_length_has_a_tag_of_bounded_size(pair):
    pair.play(0.1)
    snapshot = pair.reading.latest
    snapshot = dataclasses.replace(
        snapshot, avatars=[dataclasses.replace(a, name="W\n" * 500) for a in snapshot.avatars]
    )
    tags = name_tags(snapshot, Company().figures(pair.reading), (9, 5, 1.6))
    assert [tag.width < 1.5 for tag in tags] == [True, True]


def test_a_walker_is_seen_to_move_evenly_between_ticks(pair):
    seen = pair.play(1, Intent(forward=1))[20:]
    steps = [after.place.x - before.place.x for before, after in itertools.pairwise(seen)]
    assert steps == pytest.approx([np.mean(steps)] * len(steps), rel=0.1)
    assert seen[-1].speed == pytest.approx(np.mean(steps) / FRAME, rel=0.1)
    assert seen[-1].speed > 1


def test_neither_the_menu_nor_a_doffed_headset_pauses_a_team(pair):
    pair.play(FRAME, Intent(controls=frozenset({Control.PAUSE})))
    assert pair.trainee.menu.is_open
    pair.sent.clear()
    before = pair.reading.time
    pair.play(0.5, Intent(forward=1))
    pair.play(0.5, attended=False)
    assert pair.reading.time == pytest.approx(before + 1, abs=0.06)
    assert not any(isinstance(command, MoveAvatar) for command in pair.sent)
