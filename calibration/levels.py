"""A wearer's range of vibration, zone by zone: the faintest that they feel, and the strongest that is comfortable."""

from collections.abc import Iterator

import numpy as np

from calibration.person import Question, View
from calibration.record import Check, Kind, Record
from calibration.staircase import Staircase
from calibration.stand import Stand
from haptics.layout import VestLayout, Wire
from haptics.profile import Profile, Zone, zones_of

_NOTCHES = {Wire.MUSTERDECK: 100, Wire.BHAPTICS: 15}  # levels above off
_LEAD, _BUZZ, _LONG_BUZZ = 0.25, 0.4, 1.0  # s
_RUNGS = 10  # from off to the full level, on the way to the comfortable maximum


def find_levels(stand: Stand, record: Record, wiring: Profile) -> None:
    for zone, places in zones_of(stand.layout).items():
        living = {
            place: wiring.motor_map[place] for place in places if wiring.motor_map[place] not in wiring.dead_motors
        }
        if living and zone not in record.maxima:
            threshold = _find_threshold(stand, record, zone, living)
            record.maxima[zone] = 0.0 if threshold is None else _find_maximum(stand, zone, living, threshold)
            stand.keep()


def _find_threshold(stand: Stand, record: Record, zone: str, channels: dict[int, int]) -> float | None:
    """The wearer must say which of two intervals held a buzz, so neither caution nor eagerness moves the result."""
    trials, place = record.trials.setdefault(zone, []), _middle(stand.layout, list(channels))
    staircase = _staircase_of(record, stand.layout, zone)
    while not staircase.finished:
        text = (
            f"The {_spoken(zone)}: one of two intervals holds a buzz. It will grow too faint to be sure of; then guess."
        )
        stand.person.show(View(text, staircase.progress, marked=(place,)))
        holder = int(stand.random.integers(2))
        for interval in range(2):
            stand.person.attend(interval)
            stand.wait(_LEAD)
            stand.pulse(Kind.MOTOR, {channels[place]: staircase.level * (interval == holder)}, _BUZZ)
            stand.wait(_LEAD)
        trials.append((staircase.level, stand.person.which() == holder))
        staircase.answer(trials[-1][1])
        stand.keep()
    return staircase.threshold


def _find_maximum(stand: Stand, zone: str, channels: dict[int, int], threshold: float) -> float:
    """Upwards, with the whole zone at work, and no further than the first that is too much."""
    notches, maximum = _NOTCHES[stand.layout.protocol], threshold
    for rung in range(1, _RUNGS + 1):
        if (level := round(rung * notches / _RUNGS) / notches) > threshold:
            stand.person.show(View(f"The {_spoken(zone)}, at {level:.0%}.", level, marked=tuple(channels)))
            stand.wait(_LEAD)
            stand.pulse(Kind.MOTOR, dict.fromkeys(channels.values(), level), _LONG_BUZZ)
            if not stand.person.agrees(Question.COMFORTABLE):
                break
            maximum = level
    return maximum


def _staircase_of(record: Record, layout: VestLayout, zone: str) -> Staircase:
    return Staircase(_NOTCHES[layout.protocol], record.trials.get(zone, []))


def ranges_of(record: Record, layout: VestLayout) -> dict[str, Zone]:
    """For the zones in which anything was felt."""
    thresholds = {zone: _staircase_of(record, layout, zone).threshold for zone in record.maxima}
    return {
        zone: Zone(round(threshold, 3), round(record.maxima[zone], 3))
        for zone, threshold in thresholds.items()
        if threshold is not None
    }


def judge_levels(record: Record, layout: VestLayout) -> Iterator[Check]:
    ranges = ranges_of(record, layout)
    for name in zones_of(layout):
        zone = ranges.get(name)
        yield Check(
            _spoken(name),
            _describe(zone) if zone else "nothing was felt",
            "comfortable above the threshold",
            zone is not None and zone.maximum > zone.threshold,
            "Fasten the vest more snugly, over less clothing, and try again.",
        )


def _describe(zone: Zone) -> str:
    above = f"comfortable up to {zone.maximum:.0%}" if zone.maximum > zone.threshold else "and no more was comfortable"
    return f"felt from {zone.threshold:.0%}, {above}"


def _middle(layout: VestLayout, places: list[int]) -> int:
    leftwards, height = np.sin(np.radians(layout.motors.around[places])), layout.motors.height[places]
    return places[int(np.hypot(leftwards, height - height.mean()).argmin())]


def _spoken(zone: str) -> str:
    return zone.replace("-", " ")
