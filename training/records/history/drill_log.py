"""A drill's entry for the ship's or the school's log, to print and sign."""

from pathlib import Path

from files.report import write_report
from training.records.history.results import SHORT_ID, author_of, describe, local_time, result_of
from training.records.model import NOT_MET, Kind, now
from training.records.store import Store

_ACTION_ROWS = 3  # at least; those left over are for the pen


def write_drill_log(store: Store, attempt: str, path: Path) -> None:
    """Of the drill that this attempt was part of, with each of its team whom the user may see."""
    with store.database.reading():
        drill = store.attempts.get(attempt)
        team = [result_of(store, each.id) for each in store.attempts.of_drill(drill.drill)]
        details = {each.attempt.id: store.attempts.details(each.attempt.id) for each in team}
        names = store.people.names()
    shortfalls: list[tuple[str, str, bool]] = []  # whose, what, and whether it is a critical error
    for result in team:
        name = names[result.attempt.person]
        shortfalls += [(name, error, True) for error in result.attempt.critical_errors]
        shortfalls += [
            ("The team" if each.of_the_team else name, f"{each.text.rstrip('.')}: not met. {each.evidence}", False)
            for each in details[result.attempt.id].objectives
            if each.verdict == NOT_MET
        ]
    amendments = sorted(
        ((each, names[result.attempt.person]) for result in team for each in result.amendments),
        key=lambda pair: pair[0].at,
    )
    actions = [(each, name) for each, name in amendments if each.kind == Kind.ACTION]
    write_report(
        path,
        Path(__file__).with_name("drill-log.html"),
        title=f"Drill log: {drill.title or drill.scenario}",
        drill=drill,
        ended=f"{local_time(drill.at)} (UTC{drill.at.astimezone():%z})",
        duration="{} min {} s".format(*divmod(round(max(each.attempt.duration for each in team)), 60)),
        details=details[drill.id],
        team=team,
        names=names,
        shortfalls=[each for each in dict.fromkeys(shortfalls) if each[2] or (*each[:2], True) not in shortfalls],
        judgements=[(each, name) for each, name in amendments if each.kind != Kind.ACTION],
        actions=actions,
        blank_rows=max(_ACTION_ROWS - len(actions), 0),
        written=local_time(now()),
        short_id=SHORT_ID,
        author_of=author_of,
        describe=describe,
        local_time=local_time,
    )
