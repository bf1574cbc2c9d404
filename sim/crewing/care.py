"""Tasks on a person: rousing, helping along, a lifejacket, and triage."""

from collections.abc import Callable

from files.toml import fold
from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Cue, Motive, Want
from sim.behaviour.stage import Stage
from sim.crewing.casualties import Casualties
from sim.crewing.member import Member, Outcome, Suggestion, Task, refusal
from sim.crewing.site import Site
from sim.crowd.person import DEAD, MUSTERED, WAITING, WALKING
from sim.crowd.waypoints import NONE
from sim.demeanour import Activity, Physical, Stance
from sim.scenario.posts import TRIAGE_COLOURS
from sim.snapshot import TriageTag
from sim.strides import WALK_SPEED

_GETTING_UP = 2.0  # s; assumed
_ON_THE_ARM = 0.8  # m
_LEAST_PACE = 0.3  # the share of a helper's speed that is left beside the slowest


class Care:
    def __init__(self, site: Site, stage: Stage, casualties: Casualties) -> None:
        self._site, self._people, self._minds, self._casualties = site, stage.people, stage.minds, casualties
        self._wishes, near = stage.wishes, site.people_within_reach
        self.tasks = {
            "rouse": Task(near, self._suggest_rousing, self._rouse),
            "assist": Task(near, self._suggest_helping, self._assist),
            "let-go": Task(_person_helped, self._labelled(1, "Let go of the {}"), self._let_go),
            "hand-lifejacket": Task(near, self._suggest_lifejacket, self._hand_lifejacket),
            "examine": Task(near, self._suggest_examining, self._examine),
            "triage": Task(near, self._suggest_triage, self._triage),
        }

    def lead_on(self, member: Member) -> None:
        """Whoever is being helped keeps by the member, and takes the last steps to safety alone."""
        if (person := member.notes.helping) is None:
            return
        site, helper, wishes = self._site, self._people[member.index], self._wishes[:, Motive.HELP.value]
        if self._people["state"][person] > WALKING or helper["state"] == DEAD:
            self._let_go(member, person, None)
            return
        self._wishes["want"][person, Motive.ORDER.value] = Want.NOTHING.value
        if helper["state"] > WALKING:
            wish(wishes, person, Want.GOAL, Activity.HELPED, int(helper["goal"]))
        elif stations := site.stations_within(member, 0.0):
            wish(wishes, person, Want.GOAL, Activity.HELPED, site.goal_of(stations[0]))
        else:
            wish(wishes, person, Want.PERSON, Activity.HELPED, member.index, reach=_ON_THE_ARM)
        wishes["pace"][person] = 1.0

    def release(self, member: Member) -> None:
        if member.notes.helping is not None:
            self._let_go(member, member.notes.helping, None)

    def pace(self, member: Member) -> float:
        """The share of their speed that is left to someone who is helping another along."""
        if member.notes.helping is None:
            return 1.0
        helped = self._people[member.notes.helping]
        return min(max(float(helped["flat_speed"] * helped["pace"]) / WALK_SPEED, _LEAST_PACE), 1.0)

    def is_hurt(self, person: int) -> bool:
        return bool(self._minds["physical"][person] != Physical.INITIAL or self._people["state"][person] == DEAD)

    def _labelled(self, urgency: int, label: str) -> Callable[[Member, int], Suggestion]:
        return lambda _, person: Suggestion(urgency, label.format(self._site.describe(person)))

    def _set_off(self, person: int, delay: float) -> None:
        mind = self._minds[person]
        if self._people["state"][person] == WAITING and self._site.time + delay < mind["start_at"]:
            mind["cue"], mind["start_at"] = Cue.ORDER, self._site.time + delay

    def _suggest_rousing(self, member: Member, person: int) -> Suggestion | None:
        mind = self._minds[person]
        stirring = mind["cue"] == Cue.ORDER and mind["start_at"] <= self._site.time + _GETTING_UP
        if self._people["state"][person] != WAITING or stirring or person in self._casualties.lying:
            return None
        if mind["activity"] == Activity.SLEEPING:
            return Suggestion(7, f"Wake the {self._site.describe(person)}")
        return Suggestion(5, f"Tell the {self._site.describe(person)} to go")

    def _rouse(self, member: Member, person: int, answer: str | None) -> Outcome:
        who, state = self._site.describe(person), self._people["state"][person]
        if state == DEAD or person in self._casualties.lying:
            return refusal(f"The {who} {'does not stir' if state == DEAD else 'cannot get up'}")
        if state != WAITING:
            return refusal(f"The {who} is up already")
        self._set_off(person, _GETTING_UP)
        return Outcome(f"The {who} gets up{', but needs help to walk' if self._minds['needs_help'][person] else ''}")

    def _suggest_helping(self, member: Member, person: int) -> Suggestion | None:
        mind, kind = self._minds[person], self._site.describe(person)
        if member.notes.helping is not None or self._people["state"][person] > WALKING or mind["partner"] != NONE:
            return None
        waits = mind["activity"] in (Activity.AWAITING, Activity.FROZEN)
        if mind["needs_help"] or waits or self.is_hurt(person):
            return Suggestion(6, f"Help the {kind} along")
        return Suggestion(2, f"Take the {kind} with you") if kind in ("girl", "boy") else None

    def _assist(self, member: Member, person: int, answer: str | None) -> Outcome:
        who, state = self._site.describe(person), self._people["state"][person]
        if member.notes.helping is not None:
            return refusal("You can help only one person at a time")
        if state > WALKING:
            return refusal(f"The {who} is {'safe here' if state == MUSTERED else 'beyond help'}")
        if self._minds["partner"][person] != NONE:
            return refusal(f"Someone is with the {who} already")
        member.notes.helping, self._minds["partner"][person] = person, member.index
        self._set_off(person, 0.0)
        self._minds["stance"][person] = Stance.STANDING
        return Outcome(f"The {who} comes with you. Go to a muster station")

    def _let_go(self, member: Member, person: int, answer: str | None) -> Outcome:
        member.notes.helping, self._minds["partner"][person] = None, NONE
        self._wishes["want"][person, Motive.HELP.value] = Want.NOTHING.value
        return Outcome(f"You let go of the {self._site.describe(person)}")

    def _suggest_lifejacket(self, member: Member, person: int) -> Suggestion | None:
        if self._minds["lifejacket"][person] or self._minds["is_crew"][person] or self._people["state"][person] == DEAD:
            return None
        return Suggestion(6, f"Hand the {self._site.describe(person)} a lifejacket")

    def _hand_lifejacket(self, member: Member, person: int, answer: str | None) -> Outcome:
        who = self._site.describe(person)
        if self._people["state"][person] == DEAD:
            return refusal(f"The {who} does not stir")
        if self._minds["lifejacket"][person]:
            return refusal(f"The {who} has a lifejacket")
        self._minds["lifejacket"][person] = True
        return Outcome(f"The {who} puts on a lifejacket")

    def _suggest_examining(self, member: Member, person: int) -> Suggestion | None:
        if not self.is_hurt(person):
            return None
        return Suggestion(2 if person in member.notes.examined else 8, f"Examine the {self._site.describe(person)}")

    def _examine(self, member: Member, person: int, answer: str | None) -> Outcome:
        member.notes.examined.add(person)
        return Outcome(str(self._casualties.signs(person)))

    def _suggest_triage(self, member: Member, person: int) -> Suggestion | None:
        if not self.is_hurt(person):
            return None
        urgency = 1 if person in self._site.tags.people else 9 if person in member.notes.examined else 7
        return Suggestion(urgency, f"Tag the {self._site.describe(person)}", TRIAGE_COLOURS)

    def _triage(self, member: Member, person: int, answer: str | None) -> Outcome:
        """Those who are tagged green are sent on their way, if they can walk."""
        if (colour := fold(answer or "")) not in TRIAGE_COLOURS:
            return refusal("Choose green, yellow, red or black")
        self._site.tags.people[person] = TriageTag[colour.upper()]
        if colour == "green" and person not in self._casualties.lying:
            self._set_off(person, _GETTING_UP)
        truth = self._casualties.signs(person).colour
        return Outcome(f"The {self._site.describe(person)} is tagged {colour}", colour, truth)


def _person_helped(member: Member) -> list[int]:
    return [] if member.notes.helping is None else [member.notes.helping]
