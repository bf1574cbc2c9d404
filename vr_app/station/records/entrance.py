"""The way into the records, and out: starting them, their passphrase, and the sign-in."""

from training.records.sign_in.accounts import sign_in
from training.records.store import Store, has_store, is_encrypted, open_store
from vr_app.station import fields
from vr_app.station.records.office import Office, View
from vr_app.station.records.safety import Restoring
from vr_app.station.toolkit import imgui


class Entrance:
    def __init__(self, office: Office) -> None:
        self._office, self._restoring = office, Restoring(office)
        self._name = self._secret = ""

    def look(self) -> None:
        """Goes as far as it can without asking."""
        office = self._office
        if office.store or (has_store(office.folder) and not is_encrypted(office.folder)):
            office.ask("Opening the records", self._open)

    def draw(self) -> None:
        office = self._office
        if office.store:
            fields.remark(f"The records in {office.folder} need a sign-in.")
            self._name = fields.words("Id", self._name)
            self._secret = fields.secret("Password", self._secret)
            if _is_entered("Sign in"):
                office.do("Signing in", self._sign_in)
            return
        if is_encrypted(office.folder):
            fields.remark(f"The records in {office.folder} are encrypted.")
            self._secret, label = fields.secret("Passphrase", self._secret), "Unlock"
        elif has_store(office.folder):
            fields.remark(f"The records in {office.folder} are not open.")
            label = "Open the records"
        else:
            fields.remark(f"There are no records in {office.folder} yet. A drill needs none.")
            label = "Start the records"
        if _is_entered(label):
            office.ask("Opening the records", self._open)
        self._restoring.draw(replaces=has_store(office.folder))

    def offer_leaving(self, view: View) -> None:
        office = self._office
        for label, offered, leave in (("Sign out", view.user, office.leave), ("Lock", view.encrypted, office.close)):
            if offered:
                if imgui.button(label):
                    office.station.news = ""
                    office.ask("Leaving the records", leave)
                imgui.same_line()

    def _open(self) -> str:
        office, passphrase, self._secret = self._office, self._secret, ""
        office.store = office.store or open_store(office.folder, passphrase)
        return ""

    def _sign_in(self, store: Store) -> str:
        password, self._secret = self._secret, ""
        sign_in(store, self._name, password)
        self._name = ""
        return ""


def _is_entered(label: str) -> bool:
    """By this button, or by Enter in the field before it."""
    by_key = imgui.is_item_deactivated() and any(map(imgui.is_key_pressed, (imgui.Key.enter, imgui.Key.keypad_enter)))
    return imgui.button(label) or by_key
