"""The commands that list attempts, and sign, override and follow them up."""

from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli.records.existing import open_existing
from vr_app.cli.records.opening import StoreFolder, User
from vr_app.cli.records.printing import print_csv

AttemptId = Annotated[str, typer.Argument(metavar="ATTEMPT", help="An attempt's id, or the start of it.")]
Whose = Annotated[str | None, typer.Option("--for", metavar="ID", help="Only this person's.")]
_By = Annotated[str | None, typer.Option(metavar="ID", help="The instructor. Default: whoever signs in.")]

_COLUMNS = ("attempt", "ended", "id", "name", "scenario", "role", "result", "score", "overridden", "signed_by")


def attempts(
    person: Whose = None,
    unsigned: Annotated[bool, typer.Option("--unsigned", help="Only those that nobody has signed.")] = False,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Print the attempts as CSV, oldest first, with their results as amended."""
    from training.records.history.results import local_time, results

    with open_existing(store, user) as records:
        found, names = results(records, person), records.people.names()
    rows = []
    for result in found:
        attempt, standing = result.attempt, result.standing
        if not (unsigned and standing.signature):
            who = attempt.id, local_time(attempt.at), attempt.person, names[attempt.person]
            how = result.words.lower(), None if standing.score is None else round(standing.score, 4)
            overridden = "yes" if standing.override else "no"
            rows.append((*who, attempt.scenario, attempt.role, *how, overridden, result.signer(names)))
    print_csv(_COLUMNS, rows)


def show(attempt: AttemptId, store: StoreFolder = None, user: User = None) -> None:
    """Print one attempt: its result, its objectives and every amendment."""
    from training.records.history.results import author_of, describe, local_time, result_of

    with open_existing(store, user) as records:
        result, details, names = result_of(records, attempt), records.attempts.details(attempt), records.people.names()
    filed, standing = result.attempt, result.standing
    print(
        f"{filed.id}: {names[filed.person]} ({filed.person}), {filed.title or filed.scenario}, {local_time(filed.at)}"
    )
    print(f"Scenario {filed.scenario}, hash {filed.scenario_hash}, seed {filed.seed}, Musterdeck {filed.version}")
    print(f"Result: {_scored(result.words, standing.score)}")
    if standing.override:
        print(f"Before the override: {_scored(result.first_words, filed.score)}")
    for code, verdict in standing.competences.items():
        print(f"  {code}: {verdict}")
    for error in filed.critical_errors:
        print(f"Critical error: {error}")
    for each in details.objectives:
        whose = "The team's objective" if each.of_the_team else "Objective"
        print(f"{whose} ({each.competence}): {each.text.rstrip('.')}: {each.verdict}. {each.evidence}")
        if each.measure:
            print(f"  {each.measure}")
    for amendment in result.amendments:
        print(f"{local_time(amendment.at)}, {author_of(amendment, names)}. {describe(amendment)}")
    if not standing.signature:
        print("Not signed")


def sign(
    attempt_ids: Annotated[list[str], typer.Argument(metavar="ATTEMPT...", help="Their ids, or the starts of them.")],
    remark: Annotated[str, typer.Option(metavar="TEXT", help="Kept with the signature.")] = "",
    by: _By = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Sign results as they stand: all of them, or none."""
    from training.records import signing

    with open_existing(store, user) as records, records.writing():
        signatures = [signing.sign(records, each, by or user, remark) for each in attempt_ids]
    for signature in signatures:
        print(f"{signature.attempt}: signed by {signature.author}.")


def override(
    attempt: AttemptId,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why the program's result does not stand.")],
    passed: Annotated[bool | None, typer.Option("--passed/--not-passed", help="The result.")] = None,
    score: Annotated[str | None, typer.Option(metavar="SHARE", help="Such as 0.85 or 85%.")] = None,
    competence: Annotated[
        list[str] | None, typer.Option(metavar="CODE=VERDICT", help="Such as C2=met or C5=not-met. May be repeated.")
    ] = None,
    by: _By = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Put another result beside the program's, with a reason. What is left out stands."""
    from training.records import signing
    from training.records.history.results import describe

    share, verdicts = None if score is None else signing.parse_score(score), dict(map(_pair, competence or ()))
    with open_existing(store, user) as records:
        new = signing.override(records, attempt, reason, by or user, passed=passed, score=share, competences=verdicts)
    print(f"{new.attempt}: {describe(new)}")


def action(
    attempt: AttemptId,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What is to be done.")],
    owner: Annotated[str, typer.Option(metavar="WHO", help="Who sees to it.")] = "",
    due: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="By when.")] = None,
    by: _By = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Add a corrective action to an attempt, and so to its drill's log entry."""
    from training.records import signing
    from training.records.history.results import describe

    day = None if due is None else signing.parse_day(due)
    with open_existing(store, user) as records:
        new = signing.add_action(records, attempt, text, by or user, owner=owner, due=day)
    print(f"{new.attempt}: {describe(new)}")


def _pair(typed: str) -> tuple[str, str]:
    code, equals, verdict = typed.partition("=")
    if not equals:
        raise InputError(f'--competence must be CODE=VERDICT, such as C2=met, not "{typed}".')
    return code, verdict


def _scored(words: str, score: float | None) -> str:
    return words if score is None else f"{words}, {score:.0%}"
