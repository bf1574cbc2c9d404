"""What an engine sends: lines cut from bytes, and each line read as a request of the AUGGMED report's Table 2."""

import math
import re
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, get_args, get_type_hints

from sim.commands import ORDERS

LONGEST_LINE = 1024  # bytes
MOST_AGENTS = 10_000
MOST_KW = 100_000

_LINE_END = re.compile(rb"[\r\n\0]")
_LONGEST_ID = 64
_IN_THE_REPORT = {"start-evacuating": "evacuate", "get-out-of-the-way": "make-way"}  # its other names are ours too


class RefusalError(Exception):
    """A request that cannot be met. Its text goes back to the engine."""


class Lines:
    """Cuts a stream into lines, wherever its packets end."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, received: bytes) -> list[bytes]:
        """Of a line that is too long, only enough is kept for `read_request` to refuse it."""
        *lines, self._rest = (line[: LONGEST_LINE + 1] for line in _LINE_END.split(self._rest + received))
        return [line for line in lines if line.strip()]


def _within(low: float, high: float, *, whole: bool = False) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            number = float(text.replace(",", "."))  # as C# writes it in much of Europe
        except ValueError:
            number = math.nan
        if not low <= number <= high or (whole and not number.is_integer()):
            raise ValueError(f"a {'whole ' if whole else ''}number from {low:,.0f} to {high:,.0f}")
        return int(number) if whole else number

    return read


def _order(text: str) -> str:
    known = {str(number): order for number, order in enumerate(ORDERS)} | {order: order for order in ORDERS}
    known |= _IN_THE_REPORT
    if (name := "-".join(text.lower().split())) not in known:
        raise ValueError(f"a number from 0 to {len(ORDERS) - 1}, or one of {', '.join(ORDERS)}")
    return known[name]


def _gesture_type(text: str) -> float:
    return _within(0, 2**31 - 1, whole=True)({"hand": "0", "voice": "1"}.get(text.lower(), text))


def _token(text: str) -> str:
    if not (0 < len(text) <= _LONGEST_ID and text.isascii() and text.isprintable()):
        raise ValueError(f"1 to {_LONGEST_ID} characters of ASCII")
    return text


_Id = Annotated[int, _within(0, 2**31 - 1, whole=True)]
_Along = Annotated[float, _within(-1e9, 1e9)]  # an axis
_Height = Annotated[float | None, _within(-1e9, 1e9)]
_Time = Annotated[float, _within(-1e18, 1e18)]
_Seconds = Annotated[float, _within(0, 1e6)]
_Chance = Annotated[float, _within(0, 1)]


class LoadFire(NamedTuple):
    location_id: _Id
    strength: Annotated[float, _within(0, MOST_KW)]


class Populate(NamedTuple):
    avatar_count: Annotated[int, _within(0, MOST_AGENTS, whole=True)]  # of crowd agents, in spite of its name


class FlowRate(NamedTuple):
    rate: Annotated[float, _within(0, 100_000)]  # people a minute


class Add(NamedTuple):
    request_id: Annotated[str, _token]
    position_x: _Along
    position_y: _Along
    position_z: _Height = None


class Move(NamedTuple):
    avatar_id: _Id
    position_x: _Along
    position_y: _Along
    velocity_x: _Along
    velocity_y: _Along
    time: _Time
    position_z: _Height = None


class Delete(NamedTuple):
    avatar_id: _Id


class Gesture(NamedTuple):
    avatar_id: _Id
    type_id: Annotated[int, _gesture_type]
    gesture_id: Annotated[str, _order]
    position_x: _Along
    position_y: _Along
    direction_x: _Along
    direction_y: _Along
    start_time: _Time
    duration: _Seconds
    radius: Annotated[float, _within(0, 10_000)]
    probability_close: _Chance
    probability_far: _Chance
    compliance: _Chance
    avatar_min_duration: _Seconds
    avatar_max_duration: _Seconds


class Face(NamedTuple):
    avatar_id: _Id
    direction_x: _Along
    direction_y: _Along
    time: _Time


class StartFire(NamedTuple):
    pass


class StartAlarm(NamedTuple):
    pass


class PlayPause(NamedTuple):
    pass


class Kill(NamedTuple):
    avatar_id: _Id
    reason_id: _Id
    time: _Time


class Details(NamedTuple):
    """Our own addition, which asks for what Table 1 has no field for."""


Setup = LoadFire | Populate | FlowRate
AvatarRequest = Add | Move | Delete | Gesture | Face | Kill
SimulationRequest = Setup | AvatarRequest | StartFire | StartAlarm | PlayPause
Request = SimulationRequest | Details

_KINDS: dict[str, Any] = {kind.__name__.lower(): kind for kind in get_args(Request)}
_READERS = {
    kind: {field: hint.__metadata__[0] for field, hint in get_type_hints(kind, include_extras=True).items()}
    for kind in _KINDS.values()
}


def name_of(kind: type) -> str:
    """As the table spells it."""
    return kind.__name__[0].lower() + kind.__name__[1:]


def read_request(line: bytes) -> Request:
    if len(line) > LONGEST_LINE:
        raise RefusalError(f"a line is longer than {LONGEST_LINE} bytes. End each command with a line feed.")
    text = line.decode("utf-8-sig", errors="replace").strip().removesuffix(";")
    name, *fields = (field.strip() for field in text.split(";"))
    if (kind := _KINDS.get(name.lower())) is None:
        raise RefusalError(f"there is no command {name[:40]!a}. Use {', '.join(map(name_of, _KINDS.values()))}.")
    readers = _READERS[kind]
    needed = [field for field in readers if field not in kind._field_defaults]
    if not len(needed) <= len(fields) <= len(readers):
        listed = f": {', '.join(needed)}" if needed else ""
        raise RefusalError(f"{name_of(kind)} has {len(fields)} fields after its name, and takes {len(needed)}{listed}.")
    values = []
    for (field, read), given in zip(readers.items(), fields, strict=False):
        try:
            values.append(read(given))
        except ValueError as expected:
            raise RefusalError(f"{name_of(kind)}: {field} must be {expected}, not {given[:40]!a}.") from None
    request: Request = kind(*values)
    return request
