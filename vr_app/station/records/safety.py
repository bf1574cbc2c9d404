"""The page that keeps the records safe: backups, encryption, one person's export, and erasure."""

import functools
import time
from pathlib import Path

from files.errors import InputError
from training.records import backup, dossier, encryption, erasure
from training.records.store import Store, has_store, open_store
from vr_app.cli.records.safety import copies_out_of_reach
from vr_app.station import fields
from vr_app.station.paths import file_to_write, path_from, where_it_went
from vr_app.station.records.office import Office, View
from vr_app.station.toolkit import imgui


class NewSecret:
    """Typed twice, and forgotten once it is taken."""

    def __init__(self, label: str, place: str) -> None:
        self._label, self._place = label, place
        self._first = self._second = ""

    def draw(self) -> None:
        self._first = fields.secret(f"{self._label}##{self._place}", self._first)
        self._second = fields.secret(f"Once more##{self._place}", self._second)

    def take(self) -> str:
        first, second, self._first, self._second = self._first, self._second, "", ""
        if first != second:
            raise InputError("The two differ, so nothing was changed. Type them again.")
        return first


class Restoring:
    """It is offered at the entrance too, where the records are missing or damaged."""

    def __init__(self, office: Office) -> None:
        self._office = office
        self._file = self._passphrase = ""
        self._replace = False

    def draw(self, *, replaces: bool) -> None:
        if fields.section("Restore a backup"):
            self._file = fields.words("Backup##restore", self._file, "the path of its file")
            self._passphrase = fields.secret("Passphrase##restore", self._passphrase)
            if replaces:
                self._replace = imgui.checkbox("Set the present records aside", self._replace)[1]
            if imgui.button("Restore"):
                self._office.ask("Restoring the records", self._restore)

    def _restore(self) -> str:
        office, file = self._office, path_from(self._file, "the backup")
        passphrase, self._passphrase = self._passphrase or None, ""
        if backup.is_encrypted_backup(file) and not passphrase:
            raise InputError(f"{file}: is encrypted. Type its passphrase.")
        if has_store(office.folder) and not self._replace:
            raise InputError("The backup would take the place of these records. Tick the box if you mean that.")
        office.close()
        earlier = backup.restore(file, office.folder, passphrase, replace=self._replace)
        office.store, self._replace = open_store(office.folder, passphrase), False
        return "Restored." + (f" The earlier records are now in {earlier}." if earlier else "")


class Safety:
    title = "Safety"

    def __init__(self, office: Office) -> None:
        self._office, self._restoring = office, Restoring(office)
        self._passphrase, self._for_export = NewSecret("Passphrase", "records"), NewSecret("Passphrase", "export")
        self._backup = self._export = self._confirmed = ""
        self._loss: erasure.Erasure | None = None

    def draw(self, view: View) -> None:
        office, results = self._office, self._office.station.results
        if view.leads:
            if fields.section("Make a backup"):
                usual = results / f"records-{time.strftime('%Y-%m-%d')}.zip"
                self._backup = fields.words("Backup", self._backup, str(usual))
                if imgui.button("Back up"):
                    office.do("Backing up", lambda store: _back_up(store, file_to_write(self._backup, usual)))
            self._restoring.draw(replaces=True)
            if fields.section("Encryption"):
                self._draw_encryption(view)
        if fields.section("One person's records, encrypted") and (whom := self._chosen()):
            usual_export = results / "person.age"
            self._export = fields.words("File", self._export, str(usual_export))
            self._for_export.draw()
            if imgui.button("Export them"):
                file = file_to_write(self._export, usual_export)
                office.do("Exporting", functools.partial(self._hand_over, whom, file))
        if view.leads and fields.section("Erase a person") and (whom := self._chosen()):
            self._draw_erasure(whom)

    def _chosen(self) -> str | None:
        if self._office.whom is None:
            fields.remark("Choose the person first, beside About.")
        return self._office.whom

    def _draw_encryption(self, view: View) -> None:
        state = "encrypted" if view.encrypted else "not encrypted"
        fields.remark(f"These records are {state}. If their passphrase is lost, nobody can open them.")
        self._passphrase.draw()
        pressed = fields.buttons("Change the passphrase", "Decrypt") if view.encrypted else fields.buttons("Encrypt")
        if pressed == "Decrypt":
            self._office.do("Decrypting", _decrypt)
        elif pressed:
            self._office.do("Encrypting", self._encrypt)

    def _draw_erasure(self, whom: str) -> None:
        def look(store: Store) -> None:
            self._loss, self._confirmed = erasure.preview(store, whom), ""

        if self._loss is None or self._loss.person.id != whom:
            if imgui.button("See what would go"):
                self._office.do("Looking", look)
            return
        for sentence in self._loss.describe():
            imgui.text_wrapped(sentence)
        self._confirmed = fields.words("Their id", self._confirmed, "type it, to confirm")
        imgui.begin_disabled(self._confirmed.strip().casefold() != whom.casefold())
        if imgui.button("Erase for good"):
            self._office.do("Erasing", lambda store: self._erase(store, whom))
        imgui.end_disabled()

    def _encrypt(self, store: Store) -> str:
        encryption.encrypt(store, self._passphrase.take())
        news = "The records are encrypted with that passphrase. Earlier backups and drills' folders are as they were."
        return " ".join((news, *copies_out_of_reach(store, "this passphrase")))

    def _hand_over(self, whom: str, file: Path, store: Store) -> str:
        moved = where_it_went(dossier.export_person(store, whom, file, self._for_export.take()))
        return f'Wrote {file}. "musterdeck records open-export" opens it. Send its passphrase by another way.{moved}'

    def _erase(self, store: Store, whom: str) -> str:
        self._loss = None
        erasure.erase(store, whom)
        self._office.delete_pages()
        news = "Erased. Backups, exports and drills' folders outside the records are as they were."
        return " ".join((news, *copies_out_of_reach(store, "erasure")))


def _back_up(store: Store, file: Path) -> str:
    moved = where_it_went(backup.back_up(store, file))
    return f"Wrote {file}. It is {'encrypted with the same passphrase' if store.encrypted else 'not encrypted'}.{moved}"


def _decrypt(store: Store) -> str:
    encryption.decrypt(store)
    return "The records are no longer encrypted."
