"""Trainees' figures with their heads and hands, in pictures."""

import dataclasses
import math

import numpy as np
import pytest

from render.scene import Hand, Pose, ShownBody
from sim.ship.walls import Place
from tests.render.studio import HALL, HEIGHT, MIDDLE, changed, hall, studio_of

VIEW = (10, 0.1, 1.3), (10, 2, 1.3)
PIXELS = HEIGHT / 2 / math.tan(math.radians(31)) / 1.9  # to the metre, at the figure
STANDING = ShownBody(Place(HALL, 10, 2, 0), 0.0, 0.0, 0.0, head=Pose.facing((10, 2, 1.65), 0.0, 0.0))


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with studio_of(tmp_path_factory.mktemp("hall"), hall()) as studio:
        yield studio


def picture(studio, *bodies):
    return studio.light(studio.scene(bodies=bodies), *VIEW)


def holding(x, z, left=False):
    hand = Hand(Pose.facing((x, 2, z), 0.0, math.pi / 2), left, curl=1.0)
    return dataclasses.replace(STANDING, **{"left" if left else "right": hand})


@pytest.mark.parametrize(("x", "z", "left"), [(10.5, 1.3, False), (10.4, 1.8, True), (10.45, 1.1, True)])
def test_an_arm_reaches_from_the_shoulder_to_the_tracked_hand(studio, x, z, left):
    seen = changed(picture(studio, holding(x, z, left)), picture(studio), 0.03)
    rows, columns = np.nonzero(seen)
    assert (columns.max() - MIDDLE[1]) / PIXELS == pytest.approx(x - 10, abs=0.08)
    assert 1.3 + (MIDDLE[0] - rows[columns >= columns.max() - 2].mean()) / PIXELS == pytest.approx(z, abs=0.08)
    assert seen[:, MIDDLE[1] : columns.max()].any(axis=0).all(), "the hand is on an arm"


def test_a_hand_that_is_out_of_reach_stays_on_its_arm(studio):
    columns = np.nonzero(changed(picture(studio, holding(11.5, 1.4)), picture(studio), 0.03))[1]
    assert 0.55 < (columns.max() - MIDDLE[1]) / PIXELS < 0.8


def test_a_turn_of_the_head_leaves_the_body_as_it_is(studio):
    turned = dataclasses.replace(STANDING, head=Pose.facing((10, 2, 1.65), -1.2, 0.3))
    heights = 1.3 + (MIDDLE[0] - np.nonzero(changed(picture(studio, turned), picture(studio, STANDING)))[0]) / PIXELS
    assert len(heights) > 20
    assert heights.min() > 1.3


def test_a_trainee_looks_the_same_whoever_else_is_there_and_in_whatever_order(studio):
    one, other = dataclasses.replace(STANDING, look=7), ShownBody(Place(HALL, 2, 2, 0), 0.0, 0.0, 0.0, look=3)
    alone = picture(studio, one)
    assert not changed(alone, picture(studio, other, one)).any()
    assert changed(alone, picture(studio, dataclasses.replace(one, look=8))).any()
