"""The thermal cells, off the body: how they follow a step, and whether the vest's own cut-off trips."""

from collections.abc import Iterator

import numpy as np

from calibration.line import rearm
from calibration.person import Question, View
from calibration.places import names_of
from calibration.record import Check, Kind, Record, Step, Trace, Trip
from calibration.stand import Stand
from haptics.layout import VestLayout
from haptics.limits import COLDEST, HOTTEST, NEUTRAL
from haptics.protocol import STEPS_PER_DEGREE, Fault, Rearm, TripTest, name_faults
from haptics.session import HOT_CUT_OFF

_SETPOINTS = (38.0, 24.0)  # °C
_LONGEST_STEP = 45.0  # s
_SETTLED, _SETTLED_FOR = 1.0, 4.0  # °C from the setpoint, and s
_MOST_OVERSHOOT = 1.0  # °C
_STEEPEST, _SLOPE_OVER = 2.0, 2.0  # °C/s, and s
_SAMPLING = 0.095  # s; as often as telemetry comes

_TRIP_ABOVE = 1.5  # °C above the cell's reading
_TRIP_WITHIN = 1.0  # °C of the limit
_WARMEST_START = 35.0  # °C; from here a cell can still be driven well past its lowered limit
_LONGEST_TRIP, _LONGEST_COOLING, _LATCH_WATCHED = 20.0, 60.0, 2.0  # s
_MOST_COASTING = 1.0  # °C that a cell may go on rising after the trip
_ASKED_FOR = Fault.OVER_TEMPERATURE | Fault.TEST
_CHECK_THE_CELL = "Check the cell, its driver and its heat sink, and that its own thermistor is fixed to it."


def level_for(setpoint: float) -> float:
    return (setpoint - NEUTRAL) / (HOTTEST - NEUTRAL if setpoint > NEUTRAL else NEUTRAL - COLDEST)


def sample(stand: Stand, cell: int, trace: Trace, time: float, every: float = _SAMPLING) -> None:
    if (reading := stand.reading(cell)) is not None and (not trace.times or time - trace.times[-1] >= every):
        trace.times.append(round(time, 3))
        trace.readings.append(reading)


def measure_steps(stand: Stand, record: Record) -> None:
    """All cells together, as a drill loads the supply. If one latches the vest off, the others go again without it."""
    while (cells := _untested(stand, record.steps)) and _is_armed(stand):
        steps: dict[int, list[Step]] = {cell: [] for cell in cells}
        for setpoint in _SETPOINTS:
            if not stand.latched:
                for cell, step in _step(stand, cells, setpoint).items():
                    steps[cell].append(step)
        stand.all_off()
        blamed = [cell for cell in cells if stand.is_faulty(cell)]
        for cell in blamed or cells:
            steps[cell][-1].faults = name_faults(stand.latched)
            record.steps[cell] = steps[cell]
        stand.keep()


def _step(stand: Stand, cells: list[int], setpoint: float) -> dict[int, Step]:
    steps = {cell: Step(setpoint, Trace()) for cell in cells}
    stand.drive(Kind.CELL, dict.fromkeys(cells, level_for(setpoint)))
    unsettled_at = 0.0
    for time in stand.during(_LONGEST_STEP):
        for cell in cells:
            sample(stand, cell, steps[cell].trace, time)
        readings = [reading for cell in cells if (reading := stand.reading(cell)) is not None]
        shown = ", ".join(f"{reading:.1f}" for reading in readings)
        stand.person.show(View(f"Driving the cells to {setpoint:g} °C: {shown}", None, Kind.CELL, tuple(cells)))
        if any(abs(reading - setpoint) > _SETTLED for reading in readings):
            unsettled_at = time
        if stand.latched or time - unsettled_at >= _SETTLED_FOR:
            break
    return steps


def judge_steps(record: Record, layout: VestLayout) -> Iterator[Check]:
    for cell, name in enumerate(names_of(layout, Kind.CELL)):
        if cell not in record.steps:
            yield _not_tested(f"cell {cell} ({name})")
        for step in record.steps.get(cell, []):
            yield _judge_step(step, f"cell {cell} ({name}) to {step.setpoint:g} °C")


def _judge_step(step: Step, quantity: str) -> Check:
    criterion = (
        f"within {_SETTLED:g} °C in {_LONGEST_STEP:g} s, overshoot at most {_MOST_OVERSHOOT:g} °C, "
        f"at most {_STEEPEST:g} °C/s"
    )
    times, readings = np.array(step.trace.times), np.array(step.trace.readings)
    if step.faults or not len(times):
        return Check(
            quantity, f"the vest latched off: {step.faults or 'no reading'}", criterion, False, _CHECK_THE_CELL
        )
    errors = readings - step.setpoint
    if abs(errors[-1]) > _SETTLED:
        return Check(
            quantity, f"went from {readings[0]:.1f} to {readings[-1]:.1f} °C", criterion, False, _CHECK_THE_CELL
        )
    settled = times[np.abs(errors) > _SETTLED].max(initial=0.0)
    overshoot = (-np.sign(errors[0]) * errors).max(initial=0.0)
    slope = np.abs(np.interp(times + _SLOPE_OVER, times, readings) - readings).max() / _SLOPE_OVER
    found = f"settled in {settled:.1f} s, overshoot {overshoot:.1f} °C, {slope:.1f} °C/s"
    return Check(quantity, found, criterion, bool(overshoot <= _MOST_OVERSHOOT and slope <= _STEEPEST), _CHECK_THE_CELL)


def prove_cut_off(stand: Stand, record: Record) -> None:
    """One cell at a time, which also shows that each thermistor is on its own cell."""
    for cell in _untested(stand, record.trips):
        if cell in record.trips or _has_latched(record, cell):
            continue
        if not _is_armed(stand):
            return
        try:
            trip = _trip(stand, cell)
        finally:
            stand.all_off()
            stand.vest.send(Rearm())
        culprits = [other for other in range(len(stand.layout.thermal_cells)) if stand.is_faulty(other)]
        if trip.faults and culprits and cell not in culprits:  # such as an idle cell whose driver is stuck on
            record.trips |= {other: Trip(HOT_CUT_OFF, Trace(), faults=trip.faults) for other in culprits}
        else:
            record.trips[cell] = trip
        stand.keep()


def _trip(stand: Stand, cell: int) -> Trip:
    stand.person.show(View(f"Letting cell {cell} cool.", None, Kind.CELL, (cell,)))
    stand.wait(_LONGEST_COOLING, until=lambda: (stand.reading(cell) or 0) <= _WARMEST_START)
    start = min(max(stand.reading(cell) or NEUTRAL, COLDEST), _WARMEST_START)
    trip = Trip(round((start + _TRIP_ABOVE) * STEPS_PER_DEGREE) / STEPS_PER_DEGREE, Trace())
    stand.person.show(View(f"Heating cell {cell} past a limit lowered to {trip.limit:g} °C.", None, Kind.CELL, (cell,)))
    stand.drive(Kind.CELL, {cell: level_for(max(trip.limit, NEUTRAL) + 3 * _TRIP_WITHIN)})
    time = 0.0
    for time in stand.during(_LONGEST_TRIP):
        sample(stand, cell, trip.trace, time)
        if stand.latched or (stand.reading(cell) or 0) > trip.limit + 2 * _TRIP_WITHIN:
            break
        stand.vest.send(TripTest(cell, trip.limit))  # again and again, as the line may lose it
    if stand.latched == _ASKED_FOR and stand.is_faulty(cell):
        trip.tripped_at, trip.held = time, True
        for since in stand.during(_LATCH_WATCHED):
            sample(stand, cell, trip.trace, time + since)
            trip.held &= stand.latched == _ASKED_FOR
    else:
        trip.faults = name_faults(stand.latched)
    stand.all_off()
    trip.rearmed = rearm(stand)
    return trip


def judge_trips(record: Record, layout: VestLayout) -> Iterator[Check]:
    for cell, name in enumerate(names_of(layout, Kind.CELL)):
        quantity = f"cell {cell} ({name})"
        yield _judge_trip(record.trips[cell], quantity) if cell in record.trips else _not_tested(quantity)


def _judge_trip(trip: Trip, quantity: str) -> Check:
    criterion = f"trips within {_TRIP_WITHIN:g} °C of {trip.limit:g} °C, stops heating, and stays latched until rearmed"
    peak = max(trip.trace.readings, default=0.0)
    unsafe = "Let nobody wear this vest with heat. Check the cell's driver, and flash the firmware again."
    if _ran_past(trip):
        return Check(quantity, f"did not trip, and reached {peak:.1f} °C", criterion, False, unsafe)
    if trip.tripped_at is None:
        found = f"the vest latched off: {trip.faults}" if trip.faults else f"did not heat past {peak:.1f} °C"
        return Check(quantity, found, criterion, False, _CHECK_THE_CELL)
    tripped = float(np.interp(trip.tripped_at, trip.trace.times, trip.trace.readings))
    flaws = {
        "far from the limit": abs(tripped - trip.limit) > _TRIP_WITHIN,
        f"went on heating to {peak:.1f} °C": peak - tripped > _MOST_COASTING,
        "did not stay latched": not trip.held,
        "could not be rearmed": not trip.rearmed,
    }
    found = ", ".join([f"tripped at {tripped:.1f} °C", *(flaw for flaw, seen in flaws.items() if seen)])
    return Check(quantity, found, criterion, not any(flaws.values()), unsafe)


def sound_cells(record: Record) -> set[int]:
    """Those that have passed both tests."""
    return (record.steps.keys() & record.trips.keys()) - unsound_cells(record, len(record.steps))


def unsound_cells(record: Record, count: int) -> set[int]:
    """Those that have failed either. They share one cut-off, so if that let a cell heat on, all have failed."""
    if any(map(_ran_past, record.trips.values())):
        return {*range(count), *record.trips}
    failed = {cell for cell, steps in record.steps.items() if not all(_judge_step(step, "").passed for step in steps)}
    return failed | {cell for cell, trip in record.trips.items() if not _judge_trip(trip, "").passed}


def _ran_past(trip: Trip) -> bool:
    return trip.tripped_at is None and max(trip.trace.readings, default=0.0) > trip.limit + _TRIP_WITHIN


def _has_latched(record: Record, cell: int) -> bool:
    return any(step.faults for step in record.steps.get(cell, []))


def _untested(stand: Stand, tested: dict[int, list[Step]] | dict[int, Trip]) -> list[int]:
    return [cell for cell in range(len(stand.layout.thermal_cells)) if cell not in tested]


def _is_armed(stand: Stand) -> bool:
    """Only the power switch clears a real fault."""
    if stand.latched and stand.person.agrees(Question.POWER_CYCLED):
        stand.person.show(View("Waiting for the vest to come back."))
        any(stand.connected and not stand.latched for _ in stand.during(15.0, through_dropouts=True))
        stand.wait(1.5)  # for the handshake
    return not stand.latched


def _not_tested(quantity: str) -> Check:
    mend = "Mend the fault that latched the vest off, switch it off and on, and calibrate again."
    return Check(quantity, "not tested, as a fault had latched the vest off", "tested", False, mend)
