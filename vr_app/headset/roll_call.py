"""Which controllers are switched on, asked in a session that draws nothing."""

import contextlib
import time
from typing import Any

import xr

from input.comfort import Comfort
from input.controllers import Controllers
from vr_app.headset.runtime import Runtime

HEADLESS = "XR_MND_headless"

_LONGEST_WAIT, _SETTLING, _BEAT = 5.0, 1.0, 0.05  # s: for the focus, for a second controller, and between looks


def controllers_on(runtime: Runtime) -> tuple[str, ...] | None:
    """The hands that have one. None if the runtime will not say: OpenXR tells only a session that has the focus."""
    if HEADLESS not in runtime.extensions:
        return None
    session = xr.create_session(runtime.instance, xr.SessionCreateInfo(system_id=runtime.system))
    try:
        controllers, hands = Controllers(runtime.instance, session), None
        state, deadline = xr.SessionState.IDLE, time.monotonic() + _LONGEST_WAIT
        while time.monotonic() < deadline and len(hands or ()) < 2:
            state = _follow(runtime, session, state)
            if state == xr.SessionState.FOCUSED:
                deadline = time.monotonic() + _SETTLING if hands is None else deadline
                controllers.read(Comfort())
                hands = controllers.hands_found()
            time.sleep(_BEAT)
        return hands
    finally:
        with contextlib.suppress(xr.XrException):
            xr.destroy_session(session)


def _follow(runtime: Runtime, session: Any, state: Any) -> Any:
    """Begins the session when it may, and gives its latest state."""
    while True:
        try:
            event = xr.poll_event(runtime.instance)
        except xr.EventUnavailable:
            return state
        if event.type == xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
            state = xr.SessionState(xr.EventDataSessionStateChanged.from_buffer(event).state)
            if state == xr.SessionState.READY:
                xr.begin_session(session, xr.SessionBeginInfo(xr.ViewConfigurationType.PRIMARY_STEREO))
