"""The history page: one file that holds its facts as JSON, and draws a screenful at a time, so it opens at once."""

import heapq
from collections.abc import Mapping
from pathlib import Path

import msgspec

from files.report import write_report
from sim.scenario.competences import COMPETENCES
from training.records.history.progress import RECENT, Progress, everyones_progress, progress_of, refresher_days
from training.records.history.proposals import propose
from training.records.history.results import SHORT_ID, Result, author_of, describe, local_time
from training.records.model import now
from training.records.store import Store

_IN_DETAIL = 200  # the latest attempts, whose objectives are on the page too


def write_history(store: Store, path: Path, person: str | None = None) -> None:
    """Of this person, or of all whom the user may see."""
    with store.database.reading():
        everyone = everyones_progress(store) if person is None else [progress_of(store, person)]
        names, days = store.people.names(), refresher_days(store)
        attempts = [result.attempt for each in everyone for result in each.results]
        latest = heapq.nlargest(_IN_DETAIL, attempts, key=lambda attempt: attempt.at)
        objectives = {attempt.id: store.attempts.details(attempt.id).objectives for attempt in latest}
    facts = {
        "competences": COMPETENCES,
        "recent": RECENT,
        "people": [_person(each, names, objectives) for each in everyone],
    }
    write_report(
        path,
        Path(__file__).with_name("history.html"),
        title="Training history",
        written=local_time(now()),
        days=days,
        recent=RECENT,
        in_detail=_IN_DETAIL,
        competences=COMPETENCES,
        # Inside a script element only "<" can end the data early, and in JSON it stands only within strings.
        facts=msgspec.json.encode(facts).decode().replace("<", "\\u003c"),
    )


def _person(progress: Progress, names: Mapping[str, str], objectives: Mapping[str, object]) -> dict[str, object]:
    person, due = progress.person, progress.due
    return {
        "id": person.id,
        "name": person.name,
        "due": due.reason,
        "dueFrom": due.day,
        "lastPass": due.last_pass,
        "proposals": propose(progress),
        "attempts": [_attempt(result, names, objectives.get(result.attempt.id)) for result in progress.results],
    }


def _attempt(result: Result, names: Mapping[str, str], objectives: object) -> tuple[object, ...]:
    """In the order in which `history.js` unpacks it."""
    attempt, standing = result.attempt, result.standing
    return (
        *(attempt.id[:SHORT_ID], local_time(attempt.at), attempt.title or attempt.scenario, attempt.role),
        *(result.words, standing.score, standing.competences, result.signer(names)),
        (result.first_words, attempt.score) if standing.override else None,
        *(attempt.scenario_hash[:12], str(attempt.seed), attempt.version, round(attempt.duration)),
        attempt.critical_errors,
        [f"{local_time(each.at)}, {author_of(each, names)}. {describe(each)}" for each in result.amendments],
        objectives,
    )
