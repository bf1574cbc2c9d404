"""Someone who walks about in a replay: unseen, unharmed, and stopped by walls but by no door."""

import contextlib
import dataclasses
import math

import numpy as np

from input.body import Body
from input.intent import Control
from input.locomotion import Locomotion
from render.scene import Pose, Scene
from sim.crowd.placement import standing_point
from sim.feed import Reading
from sim.hazard.grid import SmokeVolume
from sim.hazard.shown import ShownSmoke
from sim.ship.layout import OUTSIDE, OpeningKind
from sim.ship.walls import Place, build_walls
from sim.snapshot import Avatar, Snapshot
from training.recording import Recording, ReplayFeed
from vr_app.captions import Captions
from vr_app.cli.terminal import tell
from vr_app.company.names import name_tags, roll
from vr_app.company.seeing import Company
from vr_app.display import ClosedError, Display, Frame, Supervised
from vr_app.hud import Hud, gauges, notice
from vr_app.incident_marks import IncidentMarks
from vr_app.marks import ring
from vr_app.settings import Settings
from vr_app.sound.player import Sound, playing
from vr_app.sound.voice import Ear
from vr_app.station.session import Session
from vr_app.voice.replay import recorded_hearing

HINTS = (
    "You move as in a drill. The menu button pauses, use goes to each trainee in turn, jump goes to the next "
    "bookmark or back to the start, the torch button changes the speed, and Esc ends."
)

_SPEEDS = 1.0, 2.0, 4.0, 0.5
_OWN_SPACE = 0.6  # m within which the trainee's figure would fill the view
_BRIEFLY = 3.0  # s for which a notice is shown
_LONGEST_NOTICE = 40  # characters


class Visitor:
    def __init__(self, session: Session, feed: ReplayFeed, settings: Settings) -> None:
        self._feed, self._settings, self._layout = feed, settings, feed.recording.scenario.layout
        self._walls = build_walls(self._layout)
        self._passable = np.array([opening.kind != OpeningKind.EXIT for opening in self._layout.openings], np.bool_)
        self._session, self._captions = session, Captions(self._layout)
        self.sound = Sound(recorded_hearing(feed))
        self._company = Company()
        self._incident = IncidentMarks(session.scenario)
        self._news, self._news_left = "", 0.0
        self._arrive(session.snapshot, self._first_place(), 0.0)
        self._join_trainee(session.snapshot)

    def act(self, frame: Frame, reading: Reading) -> None:
        self._press(frame.intent.controls, reading.latest)
        self._news_left -= frame.seconds
        held = self._session.paused or not frame.attended
        self._feed.set_paused(held)
        body, own = self.body, self._own(reading.latest, Avatar(self.body.place, self.body.heading))
        if frame.head is not None:
            body.follow(frame.head, own, frame.seconds)
        if Control.RECENTRE in frame.intent.controls:
            body.recentre()
        intent = dataclasses.replace(frame.intent, controls=frame.intent.controls - {Control.JUMP})
        pointer = frame.aim or frame.head
        self._locomotion.move(intent, body.in_ship(pointer) if pointer else None, own, frame.seconds)
        self._captions.update(reading, body.place)
        facing = body.in_ship(frame.head) if frame.head else Pose.facing(body.eye, body.heading, body.pitch)
        ended = self._feed.time >= self._feed.recording.duration
        self.sound.hear(reading, Ear(body.place, body.eye, facing.axes), self._settings.volume, paused=held or ended)

    def scene(self, reading: Reading, smoke: tuple[SmokeVolume, ...]) -> Scene:
        landing, figures = self._locomotion.landing, self._company.figures(reading)
        apart = {n: each for n, each in figures.items() if math.dist(each.place[1:], self.body.place[1:]) > _OWN_SPACE}
        marks = self._incident.panels(reading, self.body.eye) + ((ring(landing),) if landing else ())
        return Scene(
            reading,
            smoke,
            panels=(*name_tags(reading.latest, apart, self.body.eye), *marks),
            bodies=tuple(apart.values()),
            fade=self.body.fade,
            vignette=self._locomotion.vignette,
        )

    def hud(self, snapshot: Snapshot) -> Hud:
        """The gauges are the chosen trainee's, where there was one."""
        avatar = snapshot.avatars[self._session.whom] if snapshot.avatars else Avatar(self.body.place, 0.0)
        shown = self._own(snapshot, avatar)
        news = notice(self._news) if self._news_left > 0 else None
        return Hud(gauges(shown), news, caption=self._captions.picture(), comfort=self._settings)

    def _press(self, controls: frozenset[Control], snapshot: Snapshot) -> None:
        session, feed = self._session, self._feed
        if Control.PAUSE in controls:
            session.set_paused(not session.paused)
            self._say("Paused" if session.paused else "Playing")
        if Control.TORCH in controls:
            session.set_speed(_SPEEDS[(_SPEEDS.index(feed.speed) + 1) % len(_SPEEDS)] if feed.speed in _SPEEDS else 1.0)
            self._say(f"Speed {feed.speed:g}")
        if Control.JUMP in controls:
            bookmark = next((mark for mark in feed.recording.bookmarks if mark.time > feed.time), None)
            feed.seek(bookmark.time if bookmark else 0.0)
            self._captions = Captions(self._layout)
            self._say(f"Bookmark\n{' '.join(bookmark.text.split())[:_LONGEST_NOTICE]}" if bookmark else "The start")
        if Control.USE in controls:
            trainees = roll(snapshot)
            session.whom = min(trainees, key=lambda number: (number <= session.whom, number), default=session.whom)
            self._join_trainee(snapshot)

    def _say(self, news: str) -> None:
        self._news, self._news_left = news, _BRIEFLY

    def _join_trainee(self, snapshot: Snapshot) -> None:
        if (whom := self._session.whom) in roll(snapshot) and (avatar := snapshot.avatars[whom]).place.space != OUTSIDE:
            self._arrive(snapshot, avatar.place, avatar.heading)

    def _arrive(self, snapshot: Snapshot, place: Place, heading: float) -> None:
        self.body = Body(self._layout, self._walls, self._own(snapshot, Avatar(place, heading)))
        self.body.comfort = self._settings
        self._locomotion = Locomotion(self.body)

    def _first_place(self) -> Place:
        """In the middle of the largest room."""
        spaces = self._layout.spaces
        room = max(range(len(self._layout.ship.rooms)), key=lambda index: spaces[index].floor.area)
        middle = spaces[room].floor.representative_point()
        return Place(room, *standing_point(self._layout, room, (middle.x, middle.y)), spaces[room].elevation)

    def _own(self, snapshot: Snapshot, avatar: Avatar) -> Snapshot:
        return dataclasses.replace(snapshot, avatars=(avatar,), passable=self._passable)


def visit(display: Display, recording: Recording, settings: Settings, start: float = 0.0) -> None:
    """Returns when the visitor has had enough."""
    layout, feed = recording.scenario.layout, ReplayFeed(recording)
    feed.set_paused(True)
    feed.seek(start)
    session = Session(recording.scenario, feed, recording.around(start)[1], replay=True)
    visitor = Visitor(session, feed, settings)
    with (
        ShownSmoke(layout, recording.scenario.videos) as smoke,
        playing(visitor.sound, layout, tell),
        display.supervising(session) if isinstance(display, Supervised) else contextlib.nullcontext(),
        contextlib.suppress(ClosedError),
    ):
        while not session.ended and Control.QUIT not in (frame := display.begin_frame()).intent.controls:
            if not display.frames:  # the first picture is slow to come
                frame = dataclasses.replace(frame, attended=False)
            visitor.act(frame, reading := feed.read())
            display.show(visitor.scene(reading, smoke.at(reading)), visitor.body, visitor.hud(reading.latest))
