"""The soak run: everything at work for minutes, off the body, to bring out what fails only when warm or tired."""

from collections.abc import Iterator

from calibration.line import judge_loss
from calibration.person import View
from calibration.record import Check, Kind, Record, Soak, Trace
from calibration.stand import Stand
from calibration.thermal import level_for, sample, unsound_cells
from haptics.layout import VestLayout
from haptics.limits import HOTTEST
from haptics.protocol import Ping, name_faults

_BEAT = 0.25  # s between pings, and between changes of the motors
_BEATS_PER_STRIKE, _BEATS_PER_SWING = 8, 120
_MOTOR_GROUPS, _MOTOR_LEVEL = 5, 0.6  # a fifth of the motors run at a time
_SWING = (39.0, 23.0)  # °C
_HOTTEST_READING = HOTTEST + 1


def run_soak(stand: Stand, record: Record, seconds: float) -> None:
    """One that was interrupted starts again, as the vest has cooled meanwhile."""
    layout, answers = stand.layout, stand.vest.status.welcome is not None
    cells = sorted(set(range(len(layout.thermal_cells))) - unsound_cells(record, len(layout.thermal_cells)))
    soak = Soak(cells={cell: Trace() for cell in cells if answers})
    stand.vest.take_pongs()
    began, beat, was_connected, was_reset = stand.clock.now(), 0, True, _was_reset(stand)
    while (time := stand.clock.now() - began) < seconds:
        stand.person.show(View(f"Running everything: {seconds - time:.0f} s to go.", time / seconds))
        motors = range(beat % _MOTOR_GROUPS, len(layout.motors), _MOTOR_GROUPS)
        stand.drive(Kind.MOTOR, dict.fromkeys(motors, _MOTOR_LEVEL))
        stand.drive(Kind.CELL, dict.fromkeys(soak.cells, level_for(_SWING[beat // _BEATS_PER_SWING % 2])))
        if answers and len(layout.solenoids) and beat % _BEATS_PER_STRIKE == 0:
            stand.drive(Kind.SOLENOID, {beat // _BEATS_PER_STRIKE % len(layout.solenoids): 1.0})
        if answers:
            stand.vest.send(Ping(beat % 2**16))
            soak.pings += 1
        for _ in stand.during(_BEAT, through_dropouts=True):
            soak.dropouts += was_connected and not stand.connected
            soak.restarts += _was_reset(stand) and not was_reset
            was_connected, was_reset = stand.connected, _was_reset(stand)
        _observe(stand, soak, time)
        beat += 1
    stand.all_off()
    soak.seconds = time
    list(stand.during(1.0, through_dropouts=True))  # for the last pongs
    _observe(stand, soak, time)
    record.soak = soak


def _observe(stand: Stand, soak: Soak, time: float) -> None:
    soak.pongs += len(stand.vest.take_pongs())
    soak.faults = soak.faults or name_faults(stand.latched)
    for cell, trace in soak.cells.items():
        sample(stand, cell, trace, time, every=0.9)
    battery = stand.vest.status.battery
    if battery is not None and (not soak.battery or soak.battery[-1][1] != battery):
        soak.battery.append((round(time, 1), battery))


def _was_reset(stand: Stand) -> bool:
    welcome = stand.vest.status.welcome
    return welcome is not None and welcome.watchdog_reset


def judge_soak(record: Record, _: VestLayout) -> Iterator[Check]:
    if (soak := record.soak) is None:
        return
    yield Check("length", f"{soak.seconds:.0f} s")
    yield Check(
        "dropouts", str(soak.dropouts), "none", not soak.dropouts, "Check the plugs, and the supply under load."
    )
    if soak.pings:
        yield judge_loss(soak.pings, soak.pongs)
        yield Check("watchdog resets", str(soak.restarts), "none", not soak.restarts, "Check the supply under load.")
        yield Check(
            "latched faults", soak.faults or "none", "none", not soak.faults, "Check the cells and thermistors."
        )
    if readings := [reading for trace in soak.cells.values() for reading in trace.readings]:
        hottest, criterion = max(readings), f"at most {_HOTTEST_READING:g} °C"
        yield Check(
            "hottest cell", f"{hottest:.1f} °C", criterion, hottest <= _HOTTEST_READING, "Check the heat sinks."
        )
    if soak.battery:
        yield Check("battery", f"from {soak.battery[0][1]}% to {soak.battery[-1][1]}%")
