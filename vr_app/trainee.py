"""The trainee's side of a drill: turns each frame's intent into commands, cues and notices."""

import dataclasses
from collections.abc import Callable

from haptics.hands import Hands
from haptics.vest import Vest
from input.autopilot import Autopilot
from input.body import Body
from input.intent import Control, Intent
from input.locomotion import Locomotion
from input.tempo import Tempo
from input.tracking import Tracked
from render.scene import Pose, Scene
from sim.feed import Feed, Reading
from sim.hazard.grid import SmokeVolume
from sim.scenario.model import Scenario
from sim.security.sides import is_detained
from sim.ship.layout import Layout
from sim.snapshot import Deed, PersonState, Snapshot
from vr_app.briefing import briefing_of
from vr_app.captions import Captions
from vr_app.cards import Picture
from vr_app.company.names import is_team, news_of_others
from vr_app.cues import Cues
from vr_app.display import Frame
from vr_app.doing import Doing
from vr_app.hints import restart_hint
from vr_app.hud import Hud, gauges, notice
from vr_app.incident_marks import IncidentMarks
from vr_app.lesson_pilot import LessonPilot
from vr_app.menu.pause import PauseMenu
from vr_app.news import News
from vr_app.outlook import Outlook
from vr_app.settings import Preferences
from vr_app.sound.player import Sound
from vr_app.sound.voice import Ear
from vr_app.vest_picture import VestPicture
from vr_app.voice.intercom import Intercom

_SENDER = "trainee"
_FAREWELL = 3.0  # s for which the outcome is shown
_VESTS_STOPPED = "The instructor has stopped the vests"
_DETAINED = "You have been detained"
_LOST = {
    "controller": "A controller is lost\nWake it, or check its battery",
    "gamepad": "The gamepad is lost\nConnect it again, or use the keyboard",
    "keyboard": "Another window has the keyboard\nClick here to get it back",
}
_OUTCOMES = {
    PersonState.EXITED: "You are out on the open deck",
    PersonState.MUSTERED: "You have reached the muster station",
    PersonState.DEAD: "You have been overcome",
}


class Trainee:
    def __init__(
        self,
        feed: Feed,
        layout: Layout,
        body: Body,
        vest: Vest,
        autopilot: Autopilot | LessonPilot | None,
        preferences: Preferences | None = None,
    ) -> None:
        self.body = body
        self.preferences = preferences or Preferences()
        self.menu = PauseMenu(self.preferences, lambda: body.tracked)  # it pauses a drill, but not a team's
        self.quit_by: str | None = None  # how the trainee asked to end the drill
        self._locomotion, self._tempo = Locomotion(body), Tempo()
        self._feed, self._vest, self._autopilot = feed, vest, autopilot
        self._hands = Hands(vest.profile.cap if vest.profile else 1.0)
        self._cues = Cues(vest, layout, self._hands)
        self._vest_picture = VestPicture(vest).image if vest.virtual else None
        self.news = News()
        self._doing = Doing(body, lambda command: feed.send(command, _SENDER), self.news)
        self.work = self._doing.work
        self._outlook = Outlook(body, self._locomotion, self.work.weapon)
        self.captions = Captions(layout)
        self.sound = Sound()
        self.intercom: Intercom | None = None
        self._in_team = False
        self._held = False  # the world is paused, by anyone or for want of a trainee
        self._holding = False  # and it is for this side to let it go on
        self._vests_stopped = False  # by the instructor
        self._placings: int | None = None  # a drill that goes on from a recording may begin with some
        self._aboard = False
        self._role = ""
        self._attended = self._worn_yet = False
        self.outcome: str | None = None
        self.urgent: Callable[[], str] = str  # a notice from outside the world, such as of a lost host
        self._since_outcome = 0.0

    @property
    def done(self) -> bool:
        """Out or dead, and told so."""
        return self._since_outcome >= _FAREWELL

    def take_role(self, scenario: Scenario, controls: str = "") -> None:
        """Opens the briefing, if the scenario has one and a person is playing. It ends with the `controls`."""
        roles = scenario.role, *(post.role for post in scenario.posts)
        self.work.weapon.names = {weapon.name for role in roles for weapon in role.weapons}
        self._outlook.incident = IncidentMarks(scenario) if scenario.security else None
        self.menu.briefing = briefing = briefing_of(scenario, controls)
        if briefing:
            self._role, self.work.briefed = scenario.role.title, True
            if self._autopilot is None:
                self.menu.brief(*briefing)

    def act(self, frame: Frame, reading: Reading) -> None:
        snapshot = reading.latest
        self._take_in(reading)
        self.body.comfort, in_menu = self.preferences.now, self.menu.is_open
        intent = dataclasses.replace(frame.intent, controls=self.menu.act(frame.intent, frame.cursor, frame.seconds))
        if isinstance(self._autopilot, LessonPilot):
            for command in self._autopilot.think(reading):
                self._feed.send(command, _SENDER)
        if self._autopilot:
            intent |= self._autopilot.steer(self.body, snapshot, frame.seconds)
        self.outcome = _DETAINED if is_detained(snapshot.avatars[0]) else _OUTCOMES.get(snapshot.avatars[0].state)
        if self.intercom:
            intent = self.intercom.act(intent, frame, snapshot)
            self.captions.talk = self.intercom.words(snapshot)
        self._switch(intent, frame)
        self._hold(intent, reading.paused)
        self._look(intent, frame, snapshot)
        if self.outcome:
            self._since_outcome += frame.seconds
            self.work.weapon.drawn = False
        moving_time = self._tempo.seconds(reading, frame.seconds) if self._in_team else frame.seconds
        if self.outcome or self._held or in_menu:  # the press that closes a menu must not also work a door
            self._locomotion.rest()
        else:
            self._move(self._doing.act(intent, frame, snapshot), frame, snapshot, moving_time)
        if self._in_team and frame.attended and not (self.outcome or reading.paused):
            self._doing.show_limbs(frame)
        in_view = frame.attended and not self.menu.is_open
        self.captions.update(reading, self.body.place, frame.seconds if in_view else 0.0)
        still = reading.paused if self._in_team else self._held
        self.sound.hear(reading, self._ear(frame.head), self.preferences.now.volume, paused=still)
        self._hands.advance(frame.seconds)
        self._cues.update(reading, self.body.place, self.body.heading, self.body.eye_height)
        if self._held or self._vests_stopped or self._vest.stopped or self._vest.status.connected:
            self._hands.silence()

    def scene(self, reading: Reading, smoke: tuple[SmokeVolume, ...]) -> Scene:
        return self._outlook.scene(reading, smoke)

    def hud(self, snapshot: Snapshot) -> Hud:
        choices = self._doing.choices()
        prompted = choices is None and not (self._held or self.outcome or self._autopilot)
        return Hud(
            gauges(snapshot, role=self._role),
            self._notice(),
            self._vest_picture,
            self._hands.levels(),
            None if self.menu.is_open else self.captions.picture(only_unspoken=not self.preferences.now.captions),
            choices,
            self.menu.picture(),
            self.preferences.now,
            self._locomotion.aiming,
            self._doing.prompt(snapshot) if prompted else None,
        )

    def _take_in(self, reading: Reading) -> None:
        """What came of the trainee's tasks, and what the instructor and the team have done."""
        snapshot = reading.latest
        avatar = self.body.avatar_in(snapshot)
        self._in_team = is_team(snapshot)
        for event in reading.events:
            if isinstance(event, Deed) and event.avatar == 0:
                self.news.report(event)
            elif words := news_of_others(event, snapshot):
                self.news.mention(words)
        before, self._placings = self._placings, avatar.placings
        if before is not None and before != avatar.placings:
            self._locomotion.jump_to(avatar.place)
            self.work.tasks.cancel()
            if self._aboard:
                self.news.tell("You have been moved")
            else:
                self.body.face(avatar.heading)
        self._aboard = avatar.state != PersonState.ABSENT and not avatar.away
        if snapshot.vests_stopped != self._vests_stopped:
            self._vests_stopped = snapshot.vests_stopped
            self.news.tell(_VESTS_STOPPED if self._vests_stopped else "The instructor has released the vests")

    def _switch(self, intent: Intent, frame: Frame) -> None:
        self._attended = frame.attended
        self._outlook.torch ^= Control.TORCH in intent.controls
        if Control.QUIT in intent.controls:
            self.quit_by = "with Esc" if Control.QUIT in frame.intent.controls else "from the menu"
        self.news.age(frame.seconds)
        if intent.lost:
            self._locomotion.halt()
            self.news.tell(_LOST[intent.lost])
        # Stopping is not a toggle, so that someone who jabs at the button in alarm cannot start the vest again.
        if Control.STOP_VEST in intent.controls:
            self._vest.stop()
            self.news.tell(f"Vest stopped\n{restart_hint(self.preferences.now)}")
        elif Control.RESTART_VEST in intent.controls and self._vest.stopped:
            self._vest.resume()
            self.news.tell(_VESTS_STOPPED if self._vests_stopped else "Vest started")

    def _hold(self, intent: Intent, paused: bool) -> None:
        """Closing the menu must not end a pause that the instructor began."""
        wanted = self.menu.is_open or not self._attended
        self._held = wanted or (paused and not self._holding)
        if wanted and not (paused or self._in_team):
            self._holding = True
            self._feed.set_paused(True)
        elif self._holding and not wanted:
            self._holding = False
            self._feed.set_paused(False)
        self._vest.set_muted(self._held or self._vests_stopped or self.outcome is not None)
        # The button seems to be let go when its device or the headset goes, or a simple controller stops the vest.
        if self._held or self.outcome or intent.lost or Control.STOP_VEST in intent.controls:
            self._doing.cancel()

    def _look(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> None:
        self._outlook.frame, self.work.weapon.aim, self.work.weapon.head = frame, frame.aim, frame.head
        self.body.leaning.follow(snapshot.conditions if self.body.comfort.lean_with_ship else None, frame.seconds)
        if frame.head is not None:
            self.body.follow(frame.head, snapshot, frame.seconds)
            if frame.attended and not self._worn_yet:  # until now the headset may have lain on a table
                self._worn_yet = True
                self.body.measure()
        if Control.RECENTRE in intent.controls:
            self.body.recentre()

    def _ear(self, head: Tracked | None) -> Ear:
        body = self.body
        pose = body.in_ship(head) if head else Pose.facing(body.eye, body.heading, body.pitch)
        return Ear(body.left_behind or body.place, body.eye, pose.axes)

    def _move(self, intent: Intent, frame: Frame, snapshot: Snapshot, seconds: float) -> None:
        if self.work.tasks.list:
            self._locomotion.halt()
        if frame.tap:
            self._locomotion.walk_to(frame.tap, snapshot)
        pointer = None if self._autopilot else frame.aim or frame.head  # an autopilot only walks
        self._locomotion.move(intent, self.body.in_ship(pointer) if pointer else None, snapshot, seconds)
        self._feed.send(self.body.command(), _SENDER)

    def _notice(self) -> Picture | None:
        if self.outcome:
            return notice(self.outcome)
        if not self.menu.is_open and (words := self.urgent()):
            return notice(words.replace(". ", "\n", 1).rstrip("."))
        if not self._attended and self._in_team:
            return notice("The drill goes on\nPut the headset on to take part")
        if not self._attended:
            return notice("Paused\nThe drill runs while the headset is worn")
        if self._held and not self.menu.is_open and not self.news.text:
            return notice("Paused by the instructor")
        if self._doing.orders.pointing:
            return notice("Which way?\nFace it, and press the button again")
        return self.news.picture()
