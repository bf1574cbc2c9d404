"""The tab that makes lessons from learning objectives."""

import itertools
import threading
from concurrent.futures import CancelledError, Future
from pathlib import Path

import assets
from files.errors import InputError
from files.output import write_text
from training.generator import OBJECTIVES, Choices, Generated, generate
from vr_app.station import fields
from vr_app.station.prepare import LARGEST_SEED, own_folder
from vr_app.station.station import Station
from vr_app.station.toolkit import imgui

_MOST_PEOPLE, _MOST_LESSONS = 600, 6


class _Order:
    """Lessons in the making, on a thread. It is given up when a drill starts, which needs the computer's time."""

    def __init__(self, station: Station, objectives: list[str], choices: Choices, seed: int) -> None:
        self.share, self.cancelled = 0.0, False
        self.lessons: Future[list[Generated]] = Future()
        self._station = station
        threading.Thread(target=self._work, args=(objectives, choices, seed), name="generator", daemon=True).start()

    def _work(self, objectives: list[str], choices: Choices, seed: int) -> None:
        try:
            self.lessons.set_result(generate(objectives, choices, seed, self._report))
        except CancelledError:
            self.lessons.set_result([])
        except Exception as error:
            self.lessons.set_exception(error)

    def _report(self, share: float) -> None:
        self.share = share
        if self.cancelled or self._station.session:
            raise CancelledError


class Generate:
    title = "Generate"

    def __init__(self) -> None:
        self._objectives: set[str] = set()
        self._choices, self._seed = Choices(), 1
        self._ships = {name: fields.spoken(name) for name in assets.shipped("ships")}
        self._order: _Order | None = None
        self._lessons: list[Generated] = []

    def is_offered(self, station: Station) -> bool:
        return station.session is None

    def draw(self, station: Station) -> None:
        if station.proposed is not None:
            self._objectives, station.proposed = set(station.proposed), None
        if self._order and self._order.lessons.done():
            done, self._order = self._order.lessons, None
            self._lessons = done.result()
        if self._order:
            imgui.progress_bar(self._order.share, (-1, 0), "A bot is trying each lesson")
            self._order.cancelled |= imgui.button("Give up")
        elif imgui.button("Generate lessons", (-1, 2 * imgui.get_font_size())):
            self._begin(station)
        self._draw_wishes()
        for number, lesson in enumerate(self._lessons):
            imgui.separator_text(lesson.title)
            imgui.text_wrapped(lesson.brief)
            if imgui.button(f"Save and prepare##{number}"):
                station.scenario = str(path := _keep(lesson))
                station.news = f"Saved as {path}. It is now chosen in the Prepare tab."

    def _begin(self, station: Station) -> None:
        if not self._objectives:
            raise InputError("Tick what the trainee is to learn, and then generate.")
        objectives = [name for name in OBJECTIVES if name in self._objectives]
        self._order, self._lessons = _Order(station, objectives, self._choices, self._seed), []
        station.news = ""

    def _draw_wishes(self) -> None:
        imgui.separator_text("The trainee is to learn to")
        for name, text in OBJECTIVES.items():
            if imgui.checkbox(text, name in self._objectives)[0]:
                self._objectives ^= {name}
        before = self._choices
        self._choices = Choices(
            ship=fields.choice("Ship", before.ship, self._ships),
            people=fields.whole("Crowd", before.people, 1, _MOST_PEOPLE, 10),
            night=fields.choice("Time of day", before.night, {None: "Either", False: "Day", True: "Night"}),
            count=fields.whole("Lessons", before.count, 2, _MOST_LESSONS),
        )
        self._seed = fields.whole("Seed", self._seed, 0, LARGEST_SEED)


def _keep(lesson: Generated) -> Path:
    """Under a name that no other lesson has."""
    stems = itertools.chain([lesson.name], (f"{lesson.name}-{number}" for number in itertools.count(2)))
    paths = (own_folder() / f"{stem}.toml" for stem in stems)
    path = next(path for path in paths if not path.exists() or path.read_bytes() == lesson.text.encode())
    write_text(path, lesson.text)
    return path
