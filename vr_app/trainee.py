"""The trainee's side of a drill: turns each frame's intent into commands, cues and notices."""

import dataclasses
import math
from collections.abc import Callable

from haptics.hands import Hands
from haptics.vest import Vest
from input.autopilot import Autopilot
from input.body import Body
from input.intent import Control, Intent
from input.locomotion import Locomotion
from input.orders import Orders
from input.tempo import Tempo
from input.tracking import Tracked
from render.scene import Pose, Scene
from sim.commands import Perform, SoundAlarm
from sim.feed import Feed, Reading
from sim.hazard.grid import SmokeVolume
from sim.scenario.model import Scenario
from sim.security.sides import is_detained
from sim.ship.layout import Layout
from sim.snapshot import Deed, PersonState, Snapshot
from vr_app.briefing import briefing_of
from vr_app.captions import Captions
from vr_app.cards import Picture
from vr_app.company.names import is_team, name_tags, news_of_others
from vr_app.company.seeing import Company
from vr_app.company.showing import Showing
from vr_app.cues import Cues
from vr_app.display import Frame
from vr_app.hints import restart_hint
from vr_app.hud import Hud, gauges, notice
from vr_app.incident_marks import IncidentMarks, sight
from vr_app.lesson_pilot import LessonPilot
from vr_app.marks import beam, figure, ring, torch_pose
from vr_app.menu.pause import PauseMenu
from vr_app.news import News
from vr_app.settings import Preferences
from vr_app.sound.player import Sound
from vr_app.sound.voice import Ear
from vr_app.vest_picture import VestPicture
from vr_app.voice.intercom import Intercom
from vr_app.wheel_picture import wheel_picture
from vr_app.work import Work

_SENDER = "trainee"
_FAREWELL = 3.0  # s for which the outcome is shown
_OWN_FIGURE_GAP = 0.6  # m that the body walks from a view left behind before it is drawn
_TAG_RANGE = 20.0  # m
_VESTS_STOPPED = "The instructor has stopped the vests"
_DETAINED = "You have been detained"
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
        self._aim: Tracked | None = None
        self._torch = False
        self._feed, self._vest, self._autopilot = feed, vest, autopilot
        self._hands = Hands(vest.profile.cap if vest.profile else 1.0)
        self._cues = Cues(vest, layout, self._hands)
        self._vest_picture = VestPicture(vest).image if vest.virtual else None
        self._orders = Orders(body)
        self._showing, self._company, self._in_team = Showing(body), Company(without=0), False
        self.work = Work(body)
        self._incident: IncidentMarks | None = None
        self.news = News()
        self.captions = Captions(layout)
        self.sound = Sound()
        self.intercom: Intercom | None = None
        self._has_hands = False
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

    def take_role(self, scenario: Scenario) -> None:
        """Opens the briefing, if the scenario has one and a person is playing."""
        roles = scenario.role, *(post.role for post in scenario.posts)
        self.work.weapon.names = {weapon.name for role in roles for weapon in role.weapons}
        self._incident = IncidentMarks(scenario) if scenario.security else None
        self.menu.briefing = briefing = briefing_of(scenario)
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
        moving_time = self._tempo.seconds(reading, frame.seconds) if self._in_team else frame.seconds
        if self.outcome or self._held or in_menu:  # the press that closes a menu must not also work a door
            self._locomotion.rest()
        else:
            intent = self._work(intent, frame, snapshot)
            self._direct(intent, frame, snapshot)
            self._move(self._orders.steadied(intent), frame, snapshot, moving_time)
        if self._in_team and frame.attended and not (self.outcome or reading.paused):
            self._show_limbs(frame)
        in_view = frame.attended and not self.menu.is_open
        self.captions.update(reading, self.body.place, frame.seconds if in_view else 0.0)
        still = reading.paused if self._in_team else self._held
        self.sound.hear(reading, self._ear(frame.head), self.preferences.now.volume, paused=still)
        self._hands.advance(frame.seconds)
        self._cues.update(reading, self.body.place, self.body.heading, self.body.eye_height)
        if self._held or self._vests_stopped or self._vest.stopped or self._vest.status.connected:
            self._hands.silence()

    def scene(self, reading: Reading, smoke: tuple[SmokeVolume, ...]) -> Scene:
        body, landing = self.body, self._locomotion.landing
        aim = body.in_ship(self._aim) if self._aim else None
        marks = [ring(landing)] if landing else []
        if marks and aim and self._locomotion.aiming:
            marks += beam(aim.position, marks[0].pose.position, body.eye, on_top=False)
        if self._incident:
            marks += self._incident.panels(reading, body.eye, without=0)
            marks += sight(self.work.weapon, body.layout, reading.latest, body.place, body.eye)
        seen = body.left_behind and math.dist(body.left_behind[1:], body.place[1:]) > _OWN_FIGURE_GAP
        others = self._company.figures(reading)
        return Scene(
            reading,
            smoke,
            panels=(*name_tags(reading.latest, others, body.eye, _TAG_RANGE), *marks),
            bodies=(*others.values(), *([figure(body, reading.latest)] if seen else [])),
            torch=torch_pose(body, aim) if self._torch else None,
            fade=body.fade,
            vignette=self._locomotion.vignette,
        )

    def hud(self, snapshot: Snapshot) -> Hud:
        wheel, hands = self._orders.wheel, self._has_hands
        choices = wheel_picture(wheel.choice, tracked=hands) if wheel else self.work.choices(has_hands=hands)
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
            self.work.prompt(snapshot, has_hands=hands) if prompted else None,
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
        self._torch ^= Control.TORCH in intent.controls
        if Control.QUIT in intent.controls:
            self.quit_by = "with Esc" if Control.QUIT in frame.intent.controls else "from the menu"
        self.news.age(frame.seconds)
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
        # The button seems to be let go when the headset is taken off, or a simple controller stops the vest.
        if self._held or self.outcome or Control.STOP_VEST in intent.controls:
            self._orders.cancel()
            self.work.tasks.cancel()

    def _look(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> None:
        self._aim = self.work.weapon.aim = frame.aim
        self.work.weapon.head = frame.head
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

    def _work(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> Intent:
        """Gives what is left of the intent for walking and for orders."""
        listing = self.work.tasks.list is not None
        if deed := self.work.act(intent, snapshot, frame.seconds):
            self._feed.send(deed, _SENDER)
            if isinstance(deed, Perform):
                self._showing.signal(deed.task)
        if self.work.tasks.list:
            self._locomotion.halt()
        return self.work.tasks.leaving(intent) if listing or self.work.tasks.list else intent

    def _direct(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> None:
        self._has_hands = any(grip is not None for grip in frame.grips)
        command = self._orders.act(intent, frame.head, frame.grips, frame.seconds)
        if isinstance(command, SoundAlarm) or Control.ALARM in intent.controls:
            self._raise_alarm(snapshot)
        elif command:
            self._feed.send(command, _SENDER)
            self._showing.signal(command.order, command.pointing)

    def _show_limbs(self, frame: Frame) -> None:
        gesture = self._orders.wheel and self._orders.wheel.gesture
        if limbs := self._showing.command(frame.head, frame.grips, frame.seconds, gesture.order if gesture else None):
            self._feed.send(limbs, _SENDER)

    def _raise_alarm(self, snapshot: Snapshot) -> None:
        if self.work.briefed:  # it is then a task, which a lesson may assess
            self._feed.send(Perform(0, "raise-alarm"), _SENDER)
        elif snapshot.alarm_time is None:
            self._feed.send(SoundAlarm(), _SENDER)
        else:
            self.news.tell("The alarm is already sounding")

    def _move(self, intent: Intent, frame: Frame, snapshot: Snapshot, seconds: float) -> None:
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
        if self._orders.pointing:
            return notice("Which way?\nFace it, and press the button again")
        return self.news.picture()
