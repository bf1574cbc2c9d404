"""A Vest and the far end of its link, joined in memory and stepped in simulated time."""

import random
from dataclasses import replace

import pytest

from haptics.layout import open_layout
from haptics.mixer import Cue
from haptics.protocol import (
    Decoder,
    Encoder,
    Fault,
    Hello,
    Impact,
    Motors,
    Pong,
    Rearm,
    Stop,
    Telemetry,
    Thermal,
    TripTest,
    Welcome,
)
from haptics.sensation import find_sensation
from haptics.vest import Vest
from tests.haptics.far_end import demand, is_active
from tests.haptics.frames import spoilt_frame
from tests.rigs.vest_end import WELCOME, WELL, VestEnd


class Loop(VestEnd):
    name = identity = "loop"
    faults = 0

    def __init__(self):
        super().__init__()
        self.now, self.notices = 0.0, []
        self.vest = Vest(open_layout(), self, clock=lambda: self.now, notify=self.notices.append)

    def start(self, exchange):
        self.exchange = exchange
        self.carry(exchange.connect())

    def wake(self):
        pass

    def close(self):
        self.carry(self.exchange.disconnect())

    def carry(self, frames):
        before = len(self.messages)
        self.exchange.incoming(self.hear(b"".join(frames)))
        return self.messages[before:]

    def run(self, seconds, meanwhile=lambda: None):
        """What the far end hears."""
        heard = []
        for _ in range(round(seconds / 0.02)):
            self.now += 0.02
            meanwhile()
            heard += self.carry(self.exchange.outgoing())
        return heard

    def ask_for_everything(self):
        self.vest.drive(demand(self.vest, motors={0: 1}, cells={0: 1}, solenoids={0: 1}))

    def kinds_allowed(self):
        self.run(1.3)
        return {type(message) for message in self.run(0.4, self.ask_for_everything) if is_active(message)}


@pytest.fixture
def loop():
    joined = Loop()
    with joined.vest:
        yield joined


def test_a_vest_that_is_well_gets_everything(loop):
    assert loop.kinds_allowed() == {Motors, Thermal, Impact}
    status = loop.vest.status
    assert (status.connected, status.welcome, status.telemetry, status.problem) == (True, WELCOME, WELL, None)
    assert loop.notices == []


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"faults": Fault.OVER_TEMPERATURE, "faulty_cells": 0b100}, "over temperature; cell 2"),
        ({"faults": Fault.UNDER_TEMPERATURE, "faulty_cells": 0b1}, "under temperature; cell 0"),
        ({"faults": Fault.OPEN_SENSOR | Fault.SHORTED_SENSOR, "faulty_cells": 0b11}, "open sensor, shorted sensor"),
        ({"faults": Fault.UNRESPONSIVE_SENSOR}, "unresponsive sensor"),
        ({"faults": Fault.OVER_TEMPERATURE | Fault.TEST}, "tripped by a test"),
        ({"temperatures": (32.0, 42.0, 32.0, 32.0)}, "cell 1 reached 42.0"),
        ({"temperatures": (32.0, 32.0, 32.0, 15.0)}, "cell 3 reached 15.0"),
        ({"temperatures": (None, 32.0, 32.0, 32.0)}, "gives no temperature"),
    ],
)
def test_telemetry_that_shows_a_fault_leaves_only_vibration_and_is_reported_once(loop, changes, problem):
    loop.run(0.2, loop.ask_for_everything)
    loop.report(**changes)
    assert loop.kinds_allowed() == {Motors}
    assert problem in loop.vest.status.problem
    assert loop.notices == [loop.vest.status.problem]


def test_whatever_a_vest_says_it_gets_heat_only_while_its_last_words_vouch_for_it():
    heated = []
    for chance in map(random.Random, range(30)):
        loop, encoder, listener, said = Loop(), Encoder(), Decoder(), [WELCOME, WELL]
        loop.welcome = loop.telemetry = None
        with loop.vest:
            for answer in (WELL, WELCOME, Pong(1)) * 15:
                frame = encoder.encode(answer)
                frame = spoilt_frame(frame, chance) if chance.random() < 0.4 else frame
                loop.exchange.incoming(frame)
                said += listener.feed(frame)
                welcomes, reports = ([each for each in said if isinstance(each, kind)] for kind in (Welcome, Telemetry))
                readings = [degrees for each in reports for degrees in each.temperatures if degrees is not None]
                heard = loop.run(0.02, loop.ask_for_everything)
                heated.append(any(is_active(each) and not isinstance(each, Motors) for each in heard))
                if heated[-1]:
                    assert replace(welcomes[-1], firmware=(1, 0), watchdog_reset=False) == WELCOME
                    assert (reports[-1].faults & 63, None in reports[-1].temperatures) == (0, False)
                    assert 15 < min(readings) <= max(readings) < 42
    assert 100 < sum(heated) < len(heated) - 100


def test_a_trip_that_was_asked_for_stops_the_heat_but_is_no_news_and_a_real_one_still_is(loop):
    loop.vest.send(TripTest(0, 30.0))
    loop.report(faults=Fault.OVER_TEMPERATURE | Fault.TEST)
    assert (loop.kinds_allowed(), loop.notices) == ({Motors}, [])
    loop.report(faults=Fault.OVER_TEMPERATURE)
    loop.run(0.3)
    assert ["has cut off" in notice for notice in loop.notices] == [True]


def test_the_host_latches_a_reading_beyond_the_cut_off_though_the_vest_does_not(loop):
    loop.report(temperatures=(43.0,) * 4)
    loop.run(0.2)
    loop.report()
    assert loop.kinds_allowed() == {Motors}


@pytest.mark.parametrize(
    ("faults", "allowed"), [(Fault(0), {Motors}), (Fault.OVER_TEMPERATURE, {Motors, Thermal, Impact})]
)
def test_a_dropout_gives_no_heat_back_to_a_vest_whose_own_cut_off_failed(loop, faults, allowed):
    loop.report(temperatures=(43.0,) * 4, faults=faults)
    loop.run(0.2)
    loop.exchange.disconnect()
    loop.report()
    loop.carry(loop.exchange.connect())
    assert loop.kinds_allowed() == allowed


@pytest.mark.parametrize("changes", [{"layout": 2}, {"motors": 16}, {"thermal_cells": 2}, {"solenoids": 8}])
def test_a_vest_of_another_layout_gets_only_vibration(loop, changes):
    loop.welcome = replace(WELCOME, **changes)
    assert loop.kinds_allowed() == {Motors}
    assert "layout=FILE" in loop.vest.status.problem
    assert not loop.vest.wait_until_ready(0)


def test_heat_stops_when_telemetry_does_and_ramps_from_neutral_when_it_is_back(loop):
    def setpoints(seconds):
        return [each.setpoints[0] for each in loop.run(seconds, loop.ask_for_everything) if isinstance(each, Thermal)]

    assert setpoints(4)[-1] == pytest.approx(36, abs=0.21)
    loop.telemetry = None
    assert setpoints(1.1)[-1] is None
    loop.report()
    assert next(filter(None, setpoints(0.3))) == 32


def test_a_low_battery_and_a_watchdog_reset_are_reported(loop):
    loop.welcome = replace(WELCOME, watchdog_reset=True)
    loop.report(battery=9)
    loop.run(3)
    assert ["battery" in loop.notices[0], "watchdog" in loop.notices[1], len(loop.notices)] == [True, True, 2]


def test_a_change_goes_at_once_and_everything_again_within_a_tenth_of_a_second(loop):
    assert loop.messages == [Stop(), Hello(1, 40, 4, 6)]
    assert (len(loop.run(0.02)), loop.run(0.02)) == (5, [])
    loop.vest.drive(demand(loop.vest, motors={39: 0.8}, solenoids={1: 0.5}))
    assert loop.run(0.02) == [Impact(1, 20), Motors(36, (0, 0, 0, 80))]
    assert len(loop.run(0.08)) == 5


def test_the_largest_change_goes_first(loop):
    loop.run(0.02)
    loop.vest.drive(demand(loop.vest, motors={0: 0.1, 12: 0.3, 39: 1}))
    assert [message.first for message in loop.run(0.02)] == [36, 12, 0]


def test_what_is_driven_strikes_once_keeps_to_the_limits_and_lapses(loop):
    loop.vest.drive(demand(loop.vest, solenoids={0: 9}))
    loop.vest.drive(demand(loop.vest, motors={0: 9}))
    heard = loop.run(0.48)
    assert [message for message in heard if isinstance(message, Impact)] == [Impact(0, 30)]
    assert max(max(message.levels) for message in heard if isinstance(message, Motors)) == 100
    assert not any(map(is_active, loop.run(0.3)[5:]))


def test_the_stop_key_latches_over_live_cues_and_over_unpausing(loop):
    def insist():
        loop.vest.set_muted(False)
        loop.vest.play(Cue(find_sensation("bump")))
        loop.vest.hold({"heat": Cue(find_sensation("radiant-heat"))})
        loop.ask_for_everything()

    assert any(map(is_active, loop.run(0.1, insist)))
    loop.vest.stop()
    loop.vest.set_muted(True)
    assert set(loop.run(0.5, insist)) == {Stop()}
    loop.vest.resume()
    assert not any(map(is_active, loop.run(0.2)))
    assert any(map(is_active, loop.run(0.1, insist)))


def test_a_new_connection_starts_with_nothing_known_and_nothing_left_over(loop):
    loop.exchange.disconnect()
    loop.ask_for_everything()
    loop.vest.send(TripTest(0, 30.0))
    assert not loop.vest.status.connected
    loop.welcome = None
    assert loop.carry(loop.exchange.connect())[0] == Stop()
    loop.vest.send(Rearm())
    heard = loop.run(0.1)
    assert [message for message in heard if is_active(message) or isinstance(message, TripTest | Rearm)] == [Rearm()]
    assert loop.kinds_allowed() == {Motors}
