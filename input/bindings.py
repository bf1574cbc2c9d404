"""Which button works each action.

A rebound button is translated into its action's standard button, so `input.mapping` knows only the standard ones.
"""

import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from input.mapping import Buttons

STANDARD = {
    "keyboard": {
        "forward": "w", "back": "s", "left": "a", "right": "d", "run": "left_shift", "crouch": "c", "jump": "space",
        "use": "e", "orders": "q", "alarm": "f", "torch": "t", "recentre": "home", "menu": "p", "stop_vest": "v",
        "start_vest": "r", "radio": "b", "channel": "n",
    },
    "gamepad": {
        "run": "left_bumper", "crouch": "b", "jump": "a", "use": "x", "orders": "right_bumper", "alarm": "y",
        "torch": "dpad_up", "recentre": "dpad_down", "menu": "start", "stop_vest": "back",
        "radio": "dpad_left", "channel": "dpad_right",
    },
    "controllers": {
        "run": "other_trigger", "crouch": "upper_button", "jump": "lower_button", "use": "trigger", "orders": "grip",
        "torch": "stick_click", "recentre": "other_stick_click", "menu": "other_upper_button",
        "stop_vest": "other_lower_button", "radio": "other_grip",
    },
}  # fmt: skip

# The controllers' buttons are named for the main hand and the other. Each is read through one OpenXR action.
CONTROLLER_BUTTONS = {
    button: {"orders": "order", "menu": "pause"}.get(action, action)
    for action, button in STANDARD["controllers"].items()
}

# What can be bound. Esc, Enter, the arrows and the orders' digits are left out, so that they always work.
BUTTONS = {
    "keyboard": (
        *string.ascii_lowercase, "0", "9", *(f"f{n}" for n in range(1, 13)), *(f"kp_{n}" for n in range(10)),
        *(f"{side}_{key}" for side in ("left", "right") for key in ("shift", "control", "alt", "bracket")),
        "space", "tab", "backspace", "insert", "delete", "home", "end", "page_up", "page_down", "comma", "period",
        "slash", "semicolon", "apostrophe", "minus", "equal", "backslash", "grave_accent",
    ),
    "gamepad": (*STANDARD["gamepad"].values(), "left_thumb", "right_thumb"),
    "controllers": tuple(CONTROLLER_BUTTONS),
}  # fmt: skip


@dataclass(frozen=True)
class Bindings:
    """For each device, the button of each action. Every action has a button of its own."""

    buttons: Mapping[str, Mapping[str, str]] = field(default_factory=lambda: STANDARD)

    def rebound(self, device: str, action: str, button: str) -> "Bindings":
        """An action that had the button gets this one's in exchange, so that the vest can always be stopped."""
        before = self.buttons[device]
        after = {name: before[action] if old == button else old for name, old in before.items()} | {action: button}
        return Bindings({**self.buttons, device: after})

    def as_standard(self, device: str, buttons: Buttons) -> Buttons:
        meanings = self._meanings[device]
        held, pressed = (frozenset(filter(None, (meanings.get(name, name) for name in names))) for names in buttons)
        return Buttons(held, pressed)

    @cached_property
    def _meanings(self) -> dict[str, dict[str, str | None]]:
        return {
            device: dict.fromkeys(STANDARD[device].values())
            | {button: STANDARD[device][action] for action, button in chosen.items()}
            for device, chosen in self.buttons.items()
        }
