"""What happens in a generated lesson, and what is asked of the trainee, for each role."""

from collections.abc import Callable

import shapely

from sim.ship.layout import OpeningKind
from training.generator.draft import Draft

BY_THE_BOT = 1e6  # a time limit that the scripted trainee's run is to set

_NEVER = 3600  # s: the response of those who wait until someone comes for them
_MOST_ROOMS, _FEWEST_WITH_A_FIRE = 6, 4  # to search
_PARTY = 10  # people to guide or to count
_GATHERED = 6.0  # m round a guide's post
_SMALL_ROOM = "small room behind a single door"


def escape(draft: Draft) -> None:
    room = draft.choose(draft.small_rooms() or draft.public_rooms(), "room for a fire")
    small = room in draft.small_rooms()
    draft.title = f"Escape from a fire in {draft.name(room)}"
    draft.trainee = {"role": "passenger", **(draft.outside(room) if small else draft.place(room))}
    _ignite(draft, room, "fast", 600)
    if small:
        draft.add("event", at=0, do="open-door", door=draft.door(room))
    draft.story.append("You are a passenger, and you smell burning.")
    draft.note("plot", f"on {draft.deck(room)}", f"It comes from {draft.name(room)}.")
    draft.note_start(draft.trainee)


def fight_fire(draft: Draft) -> None:
    room = draft.choose(draft.small_rooms(), _SMALL_ROOM)
    door, name = draft.door(room), draft.name(room)
    draft.title = f"A fire in {name}"
    _post(draft, "firefighter", **draft.outside(room), rooms=[name])
    _ignite(draft, room, "medium", 600)
    draft.add("event", at=0, do="close-door", door=door)
    draft.story.append(f"You are in the fire party, and have been called to a fire in {name}.")
    draft.orders.append("Feel the door, attack the fire while it is small, and shut the door behind you.")
    draft.aim("Feel the door first", "tasks-done", task="feel-door", doors=[door], at_least=1, competence="C5")
    draft.aim("Put the fire out", "fire-power", at_most=0, weight=4)
    draft.aim("Leave the door shut", "doors-shut", doors=[door], at_least=1)


def search_cabins(draft: Draft) -> None:
    small = draft.small_rooms()
    first = draft.choose([room for room in small if room in draft.rooms_of_kind("cabin")] or small, _SMALL_ROOM)
    spaces, passage = draft.layout.spaces, draft.passage(first)
    beside = [room for room in small if draft.passage(room) == passage]
    rooms = sorted(sorted(beside, key=lambda room: spaces[room].floor.distance(spaces[first].floor))[:_MOST_ROOMS])
    draft.reserved.update(rooms)
    draft.title = f"A search of {draft.name(passage)}"
    _post(draft, "cabin-searcher", **draft.outside(rooms[0]), rooms=draft.names(rooms))
    draft.story.append(f"You are to search {', '.join(draft.names(rooms))}.")
    draft.orders.append("Feel each door, and leave a hot one shut. Wake whoever you find, and tag what you search.")
    safe = [int(room) for room in draft.generator.permutation(rooms)]
    if len(rooms) >= _FEWEST_WITH_A_FIRE:
        burning = safe.pop()
        _ignite(draft, burning, "fast", 300)
        draft.add("event", at=0, do="close-door", door=draft.door(burning))
        draft.story.append("Someone has smelt burning there.")
    asleep = draft.names(safe[:2])
    span, booked = " to ".join(dict.fromkeys(draft.names((rooms[0], rooms[-1])))), " and ".join(sorted(asleep))
    draft.note("plot", span, f"Your rooms are {span}.")
    draft.note("detail", f"with {booked} booked", f"The purser's list has passengers in {booked}.")
    draft.add(
        "group", name="sleepers", deck=draft.deck(first), count=len(asleep) + 1, rooms=asleep,
        profile="six-types", pastime="sleep", response=_NEVER, fetching=0,
    )  # fmt: skip
    searched = draft.names(sorted(safe))
    draft.aim("Search and tag every room that is safe to enter", "rooms-searched", rooms=searched, at_least=1, weight=3)
    draft.aim("Declare no occupied room clear", "false-clears", at_most=0, critical=True)
    draft.aim("Get every sleeper to safety", "people-safe", groups=["sleepers"], at_least=1, weight=3)


def guide_passengers(draft: Draft) -> None:
    room = draft.choose(draft.public_rooms(), "room for a crowd")
    if not (ways := [way for way in draft.ways(room) if draft.leads_to_safety(way, room)]):
        ways = draft.ways(room) or draft.refuse(f"way out of {draft.name(room)}")
    way, *others = (draft.layout.openings[way] for way in draft.generator.permutation(ways))
    place = draft.place(room)
    draft.title = f"A crowd in {draft.name(room)}"
    _post(draft, "stair-guide", **place, towards=way.name)
    area = shapely.set_precision(shapely.Point(place["position"]).buffer(_GATHERED, quad_segs=2), 0.01).wkt
    draft.add(
        "group", name="unwilling", deck=place["deck"], count=_PARTY, rooms=[draft.name(room)], area=area,
        profile="six-types", response=_NEVER, fetching=0,
    )  # fmt: skip
    draft.story.append(f"The people in {draft.name(room)} will not believe the alarm until the crew tell them to go.")
    for jammed in [other for other in others if other.kind == OpeningKind.DOOR][:1]:
        draft.add("event", at=0, do="lock-door", door=jammed.name)
        draft.story.append(f"The door {jammed.name} is jammed.")
    draft.orders.append(f"Send everyone by {way.name}.")
    draft.note("plot", f"sent by {way.name}", f"The way out is {way.name}.")
    draft.aim("Give orders that people obey", "orders-obeyed", at_least=_PARTY // 2, weight=2)
    draft.aim("Get nine in ten of them to safety", "people-safe", groups=["unwilling"], at_least=0.9, weight=4)


def hold_post(draft: Draft) -> None:
    guide_passengers(draft)
    rooms = draft.tables["group"][-1]["rooms"]
    draft.title = f"A post in {rooms[0]}"
    draft.orders.append("Hold your post until they have all gone.")
    text = "Be away from your post for at most {limit} seconds"
    draft.aim(text, "time-off-post", rooms=rooms, groups=["unwilling"], at_most=BY_THE_BOT, weight=3)


def keep_searching(draft: Draft) -> None:
    search_cabins(draft)
    rooms = next(aim["rooms"] for aim in draft.tables["objective"] if aim["metric"] == "rooms-searched")
    draft.title += " against the clock"
    draft.orders.append("Lose no time between rooms.")
    draft.aim("Stand idle for at most {limit} seconds", "idle-time", rooms=rooms, at_most=BY_THE_BOT, weight=3)


def count_heads(draft: Draft) -> None:
    layout, stations = draft.layout, draft.layout.ship.muster_stations or draft.refuse("muster station")
    station = stations[draft.generator.integers(len(stations))]
    on_deck = [number for number, room in enumerate(layout.ship.rooms) if room.deck == station.deck]
    hall = max(on_deck, key=lambda room: layout.spaces[room].floor.intersection(station.area).area)
    small = sorted(draft.small_rooms(), key=lambda room: _remoteness(draft, room, hall))
    middle = station.area.centroid
    hidden = draft.choose(small[:4], _SMALL_ROOM)
    draft.title = f"A muster at {station.name}"
    _post(draft, "muster-leader", **draft.place(hall, (middle.x, middle.y)), station=station.name)
    common = {"exit": station.name, "fetching": 0}
    draft.add(
        "group", name="party", deck=draft.deck(hall), count=_PARTY, rooms=[draft.name(hall)],
        profile="six-types", response=[3, 15], **common,
    )  # fmt: skip
    draft.add(
        "group", name="straggler", deck=draft.deck(hidden), count=1, rooms=[draft.name(hidden)],
        profile="six-types", pastime="sleep", response=_NEVER, **common,
    )  # fmt: skip
    groups, home = ["party", "straggler"], draft.name(hidden)
    draft.note("plot", f"with a passenger from {home}", f"A passenger from {home} is on your list.")
    draft.story.append(f"You lead the muster at {station.name}.")
    draft.orders.append("Hand out lifejackets, count heads and report. Find anyone who is missing, and count again.")
    draft.aim("Report the true number", "count-error", at_most=0, weight=3)
    draft.aim("See nine in ten of your people into lifejackets", "lifejackets", groups=groups, at_least=0.9, weight=2)
    draft.aim("Have everyone on your list at the station", "people-safe", groups=groups, at_least=1, critical=True)


def triage(draft: Draft) -> None:
    room = draft.choose(draft.public_rooms(), "room for casualties")
    place = draft.place(room)
    draft.title = f"Casualties in {draft.name(room)}"
    _post(draft, "first-aider", **place, rooms=[draft.name(room)])
    colours = ["red", "yellow", *draft.generator.choice(["green", "yellow", "red", "black"], 3).tolist()]
    names = [f"casualty-{number}" for number in range(1, len(colours) + 1)]
    for name, colour in zip(names, draft.generator.permutation(colours).tolist(), strict=True):
        draft.add("casualty", name=name, **draft.place(room, place["position"], 7.0), triage=colour)
    draft.story.append(f"A violent roll has thrown people down in {draft.name(room)}, and you are the first-aider.")
    draft.orders.append("Examine each casualty, and tag them by START.")
    count, down = len(names), sum(colour != "green" for colour in colours)
    draft.note("plot", f"{down} unable to walk", f"{down} of them cannot walk.")
    draft.aim("Examine every casualty", "tasks-done", task="examine", groups=names, at_least=count, weight=2)
    draft.aim("Give every casualty their START colour", "triage-correct", groups=names, at_least=1, weight=4)


PLOTS: dict[str, Callable[[Draft], None]] = {
    "fight-fire": fight_fire,
    "search-cabins": search_cabins,
    "guide-passengers": guide_passengers,
    "count-heads": count_heads,
    "triage": triage,
    "hold-post": hold_post,
    "keep-searching": keep_searching,
}


def add_alarm_to_raise(draft: Draft) -> None:
    if not draft.has_fire:
        room = draft.choose(draft.small_rooms(), _SMALL_ROOM)
        _ignite(draft, room, "medium", 200)
        draft.add("event", at=0, do="close-door", door=draft.door(room))
        draft.story.append(f"A passenger tells you of a fire in {draft.name(room)}.")
        draft.note("fire", f"with a fire in {draft.name(room)}", f"The fire is in {draft.name(room)}.")
    draft.orders.insert(0, "The bridge does not know, so raise the alarm.")
    draft.aim("Raise the alarm within {limit} seconds", "time-to-alarm", at_most=BY_THE_BOT, weight=3)


def add_ending(draft: Draft, *, timed: bool) -> None:
    if draft.trainee["role"] not in ("passenger", "muster-leader"):
        draft.orders.append("Then report.")
        draft.aim("Report", "tasks-done", task="report", at_least=1, competence="C7")
    if timed:
        draft.aim("Be safe within {limit} seconds of the alarm", "time-to-safety", at_most=BY_THE_BOT, weight=3)
    if draft.trainee["role"] != "muster-leader":
        draft.orders.append("Go to a muster station." if draft.layout.ship.muster_stations else "Go to the open deck.")
    draft.aim("Keep yourself out of harm", "health", at_least=0.8)


def add_crowd(draft: Draft, people: int, *, night: bool) -> None:
    """On each deck in proportion to its floor. They respond sooner than the IMO's, which keeps a lesson short."""
    cabins = draft.rooms_of_kind("cabin") if night else []
    everywhere = range(len(draft.layout.ship.rooms))
    choices = ([room for room in rooms if room not in draft.reserved] for rooms in (cabins, draft.public_rooms()))
    rooms = [room for each in choices for room in each] or [room for room in everywhere if room not in draft.reserved]
    floor, placed, covered = sum(draft.layout.spaces[room].floor.area for room in rooms), 0, 0.0
    for deck in dict.fromkeys(map(draft.deck, rooms)):
        on_deck = [room for room in rooms if draft.deck(room) == deck]
        covered += sum(draft.layout.spaces[room].floor.area for room in on_deck)
        if count := round(people * covered / floor) - placed:
            placed, response = placed + count, [20, 70] if night else [5, 40]
            draft.add(
                "group", name=f"crowd-{deck}", deck=deck, count=count, rooms=draft.names(on_deck),
                profile="six-types", response=response, fetching=0,
            )  # fmt: skip
    if night:
        draft.add("event", at=0, do="night")
    draft.story.insert(0, "It is night." if night else "It is day.")
    draft.note("time", "by night" if night else "by day", draft.story[0])


def _post(draft: Draft, role: str, **keys: object) -> None:
    draft.trainee = {"role": role}
    draft.add("post", role=role, **keys)
    draft.note_start(keys)


def _ignite(draft: Draft, room: int, growth: str, peak_kw: int) -> None:
    draft.has_fire = True
    draft.add("event", at=0, do="fire", **draft.place(room), growth=growth, peak_kw=peak_kw)


def _remoteness(draft: Draft, room: int, other: int) -> tuple[float, float]:
    one, two = draft.layout.spaces[room], draft.layout.spaces[other]
    return abs(one.elevation - two.elevation), one.floor.distance(two.floor)
