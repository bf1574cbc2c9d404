"""What an instructor adds to an attempt: a signature, an override or a corrective action.

`by` is the instructor's id. It may be left out by whoever is signed in.
"""

import math
from collections.abc import Mapping
from datetime import date

from files.errors import InputError, suggest
from sim.scenario.competences import COMPETENCES
from training.records.model import MET, NOT_MET, NOT_OBSERVED, Amendment, Kind, standing
from training.records.store import Store

VERDICTS = (MET, NOT_MET, NOT_OBSERVED)

_LONGEST = 2000  # characters


def sign(store: Store, attempt: str, by: str | None = None, remark: str = "") -> Amendment:
    """Signs the result as it stands. Signing it again with nothing new to say gives the earlier signature."""
    with store.writing():
        new = Amendment(attempt=attempt, kind=Kind.SIGNATURE, author=_author(store, by), text=_text(remark, "remark"))
        last = standing(store.attempts.get(attempt), store.attempts.amendments(attempt)).signature
        if last and (last.kind, last.author) == (new.kind, new.author) and new.text in ("", last.text):
            return last
        return store.attempts.amend(new)


def override(
    store: Store,
    attempt: str,
    reason: str,
    by: str | None = None,
    *,
    passed: bool | None = None,
    score: float | None = None,
    competences: Mapping[str, str] | None = None,
) -> Amendment:
    """What is left out stands. The author answers for the result, so an override signs it too."""
    verdicts = {_code(code): _verdict(verdict) for code, verdict in (competences or {}).items()}
    if passed is None and score is None and not verdicts:
        raise InputError("The override changes nothing. Give a result, a score or a competence's verdict.")
    if score is not None and not 0 <= score <= 1:
        raise InputError(f"The score must be from 0 to 1, such as 0.85 or 85%, not {score:g}.")
    author, text = _author(store, by), _text(reason, "reason")
    return store.attempts.amend(
        Amendment(
            attempt=attempt, kind=Kind.OVERRIDE, author=author, text=text,
            passed=passed, score=score, competences=verdicts,
        )
    )  # fmt: skip


def add_action(
    store: Store, attempt: str, text: str, by: str | None = None, *, owner: str = "", due: date | None = None
) -> Amendment:
    """`owner` is free text, such as a rank."""
    author, text, owner = _author(store, by), _text(text, "action"), _text(owner, "owner")
    return store.attempts.amend(
        Amendment(attempt=attempt, kind=Kind.ACTION, author=author, text=text, owner=owner, due=due)
    )


def parse_score(text: str) -> float:
    """From "0.85", "0,85" or "85%"."""
    number = text.strip().replace(",", ".")
    try:
        score = float(number[:-1]) / 100 if number.endswith("%") else float(number)
    except ValueError:
        score = math.nan
    if not 0 <= score <= 1:
        raise InputError(f'The score must be from 0 to 1, such as 0.85 or 85%, not "{text}".')
    return score


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f'The date must be YEAR-MONTH-DAY, such as 2030-01-31, not "{text}".') from None


def _author(store: Store, by: str | None) -> str:
    store.access.require_instructor("sign or amend a result")
    if by:
        return store.people.get(by).id
    if user := store.access.user:
        return user.id
    raise InputError("Nobody is signed in, so say which instructor this is, with --by ID.")


def _text(text: str, what: str) -> str:
    if len(text := text.strip()) > _LONGEST:
        raise InputError(f"The {what} is longer than {_LONGEST:,} characters. Shorten it.")
    return text


def _code(typed: str) -> str:
    for code in COMPETENCES:
        if code.casefold() == typed.strip().casefold():
            return code
    raise InputError(f'There is no competence "{typed}". {suggest(typed, COMPETENCES)}')


def _verdict(typed: str) -> str:
    verdict = " ".join(typed.casefold().replace("-", " ").replace("_", " ").split())
    if verdict not in VERDICTS:
        raise InputError(f'A competence is "met", "not-met" or "not-observed", and cannot be "{typed}".')
    return verdict
