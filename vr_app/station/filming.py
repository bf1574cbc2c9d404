"""The part of the Replay tab that exports a film."""

import itertools
from pathlib import Path

from files.errors import InputError
from training.recording import Recording, ReplayFeed
from vr_app.replay.export import Export
from vr_app.replay.film import Cut
from vr_app.station import fields
from vr_app.station.session import SPEEDS
from vr_app.station.station import Station
from vr_app.station.toolkit import imgui
from vr_app.station.watch import clock

_SIZES = {size: f"{size[0]} x {size[1]}" for size in ((640, 360), (1280, 720), (1920, 1080))}


class Filming:
    """The choices for one recording."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._cameras = {"eyes": "The trainee's eyes", "follow": "Behind the trainee"} if recording.avatars else {}
        self._cameras["above"] = "From above"
        self._cameras |= {view.name: view.name for view in recording.scenario.views if view.name not in self._cameras}
        self._camera, self._speed, self._size = next(iter(self._cameras)), 1.0, (1280, 720)
        self._start, self._until = 0.0, recording.duration

    def draw(self, station: Station, feed: ReplayFeed) -> None:
        pressed = fields.buttons("Begin it here", "End it here")
        if pressed == "Begin it here":
            self._start = feed.time
        elif pressed:
            self._until = feed.time
        imgui.same_line()
        imgui.text(f"{clock(self._start)} to {clock(self._until)}")
        self._camera = fields.choice("Camera", self._camera, self._cameras)
        self._speed = fields.choice("Speed##film", self._speed, SPEEDS)
        self._size = fields.choice("Size", self._size, _SIZES)
        if imgui.button("Export the film"):
            if self._until <= self._start:
                raise InputError('The film must end after it begins. Go to a later moment, and press "End it here".')
            whom = station.session.whom if station.session else None
            cut = Cut(self._start, self._until, self._speed, self._camera, self._size, station.quality, whom)
            folder = self.recording.folder
            station.export, station.news = Export(folder, cut, _free_name(station.last_results or folder)), ""


def show_export(export: Export) -> None:
    imgui.text(f"Filming: {export.share:.0%}")
    imgui.progress_bar(export.share, (-1, 0), "")
    if imgui.button("Give up the film"):
        export.give_up()


def _free_name(folder: Path) -> Path:
    paths = (folder / f"replay-{number}.mp4" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())
