"""The Records tab as the station lists it, which loads nothing of the records until it is opened."""

from typing import TYPE_CHECKING

from vr_app.station.station import Errand, Station

if TYPE_CHECKING:
    from vr_app.station.records.pages import Pages


class Records:
    title = "Records"

    def __init__(self) -> None:
        self._pages: Pages | None = None

    def is_offered(self, station: Station) -> bool:
        return station.session is None

    def draw(self, station: Station) -> None:
        if self._pages:
            self._pages.draw()
        else:
            station.ask(Errand("Opening the records", lambda: self._load(station)))

    def _load(self, station: Station) -> None:
        from vr_app.station.records.pages import Pages

        self._pages = Pages(station)
