"""The passing notice in the middle of the view. A new one takes the place of the last."""

from sim.snapshot import Deed
from vr_app.cards import Picture
from vr_app.hud import notice
from vr_app.task_pictures import deed_picture

_BRIEFLY = 3.0  # s
_READING_SPEED = 12.0  # characters a second


class News:
    def __init__(self) -> None:
        self.text = ""  # empty once it has passed
        self._draw = notice
        self._left, self._mentioned = 0.0, ""

    def tell(self, text: str) -> None:
        """The first line is a heading."""
        self.text, self._draw, self._left = text, notice, _BRIEFLY

    def report(self, deed: Deed) -> None:
        self._quote(deed.text)

    def mention(self, text: str) -> None:
        """Of other people, and so left out while there is news of the trainee's own."""
        if not self.text or self.text == self._mentioned:
            self._mentioned = text
            self._quote(text)

    def age(self, seconds: float) -> None:
        self._left -= seconds
        if self._left <= 0:
            self.text = ""

    def picture(self) -> Picture | None:
        return self._draw(self.text) if self.text.strip() else None

    def _quote(self, text: str) -> None:
        self.text, self._draw, self._left = text, deed_picture, max(len(text) / _READING_SPEED, _BRIEFLY)
