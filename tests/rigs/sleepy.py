"""Musterdeck with a headset that can sleep, as Monado's cannot: `python -m tests.rigs.sleepy FOLDER -m vr_app ...`.

The runtime's answers are altered while a file of one of these names is in the folder:

- `absent`: the wearer has taken the headset off, and it keeps the focus;
- `dark`: it keeps the focus, and wants no pictures;
- `stopped`: the session goes down to IDLE, and may have no frames.
"""

import ctypes
import sys
from collections import deque
from pathlib import Path

import xr

from vr_app.cli import main

_DOWN = xr.SessionState.VISIBLE, xr.SessionState.SYNCHRONIZED, xr.SessionState.STOPPING, xr.SessionState.IDLE
_UP = xr.SessionState.READY, xr.SessionState.SYNCHRONIZED, xr.SessionState.VISIBLE, xr.SessionState.FOCUSED


class _Sleeper:
    def __init__(self, folder):
        self._folder, self._events, self._now = folder, deque(), set()
        self._begun = self._ended = False
        self._real = {name: getattr(xr, name) for name in ("poll_event", "wait_frame", "begin_session", "end_session")}
        for name in self._real:
            setattr(xr, name, getattr(self, name))

    def poll_event(self, instance):
        before, self._now = self._now, {name for name in ("absent", "stopped") if (self._folder / name).exists()}
        if "absent" in before ^ self._now:
            self._events.append(xr.EventDataUserPresenceChangedEXT(is_user_present="absent" in before))
        if "stopped" in before ^ self._now:
            self._events += [xr.EventDataSessionStateChanged(state=s) for s in (_UP if "stopped" in before else _DOWN)]
        if not self._events:
            return self._real["poll_event"](instance)
        event = bytes(self._events.popleft())
        return xr.EventDataBuffer.from_buffer_copy(event.ljust(ctypes.sizeof(xr.EventDataBuffer), b"\0"))

    def wait_frame(self, session):
        if self._ended:
            raise xr.SessionNotRunningError
        frame = self._real["wait_frame"](session)
        frame.should_render &= not (self._folder / "dark").exists()
        return frame

    def begin_session(self, *arguments):
        if not self._begun:
            self._real["begin_session"](*arguments)
        self._begun, self._ended = True, False

    def end_session(self, _):
        self._ended = True


if __name__ == "__main__":
    _Sleeper(Path(sys.argv[1]))
    del sys.argv[1:4]
    main()
