"""Holds the figures of a hazard video's header within what our arithmetic can take."""

from typing import Any

import msgspec

from sim.hazard.air import QUANTITIES, Quantity
from sim.hazard.header import Header

_LARGEST = 1e9  # of any length, power or value, and of a time in seconds
_MOST_TRACKS = 16  # each has a decoder, and frames in memory
_SMALLEST = 1e-6  # of what is divided by


def check_figures(header: Header) -> None:
    """Raises ValueError."""
    if len(header.tracks) > _MOST_TRACKS:
        raise ValueError(f"it has {len(header.tracks):,} tracks, and the limit is {_MOST_TRACKS}")
    for name, value in msgspec.to_builtins(header).items():
        _check_size(name, value)
    if min(block.cell for block in header.blocks) < _SMALLEST:
        raise ValueError("its cells have no size")
    for track in header.tracks:
        _check_code(track.quantity)


def _check_size(name: str, value: Any) -> None:
    if isinstance(value, dict):
        for field, item in value.items():
            _check_size(field, item)
    elif isinstance(value, list | tuple):
        for item in value:
            _check_size(name, item)
    elif isinstance(value, int | float) and abs(value) > _LARGEST * (1000 if name == "times_ms" else 1):
        raise ValueError(f'"{name}" is too large')


def _check_code(quantity: Quantity) -> None:
    """A wrong sign would turn smoke into air that is cleaner than clean, and undo a dose."""
    signs = (QUANTITIES[quantity.name].sign,) if quantity.name in QUANTITIES else (1, -1)
    if quantity.sign not in signs or min(quantity.knee, quantity.ceiling) < _SMALLEST:
        raise ValueError(f"the code of {quantity.name[:40]!r} is impossible")
