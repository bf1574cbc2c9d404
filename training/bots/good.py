"""The good trainee, who follows the role's card from the first cue to the muster station."""

from collections.abc import Callable

from sim.demeanour import Activity
from sim.snapshot import PersonState
from training.bots import first_aid, muster, rooms, search, security
from training.bots.actor import Actor, Script

_REACTION = 2.0  # s after a cue
_PATIENCE, _PATIENCE_SHARE = 120.0, 0.3  # s without a cue, and at most this share of the drill
_MANUAL_PATIENCE = 8.0  # s, where nothing but a person will raise the alarm
_ATTACK_DISTANCE = 2.5  # m
_DISCHARGE = 11.0  # s
_BIGGEST_FOR_A_PASSENGER_KW = 200.0
_ORDER_INTERVAL = 3.0  # s
_QUIET = 20.0  # s with nobody in sight, after which a guide's work is done
_TIME_TO_SIGN_OFF = 60.0  # s before the drill's end


def drill(actor: Actor) -> Script[None]:
    yield from await_cue(actor)
    if actor.card.role.work != "escape":
        yield from _raise_alarm(actor)
    complete = yield from _WORKS[actor.card.role.work](actor)
    yield from _errands(actor)
    yield from sign_off(actor, complete=complete)


def await_cue(actor: Actor) -> Script[None]:
    lookout, card = actor.lookout, actor.card
    patience = _MANUAL_PATIENCE if card.manual_alarm else min(_PATIENCE, _PATIENCE_SHARE * card.time_limit)
    if not (card.manual_alarm and card.role.work == "fight-fire"):  # whom someone has called
        yield from actor.wait(patience, lambda: lookout.snapshot.alarm_time is not None or lookout.senses_danger)
    yield from actor.wait(_REACTION)


def sign_off(actor: Actor, *, complete: bool) -> Script[None]:
    """Crew with work left over are released only by a report from a muster station."""
    answer = "complete" if complete else "incomplete"
    reports = actor.card.role.work != "muster"
    yield from _raise_alarm(actor)
    if reports:
        yield from actor.perform("report", answer=answer)
    yield from leave(actor)
    yield from actor.wait(_REACTION)
    if reports:
        yield from actor.perform("report", answer=answer)


def leave(actor: Actor) -> Script[None]:
    """For a muster station, or for an exit if none can be reached. Ways that were shut are tried again."""
    exits = set(range(len(actor.layout.ship.exits)))
    while not ((yield from rooms.go_to_muster(actor)) or (yield from actor.go_out(exits))):
        yield from actor.wait(10.0)
        actor.lookout.forget_bars()


def _raise_alarm(actor: Actor) -> Script[None]:
    if actor.card.manual_alarm and actor.lookout.snapshot.alarm_time is None:
        yield from actor.perform("raise-alarm")


def _escape(actor: Actor) -> Script[bool]:
    for room, fire in list(actor.lookout.flames.items()):
        if fire.power_kw <= _BIGGEST_FOR_A_PASSENGER_KW:
            yield from _attack(actor, room)
        if len(rooms.doors_of(actor, room)) == 1:
            yield from rooms.shut_behind(actor, room)
    return True


def _fight_fire(actor: Actor) -> Script[bool]:
    lookout, post = actor.lookout, actor.card.post
    if post and not post.rooms and not lookout.flames:
        yield from rooms.go_to_post(actor)
    for room in rooms.nearest_first(actor, sorted({*lookout.flames, *actor.card.rooms})):
        if (yield from rooms.enter(actor, room, despite_fire=True)):
            yield from _attack(actor, room)
            yield from search.clear_out(actor)
            yield from rooms.shut_behind(actor, room)
    return not lookout.flames


def _attack(actor: Actor, room: int) -> Script[None]:
    while actor.carries("extinguisher") and (fire := actor.lookout.flames.get(room)):
        x, y, _ = fire.position
        if not (yield from actor.go(room, (x, y), _ATTACK_DISTANCE)):
            return
        yield from actor.face(x, y)
        if not (yield from actor.perform("extinguish")):
            return
        yield from actor.wait(_DISCHARGE, lambda: room not in actor.lookout.flames)


def _guide(actor: Actor) -> Script[bool]:
    """Calls to the nearest who is not yet on the way, and goes up to those who are too far off to hear."""
    lookout, post = actor.lookout, actor.card.post
    pointing = post.pointing if post else None
    yield from rooms.go_to_post(actor)
    seen_at = actor.time
    while actor.time < min(seen_at + _QUIET, actor.card.time_limit - _TIME_TO_SIGN_OFF):
        people = lookout.snapshot.people
        on_duty = (Activity.GUIDING, Activity.SEARCHING)
        coming = [
            person
            for person in lookout.people_in_sight()
            if people.state[person] <= PersonState.WALKING and people.activity[person] not in on_duty
        ]
        if coming:
            seen_at = actor.time
            if unbidden := [person for person in coming if people.activity[person] != Activity.OBEYING]:
                yield from actor.face(*people.position[unbidden[0], :2].tolist())
                yield from actor.order("evacuate" if pointing is None else "go-that-way", pointing)
        yield from actor.wait(_ORDER_INTERVAL if coming else 1.0)
    return actor.time >= seen_at + _QUIET


def _errands(actor: Actor) -> Script[None]:
    """Whatever the lesson's objectives ask of a named door, and the card's work has left undone."""
    for objective in actor.card.objectives:
        task = "close-door" if objective.metric == "doors-shut" else objective.task
        for door in objective.doors if task else ():
            if not any(deed.done and (deed.task, deed.subject) == (task, door) for deed in actor.deeds):
                yield from _at_door(actor, door, str(task))


def _at_door(actor: Actor, door: int, task: str) -> Script[None]:
    opening, warnings = actor.layout.openings[door], actor.lookout.warnings
    side = next(rooms.nearest_first(actor, (opening.left, opening.right)))
    if actor.lookout.me.place.space in (opening.left, opening.right):
        side = actor.lookout.me.place.space
    if side in warnings.detours:
        side = actor.lookout.beyond(door, side)
    if (yield from rooms.go_to_door(actor, door, side)):
        yield from rooms.shut(actor, door) if task == "close-door" else actor.perform(task, door)


_WORKS: dict[str, Callable[[Actor], Script[bool]]] = {
    "escape": _escape,
    "search": search.sweep,
    "guide": _guide,
    "muster": muster.lead,
    "fight-fire": _fight_fire,
    "first-aid": first_aid.attend,
    "contain": security.contain,
    "attack": security.attack,
}
