"""Captions: what the public address, the crew and the instructor say, and what came of the trainee's own order.

They keep the world's time, so a pause loses none. Only the instructor's messages go on in one, as it is for coaching.
"""

import functools
import math
from collections import deque

import numpy as np

from sim.feed import Reading
from sim.ship.layout import OUTSIDE, Layout
from sim.ship.walls import Place
from sim.snapshot import Announcement, Note, Order
from vr_app.cards import HIGHLIGHT, TEXT, Picture, card, prose_font, shortened, wrapped
from vr_app.sound.speech import recordings_for, sentences
from vr_app.wheel_picture import WORDS

CAPTION_SIZE = 1024, 256  # pixels, at most

_TYPE, _LINE, _MARGIN = 28, 42, 20  # pixels
_LONGEST_LINE = 780  # which leaves a window room for the gauges and the vest
_PAGE_LINES = 3
_READING_SPEED = 14.0  # characters a second
_LEAST_TIME = 4.0  # s
_ON_AIR = 130, 214, 255, 255
_EARSHOT = 8.0  # m within which a crew member's order is captioned


class Captions:
    def __init__(self, layout: Layout, avatar: int = 0) -> None:
        self._layout, self._avatar = layout, avatar
        self._pages: deque[tuple[tuple[str, ...], bool]] = deque()  # each with whether it is also spoken
        self._messages: deque[tuple[tuple[str, ...], bool]] = deque()  # likewise, and they go first
        self._page: tuple[str, ...] = ()
        self._spoken = self._is_message = False
        self._order = ""
        self.talk = ""  # who is on the radio
        self._page_until = self._order_until = self._own_until = -math.inf
        prose_font(_TYPE)  # no frame should wait for the disk
        sentences()

    @property
    def lines(self) -> tuple[str, ...]:
        return (*self._page, self._order) if self._order else self._page

    def picture(self, *, only_unspoken: bool = False) -> Picture | None:
        """An announcement that has no recording is only a chime, so it is shown even to those who want no captions."""
        page, order = (() if self._spoken else self._page, "") if only_unspoken else (self._page, self._order)
        return _draw(page, order, self.talk) if page or order or self.talk else None

    def update(self, reading: Reading, place: Place, seconds: float = 0.0) -> None:
        """`seconds` is how long the captions have been in view since the last update."""
        now = reading.latest.time
        for event in reading.events:
            match event:
                case Announcement() if reaches(self._layout, event, place) and event.text.strip():
                    spoken = bool(recordings_for(event.text))
                    self._pages.extend((page, spoken) for page in _paged(f"Announcement: {event.text}"))
                case Note(kind="message") if event.avatar in (None, self._avatar) and event.text.strip():
                    self._messages.extend((page, False) for page in _paged(f"Instructor: {event.text}"))
                case Order() if event.avatar == self._avatar:
                    self._order = f"“{WORDS[event.order]}!”  {_answer(event)}"
                    self._order_until = self._own_until = now + _LEAST_TIME
                case Order() if now >= self._own_until and _overheard(event, place):
                    name = "" if event.avatar is None else reading.latest.avatars[event.avatar].name
                    self._order, self._order_until = f"{name or 'Crew'}: “{WORDS[event.order]}!”", now + _LEAST_TIME
        if now >= self._order_until:
            self._order = ""
        if reading.paused and self._is_message:
            self._page_until -= seconds
            if not self._messages:  # the last stays in view
                return
        elif reading.paused and self._messages and self._page:
            self._pages.appendleft((self._page, self._spoken))
            self._page_until = now
        if now >= self._page_until:
            waiting, self._is_message = self._messages or self._pages, bool(self._messages)
            self._page, self._spoken = waiting.popleft() if waiting else ((), False)
            if self._page:
                self._page_until = now + max(sum(map(len, self._page)) / _READING_SPEED, _LEAST_TIME)


def reaches(layout: Layout, announcement: Announcement, place: Place) -> bool:
    if not announcement.decks:
        return True
    return place.space != OUTSIDE and layout.spaces[place.space].deck in announcement.decks


def _paged(text: str) -> list[tuple[str, ...]]:
    lines = wrapped(text, prose_font(_TYPE), _LONGEST_LINE)
    return [tuple(lines[first : first + _PAGE_LINES]) for first in range(0, len(lines), _PAGE_LINES)]


def _overheard(order: Order, place: Place) -> bool:
    return order.place.space == place.space and math.dist(order.place[1:], place[1:]) <= _EARSHOT


def _answer(order: Order) -> str:
    return f"{order.obeyed} obeyed, of {order.noticed} who noticed" if order.noticed else "Nobody noticed"


@functools.lru_cache(maxsize=1)
def _draw(page: tuple[str, ...], order: str, talk: str) -> Picture:
    lines = [(line, TEXT) for line in page] + ([(order, HIGHLIGHT)] if order else [])
    lines += [(shortened(talk, prose_font(_TYPE), _LONGEST_LINE), _ON_AIR)] if talk else []
    width = round(max(prose_font(_TYPE).getlength(line) for line, _ in lines)) + 2 * _MARGIN
    image, pen = card(width, _LINE * len(lines) + _MARGIN)
    for number, (line, colour) in enumerate(lines):
        pen.text((width / 2, _MARGIN / 2 + (number + 0.5) * _LINE), line, colour, prose_font(_TYPE), anchor="mm")
    return np.array(image)
