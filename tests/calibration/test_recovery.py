"""What is planted in a simulated vest and wearer comes out in the profile and the verdict."""

import math
import statistics

import numpy as np
import pytest

from calibration.person import Question
from calibration.simulated_vest import Flaws
from calibration.simulated_wearer import Traits
from haptics.fitting import Fitting
from haptics.profile import Zone
from tests.calibration.rehearsed import prepare, swapped

SEEDS = (1, 2)  # bench/recovery.py tries many more
AS_LAID_OUT = tuple(range(40))
FRONT_MIRRORED = (*(4 * row + 3 - column for row in range(5) for column in range(4)), *range(20, 40))
BACK_UPSIDE_DOWN = (*range(20), *(20 + 4 * (4 - row) + column for row in range(5) for column in range(4)))
ZONES = {
    "chest": Zone(0.08, 0.5),
    "belly": Zone(0.35, 0.7),
    "upper-back": Zone(0.15, 1.0),
    "lower-back": Zone(0.25, 0.9),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("places", "dead"),
    [
        pytest.param(AS_LAID_OUT, (), id="sound"),
        pytest.param(swapped(AS_LAID_OUT, (5, 6), (22, 26)), (), id="neighbours swapped"),
        pytest.param(swapped(FRONT_MIRRORED, (2, 37)), (11, 30), id="mirrored, swapped and dead"),
        pytest.param(BACK_UPSIDE_DOWN, (), id="upside down"),
    ],
)
def test_the_sweep_finds_the_wiring_though_the_wearer_often_names_a_neighbour(tmp_path, places, dead, seed):
    done = prepare(tmp_path, Flaws(motor_places=places, dead_motors=dead), seed=seed).run("sweep")
    assert tuple(places[channel] for channel in done.profile.motor_map) == AS_LAID_OUT
    assert done.profile.dead_motors == dead
    assert bool(done.failures) == bool(dead)


def test_thresholds_and_comfortable_maxima_are_found_zone_by_zone(tmp_path):
    errors = []
    for seed in SEEDS:
        zones = prepare(tmp_path, traits=Traits(ZONES), seed=seed).run("levels", restart=True).profile.zones
        assert {name: zone.maximum for name, zone in zones.items()} == {name: z.maximum for name, z in ZONES.items()}
        errors += [math.log(zones[name].threshold / zone.threshold) for name, zone in ZONES.items()]
    assert abs(statistics.mean(errors)) < math.log(1.15)
    assert max(map(abs, errors)) < math.log(1.6)


def test_a_zone_fails_if_nothing_is_felt_or_nothing_comfortable_and_the_first_gets_no_levels(tmp_path):
    done = prepare(tmp_path, traits=Traits(ZONES | {"chest": Zone(0.3, 0.05), "belly": Zone(50, 1)})).run("levels")
    assert [failure.split(", ")[-1] for failure in done.failures] == [
        "and no more was comfortable",
        "levels: belly: nothing was felt",
    ]
    assert set(done.profile.zones) == set(ZONES) - {"belly"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cell_that_does_not_heat_fails_alone_and_is_left_out_of_drills(tmp_path, seed):
    done = prepare(tmp_path, Flaws(dead_cells=(seed,)), seed=seed).run("thermal", "cut-off")
    assert [failure.split(" (")[0] for failure in done.failures] == [f"thermal: cell {seed}", f"cut-off: cell {seed}"]
    assert done.profile.dead_cells == (seed,)


def test_a_cell_that_heats_by_itself_is_blamed_and_not_the_one_being_tested(tmp_path):
    traits = Traits(refuses=frozenset([Question.POWER_CYCLED]))
    done = prepare(tmp_path, Flaws(stuck_cells=(3,)), traits)
    done.simulated.temperatures[3] = 40.3  # so that it overheats while cell 0 is tested
    done.run("cut-off")
    assert "cut-off: cell 3 (back right): the vest latched off: over temperature" in done.failures
    assert done.profile.dead_cells == (3,)


def test_a_mended_cell_comes_back(tmp_path):
    prepare(tmp_path, Flaws(dead_cells=(2,))).run("thermal")
    done = prepare(tmp_path).run("thermal", "cut-off", restart=True)
    assert (done.failures, done.profile.dead_cells) == ([], ())


def test_a_cut_off_that_does_not_trip_fails_and_nobody_is_offered_heat(tmp_path):
    done = prepare(tmp_path, Flaws(cuts_off=False)).run("heat")
    assert len(done.failures) == 4
    assert all("did not trip" in failure for failure in done.failures)
    assert "no cell has passed" in done.verdict.left_out["heat"]
    assert (done.profile.heat, done.profile.dead_cells) == (False, (0, 1, 2, 3))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lossy_line_fails_and_is_not_blamed_on_the_cut_off(tmp_path, seed):
    done = prepare(tmp_path, Flaws(loss=0.1), seed=seed).run("latency", "cut-off", "soak")
    assert [failure.rpartition(":")[0] for failure in done.failures] == [
        "latency: round trips lost",
        "soak: round trips lost",
    ]
    round_trips = done.procedure.record.round_trips
    assert round_trips.count(None) / len(round_trips) == pytest.approx(1 - 0.9**2, abs=0.08)


def test_a_slow_line_fails_with_its_round_trip(tmp_path):
    assert prepare(tmp_path, Flaws(round_trip=0.18)).run("latency").failures == ["latency: 95th percentile: 180.0 ms"]


def test_heat_and_impact_are_capped_at_the_wearers_word_and_sent_to_the_right_side(tmp_path):
    flaws = Flaws(cell_places=(1, 0, 2, 3), solenoid_places=(2, 1, 5, 3, 4, 0), dead_solenoids=(4,))
    done = prepare(tmp_path, flaws, Traits(bearable=(21, 37), hardest=0.45)).run("heat", "impact")
    profile = done.profile
    assert (profile.heat, profile.impact, profile.impact_cap, profile.dead_solenoids) == (True, True, 0.4, (4,))
    assert 35.5 < 32 + 8 * profile.heat_cap <= 37
    fitting = Fitting(done.simulated.layout, profile)
    assert np.flatnonzero(fitting.heat(np.eye(4)[0])).tolist() == [1]
    assert np.flatnonzero(fitting.impact(np.eye(6)[0])).tolist() == [5]


@pytest.mark.parametrize(("layout", "rows"), [("tactsuit-x40", 5), ("tactsuit-x16", 2)])
def test_a_tactsuit_is_fitted_and_what_it_cannot_do_is_skipped_with_the_reason(tmp_path, layout, rows):
    mirrored = (*(4 * row + 3 - column for row in range(rows) for column in range(4)), *range(4 * rows, 8 * rows))
    done = prepare(tmp_path, Flaws(motor_places=mirrored), Traits(ZONES), layout=layout).run()
    assert (done.failures, done.profile.motor_map) == ([], mirrored)
    assert list(done.verdict.left_out) == ["latency", "thermal", "cut-off", "heat", "impact"]
    assert "has no thermal cells" in done.verdict.left_out["cut-off"]
    for name, zone in done.profile.zones.items():
        assert zone == pytest.approx(ZONES[name], abs=1.5 / 15)
