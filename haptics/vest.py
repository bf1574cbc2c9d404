"""The vest as the application sees it: cues go in, and no call waits for a device."""

import atexit
import contextlib
import math
import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from files.errors import InputError
from haptics.bhaptics import TactSuit
from haptics.layout import VestLayout, Wire, find_layout, open_layout
from haptics.limits import Limiter, Output
from haptics.link import Exchange, Link, Status
from haptics.mixer import LEASE, Cue, Demand, Mixer
from haptics.notices import Notices
from haptics.profile import Profile, profile_for
from haptics.protocol import SENSORS, Request
from haptics.serial_link import SerialLink, vest_ports
from haptics.session import Session
from haptics.suspension import never_suspended

_SPECS = "auto, off, virtual, serial:PORT (such as serial:COM3 or serial:/dev/ttyUSB0) or ble:NAME"
_LAYOUT = re.compile(r",\s*layout\s*=", re.IGNORECASE)


class Vest:
    """A link's thread steps a real vest. A virtual one has no thread: whoever shows it steps it."""

    def __init__(
        self,
        layout: VestLayout,
        link: Link | None = None,
        *,
        virtual: bool = False,
        clock: Callable[[], float] = time.perf_counter,
        profile: Profile | None = None,
        notify: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`notify` is called on the link's thread, so it must not wait."""
        self.layout = layout
        self.link = link
        self.virtual = virtual
        self.clock = clock
        self.profile = profile
        self._mixer, self._limiter = Mixer(layout, profile), Limiter(layout)
        self._muted = self._stopped = False
        self._driven: Demand | None = None
        self._driven_until = -math.inf
        self._lock = threading.Lock()
        self._exchange = Exchange(
            TactSuit(layout) if layout.protocol is Wire.BHAPTICS else Session(layout), self, notify
        )
        self._while_open = contextlib.ExitStack()
        if link is not None:
            if layout.protocol is Wire.BHAPTICS:
                self._while_open.enter_context(never_suspended())
            link.start(self._exchange)
            atexit.register(self.close)  # a bHaptics vest would keep its last frame for ever

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def has_device(self) -> bool:
        return self.link is not None

    @property
    def identity(self) -> str:
        return self.link.identity if self.link is not None else "virtual" if self.virtual else "off"

    @property
    def status(self) -> Status:
        return self._exchange.status() if self.has_device else Status()

    @property
    def stopped(self) -> bool:
        return self._stopped

    def wait_until_ready(self, timeout: float) -> bool:
        """Waits in real time for the device's handshake, if there is a device. It may still have a `status.problem`."""
        return not self.has_device or self._exchange.wait_until_ready(timeout)

    def close(self) -> None:
        self.set_muted(True)
        if self.link is not None:
            self.link.close()
            self._while_open.close()
            atexit.unregister(self.close)

    def after_closing(self, action: Callable[[], None]) -> None:
        self._while_open.callback(action)

    def set_profile(self, profile: Profile | None) -> None:
        """With no profile, everything is played at its full level."""
        with self._lock:
            self._mixer.set_profile(profile)
            self.profile = profile

    def play(self, cue: Cue) -> None:
        """Plays a cue once."""
        with self._lock:
            if not self._is_off():
                self._mixer.play(cue, self.clock())
        self._wake()

    def hold(self, cues: Mapping[str, Cue]) -> None:
        """Repeats these cues in place of those held before. They lapse unless this is called again within LEASE."""
        with self._lock:
            changed = not self._is_off() and self._mixer.hold(cues, self.clock())
        if changed:
            self._wake()

    def drive(self, demand: Demand) -> None:
        """Works the channels directly, in place of all cues, for LEASE. The limits apply; the profile does not."""
        kinds = self.layout.motors, self.layout.thermal_cells, self.layout.solenoids
        if [len(demand.vibration), len(demand.heat), len(demand.impact)] != [len(kind) for kind in kinds]:
            raise ValueError(f"the demand does not have the channels of {self.layout.name}")
        with self._lock:
            if not self._is_off():
                now = self.clock()
                unstruck = self._driven.impact if self._driven and now < self._driven_until else 0.0
                self._driven = Demand(demand.vibration.copy(), demand.heat.copy(), np.maximum(demand.impact, unstruck))
                self._driven_until = now + LEASE
        self._wake()

    def send(self, message: Request) -> None:
        """Only the open vest takes these, and only while it is connected."""
        self._exchange.request(message)
        self._wake()

    def take_pongs(self) -> list[tuple[int, float]]:
        """The token and time of arrival of each answer to a Ping, since this was last called."""
        return self._exchange.take_pongs()

    def silence(self) -> None:
        """Ends all that is playing, held or driven."""
        with self._lock:
            self._clear()
        self._wake()

    def set_muted(self, muted: bool) -> None:
        """A muted vest is all off, and forgets what it was playing and whatever it is given meanwhile."""
        if muted != self._muted:
            with self._lock:
                self._muted = muted
                self._clear()
            self._wake()

    def stop(self) -> None:
        """The stop key: like muting, but only `resume` undoes it."""
        self._stopped = True
        self.silence()

    def resume(self) -> None:
        self._stopped = False

    def step(self) -> Output | None:
        """What the actuators are to do now, within the limits; None while muted or stopped."""
        withheld = self.has_device and not self._exchange.is_safe()
        with self._lock:
            if self._is_off():
                return None
            now = self.clock()
            demand = self._mixer.mix(now)
            if self._driven is not None and now < self._driven_until:
                demand, self._driven = self._driven, replace(self._driven, impact=np.zeros_like(demand.impact))
            if withheld:  # before the limiter, so that heat which is allowed again starts its ramp anew
                demand = Demand(demand.vibration, np.zeros_like(demand.heat), np.zeros_like(demand.impact))
            return self._limiter.limit(demand, now)

    def _is_off(self) -> bool:
        return self._muted or self._stopped

    def _clear(self) -> None:
        self._mixer.clear()
        self._driven = None
        self._limiter.restart_ramps()

    def _wake(self) -> None:
        if self.link is not None:
            self.link.wake()


def open_vest(
    spec: str,
    notify: Callable[[str], None],
    clock: Callable[[], float] = time.perf_counter,
    wearer: str | None = None,
    *,
    make_do: bool = True,
) -> Vest:
    """The vest that a `--vest` option names. `notify` may be called on any thread.

    Only a virtual vest follows `clock`, which lets a film run it in the film's time. Skin lives in real time.
    With `make_do`, `auto` takes the virtual vest where it finds no real one that it can open.
    """
    device, *layout_name = (part.strip() for part in _LAYOUT.split(spec, maxsplit=1))
    kind, _, address = (part.strip() for part in device.partition(":"))
    named = find_layout(layout_name[0]) if layout_name else None
    layout = named or open_layout()
    link: Link | None = None
    notices = Notices(notify)
    match kind.casefold(), bool(address):
        case "off", False:
            return Vest(layout)
        case "virtual", False:
            pass
        case ("auto", False) | ("serial", True) if layout.protocol is Wire.BHAPTICS:
            raise InputError(f"--vest {spec}: the {layout.name} has only Bluetooth. Use --vest ble:NAME.")
        case "auto", False:
            link = _find_link(notify, notices, make_do)
        case "serial", True:
            link = SerialLink(address, notices.post)
        case "ble", True:
            from haptics.ble_link import BleLink  # only those who use Bluetooth wait for bleak to load

            link = BleLink(address, named, notices.post)
            layout = link.layout
        case _:
            raise InputError(f'--vest must be {_SPECS}, not "{spec}".')
    if link is None:
        return Vest(layout, virtual=True, clock=clock)
    try:
        check_cells_are_watched(layout)
        vest = Vest(layout, link, profile=profile_for(link.identity, layout, wearer), notify=notices.post)
    except BaseException:
        link.close()
        raise
    notices.start()
    vest.after_closing(notices.close)
    return vest


def check_cells_are_watched(layout: VestLayout) -> None:
    if len(layout.thermal_cells) > SENSORS:
        raise InputError(
            f'--vest: the layout "{layout.name}" has {len(layout.thermal_cells)} thermal cells, but a vest reports the '
            f"temperatures of only {SENSORS}, and none may heat unwatched. Remove the others."
        )


def _find_link(notify: Callable[[str], None], notices: Notices, make_do: bool) -> SerialLink | None:
    """Never by Bluetooth: a scan takes seconds, and a vest that is in range may be on somebody else."""
    if not (ports := vest_ports()):
        if not make_do:
            raise InputError("no vest was found on USB. `musterdeck vest find` looks further, and --vest names one.")
        notify("No vest was found on USB, so the virtual one is used. `musterdeck vest find` looks further.")
        return None
    try:
        link = SerialLink(ports[0].device, notices.post)
    except InputError as error:
        if not make_do:
            raise
        notify(f"The virtual vest is used, because {error}")
        return None
    notify(f"Using the vest on {link.name}.")
    return link
