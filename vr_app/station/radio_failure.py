"""The part of the Intervene tab that fails the radio, and brings it back."""

from collections import Counter

from sim.commands import FailRadio
from sim.ship.layout import Layout
from vr_app.station import fields
from vr_app.station.station import Spot, Station
from vr_app.station.toolkit import imgui

_EXTENTS = {"ship": "the whole ship", "deck": "a deck", "room": "a room"}
_MOST_NAMED = 4


def describe_radio(layout: Layout, dead: tuple[int, ...]) -> str:
    if not dead:
        return "The radio works everywhere."
    if len(dead) == len(layout.spaces):
        return "No radio works."
    alive = Counter(layout.spaces[room].deck for room in set(range(len(layout.ship.rooms))) - set(dead))
    silent = [layout.spaces[space] for space in dead]
    decks = sorted({space.deck for space in silent if not alive[space.deck]})
    names = [layout.ship.decks[deck].name for deck in decks]
    names += [space.name for space in silent if alive[space.deck] and not (decks and space.flight)]
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"No radio in: {', '.join(names[:_MOST_NAMED])}{more}."


class RadioFailure:
    def __init__(self) -> None:
        self._extent = "ship"

    def draw(self, station: Station) -> None:
        if (session := station.session) is None:
            return
        imgui.text_wrapped(describe_radio(session.scenario.layout, session.snapshot.radio_dead))
        self._extent = extent = fields.choice("Area", self._extent, _EXTENTS)
        if not (pressed := fields.buttons("Fail the radio", "Restore the radio")):
            return
        failed, name = pressed.startswith("Fail"), pressed.lower()

        def command(at: Spot) -> FailRadio:
            return FailRadio(failed, decks=(at.deck,)) if extent == "deck" else FailRadio(failed, rooms=(at.room,))

        if extent == "ship":
            station.send(FailRadio(failed), f"The radio is {'failed' if failed else 'restored'}.", name)
        else:
            station.send_at(f"Click the {extent} in which to {name}", name, command)
