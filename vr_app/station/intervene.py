"""The tab from which an instructor changes a running drill. Everything that it does is a Command."""

import math
from collections.abc import Callable

from files.errors import InputError
from sim.commands import (
    Announce,
    Bookmark,
    Command,
    Explode,
    LetInWater,
    Message,
    PlaceAvatar,
    PlacePeople,
    Release,
    SetDoor,
    SetExit,
    SetFog,
    SetLighting,
    SetList,
    SetNight,
    SetSprinklers,
    SetWaves,
    SoundAlarm,
    StartFire,
    StopVests,
)
from sim.effects import LIGHTINGS
from sim.scenario.events import FOG_VISIBILITY, GROWTH_KW
from sim.ship.layout import Layout, OpeningKind
from sim.ship.model import DoorState
from vr_app.company.names import is_team
from vr_app.sound.speech import sentences
from vr_app.station import fields
from vr_app.station.radio_failure import RadioFailure
from vr_app.station.session import Session
from vr_app.station.station import Spot, Station
from vr_app.station.toolkit import imgui

_SOOT_RATE, _GAS_RATE = 0.001, 0.01  # kg/s, as a scenario's events have them
_RELEASE_LASTS = 600.0  # s
_SEA_TEMPERATURE = 10.0  # °C
_LISTING_TAKES, _WAVE_PERIOD = 20.0, 12.0  # s
_MOST_PLACED = 20
_DOOR_STATES = {"Open": DoorState.OPEN, "Close": DoorState.CLOSED, "Lock": DoorState.LOCKED}


def command_for_way(layout: Layout, spot: Spot, state: DoorState) -> SetDoor | SetExit:
    """For the room's door or exit that is nearest to the spot. An exit is either open or barred."""
    ways = [
        number
        for number, opening in enumerate(layout.openings)
        if opening.kind != OpeningKind.STAIR_END and spot.room in (opening.left, opening.right)
    ]
    if not ways:
        raise InputError(f"{layout.spaces[spot.room].name} has no door or exit. Click beside one.")
    way, doors = min(ways, key=lambda n: math.dist(layout.openings[n].middle, spot.position)), len(layout.ship.doors)
    return SetDoor(way, state) if way < doors else SetExit(way - doors, state == DoorState.OPEN)


class Intervene:
    title = "Intervene"

    def __init__(self) -> None:
        self._growth, self._peak_kw, self._people, self._rise_cm = "fast", 800.0, 5, 1.0
        self._heel_deg = self._trim_deg = self._roll_deg = 0.0
        self._announcement = self._message = self._note = ""
        self._evacuate = False
        self._addressee: int | None = None
        self._radio = RadioFailure()

    def is_offered(self, station: Station) -> bool:
        return station.session is not None and station.session.steers and not station.session.replay

    def draw(self, station: Station) -> None:
        if (session := station.session) is None:
            return
        self._draw_urgent(station, session)
        if fields.section("Place on the deck plan", is_open=True):
            self._draw_placing(station, session)
        if fields.section("Doors and exits", is_open=True) and (pressed := fields.buttons(*_DOOR_STATES)):
            layout, state = session.scenario.layout, _DOOR_STATES[pressed]
            prompt, name = f"Click beside the door to {pressed.lower()}", f"a way to {pressed.lower()}"
            station.send_at(prompt, name, lambda at: command_for_way(layout, at, state))
        if fields.section("Words", is_open=True):
            self._draw_words(station, session)
        if fields.section("Radio failure"):
            self._radio.draw(station)
        if fields.section("Ship and weather"):
            self._draw_conditions(station, session)

    def _draw_urgent(self, station: Station, session: Session) -> None:
        imgui.begin_disabled(session.snapshot.alarm_time is not None)
        if imgui.button("Sound the alarm"):
            station.send(SoundAlarm(), "The alarm is sounded.", "the alarm")
        imgui.end_disabled()
        imgui.same_line()
        # Not a toggle, so that someone who jabs at the button in alarm cannot start the vests again.
        if imgui.button("Stop all vests"):
            station.send(StopVests(True), "The vests are stopped.")
        if session.snapshot.vests_stopped and imgui.button("Let the vests run again"):
            station.send(StopVests(False), "The vests may run again.")

    def _draw_placing(self, station: Station, session: Session) -> None:
        makers: dict[str, Callable[[Spot], Command]] = {
            "Fire": lambda at: StartFire(at.room, at.position, GROWTH_KW[self._growth], self._peak_kw),
            "Smoke": lambda at: Release(at.room, at.position, "soot", _SOOT_RATE, _RELEASE_LASTS),
            "Gas": lambda at: Release(at.room, at.position, "co", _GAS_RATE, _RELEASE_LASTS),
            "Water": lambda at: LetInWater(at.room, at.position, self._rise_cm / 100, None, _SEA_TEMPERATURE),
            "People": lambda at: PlacePeople(at.room, at.position, self._people),
        }
        if "medium" in session.scenario.effects.explosions:
            makers["Explosion"] = lambda at: Explode(at.room, at.position, "medium")
        if (whom := session.whom) in (trainees := session.trainees):
            makers["Trainee"] = lambda at: PlaceAvatar(whom, at.room, at.position)
        if pressed := fields.buttons(*makers):
            named = pressed == "Trainee" and is_team(session.snapshot)
            name = trainees[whom] if named else pressed.lower()
            station.send_at(f"Click where to place {'' if named else 'the '}{name}", name, makers[pressed])
        self._growth = fields.choice("Fire grows", self._growth, {name: name for name in GROWTH_KW})
        self._peak_kw = fields.slider("Fire's peak", self._peak_kw, 50, 5000, "%.0f kW")
        self._rise_cm = fields.slider("Water rises", self._rise_cm, 0, 10, "%.1f cm/s")
        imgui.set_item_tooltip("Water placed at 0 stops the inflow to that room.")
        self._people = fields.whole("People##count", self._people, 1, _MOST_PLACED)

    def _draw_words(self, station: Station, session: Session) -> None:
        self._announcement = fields.words("Everyone", self._announcement, "over the public address")
        if added := fields.choice("Add", "", {"": "a recorded sentence"} | {s: s for s in sentences().values()}):
            self._announcement = f"{self._announcement} {added}".strip()
        if imgui.button("Announce") and self._announcement.strip():
            station.send(Announce(self._announcement.strip(), self._evacuate), "Announced.", "an announcement")
            self._announcement = ""
        imgui.same_line()
        self._evacuate = imgui.checkbox("and people evacuate", self._evacuate)[1]
        if trainees := session.trainees:
            everyone: dict[int | None, str] = {None: "every trainee"}
            self._addressee = self._addressee if self._addressee in trainees else None
            self._message = fields.words("Trainee##message", self._message, "on their display alone")
            if is_team(session.snapshot):
                self._addressee = fields.choice("To", self._addressee, everyone | trainees)
            if imgui.button("Send the message") and self._message.strip():
                station.send(Message(self._message.strip(), self._addressee), "The message is sent.")
                self._message = ""
        self._note = fields.words("Note", self._note, "for the replay and the debrief")
        if imgui.button("Bookmark"):
            station.send(Bookmark(self._note.strip() or "Bookmark"), "Bookmarked.")
            self._note = ""

    def _draw_conditions(self, station: Station, session: Session) -> None:
        now = session.snapshot.conditions
        if (lights := fields.choice("Lights", now.lighting, {name: name for name in LIGHTINGS})) != now.lighting:
            station.send(SetLighting(lights), f"The lighting is {lights}.", f"{lights} lighting")
        if (night := fields.choice("Outside", now.night, {False: "day", True: "night"})) != now.night:
            time_of_day = "night" if night else "day"
            station.send(SetNight(night), f"It is {time_of_day}.", time_of_day)
        fogs = {visibility: name for name, visibility in FOG_VISIBILITY.items()}
        if (fog := fields.choice("Fog", now.fog_visibility, fogs)) != now.fog_visibility:
            station.send(SetFog(fog), f"Fog: {fogs[fog]}.", f"fog ({fogs[fog]})")
        self._heel_deg = fields.slider("Heel", self._heel_deg, -30, 30, "%.0f° to starboard")
        self._trim_deg = fields.slider("Trim", self._trim_deg, -15, 15, "%.0f° by the bow")
        if imgui.button("Set the list"):
            listing = SetList(self._heel_deg, self._trim_deg, _LISTING_TAKES)
            station.send(listing, "The list is changing.", "the list")
        self._roll_deg = fields.slider("Waves", self._roll_deg, 0, 20, "%.0f° of roll")
        if imgui.button("Set the waves"):
            station.send(SetWaves(self._roll_deg, _WAVE_PERIOD), "The waves are set.", "the waves")
        if pressed := fields.buttons("Sprinklers on", "Sprinklers off"):
            station.send(SetSprinklers(pressed == "Sprinklers on"), f"{pressed}.", pressed.lower())
