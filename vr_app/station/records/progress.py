"""The page of who is due, the history, and the lessons that are proposed."""

from pathlib import Path

from sim.scenario.competences import COMPETENCES
from training.records.history.page import write_history
from training.records.history.progress import RECENT, Progress, set_refresher_days
from training.records.history.proposals import propose
from training.records.store import Store
from vr_app.station import fields
from vr_app.station.records.listing import listing
from vr_app.station.records.office import Office, View
from vr_app.station.toolkit import imgui

_COLUMNS = {"Name": 3.0, "Attempts": 1.0, "Last pass": 1.4, "Due": 3.0}
_MOST_DAYS = 3660
_MET = imgui.ImVec4(0.13, 0.45, 0.25, 1.0)  # dark enough for white text


class Standings:
    title = "Progress"

    def __init__(self, office: Office) -> None:
        self._office = office
        self._days: int | None = None  # as typed

    def draw(self, view: View) -> None:
        office = self._office
        fields.remark(f"Due a drill: {sum(each.due.is_due for each in view.progress)} of {len(view.progress)}.")
        if clicked := listing("due", _COLUMNS, view.progress, _cells, lambda it: it.person.id == office.whom, 6):
            office.whom = clicked.person.id
        if imgui.button("Open the history"):
            office.do("Writing the history", self._open_history)
        if chosen := next((each for each in view.progress if each.person.id == office.whom), None):
            self._draw_competences(chosen)
        if view.leads:
            imgui.separator_text("A refresher is due after")
            self._days = days = fields.whole("Days", self._days or view.refresher_days, 1, _MOST_DAYS)
            if imgui.button("Set the interval"):
                office.do("Saving", lambda store: _set_interval(store, days))

    def _draw_competences(self, progress: Progress) -> None:
        if progress.observations:
            imgui.separator_text("Competences")
        for code, seen in progress.observations.items():
            met, shown = sum(seen[-RECENT:]), len(seen[-RECENT:])
            imgui.push_style_color(imgui.Col_.plot_histogram, _MET)
            imgui.progress_bar(met / shown, (8 * imgui.get_font_size(), 0), f"{met} of the last {shown}")
            imgui.pop_style_color()
            imgui.same_line()
            imgui.text_wrapped(f"{code}: {COMPETENCES.get(code, '')}")
        proposals, station = propose(progress), self._office.station
        imgui.separator_text("To practise next")
        for each in proposals:
            fields.remark(f"{COMPETENCES[each.competence]}: {each.reason}.")
        if imgui.button("Propose lessons"):
            station.proposed, station.turn_to = [each.objective for each in proposals], "Generate"
            station.news = f"The objectives are ticked for {progress.person.name}. Press Generate lessons."

    def _open_history(self, store: Store) -> str:
        def write(folder: Path) -> Path:
            write_history(store, page := folder / "history.html", self._office.whom)
            return page

        return self._office.show_page(write)


def _set_interval(store: Store, days: int) -> str:
    set_refresher_days(store, days)
    return f"A refresher is now due {days} days after a pass."


def _cells(progress: Progress) -> tuple[str, ...]:
    due = progress.due
    when = f"Now: {due.reason}" if due.is_due else str(due.day)
    return progress.person.name, str(len(progress.results)), str(due.last_pass or ""), when
