"""Heat and impact on the wearer: their consent, how much they want, and then a sweep at no more than that.

Both rise from nothing and end at the wearer's word. Neither is a search for pain.
"""

from collections.abc import Iterator

from calibration.person import Question, View
from calibration.record import Check, Kind, Record
from calibration.stand import Stand, VestLostError
from calibration.sweep import judge_sweep, sweep
from calibration.thermal import sound_cells
from haptics.layout import VestLayout
from haptics.limits import COLDEST, HOTTEST, LONGEST_PULSE_MS, NEUTRAL, SHORTEST_PULSE_MS
from haptics.protocol import name_faults

_RAMP, _DWELL, _REST = 30.0, 4.0, 8.0  # s from neutral to the limit, at the limit, and between stimuli
_BACK_OFF = 0.8  # of the level at which the wearer said "enough"
_FAINTEST = 0.05  # of a level; a wearer who stops before this wants none
_WARMING = 10.0  # s for which one cell is warmed in the sweep
_IMPACT_RUNGS = 5
_BETWEEN_STRIKES = 0.6  # s


def fit_heat(stand: Stand, record: Record) -> None:
    if not _consents(stand, record, Kind.CELL, Question.HEAT):
        return
    cells = sorted(sound_cells(record))
    if Kind.CELL not in record.caps:
        warmth = _ramp(stand, cells, 1)
        record.caps[Kind.CELL] = warmth and min(warmth, _ramp(stand, cells, -1))
        stand.keep()

    def warm(cell: int) -> None:
        stand.wait(_REST / 2)
        stand.drive(Kind.CELL, {cell: record.caps[Kind.CELL]})
        stand.wait(_WARMING, until=lambda: stand.enough)
        _end(stand)

    if record.caps[Kind.CELL]:
        sweep(stand, record, Kind.CELL, cells, warm)


def _ramp(stand: Stand, cells: list[int], sign: int) -> float:
    text = f"Slowly {'warming' if sign > 0 else 'cooling'}. Press Enter as soon as it is as much as you would want."
    cap = 1.0
    stand.enough = False
    for time in stand.during(_RAMP + _DWELL):
        level = min(time / _RAMP, 1.0)
        if stand.enough or stand.latched:
            cap = round(_BACK_OFF * level, 2)
            break
        stand.person.show(View(text, level, Kind.CELL, tuple(cells)))
        stand.drive(Kind.CELL, dict.fromkeys(cells, sign * level))
    _end(stand)
    stand.person.show(View("The cells are off. Resting.", kind=Kind.CELL))
    stand.wait(_REST)
    return cap if cap >= _FAINTEST else 0.0


def fit_impact(stand: Stand, record: Record) -> None:
    if not _consents(stand, record, Kind.SOLENOID, Question.IMPACT):
        return
    solenoids = range(len(stand.layout.solenoids))

    def strike(solenoid: int, level: float) -> None:
        stand.wait(_BETWEEN_STRIKES / 2)
        stand.pulse(Kind.SOLENOID, {solenoid: level}, _BETWEEN_STRIKES / 2)
        _end(stand)

    if Kind.SOLENOID not in record.caps:
        cap = 0.0
        for level in (_FAINTEST, *(rung / _IMPACT_RUNGS for rung in range(1, _IMPACT_RUNGS + 1))):
            stand.person.show(View(f"Each solenoid in turn, at {level:.0%}.", level, Kind.SOLENOID, tuple(solenoids)))
            for solenoid in solenoids:
                strike(solenoid, level)
            if not stand.person.agrees(Question.COMFORTABLE):
                break
            cap = level
        record.caps[Kind.SOLENOID] = cap
        stand.keep()
    if record.caps[Kind.SOLENOID]:
        sweep(stand, record, Kind.SOLENOID, solenoids, lambda solenoid: strike(solenoid, record.caps[Kind.SOLENOID]))


def _consents(stand: Stand, record: Record, kind: Kind, question: Question) -> bool:
    """Asked each time, also on resuming: a record of a yes is not a yes."""
    record.consents[kind] = stand.person.agrees(question)
    if record.consents[kind]:
        stand.permitted.add(kind)
    else:
        record.caps.pop(kind, None)
        record.answers.pop(kind, None)
    return record.consents[kind]


def _end(stand: Stand) -> None:
    stand.all_off()
    if stand.latched:
        raise VestLostError(f"the vest latched off ({name_faults(stand.latched)}). Take it off, and check it.")


def judge_heat(record: Record, layout: VestLayout) -> Iterator[Check]:
    yield _judge_consent(record, Kind.CELL)
    if cap := record.caps.get(Kind.CELL):
        span = f"{NEUTRAL - cap * (NEUTRAL - COLDEST):.1f} to {NEUTRAL + cap * (HOTTEST - NEUTRAL):.1f} °C"
        yield Check("cap", f"{cap:.0%}, which is {span}")
    mend = "Nobody is given heat that they cannot feel. Check that the cells lie against the body."
    yield from judge_sweep(record, layout, Kind.CELL, mend)


def judge_impact(record: Record, layout: VestLayout) -> Iterator[Check]:
    yield _judge_consent(record, Kind.SOLENOID)
    if cap := record.caps.get(Kind.SOLENOID):
        pulse_ms = SHORTEST_PULSE_MS + cap * (LONGEST_PULSE_MS - SHORTEST_PULSE_MS)
        yield Check("cap", f"{cap:.0%}, which is a pulse of {pulse_ms:.0f} ms")
    yield from judge_sweep(record, layout, Kind.SOLENOID, "Check their plugs. Meanwhile their neighbours stand in.")


def _judge_consent(record: Record, kind: Kind) -> Check:
    if not record.consents.get(kind):
        return Check("consent", "not given, so drills use a vibration in its place")
    return Check("consent", "given" if record.caps.get(kind) else "given, but even the least was too much")
