"""How figures move and what they cost, measured in the renderer's own pictures."""

import itertools
import math

import numpy as np
import pytest
import shapely

from render.scene import Frustum, Hand, Pose, Scene, ShownBody, View
from sim.clock import TICKS_PER_SECOND
from sim.crowd.population import PERSON_TYPES
from sim.demeanour import Activity, Physical, Stance
from sim.feed import Reading
from sim.ship.walls import Place
from sim.snapshot import PersonState
from tests.render.studio import HALL, MIDDLE, changed, crowd, hall, studio_of

TYPES = {kind.name: index for index, kind in enumerate(PERSON_TYPES)}
SIDE_ON = (10, 0.1, 0.9), (10, 2, 0.9)
COLUMNS = 1000
GOING, RISER = 4.8 / 17, 3 / 17  # of the stair below


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    ship = hall()
    ship.deck("upper", 3.0, 2.7)
    ship.room("landing", "upper", shapely.box(30.8, 0, 34, 4))
    ship.stair("stair", "main", [(26, 3.5), (26, 0.5)], "upper", [(30.8, 3.5), (30.8, 0.5)])
    with studio_of(tmp_path_factory.mktemp("hall"), ship) as studio:
        yield studio


def person(place=(10, 2, 0), activity=0, physical=0, **keys):
    people = crowd([place], **keys)
    people.activity[:], people.physical[:] = activity, physical
    return people


def scene_at(studio, tick, people, **extras):
    snapshot = studio.snapshot(people, tick=tick)
    return Scene(Reading(snapshot, snapshot, 1.0), **extras)


def toe_marks(studio, people, x, z):
    """For each of a run of ticks, the leading edges of a figure's outline in a level slice 2 m long."""
    ctx = studio.screen.ctx
    strip = ctx.simple_framebuffer((COLUMNS, 1))
    view = View(
        Pose.looking((x, 0.7, z), (x, 2, z)), Frustum(-1 / 1.3, 1 / 1.3, -1e-3, 1e-3), strip, (0, 0, COLUMNS, 1)
    )

    def row(tick, shown):
        studio.renderer.draw(scene_at(studio, tick, shown), [view])
        return np.frombuffer(strip.read(), np.uint8).reshape(COLUMNS, 3).astype(int)

    empty, marks = row(0, None), []
    for tick, shown in enumerate(people):
        covered, way = np.abs(row(tick, shown) - empty).max(axis=1) > 4, round(math.cos(shown.heading[0]))
        ends = np.flatnonzero(np.diff(covered.astype(int)) == -way)
        marks.append(x - 1 + 2 * ends / COLUMNS)
    return marks


def longest_rest(marks, within=0.01):
    """The most ticks for which an outline ends within so many metres of one place, and that place."""
    return max(
        (sum((np.abs(tick - place) <= within / 2).any() for tick in marks), place) for place in np.concatenate(marks)
    )


@pytest.mark.parametrize(
    ("kind", "speed", "keys", "least"),
    [
        ("male-30-50", 1.3, {}, 0.45),
        ("male-under-30", 2.4, {}, 0.35),
        ("female-30-50", 0.7, {}, 0.35),
        ("male-child", 1.0, {}, 0.3),
        ("female-impaired-2", 0.35, {}, 0.15),
        ("male-30-50", 0.8, {"physical": Physical.INJURY}, 0.25),
    ],
)
def test_a_planted_foot_slides_under_a_centimetre_while_the_body_passes_over_it(studio, kind, speed, keys, least):
    step = 0.03
    walkers = [person((x, 2, 0), speed=speed, person_type=TYPES[kind], **keys) for x in np.arange(9.2, 10.8, step)]
    ticks, _ = longest_rest(toe_marks(studio, walkers, 10, 0.012))
    assert ticks * step >= least


@pytest.mark.parametrize(("kind", "way"), [("male-30-50", 1), ("male-30-50", -1), ("female-child", 1)])
def test_on_a_stair_a_foot_rests_on_a_tread(studio, kind, way):
    stair = next(index for index, space in enumerate(studio.layout.spaces) if space.flight)
    middle, step = 26 + 8 * GOING, 0.025
    climbers = [
        person(
            (x, 2, (x - 26) / GOING * RISER), space=stair, speed=0.5, heading=math.acos(way), person_type=TYPES[kind]
        )
        for x in middle + way * np.arange(-0.9, 0.6, step)
    ]
    ticks, toe = longest_rest(toe_marks(studio, climbers, middle, 8 * RISER + 0.012))
    assert ticks * step >= 0.2
    assert abs(toe - middle) < GOING / 2 + 0.01


def outline(studio, tick, people, view=SIDE_ON, **extras):
    return changed(studio.light(scene_at(studio, tick, people, **extras), *view), studio.state(*view, tick=tick), 0.03)


def tops(studio, people):
    """The height of the figure at each of a run of ticks."""
    empty = studio.state(*SIDE_ON)
    pictures = [studio.light(scene_at(studio, tick, shown), *SIDE_ON) for tick, shown in enumerate(people)]
    return np.array(
        [0.9 + (MIDDLE[0] - np.nonzero(changed(picture, empty))[0].min()) * 1.9 / 80.7 for picture in pictures]
    )


@pytest.mark.parametrize(("keys", "low"), [({"state": PersonState.DEAD}, 0.5), ({"stance": Stance.CRAWLING}, 1.0)])
def test_a_figure_goes_down_by_degrees(studio, keys, low):
    heights = tops(studio, [person()] * 2 + [person(**keys)] * int(1.5 * TICKS_PER_SECOND))
    assert heights[0] > 1.6
    assert heights[-1] < low
    assert np.abs(np.diff(heights)).max() < 6 / TICKS_PER_SECOND


def test_a_pause_holds_a_figure_in_the_middle_of_a_fall(studio):
    tops(studio, [person()] + [person(state=PersonState.DEAD)] * 4)
    held = [studio.light(scene_at(studio, 4, person(state=PersonState.DEAD)), *SIDE_ON) for _ in range(3)]
    assert not changed(held[0], held[2]).any()
    assert np.nonzero(changed(held[2], studio.state(*SIDE_ON)))[0].min() < MIDDLE[0], "it is not yet down"


def test_each_state_has_a_posture_of_its_own(studio):
    acts = ["IDLE", "FROZEN", "PANICKING", "DONNING", "GUIDING", "FIGHTING", "LOOTING", "RESTING", "HELPING", "HELPED"]
    states = [{"activity": Activity[name]} for name in acts] + [{"physical": harm} for harm in (1, 2)]
    outlines = [outline(studio, 100, person(heading=-0.8, **keys)) for keys in states]
    assert min((one ^ other).sum() for one, other in itertools.combinations(outlines, 2)) > 30


def test_every_type_is_as_tall_as_people_of_its_age_and_sex(studio):
    for index, kind in enumerate(PERSON_TYPES):
        least, most = (1.1, 1.35) if kind.age < 13 else (1.48, 1.82) if kind.female else (1.58, 1.95)
        assert least < tops(studio, [person(person_type=index)])[0] < most, kind.name


def test_people_of_one_type_differ(studio):
    def picture(index):
        people = crowd([(10, 2, 0)] * 8, PersonState.ABSENT)
        people.state[index] = PersonState.WAITING
        return studio.state(*SIDE_ON, people=people)

    assert all(changed(*pair).sum() > 100 for pair in itertools.combinations(map(picture, range(8)), 2))


@pytest.mark.parametrize("count", [60, 1000, 4000])
def test_a_crowd_costs_an_eye_under_300_000_triangles_and_its_farthest_member_is_drawn(studio, count):
    places = np.random.default_rng(1).uniform((3, 1.4, 0), (3 + min(count / 40, 10), 2.2, 0), (count, 3))
    view = (1, 3.5, 1.5), (19, 3.5, 1.5)

    def drawn(places):
        with studio.screen.ctx.query(primitives=True) as query:
            picture = studio.state(*view, people=crowd(places))
        return query.primitives, picture

    (bare, _), (_, without), (full, whole) = drawn([]), drawn(places), drawn([*places, (19, 3.5, 0)])
    assert 60 * count < full - bare < 300_000
    assert changed(without, whole).any()


def test_a_trainee_is_seen_from_outside_standing_or_crawling(studio):
    standing, crawling = (
        np.nonzero(outline(studio, 0, None, bodies=(ShownBody(Place(HALL, 10, 2, 0), 0.0, 0.0, 0.0, crawling=low),)))[0]
        for low in (False, True)
    )
    assert standing.min() < MIDDLE[0] - 25
    assert crawling.min() > MIDDLE[0] - 5


def test_a_hand_opens_closes_and_points_and_the_left_mirrors_the_right(studio):
    def hand(left=False, heading=0.0, **keys):
        grip = Pose.facing((10, 0.5, 0.9), heading, math.pi / 2)
        return outline(studio, 0, None, hands=(Hand(grip, left, **keys),))

    def reach(**keys):
        return np.nonzero(hand(**keys))[1].max()

    assert reach(curl=0) > reach(curl=0.5) > reach(curl=1)
    assert reach(curl=1, pointing=True) > reach(curl=1) + 6
    right, left = hand(), hand(left=True, heading=math.pi)
    assert (right ^ left[:, ::-1]).sum() < 0.1 * right.sum()
