"""A stack of pages, worked by a pointer or by stepping from row to row. It knows nothing of what they say."""

import math
from collections.abc import Callable
from typing import NamedTuple

from input.intent import Control, Intent
from sim.ship.model import Point
from vr_app.cards import Picture
from vr_app.menu.picture import BODY_LINES, Sheet, button_at, draw_sheet, wrapped_text

_STEP_PUSH = 0.6


class Row(NamedTuple):
    label: str
    act: Callable[[], None]
    value: str = ""


class Page(NamedTuple):
    """Text comes first, then the rows, and then a bar of buttons that the menu adds."""

    title: str
    text: str = ""  # of any length, with a line for each paragraph
    rows: tuple[Row, ...] = ()
    leave: str = "Back"  # the words on the button that closes it
    skip: str = ""  # those in their place before its last sheet, where they would hide that there is more


class Menu:
    """A page is given as a function, which is asked again after every choice."""

    def __init__(self) -> None:
        self._stack: list[Callable[[], Page]] = []
        self._leaf = 0  # of a page that is too long for one sheet
        self._sheet = Sheet("", (), (), ())
        self._buttons: tuple[Row, ...] = ()
        self._lit: int | None = None
        self._pointed: int | None = None
        self._cursor: Point | None = None
        self._stepping = False

    @property
    def is_open(self) -> bool:
        return bool(self._stack)

    @property
    def sheet(self) -> Sheet | None:
        return self._sheet if self._stack else None

    def picture(self) -> Picture | None:
        return draw_sheet(self._sheet, self._lit) if self._stack else None

    def open(self, page: Callable[[], Page]) -> None:
        self._stack.append(page)
        self._turn_to(0)

    def brief(self, title: str, text: str) -> None:
        self.open(lambda: Page(title, text, leave="Continue", skip="Skip the rest"))

    def back(self) -> None:
        self._stack.pop()
        self._turn_to(0)

    def close(self) -> None:
        self._stack.clear()

    def work(self, intent: Intent, cursor: Point | None) -> None:
        """`cursor` is where the picture is pointed at, in shares of its width and height from the top left."""
        # A resting hand trembles, so it takes the light back from the stick only by moving to another button.
        if cursor != self._cursor and (under := self._under(cursor)) != self._pointed:
            self._lit = self._pointed = under
        self._cursor = cursor
        was_stepping, self._stepping = self._stepping, abs(intent.forward) > _STEP_PUSH
        if self._stepping and not was_stepping:
            step = -1 if intent.forward > 0 else 1
            self._lit = (min(step, 0) if self._lit is None else self._lit + step) % len(self._buttons)
        if Control.SELECT in intent.controls and self._lit is not None:
            self._buttons[self._lit].act()
            self.refresh()

    def refresh(self) -> None:
        if not self._stack:
            return
        page = self._stack[-1]()
        lines = wrapped_text(page.text)
        leaves = max(math.ceil((len(lines) + len(page.rows)) / BODY_LINES), 1)
        first = self._leaf * BODY_LINES
        rows = page.rows[max(first - len(lines), 0) : max(first + BODY_LINES - len(lines), 0)]
        bar = [Row(page.skip if page.skip and self._leaf < leaves - 1 else page.leave, self.back)]
        if leaves > 1:
            bar.insert(0, Row("Next page", lambda: self._turn_to((self._leaf + 1) % leaves)))
        self._buttons = (*rows, *bar)
        self._lit = self._lit if self._lit is not None and self._lit < len(self._buttons) else None
        self._sheet = Sheet(
            page.title,
            lines[first : first + BODY_LINES],
            tuple((row.label, row.value) for row in rows),
            tuple(button.label for button in bar),
            f"{self._leaf + 1} of {leaves}" if leaves > 1 else "",
        )

    def _turn_to(self, leaf: int) -> None:
        self._leaf = leaf
        self.refresh()
        self._lit = self._pointed = self._under(self._cursor)

    def _under(self, cursor: Point | None) -> int | None:
        return button_at(self._sheet, cursor) if cursor else None
