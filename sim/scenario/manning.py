"""Reads role files, `[[post]]`, `[[casualty]]`, and which role and post are the trainee's."""

import dataclasses
import math
from collections.abc import Sequence
from pathlib import Path

import assets
from files.locate import locate_for
from files.toml import Names, Table, read_toml
from sim.commands import TASKS, GiveOrder
from sim.crowd.population import CATEGORIES
from sim.scenario.direction import read_place, read_pointing, read_rooms_to_search
from sim.scenario.equipment import read_kit
from sim.scenario.model import Group, PrivateLife, Scenario, TraineeStart
from sim.scenario.places import Places
from sim.scenario.posts import EQUIPMENT_FOR, TRIAGE_COLOURS, WORKS, Casualty, Post, Role
from sim.scenario.roles import Advice, Duty, Guide
from sim.scenario.security import BLUE, RED, TEAMS
from sim.ship.walls import Place

ROLE_FORMAT = 1
TRAINEE_KEYS = ("role", "post", "type")

_AGE_BANDS = {"teen": "teen", "adult": "30-50", "old": "over-50"}
_CREW_RESPONSE = (2.0, 5.0)  # s; assumed
_NEVER = (1e9, 1e9)
_TEAM_FOR = {"attack": RED, "start-fire": RED, "set-off-charge": RED, "contain": BLUE, "detain": BLUE}


def read_role(path: Path) -> Role:
    file = read_toml(path)
    file.check_format(ROLE_FORMAT)
    file.allow("format", "title", "work", "card", "tasks", "equipment", "team", "templates", "weapon")
    work, known = file.choice("work", WORKS), Names("task", TASKS)
    tasks = tuple(dict.fromkeys(TASKS[file.find(name, known)] for name in file.texts("tasks")))
    equipment, weapons = read_kit(file, path.parent)
    for task in tasks:
        if task in EQUIPMENT_FOR and EQUIPMENT_FOR[task] not in equipment:
            file.fail(f'the task "{task}" needs equipment. Add {EQUIPMENT_FOR[task]} = 1 under [equipment].')
    card = tuple(file.texts("card")) if "card" in file else ()
    person_type = "male-30-50" if work in ("escape", "attack") else "male-crew"
    title, team = file.text("title", path.stem), _team(file, work, tasks, armed=bool(weapons))
    return Role(path.stem, title, work, card, tasks, (*equipment.items(),), person_type, team, (*weapons.values(),))


def _team(file: Table, work: str, tasks: Sequence[str], *, armed: bool) -> str:
    team = file.choice("team", TEAMS) if "team" in file else ""
    for name in (work, *tasks):
        if _TEAM_FOR.get(name, team) != team:
            file.fail(f'"{name}" is for the {_TEAM_FOR[name]} team. Write team = "{_TEAM_FOR[name]}".')
    if team == RED and work != "attack":
        file.fail('the red team does none of the crew\'s work. Write work = "attack".')
    if team and work == "escape":
        file.fail('a passenger is of no team. Remove "team".')
    if armed and not team:
        file.fail('only the teams of a security incident carry weapons. Write team = "red" or team = "blue".')
    return team


def man(scenario: Scenario, file: Table, places: Places) -> Scenario:
    """The scenario with its trainee's role, its casualties, and a bot at every post but the trainee's."""
    folder, trainee = Path(scenario.source).parent, file.table("trainee") if "trainee" in file else Table({}, "")
    posts = tuple(_post(table, places, folder) for table in file.tables("post", most=200))
    role = _role(trainee, folder) if "role" in trainee else None
    held = _post_held(trainee, posts, role)
    role = _as_type(trainee, held.role if held else role or read_role(assets.shipped("roles")["passenger"]))
    start = scenario.trainee
    if held and start is None:
        start = TraineeStart(held.place.space, (held.place.x, held.place.y), held.heading)
    scenario = dataclasses.replace(scenario, trainee=start, role=role, post=held, posts=posts)
    for number, table in enumerate(file.tables("casualty", most=200), 1):
        scenario = _with_casualty(scenario, table, places, number)
    scenario = _with_bots(scenario, [post for post in posts if post is not held])
    if scenario.behaviour == "plain" and (posts or scenario.casualties or role.is_crew):
        file.fail('crew roles, posts and casualties need passengers with minds. Remove behaviour = "plain".')
    if scenario.security and scenario.behaviour == "plain":
        file.fail('a security incident needs passengers with minds. Remove behaviour = "plain".')
    for each in (role, *(post.role for post in posts)):
        if each.team and not scenario.security:
            file.fail(f'the role "{each.name}" belongs to a security incident. Add a [security] table.')
    return scenario


def with_stand_in(scenario: Scenario) -> Scenario:
    """For a run with no trainee, in which a bot holds their post too."""
    return _with_bots(dataclasses.replace(scenario, post=None), [scenario.post]) if scenario.post else scenario


def post_asked_for(scenario: Scenario, number: int | None) -> Post | None:
    """By someone who boards a team drill. Whoever names none of the posts has that of the scenario's trainee."""
    return scenario.posts[number] if number is not None and 0 <= number < len(scenario.posts) else scenario.post


def _with_bots(scenario: Scenario, posts: Sequence[Post]) -> Scenario:
    """Each bot is a group of one, and a guide has that duty."""
    groups, duties, bots = list(scenario.groups), list(scenario.duties), list(scenario.bots)
    for post in posts:
        if post.role.work == "guide":
            duties.append(Duty(len(groups), _guiding(post)))
        bots.append((len(groups), post))
        profile = "imo-male-30-50" if post.role.team == RED else "imo-crew"
        groups.append(_one_person(scenario, post.name, post.place, profile, _CREW_RESPONSE))
    return dataclasses.replace(scenario, groups=tuple(groups), duties=tuple(duties), bots=tuple(bots))


def _guiding(post: Post) -> Guide:
    order = "evacuate" if post.pointing is None else "go-that-way"
    return Guide(GiveOrder(order, post.place, post.heading, post.pointing), Advice(), None)


def _role(table: Table, folder: Path) -> Role:
    return read_role(locate_for(table, table.text("role"), "role", assets.shipped("roles"), folder))


def _as_type(trainee: Table, role: Role) -> Role:
    if "type" not in trainee:
        return role
    age, sex = trainee.choice("type", CATEGORIES).split("-")
    if role.is_crew and age != "adult":
        trainee.fail(f'crew are adults. Write type = "adult-{sex}".')
    return dataclasses.replace(role, person_type=f"{sex}-{'crew' if role.side == BLUE else _AGE_BANDS[age]}")


def _post_held(trainee: Table, posts: Sequence[Post], role: Role | None) -> Post | None:
    """The one that is named, or else the first of the trainee's role."""
    if "post" not in trainee:
        return next((post for post in posts if role and post.role == role), None)
    post = posts[trainee.index("post", Names("post", (post.name for post in posts)))]
    if role and role != post.role:
        trainee.fail(f'the post "{post.name}" is for a {post.role.name}, not a {role.name}. Remove "role".')
    return post


def _post(table: Table, places: Places, folder: Path) -> Post:
    table.allow("name", "role", "deck", "position", "heading_deg", "rooms", "corridors", "station", "towards")
    role, place = _role(table, folder), read_place(table, places)
    if not role.is_crew:
        table.fail(f'a {role.name} holds no post. Give the "role" of a member of the crew.')
    pointing = read_pointing(table, places, place) if "towards" in table else None
    facing_deg = 0.0 if pointing is None else math.degrees(pointing) + 180
    has_rooms = role.work == "search" or "rooms" in table or "corridors" in table
    rooms = read_rooms_to_search(table, places, places.deck(table)) if has_rooms else ()
    if role.team == RED:  # who goes to them in the order that is written
        rooms = tuple(dict.fromkeys((*table.indices("rooms", places.rooms), *rooms)))
    return Post(
        name=table.text("name", role.name),
        role=role,
        place=place,
        heading=math.radians(table.number("heading_deg", facing_deg, low=-360, high=360)),
        rooms=rooms,
        station=_station(table, places, place) if role.work == "muster" or "station" in table else None,
        pointing=pointing,
    )


def _station(table: Table, places: Places, place: Place) -> int:
    """The one that is named, or else the nearest on the post's deck."""
    stations, deck = places.layout.ship.muster_stations, places.deck(table)
    if "station" in table:
        return table.index("station", Names("muster station", (station.name for station in stations)))
    near = [
        (math.dist(station.area.centroid.coords[0], (place.x, place.y)), number)
        for number, station in enumerate(stations)
        if station.deck == deck
    ]
    if not near:
        table.fail("there is no muster station on its deck. Move the post to one.")
    return min(near)[1]


def _with_casualty(scenario: Scenario, table: Table, places: Places, number: int) -> Scenario:
    table.allow("name", "deck", "position", "triage")
    casualty = Casualty(len(scenario.groups), table.choice("triage", TRIAGE_COLOURS))
    group = _one_person(
        scenario, table.text("name", f"casualty-{number}"), read_place(table, places), "imo-passenger", _NEVER
    )
    return dataclasses.replace(scenario, groups=(*scenario.groups, group), casualties=(*scenario.casualties, casualty))


def _one_person(scenario: Scenario, name: str, place: Place, profile: str, response: tuple[float, float]) -> Group:
    return Group(
        name=name,
        deck=scenario.layout.spaces[place.space].deck,
        count=1,
        rooms=(place.space,),
        positions=((place.x, place.y),),
        profile=profile,
        response=response,
        private_life=PrivateLife("stand", None, 0.0, ()),
    )
