"""`shot`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.terminal import (
    QualityChoice,
    ScenarioName,
    check_seconds,
    parse_point,
    progress_bar,
    tell,
    tell_if_moved,
)

if TYPE_CHECKING:
    from render.scene import Pose, Scene
    from sim.scenario.model import NamedView, Scenario

_LARGEST_SIDE = 4096


def shot(
    scenario: ScenarioName,
    out: Annotated[Path, typer.Option(metavar="FILE.png", help="The picture to write.")],
    time: Annotated[float | None, typer.Option(metavar="S", help="The moment; by default the view's, or 0.")] = None,
    eye: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="Where the camera is.")] = None,
    look: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="The point that it looks at.")] = None,
    view: Annotated[str | None, typer.Option(metavar="NAME", help="A view stored in the scenario.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    quality: Annotated[QualityChoice, typer.Option(case_sensitive=False, help="As in a drill.")] = QualityChoice.HIGH,
) -> None:
    """Take one picture. With neither --eye nor --view, it is the trainee's starting view."""
    from files.output import replacing, set_aside
    from render.offscreen import Offscreen
    from render.renderer import Renderer
    from render.scene import Pose
    from sim.scenario.file import load_scenario
    from vr_app.stills import photograph

    width, height = parse_size(size)
    if out.suffix.lower() != ".png" or out.is_dir():
        raise InputError(f"{out}: --out must be a file whose name ends in .png.")
    if view is not None and (eye is not None or look is not None):
        raise InputError("give either --view, or --eye and --look, not both.")
    pose = _parse_pose(eye, look)
    loaded = load_scenario(scenario)
    lighting = None
    if view is not None:
        named = _find_view(loaded, view)
        lighting = named.lighting
        pose, time = Pose.looking(named.eye, named.look), named.time if time is None else time
    check_seconds(time or 0.0, "--time")
    with Offscreen(width, height) as screen:
        scene, pose = _play(loaded, time or 0.0, pose, lighting)
        if loaded.layout.space_at(*pose.position) is None:
            tell("The eye is in no room, so the ship is shown from outside. Seen from above, it has no roof.")
        renderer = Renderer(screen.ctx, loaded.layout, quality.value)
        picture = photograph(screen, renderer, scene, pose)
    with replacing(out) as scratch:
        picture.save(scratch)
        tell_if_moved(set_aside(out))
    tell(f"The picture is in {out}.")


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX]\s*(\d{1,9})\s*", text)
    if match is None or not all(1 <= int(side) <= _LARGEST_SIDE for side in match.groups()):
        raise InputError(
            f'--size must be a width and a height from 1 to {_LARGEST_SIDE}, as in 1280x720, not "{text}".'
        )
    return int(match[1]), int(match[2])


def _parse_pose(eye: str | None, look: str | None) -> "Pose | None":
    from render.scene import Pose

    if eye is None and look is None:
        return None
    if eye is None or look is None:
        raise InputError("--eye and --look go together. Give both, as in --eye 2,5,1.7 --look 9,5,1.5.")
    start, end = parse_point(eye, "--eye"), parse_point(look, "--look")
    if start == end:
        raise InputError("--look is the same point as --eye. Give the point that the eye looks at.")
    return Pose.looking(start, end)


def _find_view(scenario: "Scenario", name: str) -> "NamedView":
    views = {view.name: view for view in scenario.views}
    if name not in views:
        mend = f"Choose from {', '.join(views)}." if views else "Add a [[view]] to it, or give --eye and --look."
        raise InputError(f'{scenario.source}: has no view named "{name}". {mend}')
    return views[name]


def _play(scenario: "Scenario", time: float, pose: "Pose | None", lighting: str | None) -> "tuple[Scene, Pose]":
    """The scene at this time, in this lighting if one is given. Without a pose, a trainee comes aboard to give one."""
    from render.scene import Pose
    from sim.avatar import STANDING_EYE_HEIGHT
    from sim.world import World
    from vr_app.start_up import showing_compilation
    from vr_app.stills import snapshot_at, still_scene

    if time > scenario.time_limit:
        time = scenario.time_limit
        tell(f"The scenario ends at {time:g} s, so the picture shows that moment.")
    with showing_compilation():
        world = World(scenario, avatars=int(pose is None))
    with world, progress_bar("Simulating") as progress:
        if pose is None:
            trainee = world.snapshot().avatars[0]
            _, x, y, z = trainee.place
            pose = Pose.facing((x, y, z + STANDING_EYE_HEIGHT), trainee.heading, 0.0)
        snapshot = snapshot_at(world, time, progress)
    return still_scene(scenario, snapshot, lighting), pose
