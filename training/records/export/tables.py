"""The records as tables for a spreadsheet. Columns keep their names and order, and new ones come last."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from files.output import write_csv
from training.records.model import Amendment, Attempt, standing
from training.records.store import Store

_Row = Sequence[object]


class Table(StrEnum):
    ATTEMPTS = "attempts"
    OBJECTIVES = "objectives"
    AMENDMENTS = "amendments"


# Of every table. They are named here, and not taken from the lessons, so that the columns cannot shift.
_LEADING = ("attempt", "id", "name", "ended", "scenario")
_COMPETENCES = ("C1", "C2", "C3", "C4", "C5", "C6", "C7", "triage")
_COLUMNS = {
    Table.ATTEMPTS: (
        *("lesson", "role", "duration_s", "result", "score", "pass_mark", "critical_errors", "signed_by", "signed_at"),
        *("override_reason", "program_result", "program_score", "drill", "scenario_hash", "seed", "version"),
        *_COMPETENCES,
    ),
    Table.OBJECTIVES: ("objective", "competence", "verdict", "metric", "value", "weight", "critical", "of_the_team"),
    Table.AMENDMENTS: ("kind", "by", "at", "text", "result", "score", "competences", "owner", "due"),
}
_RESULTS = {True: "passed", False: "not passed", None: None}


def write_table(
    store: Store, path: Path, table: Table = Table.ATTEMPTS, person: str | None = None, excel: bool = False
) -> int:
    """Of this person, or of all whom the user may see. Counts the rows. Excel knows UTF-8 only by a leading mark."""
    with store.database.reading():
        names, amendments = store.people.names(), store.attempts.all_amendments(person)
        rows = [
            (each.id, each.person, names[each.person], _moment(each.at), each.scenario, *row)
            for each in store.attempts.all(person)
            for row in _rows(store, table, each, amendments.get(each.id, ()), names)
        ]
    write_csv(path, (*_LEADING, *_COLUMNS[table]), rows, "utf-8-sig" if excel else "utf-8")
    return len(rows)


def _rows(
    store: Store, table: Table, attempt: Attempt, amendments: Sequence[Amendment], names: Mapping[str, str]
) -> Iterator[_Row]:
    if table == Table.ATTEMPTS:
        yield _attempt(attempt, amendments, names)
    elif table == Table.AMENDMENTS:
        yield from (_amendment(each, names) for each in amendments)
    else:
        for each in store.attempts.details(attempt.id).objectives:
            flags = ("yes" if flag else "no" for flag in (each.critical, each.of_the_team))
            yield each.text, each.competence, each.verdict, each.metric, _rounded(each.value), each.weight, *flags


def _attempt(attempt: Attempt, amendments: Sequence[Amendment], names: Mapping[str, str]) -> _Row:
    judged, otherwise = standing(attempt, amendments), "not decided" if attempt.scored else "not scored"
    signature, override = judged.signature, judged.override
    return (
        *(attempt.title, attempt.role, _rounded(attempt.duration)),
        *(_RESULTS[judged.passed] or otherwise, _rounded(judged.score), attempt.pass_mark),
        " ".join(attempt.critical_errors),
        *((_author(signature, names), _moment(signature.at)) if signature else (None, None)),
        *(override.text if override else None, _RESULTS[attempt.passed] or otherwise, _rounded(attempt.score)),
        *(attempt.drill, attempt.scenario_hash, attempt.seed, attempt.version),
        *map(judged.competences.get, _COMPETENCES),
    )


def _amendment(each: Amendment, names: Mapping[str, str]) -> _Row:
    verdicts = ", ".join(f"{code} {verdict}" for code, verdict in each.competences.items())
    return (
        *(each.kind.value, _author(each, names), _moment(each.at), each.text),
        *(_RESULTS[each.passed], _rounded(each.score), verdicts, each.owner, each.due),
    )


def _author(amendment: Amendment, names: Mapping[str, str]) -> str:
    return "(erased)" if amendment.author is None else f"{names[amendment.author]} ({amendment.author})"


def _moment(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
