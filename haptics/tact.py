"""Reads the `.tact` patterns of bHaptics Designer into frames for the 40 dots.

The format has no specification and no version, so the reading is lenient: unknown keys are passed over unless they look
like a slip for a missing one, keys match in any case, and numbers may stand in quotes. Old files also store frames.
Those stop at the end of the editor's timeline and leave out stationary points, so they are played only where a file has
nothing else.
"""

import difflib
import json
import math
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from files.errors import InputError
from files.text import read_text
from haptics.body import Levels

FRAME_MS = 20

_PANELS = ("vestfront", "vestback")
_VESTS = ("TACTOT", "TACTSUIT", "VEST")  # how the layout's type begins
_PANEL_DOTS = 20
_DOT_X, _DOT_Y = np.arange(_PANEL_DOTS) % 4 / 3, np.arange(_PANEL_DOTS) // 4 / 4
_SPREAD = 3  # dots that share a point of a path
_ROUNDING = 0.0005  # files keep three decimals, so a point at 0.333 lies on the dot at a third
_LONGEST_MS = 600_000
_MOST_BRACKETS = 500_000
_MOST_WORK_MS, _LEAST_WORK_MS = 50_000_000, 1000  # the lengths of all parts added up, and the least that one counts for
_LIKENESS = 0.85  # from which a key is taken for a slip
_MOST_KEYS = 50  # among which a slip is sought
# The level at even steps through a segment or a path.
_FADES = {"NONE": (1, 1), "FADE_IN": (0, 1), "FADE_OUT": (1, 0), "FADE_IN_OUT": (0, 1, 0)}


class Tact(NamedTuple):
    duration: float  # s
    frames: tuple[bytes, ...]  # a percentage for each dot, every FRAME_MS


class _Node:
    """One object of the file. A key that is null counts as missing."""

    def __init__(self, value: Any, where: str) -> None:
        self.where = where
        if not isinstance(value, dict):
            self.fail("must be an object in { }.")
        self.values = {key.strip().casefold(): item for key, item in value.items() if item is not None}

    def fail(self, message: str) -> NoReturn:
        raise InputError(f"{self.where}: {message} Export the pattern again from bHaptics Designer.")

    def get(self, key: str, default: Any = None) -> Any:
        if (folded := key.casefold()) in self.values:
            return self.values[folded]
        if 0 < len(self.values) <= _MOST_KEYS:
            for slip in difflib.get_close_matches(folded, self.values, 1, _LIKENESS):
                raise InputError(f'{self.where}: unknown key "{slip}". Did you mean "{key}"?')
        return default

    def child(self, key: str) -> "_Node":
        return _Node(self.get(key) or {}, f"{self.where}: {key}")

    def items(self, key: str) -> list[Any]:
        items = self.get(key, [])
        if not isinstance(items, list):
            self.fail(f'"{key}" must be a list in [ ].')
        return items

    def children(self, key: str) -> list["_Node"]:
        numbered = enumerate(self.items(key), 1)
        return [_Node(item, f"{self.where}: {key} {number}") for number, item in numbered if item is not None]

    def number(self, key: str, default: float | None = None) -> float:
        return self.as_number(key, self.get(key, default))

    def as_number(self, key: str, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not abs(number) < 1e9:
            self.fail(f'"{key}" is missing.' if value is None else f'"{key}" must be a number, not {value!r:.40}.')
        return number

    def amount(self, key: str, default: float | None = None) -> float:
        if (number := self.number(key, default)) < 0:
            self.fail(f'"{key}" must be 0 or more, not {number:g}.')
        return number

    def intensity(self) -> float:
        return min(self.amount("intensity"), 1.0)

    def place(self, key: str) -> float:
        """On the panel, or else at its edge."""
        return min(max(self.number(key), 0.0), 1.0)

    def word(self, key: str, default: str) -> str:
        return str(self.get(key, default)).strip().upper()


class _Allowance:
    """Parts may overlap, so a pattern's length does not bound the work of reading it."""

    def __init__(self, where: str) -> None:
        self._where, self._left_ms = where, float(_MOST_WORK_MS)

    def spend(self, length_ms: float) -> None:
        self._left_ms -= max(length_ms, _LEAST_WORK_MS)
        if self._left_ms < 0:
            raise InputError(
                f"{self._where}: its parts add up to more than the limit of {_MOST_WORK_MS // 1000:,} s. Remove some."
            )


def is_tact(path: Path) -> bool:
    """Also under another name, as game engines and browsers add `.json` or `.txt`. No TOML file starts with a brace."""
    return path.suffix.casefold() in (".tact", ".json") or read_text(path).lstrip().startswith("{")


def read_tact(path: Path) -> Tact:
    text = read_text(path)
    if text.count("{") + text.count("[") > _MOST_BRACKETS:
        raise InputError(f"{path}: has more objects and lists than the limit of {_MOST_BRACKETS:,}. Remove some.")
    try:
        file = _Node(json.loads(text, strict=False), str(path))
    except RecursionError:
        raise InputError(f"{path}: its objects or lists are nested too deeply. Export the pattern again.") from None
    except ValueError as error:
        raise InputError(f"{path}: is not valid JSON: {error}. Export the pattern again.") from error
    project = file.child("project") if "project" in file.values else file
    tracks = [track for track in project.children("tracks") if track.word("enable", "true") not in ("FALSE", "0")]
    effects = [effect for track in tracks for effect in track.children("effects")]
    positions = {position for effect in effects for position in effect.child("modes").values}
    layout = project.child("layout")
    if (positions and positions.isdisjoint(_PANELS)) or not (layout.word("type", "") or "VEST").startswith(_VESTS):
        device = layout.values.get("type") or ", ".join(sorted(positions))
        raise InputError(f'{path}: is a pattern for "{device}", which is not a vest. Choose one made for a TactSuit.')
    has_effects = any(track.children("effects") for track in project.children("tracks"))  # even disabled ones
    length_ms, levels = _from_effects(file, effects) if has_effects else _from_stored_frames(file)
    percentages = np.floor(100 * levels.clip(0, 1) + 1e-6).astype(np.uint8)
    return Tact(length_ms / 1000, tuple(frame.tobytes() for frame in percentages))


def _silence(file: _Node, length_ms: float) -> Levels:
    """Indexed by frame, panel and dot."""
    if length_ms <= 0:
        raise InputError(f"{file.where}: has no effect for a vest. Add one in bHaptics Designer, or enable its track.")
    if length_ms > _LONGEST_MS:
        raise InputError(f"{file.where}: lasts {length_ms / 1000:g} s; the limit is {_LONGEST_MS // 1000}. Shorten it.")
    return np.zeros((max(math.ceil(length_ms / FRAME_MS), 1), len(_PANELS), _PANEL_DOTS))


def _from_effects(file: _Node, effects: list[_Node]) -> tuple[float, Levels]:
    spans = [(effect.number("startTime", 0), effect.amount("offsetTime")) for effect in effects]  # start, length
    length_ms = max(map(sum, spans), default=0)
    levels = _silence(file, length_ms)
    clock = np.arange(0, len(levels) * FRAME_MS, FRAME_MS, dtype=np.float64)
    allowance = _Allowance(file.where)
    for effect, (start, length) in zip(effects, spans, strict=True):
        allowance.spend(min(length, length_ms))
        during = _between(clock, start, start + length)
        for panel, position in enumerate(("VestFront", "VestBack")):
            mode, times = effect.child("modes").child(position), clock[during] - start
            match mode.word("mode", "DOT_MODE"):  # the other mode may hold what its author tried first
                case "DOT_MODE":
                    _add_dots(mode.child("dotMode"), times, levels[during, panel], allowance)
                case "PATH_MODE":
                    for path in mode.child("pathMode").children("feedback"):
                        allowance.spend(len(times) * FRAME_MS)
                        _add_path(path, times, length, levels[during, panel])
                case other:
                    mode.fail(f'"mode" must be DOT_MODE or PATH_MODE, not "{other:.40}".')
    return length_ms, levels


def _add_dots(mode: _Node, times: Levels, levels: Levels, allowance: _Allowance) -> None:
    segments = mode.children("feedback")
    dots = [*map(_dots_of, segments), np.zeros(_PANEL_DOTS)]
    for segment, these, following in zip(segments, dots, dots[1:], strict=False):
        start, end = segment.number("startTime", 0), segment.number("endTime")
        during = _between(times, start, end)
        allowance.spend((during.stop - during.start) * FRAME_MS)
        progress = (times[during, None] - start) / max(end - start, 1e-9)
        if mode.word("dotConnected", "false") in ("TRUE", "1"):
            levels[during] += these + progress * (following - these)
        else:
            levels[during] += these * _fade(segment, progress)


def _dots_of(segment: _Node) -> Levels:
    dots = np.zeros(_PANEL_DOTS)
    for point in segment.children("pointList"):
        if (index := point.number("index")) not in range(_PANEL_DOTS):
            point.fail(f'"index" must be a whole number from 0 to {_PANEL_DOTS - 1}, not {index:g}.')
        dots[int(index)] += point.intensity()
    return dots


def _add_path(path: _Node, times: Levels, length: float, levels: Levels) -> None:
    """A moving point. The vendor's weights are not published; inverse distance comes near its stored frames."""
    points = path.children("pointList")
    if not points:
        return
    even = np.linspace(0, length, len(points)).tolist()
    rows = [
        (point.number("time", due), point.place("x"), point.place("y"), point.intensity())
        for point, due in zip(points, even, strict=True)
    ]
    when, *courses = np.array(sorted(rows, key=lambda row: row[0])).T
    x, y, intensity = (np.interp(times, when, course)[:, None] for course in courses)
    weights = 1 / np.maximum(np.hypot(x - _DOT_X, y - _DOT_Y) - _ROUNDING, 1e-12)
    np.put_along_axis(weights, np.argsort(-weights, kind="stable")[:, _SPREAD:], 0, axis=1)
    under_way = (when[0] <= times) & (times <= when[-1]) if when[0] < when[-1] else np.ones(len(times))
    strength = intensity * under_way[:, None] * _fade(path, times[:, None] / max(length, 1e-9))
    levels += strength * weights / weights.sum(axis=1, keepdims=True)


def _fade(part: _Node, progress: Levels) -> Levels:
    if (kind := part.word("playbackType", "NONE")) not in _FADES:
        part.fail(f'"playbackType" must be one of {", ".join(_FADES)}, not "{kind:.40}".')
    return np.asarray(np.interp(progress, np.linspace(0, 1, len(_FADES[kind])), _FADES[kind]))


def _between(times: Levels, start: float, end: float) -> slice:
    return slice(*np.searchsorted(times, (start, end)).tolist())


def _from_stored_frames(file: _Node) -> tuple[float, Levels]:
    stored, interval = file.child("feedback"), file.amount("intervalMillis", FRAME_MS)
    frames = [
        (stored.as_number("time", key), _PANELS.index(position), entry)
        for key in stored.values
        for entry in stored.children(key)
        if (position := entry.word("position", "").casefold()) in _PANELS
    ]
    length_ms = max((time + interval for time, _, _ in frames), default=0)
    levels = _silence(file, length_ms)
    clock = np.arange(0, len(levels) * FRAME_MS, FRAME_MS, dtype=np.float64)
    _Allowance(file.where).spend(len(frames) * interval)
    for time, panel, entry in frames:
        if len(values := entry.items("values")) != _PANEL_DOTS:
            entry.fail(f'"values" must list {_PANEL_DOTS} levels, not {len(values)}.')
        levels[_between(clock, time, time + interval), panel] += [entry.as_number("values", v) / 100 for v in values]
    return length_ms, levels
