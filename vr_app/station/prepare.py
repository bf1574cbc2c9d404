"""The tab in which a drill is chosen, changed, saved and started."""

import re
from pathlib import Path

import assets
from files.errors import InputError
from files.home import cache_folder, data_folder
from files.output import write_text
from files.toml import format_toml
from sim.check import reading_warnings
from sim.scenario.file import load_scenario, read_scenario
from sim.scenario.groups import MOST_PEOPLE
from sim.scenario.model import Scenario
from sim.ship.model import Ship
from vr_app.station import fields
from vr_app.station.choices import (
    HAZARDS,
    MIXES,
    PLACED_HAZARDS,
    Choices,
    Crew,
    Hazard,
    compose,
    crowd_size,
    role_of,
    save,
    ship_of,
)
from vr_app.station.paths import file_to_write, where_it_went
from vr_app.station.posting import check_can_be_posted
from vr_app.station.station import Player, Start, Station
from vr_app.station.toolkit import imgui

_USUAL = "The usual"  # that of the scenario, or of a free drill
PLAYERS: dict[Player, str] = {"none": "Nobody", "bot": "A bot", "headset": "A trainee in the headset"}
_MIX_WORDS = _USUAL, "IMO's passengers", "Teens, adults and the old", "Families", "Young adults"
_MIXES = dict(zip((None, *MIXES), _MIX_WORDS, strict=True))
_ALARMS: dict[str | float | None, str] = {
    None: _USUAL, 0: "At the start", "on-detection": "When smoke is detected", "manual": "By hand",
}  # fmt: skip
_LAMPS = {True: (0.35, 0.85, 0.45, 1.0), False: (1.0, 0.5, 0.4, 1.0), None: (0.95, 0.8, 0.3, 1.0)}
_LATEST_HAZARD = 3600  # s
_MOST_OF_A_ROLE, _MOST_CASUALTIES = 40, 30
LARGEST_SEED = 2**30  # that imgui's field can step past


def own_folder(kind: str = "scenarios") -> Path:
    """Where the instructor's scenarios, ships or roles are kept."""
    return data_folder() / kind


def scenario_file(typed: str) -> Path:
    """A path goes where it says. A plain name goes among the instructor's own, without the marks that Windows bars."""
    if re.search(r"[/\\]", typed):
        path = file_to_write(typed, Path("drill.toml"))
    elif name := " ".join(re.sub(r'[<>:"|?*]', " ", typed).strip(". ").split()):
        path = own_folder() / name
    else:
        raise InputError("Give the scenario a name, and then save it.")
    return path if path.suffix.casefold() == ".toml" else path.with_name(f"{path.name}.toml")


def _offered(kind: str) -> dict[str, str]:
    """The label for each shipped one's name, and then for each own file's path."""
    own = sorted(own_folder(kind).glob("[!.]*.[tT][oO][mM][lL]"))
    shipped = {name: fields.spoken(name) for name in assets.shipped(kind)}
    return shipped | {str(path): f"{path.stem} (yours)" for path in own}


def _tell_of_own(kind: str) -> None:
    imgui.set_item_tooltip(f"For {kind} of your own, put their files in {own_folder(kind)}, and press Look again.")


class Prepare:
    title = "Prepare"

    def __init__(self) -> None:
        self._choices = Choices()
        self._player: Player = "none"
        self._name = ""
        self._awaits_headset = False  # to choose the player, unless the instructor does so first
        self._scenarios: dict[str | None, str] = {}
        self._ships: dict[str, str] = {}
        self._roles: dict[str | None, str] = {}
        self._read: tuple[str | None, str] | None = None  # the scenario and ship that the rest was read from
        self._base: Scenario | None = None
        self._ship: Ship | None = None
        self._rooms: dict[str | None, str] = {}
        self._crowd = 0

    def is_offered(self, station: Station) -> bool:
        return station.session is None

    def draw(self, station: Station) -> None:
        if station.scenario is not None:
            self._choices, station.scenario = Choices(station.scenario), None
            self._list_files()
        if not station.readiness.devices:
            self._look_around(station)
        self._read_base()
        self._draw_start(station)
        imgui.separator_text("Drill")
        self._draw_drill(station)
        if fields.section("People", is_open=True):
            self._draw_people(station)
            self._draw_crew(station)
        if fields.section("Hazards", is_open=True):
            self._draw_hazards()
        imgui.separator_text("Keep it")
        self._name = fields.words("Name", self._name, "a name, or a file's path")
        if imgui.button("Save"):
            self._save(station)

    def _look_around(self, station: Station) -> None:
        station.readiness.look(station.vest)
        self._awaits_headset = True
        self._read = None  # a file may have been mended
        self._list_files()

    def _list_files(self) -> None:
        self._scenarios, self._ships, self._roles = {None: "Free drill"}, _offered("ships"), {None: _USUAL}
        self._scenarios |= _offered("scenarios").items()
        of_teams = {name for name in assets.shipped("roles") if role_of(name).team}  # which need a scenario's posts
        self._roles |= {name: label for name, label in _offered("roles").items() if name not in of_teams}

    def _draw_start(self, station: Station) -> None:
        if imgui.button("Start", (-1, 2 * imgui.get_font_size())):
            station.ask(Start(self._scenario(), self._player))
        devices = station.readiness.devices
        if self._awaits_headset and (found := devices[0].ready) is not None:
            self._player = "headset" if found else "none" if self._player == "headset" else self._player
            self._awaits_headset = False
        if (player := fields.choice("Played by", self._player, PLAYERS)) != self._player:
            self._player, self._awaits_headset = player, False
        if station.enrolment and (person := station.enrolment.person):
            filed = "This drill is filed" if self._player == "headset" else "Only a drill in the headset is filed"
            fields.remark(f"{filed} for {person.name}.")
        for device in devices:
            imgui.text_colored(_LAMPS[device.ready], str(device))
            if imgui.begin_item_tooltip():
                imgui.push_text_wrap_pos(30 * imgui.get_font_size())
                imgui.text_unformatted(device.detail)
                imgui.pop_text_wrap_pos()
                imgui.end_tooltip()
            imgui.same_line()
        if imgui.small_button("Look again"):
            station.news = ""
            self._look_around(station)

    def _draw_drill(self, station: Station) -> None:
        if (chosen := fields.choice("Lesson", self._choices.scenario, self._scenarios)) != self._choices.scenario:
            self._choices = Choices(chosen)
        choices = self._choices
        if choices.scenario is None:
            if (ship := fields.choice("Ship", choices.ship, self._ships)) != choices.ship:
                choices.ship, choices.hazards, station.news = ship, [], ""
            _tell_of_own("ships")
        elif self._base:
            fields.remark(f"Ship: {self._base.layout.ship.name}. Role: {self._base.role.title}.")
            if (lesson := self._base.lesson) is None:
                fields.remark("It has no objectives, so nobody passes or fails it.")
            elif lesson.briefing:
                fields.remark(lesson.briefing)
            for warning in reading_warnings(self._base):
                imgui.text_wrapped(f"Warning: {warning}")
        choices.night = fields.choice("Time of day", choices.night, {None: _USUAL, False: "Day", True: "Night"})
        choices.alarm = fields.choice("Alarm", choices.alarm, _ALARMS)
        seed = min(self._base.seed, LARGEST_SEED) if self._base else 1
        shown = seed if choices.seed is None else choices.seed
        if (typed := fields.whole("Seed", shown, 0, LARGEST_SEED)) != shown:
            choices.seed = typed

    def _draw_people(self, station: Station) -> None:
        choices = self._choices
        if self._crowd:
            shown = self._crowd if choices.people is None else choices.people
            if (typed := fields.whole("Crowd", shown, 0, MOST_PEOPLE, 10)) != shown:
                choices.people = typed
            choices.mix = fields.choice("Mix", choices.mix, _MIXES)
        if (role := fields.choice("Trainee", choices.role, self._roles)) != choices.role:
            choices.role, station.news = role, ""
            if role and role_of(role).is_crew:
                self._check_post(role)
        _tell_of_own("roles")
        choices.casualties = fields.whole("Casualties", choices.casualties, 0, _MOST_CASUALTIES)
        imgui.set_item_tooltip("More people who lie hurt in the fullest room, for a first-aider to triage.")

    def _draw_crew(self, station: Station) -> None:
        crew = self._choices.crew
        roles = {name: label for name, label in self._roles.items() if name not in (None, "passenger")}
        for number, bots in enumerate(crew.copy()):
            if (role := fields.choice(f"Crew##{number}", bots.role, roles)) and role != bots.role:
                bots.role, station.news = role, ""
                self._check_post(role)
            _tell_of_own("roles")
            bots.count = fields.whole(f"Bots##{number}", bots.count, 1, _MOST_OF_A_ROLE)
            if imgui.small_button(f"Remove##crew-{number}"):
                crew[:], station.news = [other for other in crew if other is not bots], ""
            imgui.separator()
        if imgui.button("Add crew"):
            crew.append(Crew("cabin-searcher"))
        imgui.set_item_tooltip("Bots of any role, besides the lesson's own. Each is given a post that suits the ship.")

    def _check_post(self, role: str) -> None:
        """So that a fault is told at once."""
        if self._ship:
            check_can_be_posted(role_of(role), self._ship)

    def _draw_hazards(self) -> None:
        hazards = self._choices.hazards
        for number, hazard in enumerate(hazards.copy()):
            imgui.push_id(number)
            hazard.kind = fields.choice("Hazard", hazard.kind, {kind: fields.spoken(kind) for kind in HAZARDS})
            hazard.at = fields.whole("At second", int(hazard.at), 0, _LATEST_HAZARD, 10)
            if hazard.kind in PLACED_HAZARDS:
                hazard.room = fields.choice("Where", hazard.room, self._rooms)
            if imgui.small_button("Remove"):
                hazards[:] = [other for other in hazards if other is not hazard]
            imgui.separator()
            imgui.pop_id()
        if imgui.button("Add a hazard"):
            hazards.append(Hazard("fire"))

    def _read_base(self) -> None:
        """Once for each choice of scenario or ship, even if it cannot be read."""
        choices = self._choices
        if self._read != (choices.scenario, choices.ship):
            self._read, self._base, self._crowd = (choices.scenario, choices.ship), None, 0
            self._ship, self._rooms = None, {None: "Anywhere, by the seed"}
            unchanged = Choices(choices.scenario, choices.ship)
            document = compose(unchanged)
            self._crowd = crowd_size(document)
            self._ship = ship_of(document)
            self._rooms |= {room.name: room.name for room in self._ship.rooms}
            self._base = load_scenario(choices.scenario) if choices.scenario else None

    def _scenario(self) -> Scenario:
        if self._choices.scenario and self._choices == Choices(self._choices.scenario):
            return load_scenario(self._choices.scenario)
        path = cache_folder() / "prepared.toml"  # the drill's recording keeps its own copy
        write_text(path, format_toml(compose(self._choices)))
        return read_scenario(path)

    def _save(self, station: Station) -> None:
        path = scenario_file(self._name)
        station.news = f"Saved as {path}.{where_it_went(save(self._choices, path))}"
        self._choices, self._read = Choices(str(path)), None
        self._list_files()
