"""Reads the keyboard, the mouse and gamepads through a GLFW window."""

from dataclasses import replace
from typing import Any

import glfw

from input.bindings import BUTTONS, Bindings
from input.intent import Control, Intent
from input.mapping import (
    FIRE_MOUSE_BUTTON,
    KEYS,
    MOVEMENT_KEYS,
    ORDER_KEYS,
    WHEEL_MOUSE_BUTTON,
    Buttons,
    from_gamepad,
    from_keyboard,
)
from input.touch import Pointer

_KEY_NAMES = {
    getattr(glfw, f"KEY_{name.upper()}"): name for name in (*BUTTONS["keyboard"], *KEYS, *MOVEMENT_KEYS, *ORDER_KEYS)
}
_PAD_CODES = {name: getattr(glfw, f"GAMEPAD_BUTTON_{name.upper()}") for name in BUTTONS["gamepad"]}


class Desk:
    """The mouse is either a pointer, or taken for looking round. A mirror does not read it."""

    def __init__(self, window: Any, *, in_headset: bool) -> None:
        self.bindings = Bindings()
        self.pointer: Pointer | None = None  # at the last reading; None while the mouse is taken
        self._window = window
        self._in_headset = in_headset
        self._held: set[str] = set()
        self._pressed: set[str] = set()
        self._cursor: tuple[float, float] | None = None  # None while the mouse is free
        self._at = glfw.get_cursor_pos(window)
        self._down = False
        self._pressed_at: tuple[float, float] | None = None
        self._pads: dict[int, Buttons] = {}
        self._lost: str | None = None
        self._find_pads()
        glfw.set_joystick_callback(lambda _joystick, _event: self._find_pads())
        glfw.set_key_callback(window, self._on_key)
        glfw.set_window_focus_callback(window, self._on_focus)
        if not in_headset:
            glfw.set_mouse_button_callback(window, self._on_click)
            glfw.set_cursor_pos_callback(window, self._on_move)

    def read(self, seconds: float) -> Intent:
        glfw.poll_events()
        keys = Buttons(frozenset(self._held), frozenset(self._pressed))
        self._pressed.clear()
        intent = from_keyboard(self.bindings.as_standard("keyboard", keys), self._mouse_travel(), seconds)
        if keys.pressed:
            intent = replace(intent, button=("keyboard", min(keys.pressed)))
        if self._in_headset:
            intent = replace(intent, turn=0.0, tilt=0.0, snap=_sign(intent.turn))
        elif self._cursor is None:
            size = glfw.get_window_size(self._window)
            self.pointer = Pointer(self._at, size, self._down, self._pressed_at, WHEEL_MOUSE_BUTTON in keys.held)
        self._pressed_at = None
        for joystick in list(self._pads):
            intent |= self._read_pad(joystick, seconds)
        lost, self._lost = self._lost, None
        return replace(intent, lost=lost) if lost else intent

    def take_mouse(self) -> None:
        if self._cursor is None:
            glfw.set_input_mode(self._window, glfw.CURSOR, glfw.CURSOR_DISABLED)
            if glfw.raw_mouse_motion_supported():
                glfw.set_input_mode(self._window, glfw.RAW_MOUSE_MOTION, glfw.TRUE)
            self._cursor, self.pointer = glfw.get_cursor_pos(self._window), None

    def free_mouse(self) -> None:
        if self._cursor is not None:
            self._cursor = None
            glfw.set_input_mode(self._window, glfw.CURSOR, glfw.CURSOR_NORMAL)
            self._at = glfw.get_cursor_pos(self._window)

    def _on_key(self, _window: Any, key: int, _scancode: int, action: int, _modifiers: int) -> None:
        if (name := _KEY_NAMES.get(key)) is not None:
            self._note(name, action)

    def _on_focus(self, _window: Any, focused: int) -> None:
        """GLFW goes on to release every key."""
        if self._held and not focused:
            self._lost = "keyboard"

    def _note(self, name: str, action: int) -> None:
        if action == glfw.PRESS:
            self._held.add(name)
            self._pressed.add(name)
        elif action == glfw.RELEASE:
            self._held.discard(name)

    def _on_click(self, _window: Any, button: int, action: int, _modifiers: int) -> None:
        if button == glfw.MOUSE_BUTTON_RIGHT:
            self._note(WHEEL_MOUSE_BUTTON, action)
        elif button == glfw.MOUSE_BUTTON_LEFT:
            self._down = action == glfw.PRESS
            self._pressed_at = self._at if self._down else self._pressed_at
            if self._cursor is not None or not self._down:
                self._note(FIRE_MOUSE_BUTTON, action)

    def _on_move(self, _window: Any, x: float, y: float) -> None:
        """Followed event by event, so that a slow frame still knows where a press began."""
        self._at = x, y

    def _mouse_travel(self) -> tuple[float, float]:
        if self._cursor is None:
            return 0.0, 0.0
        (from_x, from_y), (x, y) = self._cursor, glfw.get_cursor_pos(self._window)
        self._cursor = x, y
        return x - from_x, y - from_y

    def _find_pads(self) -> None:
        present = list(filter(glfw.joystick_is_gamepad, range(glfw.JOYSTICK_LAST + 1)))
        if self._pads.keys() - present:
            self._lost = "gamepad"
        self._pads = {joystick: self._pads.get(joystick, Buttons()) for joystick in present}

    def _read_pad(self, joystick: int, seconds: float) -> Intent:
        state = glfw.get_gamepad_state(joystick)
        if state is None or joystick not in self._pads:
            return Intent()
        buttons = self._pads[joystick].then(name for name, code in _PAD_CODES.items() if state.buttons[code])
        self._pads[joystick] = buttons
        move = state.axes[glfw.GAMEPAD_AXIS_LEFT_X], -state.axes[glfw.GAMEPAD_AXIS_LEFT_Y]
        look = state.axes[glfw.GAMEPAD_AXIS_RIGHT_X], -state.axes[glfw.GAMEPAD_AXIS_RIGHT_Y]
        standard = self.bindings.as_standard("gamepad", buttons)
        intent = from_gamepad(standard, move, look, seconds, in_headset=self._in_headset)
        if not buttons.pressed:
            return intent
        selects = frozenset({Control.SELECT} if "a" in buttons.pressed else ())
        return intent | Intent(controls=selects, button=("gamepad", min(buttons.pressed)))


def _sign(value: float) -> float:
    return float(value > 0) - float(value < 0)
