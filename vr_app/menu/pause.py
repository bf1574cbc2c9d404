"""The menu of a paused drill: the settings, and the button of each action."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from input.bindings import BUTTONS, STANDARD, Bindings
from input.intent import Control, Intent
from sim.ship.model import Point
from vr_app.briefing import Briefing
from vr_app.hints import button_words
from vr_app.menu.pages import Menu, Page, Row
from vr_app.settings import CHOICES, Preferences

_WAIT = 6.0  # s for a button to bind
_ONWARD = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
_SWITCH = {False: "Off", True: "On"}
# For each setting, its label and the words for each value that the menu steps through.
_OPTIONS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "movement": ("Movement", {"both": "Teleport and smooth", "teleport": "Teleport", "smooth": "Smooth"}),
    "vignette": ("Vignette", {0.0: "Off", 0.3: "Light", 0.6: "Medium", 0.9: "Strong"}),
    "turning": ("Turning", {"snap": "Snap", "smooth": "Smooth"}),
    "snap_deg": ("Snap angle", {float(angle): f"{angle}°" for angle in (15, 30, 45, 90)}),
    "turn_deg_per_s": ("Smooth turning speed", {float(rate): f"{rate}° a second" for rate in (45, 90, 135, 180)}),
    "seated": ("Posture", {False: "Standing", True: "Seated"}),
    "hand": ("Main hand", {"right": "Right", "left": "Left"}),
    "lean_with_ship": ("Lean with the ship (may cause sickness)", _SWITCH),
    "view": ("View", {"first-person": "First person", "third-person": "Third person"}),
    "touch": ("Touch pads and tap to move", _SWITCH),
    "volume": ("Volume", {fifths / 5: f"{20 * fifths}%" for fifths in range(6)}),
    "captions": ("Captions", _SWITCH),
    "quality": ("Picture quality, from the next drill", {name: name.capitalize() for name in CHOICES["quality"]}),
}
_ACTION_WORDS = {way: f"Walk {way}" for way in ("forward", "back", "left", "right")} | {
    "use": "Use a door, or do a task",
    "orders": "Wheel of orders (hold)",
    "alarm": "Sound the alarm",
    "radio": "Talk on the radio (hold)",
    "channel": "Next radio channel",
    "menu": "Pause and menu",
    "stop_vest": "Stop the vest",
    "start_vest": "Start the vest again",
}
_IN_HEADSET = "movement", "vignette", "turning", "snap_deg", "turn_deg_per_s", "seated", "hand", "lean_with_ship"
_IN_WINDOW = "view", "touch", "lean_with_ship"


class PauseMenu(Menu):
    def __init__(self, preferences: Preferences, in_headset: Callable[[], bool]) -> None:
        super().__init__()
        self._preferences, self._in_headset = preferences, in_headset
        self._binding: tuple[str, str] | None = None  # the device and the action that wait for a button
        self._wait_left = 0.0
        self._asked: set[Control] = set()
        self._trouble: str | None = None
        self.briefing: Briefing | None = None  # which can be read again from here

    def act(self, intent: Intent, cursor: Point | None, seconds: float) -> frozenset[Control]:
        """Call every frame. Gives the controls that are left for the drill, and any that were chosen here."""
        self._asked = set()
        if self._binding:
            self._listen(*self._binding, intent.button, seconds)
            return intent.controls & {Control.STOP_VEST}
        if Control.PAUSE in intent.controls:
            self.close() if self.is_open else self.open(self._front)
        elif self.is_open:
            self.work(intent, cursor)
            if self._trouble != self._preferences.trouble:
                self._trouble = self._preferences.trouble
                self.refresh()
        return intent.controls | self._asked

    def _front(self) -> Page:
        devices = [device for device in STANDARD if self._in_headset() or device != "controllers"]
        rows: tuple[Row, ...] = (
            self._link("Comfort", partial(self._options, "Comfort", _IN_HEADSET if self._in_headset() else _IN_WINDOW)),
            self._link(
                "Sound and picture", partial(self._options, "Sound and picture", ("volume", "captions", "quality"))
            ),
            *(self._link(device.capitalize(), partial(self._bindings_page, device)) for device in reversed(devices)),
            Row("Recentre the view", partial(self._ask, Control.RECENTRE)),
            Row("Switch the torch", partial(self._ask, Control.TORCH)),
            self._link("End the drill", self._ending),
        )
        if self.briefing:
            rows = (Row("Briefing and objectives", partial(self.brief, *self.briefing), _ONWARD), *rows)
        return Page("Paused", rows=rows, leave="Resume")

    def _ending(self) -> Page:
        end = Row("End it now", partial(self._ask, Control.QUIT))
        return Page("End the drill?", "The results so far will be written.", (end,))

    def _link(self, label: str, page: Callable[[], Page]) -> Row:
        return Row(label, partial(self.open, page), _ONWARD)

    def _ask(self, control: Control) -> None:
        self._asked.add(control)

    def _options(self, title: str, keys: tuple[str, ...]) -> Page:
        rows = []
        for key in keys:
            (label, words), value = _OPTIONS[key], getattr(self._preferences.now, key)
            values = list(words)
            following = values[(values.index(value) + 1) % len(values)] if value in words else values[0]
            change = partial(self._preferences.change, **{key: following})
            rows.append(Row(label, change, words.get(value) or f"{value:g}"))
        return Page(title, "Not saved: the settings file cannot be written." if self._trouble else "", tuple(rows))

    def _bindings_page(self, device: str) -> Page:
        bindings = self._preferences.now.bindings
        rows = [
            Row(
                _ACTION_WORDS.get(action) or button_words(action),
                partial(self._await, device, action),
                "Press its new button" if self._binding == (device, action) else button_words(button),
            )
            for action, button in bindings.buttons[device].items()
        ]
        restore = partial(self._preferences.change, bindings=Bindings({**bindings.buttons, device: STANDARD[device]}))
        return Page(device.capitalize(), rows=(*rows, Row("Restore the standard buttons", restore)))

    def _await(self, device: str, action: str) -> None:
        self._binding, self._wait_left = (device, action), _WAIT

    def _listen(self, device: str, action: str, pressed: tuple[str, str] | None, seconds: float) -> None:
        self._wait_left -= seconds
        if pressed and pressed[0] == device and pressed[1] in BUTTONS[device]:
            self._preferences.change(bindings=self._preferences.now.bindings.rebound(device, action, pressed[1]))
        if pressed or self._wait_left < 0:
            self._binding = None
            self.refresh()
