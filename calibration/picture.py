"""The vest, drawn in text. The wearer's left is on the left of both panels, as in a mirror."""

from collections.abc import Mapping

import numpy as np
from rich.text import Text

from calibration.places import actuators_of, labels_of, on_panels
from calibration.record import Kind
from haptics.layout import VestLayout

_OUTLINE = (
    "    .-----.          .-----.    ",
    "   /       '--------'       \\   ",
    *["  |                          |  "] * 5,
    "  '--------------------------'  ",
)
_WIDTH, _TOP, _ROWS, _LEFT, _SPAN = len(_OUTLINE[0]), 2, 5, 5, 20
PICTURE_WIDTH = 2 * _WIDTH
_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Picture:
    def __init__(self, layout: VestLayout, kind: Kind) -> None:
        actuators = actuators_of(layout, kind)
        self.labels = labels_of(layout, kind)
        panels, across = on_panels(actuators)
        self._x = np.rint(_WIDTH * panels + _LEFT + _SPAN * across).astype(int)
        self._y = np.rint(_TOP + (_ROWS - 1) * (1 - actuators.height)).astype(int)

    def draw(self, styles: Mapping[int, str], cursor: int | None = None) -> Text:
        """The cursor has brackets and a styled place stars, so that both show without colour."""
        rows = [list(2 * row) for row in _OUTLINE]
        spans = []
        for place in sorted(range(len(self.labels)), key=lambda place: (place == cursor, place in styles)):
            label = self.labels[place]
            shown = f"[{label}]" if place == cursor else f"*{label}*" if place in styles else label
            x, y = int(self._x[place]) - (shown != label), int(self._y[place])
            rows[y][x : x + len(shown)] = shown
            style = f"{styles.get(place, '')}{' reverse' if place == cursor else ''}".strip()
            spans.append((style, y * (PICTURE_WIDTH + 1) + x, len(shown)))
        body = Text("\n".join(map("".join, rows)))
        for style, start, length in spans:
            body.stylize(style, start, start + length)
        return Text.assemble(*(f"  left{panel:^19}right  " for panel in ("FRONT", "BACK")), "\n", body)

    def moved(self, place: int, key: str) -> int:
        """The nearest place in an arrow key's direction; the same place if there is none, or for any other key."""
        right, down = _DIRECTIONS.get(key, (0, 0))
        across, up = self._x - self._x[place], 3 * (self._y - self._y[place])
        ahead, aside = across * right + up * down, np.abs(across * down + up * right)
        return int(np.where(ahead > 0, ahead + 4 * aside, np.inf).argmin()) if (ahead > 0).any() else place
