"""`lesson`: makes lessons to order."""

from pathlib import Path
from typing import Annotated

import typer

from files.output import make_room, write_text
from vr_app.cli.records.existing import open_existing
from vr_app.cli.records.opening import StoreFolder, User
from vr_app.cli.terminal import progress_bar, tell, tell_if_moved

app = typer.Typer(help="Make lessons to order.", no_args_is_help=True, rich_markup_mode=None)

_OBJECTIVES = (
    "escape, raise-alarm, fight-fire, search-cabins, guide-passengers, count-heads, triage, hold-post or "
    "keep-searching."
)


@app.command()
def generate(
    objectives: Annotated[
        list[str], typer.Argument(metavar="OBJECTIVE...", help=_OBJECTIVES, default_factory=list, show_default=False)
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the scenario files.")],
    ship: Annotated[str, typer.Option("--ship", metavar="SHIP", help="A path or a shipped name.")] = "islander",
    people: Annotated[int, typer.Option(metavar="N", help="The size of the crowd.")] = 60,
    night: Annotated[bool | None, typer.Option("--night/--day", help="Default: by the seed.")] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many lessons, at least.")] = 2,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other lessons.")] = 1,
    trainee: Annotated[
        str | None, typer.Option("--for", metavar="ID", help="Add objectives for this trainee's weakest competences.")
    ] = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Write scenarios with briefs for these learning objectives, each proved winnable by a scripted trainee."""
    from training import generator

    if trainee is not None:
        objectives = [*objectives, *_proposed(trainee, max(count - len(objectives), 1), store, user)]
    make_room(out, ())  # so that a place that cannot be written is refused before the work
    with progress_bar("Drafting and proving lessons") as progress:
        lessons = generator.generate(objectives, generator.Choices(ship, people, night, count), seed, progress)
    tell_if_moved(make_room(out, (f"{lesson.name}.toml" for lesson in lessons)))
    for lesson in lessons:
        write_text(path := out / f"{lesson.name}.toml", lesson.text)
        print(f"{path}: {lesson.title}\n{lesson.brief}\n")


def _proposed(trainee: str, most: int, store: Path | None, user: str | None) -> list[str]:
    from training.records.history.progress import progress_of
    from training.records.history.proposals import propose

    with open_existing(store, user) as records:
        proposals = propose(progress_of(records, trainee), most)
    for proposal in proposals:
        tell(f"Proposed: {proposal.objective}, as {proposal.reason}.")
    return [proposal.objective for proposal in proposals]
