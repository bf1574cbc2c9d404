"""The page that takes the records to a spreadsheet or a learning record store."""

import dataclasses
from pathlib import Path

from files.output import replacing, set_aside
from training.records.export import xapi
from training.records.export.tables import Table, write_table
from training.records.store import Store
from vr_app.station import fields
from vr_app.station.paths import file_to_write, path_from, where_it_went
from vr_app.station.records.office import Office, View
from vr_app.station.toolkit import imgui

_KINDS: dict[Table | None, str] = {
    **{each: f"CSV, with a row for each of the {each}" for each in Table},
    None: "xAPI statements",
}


class Exporting:
    title = "Export"

    def __init__(self, office: Office) -> None:
        self._office = office
        self._kind: Table | None = Table.ATTEMPTS
        self._excel = True
        self._file = self._address = self._key = self._password = self._authority = self._home_page = ""

    def draw(self, view: View) -> None:
        imgui.separator_text("To a file")
        whom = self._office.whom
        fields.remark(f"Of {view.names[whom]} alone, as chosen beside About." if whom else "Of everybody.")
        self._kind = fields.choice("As", self._kind, _KINDS)
        self._file = fields.words("File", self._file, str(self._usual_file()))
        if self._kind:
            self._excel = imgui.checkbox("Mark it as UTF-8, so that Excel shows accents", self._excel)[1]
        if imgui.button("Write the file"):
            self._office.do("Exporting", self._write)
        if view.leads:
            imgui.separator_text("To a learning record store")
            fields.remark("It is sent what it lacks, of everybody. An empty field is as last time, but for the secret.")
            self._address = fields.words("Address", self._address, "its xAPI endpoint")
            self._key = fields.words("Key", self._key, "its user or key")
            self._password = fields.secret("Secret", self._password)
            self._authority = fields.words("CA file", self._authority, "if the school signs its own certificates")
            self._home_page = fields.words("Home page", self._home_page, "of the system that knows people's ids")
            if imgui.button("Send"):
                self._office.do("Sending the statements", self._send)

    def _usual_file(self) -> Path:
        return self._office.station.results / (f"{self._kind}.csv" if self._kind else "statements.json")

    def _write(self, store: Store) -> str:
        file, whom = file_to_write(self._file, self._usual_file()), self._office.whom
        store.refuse_inside(file)
        with replacing(file) as scratch:
            if self._kind:
                count = f"Rows: {write_table(store, scratch, self._kind, whom, self._excel)}."
            else:
                count = f"Statements: {xapi.write_statements(store, scratch, whom)}."
            earlier = set_aside(file)
        return f"Wrote {file}, which is not encrypted. {count}{where_it_went(earlier)}"

    def _send(self, store: Store) -> str:
        authority = path_from(self._authority, "the CA file") if self._authority.strip() else None
        with store.writing():
            lrs = xapi.choose_lrs(store, self._address.strip() or None, self._key.strip() or None, authority)
            if self._home_page.strip():
                xapi.set_home_page(store, self._home_page)
        return str(xapi.send(store, dataclasses.replace(lrs, password=self._password)))
