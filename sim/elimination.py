"""The order in which to eliminate the unknowns of a ship's equations, for its water and for its air alike.

A ship is nearly a tree. Taking out whichever unknown has the fewest neighbours (the minimum-degree order) adds few new
links, so the work of a solution grows little faster than the number of unknowns.
"""

import heapq
from collections.abc import Iterable


def fewest_neighbours_first(count: int, pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    """Each unknown in order, with the neighbours that it has when its turn comes. `pairs` are those that are linked."""
    neighbours: list[set[int]] = [set() for _ in range(count)]
    for first, second in pairs:
        neighbours[first].add(second)
        neighbours[second].add(first)
    waiting = sorted((len(others), unknown) for unknown, others in enumerate(neighbours))
    order: dict[int, list[int]] = {}
    while waiting:
        degree, unknown = heapq.heappop(waiting)
        if unknown not in order and degree == len(neighbours[unknown]):
            order[unknown] = sorted(neighbours[unknown])
            for other in order[unknown]:
                neighbours[other] = (neighbours[other] | neighbours[unknown]) - {unknown, other}
                heapq.heappush(waiting, (len(neighbours[other]), other))
    return order
