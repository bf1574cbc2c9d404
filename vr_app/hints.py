"""The words that tell a trainee which buttons to press, as they are now bound."""

from input.comfort import Comfort


def button_words(name: str) -> str:
    return name.replace("kp_", "keypad ").replace("dpad_", "d-pad ").replace("_", " ").capitalize()


def use_button(comfort: Comfort, *, has_hands: bool) -> str:
    if has_hands:
        return button_words(comfort.bindings.buttons["controllers"]["use"])
    return _keys(comfort)["use"]


def restart_hint(comfort: Comfort) -> str:
    return "{start_vest} on the keyboard starts it again".format_map(_keys(comfort))


def radio_hint(comfort: Comfort) -> str:
    grip = button_words(comfort.bindings.buttons["controllers"]["radio"]).lower()
    return "Hold {radio} (on controllers, the {grip}) for the radio; {channel} changes its channel".format(
        grip=grip, **_keys(comfort)
    )


def window_hints(comfort: Comfort) -> str:
    return (
        "{forward} {left} {back} {right} walk, {run} runs, {crouch} crouches, {jump} jumps, "
        "{use} works a door or does a task\n"
        "Click to look with the mouse, or turn with the arrow keys\n"
        "Hold the right mouse button or {orders} for the wheel of orders, or press 1 to 8\n"
    ).format_map(_keys(comfort)) + drill_hints(comfort)


def drill_hints(comfort: Comfort) -> str:
    """The keys that work in a headset's mirror window too."""
    return (
        "{alarm} sounds the alarm, {torch} switches the torch, {menu} pauses and opens the menu, "
        "{stop_vest} stops the vest, Esc ends the drill"
    ).format_map(_keys(comfort))


def headset_hints(comfort: Comfort) -> str:
    main, other = comfort.hand, "left" if comfort.hand == "right" else "right"
    buttons = {
        "trigger": f"the {main} trigger",
        "other_trigger": f"the {other} trigger",
        "grip": f"the {main} grip (on a Vive, the {main} pad)",
        "other_grip": f"the {other} grip (not on a Vive)",
        "lower_button": f"the lower {main} button (on a Vive, the {main} grip)",
        "upper_button": f"the upper {main} button (on a Vive, the {other} grip)",
        "other_lower_button": f"the lower {other} button (on a Vive, the {main} menu button)",
        "other_upper_button": f"the upper {other} button (on a Vive, the {other} menu button)",
        "stick_click": f"the {main} stick (on a Vive, the {other} pad)",
        "other_stick_click": f"the {other} stick",
    }
    bound = {action: buttons[button] for action, button in comfort.bindings.buttons["controllers"].items()}
    walk = "" if comfort.movement == "teleport" else f"The {other} stick walks. "
    teleport = "" if comfort.movement == "smooth" else ", and pushed ahead aims a teleport"
    return (
        f"{walk}The {main} stick turns{teleport}\n"
        f"Press {bound['use']} to work a door or do a task\n"
        f"Duck, or hold {bound['crouch']}, to get under smoke\n"
        f"Press {bound['menu']} for the menu\n"
        f"Press {bound['stop_vest']} to stop the vest\n"
        f"Hold {bound['orders']} for the wheel of orders and the alarm"
    )


def _keys(comfort: Comfort) -> dict[str, str]:
    return {action: button_words(key) for action, key in comfort.bindings.buttons["keyboard"].items()}
