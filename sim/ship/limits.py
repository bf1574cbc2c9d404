"""Refuses rooms whose routes and furniture would take minutes to prepare, or fill the memory."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from files.toml import Table
from sim.ship.model import Room

_MOST_VERTICES = 1_000_000  # of all rooms
_MOST_SEATED_AREA = 250_000  # m² of the boxes round all furnished lounges and restaurants
_MOST_SEATED_IN_ONE = 100_000  # m² of floor, as the work grows with the square of a room's seats
_MOST_CORNER_PAIRS = 30_000_000  # of all rooms
_FEW_CORNERS = 100  # of a room whose pairs are not worth counting

# A corner that juts in by more than the first angle gets a waypoint of its own, and beyond the second up to five.
_SHARP, _SPIKED = math.radians(15), math.radians(100)
_NEAR = 13.0  # m, or a twentieth of a vast room's size: as far as `sim.crowd.roadmap` links waypoints


def refuse_excess(file: Table, rooms: Sequence[Room]) -> None:
    if (vertices := shapely.count_coordinates([room.shape for room in rooms])) > _MOST_VERTICES:
        file.fail(f"its rooms have {vertices:,} points; the limit is {_MOST_VERTICES:,}. Simplify their curves.")
    _refuse_seats(file, [room for room in rooms if room.furnished and room.kind in ("lounge", "restaurant")])
    counts = shapely.get_num_coordinates([room.shape for room in rooms])
    pairs = {at: _corner_pairs(rooms[at].shape) for at in np.flatnonzero(counts > _FEW_CORNERS).tolist()}
    if (total := sum(pairs.values())) > _MOST_CORNER_PAIRS:
        file.fail(
            f'room "{rooms[max(pairs, key=pairs.__getitem__)].name}": is drawn too finely to find routes in. The ship '
            f"has {total:,} pairs of sharp corners close together; the limit is {_MOST_CORNER_PAIRS:,}. "
            "Smooth its jagged walls, and draw each cluster of small obstacles as one."
        )


def _refuse_seats(file: Table, seated: Sequence[Room]) -> None:
    mend, area = "Are its numbers in metres? If so, give it furnished = false.", 0.0
    for room in seated:
        if room.shape.area > _MOST_SEATED_IN_ONE:
            file.fail(f'room "{room.name}": is past the limit of {_MOST_SEATED_IN_ONE:,} m² of furnished floor. {mend}')
        if (area := area + room.shape.envelope.area) > _MOST_SEATED_AREA:
            file.fail(
                f'room "{room.name}": takes the furnished lounges and restaurants past the limit of '
                f"{_MOST_SEATED_AREA:,} m². {mend}"
            )


def _corner_pairs(shape: Polygon) -> int:
    """About how many pairs of waypoints must be tried for a clear way. The shape has its floor on the left."""
    rings = [shapely.get_coordinates(ring)[:-1] @ np.array([1, 1j]) for ring in shapely.get_rings(shape)]
    jut = -np.concatenate([np.angle((np.roll(ring, -1) - ring) * np.conj(ring - np.roll(ring, 1))) for ring in rings])
    corners = np.concatenate(rings) / max(_NEAR, math.sqrt(shape.area) / 20)
    _, squares = np.unique(np.floor(corners.real) + 1j * np.floor(corners.imag), return_inverse=True)
    waypoints = np.bincount(squares, np.select([jut > _SPIKED, jut > _SHARP], [5, 1]))
    return int((waypoints**2).sum())
