"""Spoils what a file or message holds before it is packed, so that the damage gets past checksums and compression."""

import copy
import math

NUMBERS = (0, 1, -1, 2, 255, 2**31, 2**63 - 1, -(2**63), 0.0, 0.5, -0.5, 5e-324, 1e-30, 1e9, 1e308, -1e308)
NOT_FINITE = (math.nan, math.inf, -math.inf)
OTHERS = (None, True, "", "x", "nan", "-1", "1e999", "\0", "é" * 300, [], [[]], [0], [-1, -1], {}, {"x": 0})


def spoilt(content, chance):
    """A copy of nested lists and dicts with one part changed. Each field is as likely as any, however long its list."""
    content, fields = copy.deepcopy(content), {}
    for field, parent, key in _parts(content, ()):
        fields.setdefault(field, []).append((parent, key))
    parent, key = chance.choice(chance.choice(list(fields.values())))
    if chance.random() < 0.1:
        del parent[key]
    else:
        parent[key] = _instead_of(parent[key], chance)
    return content


def _parts(parent, field):
    named = isinstance(parent, dict)
    for key, value in parent.items() if named else enumerate(parent):
        inner = (*field, key if named else None)
        yield inner, parent, key
        if isinstance(value, dict | list):
            yield from _parts(value, inner)


def _instead_of(value, chance):
    if chance.random() < 0.75:
        if isinstance(value, int | float):
            return chance.choice((*NUMBERS, *NOT_FINITE, value + 1, value - 1, -value))
        if isinstance(value, bytes | list | str) and value:
            at = chance.randrange(len(value))
            other = chance.randbytes(len(value) - at) if isinstance(value, bytes) else value[at:][::-1]
            return chance.choice((value[:at], value[at:], value * 2, value[::-1], value[:at] + other))
    return chance.choice((*NUMBERS, *NOT_FINITE, *OTHERS))
