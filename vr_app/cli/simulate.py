from pathlib import Path
from typing import Annotated

import typer

from vr_app.cli.terminal import ScenarioName, Seed, progress_bar, tell, tell_if_moved

_INTERRUPTED = 130


def simulate(
    scenario: ScenarioName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    seed: Seed = None,
    trajectories: Annotated[bool, typer.Option("--trajectories", help="Also write trajectories.txt.")] = False,
) -> None:
    """Run the passengers alone, as fast as possible and with no graphics."""
    from files.output import make_room
    from sim.check import reading_warnings
    from sim.results import RESULT_FILES, describe, run_with_trajectories, write_results
    from sim.scenario.file import load_scenario
    from sim.world import World

    loaded = load_scenario(scenario, seed)
    for warning in reading_warnings(loaded):
        tell(f"Warning: {warning}")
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
        raise typer.Exit(_INTERRUPTED)
