"""The crew's tags: beside each door of a searched room, and on each casualty who has been triaged.

Each has a mark as well as a colour, for those who cannot tell red from green.
"""

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.finishes import Finish
from render.mesh import UNMOVED, Mesh, Vectors
from render.programs import Programs
from render.props import PLACEMENT, Prop, Scatter, sides_of, upright
from render.sight import Sight
from sim.demeanour import Stance
from sim.ship.layout import OUTSIDE, Layout, OpeningKind
from sim.snapshot import People, PersonState, RoomTag, Snapshot, TriageTag

_GLOW = 0.35  # they are read in smoke and by emergency light
_WHITE, _BLACK = Finish(0xF4F4F0, glow=_GLOW), Finish(0x101010)
_GREEN, _YELLOW, _RED = (Finish(colour, glow=_GLOW) for colour in (0x14A04A, 0xF5C400, 0xD8261C))
_TICK = ((-0.045, 0.0), (-0.015, -0.04)), ((-0.015, -0.04), (0.045, 0.05))  # strokes, as seen from in front
_CROSS = ((-0.04, -0.045), (0.04, 0.045)), ((-0.04, 0.045), (0.04, -0.045))
_ROOM_LOOKS = {RoomTag.CLEAR: (_GREEN, _TICK), RoomTag.OCCUPIED: (_RED, _CROSS)}
# With as many bands as the priority's number.
_TRIAGE_LOOKS = {
    TriageTag.RED: (_RED, 1),
    TriageTag.YELLOW: (_YELLOW, 2),
    TriageTag.GREEN: (_GREEN, 3),
    TriageTag.BLACK: (_BLACK, 0),
}
_HANGS_AT, _PROUD = 1.4, 0.075  # m above the sill, and out from the door's line, which clears the frame
_OVER_THE_BODY = {Stance.STANDING: 2.0, Stance.SITTING: 1.5, Stance.LYING: 0.3, Stance.CRAWLING: 0.95}  # m


class Tags:
    def __init__(self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors) -> None:
        self._layout, self._origin = layout, origin
        shapes = [_room_shape(*look) for look in _ROOM_LOOKS.values()]
        shapes += [_triage_shape(*look) for look in _TRIAGE_LOOKS.values()]
        self._props = [Prop(ctx, programs, shape) for shape in shapes]
        self._scatters = [Scatter(prop, 0.3) for prop in self._props]
        self._on_rooms: tuple[tuple[int, RoomTag], ...] = ()
        self._on_people: Snapshot | None = None  # the last in which anyone had one

    def prepare(self, snapshot: Snapshot) -> None:
        if snapshot.room_tags != self._on_rooms:
            self._on_rooms = snapshot.room_tags
            for kind, scatter in zip(_ROOM_LOOKS, self._scatters, strict=False):
                scatter.place([self._at_doors(room) for room, tag in snapshot.room_tags if tag == kind])
        if (tagged := snapshot if snapshot.triage_tags else None) is not self._on_people:
            self._on_people = tagged
            for colour, scatter in zip(_TRIAGE_LOOKS, self._scatters[len(_ROOM_LOOKS) :], strict=True):
                rows = [row for row, tag in snapshot.triage_tags if tag == colour]
                scatter.place([self._over(snapshot.people, rows)] if rows else [])

    def draw(self, sight: Sight) -> None:
        for scatter in self._scatters:
            scatter.draw(sight)

    def release(self) -> None:
        for prop in self._props:
            prop.release()

    def _at_doors(self, room: int) -> NDArray[np.void]:
        """On the outer side, and on the frame rather than the leaf, which slides away."""
        pieces = []
        for index in set(self._layout.spaces[room].edge_openings.tolist()):
            opening = self._layout.openings[index]
            if index >= 0 and opening.kind == OpeningKind.DOOR and opening.right != OUTSIDE:
                outer, frame = sides_of(self._layout, index)[opening.right != room]
                pieces.append((frame.place((0.0, _PROUD, _HANGS_AT)) - self._origin, outer, frame.axes))
        return np.array(pieces, PLACEMENT)

    def _over(self, people: People, rows: list[int]) -> NDArray[np.void]:
        rows = [row for row in rows if people.state[row] != PersonState.EXITED]
        stances = np.where(people.state[rows] == PersonState.DEAD, Stance.LYING, people.stance[rows])
        places = people.position[rows] - self._origin
        places[:, 2] += [_OVER_THE_BODY[stance] for stance in stances.tolist()]
        return upright(places, people.heading[rows].astype(np.float64), people.space[rows])


def _room_shape(finish: Finish, strokes: tuple[tuple[tuple[float, float], ...], ...]) -> NDArray[np.void]:
    """Facing +y, so that x runs to the viewer's left."""
    mesh = Mesh()
    mesh.box(UNMOVED, (-0.075, 0.075), (0.0, 0.006), (-0.11, 0.11), finish)
    for one, other in strokes:
        mesh.tube(UNMOVED, (-one[0], 0.006, one[1]), (-other[0], 0.006, other[1]), 0.01, _WHITE)
    return mesh.vertices()


def _triage_shape(finish: Finish, bands: int) -> NDArray[np.void]:
    """A block, which reads alike from every side."""
    mesh = Mesh()
    mesh.box(UNMOVED, (-0.05, 0.05), (-0.05, 0.05), (0.0, 0.17), finish)
    for band in range(bands):
        bottom = 0.02 + 0.03 * band
        mesh.box(
            UNMOVED, (-0.052, 0.052), (-0.052, 0.052), (bottom, bottom + 0.014), _BLACK if finish == _YELLOW else _WHITE
        )
    return mesh.vertices()
