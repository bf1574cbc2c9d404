"""The page of attempts: their debriefs, and what an instructor adds to them."""

from pathlib import Path

from files.errors import InputError
from sim.scenario.competences import COMPETENCES
from training.debrief.names import PAGE
from training.records import signing
from training.records.filing import file_afterwards
from training.records.history.drill_log import write_drill_log
from training.records.history.results import SHORT_ID, Result, author_of, describe, local_time
from training.records.model import Role
from training.records.store import Store
from vr_app.cli.drill import dated_folder
from vr_app.station import fields
from vr_app.station.paths import path_from
from vr_app.station.records.listing import listing
from vr_app.station.records.office import Office, View
from vr_app.station.station import Replay
from vr_app.station.toolkit import imgui

_COLUMNS = {"When": 2.5, "Who": 2.6, "Lesson": 3.4, "Result": 1.8, "Score": 1.0, "Signed by": 2.2}
_RESULTS = {None: "As it is", True: "Passed", False: "Not passed"}
_VERDICTS = {"": "As it is", **{verdict: verdict.capitalize() for verdict in signing.VERDICTS}}


class _Form:
    """What is typed about one attempt."""

    def __init__(self, attempt: str = "") -> None:
        self.attempt = attempt
        self.remark = self.reason = self.score = self.action = self.owner = self.due = ""
        self.passed: bool | None = None
        self.competences: dict[str, str] = {}


class Attempts:
    title = "Attempts"

    def __init__(self, office: Office) -> None:
        self._office, self._form = office, _Form()
        self._by = self._results = self._called = ""

    def draw(self, view: View) -> None:
        whom = self._office.whom
        results = [each for each in view.results if whom in (None, each.attempt.person)]

        def cells(result: Result) -> tuple[str, ...]:
            attempt, score = result.attempt, result.standing.score
            words = result.words + "*" * bool(result.standing.override), "" if score is None else f"{score:.0%}"
            return local_time(attempt.at), view.names[attempt.person], attempt.title, *words, result.signer(view.names)

        if not results:
            fields.remark("No attempts are filed yet.")
        if clicked := listing("attempts", _COLUMNS, results, cells, lambda it: it.attempt.id == self._form.attempt, 6):
            self._form = _Form(clicked.attempt.id)
        if chosen := next((each for each in results if each.attempt.id == self._form.attempt), None):
            self._draw_result(chosen, view)
            if view.leads:
                self._draw_amending(chosen, view)
        if view.leads and fields.section("File a drill afterwards"):
            self._draw_filing(view)

    def _draw_result(self, result: Result, view: View) -> None:
        attempt = result.attempt
        imgui.text_wrapped(f"{attempt.title}: {result.words.lower()}.")
        verdicts = ", ".join(f"{code} {verdict}" for code, verdict in result.standing.competences.items())
        facts = f"Attempt {attempt.id[:SHORT_ID]}, as {attempt.role}, seed {attempt.seed}, version {attempt.version}."
        fields.remark(f"{facts} {verdicts}." if verdicts else facts)
        for error in attempt.critical_errors:
            imgui.text_wrapped(f"Critical error: {error}")
        for each in result.amendments:
            imgui.text_wrapped(f"{local_time(each.at)}, {author_of(each, view.names)}. {describe(each)}")
        deeds = {"Open the debrief": self._open_debrief, "Drill log": self._open_log, "Replay it": self._replay}
        if pressed := fields.buttons(*deeds):
            self._office.do("Fetching the attempt", deeds[pressed])
        imgui.set_item_tooltip(f"Copies the drill to {self._office.station.results}, where it is not encrypted.")

    def _draw_amending(self, result: Result, view: View) -> None:
        form, do = self._form, self._office.do
        if view.user is None:
            instructors = {each.id: each.name for each in view.people if each.role == Role.INSTRUCTOR}
            self._by = self._by if self._by in instructors else next(iter(instructors)) if len(instructors) == 1 else ""
            self._by = fields.choice("Instructor", self._by, instructors)
        if fields.section("Signature", is_open=True):
            form.remark = fields.words("Remark", form.remark, "if you have one")
            if imgui.button("Sign"):
                do("Signing", self._sign)
        if fields.section("Another result"):
            form.passed = fields.choice("Result", form.passed, _RESULTS)
            form.score = fields.words("Score", form.score, "as it is, or such as 85%")
            for code in result.standing.competences:
                form.competences[code] = fields.choice(code, form.competences.get(code, ""), _VERDICTS)
                imgui.set_item_tooltip(COMPETENCES.get(code, code))
            form.reason = fields.words("Reason", form.reason)
            if imgui.button("Override"):
                do("Overriding", self._override)
        if fields.section("Corrective action"):
            form.action = fields.words("Action", form.action)
            form.owner = fields.words("Owner", form.owner, "such as a rank")
            form.due = fields.words("Due", form.due, "YEAR-MONTH-DAY, if there is a date")
            if imgui.button("Add the action"):
                do("Adding the action", self._add_action)

    def _draw_filing(self, view: View) -> None:
        last, whom = self._office.station.last_results, self._office.whom
        self._results = fields.words("Results", self._results, str(last or "the path of a drill's folder"))
        if whom:
            self._called = fields.words("Called", self._called, "their name in a team drill, if it was another")
        fields.remark(
            f"It is filed for {view.names[whom]}." if whom else "Choose a person first, unless it was a team's."
        )
        if imgui.button("File it"):
            folder = path_from(self._results or str(last or ""), "the drill's results")
            called = self._called.strip() or None
            self._office.do("Filing", lambda store: " ".join(file_afterwards(store, folder, whom, called)))

    def _open_debrief(self, store: Store) -> str:
        def unpack(folder: Path) -> Path:
            store.attempts.fetch_files(self._form.attempt, folder)
            if not (folder / PAGE).is_file():
                raise InputError("That drill was filed without its debrief. You can still replay it.")
            return folder / PAGE

        return self._office.show_page(unpack)

    def _open_log(self, store: Store) -> str:
        def write(folder: Path) -> Path:
            write_drill_log(store, self._form.attempt, page := folder / "drill-log.html")
            return page

        return self._office.show_page(write)

    def _replay(self, store: Store) -> None:
        station, attempt = self._office.station, self._form.attempt
        store.attempts.fetch_files(attempt, folder := dated_folder(station.results, f"-attempt-{attempt[:SHORT_ID]}"))
        station.ask(Replay(folder))

    def _sign(self, store: Store) -> str:
        signing.sign(store, self._form.attempt, self._author(store), self._form.remark)
        return self._done("Signed.")

    def _override(self, store: Store) -> str:
        form = self._form
        score = signing.parse_score(form.score) if form.score.strip() else None
        verdicts = {code: verdict for code, verdict in form.competences.items() if verdict}
        by = self._author(store)
        signing.override(store, form.attempt, form.reason, by, passed=form.passed, score=score, competences=verdicts)
        return self._done("Overridden. The first result stays on record.")

    def _add_action(self, store: Store) -> str:
        form = self._form
        due = signing.parse_day(form.due) if form.due.strip() else None
        signing.add_action(store, form.attempt, form.action, self._author(store), owner=form.owner, due=due)
        return self._done("The action is added, and is in the drill log.")

    def _author(self, store: Store) -> str:
        if user := store.access.user:
            return user.id
        if not self._by:
            raise InputError("Choose the instructor who answers for this. If there is none, add one under People.")
        return self._by

    def _done(self, news: str) -> str:
        self._form = _Form(self._form.attempt)
        return news
