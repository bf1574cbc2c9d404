"""The tab that opens a recording, moves about in it, films it, and starts a drill again from a moment of it."""

import contextlib
from pathlib import Path

from files.errors import InputError
from training.recording import RECORDING, ReplayFeed
from training.recording.folder import read_manifest
from vr_app.station import fields
from vr_app.station.filming import Filming, show_export
from vr_app.station.paths import path_from
from vr_app.station.prepare import PLAYERS
from vr_app.station.station import Player, Replay, Start, Station
from vr_app.station.toolkit import imgui
from vr_app.station.watch import clock

_MOST_LISTED = 15
_JUMPS = {"To the start": -float("inf"), "Back 10 s": -10.0, "On 10 s": 10.0, "To the end": float("inf")}
_LEAD = 3.0  # s before a bookmark, as one is set after what it marks


def recent_drills(folder: Path) -> list[Path]:
    """Those that have a recording, the latest first."""
    with contextlib.suppress(OSError):
        recordings = sorted(folder.glob(f"*/{RECORDING}"), key=lambda path: path.stat().st_mtime, reverse=True)
        return [path.parent for path in recordings[:_MOST_LISTED]]
    return []


def _label(folder: Path) -> str:
    """A damaged recording says what is wrong when it is opened."""
    with contextlib.suppress(InputError):
        return f"{folder.name}   {read_manifest(folder / RECORDING).name}"
    return folder.name


class Playback:
    title = "Replay"

    def __init__(self) -> None:
        self._typed = ""
        self._player: Player = "none"
        self._recent: dict[Path, str] | None = None  # with their labels
        self._listed_after: Path | None = None
        self._filming: Filming | None = None

    def is_offered(self, station: Station) -> bool:
        return station.session is None or station.session.replay

    def draw(self, station: Station) -> None:
        session = station.session
        if session and isinstance(session.feed, ReplayFeed):
            self._draw_moment(session.feed)
            self._draw_bookmarks(session.feed)
            if not station.in_mirror:
                self._draw_restart(station, session.feed)
                self._draw_film(station, session.feed)
        else:
            self._filming = None
            if station.export:
                show_export(station.export)
            self._draw_drills(station)

    def _draw_drills(self, station: Station) -> None:
        last = station.last_results
        if self._recent is None or self._listed_after != last:
            self._recent, self._listed_after = {each: _label(each) for each in recent_drills(station.results)}, last
        imgui.separator_text("Recent drills")
        for folder, label in self._recent.items():
            if imgui.selectable(label, False)[0]:
                station.ask(Replay(folder))
        if not self._recent:
            fields.remark("None has been recorded here yet.")
        imgui.separator_text("Another")
        self._typed = fields.words("Folder", self._typed, "of a drill's results")
        if imgui.button("Open"):
            station.ask(Replay(path_from(self._typed, "a drill's folder")))

    def _draw_moment(self, feed: ReplayFeed) -> None:
        now, duration = feed.time, feed.recording.duration
        imgui.set_next_item_width(-1)
        moved, moment = imgui.slider_float("##Moment", now, 0, duration, f"{clock(now)} of {clock(duration)}")
        if moved:
            feed.seek(moment)
        if pressed := fields.buttons(*_JUMPS):
            feed.seek(now + _JUMPS[pressed])

    def _draw_bookmarks(self, feed: ReplayFeed) -> None:
        imgui.separator_text("Bookmarks")
        for number, bookmark in enumerate(feed.recording.bookmarks):
            if imgui.button(f"{clock(bookmark.time)}##{number}"):
                feed.seek(bookmark.time - _LEAD)
            imgui.same_line()
            imgui.text_wrapped(bookmark.text)
        if not feed.recording.bookmarks:
            fields.remark("None was set.")

    def _draw_film(self, station: Station, feed: ReplayFeed) -> None:
        imgui.separator_text("Film")
        if self._filming is None or self._filming.recording is not feed.recording:
            self._filming = Filming(feed.recording)
        if station.export:
            show_export(station.export)
        else:
            self._filming.draw(station, feed)

    def _draw_restart(self, station: Station, feed: ReplayFeed) -> None:
        imgui.separator_text("Try again")
        recording = feed.recording
        if recording.team:
            fields.remark("A team drill cannot be restarted from its recording.")
            return
        players = {player: text for player, text in PLAYERS.items() if (player != "none") == bool(recording.avatars)}
        self._player = fields.choice("Played by", self._player if self._player in players else min(players), players)
        if imgui.button("Restart from here"):
            station.ask(Start(recording.scenario, self._player, (recording.folder, feed.time)))
        fields.remark("A new drill goes on from this moment. The recording stays as it is.")
