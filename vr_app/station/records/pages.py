"""The Records tab: the way in, a line on who is there, and the pages."""

from typing import Protocol

from vr_app.station import fields
from vr_app.station.records.attempts import Attempts
from vr_app.station.records.entrance import Entrance
from vr_app.station.records.export import Exporting
from vr_app.station.records.office import Office, View
from vr_app.station.records.people import People
from vr_app.station.records.progress import Standings
from vr_app.station.records.safety import Safety
from vr_app.station.records.signing_in import SigningIn
from vr_app.station.station import Station
from vr_app.station.toolkit import imgui


class _Page(Protocol):
    title: str

    def draw(self, view: View) -> None: ...


class Pages:
    def __init__(self, station: Station) -> None:
        self._office = Office(station)
        self._entrance = Entrance(self._office)
        self._pages: list[_Page] = []
        self._read_after = station.last_results
        self._entrance.look()

    def draw(self) -> None:
        office = self._office
        if (view := office.view) is None:
            self._pages = []  # nothing that was typed is left for the next person
            self._entrance.draw()
            return
        if self._read_after != office.station.last_results:
            self._read_after = office.station.last_results
            self._read_again()
        self._pages = self._pages or [
            page(office) for page in (People, Attempts, Standings, Exporting, SigningIn, Safety)
        ]
        self._draw_head(view)
        if imgui.begin_tab_bar("records"):
            for page in self._pages:
                if imgui.begin_tab_item(page.title)[0]:
                    imgui.begin_child(page.title)
                    page.draw(view)
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()

    def _draw_head(self, view: View) -> None:
        office, enrolment = self._office, self._office.station.enrolment
        if imgui.button("Read again"):
            self._read_again()
        imgui.same_line()
        self._entrance.offer_leaving(view)
        words = [f"Signed in as {view.user.name}." if view.user else "No sign-in is needed."]
        words += [f"{enrolment.person.name} trains next."] if enrolment and enrolment.person else []
        fields.remark(" ".join(words))
        imgui.set_item_tooltip(str(office.folder))
        if len(view.people) > 1:
            office.whom = fields.choice("About", office.whom, view.labels)
        elif view.people:
            office.whom = view.people[0].id

    def _read_again(self) -> None:
        self._office.ask("Reading the records", lambda: None)
