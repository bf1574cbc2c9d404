import dataclasses
import random
from collections import deque

import numpy as np
import pytest

from net.guest.numbering import Numbering
from net.guest.playout import Playout
from sim.commands import Message, Perform
from sim.ship.walls import Place
from sim.snapshot import Alarm, Avatar, Gunshot, People, Snapshot, Touch

PICTURE = 1 / 90


def at(time, **changes):
    nobody, none = People(*[np.zeros(0)] * len(People._fields)), np.zeros(0)
    avatars = tuple(Avatar(Place(0, time, 0.0, 0.0), 0.0, name=name) for name in "abc")
    snapshot = Snapshot(round(time * 20), nobody, avatars, none, none, none, (), None, finished=False)
    return dataclasses.replace(snapshot, **changes)


def watch(seconds, stall=(0, 0), speed=1.0):
    """The wall time and the moment shown, for frames that take 100 ms, give or take 30."""
    chance, playout, coming, shown = random.Random(1), Playout(at(0), 0.0), deque(), []
    for sent in np.arange(0.1, seconds, 0.1):
        due = sent + chance.uniform(0.07, 0.13)
        coming.append((stall[1] if stall[0] < due < stall[1] else due, at(sent * speed)))
    for now in (wall := np.arange(0, seconds, PICTURE)):
        while coming and coming[0][0] <= now:
            playout.add(coming.popleft()[1], now, speed=speed)
        shown.append(playout.read(now).time)
    return wall, np.array(shown)


@pytest.mark.parametrize("speed", [1.0, 4.0])
def test_frames_that_come_unevenly_are_shown_evenly_and_soon(speed):
    wall, shown = watch(20, speed=speed)
    rates = np.diff(shown[wall > 2]) / PICTURE / speed
    assert 0.9 < rates.min() <= rates.max() < 1.1
    assert (wall - shown / speed).max() < 0.4


def test_after_a_stall_the_picture_catches_up_without_a_jump():
    wall, shown = watch(15, stall=(5, 7))
    rates = np.diff(shown) / PICTURE
    assert 0 <= rates.min() <= rates.max() < 1.51
    assert (wall - shown)[wall > 12].max() < 0.45


def test_after_a_long_absence_it_goes_straight_to_the_present():
    wall, shown = watch(15, stall=(3, 11))
    assert (wall - shown)[wall > 11.1].max() < 0.45


def test_frames_far_apart_are_not_blended():
    playout = Playout(at(0), 0.0)
    playout.read(0.0)
    playout.add(at(3), 3.0)
    assert playout.read(3.0).previous.time == 3


def test_a_pause_shows_the_very_moment_at_which_the_world_stands():
    playout = Playout(at(0), 0.0)
    playout.read(0.0)
    playout.add(at(0.1), 0.1)
    playout.add(at(0.2), 0.2, paused=True)
    readings = [playout.read(now) for now in np.arange(0.2, 1, PICTURE)]
    assert readings[0].paused
    assert readings[-1].time == 0.2


def behind():
    playout = Playout(at(0), 0.0)
    playout.read(0.0)
    for tenth in range(1, 21):
        playout.add(at(tenth / 10), 0.0)
    return playout


def test_an_event_is_told_once_when_its_moment_is_shown():
    playout = behind()
    playout.tell([Alarm(1.0)])
    told = [reading.time for now in np.arange(0, 3, PICTURE) if (reading := playout.read(now)).events]
    assert told == [pytest.approx(1.0, abs=0.11)]


def test_stopping_the_vests_does_not_wait_behind_older_frames():
    playout = behind()
    playout.add(at(2.1, vests_stopped=True), 0.0)
    latest = playout.read(PICTURE).latest
    assert latest.time < 1
    assert latest.vests_stopped


def test_a_guests_own_avatar_is_number_0_both_ways():
    numbering = Numbering(2)
    assert [avatar.name for avatar in numbering.snapshot(at(0)).avatars] == ["c", "b", "a"]
    assert numbering.swapped(Touch(0, 2, 0, 0.0)) == Touch(0, 0, 2, 0.0)
    shot = numbering.swapped(Gunshot(0, 1, "red", 0, (0, 0, 0), (1, 0, 0), hit_avatar=2, hit_person=2))
    assert (shot.avatar, shot.hit_avatar, shot.hit_person) == (1, 0, 2)
    assert numbering.swapped(Perform(0, "rouse", 0)) == Perform(2, "rouse", 0)
    assert numbering.swapped(Message("To all")) == Message("To all")
