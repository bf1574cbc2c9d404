"""What pours into a room. Each particle's path is laid once, inside its space, and the shader moves it along."""

import math
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from render import finishes
from render.finishes import Finish
from render.hull import loft, oval
from render.mesh import Mesh, Vectors
from render.programs import Programs
from render.props import Prop, Scatter, upright
from render.reach import clearance, reach
from render.shaders import Resources, compile_program, refill
from render.sight import Sight
from sim.ship.layout import Layout, Space
from sim.snapshot import Plume


class _Spray(NamedTuple):
    particles: int
    seconds: float  # that a particle takes
    spread: float  # m about the aim, at the end
    radii: tuple[float, float]  # m, at the start and at the end
    paint: tuple[float, float, float, float]  # linear colour, and opacity
    falling: bool = False  # as drops, which are solid and gather speed


_SPRAYS = {
    "smoke": (_Spray(90, 4.0, 0.5, (0.08, 0.5), (0.05, 0.049, 0.047, 0.7)),),
    "gas": (
        _Spray(60, 1.8, 0.35, (0.02, 0.35), (0.55, 0.7, 0.12, 0.16)),
        _Spray(22, 7.0, 1.3, (0.1, 0.7), (0.5, 0.62, 0.14, 0.09)),
    ),
    "sprinkler": (
        _Spray(700, 0.8, 2.2, (0.003, 0.005), (0.75, 0.87, 1.0, 0.75), falling=True),
        _Spray(24, 1.6, 1.5, (0.08, 0.6), (0.75, 0.85, 0.95, 0.07)),
    ),
    "extinguisher": (_Spray(70, 0.6, 0.35, (0.02, 0.4), (1.0, 1.0, 1.0, 0.5)),),
}
# The colour, radius and height of what stands on the floor under a plume, which leaves by its top.
_VESSELS = {"smoke": (0x70747A, 0.11, 0.25), "gas": (0xD8B020, 0.11, 0.95)}
_IDLE_THROW = 1.8  # m, of a jet that is aimed at nothing
_MOST_PLUMES = 16  # in one view
_REACH = 6.0  # m from its source, within which all of a plume lies

# The fourth numbers of `start` and `end` are radii. `motion` is the phase, trips a second, whether falling, the space.
_PARTICLE = np.dtype([("start", "4f4"), ("end", "4f4"), ("paint", "4f4"), ("motion", "4f4")])


class Plumes:
    def __init__(self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors) -> None:
        self._layout, self._origin = layout, origin
        self._resources = Resources()
        keep = self._resources.keep
        self._buffer = keep(ctx.buffer(reserve=_PARTICLE.itemsize, dynamic=True))
        program = keep(compile_program(ctx, "particle", "particle"))
        self._array = keep(
            ctx.vertex_array(program, [(self._buffer, "4f 4f 4f 4f/i", "start", "end", "paint", "motion")])
        )
        self._vessels = {
            kind: Scatter(keep(Prop(ctx, programs, _vessel_shape(*vessel))), 1.2) for kind, vessel in _VESSELS.items()
        }
        self._plumes: tuple[Plume, ...] = ()
        self._paths: dict[Plume, NDArray[np.void]] = {}
        self._sources, self._spaces = np.zeros((0, 3)), np.zeros(0, np.int32)

    def prepare(self, plumes: tuple[Plume, ...]) -> None:
        if plumes == self._plumes:
            return
        self._plumes = plumes
        self._paths = {plume: self._paths[plume] for plume in plumes if plume in self._paths}
        self._sources = np.reshape([plume.position for plume in plumes], (-1, 3)) - self._origin
        self._spaces = np.array([plume.space for plume in plumes], np.int32)
        for kind, vessels in self._vessels.items():
            vessels.place([self._stand(plume) for plume in plumes if plume.kind == kind])

    def draw_vessels(self, sight: Sight) -> None:
        for vessels in self._vessels.values():
            vessels.draw(sight)

    def draw_particles(self, sight: Sight, framebuffer: moderngl.Framebuffer) -> None:
        """They need blending. Drops keep their depth, so that the smoke before them ends there; puffs cannot."""
        if not self._plumes:
            return
        nearest, _ = sight.ranked(self._sources, self._spaces, 0.0, _REACH)
        paths = [self._paths_of(self._plumes[index]) for index in nearest[:_MOST_PLUMES][::-1].tolist()]
        particles = np.concatenate([np.zeros(0, _PARTICLE), *paths])
        for drops in (True, False):
            if len(shown := particles[particles["motion"][:, 2] == drops]):
                framebuffer.depth_mask = drops
                refill(self._buffer, shown)
                self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(shown))
        framebuffer.depth_mask = True

    def release(self) -> None:
        self._resources.release()

    def _stand(self, plume: Plume) -> NDArray[np.void]:
        x, y, _ = plume.position
        foot = np.array([(x, y, float(self._layout.spaces[plume.space].floor_z(x, y)))]) - self._origin
        return upright(foot, np.zeros(1), np.array([plume.space], np.int32))

    def _paths_of(self, plume: Plume) -> NDArray[np.void]:
        if plume not in self._paths:
            self._paths[plume] = self._lay(plume)
        return self._paths[plume]

    def _lay(self, plume: Plume) -> NDArray[np.void]:
        space = self._layout.spaces[plume.space]
        start, aim = _course(plume, space)
        parts = []
        for spray in _SPRAYS[plume.kind]:
            turns, shares, lifts = np.random.default_rng(spray.particles).random((3, spray.particles))
            scatter = np.column_stack([np.cos(math.tau * turns), np.sin(math.tau * turns), 2 * lifts - 1])
            scatter[:, 2] *= plume.kind != "sprinkler"
            ends = _within(space, start, aim + spray.spread * np.sqrt(shares)[:, None] * scatter, spray.radii[1])
            rows = np.zeros(spray.particles, _PARTICLE)
            rows["start"] = *(start - self._origin), min(spray.radii[0], clearance(space, start[None, :2])[0])
            rows["end"][:, :3] = ends - self._origin
            rows["end"][:, 3] = np.minimum(spray.radii[1], clearance(space, ends[:, :2]))
            rows["paint"], rows["motion"] = spray.paint, (0, 1 / spray.seconds, spray.falling, plume.space)
            rows["motion"][:, 0] = np.arange(spray.particles) / spray.particles
            parts.append(rows)
        return np.concatenate(parts)


def _course(plume: Plume, space: Space) -> tuple[Vectors, Vectors]:
    """Where the plume starts, and the middle of where it ends."""
    x, y, z = plume.position
    floor = float(space.floor_z(x, y))
    start = np.array([x, y, floor + _VESSELS[plume.kind][2] if plume.kind in _VESSELS else z])
    if plume.towards is not None:
        return start, np.array(plume.towards)
    if plume.kind in ("smoke", "sprinkler"):
        return start, np.array([x, y, floor + space.height * (plume.kind == "smoke")])
    headings = np.arange(8) * math.tau / 8
    clearest = headings[reach(space, (x, y), headings).argmax()]
    return start, start + _IDLE_THROW * np.array([math.cos(clearest), math.sin(clearest), 0.1])


def _within(space: Space, start: Vectors, ends: Vectors, radius: float) -> Vectors:
    """The ends, drawn back from the walls, the floor and the deckhead."""
    steps = ends[:, :2] - start[:2]
    room = reach(space, start[:2], np.arctan2(steps[:, 1], steps[:, 0]))
    shares = np.maximum(room - radius, room / 2) / np.maximum(np.hypot(*steps.T), 1e-9)
    spots = start[:2] + steps * np.minimum(shares, 1)[:, None]
    floor = space.floor_z(*spots.T)
    return np.column_stack([spots, ends[:, 2].clip(floor + radius / 2, floor + space.height - radius / 2)])


def _vessel_shape(colour: int, radius: float, height: float) -> NDArray[np.void]:
    mesh, shoulder = Mesh(), height - 0.06 - radius
    dome = [(radius * math.cos(angle), shoulder + radius * math.sin(angle)) for angle in (0.0, 0.45, 0.9, 1.35)]
    for profile, finish in (
        ([(radius + 0.004, -0.05), (radius + 0.004, 0.05), (radius, 0.05)], finishes.SKIRTING),
        ([(radius, 0.05), (radius, shoulder - 0.01), *dome], Finish(colour)),
        ([(0.025, height - 0.07), (0.018, height)], finishes.ALUMINIUM),
        ([(0.0, height), (0.045, height), (0.045, height + 0.015), (0.0, height + 0.015)], finishes.SKIRTING),
    ):
        loft(mesh, [oval(2 * across, 2 * across, z) for across, z in profile], finish)
    return mesh.vertices()
