"""A stretch of a recording as a film, drawn with no screen."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from files.errors import InputError
from files.output import replacing, set_aside
from files.toml import Names
from render.offscreen import Offscreen
from render.renderer import Renderer
from render.scene import Pose, Scene, View, flat_frustum
from sim.hazard.shown import ShownSmoke
from sim.ship.layout import OUTSIDE
from sim.ship.walls import Place
from training.recording import Recording, ReplayFeed
from vr_app.cli.terminal import tell, tell_if_moved
from vr_app.company.names import first_aboard, name_tags
from vr_app.incident_marks import IncidentMarks
from vr_app.reel import open_reel
from vr_app.sound.player import Sound, Track
from vr_app.sound.voice import Ear
from vr_app.station.cameras import Cameras, Shot
from vr_app.voice.replay import recorded_hearing

PICTURES_PER_SECOND = 20

_SHOTS = {"eyes": Shot.EYES, "follow": Shot.FOLLOW, "above": Shot.FLY}


@dataclass(frozen=True)
class Cut:
    start: float
    until: float
    speed: float
    camera: str | None  # a key of _SHOTS or a named view; None for the eyes, or from above where there was no trainee
    size: tuple[int, int]
    quality: str
    whom: int | None = None  # the avatar whose eyes or back it is; None for the first who is aboard


def export_film(recording: Recording, cut: Cut, path: Path, progress: Callable[[float], None]) -> None:
    scenario, layout = recording.scenario, recording.scenario.layout
    cameras, fixed = _set_up(recording, cut.camera)
    feed, step = ReplayFeed(recording, paced=False), cut.speed / PICTURES_PER_SECOND
    sound = Sound(recorded_hearing(feed) if cut.speed == 1 else None)
    feed.seek(cut.start)
    incident = IncidentMarks(scenario)
    whom = 0
    pictures = math.floor((cut.until - cut.start) / step + 1e-6) + 1
    with replacing(path) as scratch:
        with contextlib.ExitStack() as stack:
            screen = stack.enter_context(Offscreen(*cut.size))
            smoke = stack.enter_context(ShownSmoke(layout, scenario.videos))
            renderer = Renderer(screen.ctx, layout, cut.quality)
            track = Track(stack, sound, layout, tell)
            reel = stack.enter_context(open_reel(scratch, cut.size, PICTURES_PER_SECOND, track))
            for number in range(pictures):
                reading = feed.read()
                whom = first_aboard(reading.latest, whom) if cut.whom is None else cut.whom
                pose, figures = cameras.look(reading, step, whom)
                pose = fixed or pose
                view = View(pose, flat_frustum(*cut.size), screen.framebuffer, (0, 0, *cut.size))
                tags = name_tags(reading.latest, figures, pose.position.tolist())
                tags += incident.panels(reading, pose.position)
                bodies = tuple(figures.values())
                renderer.draw(Scene(reading, smoke.at(reading, wait=True), tags, cameras.hands, bodies), [view])
                sound.hear(reading, _ear(recording, pose))
                reel.add(screen.read())
                feed.advance(step)
                progress((number + 1) / pictures)
        tell_if_moved(set_aside(path))


def find_trainee(recording: Recording, name: str) -> int:
    """The number of their avatar."""
    avatars = recording.around(recording.duration)[1].avatars
    numbers = [number for number, avatar in enumerate(avatars) if avatar.name]
    if not numbers:
        raise InputError(f"{recording.folder}: nobody in this drill has a name. Leave out --trainee.")
    names = Names("trainee", (avatars[number].name for number in numbers))
    if (index := names.find(name)) is None:
        raise InputError(f"--trainee: {names.complain(name)}")
    return numbers[index]


def _set_up(recording: Recording, camera: str | None) -> tuple[Cameras, Pose | None]:
    """The second is the pose of a named view."""
    views, cameras = recording.scenario.views, Cameras(recording.scenario, has_trainee=bool(recording.avatars))
    if camera is None:
        return cameras, None
    names = Names("camera", (*_SHOTS, *(view.name for view in views if view.name not in _SHOTS)))
    if (index := names.find(camera)) is None:
        raise InputError(f"--camera: {names.complain(camera)}")
    name = names.names[index]
    cameras.shot = _SHOTS.get(name, Shot.FLY)
    if cameras.shot != Shot.FLY and not recording.avatars:
        raise InputError(f"{recording.folder}: the drill had no trainee. Use --camera above, or a named view.")
    return cameras, next((Pose.looking(view.eye, view.look) for view in views if view.name == name), None)


def _ear(recording: Recording, pose: Pose) -> Ear:
    layout, (x, y, z) = recording.scenario.layout, pose.position.tolist()
    space = layout.space_at(x, y, z)
    place = Place(OUTSIDE, x, y, z) if space is None else Place(space, x, y, float(layout.spaces[space].floor_z(x, y)))
    return Ear(place, (x, y, z), pose.axes)
