"""Asks each driver. A probe imports its own libraries, as that alone may fail or hang."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

_SCAN = 1.0  # s
_LISTEN = 0.5  # s of sound
_GRAPHICS_MEND = "Install the graphics card's own driver."


class State(StrEnum):
    WORKS = "works"
    NONE = "none"
    FAULT = "fault"


class Finding(NamedTuple):
    state: State
    detail: str
    mend: str = ""


class Probe(NamedTuple):
    ask: Callable[[], Finding]
    mend: str  # for a driver that raises, crashes or hangs


def _opengl() -> Finding:
    from files.errors import InputError
    from render.offscreen import Offscreen

    try:
        with Offscreen(1, 1) as offscreen:
            return _describe_renderer(offscreen.ctx.info["GL_RENDERER"], offscreen.ctx.version_code)
    except InputError as error:
        return Finding(State.FAULT, str(error))


def _window() -> Finding:
    from vr_app.display import UnavailableError
    from vr_app.window import open_window

    try:
        with open_window("Musterdeck") as window:
            return _describe_renderer(window.ctx.info["GL_RENDERER"], window.ctx.version_code)
    except UnavailableError as reason:
        mend = "Run it on a desktop with a graphics driver. With no window or headset, a drill is filmed."
        return Finding(State.NONE, str(reason), mend)


def _describe_renderer(name: str, version_code: int) -> Finding:
    from render.quality import is_software

    mend = f"This draws in software, too slowly for a headset. {_GRAPHICS_MEND}" if is_software(name) else ""
    return Finding(State.WORKS, f"OpenGL {version_code // 100}.{version_code // 10 % 10} on {name}", mend)


def _openxr() -> Finding:
    from vr_app.station.readiness import find_headset

    headset = find_headset()
    if headset.ready:
        return Finding(State.WORKS, headset.detail)
    return Finding(State.NONE, headset.detail, PROBES["OpenXR"].mend)


def _gamepad() -> Finding:
    import glfw

    glfw.ERROR_REPORTING = "ignore"
    if not glfw.init():
        return Finding(State.NONE, "gamepads are read through a window, and there is no screen", "Run it on a desktop.")
    present = list(filter(glfw.joystick_present, range(glfw.JOYSTICK_LAST + 1)))
    pads = list(filter(glfw.joystick_is_gamepad, present))
    names = ", ".join(os.fsdecode(glfw.get_joystick_name(joystick)) for joystick in pads or present)
    if pads:
        return Finding(State.WORKS, names)
    if present:
        return Finding(State.NONE, f"no gamepad layout is known for {names}", "Use an Xbox pad, or XInput mode.")
    return Finding(State.NONE, "no gamepad is connected", "Plug one in, or use the keyboard and mouse.")


def _sound() -> Finding:
    from vr_app.sound.mixer import open_mixer
    from vr_app.sound.openal import NoSoundError, load_openal

    try:
        load_openal()
    except NoSoundError as reason:  # it names its own mend
        return Finding(State.NONE, f"{reason}.")
    try:
        with open_mixer():
            return Finding(State.WORKS, "the default sound device opens")
    except NoSoundError as reason:
        return Finding(State.NONE, str(reason), PROBES["Sound"].mend)


def _microphone() -> Finding:
    """A system that bars programs from the microphone may refuse to open it, or give only silence."""
    from net.voice.opus import Samples
    from net.voice.packets import FRAME
    from vr_app.sound.openal import NoSoundError, load_openal
    from vr_app.voice.microphone import choose_microphone

    try:
        load_openal()
    except NoSoundError:
        return Finding(State.NONE, "it needs OpenAL Soft, as sound does")
    frames: list[Samples] = []
    try:
        with choose_microphone("auto") as read:
            while len(frames) * FRAME < _LISTEN:
                time.sleep(FRAME)
                frames += read()
    except NoSoundError:
        return Finding(State.NONE, "no microphone opens, and only team drills use one", PROBES["Microphone"].mend)
    if not any(frame.any() for frame in frames):
        mend = "Unmute it, allow it in the system's privacy settings, and speak during this check."
        return Finding(State.NONE, "the default microphone opens, but gives only silence", mend)
    return Finding(State.WORKS, "the default microphone gives sound")


def _serial() -> Finding:
    """No port is opened, as that alone restarts many devices."""
    from serial.tools import list_ports

    from haptics.serial_link import vest_ports

    vests = [port.device for port in vest_ports()]
    # A computer's built-in ports have no vendor, and no vest is plugged into them.
    ports = vests or [port.device for port in sorted(list_ports.comports()) if port.vid is not None]
    if not ports:
        return Finding(State.NONE, "no USB serial port is connected", "Plug the vest in, or use --vest virtual.")
    if sys.platform != "win32" and (barred := [port for port in ports if not os.access(port, os.R_OK | os.W_OK)]):
        return Finding(State.FAULT, f"you may not use {', '.join(barred)}", _permission_mend(barred[0]))
    if vests:
        return Finding(State.WORKS, f"a vest is on {', '.join(vests)}")
    return Finding(State.WORKS, ", ".join(ports), "None calls itself a vest. Name yours with --vest serial:PORT.")


def _permission_mend(port: str) -> str:
    if sys.platform != "win32":
        import grp

        with contextlib.suppress(KeyError):  # a group with no name
            if number := Path(port).stat().st_gid:  # nobody should join root's group for this
                group = grp.getgrgid(number).gr_name
                return f"Join the port's group (sudo usermod -aG {group} $USER), and log in again."
    return "Ask the administrator for a udev rule that lets you read and write the port."


def _bluetooth() -> Finding:
    import asyncio

    from haptics.ble_search import explain, scan

    try:
        asyncio.run(scan(_SCAN))
    except Exception as error:  # each system's Bluetooth stack has errors of its own
        return Finding(State.NONE, explain(error))
    return Finding(State.WORKS, "it can scan, and `vest find` lists the vests in range")


PROBES = {
    "OpenGL": Probe(_opengl, _GRAPHICS_MEND),
    "Window": Probe(_window, _GRAPHICS_MEND),
    "OpenXR": Probe(_openxr, "Connect the headset, and start its software as the active OpenXR runtime."),
    "Gamepad": Probe(_gamepad, "Unplug the gamepad, and plug it in again."),
    "Sound": Probe(_sound, "Check the system's sound settings, and that headphones or loudspeakers are connected."),
    "Microphone": Probe(_microphone, "Connect one, and check the system's sound and privacy settings."),
    "Serial": Probe(_serial, "Unplug the USB serial devices, and plug them in again."),
    "Bluetooth": Probe(_bluetooth, "Switch Bluetooth off and on."),
}
