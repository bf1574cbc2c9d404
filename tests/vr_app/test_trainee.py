"""The trainee's side of a drill, against a real world."""

import contextlib
import dataclasses

import numpy as np
import pytest

from haptics.vest import open_vest
from input.autopilot import Autopilot
from input.body import Body
from input.intent import Choosing, Control, Intent
from input.tracking import from_openxr
from sim.demeanour import Stance
from sim.ship.model import DoorState
from sim.snapshot import PersonState
from sim.worker import Worker
from sim.world import World
from tests.sim.behaviour.trials import only
from tests.support import make_scenario
from vr_app.display import Frame
from vr_app.hud import notice
from vr_app.menu.picture import middle_of
from vr_app.task_pictures import deed_picture
from vr_app.trainee import Trainee


class Player:
    """Plays frames of 0.1 s, and gives the snapshot after them."""

    def __init__(self, trainee, worker):
        self._trainee, self._worker, self._unseen = trainee, worker, ()

    def __call__(self, count, *controls, attended=True, head=None, **intent):
        for _ in range(count):
            frame = Frame(0.1, Intent(**intent, controls=frozenset(controls)), head, attended)
            self._trainee.act(frame, self._read())
            self._worker.advance(0.1)
        self._unseen = (reading := self._read()).events
        return reading.latest

    def _read(self):
        reading, unseen, self._unseen = self._worker.read(), self._unseen, ()
        return dataclasses.replace(reading, events=unseen + reading.events)

    def choose(self, *labels):
        for label in labels:
            cursor = middle_of(self.menu.sheet, label)
            pull = Intent(controls=frozenset({Control.SELECT, Control.USE}))
            self._trainee.act(Frame(0.1, pull, cursor=cursor), self._worker.read())

    @property
    def menu(self):
        return self._trainee.menu

    @property
    def scene(self):
        return self._trainee.scene(self._worker.read(), ())

    @property
    def hud(self):
        return self._trainee.hud(self(0))

    @property
    def captions(self):
        return self._trainee.captions.lines


@pytest.fixture
def start(tmp_path):
    """Starts a drill with these events, a metre inside the cabin's closed door."""
    with contextlib.ExitStack() as stack:

        def drill(*events, heading_deg=90, autopilot=None, **keys):
            trainee = {"deck": "lower", "position": [1.45, 3.0], "heading_deg": heading_deg}
            scenario = make_scenario(tmp_path, trainee=trainee, **({"event": list(events)} if events else {}), **keys)
            world, vest = stack.enter_context(World(scenario, avatars=1)), stack.enter_context(open_vest("off", print))
            body = Body(scenario.layout, world.walls, world.snapshot())
            worker = stack.enter_context(Worker(world, paced=False))
            return Player(Trainee(worker, scenario.layout, body, vest, autopilot), worker)

        yield drill


@pytest.fixture
def play(start):
    return start()


@pytest.fixture
def in_company(start):
    """Three passengers stand before the trainee, and no alarm sounds."""
    group = {"name": "three", "deck": "lower", "positions": [[0.7, 1], [1.5, 1], [2.3, 1]], "response": 0}
    sure = {"near_chance": 1, "far_chance": 1, "compliance_chance": 1}
    tuning = only(order_get_down=sure, announcements={})
    return lambda *events: start(
        *events, heading_deg=-90, behaviour="full", alarm="manual", group=[group], tuning=tuning
    )


def test_an_order_from_the_wheel_is_obeyed_and_the_trainee_told_by_how_many(in_company):
    play = in_company()
    assert (play(10, choosing=Choosing(stick=(0.87, -0.5))).people.stance == Stance.STANDING).all()
    assert play.hud.wheel is not None
    assert (play(10).people.stance == Stance.CRAWLING).all()
    assert play.captions == ("“Get down!”  3 obeyed, of 3 who noticed",)
    assert play.hud.wheel is None


@pytest.mark.parametrize("mishap", [{"attended": False}, {"lost": "controller"}, {"lost": "keyboard"}], ids=str)
def test_losing_the_headset_or_the_device_with_the_wheel_open_gives_no_order(in_company, mishap):
    play = in_company()
    play(1, choosing=Choosing(stick=(0.87, -0.5)))
    play(1, **mishap)
    assert (play(10).people.stance == Stance.STANDING).all()
    assert not play.captions


@pytest.mark.parametrize("lost", [None, "controller"])
def test_a_teleport_goes_when_the_stick_is_let_go_but_not_when_its_controller_is_lost(start, lost):
    play, head = start(heading_deg=-90), from_openxr((0, 1.6, 0), (0, 0, 0, 1))
    play(2, head=head, reach=1)
    play(1, head=head, lost=lost)
    assert (play(10, head=head).avatars[0].place.y == 3.0) == bool(lost)
    assert (play.hud.notice is not None) == bool(lost)


def test_a_scenarios_announcement_is_captioned(in_company):
    play = in_company({"at": 1, "do": "announce", "text": "Keep calm"})
    play(20)
    assert play.captions == ("Announcement: Keep calm",)
    assert play.hud.caption is not None


def test_the_use_button_opens_the_door_in_front_and_closes_it_again(play):
    assert play(1, Control.USE).door_states[0] == DoorState.OPEN
    assert play(1, Control.USE).door_states[0] == DoorState.CLOSED


def test_walking_into_a_closed_door_opens_it(play):
    assert play(40, forward=1).avatars[0].place.y > 5


def test_nobody_walks_while_paused_or_with_the_headset_off(play):
    start = play(1, Control.PAUSE).avatars[0].place
    assert play(5, forward=1).avatars[0].place == start
    play(1, Control.PAUSE)
    assert play(5, forward=1, attended=False).avatars[0].place == start
    assert play(5, forward=1).avatars[0].place.y == pytest.approx(start.y + 0.7)


def test_the_use_button_puts_out_one_fire_and_then_the_extinguisher_is_empty(start):
    fire = {"do": "fire", "deck": "lower", "position": [1.45, 1.0], "growth": "fast", "peak_kw": 50}
    play = start({"at": 0, **fire}, {"at": 35, **fire}, heading_deg=-90)
    assert play(200).fires[0].power_kw > 10
    play(1, Control.USE)
    play(1)
    assert play.hud.notice is deed_picture("You empty an extinguisher at the fire")
    assert [plume.kind for plume in play(10).plumes] == ["extinguisher"]
    assert not play(120).fires
    assert play(200).fires
    play(1, Control.USE)
    play(1)
    assert play.hud.notice is deed_picture("You have no extinguisher left")
    assert not play(10).plumes


def test_with_no_vest_the_hand_nearer_a_fire_feels_it_until_paused_or_stopped(start):
    play = start(
        {"at": 0, "do": "fire", "deck": "lower", "position": [1.45, 1.0], "growth": 50, "peak_kw": 40}, heading_deg=0
    )
    play(45)
    left, right = play.hud.hands
    assert right > 0.1 > left
    steps = [Control.PAUSE, Control.PAUSE, Control.STOP_VEST, Control.PAUSE, Control.PAUSE, Control.RESTART_VEST]
    felt = [play(1, control) and any(play.hud.hands) for control in steps]
    assert felt == [False, True, False, False, False, True]


def test_a_live_fire_makes_its_door_hot(start):
    fire = {"at": 0, "do": "fire", "deck": "lower", "position": [8, 5], "growth": 100, "peak_kw": 400}
    play = start(fire)
    play(300)
    assert min(play.hud.hands) > 0.05
    play(1, turn=np.pi)
    play(2)
    assert not any(play.hud.hands)


def test_a_steep_list_slides_a_trainee_who_stands_still(start):
    place = start({"at": 0, "do": "list", "heel_deg": 35})(30).avatars[0].place
    assert (place.x, place.y) == pytest.approx((1.45, 3.0 - 3 * 0.3), abs=0.1)


def test_the_autopilot_gets_out_of_a_listing_flooding_ship(start):
    flood = {"at": 0, "do": "flood", "deck": "lower", "position": [1, 1], "rate": 0.02, "depth": 0.6}
    play = start({"at": 0, "do": "list", "heel_deg": 18, "trim_deg": -4}, flood, autopilot=Autopilot())
    assert play(900).avatars[0].state in (PersonState.EXITED, PersonState.MUSTERED)


@pytest.mark.parametrize("heel_deg", [25, -25])
def test_the_gauges_gain_an_inclinometer_whose_ship_leans_the_same_way(start, heel_deg):
    play = start({"at": 1, "do": "list", "heel_deg": heel_deg})
    upright = play.hud.gauges
    play(15)
    dial = play.hud.gauges[len(upright) - 6 :, 18:99]
    rows, columns = np.nonzero(dial[..., :3].min(axis=-1) > 200)
    assert np.sign(np.corrcoef(columns, rows)[0, 1]) == np.sign(heel_deg)  # from astern, starboard is on the right


def test_the_menu_pauses_the_drill_and_the_trigger_that_closes_it_works_no_door(play):
    play(1, Control.PAUSE)
    assert play.hud.menu is not None
    play.choose("Resume")
    assert play.hud.menu is None
    assert play(3).door_states[0] == DoorState.CLOSED


@pytest.mark.parametrize(("text", "spoken"), [("Go aft.", True), ("Keep calm", False)])
def test_captions_are_switched_off_in_the_menu_except_for_what_is_not_spoken(in_company, text, spoken):
    play = in_company({"at": 1, "do": "announce", "text": text})
    play(20)
    play(1, Control.PAUSE)
    play.choose("Sound and picture", "Captions", "Back", "Resume")
    assert play.captions
    assert (play.hud.caption is None) == spoken


def test_a_stick_steps_through_the_menu_with_no_pointer(play):
    play(1, Control.PAUSE)
    for push in (-1, -1, 0, -1):
        play(1, forward=push)
    play(1, Control.SELECT)
    assert play.menu.sheet.title == "Sound and picture"


def test_the_press_that_rebinds_an_action_does_nothing_else_but_stop_the_vest(play):
    play(1, Control.PAUSE)
    play.choose("Keyboard", "Jump")
    play(1, Control.PAUSE, button=("keyboard", "p"))
    assert ("Jump", "P") in play.menu.sheet.rows
    assert play.hud.comfort.bindings.buttons["keyboard"]["menu"] == "space"
    play.choose("Run")
    play(1, Control.STOP_VEST, button=("gamepad", "back"))
    assert play.hud.notice is notice("Vest stopped\nR on the keyboard starts it again")
    assert ("Run", "Left shift") in play.menu.sheet.rows


def test_a_long_briefing_holds_the_drill_and_loses_no_word(play):
    words = [f"Δωμάτιο{number}" for number in range(90)]
    play.menu.brief("Search the cabins", " ".join(words))
    start, read = play(1).avatars[0].place, []
    for _ in range(int(play.menu.sheet.folio.split()[-1])):
        read += " ".join(play.menu.sheet.lines).split()
        play.choose("Next page")
    assert read == words
    assert play(3, left=1).avatars[0].place == start
    assert play.menu.sheet.bar == ("Next page", "Skip the rest")
    play.choose(*["Next page"] * (int(play.menu.sheet.folio.split()[-1]) - 1), "Continue")
    assert play(3, left=1).avatars[0].place != start


def test_the_torch_shines_where_the_trainee_looks_until_switched_off(play):
    play(1, Control.TORCH)
    assert -play.scene.torch.axes[:, 2] == pytest.approx((0, 1, 0))
    play(1, Control.TORCH)
    assert play.scene.torch is None
