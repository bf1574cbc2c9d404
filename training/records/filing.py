"""Makes attempts of a recorded drill, and files them. It loads the simulation, to judge the recording itself."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec

from files.errors import InputError, suggest
from files.toml import fold
from sim.results import RESULT_FILES
from training.assessment import Finding, assess
from training.debrief.names import DEBRIEF_FILES
from training.recording import RECORDING, open_recording
from training.recording.folder import JOURNAL, read_manifest
from training.records.model import Attempt, Details, ObjectiveResult, Person, by_autopilot
from training.records.people import COMFORT
from training.records.store import Store


class Filed(NamedTuple):
    person: Person
    attempt: Attempt
    is_new: bool

    def __str__(self) -> str:
        told = (
            f"{'Filed' if self.is_new else 'Already filed'} for {self.person.name}, as attempt {self.attempt.id[:8]}."
        )
        return f"{told} The autopilot played, so it is not scored." if self.attempt.autopilot else told


class RecordedDrill:
    def __init__(self, folder: Path) -> None:
        """`folder` holds a drill's results."""
        recording = open_recording(folder)
        self._folder, self._log = recording.folder, recording.log()
        self._manifest = read_manifest(self._folder)
        self.is_team = recording.team
        self.names = [self._log.name_of(avatar) for avatar in self._log.trainees]
        # A copy of the folder is the same drill, but a second run with the same seed and moves is not.
        self.id = hashlib.sha256(f"{self._manifest.id} {_digest(self._folder / JOURNAL)}".encode()).hexdigest()[:32]
        sources = " ".join(_digest(self._folder / copy.file) for copy in self._manifest.files)
        self._scenario_hash = hashlib.sha256(sources.encode()).hexdigest()
        self._duration = recording.duration

    def named_in(self, store: Store) -> dict[int, Person]:
        """By avatar: whoever went by a person's id, or by a name that only one person has."""
        people, found = store.people.all(), dict[int, Person]()
        for avatar, name in enumerate(self.names if self.is_team else ()):
            fitting = [each for each in people if each.id.casefold() == name.casefold()]
            fitting = fitting or [each for each in people if fold(each.name) == fold(name)]
            if len(fitting) == 1 and fitting[0] not in found.values():
                found[avatar] = fitting[0]
        return found

    def file(self, store: Store, people: Mapping[int, Person], remark: str = "") -> list[Filed]:
        """`people` are by avatar. A part that is filed already stays whose it is. `remark` is added to the title."""
        made = [self._attempt(store, avatar, person, remark) for avatar, person in sorted(people.items())]
        files, filed = self._files(), []
        with store.writing():
            for attempt, details in made:
                with store.access.unrestricted():
                    earlier = next((it for it in store.attempts.of_drill(self.id) if it.avatar == attempt.avatar), None)
                stored = earlier or store.attempts.add(attempt, details, files)
                filed.append(Filed(store.people.get(stored.person), stored, stored.id == attempt.id))
        return filed

    def unmatched(self, people: Mapping[int, Person]) -> list[str]:
        """A sentence for each trainee who is not among these."""
        return [
            f'"{name}" matches no one person in the records. "records add" with --trainee and --name files that part.'
            for avatar, name in enumerate(self.names)
            if avatar not in people
        ]

    def _attempt(self, store: Store, avatar: int, person: Person, remark: str) -> tuple[Attempt, Details]:
        log, manifest = self._log, self._manifest
        judged = assess(log, avatar)
        attempt = Attempt(
            person=person.id,
            drill=self.id,
            at=self._ended(),
            scenario=manifest.name,
            title=f"{judged.title} ({remark})" if remark else judged.title,
            scenario_hash=self._scenario_hash,
            seed=manifest.seed,
            version=manifest.version or "unknown",
            role=log.role_of(avatar).name,
            avatar=avatar,
            duration=self._duration,
            scored=judged.scored,
            score=judged.score,
            pass_mark=judged.pass_mark,
            passed=judged.passed,
            competences={code: verdict.value for code, verdict in judged.competences.items()},
            critical_errors=tuple(error.text for error in judged.critical_errors),
        )
        details = Details(
            objectives=tuple(map(_result, judged.findings)),
            comfort=store.people.profile(person.id).get(COMFORT, ""),
            ship=log.scenario.layout.ship.name,
            # Nobody else's name may lie in this person's record, where erasure would not find it.
            summary={key: value for key, value in log.summary.items() if key not in ("trainees", "other_trainees")},
        )
        if avatar in manifest.autopilot:
            return by_autopilot(attempt), msgspec.structs.replace(details, objectives=())
        return attempt, details

    def _ended(self) -> datetime:
        """A copy's time of writing is too late, and so is the simulated length of a drill that ran fast."""
        written, began = datetime.fromtimestamp((self._folder / JOURNAL).stat().st_mtime, UTC), self._manifest.began
        if began is None or began > written:
            return written
        return began + min(written - began, timedelta(seconds=self._duration))

    def _files(self) -> dict[str, Path]:
        """All but the film, which the recording can make again, and the invitations, which are secrets."""
        inside = {f"{RECORDING}/{path.relative_to(self._folder).as_posix()}": path for path in self._folder.rglob("*")}
        beside = {name: self._folder.parent / name for name in (*RESULT_FILES, *DEBRIEF_FILES)}
        found = inside | beside if self._folder.name == RECORDING else inside
        return {name: path for name, path in sorted(found.items()) if path.is_file() and not path.is_symlink()}


def file_afterwards(store: Store, folder: Path, person: str | None, name: str | None = None) -> list[str]:
    """An instructor's deed, since a recording proves nobody's identity. Gives sentences on what was done."""
    store.access.require_instructor("file a drill afterwards")
    drill = RecordedDrill(folder)
    if not drill.names:
        raise InputError(f"{folder}: that drill had no trainee, so there is no attempt to file.")
    people = drill.named_in(store)
    if person is not None:
        whose = store.people.get(person)
        if name is not None:
            parts = [avatar for avatar, called in enumerate(drill.names) if fold(called) == fold(name)]
        else:
            parts = [0] if len(drill.names) == 1 else [avatar for avatar, each in people.items() if each == whose]
        if not parts:
            choices = suggest(name or whose.name, drill.names)
            raise InputError(f'{folder}: nobody was called "{name or whose.name}". Give their name in it. {choices}')
        people = {parts[0]: whose}
    if not people:
        raise InputError(f"{folder}: does not say which person in the records trained. Give the trainee's id.")
    return [*map(str, drill.file(store, people)), *(drill.unmatched(people) if person is None else ())]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _result(finding: Finding) -> ObjectiveResult:
    objective, value = finding.objective, None if finding.value is None else float(finding.value)
    return ObjectiveResult(
        *(objective.text, objective.competence, finding.verdict.value, objective.metric, value, finding.evidence),
        *(objective.weight, objective.critical, finding.of_the_team, finding.metric),
    )
