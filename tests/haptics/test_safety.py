import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from haptics.layout import open_layout
from haptics.limits import Limiter, Output
from haptics.mixer import Cue, Demand
from haptics.sensation import shipped_sensations
from haptics.vest import Vest

OPEN, SENSATIONS = open_layout(), shipped_sensations()
OFF = Output((0,) * 40, (None,) * 4)
ANYTHING = st.builds(Demand, *(arrays(np.float64, count) for count in (40, 4, 6)))


class SteppedVest(Vest):
    def __init__(self):
        self.now = 0.0
        super().__init__(OPEN, virtual=True, clock=lambda: self.now)

    def run(self, seconds, held=None):
        outputs = []
        for _ in range(round(seconds / 0.02)):
            if held is not None:
                self.hold(held)
            outputs.append(self.step())
            self.now += 0.02
        return outputs


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(ANYTHING, st.sampled_from([0.0, 0.001, 0.02, 0.25, 30.0])), max_size=20))
def test_no_demand_passes_the_limits(steps):
    limiter, now, before, pulses = Limiter(OPEN), 0.0, OFF, []
    for demand, seconds in steps:
        now += seconds
        output = limiter.limit(demand, now)
        assert all(0 <= level <= 100 for level in output.motors)
        for was, setpoint in zip(before.setpoints, output.setpoints, strict=True):
            assert setpoint is None or (20 <= setpoint <= 40 and abs(setpoint - (was or 32)) <= seconds + 1e-9)
        for solenoid, pulse_ms in output.pulses:
            assert 10 <= pulse_ms <= 30
            assert all(now - start >= 10 * length - 1e-9 for other, start, length in pulses if other == solenoid)
            assert sum(now < start + length for _, start, length in pulses) < 2
            pulses.append((solenoid, now, pulse_ms / 1000))
        before = output


@pytest.mark.parametrize(("level", "after_3_s", "at_last"), [(5, 35, 40), (-5, 29, 20), (0.25, 34, 34)])
def test_heat_ramps_a_degree_a_second_to_its_limit(level, after_3_s, at_last):
    limiter, demand = Limiter(OPEN), Demand(np.zeros(40), np.full(4, level), np.zeros(6))
    setpoints = [limiter.limit(demand, float(second)).setpoints[0] for second in range(20)]
    assert (setpoints[0], setpoints[3], setpoints[-1]) == (32, after_3_s, at_last)


@pytest.mark.parametrize("name", SENSATIONS)
def test_a_played_sensation_ends_by_itself(name):
    vest = SteppedVest()
    vest.play(Cue(SENSATIONS[name]))
    assert vest.run(SENSATIONS[name].duration + 0.04)[-1] == OFF


def test_held_cues_lapse_half_a_second_after_their_holder_stalls():
    vest = SteppedVest()
    outputs = vest.run(20, {name: Cue(SENSATIONS[name]) for name in ("hot-smoke", "heartbeat", "bump")})
    assert outputs[-1].setpoints == (40,) * 4
    assert vest.run(2)[25:] == [OFF] * 75


def test_an_impact_strikes_once_a_round_and_never_late():
    vest = SteppedVest()
    outputs = vest.run(2.9, {"pounding": Cue(SENSATIONS["bump"], turn=90, tempo=0.25)})
    assert [pulse for output in outputs for pulse in output.pulses] == [(2, 30)] * 3
    vest.hold({})
    vest.play(Cue(SENSATIONS["bump"]))
    vest.now += 0.3
    assert vest.step() == OFF


def test_a_muted_vest_stays_off_and_comes_back_from_nothing():
    vest, heat = SteppedVest(), {"heat": Cue(SENSATIONS["hot-smoke"])}
    vest.play(Cue(SENSATIONS["alarm"]))
    vest.run(3, heat)
    vest.set_muted(True)
    vest.play(Cue(SENSATIONS["bump"]))
    assert vest.run(0.1, heat) == [None] * 5
    vest.set_muted(False)
    assert vest.run(0.02, heat) == [Output((0,) * 40, (32,) * 4)]
