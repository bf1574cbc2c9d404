"""What a trainee does with their hands and voice: tasks, orders and the alarm, and how the team sees them do it."""

from collections.abc import Callable

from input.body import Body
from input.intent import Control, Intent
from input.orders import Orders
from sim.commands import Command, Perform, SoundAlarm
from sim.snapshot import Snapshot
from vr_app.cards import Picture
from vr_app.company.showing import Showing
from vr_app.company.signals import armed_hand
from vr_app.display import Frame
from vr_app.news import News
from vr_app.wheel_picture import wheel_picture
from vr_app.work import Work


class Doing:
    def __init__(self, body: Body, send: Callable[[Command], None], news: News) -> None:
        self._body, self._send, self._news = body, send, news
        self.work, self.orders = Work(body), Orders(body)
        self._showing = Showing(body)
        self._has_hands = False

    def act(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> Intent:
        """Gives what is left of the intent for walking."""
        self._has_hands = any(grip is not None for grip in frame.grips)
        intent = self._work(intent, frame, snapshot)
        self._direct(intent, frame, snapshot)
        return self.orders.steadied(intent)

    def cancel(self) -> None:
        self.orders.cancel()
        self.work.tasks.cancel()

    def show_limbs(self, frame: Frame) -> None:
        gesture = self.orders.wheel and self.orders.wheel.gesture
        armed = armed_hand(self._body, self.work.weapon, frame.grips)
        order = gesture.order if gesture else None
        if limbs := self._showing.command(frame.head, frame.grips, frame.seconds, order, armed):
            self._send(limbs)

    def choices(self) -> Picture | None:
        if wheel := self.orders.wheel:
            return wheel_picture(wheel.choice, tracked=self._has_hands)
        return self.work.choices(has_hands=self._has_hands)

    def prompt(self, snapshot: Snapshot) -> Picture | None:
        return self.work.prompt(snapshot, has_hands=self._has_hands)

    def _work(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> Intent:
        tasks = self.work.tasks
        listing = tasks.list is not None
        if deed := self.work.act(intent, snapshot, frame.seconds):
            self._send(deed)
            if isinstance(deed, Perform):
                self._showing.signal(deed.task)
        return tasks.leaving(intent) if listing or tasks.list else intent

    def _direct(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> None:
        command = self.orders.act(intent, frame.head, frame.grips, frame.seconds)
        if isinstance(command, SoundAlarm) or Control.ALARM in intent.controls:
            self._raise_alarm(snapshot)
        elif command:
            self._send(command)
            self._showing.signal(command.order, command.pointing)

    def _raise_alarm(self, snapshot: Snapshot) -> None:
        if self.work.briefed:  # it is then a task, which a lesson may assess
            self._send(Perform(0, "raise-alarm"))
        elif snapshot.alarm_time is None:
            self._send(SoundAlarm())
        else:
            self._news.tell("The alarm is already sounding")
