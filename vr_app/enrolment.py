"""A drill's link to the records: the trainee's profile on the way in, and the attempts on the way out.

Only a drill that names a trainee or a store loads this.
"""

import dataclasses
from collections.abc import Callable, Mapping
from pathlib import Path

from files.errors import InputError
from files.toml import parse_toml
from haptics.profile import Profile, format_levels, read_levels, save_wiring, with_wiring
from training.records.model import Person
from training.records.people import COMFORT
from training.records.store import Store
from vr_app.cli.terminal import tell
from vr_app.settings import (
    Preferences,
    Settings,
    format_settings,
    load_settings,
    read_settings,
    save_settings,
    settings_path,
)
from vr_app.waiting import Progress


@dataclasses.dataclass(frozen=True)
class Enrolment:
    store: Store
    person: Person | None  # who trains at this computer, if anybody does
    notify: Callable[[str], None] = tell

    def preferences(self) -> Preferences:
        """Somebody new begins with this computer's settings. The picture's quality always stays the computer's."""
        if self.person is None:
            return Preferences(settings_path())
        person, usual = self.person.id, load_settings()
        text = self.store.people.profile(person).get(COMFORT)
        own = read_settings(parse_toml(text, f'The settings of "{person}"')) if text else usual

        def keep(settings: Settings) -> None:
            self.store.people.set_profile(person, COMFORT, format_settings(settings))
            if settings.quality != (computers := load_settings()).quality:
                save_settings(dataclasses.replace(computers, quality=settings.quality), settings_path())

        if not text:
            keep(own)
        return Preferences.kept_by(keep, dataclasses.replace(own, quality=usual.quality))

    def calibration(self, wired: Profile) -> Profile | None:
        """The trainee's own levels for this vest, with its wiring."""
        if self.person is None or not (text := self.store.people.profile(self.person.id).get(_key(wired))):
            return None
        return with_wiring(read_levels(parse_toml(text, f'The calibration of "{self.person.id}"')), wired)

    def uncalibrated(self, wired: Profile) -> Profile:
        """What another wearer has agreed to says nothing of this one."""
        return with_wiring(Profile(wired.vest, self.person.id if self.person else "", wired.layout), wired)

    def keep_calibration(self, profile: Profile) -> None:
        """The wiring stays with the computer, for all wearers."""
        if self.person:
            save_wiring(profile)
            levels = format_levels(dataclasses.replace(profile, wearer=self.person.id))
            self.store.people.set_profile(self.person.id, _key(profile), levels)

    def file(self, folder: Path, remark: str, known: Mapping[str, str] | None, progress: Progress) -> bool:
        """Whether it could. It raises nothing, and never touches the results.

        `known` is for a team: the ids of those who have proved who they are, by their names in the drill.
        """
        progress.begin("Filing the attempt")
        try:
            self._file(folder, remark, known)
        except (Exception, KeyboardInterrupt) as error:
            reason = str(error) if isinstance(error, InputError) else f"It was stopped by {error!r}."
            whose = f" --trainee {self.person.id}" if self.person and known is None else ""
            later = f"musterdeck records add {folder}{whose} --store {self.store.folder}"
            self.notify(f'The attempt was not filed. {reason} The results are safe, and "{later}" files them.')
            return False
        return True

    def _file(self, folder: Path, remark: str, known: Mapping[str, str] | None) -> None:
        from training.records.filing import RecordedDrill

        drill, store = RecordedDrill(folder), self.store
        people = {0: self.person} if known is None and self.person and drill.names else drill.named_in(store)
        with store.access.unrestricted():
            ids = {avatar: known[name] for avatar, name in enumerate(drill.names) if known and name in known}
            proved = {avatar: person for avatar, id_ in ids.items() if (person := store.people.find(id_))}
            people = {avatar: each for avatar, each in people.items() if each not in proved.values()} | proved
            filed = drill.file(store, people, remark)
        for sentence in (*map(str, filed), *drill.unmatched(people)):
            self.notify(sentence)
        if filed and store.encrypted:
            self.notify(
                f"The records' copy is encrypted. The results, debrief, recording and any film in {folder} are not, "
                "and show a team's names. Delete that folder if they must not stay."
            )


def _key(profile: Profile) -> str:
    return f"vest/{profile.layout}/{profile.vest}"
