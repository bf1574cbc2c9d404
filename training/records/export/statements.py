"""Attempts as xAPI 1.0.3 statements.

A statement's id follows from the attempt or the amendment that it tells of, so every export, from any copy of the
store, gives it the same one. Statements cannot be changed, so an override voids the last result and states another.
No IRI is on a domain that somebody could come to own: they are ADL's, or URNs, or under the reserved `.invalid`.
"""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from training.records.model import Amendment, Attempt, Kind, Standing, standing

Statement = dict[str, Any]

_ADL = "http://adlnet.gov/expapi"
_OURS = "urn:musterdeck:xapi:1"
_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, _OURS)
_VERBS = {True: "passed", False: "failed", None: "attempted"}
_ERASED = {"objectType": "Agent", "account": {"homePage": "https://musterdeck.invalid", "name": "erased"}}


@dataclass(frozen=True)
class Accounts:
    home_page: str  # of the system in which the people's ids are known
    names: Mapping[str, str]  # by id

    def agent(self, person: str | None) -> dict[str, Any]:
        if person is None:
            return _ERASED
        account = {"homePage": self.home_page, "name": person}
        return {"objectType": "Agent", "name": self.names.get(person, person), "account": account}


def statements_of(attempt: Attempt, amendments: Sequence[Amendment], accounts: Accounts) -> Iterator[Statement]:
    """In the order in which they are to be stored. A later amendment only adds to them."""
    result = _result(attempt, standing(attempt, ()), accounts)
    yield result
    for count, each in enumerate(amendments, 1):
        if each.kind == Kind.OVERRIDE:
            yield _about(result, each, _verb("voided", f"{_ADL}/verbs/"), accounts)
            result = _result(attempt, standing(attempt, amendments[:count]), accounts)
            yield result
        elif each.kind == Kind.SIGNATURE:
            remark = {"result": {"response": each.text}} if each.text else {}
            yield _about(result, each, _verb("signed", f"{_OURS}:verb:"), accounts) | remark


def _result(attempt: Attempt, judged: Standing, accounts: Accounts) -> Statement:
    findings: dict[str, object] = {"competences": judged.competences, "critical-errors": list(attempt.critical_errors)}
    if attempt.pass_mark is not None:
        findings["pass-mark"] = attempt.pass_mark
    context = _context(attempt)
    if override := judged.override:
        findings["override"] = {"reason": override.text, "timestamp": _timestamp(override.at)}
        context["instructor"] = accounts.agent(override.author)
    result: dict[str, object] = {"duration": f"PT{attempt.duration:.2f}S", "extensions": _extensions(findings)}
    if judged.passed is not None:
        result["success"] = judged.passed
    if judged.score is not None:
        result["score"] = {"scaled": round(judged.score, 4)}
    return {
        "id": _id("result", override.id if override else attempt.id),
        "actor": accounts.agent(attempt.person),
        "verb": _verb(_VERBS[judged.passed], f"{_ADL}/verbs/"),
        "object": {
            "objectType": "Activity",
            "id": f"{_activity(attempt)}:{quote(attempt.scenario_hash, safe='')}",
            "definition": {"type": f"{_ADL}/activities/simulation", "name": {"und": attempt.title or attempt.scenario}},
        },
        "result": result,
        "context": context,
        "timestamp": _timestamp(attempt.at),
    }


def _context(attempt: Attempt) -> dict[str, object]:
    # The seed is text, as JavaScript would round a long number.
    facts = {
        "attempt": attempt.id,
        "scenario-hash": attempt.scenario_hash,
        "seed": str(attempt.seed),
        "version": attempt.version,
        "role": attempt.role,
        "autopilot": attempt.autopilot,
    }
    return {
        "registration": _id("drill", attempt.drill),
        "platform": "Musterdeck",
        "contextActivities": {"grouping": [{"objectType": "Activity", "id": _activity(attempt)}]},
        "extensions": _extensions(facts),
    }


def _about(result: Statement, amendment: Amendment, verb: object, accounts: Accounts) -> Statement:
    return {
        "id": _id("amendment", amendment.id),
        "actor": accounts.agent(amendment.author),
        "verb": verb,
        "object": {"objectType": "StatementRef", "id": result["id"]},
        "timestamp": _timestamp(amendment.at),
    }


def _activity(attempt: Attempt) -> str:
    return f"{_OURS}:scenario:{quote(attempt.scenario, safe='')}"


def _verb(word: str, vocabulary: str) -> dict[str, object]:
    return {"id": f"{vocabulary}{word}", "display": {"en": word}}


def _extensions(values: Mapping[str, object]) -> dict[str, object]:
    return {f"{_OURS}:extension:{key}": value for key, value in values.items()}


def _id(kind: str, source: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, f"{kind}/{source}"))


def _timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
