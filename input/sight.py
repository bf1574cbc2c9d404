"""What lies in a straight line from the trainee, from space to space."""

from sim.ship.layout import OUTSIDE, Layout
from sim.ship.outline import WALL
from sim.ship.rays import Vector, first_edge
from sim.snapshot import Snapshot


def clear_share(layout: Layout, snapshot: Snapshot, space: int, start: Vector, end_space: int, end: Vector) -> float:
    """Follows a line from space to space: 1 if it is clear, 0 if a wall or deck is in the way, less by doors ajar."""
    clear, reached, last_space = _follow(layout, snapshot, space, start, end)
    return clear if reached == 1 and last_space == end_space else 0.0


def open_stretch(layout: Layout, snapshot: Snapshot, space: int, start: Vector, end: Vector) -> float:
    """The share of a line that comes before the first wall or shut door."""
    return _follow(layout, snapshot, space, start, end)[1]


def _follow(layout: Layout, snapshot: Snapshot, space: int, start: Vector, end: Vector) -> tuple[float, float, int]:
    """How clear the doors leave the line, the share of it that can be followed, and the space in which that ends."""
    clear, reached = 1.0, 0.0
    for _ in range(len(layout.openings) + 1):
        reached, index = first_edge(layout.spaces[space], start, end, reached)
        if reached >= 1 - 1e-9:
            return clear, 1.0, space
        if index == WALL or not snapshot.ajar[index]:
            break
        opening = layout.openings[index]
        space = opening.right if space == opening.left else opening.left
        if space == OUTSIDE or not 0 <= start[2] + reached * (end[2] - start[2]) - opening.sill <= opening.height:
            break
        clear *= float(snapshot.ajar[index])
    return 0.0, reached, space
