"""Draws DXF plans, and imports them."""

import ezdxf
import shapely

from sim.ship.file import read_ship
from sim.ship.importing.plans import Options, import_plans
from sim.ship.joinery import lay_out


class Plan:
    def __init__(self, folder, name="plan", version="R2010", units=6):
        self.path = folder / f"{name}.dxf"
        self.document = ezdxf.new(version, units=units if version != "R12" else 0)
        self.space = self.document.modelspace()

    def box(self, layer, west, south, east, north, within=None):
        corners = [(west, south), (east, south), (east, north), (west, north)]
        space = self.space if within is None else within
        return space.add_polyline2d(corners, close=True, dxfattribs={"layer": layer})

    def line(self, layer, *points):
        self.space.add_line(*points, dxfattribs={"layer": layer})

    def text(self, layer, words, at):
        self.space.add_text(words, dxfattribs={"layer": layer, "insert": at})

    def saved(self, **how):
        self.document.saveas(self.path, **how)
        return self.path


def imported(*plans, **options):
    """The ship, which must have a layout, and all that was said."""
    paths = [plan.saved() if isinstance(plan, Plan) else plan for plan in plans]
    result = import_plans(paths, "ship", Options(**options))
    file = paths[0].with_name("ship.toml")
    file.write_text(result.toml, encoding="utf-8")
    return lay_out(read_ship(file)).ship, "\n".join(result.remarks)


def areas(ship):
    return sorted(room.shape.area for room in ship.rooms)


def spans(items):
    return sorted(tuple(round(value, 2) for value in shapely.LineString(item.line).bounds) for item in items)
