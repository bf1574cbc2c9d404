"""What each key, button and stick means as standard. Nothing here touches a device."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from input.intent import HELD_CONTROLS, Choosing, Control, Intent
from sim.commands import ORDERS

Stick = tuple[float, float]  # right and up, each from -1 to 1

_DEAD_ZONE = 0.2
_LEAST_REACH = 0.45  # of a stick's push; a thumb that turns strays this far ahead
_TURN_RATE = math.radians(120)  # per second, by key or at a stick's full push
_TILT_RATE = math.radians(80)
_MOUSE_RATE = math.radians(0.12)  # per count

# Keys and gamepad buttons have GLFW's names, so letters mean places on a US keyboard whatever the layout.
KEYS = {
    "left_shift": Control.RUN,
    "right_shift": Control.RUN,
    "c": Control.CROUCH,
    "left_control": Control.CROUCH,
    "space": Control.JUMP,
    "e": Control.USE,
    "f": Control.ALARM,
    "t": Control.TORCH,
    "b": Control.RADIO,
    "n": Control.CHANNEL,
    "home": Control.RECENTRE,
    "p": Control.PAUSE,
    "enter": Control.SELECT,
    "v": Control.STOP_VEST,
    "r": Control.RESTART_VEST,
    "escape": Control.QUIT,
}
MOVEMENT_KEYS = ("w", "a", "s", "d", "up", "down", "left", "right")
ORDER_KEYS = {str(number): order for number, order in enumerate(ORDERS, 1)}
WHEEL_KEY, WHEEL_MOUSE_BUTTON, WHEEL_PAD_BUTTON = "q", "right_mouse", "right_bumper"
FIRE_MOUSE_BUTTON = "left_mouse"  # only while the mouse is taken for looking round
_DESK_BUTTONS = KEYS | {FIRE_MOUSE_BUTTON: Control.FIRE}
PAD_BUTTONS = {
    "left_bumper": Control.RUN,
    "left_thumb": Control.RUN,
    "b": Control.CROUCH,
    "a": Control.JUMP,
    "x": Control.USE,
    "y": Control.ALARM,
    "dpad_up": Control.TORCH,
    "dpad_left": Control.RADIO,
    "dpad_right": Control.CHANNEL,
    "dpad_down": Control.RECENTRE,
    "start": Control.PAUSE,
    "back": Control.STOP_VEST,
}
CONTROLLER_ACTIONS = {
    "run": Control.RUN,
    "crouch": Control.CROUCH,
    "jump": Control.JUMP,
    "use": Control.USE,
    "torch": Control.TORCH,
    "radio": Control.RADIO,
    "recentre": Control.RECENTRE,
    "pause": Control.PAUSE,
    "stop_vest": Control.STOP_VEST,
}

# These are in every profile, and stay with their hands when the main hand changes.
VIBRATORS = {"left_vibration": "left/output/haptic", "right_vibration": "right/output/haptic"}
POSES = {f"{side}_{pose}": f"{side}/input/{pose}/pose" for pose in ("grip", "aim") for side in ("left", "right")}

_STICK_CLICKS = {"torch": "right/input/thumbstick/click", "recentre": "left/input/thumbstick/click"}
_TOUCH_TWINS = {"a": "x", "b": "y", "x": "a", "y": "b"}  # the same button of the other hand
_THUMBSTICKS = {
    "move": "left/input/thumbstick",
    "turn": "right/input/thumbstick",
    "run": "left/input/trigger/value",
    "use": "right/input/trigger/value",
    "jump": "right/input/a/click",
    "crouch": "right/input/b/click",
}
# For each OpenXR interaction profile, the input under /user/hand/ that works each action for the right-handed.
CONTROLLER_PROFILES = {
    "oculus/touch_controller": {
        **_THUMBSTICKS,
        **_STICK_CLICKS,
        "order": "right/input/squeeze/value",
        "radio": "left/input/squeeze/value",
        "pause": "left/input/y/click",
        "stop_vest": "left/input/x/click",
    },
    "valve/index_controller": {
        **_THUMBSTICKS,
        **_STICK_CLICKS,
        "order": "right/input/squeeze/force",  # its "value" rises for a hand that merely holds it
        "radio": "left/input/squeeze/force",
        "pause": "left/input/b/click",
        "stop_vest": "left/input/a/click",
    },
    "htc/vive_controller": {
        **_THUMBSTICKS,
        "move": "left/input/trackpad",
        "turn": "right/input/trackpad",
        "order": "right/input/trackpad/click",
        "torch": "left/input/trackpad/click",
        "jump": "right/input/squeeze/click",
        "crouch": "left/input/squeeze/click",
        "pause": "left/input/menu/click",
        "stop_vest": "right/input/menu/click",
    },
    "khr/simple_controller": {
        "walk": "left/input/select/click",
        "use": "right/input/select/click",
        "snap_left": "left/input/menu/click",
        "snap_right": "right/input/menu/click",
    },
}


def left_handed(profile: str) -> dict[str, str]:
    """A profile's inputs with the two hands exchanged."""
    twins = _TOUCH_TWINS if profile == "oculus/touch_controller" else {}
    twins = twins | {"left": "right", "right": "left"}
    return {
        action: "/".join(twins.get(part, part) for part in path.split("/"))
        for action, path in CONTROLLER_PROFILES[profile].items()
    }


class Buttons(NamedTuple):
    held: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()  # since the last frame, even if already let go

    def then(self, held: Iterable[str]) -> "Buttons":
        """The next frame's state, for a device that tells only what is down."""
        now = frozenset(held)
        return Buttons(now, now - self.held)


def from_keyboard(keys: Buttons, mouse: tuple[float, float], seconds: float) -> Intent:
    """`mouse` is its travel to the right and down since the last frame."""
    forward = _axis(keys, ("w", "up"), ("s", "down"))
    left = _axis(keys, ("a",), ("d",))
    length = max(1.0, math.hypot(forward, left))
    order = next((order for key, order in ORDER_KEYS.items() if key in keys.pressed), None)
    walk = Intent(forward / length, left / length, controls=_controls(keys, _DESK_BUTTONS), order=order)
    if _axis(keys, (WHEEL_KEY, WHEEL_MOUSE_BUTTON), ()):
        return walk | Intent(choosing=Choosing(drag=(mouse[0], -mouse[1]), step=_step(keys, "left", "right")))
    turn = _axis(keys, ("left",), ("right",)) * _TURN_RATE * seconds - mouse[0] * _MOUSE_RATE
    return walk | Intent(turn=turn, tilt=-mouse[1] * _MOUSE_RATE)


def from_gamepad(buttons: Buttons, move: Stick, look: Stick, seconds: float, *, in_headset: bool) -> Intent:
    """In a headset the right stick snaps, because a view that turns smoothly by itself makes people sick."""
    right, forward = _live(move)
    controls = _controls(buttons, PAD_BUTTONS)
    if WHEEL_PAD_BUTTON in buttons.held:
        return Intent(forward, -right, controls=controls, choosing=Choosing(look))
    if in_headset:
        return Intent(forward, -right, snap=-look[0], controls=controls, reach=_reach(look))
    across, up = _live(look)
    return Intent(forward, -right, -across * _TURN_RATE * seconds, up * _TILT_RATE * seconds, controls=controls)


def from_controllers(actions: Buttons, move: Stick, turn: Stick) -> Intent:
    if {"snap_left", "snap_right"} <= actions.held:  # a simple controller has no button to spare for it
        return Intent(controls=frozenset({Control.STOP_VEST}))
    if {"walk", "use"} <= actions.held:  # nor for orders
        return Intent(choosing=Choosing(step=_step(actions, "snap_left", "snap_right")))
    if "use" in actions.held and "snap_left" in actions.held:  # nor for the menu
        return Intent(controls=frozenset({Control.PAUSE} if "snap_left" in actions.pressed else ()))
    right, forward = _live(move)
    if "order" in actions.held:
        return Intent(forward, -right, controls=_controls(actions, CONTROLLER_ACTIONS), choosing=Choosing(turn))
    sticks = Intent(forward, -right, snap=-turn[0], controls=_controls(actions, CONTROLLER_ACTIONS), reach=_reach(turn))
    return sticks | Intent(_axis(actions, ("walk",), ()), snap=_axis(actions, ("snap_left",), ("snap_right",)))


def _controls(buttons: Buttons, meanings: Mapping[str, Control]) -> frozenset[Control]:
    held = {meanings[name] for name in buttons.held if name in meanings}
    return frozenset(held & HELD_CONTROLS | {meanings[name] for name in buttons.pressed if name in meanings})


def _axis(buttons: Buttons, positive: tuple[str, ...], negative: tuple[str, ...]) -> float:
    down = buttons.held | buttons.pressed
    return float(down.isdisjoint(negative)) - float(down.isdisjoint(positive))


def _step(buttons: Buttons, back: str, on: str) -> int:
    return (on in buttons.pressed) - (back in buttons.pressed)


def _reach(stick: Stick) -> float:
    return stick[1] if stick[1] > _LEAST_REACH else 0.0


def _live(stick: Stick) -> Stick:
    """The push beyond the dead zone, rescaled to start from nothing and reach 1."""
    push = math.hypot(*stick)
    if push <= _DEAD_ZONE:
        return 0.0, 0.0
    scale = (min(push, 1.0) - _DEAD_ZONE) / (1 - _DEAD_ZONE) / push
    return stick[0] * scale, stick[1] * scale
