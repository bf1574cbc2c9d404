"""Attempts as they stand after their amendments, and the words for them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from training.records.model import Amendment, Attempt, Kind, Standing, standing
from training.records.store import Store

SHORT_ID = 8  # characters: as a rule, enough to name an attempt


class Result(NamedTuple):
    attempt: Attempt
    standing: Standing
    amendments: Sequence[Amendment]  # oldest first

    @property
    def words(self) -> str:
        """Such as "Passed"."""
        return outcome(self.standing.passed, scored=self.attempt.scored)

    @property
    def first_words(self) -> str:
        """As the program judged it."""
        return outcome(self.attempt.passed, scored=self.attempt.scored)

    @property
    def actions(self) -> list[Amendment]:
        return [each for each in self.amendments if each.kind == Kind.ACTION]

    def signer(self, names: Mapping[str, str]) -> str:
        """Empty if the result is not signed."""
        return author_of(self.standing.signature, names) if self.standing.signature else ""


def results(store: Store, person: str | None = None) -> list[Result]:
    """This person's, or all that the user may see, oldest first."""
    with store.database.reading():
        attempts, amendments = store.attempts.all(person), store.attempts.all_amendments(person)
    return [_result(attempt, amendments.get(attempt.id, ())) for attempt in attempts]


def result_of(store: Store, attempt: str) -> Result:
    return _result(store.attempts.get(attempt), store.attempts.amendments(attempt))


def outcome(passed: bool | None, *, scored: bool = True) -> str:
    if passed is None:
        return "Not decided" if scored else "Not scored"
    return "Passed" if passed else "Not passed"


def author_of(amendment: Amendment, names: Mapping[str, str]) -> str:
    return "(erased)" if amendment.author is None else names.get(amendment.author, amendment.author)


def describe(amendment: Amendment) -> str:
    """Without its author and its time."""
    if amendment.kind == Kind.SIGNATURE:
        return f"Signed: {amendment.text}" if amendment.text else "Signed"
    text = amendment.text or "(erased)"
    if amendment.kind == Kind.ACTION:
        terms = filter(None, (amendment.owner, f"by {amendment.due}" if amendment.due else ""))
        return f"Corrective action ({held}): {text}" if (held := ", ".join(terms)) else f"Corrective action: {text}"
    changes = [f"{code} {verdict}" for code, verdict in amendment.competences.items()]
    if amendment.score is not None:
        changes.insert(0, f"score {amendment.score:.0%}")
    if amendment.passed is not None:
        changes.insert(0, outcome(amendment.passed).lower())
    return f"Overridden ({', '.join(changes)}): {text}"


def local_time(moment: datetime) -> str:
    """To the minute, in this computer's time zone."""
    return moment.astimezone().isoformat(" ", "minutes")[:16]


def _result(attempt: Attempt, amendments: Sequence[Amendment]) -> Result:
    return Result(attempt, standing(attempt, amendments), amendments)
