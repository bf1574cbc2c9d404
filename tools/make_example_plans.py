"""Draws the two decks that docs/own-ship.md imports, as a yard might: in millimetres, and with a door forgotten."""

from pathlib import Path

from ezdxf import units
from ezdxf.filemanagement import new

_FOLDER = Path(__file__).parent.parent / "docs" / "example"
_MM = 1000

_Point = tuple[float, float]


class _Drawing:
    """Takes metres."""

    def __init__(self) -> None:
        self._document = new("R2000", units=units.MM)
        self._space = self._document.modelspace()

    def outline(self, layer: str, corners: list[_Point], label: str = "") -> None:
        self._space.add_lwpolyline([(x * _MM, y * _MM) for x, y in corners], close=True, dxfattribs=self._on(layer))
        if label:
            x, y = (sum(values) / len(corners) for values in zip(*corners, strict=True))
            self._space.add_text(label, height=250, dxfattribs=self._on(layer)).set_placement((x * _MM, y * _MM))

    def box(self, layer: str, west: float, south: float, east: float, north: float, label: str = "") -> None:
        self.outline(layer, [(west, south), (east, south), (east, north), (west, north)], label)

    def line(self, layer: str, start: _Point, end: _Point) -> None:
        first, last = ((x * _MM, y * _MM) for x, y in (start, end))
        self._space.add_line(first, last, dxfattribs=self._on(layer))

    def save(self, name: str) -> None:
        self._document.saveas(_FOLDER / name)

    def _on(self, layer: str) -> dict[str, str]:
        if layer not in self._document.layers:
            self._document.layers.add(layer)
        return {"layer": layer}


def _lower_deck() -> _Drawing:
    deck = _Drawing()
    deck.box("ROOMS", 0, -0.8, 16, 0.8, "Corridor")
    for place in range(4):
        x = 4 * place
        for number, side in ((101 + 2 * place, 1), (102 + 2 * place, -1)):
            deck.box("ROOMS", x, 0.9 * side, x + 3.9, 4 * side, f"Cabin {number}")
            if number != 106:
                deck.line("A-DOOR", (x + 1.5, 0.85 * side), (x + 2.4, 0.85 * side))
    deck.box("STAIRS", 16, -0.8, 20, 0.8)
    return deck


def _upper_deck() -> _Drawing:
    deck = _Drawing()
    deck.box("ROOMS", 0, -4, 13.9, 4, "Lounge")
    deck.box("ROOMS", 14, 0.9, 19.9, 4, "Passage")
    deck.box("ROOMS", 14, -4, 19.9, -0.9, "Galley")
    deck.outline("ROOMS", [(20, -4), (24, -4), (28, -1), (28, 1), (24, 4), (20, 4)], "Lobby")
    for x in (13.95, 19.95):
        deck.line("A-DOOR", (x, 1.7), (x, 3.2))
        deck.line("A-DOOR", (x, -3), (x, -2.1))
    for y in (4, -4):
        deck.line("EXITS", (21.2, y), (22.8, y))
    return deck


if __name__ == "__main__":
    _FOLDER.mkdir(exist_ok=True)
    _lower_deck().save("lower.dxf")
    _upper_deck().save("upper.dxf")
