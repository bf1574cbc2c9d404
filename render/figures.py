"""Draws the people: one call for each level of detail, and one for their shadows."""

import itertools
from bisect import bisect_left
from collections.abc import Sequence
from typing import cast

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.body import Bodies, Part, load_bodies
from render.gait import FRAMES, INSTANCE, MEMORY, STAIR, Moment, Tables, animate
from render.limbs import LIVE_CLIPS, Limbs
from render.mesh import Vectors
from render.programs import Programs
from render.quality import Quality
from render.scene import Hand, Scene, ShownBody
from render.shaders import UNITS, Resources, compile_program, refill
from render.sight import Sight
from render.stairs import riser_count
from render.tables import table_texture
from render.wardrobe import VARIANTS, wardrobe
from sim.crowd.population import PERSON_TYPES
from sim.demeanour import Stance
from sim.ship.layout import Layout
from sim.snapshot import People, PersonState

MOST_TRIANGLES = 290_000  # in one view, with the shadows
_RANGES = 0.4, 0.9, 3.0  # to which each finer level is used, as shares of the quality's detail range
_MIDDLE, _REACH = 0.7, 1.15  # m from a figure's feet up to its middle, and from there, standing or lying
_VERTEX = "3f 3f 3f 1f 1f", "bones", "weights", "chart", "part", "leg"
_INSTANCE = "4f 4f 4f 4f 2f/i", "stance", "clips", "state", "looks", "stair"
_TYPES = {kind.name: index for index, kind in enumerate(PERSON_TYPES)}


class Troupe:
    """The figures of one list of people, whose motion it remembers from frame to frame."""

    def __init__(self, layout: Layout, origin: Vectors) -> None:
        self._tables = Tables(load_bodies().clips, wardrobe()[0], _stairs(layout, origin), origin)
        self._time = 0.0
        self._given: tuple[People, People] | None = None
        self._resize(0)

    def move(
        self, previous: People, latest: People, blend: float, time: float, seen: NDArray[np.bool_] | None = None
    ) -> None:
        """Only those in the spaces that are `seen`, if that is given."""
        if len(latest.state) != len(self.instances):
            self._resize(len(latest.state))
        if len(previous.state) != len(latest.state):
            previous = latest
        moment, self._time = Moment(float(time), time - self._time, float(blend)), time
        if not (self._given and self._given[0] is previous and self._given[1] is latest):
            self._given = _read_only(previous), _read_only(latest)
        seen = np.ones(len(self._tables.stairs), np.bool_) if seen is None else seen
        animate(*self._given, moment, seen, self._tables, self._memories, self.instances, self._feet)
        self._spaces = latest.space

    def in_sight(self, sight: Sight) -> tuple[NDArray[np.float32], Vectors]:
        """The instances that can be seen, as plain rows with the nearest first, and how far off they are."""
        numbers, distances = sight.ranked(self._feet, self._spaces, _MIDDLE, _REACH)
        return self._rows.take(numbers, axis=0), distances

    def _resize(self, count: int) -> None:
        self.instances, self._memories = np.zeros(count, INSTANCE), np.zeros(count, MEMORY)
        self._rows = self.instances.view(np.float32).reshape(-1, INSTANCE.itemsize // 4)
        self._feet, self._spaces = np.full((count, 3), np.nan), np.zeros(count, np.int32)


class Figures:
    def __init__(
        self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors, quality: Quality
    ) -> None:
        bodies = load_bodies()
        self._ranges, self._triangles = [share * quality.detail_range for share in _RANGES], bodies.triangles.tolist()
        self._passengers, self._trainees = Troupe(layout, origin), Troupe(layout, origin)
        self._resources = Resources()
        keep = self._resources.keep
        self._textures = {UNITS[name]: keep(texture) for name, texture in _textures(ctx, bodies).items()}
        self._limbs = Limbs(cast(moderngl.Texture, self._textures[UNITS["motions"]]), origin)
        self.hands: tuple[Hand, ...] = ()  # of the trainees who are near, for `Belongings` to draw
        vertices = keep(ctx.buffer(bodies.vertices))
        constants = {"DRESSED": 1, "VERTICES": len(bodies.vertices), "PARTS": len(Part), "FRAMES": FRAMES}
        constants["COARSEST"] = int(bodies.faces[-bodies.triangles[-1] :].min())
        self._levels = []
        for faces in np.split(bodies.faces, np.cumsum(bodies.triangles)[:-1]):
            instances = keep(ctx.buffer(reserve=INSTANCE.itemsize, dynamic=True))
            content, indices = [(vertices, *_VERTEX), (instances, *_INSTANCE)], keep(ctx.buffer(faces))
            self._levels.append((keep(programs.drawing("figure", "surface", content, indices, **constants)), instances))
        self._shaded, self._drawn = keep(ctx.buffer(reserve=INSTANCE.itemsize, dynamic=True)), 0
        program = keep(compile_program(ctx, "shadow", "shadow"))
        self._shadows = keep(ctx.vertex_array(program, [(self._shaded, "4f 4x4 4f 6x4/i", "stance", "state")]))

    def prepare(self, scene: Scene, seen: NDArray[np.bool_], eye: Vectors) -> None:
        reading = scene.reading
        self._passengers.move(reading.previous.people, reading.latest.people, reading.blend, reading.time, seen)
        if scene.bodies or len(self._trainees.instances):
            trainees = _as_people(bodies := _seated(scene.bodies))
            self._trainees.move(trainees, trainees, 1.0, reading.time, seen)
            self.hands = self._limbs.pose(self._trainees.instances, bodies, eye)
        for unit, texture in self._textures.items():
            texture.use(unit)

    def draw(self, sight: Sight) -> None:
        rows, distances = self._passengers.in_sight(sight)
        if len(self._trainees.instances):
            own_rows, own_distances = self._trainees.in_sight(sight)
            distances = np.concatenate([distances, own_distances])
            rows, distances = np.concatenate([rows, own_rows])[distances.argsort()], np.sort(distances)
        ends = _share_out([*(bisect_left(distances, limit) for limit in self._ranges), len(rows)], self._triangles)
        rows, self._drawn = rows[: ends[-1]], ends[-1]
        if not self._drawn:
            return
        refill(self._shaded, rows)
        for (drawing, instances), start, end in zip(self._levels, [0, *ends], ends, strict=False):
            if end > start:
                refill(instances, rows[start:end])
                drawing.render(instances=end - start)

    def draw_shadows(self) -> None:
        """Of those last drawn. It needs blending."""
        if self._drawn:
            self._shadows.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=self._drawn)

    def release(self) -> None:
        self._resources.release()


def _share_out(wanted: list[int], triangles: list[int]) -> list[int]:
    """Where each level ends among the figures, nearest first, when it cannot end as late as is wanted.

    Everyone is drawn before anyone is drawn finely. Each finer level may then spend a share of what is left.
    """
    end = min(wanted[-1], MOST_TRIANGLES // (triangles[-1] + 2))
    ends, spare = [end], MOST_TRIANGLES - end * (triangles[-1] + 2)
    for level in reversed(range(len(triangles) - 1)):
        dearer = triangles[level] - triangles[level + 1]
        end = min(end, wanted[level], spare // (level + 1) // dearer)
        spare -= end * dearer
        ends.insert(0, end)
    return ends


def _read_only(people: People) -> People:
    """As a snapshot's arrays are, so that the kernel is compiled once."""
    if not any(array.flags.writeable for array in people):
        return people
    views = [array.view() for array in people]
    for view in views:
        view.flags.writeable = False
    return People._make(views)


def _seated(bodies: Sequence[ShownBody]) -> list[tuple[int, ShownBody]]:
    """Each with a row of its own. A row picks a look, so nobody's changes as others come and go."""
    rows: dict[int, ShownBody] = {}
    for body in sorted(bodies, key=lambda body: body.look):
        rows[next(row for row in itertools.count(body.look % VARIANTS, VARIANTS) if row not in rows)] = body
    return list(rows.items())


def _as_people(bodies: Sequence[tuple[int, ShownBody]]) -> People:
    count = VARIANTS * (1 + max((row for row, _ in bodies), default=-1) // VARIANTS)
    position, space = np.zeros((count, 3)), np.zeros(count, np.int32)
    motion, (state, kind, stance, calm) = np.zeros((3, count), np.float32), np.zeros((4, count), np.uint8)
    for row, body in bodies:
        position[row], space[row] = body.place[1:], body.place.space
        motion[:, row], kind[row] = (body.heading, body.speed, body.walked), _TYPES[body.person_type]
        state[row] = PersonState.DEAD if body.fallen else PersonState.WALKING
        stance[row] = Stance.CRAWLING if body.crawling else Stance.STANDING
    heading, speed, walked = motion
    return People(position, heading, speed, walked, state, space, kind, stance, calm, calm, calm, calm.astype(np.bool_))


def _stairs(layout: Layout, origin: Vectors) -> NDArray[np.void]:
    """The last row is for the open air."""
    rows = np.zeros(len(layout.spaces) + 1, STAIR)
    for index, space in enumerate(layout.spaces):
        if flight := space.flight:
            way, count = (np.mean(flight.head, axis=0) - np.mean(flight.foot, axis=0)) / flight.run, riser_count(flight)
            rows[index] = (*way, space.elevation - origin[2], flight.run / count, flight.rise / count)
    return rows


def _textures(ctx: moderngl.Context, bodies: Bodies) -> dict[str, moderngl.Texture | moderngl.TextureArray]:
    # Frames run across, so that filtering blends between two of them.
    motions = np.ascontiguousarray(bodies.motions.transpose(0, 2, 3, 1, 4), np.float32)
    motions = np.concatenate([motions, np.zeros_like(motions[:LIVE_CLIPS])])
    layers, rows, columns, _ = bodies.patterns.shape
    patterns = ctx.texture_array((columns, rows, layers), 4, bodies.patterns)
    patterns.repeat_x = patterns.repeat_y = False
    patterns.build_mipmaps()
    return {
        "shapes": table_texture(ctx, np.pad(bodies.shapes, ((0, 0), (0, 0), (0, 1))).reshape(-1, 4)),
        "motions": ctx.texture((motions[0].size // 4, len(motions)), 4, motions, dtype="f4"),
        "wardrobe": table_texture(ctx, wardrobe()[1]),
        "patterns": patterns,
    }
