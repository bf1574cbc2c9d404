"""The page of people: the roster, and who trains next."""

from files.toml import fold
from training.records.model import Person, Role
from training.records.roster import import_roster, read_roster
from training.records.store import Store
from vr_app.enrolment import Enrolment
from vr_app.station import fields
from vr_app.station.paths import path_from
from vr_app.station.records.listing import listing
from vr_app.station.records.office import Office, View
from vr_app.station.toolkit import imgui

_ROLES = {role: role.value.capitalize() for role in Role}


class People:
    title = "People"

    def __init__(self, office: Office) -> None:
        self._office = office
        self._sought = self._roster = ""
        self._typed = Person("", "")
        self._found: tuple[View, str, list[Person]] | None = None

    def draw(self, view: View) -> None:
        office = self._office
        if view.people:
            self._sought = fields.words("Find", self._sought, "part of a name or an id")
            columns = {"Id": 1.0, "Name": 3.0, "Role": 1.0}
            if clicked := listing("people", columns, self._matching(view), tuple, lambda it: it.id == office.whom):
                office.whom, self._typed = clicked.id, clicked
            self._offer_training(view)
        else:
            fields.remark("Nobody is in these records yet. Import a roster, or add people one by one.")
        if view.leads:
            imgui.separator_text("Import a roster")
            self._roster = fields.words("Roster", self._roster, "the path of a CSV file with id, name and role")
            if imgui.button("Import"):
                office.do("Importing the roster", self._import)
            self._draw_person(view)

    def _matching(self, view: View) -> list[Person]:
        if self._found is None or self._found[0] is not view or self._found[1] != self._sought:
            sought = fold(self._sought)
            self._found = view, self._sought, [each for each in view.people if sought in fold(f"{each.id} {each.name}")]
        return self._found[2]

    def _offer_training(self, view: View) -> None:
        office, station = self._office, self._office.station
        chosen = next((each for each in view.people if each.id == office.whom), None)
        imgui.begin_disabled(chosen is None)
        if imgui.button("Trains next") and chosen and office.store:
            station.enrolment = Enrolment(office.store, chosen)
            station.news = f"Drills in the headset now take the profile of {chosen.name}, and are filed for them."
        imgui.end_disabled()
        imgui.same_line()
        if station.enrolment is None:
            fields.remark("Nobody is chosen to train, so drills are not filed.")
        elif imgui.button("File no drills"):
            station.enrolment, station.news = None, ""

    def _draw_person(self, view: View) -> None:
        imgui.separator_text("Add or change a person")
        typed = self._typed
        self._typed = Person(
            fields.words("Id", typed.id), fields.words("Name", typed.name), fields.choice("Role", typed.role, _ROLES)
        )
        if typed.id == self._office.whom:
            if imgui.button("Change"):
                self._office.do("Saving", self._change)
        elif imgui.button("Add"):
            self._office.do("Saving", self._add)

    def _import(self, store: Store) -> str:
        imported = import_roster(store, read_roster(path_from(self._roster, "the roster")))
        return " ".join((str(imported), *imported.notes))

    def _add(self, store: Store) -> str:
        added, self._typed = store.people.add(self._typed), Person("", "")
        return f"Added {added.name}."

    def _change(self, store: Store) -> str:
        store.people.put([self._typed])
        return f"Changed {self._typed.name}."
