"""TOML as people type it.

Keys and named values match in any letter case, with stray spaces, and with `-` for `_`. Numbers may stand in quotes.
Nothing is passed over: an unknown key is refused, and the nearest known one is suggested.
"""

import contextlib
import functools
import json
import math
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from files.errors import InputError, suggest
from files.nesting import check_nesting
from files.text import read_text

_LARGEST = 1e9
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_PASTED_SPACES = {0xA0: " ", 0x202F: " ", 0x3000: " ", 0x200B: None}  # which come with text copied from a page
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@functools.lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", name).strip().casefold())


class Names:
    """The names of one kind of thing, each found by any spelling of it."""

    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self.kind = kind
        self.names = tuple(names)
        self._exact = {name: index for index, name in enumerate(self.names)}
        self._folded: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            self._folded.setdefault(fold(name), []).append(index)

    def find(self, name: str) -> int | None:
        """The index of the name. An exact match wins; another spelling must fit only one."""
        if name in self._exact:
            return self._exact[name]
        matches = self._folded.get(fold(name), [])
        return matches[0] if len(matches) == 1 else None

    def complain(self, name: str) -> str:
        return f'there is no {self.kind} "{name}". {suggest(name, self.names)}'


class Table:
    """One table of a file. Each getter checks its value; one with no default makes its key required."""

    def __init__(self, values: Mapping[str, Any], where: str) -> None:
        self.where = where
        self._values: dict[str, Any] = {}
        for key, value in values.items():
            plain = fold(key).replace("-", "_")
            if plain not in self._values:
                self._values[plain] = value
            elif _is_tables(value) and _is_tables(self._values[plain]):
                self._values[plain] = [*self._values[plain], *value]
            else:
                self.fail(f'"{plain}" is given twice. Remove one.')

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def keys(self) -> list[str]:
        return list(self._values)

    def fail(self, message: str) -> NoReturn:
        raise InputError(f"{self.where}: {message}")

    def allow(self, *keys: str) -> None:
        """Refuses every key but these."""
        for key in self._values:
            if key not in keys:
                self.fail(f"unknown key {_shown(key)}. {suggest(key, keys)}")

    def check_format(self, newest: int) -> int:
        """The file's format version, which is 1 where it gives none."""
        version = self.integer("format", 1, low=1)
        if version > newest:
            self.fail(f"format {version} is newer than this Musterdeck reads ({newest}). Upgrade Musterdeck.")
        return version

    def raw(self, key: str, default: Any = None) -> Any:
        value = self._values.get(key, default)
        if value is None:
            self.fail(f'"{key}" is missing. Add it.')
        return value

    def text(self, key: str, default: str | None = None) -> str:
        return self._as_text(key, self.raw(key, default))

    def texts(self, key: str) -> list[str]:
        """A list of words, or one word alone."""
        value = self.raw(key)
        return [self._as_text(key, item) for item in (value if isinstance(value, list) else [value])]

    def flag(self, key: str, default: bool) -> bool:
        value = self.raw(key, default)
        if not isinstance(value, bool | str) or fold(str(value)) not in _TRUTH:
            self.fail(f'"{key}" must be true or false, not {_shown(value)}.')
        return _TRUTH[fold(str(value))]

    def index(self, key: str, names: Names, default: str | None = None) -> int:
        """The place among `names` of the one that the key gives."""
        return self.find(self.text(key, default), names)

    def indices(self, key: str, names: Names) -> tuple[int, ...]:
        """Likewise of each that it lists, once. None are meant if the key is missing."""
        return tuple(dict.fromkeys(self.find(name, names) for name in self.texts(key))) if key in self else ()

    def find(self, name: str, names: Names) -> int:
        index = names.find(name)
        if index is None:
            self.fail(names.complain(name))
        return index

    def choice(self, key: str, choices: Iterable[str], default: str | None = None) -> str:
        names = Names(f'"{key}" called', choices)
        return names.names[self.index(key, names, default)]

    def is_word(self, key: str) -> bool:
        """Whether the key holds a word, for keys that take either a word or a number."""
        value = self._values.get(key)
        return isinstance(value, str) and not _NUMBER.fullmatch(value.strip())

    def number(
        self, key: str, default: float | None = None, *, low: float = -_LARGEST, high: float = _LARGEST
    ) -> float:
        return self._as_number(key, self.raw(key, default), low, high)

    def integer(self, key: str, default: int | None = None, *, low: int = 0, high: int = int(_LARGEST)) -> int:
        value = self.number(key, default, low=low, high=high)
        if not value.is_integer():
            self.fail(f'"{key}" must be a whole number, not {value:g}.')
        return int(value)

    def numbers(
        self, key: str, count: int | None = None, *, low: float = -_LARGEST, high: float = _LARGEST
    ) -> tuple[float, ...]:
        return self._as_numbers(key, self.raw(key), count, low, high)

    def rows(self, key: str, width: int, *, low: float = -_LARGEST, high: float = _LARGEST) -> list[tuple[float, ...]]:
        """A list of lists of `width` numbers, such as points."""
        value = self.raw(key)
        if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
            self.fail(f'"{key}" must be a list of lists of {width} numbers, not {_shown(value)}.')
        return [self._as_numbers(key, row, width, low, high) for row in value]

    def span(self, key: str, *, low: float = -_LARGEST, high: float = _LARGEST) -> tuple[float, float]:
        """A range [least, most], or one number for both."""
        if not isinstance(self.raw(key), list):
            value = self.number(key, low=low, high=high)
            return value, value
        least, most = self.numbers(key, 2, low=low, high=high)
        if least > most:
            self.fail(f'"{key}" runs backwards. Write [{most:g}, {least:g}].')
        return least, most

    def table(self, key: str) -> "Table":
        value = self.raw(key)
        if _is_tables(value) and len(value) == 1:
            value = value[0]
        if not isinstance(value, dict):
            self.fail(f'"{key}" must be one table, not {_shown(value)}.')
        return Table(value, f"{self.where}: {key}")

    def tables(self, key: str, *, most: int = 100_000) -> list["Table"]:
        """The `[[key]]` tables, each known in messages by its name, or else by its number."""
        value = self.raw(key, [])
        items = [value] if isinstance(value, dict) else value
        if not _is_tables(items):
            self.fail(f'"{key}" must be written as [[{key}]] tables, not {_shown(value)}.')
        if len(items) > most:
            self.fail(f"has {len(items)} [[{key}]] tables; the limit is {most}.")
        return [Table(item, f"{self.where}: {key} {_label(item, number)}") for number, item in enumerate(items, 1)]

    def _as_text(self, key: str, value: Any) -> str:
        if not (isinstance(value, str) or _is_small_integer(value)):
            self.fail(f'"{key}" must be text in quotes, not {_shown(value)}.')
        if not str(value).strip():
            self.fail(f'"{key}" is empty. Fill it in.')
        return str(value).strip()

    def _as_number(self, key: str, value: Any, low: float, high: float) -> float:
        if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
            value = float(value)
        if isinstance(value, bool) or not isinstance(value, int | float):
            self.fail(f'"{key}" must be a number such as 2 or 1.5, with no unit, not {_shown(value)}.')
        if (isinstance(value, float) and math.isnan(value)) or not low <= value <= high:
            self.fail(f'"{key}" must be from {low:,.16g} to {high:,.16g}, not {_shown(value)}.')
        return float(value)

    def _as_numbers(self, key: str, value: Any, count: int | None, low: float, high: float) -> tuple[float, ...]:
        if not isinstance(value, list) or count not in (None, len(value)):
            self.fail(f'"{key}" must be a list of {f"{count} " if count else ""}numbers, not {_shown(value)}.')
        return tuple(self._as_number(key, item, low, high) for item in value)


def read_toml(path: Path) -> Table:
    return parse_toml(read_text(path), str(path))


def parse_toml(text: str, where: str) -> Table:
    check_nesting(text, where)
    try:
        with contextlib.suppress(tomllib.TOMLDecodeError):
            return Table(tomllib.loads(text), where)
        return Table(tomllib.loads(text.translate(_PASTED_SPACES)), where)
    except ValueError as error:
        raise InputError(f"{where}: is not valid TOML: {error}.{_hint(text, str(error))}") from error
    except RecursionError:
        raise InputError(f"{where}: its lists or tables are nested too deeply.") from None


def format_toml(document: Mapping[str, Any]) -> str:
    """A document of values, tables and lists of tables, laid out as a person would write it."""
    head, blocks = {}, []
    for key, value in document.items():
        if isinstance(value, dict):
            blocks.append(f"[{key}]\n{_pairs(value)}")
        elif _is_tables(value):
            blocks += [f"[[{key}]]\n{_pairs(item)}" for item in value]
        else:
            head[key] = value
    return "\n\n".join([_pairs(head), *blocks]) + "\n"


def _pairs(table: Mapping[str, Any], between: str = "\n") -> str:
    return between.join(
        f"{key} = {{ {_pairs(value, ', ')} }}"
        if isinstance(value, dict)
        else f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in table.items()
    )


def _hint(text: str, error: str) -> str:
    """The line at fault, and the mend where it shows a common slip."""
    found = re.search(r"line (\d+)", error)
    if not found:
        return ""
    line = text.split("\n")[int(found[1]) - 1].strip()
    mend = ""
    if re.search("[\u201c\u201d\u201e\u2018\u2019]", line):
        mend = '\nUse straight quotes (").'
    elif line.startswith("```"):
        mend = "\nRemove this line, which belongs to the page that the file was copied from."
    elif "\\" in line:
        mend = "\nWrite a path with / or in 'single quotes'."
    elif re.search(r"=\s*-?\d+,\d", line):
        mend = "\nWrite decimals with a point."
    return f"\n    {line[:120]}{mend}"


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _is_small_integer(value: Any) -> bool:
    """Python refuses to write out one of thousands of digits."""
    return type(value) is int and value.bit_length() < 1000


def _label(item: Mapping[str, Any], number: int) -> str:
    names = [
        value
        for key, value in item.items()
        if fold(key) == "name" and (isinstance(value, str | float) or _is_small_integer(value))
    ]
    return f'"{str(names[0]).strip()}"' if names else str(number)


def _shown(value: Any) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except (RecursionError, ValueError):
        return "a value too large to show"
    return text if len(text) <= 60 else f"{text[:57]}..."
