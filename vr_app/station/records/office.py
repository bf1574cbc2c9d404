"""What the Records tab's pages share: the open store, and what was last read from it. A frame never reads the store."""

import tempfile
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from training.records.history.progress import Progress, everyones_progress, refresher_days
from training.records.history.results import Result
from training.records.model import Person
from training.records.sign_in.accounts import directory_of
from training.records.store import Store, store_folder
from vr_app.station.station import Errand, Station


class View(NamedTuple):
    """As much as the one who is signed in may see."""

    user: Person | None
    leads: bool  # may do what an instructor may
    people: list[Person]
    names: dict[str, str]  # by id
    labels: dict[str | None, str]  # for choosing a person, or everybody
    progress: list[Progress]  # those who are due come first
    results: list[Result]  # newest first
    refresher_days: int
    encrypted: bool
    directory: str | None  # its address


class Office:
    def __init__(self, station: Station) -> None:
        self.station = station
        self.folder = store_folder(station.records)
        self.store: Store | None = station.enrolment.store if station.enrolment else None
        self.view: View | None = None  # None until the store is open and, if it needs that, signed in to
        self.whom: str | None = None  # the person whom the pages are about; None for everybody
        self._shown: tempfile.TemporaryDirectory[str] | None = None

    def ask(self, doing: str, work: Callable[[], str | None]) -> None:
        """Off the frame. The store is read again afterwards, even if the work failed."""

        def errand() -> str | None:
            try:
                return work()
            finally:
                self._read()

        self.station.ask(Errand(doing, errand))

    def do(self, doing: str, work: Callable[[Store], str | None]) -> None:
        if store := self.store:
            self.ask(doing, lambda: work(store))

    def show_page(self, write: Callable[[Path], Path]) -> str:
        """`write` is given an empty folder, and gives the page. It is deleted when its reader leaves."""
        self._shown = self._shown or tempfile.TemporaryDirectory(prefix="musterdeck-", ignore_cleanup_errors=True)
        page = write(Path(tempfile.mkdtemp(dir=self._shown.name)))
        if webbrowser.open(page.as_uri()):
            return "It is open in the browser, where you can print or save it."
        return f"No browser was found. Until you leave the records, the page is {page}."

    def delete_pages(self) -> None:
        if self._shown:
            self._shown.cleanup()
            self._shown = None

    def leave(self) -> None:
        """Forgets all that was seen, and whose drills were to be filed."""
        self.view = self.whom = self.station.enrolment = None
        self.delete_pages()
        if self.store:
            self.store.access.admit(None)

    def close(self) -> None:
        self.leave()
        if self.store:
            self.store.close()
            self.store = None

    def _read(self) -> None:
        store, self.view = self.store, None
        if store is None or (store.access.needs_sign_in and store.access.user is None):
            self.leave()
            return
        people, progress = store.people.all(), everyones_progress(store)
        results = sorted((it for each in progress for it in each.results), key=lambda it: it.attempt.at, reverse=True)
        ids, enrolment = {person.id for person in people}, self.station.enrolment
        if self.whom not in ids:
            self.whom = None
        if enrolment and enrolment.person and enrolment.person.id not in ids:
            self.station.enrolment = None
        leads, names = store.access.only() is None, store.people.names()
        labels: dict[str | None, str] = {None: "Everybody"}
        labels |= ((each.id, f"{each.name} ({each.id})".replace("##", "# #")) for each in people)  # imgui's mark
        directory = found.url if (found := directory_of(store)) else None
        self.view = View(
            store.access.user,
            leads,
            people,
            names,
            labels,
            progress,
            results,
            refresher_days(store),
            store.encrypted,
            directory,
        )
