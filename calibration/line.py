"""The vest and the line to it: who answers, and how soon and how surely."""

from collections.abc import Iterator

import numpy as np

from calibration.person import View
from calibration.record import Check, Identity, Record
from calibration.stand import Stand
from haptics.layout import VestLayout, Wire
from haptics.protocol import Fault, Ping, Rearm, name_faults

MOST_LOSS = 0.02
SLOWEST_ROUND_TRIP = 0.1  # s

_LEAST_BATTERY = 20  # percent
_PINGS = 200
_PING_GAP = 0.025  # s
_LATEST_PONG = 1.0  # s


def identify(stand: Stand, record: Record) -> None:
    stand.person.show(View("Asking the vest what it is."))
    if stand.vest.status.welcome is not None:
        stand.wait(2.0, until=lambda: stand.vest.status.telemetry is not None)
    if Fault.TEST in stand.latched:  # left by a calibration that was killed
        rearm(stand)
    status, layout = stand.vest.status, stand.layout
    record.identity = identity = Identity(status.welcome is not None, battery=status.battery)
    identity.faults = name_faults(stand.latched)
    if welcome := status.welcome:
        identity.counts = (welcome.motors, welcome.thermal_cells, welcome.solenoids)
        identity.layout_matches = (welcome.layout, identity.counts) == (layout.number, _counts(layout))
        identity.firmware = "{}.{}".format(*welcome.firmware)
        identity.watchdog_reset = welcome.watchdog_reset


def judge_identity(record: Record, layout: VestLayout) -> Iterator[Check]:
    if (identity := record.identity) is None:
        return
    yield Check("kind", record.layout)
    if identity.counts is not None:
        counted = "{} motors, {} thermal cells and {} solenoids"
        yield Check("firmware", str(identity.firmware))
        yield Check(
            "layout",
            counted.format(*identity.counts),
            f"layout {layout.number}: " + counted.format(*_counts(layout)),
            identity.layout_matches,
            "Flash the firmware for this layout.",
        )
        mend = "Switch the vest off and on. If the fault comes back, check the thermistors."
        yield Check("latched faults", identity.faults or "none", "none", not identity.faults, mend)
        reset = "by the watchdog" if identity.watchdog_reset else "ordinary"
        mend = "The firmware hung. Check its supply, then switch it off and on."
        yield Check("last reset", reset, "not by the watchdog", not identity.watchdog_reset, mend)
    elif speaks_protocol(layout):
        yield Check("handshake", "no answer", "answers", False, "Check the vest's power, firmware and transmit wire.")
    if identity.battery is not None:
        charged = identity.battery >= _LEAST_BATTERY
        yield Check("battery", f"{identity.battery}%", f"at least {_LEAST_BATTERY}%", charged, "Charge the vest.")


def speaks_protocol(layout: VestLayout) -> bool:
    """Whether the vest is one of ours, which answers and reports."""
    return layout.protocol is Wire.MUSTERDECK


def rearm(stand: Stand) -> bool:
    """Clears a test's latch, and tells whether it has gone."""
    for _ in range(6):
        stand.vest.send(Rearm())
        if stand.wait(0.5, until=lambda: not stand.latched):
            return True
    return False


def measure_latency(stand: Stand, record: Record) -> None:
    stand.vest.take_pongs()
    sent = []
    for token in range(_PINGS):
        stand.person.show(View(f"Timing {_PINGS} round trips.", token / _PINGS))
        sent.append(stand.clock.now())
        stand.vest.send(Ping(token))
        stand.wait(_PING_GAP)
    answered: dict[int, float] = {}
    for _ in stand.during(_LATEST_PONG):
        answered = dict(stand.vest.take_pongs()) | answered
    record.round_trips = [answered[token] - time if token in answered else None for token, time in enumerate(sent)]


def judge_latency(record: Record, _: VestLayout) -> Iterator[Check]:
    if times := [time for time in record.round_trips if time is not None]:
        median, slow = np.percentile(times, [50, 95]).tolist()
        yield Check("median round trip", f"{1000 * median:.1f} ms")
        yield Check(
            "95th percentile",
            f"{1000 * slow:.1f} ms",
            f"at most {1000 * SLOWEST_ROUND_TRIP:g} ms",
            slow <= SLOWEST_ROUND_TRIP,
            "Bring the vest nearer, or use a cable.",
        )
    yield judge_loss(len(record.round_trips), len(times))


def judge_loss(pings: int, pongs: int) -> Check:
    loss = 1 - pongs / max(pings, 1)
    found = f"{loss:.1%} ({pings - pongs} of {pings})"
    mend = "Try another cable, or move away from other radios."
    return Check("round trips lost", found, f"at most {MOST_LOSS:.0%}", pings - pongs <= MOST_LOSS * pings, mend)


def _counts(layout: VestLayout) -> tuple[int, int, int]:
    return len(layout.motors), len(layout.thermal_cells), len(layout.solenoids)
