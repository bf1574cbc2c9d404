"""Solves the linear balance of a network of spaces exactly, by taking them out one at a time."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.elimination import fewest_neighbours_first
from sim.kernel import Rows, kernel, record
from sim.ship.layout import OUTSIDE, Layout

# A turn takes out `space`. Its links and its bypasses end at these indices, and begin where the last turn's ended.
_TURN = record(space="i4", links="i4", bypasses="i4")
_LINK = record(to="i4", weight="f8")


class Network(NamedTuple):
    turns: Rows
    links: Rows  # each from a turn's space to one that is taken out later
    bypasses: NDArray[np.int32]  # (n, 3): two links of one turn, and the link that joins their far ends
    opening_links: NDArray[np.int32]  # -1 for an exit


def make_network(layout: Layout) -> Network:
    joined = ((way.left, way.right) for way in layout.openings if way.right not in (OUTSIDE, way.left))
    order = fewest_neighbours_first(len(layout.spaces), joined)
    pairs = [(space, other) for space, others in order.items() for other in others]
    link = {pair: index for index, (a, b) in enumerate(pairs) for pair in ((a, b), (b, a))}
    turns, links = np.zeros(len(order), _TURN), np.zeros(len(pairs), _LINK)
    counts = np.array([len(others) for others in order.values()])
    turns["space"], turns["links"] = list(order), counts.cumsum()
    turns["bypasses"] = (counts * (counts - 1) // 2).cumsum()
    links["to"] = [other for _, other in pairs]
    bypasses = [
        (link[space, a], link[space, b], link[a, b])
        for space, others in order.items()
        for a, b in itertools.combinations(others, 2)
    ]
    opening_links = [link.get((opening.left, opening.right), -1) for opening in layout.openings]
    return Network(turns, links, np.array(bypasses, np.int32).reshape(-1, 3), np.array(opening_links, np.int32))


@kernel
def solve(network: Network, spaces: Rows) -> None:
    """Finds each `change`, so that storage * change + the sum of weight * (change - the neighbour's) = shortfall.

    It uses up `storage`, `shortfall` and the weights. Weights are only ever added, so none is lost to rounding.
    """
    link = bypass = 0
    for turn in network.turns:
        space = spaces[turn.space]
        total = space.storage
        for index in range(link, turn.links):
            total += network.links[index].weight
        for index in range(bypass, turn.bypasses):
            a, b, across = network.bypasses[index]
            network.links[across].weight += network.links[a].weight * network.links[b].weight / total
        for onward in network.links[link : turn.links]:
            onward.weight /= total
            spaces[onward.to].storage += onward.weight * space.storage
            spaces[onward.to].shortfall += onward.weight * space.shortfall
        space.change = space.shortfall / total
        link, bypass = turn.links, turn.bypasses
    for number in range(len(network.turns) - 1, -1, -1):
        turn = network.turns[number]
        for onward in network.links[network.turns[number - 1].links if number else 0 : turn.links]:
            spaces[turn.space].change += onward.weight * spaces[onward.to].change
