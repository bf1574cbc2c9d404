"""Takes a vest through the routines: first on the bench, then on its wearer. However it ends, the vest is all off."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from calibration import levels, line, soak, sweep, thermal, tolerance
from calibration.outcome import fitted
from calibration.person import Question, View
from calibration.record import FORMAT, Kind, Record
from calibration.routines import ROUTINES, Setting
from calibration.stand import Stand
from files.errors import InputError
from files.output import write_text
from haptics.limits import NEUTRAL
from haptics.profile import Profile
from haptics.protocol import name_faults

_FRESH = 12 * 3600  # s for which an unfinished calibration may be resumed; the vest or its fit may change overnight
_LONGEST_COOLING = 60.0  # s
_COOL = NEUTRAL + 1


class Procedure:
    def __init__(
        self,
        stand: Stand,
        profile: Profile,
        unfinished: Path,
        save: Callable[[Profile], object] | None,
        *,
        soak_seconds: float = 300.0,
    ) -> None:
        """`profile` is what was known before, and `save` takes it after each routine that changes it.

        With no `save`, this is a rehearsal.
        """
        self.profile = profile
        self.record = Record(FORMAT, profile.vest, profile.layout, profile.wearer, save is None, time.time())
        self._stand, self._unfinished, self._save = stand, unfinished, save
        self._settings = {Setting.ANYWHERE: True}  # whether each has been arranged
        self._measures: dict[str, Callable[[Stand, Record], None]] = {
            "identify": line.identify,
            "latency": line.measure_latency,
            "thermal": thermal.measure_steps,
            "cut-off": thermal.prove_cut_off,
            "soak": lambda stand, record: soak.run_soak(stand, record, soak_seconds),
            "sweep": sweep.sweep_motors,
            "levels": lambda stand, record: levels.find_levels(stand, record, self.profile),
            "heat": tolerance.fit_heat,
            "impact": tolerance.fit_impact,
        }
        stand.keep = self._keep

    def run(self, names: Sequence[str], *, restart: bool = False) -> None:
        """If an exception ends it, the next run goes on from there."""
        try:
            self._confirm_vest()
            if not restart and (earlier := self._earlier()) and self._stand.person.agrees(Question.RESUME):
                self.record = earlier
                self.record.skipped.clear()
                self.record.done = [name for name in earlier.done if name != "identify"]
            for name in names:
                if name not in self.record.done:
                    self._run_routine(name)
        finally:
            self._stand.vest.stop()

    def forget(self) -> None:
        """For when the record is safe in a report, so that the next run begins afresh."""
        self._unfinished.unlink(missing_ok=True)

    def _run_routine(self, name: str) -> None:
        stand, routine = self._stand, ROUTINES[name]
        if (reason := self._obstacle(name)) is None:
            stand.person.begin(routine.title)
            reason = self._arrange(routine.setting)
        if reason is not None:
            self.record.skipped[name] = reason
            return
        stand.permitted = set(Kind) if routine.setting is Setting.UNWORN else {Kind.MOTOR}
        self._measures[name](stand, self.record)
        stand.all_off()
        self.record.done.append(name)
        if (profile := fitted(self.profile, self.record, stand.layout)) != self.profile:
            self.profile = profile
            if self._save is not None:
                self._save(profile)
        self._keep()

    def _obstacle(self, name: str) -> str | None:
        """Why this vest cannot do a routine."""
        layout, identity = self._stand.layout, self.record.identity
        if name in ("thermal", "cut-off", "heat") and not len(layout.thermal_cells):
            return f"the {layout.name} has no thermal cells"
        if name == "impact" and not len(layout.solenoids):
            return f"the {layout.name} has no solenoids"
        if name == "latency" and not line.speaks_protocol(layout):
            return f"the {layout.name} answers no frame, so there is no round trip to time"
        if identity is not None and line.speaks_protocol(layout):
            if name in ("latency", "thermal", "cut-off", "soak", "heat", "impact") and not identity.answers:
                return "the vest does not answer"
            if name in ("thermal", "cut-off", "heat", "impact") and not identity.layout_matches:
                return "the vest has another layout"
        if name == "heat" and not thermal.sound_cells(self.record):
            return "no cell has passed both the step response and the cut-off in this calibration"
        if name in ("heat", "impact") and self._stand.latched:
            return f"the vest has latched off ({name_faults(self._stand.latched)})"
        return None

    def _arrange(self, setting: Setting) -> str | None:
        """Has the vest taken off or put on, and says why not if it is not."""
        stand = self._stand
        if setting not in self._settings:
            if setting is Setting.WORN:
                stand.person.show(View("Letting the cells cool."))
                cells = range(len(stand.layout.thermal_cells))
                stand.wait(_LONGEST_COOLING, until=lambda: all((stand.reading(cell) or 0) <= _COOL for cell in cells))
            stand.person.show(View(""))
            self._settings[setting] = stand.person.agrees(Question.WORN if setting is Setting.WORN else Question.UNWORN)
        if self._settings[setting]:
            return None
        return "nobody was wearing the vest" if setting is Setting.WORN else "the vest was being worn"

    def _confirm_vest(self) -> None:
        """Several may be in range, and the wrong one may be on somebody."""
        stand = self._stand
        stand.person.show(View(f"Found {self.record.vest}.", marked=tuple(range(len(stand.layout.motors)))))
        for _ in range(3):
            stand.pulse(Kind.MOTOR, dict.fromkeys(range(len(stand.layout.motors)), 0.4), 0.15)
            stand.wait(0.15)
        if not stand.person.agrees(Question.THIS_VEST):
            raise InputError(
                f"{self.record.vest} is another vest, or its motors have no power. "
                "`musterdeck vest find` lists the vests, and --vest names one."
            )

    def _keep(self) -> None:
        write_text(self._unfinished, msgspec.json.encode(self.record).decode())

    def _earlier(self) -> Record | None:
        try:
            earlier = msgspec.json.decode(self._unfinished.read_bytes(), type=Record)
        except FileNotFoundError:
            return None
        except (OSError, msgspec.MsgspecError) as error:
            raise InputError(f"{self._unfinished}: cannot be resumed ({error}). Give --restart.") from error
        is_ours = (earlier.format, earlier.vest, earlier.layout) == (FORMAT, self.record.vest, self.record.layout)
        return earlier if is_ours and 0 <= self.record.started - earlier.started < _FRESH else None
