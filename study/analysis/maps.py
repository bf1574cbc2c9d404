"""The report's deck plans: where the last people come from, and where they crowd."""

from collections.abc import Mapping

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import Normalize

from sim.ship.layout import Layout
from sim.ship.outline import WALL
from sim.ship.picture import as_paths
from study.analysis.design import CaseRuns
from study.analysis.findings import CaseFindings, last_arrivals
from study.analysis.plots import mark_time
from study.validation.findings import Plot
from study.validation.plots import OTHER, THEIRS, as_plot, panels

_DECKS_IN_A_PICTURE = 4  # so that it fits on a page
_EMPTY, _STAIR, _SAFE, _BAD = "#f4f4f4", "#c9c9c9", "#11652f", "#d01c12"
_CAPTION = (
    "The darker a room, the later its last occupant was safe; a red room's people did not all get there. Stairs are "
    "grey, and exits and muster stations green. Numbers are the congested places of the table, in red where "
    "significant. Orange triangles are the longest queues."
)


def plot_decks(case: CaseRuns, findings: CaseFindings) -> list[Plot]:
    layout, arrivals = case.scenario.layout, last_arrivals(case.runs)
    early, late = min(arrivals.values(), default=0.0), max(arrivals.values(), default=0.0)
    margin = max((late - early) / 8, 2.0)  # the palest and darkest would hide an empty room and the walls
    scale = ScalarMappable(Normalize(max(early - margin, 0.0), late + margin), "GnBu")
    colours: dict[str, object] = dict(zip(arrivals, scale.to_rgba(np.array([*arrivals.values()])), strict=True))
    colours |= {room: "#f3a9a4" for run in case.runs for room in run.left_behind}
    west, south, east, north = shapely.total_bounds([space.floor for space in layout.spaces])
    height = float(np.clip(9.5 * (north - south) / (east - west), 0.8, 3.0)) + 0.4
    decks = sorted({space.deck for space in layout.spaces}, key=lambda deck: -layout.ship.decks[deck].elevation)
    plots = []
    for first in range(0, len(decks), _DECKS_IN_A_PICTURE):
        shown = decks[first : first + _DECKS_IN_A_PICTURE]
        figure, axes = panels(1, len(shown), height)
        for panel, deck in zip(axes, shown, strict=True):
            _draw_deck(panel, layout, deck, colours)
            _mark_crowding(panel, layout.ship.decks[deck].name, findings)
            panel.set(xlim=(west - 1, east + 1), ylim=(south - 1, north + 1), aspect="equal")
        if arrivals:
            bar = figure.colorbar(scale, ax=axes, label="last safe (min:s)", aspect=12 * len(shown), pad=0.02)
            mark_time(bar.ax, "y")
        plots.append(as_plot(figure, _CAPTION))
    return plots


def _draw_deck(panel: Axes, layout: Layout, deck: int, colours: Mapping[str, object]) -> None:
    ship = layout.ship
    rooms = [space for space in layout.spaces[: len(ship.rooms)] if space.deck == deck]
    flights = zip(layout.spaces[len(ship.rooms) :], ship.stairs, strict=True)
    stairs = [space for space, stair in flights if deck in (stair.lower.deck, stair.upper.deck)]
    fills = [*(colours.get(room.name, _EMPTY) for room in rooms), *(_STAIR for _ in stairs)]
    floors = as_paths([space.floor for space in (*rooms, *stairs)])
    panel.add_collection(PathCollection(floors, facecolors=fills, linewidths=0))
    walls = [edge for space in (*rooms, *stairs) for edge in space.edges[space.edge_openings == WALL]]
    panel.add_collection(LineCollection(walls, colors=THEIRS, linewidths=0.5))
    stations = as_paths([station.area for station in ship.muster_stations if station.deck == deck])
    panel.add_collection(PathCollection(stations, facecolors="none", edgecolors=_SAFE, linewidths=1.8))
    for x, y in (np.mean(way.line, axis=0) for way in ship.exits if way.deck == deck):
        panel.plot(x, y, "s", color=_SAFE, markeredgecolor="white", markersize=11, clip_on=False)
    panel.set_title(ship.decks[deck].name, fontsize=10, loc="left", parse_math=False)
    panel.set_axis_off()


def _mark_crowding(panel: Axes, deck: str, findings: CaseFindings) -> None:
    for queue in findings.queues:
        if queue.deck == deck:
            panel.plot(*queue.position, "^", color=OTHER, markeredgecolor="white", markersize=8)
    for number, place in reversed(list(enumerate(findings.congestion, 1))):
        if place.deck == deck:
            badge = {"boxstyle": "circle,pad=0.2", "fc": _BAD if place.significant_runs else "#566273", "ec": "white"}
            panel.text(*place.position, str(number), color="white", size=7, ha="center", va="center", bbox=badge)
