"""Whether the trainee's devices would work in a drill. Each is asked, and then let go of again."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from files.errors import InputError
from haptics.session import HANDSHAKE
from haptics.vest import open_vest
from vr_app.display import UnavailableError

_NAMES = "Headset", "Controllers", "Vest"
_LOOKING = "looking"
_LONGEST_LOOK = 45.0  # s; a Bluetooth vest that will not connect takes longest


class Device(NamedTuple):
    name: str
    ready: bool | None  # None where that cannot be known yet
    detail: str
    state: str = ""  # where "ready", "none" or "unknown" would mislead

    def __str__(self) -> str:
        word = self.state or {True: "ready", False: "none", None: "unknown"}[self.ready]
        return f"{self.name}: {word}"


class Readiness:
    """Looks on threads, so that the window goes on meanwhile."""

    def __init__(self) -> None:
        self._found: dict[str, Device] = {}
        self._threads: dict[str, threading.Thread] = {}

    @property
    def devices(self) -> tuple[Device, ...]:
        """The headset, the controllers and the vest; or none, before the first look."""
        return tuple(self._found.values())

    def look(self, vest: str) -> None:
        """What is still being looked for is left to that look."""
        self._begin(_NAMES[:2], _ask_runtime)
        self._begin(_NAMES[2:], lambda: [find_vest(vest)])

    def let_go(self, *, of_vest: bool = True) -> None:
        """Waits until the devices are free. A program may have one OpenXR instance, and a vest one host."""
        for name, thread in self._threads.items():
            if of_vest or name != "Vest":
                thread.join(_LONGEST_LOOK)

    def _begin(self, names: tuple[str, ...], find: Callable[[], Iterable[Device]]) -> None:
        def work() -> None:
            try:
                for device in find():
                    self._found[device.name] = device
            finally:
                for name in names:
                    if self._found[name].state == _LOOKING:
                        self._found[name] = Device(name, None, "the look failed, and the terminal says why")

        if names[0] not in self._threads or not self._threads[names[0]].is_alive():
            self._found |= {name: Device(name, None, "this may take some seconds", _LOOKING) for name in names}
            self._threads[names[0]] = threading.Thread(target=work, name="readiness", daemon=True)
            self._threads[names[0]].start()


def find_headset() -> Device:
    """Must not be called while a session is open, as a program may have only one OpenXR instance."""
    try:
        import xr

        from vr_app.headset.runtime import connect, explain
    except (ImportError, OSError, AttributeError, NotImplementedError) as error:
        return Device("Headset", False, f"its libraries cannot be loaded ({error})")
    try:
        with connect() as runtime:
            name = xr.get_system_properties(runtime.instance, runtime.system).system_name
            return Device("Headset", True, name.decode(errors="replace"))
    except xr.XrException as error:
        return Device("Headset", False, explain(error))
    except UnavailableError as reason:
        return Device("Headset", False, str(reason))


def find_controllers(headset: Device) -> Device:
    """Takes up to some seconds, and must not be called while a session is open."""
    if not headset.ready:
        return Device("Controllers", False, "they need a headset")
    import xr

    from vr_app.headset.roll_call import HEADLESS, controllers_on
    from vr_app.headset.runtime import connect, explain

    try:
        with connect(also=(HEADLESS,)) as runtime:
            hands = controllers_on(runtime)
    except xr.XrException as error:
        return Device("Controllers", None, f"{explain(error)}. The Watch tab shows them once the drill is open")
    except UnavailableError as reason:
        return Device("Controllers", None, str(reason))
    match hands:
        case None:
            return Device("Controllers", None, "this runtime tells of them only in a drill, where Watch shows them")
        case ():
            return Device("Controllers", False, "switch them on, and look again")
        case (hand,):
            return Device("Controllers", False, "switch the other on, and look again", f"{hand} only")
    return Device("Controllers", True, "left and right")


def find_vest(spec: str) -> Device:
    """`spec` is the --vest option. A vest is greeted and told to be still, which takes up to some seconds."""
    try:
        vest = open_vest(spec, lambda _: None, make_do=False)
    except InputError as error:
        instead = " The virtual one will be used." if spec.strip().casefold() == "auto" else ""
        return Device("Vest", False, f"{error}{instead}")
    with vest:
        if vest.link is None:
            return Device("Vest", False, f"--vest is {spec}")
        vest.set_muted(True)
        answered, status = vest.wait_until_ready(HANDSHAKE), vest.status
        if not answered and status.welcome is None:
            return Device("Vest", False, f"{vest.link.name} is open, but no vest answers there", "no answer")
        if status.problem or not answered:
            return Device("Vest", False, status.problem or "it reports no temperatures", "faulty")
        battery = "" if status.battery is None else f", battery {status.battery}%"
        return Device("Vest", True, f"{vest.link.name}{battery}")


def _ask_runtime() -> Iterator[Device]:
    yield (headset := find_headset())
    yield find_controllers(headset)
