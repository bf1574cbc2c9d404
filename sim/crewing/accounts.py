"""Counting heads, reporting, and whether a member still has work to do."""

import numpy as np
from numpy.typing import NDArray

from files.toml import fold
from sim.crewing.casualties import Casualties
from sim.crewing.member import Member, Outcome, Suggestion, Task, refusal
from sim.crewing.site import STATION_REACH, Site
from sim.crowd.person import ABSENT, DEAD, EXITED, MUSTERED, WAITING, WALKING
from sim.crowd.waypoints import ANY_GOAL, NONE
from sim.snapshot import RoomTag

REPORTS = ("complete", "incomplete")

_MOST_NAMED = 3  # of the missing
_LONGEST_COUNT = 6  # digits


class Accounts:
    def __init__(self, site: Site, casualties: Casualties) -> None:
        self._site, self._casualties = site, casualties
        self._last_seen = np.where(site.people["state"] == ABSENT, NONE, site.people["space"])
        self._decks = np.array([space.deck for space in site.layout.spaces])
        self.tasks = {
            "count-heads": Task(self._stations, self._suggest_count, self._count_heads),
            "report": Task(self._reported_on, self._suggest_report, self._report),
        }

    def is_on_duty(self, member: Member) -> bool:
        notes = member.notes
        if not member.role.is_crew or notes.has_handed_over:
            return False
        must_report = "report" in member.role.tasks and (member.role.work == "muster" or not notes.has_reported)
        return must_report or self.has_work_left(member)

    def has_work_left(self, member: Member) -> bool:
        site = self._site
        match member.role.work:
            case "search":
                return any(room not in site.tags.rooms for room in member.rooms)
            case "fight-fire":
                return any(fire.space in member.rooms or not member.rooms for fire in site.fires)
            case "first-aid":
                return site.threat_remains() or bool(self.untagged(member))
            case "contain":
                return site.threat_remains() or ("triage" in member.role.tasks and bool(self.untagged(member)))
            case "attack":
                return True
            case "muster":
                coming = self._missing(self._station_of(member)) & (site.people["state"] != DEAD)
            case _:
                return bool(self._on_the_deck(member).any())
        coming[self._casualties.lying] = False
        return bool(coming.any())

    def untagged(self, member: Member) -> list[int]:
        """The casualties who lie or wait in the member's rooms, or anywhere if the post names none."""
        people, rooms = self._site.people, member.rooms
        return [
            index
            for index in self._casualties.rows
            if index not in self._site.tags.people
            and people["state"][index] not in (MUSTERED, EXITED)
            and (people["space"][index] in rooms or not rooms)
        ]

    def present(self, station: int) -> NDArray[np.bool_]:
        site = self._site
        here = (site.people["state"] == MUSTERED) & (site.people["goal"] == site.goal_of(station))
        return np.asarray(site.passengers() & here)

    def _missing(self, station: int) -> NDArray[np.bool_]:
        """Those who are safe nowhere, and have been given no other station. The stations compare lists by radio."""
        site = self._site
        missing = site.passengers() & ~np.isin(site.people["state"], (MUSTERED, EXITED))
        if site.stage is not None:
            missing &= np.isin(site.stage.minds["assigned"][: len(missing)], (ANY_GOAL, site.goal_of(station)))
        return np.asarray(missing)

    def _stations(self, member: Member) -> list[int]:
        return self._site.stations_within(member, STATION_REACH)

    def _station_of(self, member: Member) -> int:
        if member.post and member.post.station is not None:
            return member.post.station
        return next(iter(self._stations(member)), NONE)

    def _suggest_count(self, member: Member, station: int) -> Suggestion:
        return Suggestion(4, f"Count heads at {self._site.layout.ship.muster_stations[station].name}")

    def _count_heads(self, member: Member, station: int, answer: str | None) -> Outcome:
        site, missing = self._site, np.flatnonzero(self._missing(station)).tolist()
        heads = member.notes.counted = int(self.present(station).sum())
        text = f"{heads} here, of {heads + len(missing)} on the list"
        if 0 < len(missing) <= _MOST_NAMED:
            text += ". Missing: " + "; ".join(
                f"{site.describe(person)}, last seen in {self._where_last_seen(person)}" for person in missing
            )
        return Outcome(text, str(heads) if answer is None else answer.strip(), str(heads))

    def _where_last_seen(self, person: int) -> str:
        """Where they were at the start, if they were aboard."""
        space = self._last_seen[person]
        return str(self._site.layout.spaces[self._site.people["space"][person] if space == NONE else space].name)

    def _reported_on(self, member: Member) -> list[int]:
        return [self._station_of(member) if member.role.work == "muster" else NONE]

    def _believed_count(self, member: Member, station: int) -> int:
        """Whoever has not counted can only go by the list."""
        counted = member.notes.counted
        return int((self.present(station) | self._missing(station)).sum()) if counted is None else counted

    def _suggest_report(self, member: Member, station: int) -> Suggestion:
        if station == NONE:
            at_a_station = not member.notes.has_handed_over and self._site.stations_within(member, 0.0)
            return Suggestion(7 if at_a_station else 2, "Report on your work", REPORTS)
        count = self._believed_count(member, station)
        counts = (count, count + 1, count - 1, count + 2, count - 2)
        return Suggestion(3, "Report how many are here", tuple(str(each) for each in counts if each >= 0))

    def _report(self, member: Member, station: int, answer: str | None) -> Outcome:
        if self._site.radio_dead[self._site.where(member)[0]]:
            return refusal("Your radio is dead here")
        outcome = self._report_work(member, answer) if station == NONE else self._report_count(member, station, answer)
        member.notes.has_reported |= outcome.done
        return outcome

    def _report_count(self, member: Member, station: int, answer: str | None) -> Outcome:
        """A count that is made while people are still to come has to be made again."""
        claimed = str(self._believed_count(member, station)) if answer is None else answer.strip()
        if not claimed.isdecimal() or len(claimed) > _LONGEST_COUNT:
            return refusal("Give the number of passengers who are here")
        member.notes.has_handed_over = not self.has_work_left(member)
        heads = int(self.present(station).sum())
        return Outcome(f"The bridge has your count of {int(claimed)}", str(int(claimed)), str(heads))

    def _report_work(self, member: Member, answer: str | None) -> Outcome:
        site, unfinished = self._site, self.has_work_left(member)
        searched = member.rooms if member.role.work == "search" else ()
        known = unfinished or any(site.tags.rooms.get(room) == RoomTag.OCCUPIED for room in searched)
        if (claimed := REPORTS[known] if answer is None else fold(answer)) not in REPORTS:
            return refusal("Report complete or incomplete")
        member.notes.has_handed_over |= claimed == "incomplete" or bool(site.stations_within(member, 0.0))
        truth = REPORTS[unfinished or any(site.is_occupied(room) for room in searched)]
        if member.role.work == "guide" and unfinished and not self._awaited_at_post(member):
            truth = claimed  # those still on the deck may be coming or may have passed, and a guide cannot see which
        return Outcome(f"The bridge has your report: {claimed}", claimed, truth)

    def _awaited_at_post(self, member: Member) -> bool:
        """Whether anyone on a guide's deck has yet to set off, or is still in the post's room."""
        people = self._site.people
        in_hand = (people["state"] == WAITING) | (people["space"] == self._post_room(member))
        return bool((self._on_the_deck(member) & in_hand).any())

    def _on_the_deck(self, member: Member) -> NDArray[np.bool_]:
        """The passengers on the post's deck who can walk and are not yet safe."""
        site = self._site
        on_deck = self._decks[site.people["space"]] == self._decks[self._post_room(member)]
        coming = np.asarray(site.passengers() & (site.people["state"] <= WALKING) & on_deck)
        coming[self._casualties.lying] = False
        return coming

    def _post_room(self, member: Member) -> int:
        return member.post.place.space if member.post else self._site.where(member)[0]
