"""Solves symmetric positive-definite equations on a fixed graph, by elimination in minimum-degree order."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.elimination import fewest_neighbours_first
from sim.kernel import kernel


class Equations(NamedTuple):
    """The pattern of the matrix, with room for its values."""

    order: NDArray[np.int64]  # in which the unknowns are eliminated
    starts: NDArray[np.int64]  # for each in that order, where its links begin
    others: NDArray[np.int64]  # for each link, the unknown at its far end, which is eliminated later
    fills: NDArray[np.int64]  # for each pair of one unknown's links, the link between their far ends
    diagonal: NDArray[np.float64]
    links: NDArray[np.float64]  # the entries off the diagonal
    values: NDArray[np.float64]  # the right-hand side, and then the solution


def plan_equations(count: int, pairs: Iterable[tuple[int, int]]) -> tuple[Equations, dict[tuple[int, int], int]]:
    """Also gives the link of each pair of unknowns, either way round."""
    columns = fewest_neighbours_first(count, pairs)
    ends = [(unknown, other) for unknown, others in columns.items() for other in others]
    links = {pair: link for link, end in enumerate(ends) for pair in (end, (end[1], end[0]))}
    equations = Equations(
        order=np.array(list(columns), np.int64),
        starts=np.cumsum([0, *map(len, columns.values())], dtype=np.int64),
        others=np.array([other for _, other in ends], np.int64),
        fills=np.array([links[pair] for far in columns.values() for pair in itertools.combinations(far, 2)], np.int64),
        diagonal=np.zeros(count),
        links=np.zeros(len(ends)),
        values=np.zeros(count),
    )
    return equations, links


@kernel
def solve(equations: Equations) -> None:
    """Uses up the matrix."""
    order, starts, others, fills, diagonal, links, values = equations
    fill = 0
    for turn in range(len(order)):
        for link in range(starts[turn], starts[turn + 1]):
            if links[link] == 0:
                fill += starts[turn + 1] - link - 1
                continue
            factor = links[link] / diagonal[order[turn]]
            diagonal[others[link]] -= factor * links[link]
            values[others[link]] -= factor * values[order[turn]]
            for later in range(link + 1, starts[turn + 1]):
                links[fills[fill]] -= factor * links[later]
                fill += 1
    for turn in range(len(order) - 1, -1, -1):
        for link in range(starts[turn], starts[turn + 1]):
            values[order[turn]] -= links[link] * values[others[link]]
        values[order[turn]] /= diagonal[order[turn]]
