"""The station's window in a team drill: first the lobby, and then the view of whoever does not play."""

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from files.errors import InputError
from vr_app.cli.terminal import tell
from vr_app.display import UnavailableError
from vr_app.seat import Options
from vr_app.team.session import Team
from vr_app.waiting import Made, Progress, Unseen

if TYPE_CHECKING:
    from vr_app.station.display import StationDisplay
    from vr_app.team.lobby import Lobby


class Screen:
    """Only one window is open at a time, so this one closes while a trainee's own is."""

    def __init__(self, options: Options) -> None:
        """Raises InputError if a window was asked for and there can be none."""
        self._quality, self.exists = options.quality, options.display != "none"
        self._stack = contextlib.ExitStack()
        self._opened: tuple[StationDisplay, Lobby] | None = None
        try:
            self._open()
        except UnavailableError as reason:
            if options.display != "auto":
                mend = "Run it on a desktop with a graphics driver, or use --display none."
                raise InputError(f"--display {options.display} cannot be used: {reason}. {mend}") from reason
            if not options.trainee:  # who is told as their own display opens
                tell(f"No window: {reason}. Going on without one.")

    def open(self) -> "StationDisplay | None":
        with contextlib.suppress(UnavailableError):
            self._open()
        return self._opened[0] if self._opened else None

    def close(self) -> None:
        self._opened = None
        self._stack.close()

    def wait_for(self, work: Callable[[Progress], Made]) -> Made:
        return (self._opened[0] if self._opened else Unseen()).wait_for(work)

    def wait_in_lobby(self, team: Team, over: Callable[[], bool]) -> None:
        """With no window it returns at once. Raises ClosedError."""
        if self._opened and not team.lobby().started:
            display, lobby = self._opened
            tell("The lobby is open in the window.")
            lobby.team = team
            try:
                display.wait_until(lambda: over() or team.lobby().started or lobby.going_aboard)
            finally:
                lobby.team = None

    def _open(self) -> None:
        if self._opened or not self.exists:
            return
        self.exists = False
        try:
            from vr_app.station.display import open_station
            from vr_app.station.panels import make_drill_panels
            from vr_app.station.station import Station
            from vr_app.team.lobby import Lobby

            lobby = Lobby()
            display = self._stack.enter_context(open_station(Station(), [lobby, *make_drill_panels()], self._quality))
        # These libraries load the system's own as they are imported, and each fails in its own way without them.
        except (ImportError, OSError, AttributeError, NotImplementedError) as error:
            raise UnavailableError(f"its libraries cannot be loaded ({error})") from error
        self._opened, self.exists = (display, lobby), True
