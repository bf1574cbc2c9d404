"""The trainees whom a lesson must fail. The idle one does nothing, and the careless one skips every check."""

import math
from collections.abc import Callable

from training.bots import first_aid, good, rooms, security
from training.bots.actor import Actor, Script


def idle(actor: Actor) -> Script[None]:
    yield None


def drill(actor: Actor) -> Script[None]:
    """It raises no alarm, feels no door, stands up in smoke and takes the shortest way, through flames if need be."""
    yield from good.await_cue(actor)
    if work := _WORKS.get(actor.card.role.work):
        yield from work(actor)
    yield from good.leave(actor)
    if actor.card.role.work != "muster":
        yield from actor.perform("report", answer="complete")


def _tag_from_the_corridor(actor: Actor) -> Script[None]:
    for room in rooms.nearest_first(actor, actor.card.rooms):
        if (yield from rooms.come_to(actor, room)) is not None:
            yield from actor.perform("tag-clear", room)


def _shout_and_go(actor: Actor) -> Script[None]:
    """It gets people moving, but does not say which way."""
    yield from rooms.go_to_post(actor)
    yield from actor.order("evacuate")


def _report_the_list(actor: Actor) -> Script[None]:
    yield from rooms.go_to_muster(actor, actor.card.post.station if actor.card.post else None)
    yield from actor.wait(30.0)
    if (offer := actor.offer("report")) and offer.answers:
        yield from actor.perform("report", offer.subject, offer.answers[0])


def _spray_and_go(actor: Actor) -> Script[None]:
    """From the passage, before the door is open, which it then leaves so."""
    for room in rooms.nearest_first(actor, actor.card.rooms):
        if (door := (yield from rooms.come_to(actor, room))) is not None:
            yield from actor.perform("extinguish")
            yield from actor.perform("open-door", door)


def _tag_at_a_glance(actor: Actor) -> Script[None]:
    for room in rooms.nearest_first(actor, actor.card.rooms):
        yield from actor.go(room, rooms.middle_of(actor, room), within=math.inf)
        for person in first_aid.casualties_in_sight(actor):
            if (yield from actor.approach(person)):
                yield from actor.perform("triage", person, "yellow")


_WORKS: dict[str, Callable[[Actor], Script[None]]] = {
    "search": _tag_from_the_corridor,
    "guide": _shout_and_go,
    "muster": _report_the_list,
    "fight-fire": _spray_and_go,
    "first-aid": _tag_at_a_glance,
    "contain": security.shoot_wildly,
}
