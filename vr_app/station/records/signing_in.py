"""The page of passwords and the directory."""

import functools

from training.records.model import Role
from training.records.sign_in import accounts
from training.records.sign_in.directory import Directory, read_authorities
from training.records.store import Store
from vr_app.station import fields
from vr_app.station.paths import path_from
from vr_app.station.records.office import Office, View
from vr_app.station.records.safety import NewSecret
from vr_app.station.toolkit import imgui

_HINTS = {
    "Address": "ldaps://HOST, or ldap://HOST for StartTLS",
    "People##directory": "the DN below which they are sought",
    "Instructors": "their group's DN",
    "Trainees": "their group's DN; if empty, all others",
    "Id attribute": "uid",
    "CA file": "if the school signs its own certificates",
    "Bind as": "such as {id}@example.org, if people must sign in to search",
    "Reader": "or else the DN of an account that may search, if one is needed",
}


class SigningIn:
    title = "Sign-in"

    def __init__(self, office: Office) -> None:
        self._office, self._password = office, NewSecret("Password", "new")
        self._typed, self._readers_password = dict.fromkeys(_HINTS, ""), ""

    def draw(self, view: View) -> None:
        office = self._office
        if view.user is None:
            fields.remark("From the first password on, the records need a sign-in. The first must be an instructor's.")
        whom = office.whom
        if view.user is None and not any(each.id == whom and each.role == Role.INSTRUCTOR for each in view.people):
            fields.remark("Choose that instructor beside About. If there is none, add one under People.")
        elif whom:
            self._password.draw()
            if imgui.button("Set the password"):
                office.do("Setting the password", functools.partial(self._set_password, whom))
            if view.leads and view.user:
                imgui.same_line()
                if imgui.button("Take it away"):
                    office.do("Taking the password away", functools.partial(_take_password, whom))
        else:
            fields.remark("To set a password, choose the person first, beside About.")
        if view.leads and fields.section("The school's directory (LDAP)"):
            self._draw_directory(view)

    def _draw_directory(self, view: View) -> None:
        fields.remark(f"People sign in at {view.directory}." if view.directory else "No directory is in use.")
        self._typed = {label: fields.words(label, text, _HINTS[label]) for label, text in self._typed.items()}
        self._readers_password = fields.secret("Its password", self._readers_password)
        if imgui.button("Use this directory"):
            self._office.do("Asking the directory", self._set_directory)
        if view.directory:
            imgui.same_line()
            if imgui.button("Use none"):
                self._office.do("Saving", _use_no_directory)

    def _set_password(self, whom: str, store: Store) -> str:
        accounts.set_password(store, whom, password := self._password.take())
        if store.access.user is None:
            accounts.sign_in(store, whom, password)
        return f"{store.people.get(whom).name} has that password."

    def _set_directory(self, store: Store) -> str:
        url, people, instructors, trainees, attribute, ca_file, bind_as, reader = map(str.strip, self._typed.values())
        authorities = read_authorities(path_from(ca_file, "the CA file")) if ca_file else None
        searching = bind_as or None, reader or None, self._readers_password if reader else None
        directory = Directory(url, people, instructors, trainees or None, attribute or "uid", authorities, *searching)
        accounts.set_directory(store, directory)
        self._readers_password = ""
        return "The directory answered, and is in use."


def _take_password(whom: str, store: Store) -> str:
    name = store.people.get(whom).name
    accounts.set_password(store, whom, None)
    return f"{name} has no password.{_if_now_open(store)}"


def _use_no_directory(store: Store) -> str:
    accounts.set_directory(store, None)
    return f"No directory is in use.{_if_now_open(store)}"


def _if_now_open(store: Store) -> str:
    return "" if store.access.needs_sign_in else " These records now need no sign-in."
