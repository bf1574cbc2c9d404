"""The metrics of organising and of using resources, each met and missed by a fixed script."""

import pytest

from sim.commands import Perform
from tests.training.test_assessment import (
    CABIN,
    CORRIDOR,
    DOOR,
    MET,
    NOT_MET,
    NOT_OBSERVED,
    SLEEPER,
    do,
    lesson,
    play,
    stand,
)
from training.assessment import assess

INTO, OUT = stand(CABIN, 1.5, 3), stand(CORRIDOR, 1.5, 4.6)
MATE_CLEARS = Perform(1, "tag-clear", CABIN)


def judged(folder, objective, script, avatars=1, **keys):
    scenario = lesson(folder, {"text": "Do well", **objective}, **keys)
    (finding,) = assess(play(scenario, script, avatars=avatars)).findings
    return finding.verdict, finding.value


@pytest.mark.parametrize(
    ("script", "found"),
    [({1: INTO, 3: do("tag-clear", CABIN)}, (MET, 0)), ({3: do("tag-clear", CABIN)}, (NOT_MET, 1)), ({}, (NOT_MET, 1))],
)
def test_a_room_is_uncovered_until_someone_goes_in_and_tags_it(tmp_path, script, found):
    assert judged(tmp_path, {"metric": "rooms-uncovered", "rooms": ["cabin"], "at_most": 0}, script) == found


def test_a_crew_bots_search_covers_a_room(tmp_path):
    post = {"role": "cabin-searcher", "deck": "lower", "position": [2.5, 5], "rooms": ["cabin"]}
    keys = {"post": [post], "alarm": 0, "time_limit": 60, "trainee": {"deck": "lower", "position": [8, 5]}}
    assert judged(tmp_path, {"metric": "rooms-uncovered", "rooms": ["cabin"], "at_most": 0}, {}, **keys) == (MET, 0)


@pytest.mark.parametrize(
    ("script", "group", "found"),
    [
        ({0.5: INTO, 1.5: OUT}, [SLEEPER], (MET, 0)),
        ({3.5: INTO, 7.5: OUT}, [SLEEPER], (NOT_MET, 4)),
        ({3.5: INTO}, None, (NOT_OBSERVED, None)),
    ],
)
def test_leaving_the_post_counts_after_the_alarm_and_while_people_are_to_come(tmp_path, script, group, found):
    objective = {"metric": "time-off-post", "rooms": ["corridor"], "at_most": 2}
    assert judged(tmp_path, objective, script, alarm=2, group=group) == found


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ({8: do("feel-door", DOOR), 15.5: INTO, 18: do("tag-clear", CABIN)}, (MET, 0)),
        ({15.5: INTO, 18: do("tag-clear", CABIN)}, (NOT_MET, 14)),
        ({8: do("rouse"), 16: do("rouse")}, (NOT_MET, 28)),
    ],
)
def test_standing_idle_counts_from_the_alarm_until_the_rooms_are_tagged(tmp_path, script, found):
    objective = {"metric": "idle-time", "rooms": ["cabin"], "at_most": 5}
    assert judged(tmp_path, objective, script, alarm=2, time_limit=30) == found


@pytest.mark.parametrize(
    ("script", "group", "found"),
    [
        ({1: INTO, 2: MATE_CLEARS, 3: OUT}, None, (MET, 0)),
        ({1: MATE_CLEARS, 3: INTO, 4: OUT, 5: INTO}, None, (NOT_MET, 1)),
        ({1: MATE_CLEARS, 3: INTO}, [SLEEPER], (MET, 0)),
        ({1: do("tag-clear", CABIN), 3: INTO}, None, (NOT_OBSERVED, None)),
    ],
)
def test_going_into_an_empty_cabin_that_another_has_cleared_is_a_duplicate(tmp_path, script, group, found):
    assert judged(tmp_path, {"metric": "duplicate-searches", "at_most": 0}, script, avatars=2, group=group) == found
