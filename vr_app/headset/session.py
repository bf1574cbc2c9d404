"""An OpenXR session: its states, its frames and its poses.

pyopenxr raises for every result but plain success, so results that are not errors are caught where they can occur.
"""

import contextlib
import ctypes
import math
import time
from collections.abc import Iterator, Sequence
from typing import Any

import xr

from input.tracking import Tracked, from_openxr
from sim.avatar import STANDING_EYE_HEIGHT
from vr_app.display import ClosedError, LostError
from vr_app.headset.runtime import Runtime

_STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
_LAYER_POINTER = ctypes.POINTER(xr.CompositionLayerBaseHeader)
_IDLE_BEAT = 0.02  # s between looks at a session that is not running
_POSE_VALID = 0b11  # orientation and position, in the flags of views and of spaces alike


class Session:
    def __init__(self, runtime: Runtime, handle: Any) -> None:
        self._runtime, self.handle = runtime, handle
        self._state = xr.SessionState.IDLE
        self.period = math.inf  # s between the display's beats, once there has been one
        self._running = False
        self._worn = True
        self._recentring_at: int | None = None  # on the runtime's clock
        self._frame: Any = None  # the state of the frame that has begun
        has_stage = xr.ReferenceSpaceType.STAGE.value in map(int, xr.enumerate_reference_spaces(handle))
        self._floor = 0.0 if has_stage else STANDING_EYE_HEIGHT
        self.play_space = self._space(xr.ReferenceSpaceType.STAGE if has_stage else xr.ReferenceSpaceType.LOCAL)
        self.head_space = self._space(xr.ReferenceSpaceType.VIEW)
        eye = xr.enumerate_view_configuration_views(runtime.instance, runtime.system, _STEREO)[0]
        self.eye_size: tuple[int, int] = eye.recommended_image_rect_width, eye.recommended_image_rect_height

    @property
    def focused(self) -> bool:
        """Whether the headset is being worn, with no menu of the runtime's in front."""
        return self._worn and bool(self._state == xr.SessionState.FOCUSED)

    @property
    def shows(self) -> bool:
        """Whether the frame that has begun will be seen. A headset may turn its screens off and keep the focus."""
        return self._frame is not None and bool(self._frame.should_render)

    def was_recentred(self) -> bool:
        """True for the one frame in which the runtime's own recentring takes effect."""
        if self._recentring_at is None or self._frame.predicted_display_time < self._recentring_at:
            return False
        self._recentring_at = None
        return True

    def begin_frame(self) -> bool:
        """Waits for the headset's beat. False if the session is not running, and so has no frames."""
        self._handle_events()
        if not self._running:
            time.sleep(_IDLE_BEAT)
            return False
        self._frame = xr.wait_frame(self.handle)
        # A runtime that makes up for missed frames halves its rate, so the shortest period is the display's own.
        self.period = min(self.period, self._frame.predicted_display_period / 1e9 or math.inf)
        with contextlib.suppress(xr.FrameDiscarded):
            xr.begin_frame(self.handle)
        return True

    def locate(self, space: Any) -> Tracked | None:
        """Where a head or a hand will be when this frame is seen, if it is tracked."""
        found = xr.locate_space(space, self.play_space, self._frame.predicted_display_time)
        return self.tracked(found.pose) if found.location_flags & _POSE_VALID == _POSE_VALID else None

    def locate_eyes(self) -> Sequence[Any]:
        """The two views to draw, or none if nothing would be seen."""
        if not self.shows:
            return ()
        when = xr.ViewLocateInfo(_STEREO, self._frame.predicted_display_time, self.play_space)
        state, eyes = xr.locate_views(self.handle, when)
        return eyes if state.view_state_flags & _POSE_VALID == _POSE_VALID else ()

    def tracked(self, pose: Any) -> Tracked:
        at, turn = pose.position, pose.orientation
        return from_openxr((at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w), self._floor)

    def end_frame(self, layers: Sequence[Any]) -> None:
        """Presents the layers, back to front."""
        if self._frame is not None:
            frame, self._frame = self._frame, None
            headers = [ctypes.cast(ctypes.pointer(layer), _LAYER_POINTER) for layer in layers]
            xr.end_frame(self.handle, xr.FrameEndInfo(frame.predicted_display_time, layers=headers))

    def _space(self, kind: Any) -> Any:
        return xr.create_reference_space(self.handle, xr.ReferenceSpaceCreateInfo(kind))

    def _handle_events(self) -> None:
        while True:
            try:
                event = xr.poll_event(self._runtime.instance)
            except xr.EventUnavailable:
                return
            if event.type == xr.StructureType.EVENT_DATA_INSTANCE_LOSS_PENDING:
                raise LostError("The headset was lost: its OpenXR runtime is shutting down.")
            if event.type == xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
                self._enter(xr.SessionState(xr.EventDataSessionStateChanged.from_buffer(event).state))
            elif event.type == xr.StructureType.EVENT_DATA_USER_PRESENCE_CHANGED_EXT:
                self._worn = bool(xr.EventDataUserPresenceChangedEXT.from_buffer(event).is_user_present)
            elif event.type == xr.StructureType.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                self._recentring_at = xr.EventDataReferenceSpaceChangePending.from_buffer(event).change_time

    def _enter(self, state: Any) -> None:
        self._state = state
        match state:
            case xr.SessionState.READY:
                xr.begin_session(self.handle, xr.SessionBeginInfo(_STEREO))
                self._running = True
            case xr.SessionState.STOPPING:
                self._running = False
                xr.end_session(self.handle)
            case xr.SessionState.EXITING:
                raise ClosedError("The drill was ended from the headset.")
            case xr.SessionState.LOSS_PENDING:
                raise LostError("The headset was lost: it has been disconnected.")


@contextlib.contextmanager
def open_session(runtime: Runtime, binding: Any) -> Iterator[Session]:
    handle = xr.create_session(runtime.instance, xr.SessionCreateInfo(system_id=runtime.system, next=binding))
    try:
        yield Session(runtime, handle)
    finally:
        with contextlib.suppress(xr.XrException):
            xr.destroy_session(handle)
