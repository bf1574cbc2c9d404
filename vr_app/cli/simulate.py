"""`musterdeck simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from vr_app.cli.terminal import INTERRUPTED, ScenarioName, Seed, load_and_warn, progress_bar, tell, tell_if_moved


def simulate(
    scenario: ScenarioName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    seed: Seed = None,
    trajectories: Annotated[bool, typer.Option("--trajectories", help="Also write trajectories.txt.")] = False,
) -> None:
    """Run the passengers alone, as fast as possible and with no graphics."""
    from files.output import make_room
    from sim.results import RESULT_FILES, describe, run_with_trajectories, write_results
    from sim.world import World

    loaded = load_and_warn(scenario, seed)
    interrupted = False
    with World(loaded) as world:
        tell_if_moved(make_room(out, RESULT_FILES))
        try:
            with progress_bar("Simulating") as progress:
                if trajectories:
                    run_with_trajectories(world, out, progress)
                else:
                    world.run(progress=progress)
        except KeyboardInterrupt:
            interrupted = True
        print(describe(write_results(world, out)))
    tell(f"{'Interrupted. The results so far' if interrupted else 'The results'} are in {out}.")
    if interrupted:
        raise typer.Exit(INTERRUPTED)
