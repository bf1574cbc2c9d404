"""A vest's actuators as a person sees them: on two panels, with names."""

import numpy as np
from numpy.typing import NDArray

from calibration.record import Kind
from haptics.body import Actuators, Levels
from haptics.layout import VestLayout

PANELS = ("front", "back")

_FLANK = 10  # degrees either side of the side seam
_LETTERS = "ABCDEFGHIJKLMOPQSTUWXYZ"  # N, R and V are keys of their own


def actuators_of(layout: VestLayout, kind: Kind) -> Actuators:
    return {Kind.MOTOR: layout.motors, Kind.CELL: layout.thermal_cells, Kind.SOLENOID: layout.solenoids}[kind]


def on_panels(actuators: Actuators) -> tuple[NDArray[np.intp], Levels]:
    """Each one's panel, and how far across that it is: from 0 at the wearer's left to 1 at their right."""
    around, behind = (actuators.around + 180) % 360 - 180, actuators.behind
    return behind.astype(np.intp), np.where(behind, around % 360 - 90, 90 - around) / 180


def labels_of(layout: VestLayout, kind: Kind) -> list[str]:
    """What to type for each place: a column and a row such as "B3" for a motor, and a number for the other kinds."""
    actuators = actuators_of(layout, kind)
    if kind is not Kind.MOTOR:
        return [str(place) for place in range(len(actuators))]
    panels, across = on_panels(actuators)
    _, columns = np.unique(2 * panels + across, return_inverse=True)
    _, rows = np.unique(-actuators.height, return_inverse=True)
    return [f"{_column_name(column)}{row + 1}" for column, row in zip(columns, rows, strict=True)]


def _column_name(column: int) -> str:
    """As in a spreadsheet."""
    laps, letter = divmod(column, len(_LETTERS))
    return (_column_name(laps - 1) if laps else "") + _LETTERS[letter]


def names_of(layout: VestLayout, kind: Kind) -> list[str]:
    """Such as "front B3" for a motor, and "back left" for the other kinds."""
    names = []
    for panel, across, label in zip(*on_panels(actuators_of(layout, kind)), labels_of(layout, kind), strict=True):
        side = "left" if across < 0.5 else "right" if across > 0.5 else "middle"
        if kind is Kind.MOTOR:
            names.append(f"{PANELS[panel]} {label}")
        else:
            names.append(f"{side} side" if min(across, 1 - across) * 180 <= _FLANK else f"{PANELS[panel]} {side}")
    return names


def neighbours_of(actuators: Actuators) -> NDArray[np.bool_]:
    """For each pair, whether they are next to each other: up, down, round the body or diagonally."""
    columns, column = np.unique(actuators.around % 360, return_inverse=True)
    _, row = np.unique(actuators.height, return_inverse=True)
    across = np.abs(column[:, None] - column)
    return np.asarray(np.maximum(np.minimum(across, len(columns) - across), np.abs(row[:, None] - row)) == 1)
