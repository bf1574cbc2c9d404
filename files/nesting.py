"""Bounds on the structure of a TOML text, which are checked before it is parsed.

tomllib takes about a kilobyte for each table, and time and memory by the square of a dotted key's length.
"""

import itertools
import re

from files.errors import InputError

MOST_KEY_PARTS = 32
MOST_CONTAINERS = 500_000  # tables and lists

_PART = r"""[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n]){0,1000}"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^[ \t]*+\[*+|[{{,])(?:{_PART}\.){{{MOST_KEY_PARTS}}}", re.M)
_DOTTED_KEY = re.compile(rf"(?:^[ \t]*+(\[++)?|[{{,])(?:{_PART}\.)+{_PART}(?(1)\]|=)", re.M)


def check_nesting(text: str, where: str) -> None:
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"{where}: line {line}: is nested too deeply. The limit is {MOST_KEY_PARTS} parts in a key.")
    opened = text.count("[") - text.count("[[") + text.count("{")
    if opened + text.count(".") <= MOST_CONTAINERS:  # which spares an ordinary file the search
        return
    implied = (key[0].count(".") for key in _DOTTED_KEY.finditer(text))
    if any(count > MOST_CONTAINERS for count in itertools.accumulate(implied, initial=opened)):
        raise InputError(f"{where}: has more tables and lists than the limit of {MOST_CONTAINERS:,}.")
