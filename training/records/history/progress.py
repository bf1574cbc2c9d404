"""Each person's progress per competence, and who is due a drill. Results count as amended, signed or not."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from files.errors import InputError
from training.records.history.results import Result, results
from training.records.model import MET, NOT_OBSERVED, Person, Role
from training.records.store import Store

RECENT = 5  # observations, by which a competence is strong or weak
USUAL_REFRESHER_DAYS = 30  # SOLAS III/19 has each of the crew at a drill every month

_REFRESHER, _LONGEST_REFRESHER_DAYS = "refresher-days", 3660


class Due(NamedTuple):
    is_due: bool
    day: date | None  # from which they are due; None if they have never passed
    reason: str  # empty unless they are due
    last_pass: date | None


class Progress(NamedTuple):
    person: Person
    results: Sequence[Result]  # oldest first
    due: Due

    @property
    def observations(self) -> dict[str, list[bool]]:
        """For each competence that was ever observed: whether it was met each time, oldest first."""
        found: dict[str, list[bool]] = {}
        for result in self.results:
            for code, verdict in result.standing.competences.items():
                if verdict != NOT_OBSERVED:
                    found.setdefault(code, []).append(verdict == MET)
        return found


def progress_of(store: Store, person: str, today: date | None = None) -> Progress:
    own = results(store, person)
    return Progress(store.people.get(person), own, _due(own, refresher_days(store), today or date.today()))


def everyones_progress(store: Store, today: date | None = None) -> list[Progress]:
    """Of those whom the user may see, but for instructors who never drilled. Those who are due come first."""
    with store.database.reading():
        people, everything, days = store.people.all(), results(store), refresher_days(store)
    today = today or date.today()
    by_person: dict[str, list[Result]] = {person.id: [] for person in people}
    for result in everything:
        by_person[result.attempt.person].append(result)
    found = [
        Progress(person, own, _due(own, days, today))
        for person in people
        if (own := by_person[person.id]) or person.role == Role.TRAINEE
    ]
    return sorted(found, key=lambda each: (not each.due.is_due, each.due.day or date.min, each.person.name.casefold()))


def refresher_days(store: Store) -> int:
    return int(store.setting(_REFRESHER) or USUAL_REFRESHER_DAYS)


def set_refresher_days(store: Store, days: int) -> None:
    if not 1 <= days <= _LONGEST_REFRESHER_DAYS:
        raise InputError(f"The refresher interval must be from 1 to {_LONGEST_REFRESHER_DAYS:,} days, not {days}.")
    store.set_setting(_REFRESHER, str(days))


def _due(own: Iterable[Result], days: int, today: date) -> Due:
    """A drill that was not scored or not decided counts neither way."""
    decided = [result for result in own if result.standing.passed is not None]
    last_pass = next((_day(result) for result in reversed(decided) if result.standing.passed), None)
    if last_pass is None:
        return Due(True, None, "no pass yet", None)
    refresher = last_pass + timedelta(days)
    if not decided[-1].standing.passed:
        return Due(True, min(refresher, _day(decided[-1])), "last attempt not passed", last_pass)
    return Due(refresher <= today, refresher, "refresher" if refresher <= today else "", last_pass)


def _day(result: Result) -> date:
    return result.attempt.at.astimezone().date()
