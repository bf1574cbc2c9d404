"""Chooses each figure's clip and its frame, and fades from one clip to the next.

A gait advances by the distance that the figure moves along its heading, divided by the clip's stride, so a planted
foot stays put. On a stair it advances by height, so that each foot lands on a tread.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.demeanour import Activity, Physical, Stance
from sim.kernel import Row, Rows, kernel, record
from sim.snapshot import People, PersonState

FRAMES = 32  # in a clip
GOING, RISER = 0.28, 0.18  # of the stair that the climbing clips are made for


class Pace(IntEnum):
    STAND = 0
    SHUFFLE = 1
    STROLL = 2
    WALK = 3
    RUN = 4
    UP = 5
    DOWN = 6


class Manner(IntEnum):
    """There is a clip for each pace in each manner, and they come first."""

    PLAIN = 0
    AGED = 1
    COUGHING = 2
    LIMPING = 3
    HELPING = 4
    HELPED = 5


class Act(IntEnum):
    """The other clips, by their numbers."""

    SIT = 42
    SLEEP = 43
    FALL = 44
    CRAWL = 45
    CROUCH = 46
    FREEZE = 47
    PANIC = 48
    DON = 49
    GUIDE = 50
    FIGHT = 51
    RUMMAGE = 52
    REST = 53


CLIP = record(stride="f4", seconds="f4")  # one of the two is zero
LOOK = record(model="i4", size="f4", aged="?")
# The way up as a unit vector. The riser is zero in a room.
STAIR = record(x="f8", y="f8", bottom="f8", going="f8", riser="f8")
MEMORY = record(known="?", x="f8", y="f8", walked="f8", step="f8", clip="i4", former="i4", since="f8")
# As `figure.vert.glsl` reads it.
INSTANCE = record(
    **dict.fromkeys(("x", "y", "z", "heading"), "f4"),
    **dict.fromkeys(("clip", "phase", "former", "former_phase"), "f4"),
    **dict.fromkeys(("fade", "size", "low", "space"), "f4"),
    **dict.fromkeys(("model", "look", "lifejacket", "sunk"), "f4"),
    **dict.fromkeys(("longer", "higher"), "f4"),
)

_PACES = len(Pace)
_FASTEST = 0.06, 0.42, 1.0, 2.0  # m/s of each pace up to a walk, for a figure of size 1
_FADE = 0.35  # s
_LONGEST_GAP = 0.5  # s between frames, beyond which nothing is carried over
_SEAT = 0.46
_NO_ACT = -1
_ACTS = np.full(len(Activity), _NO_ACT)  # of those who stand still
for _activity, _act in {
    Activity.FROZEN: Act.FREEZE,
    Activity.PANICKING: Act.PANIC,
    Activity.DONNING: Act.DON,
    Activity.GUIDING: Act.GUIDE,
    Activity.FIGHTING: Act.FIGHT,
    Activity.LOOTING: Act.RUMMAGE,
    Activity.RESTING: Act.REST,
}.items():
    _ACTS[_activity] = _act


class Tables(NamedTuple):
    clips: Rows  # of CLIP
    looks: Rows  # of LOOK, (person types, variants)
    stairs: Rows  # of STAIR, for each space
    origin: NDArray[np.float64]


class Moment(NamedTuple):
    time: float
    elapsed: float  # since the last frame
    blend: float  # from the previous snapshot to the latest


@kernel
def animate(
    previous: People,
    latest: People,
    moment: Moment,
    seen: NDArray[np.bool_],
    tables: Tables,
    memories: Rows,
    instances: Rows,
    feet: NDArray[np.float64],
) -> None:
    """Fills in an instance and the feet for each person.

    Whoever is not aboard in a seen space has a size of zero and feet of NaN, as all must have at first.
    """
    for index in range(len(instances)):
        memory, figure = memories[index], instances[index]
        if not (_is_aboard(latest.state[index]) and seen[latest.space[index]]):
            if memory.known:
                memory.known, figure.size, feet[index, 0] = False, 0.0, math.nan
            continue
        # Whoever has just come aboard has no earlier place to come from.
        back = (1 - moment.blend) * _is_aboard(previous.state[index])
        for axis in range(3):
            place = _between(latest.position[index, axis], previous.position[index, axis], back)
            feet[index, axis] = place - tables.origin[axis]
        figure.x, figure.y, figure.z = feet[index, 0], feet[index, 1], feet[index, 2]
        turn = _wrapped(previous.heading[index] - latest.heading[index], 2 * math.pi)
        figure.heading = latest.heading[index] + back * turn
        kind, variants = latest.person_type[index], tables.looks.shape[1]
        look, stair = tables.looks[kind, index % variants], tables.stairs[latest.space[index]]
        figure.model, figure.look, figure.size = look.model, kind * variants + index % variants, look.size
        figure.space, figure.lifejacket = latest.space[index], latest.lifejacket[index]

        ahead_x, ahead_y = math.cos(figure.heading), math.sin(figure.heading)
        speed = _between(latest.speed[index], previous.speed[index], back) / math.sqrt(look.size)
        clip = _clip(latest, index, look.aged, _pace(speed, ahead_x * stair.x + ahead_y * stair.y))
        walked = _between(latest.walked[index], previous.walked[index], back)
        own = index * 0.618034 % 1  # keeps neighbours out of step
        jumped = moment.elapsed == 0 and (
            walked != memory.walked or (clip != memory.clip and _is_settled(memory, moment))
        )
        afresh = jumped or not (memory.known and 0 <= moment.elapsed <= _LONGEST_GAP)
        if afresh:
            memory.known, memory.clip, memory.former, memory.since = True, clip, clip, -math.inf
            memory.step = own + walked / (look.size * (tables.clips[clip].stride or 1.0))
        elif clip != memory.clip and _is_settled(memory, moment):
            memory.clip, memory.former, memory.since = clip, memory.clip, moment.time
        share = min((moment.time - memory.since) / _FADE, 1.0)
        figure.fade = share * share * (3 - 2 * share)
        if not afresh:
            moved = (feet[index, 0] - memory.x) * ahead_x + (feet[index, 1] - memory.y) * ahead_y
            _advance(memory, figure, tables.clips, stair, moved)
        memory.x, memory.y, memory.walked = feet[index, 0], feet[index, 1], walked
        _meet_treads(memory, figure, tables.clips, stair, 1.0 if afresh else min(10 * moment.elapsed, 1.0))
        _show(memory, figure, tables.clips, moment.time, own)


@kernel
def _is_aboard(state: int) -> bool:
    return state != PersonState.ABSENT.value and state != PersonState.EXITED.value


@kernel
def _is_settled(memory: Row, moment: Moment) -> bool:
    return bool(moment.time - memory.since >= _FADE)


@kernel
def _between(start: float, end: float, share: float) -> float:
    return start + share * (end - start)


@kernel
def _wrapped(value: float, period: float) -> float:
    return value - period * math.floor(value / period + 0.5)


@kernel
def _pace(speed: float, upwards: float) -> int:
    pace = 0
    for fastest in _FASTEST:
        pace += speed > fastest
    if pace and abs(upwards) > 0.3:
        return Pace.UP.value if upwards > 0 else Pace.DOWN.value
    return pace


@kernel
def _clip(people: People, index: int, aged: bool, pace: int) -> int:
    stance, activity, physical = people.stance[index], people.activity[index], people.physical[index]
    if people.state[index] == PersonState.DEAD.value or physical == Physical.DEATH.value:
        return Act.FALL.value
    if stance == Stance.LYING.value:
        return Act.SLEEP.value if activity == Activity.SLEEPING.value else Act.FALL.value
    if stance == Stance.SITTING.value:
        return Act.SIT.value
    if stance == Stance.CRAWLING.value:
        return Act.CRAWL.value if pace else Act.CROUCH.value
    if pace <= Pace.SHUFFLE.value * (activity == Activity.FIGHTING.value) and _ACTS[activity] != _NO_ACT:
        return int(_ACTS[activity])
    manner = Manner.AGED.value if aged else Manner.PLAIN.value
    if activity == Activity.HELPING.value:
        manner = Manner.HELPING.value
    elif activity == Activity.HELPED.value:
        manner = Manner.HELPED.value
    elif physical == Physical.INJURY.value or (physical == Physical.BOTH.value and pace):
        manner = Manner.LIMPING.value
    elif physical != Physical.INITIAL.value:
        manner = Manner.COUGHING.value
    return manner * _PACES + pace


@kernel
def _climb(clip: int) -> int:
    """1 for a clip that goes up a stair, -1 for one that goes down, and otherwise 0."""
    pace = clip % _PACES if clip < Act.SIT.value else 0
    return int(pace == Pace.UP.value) - int(pace == Pace.DOWN.value)


@kernel
def _advance(memory: Row, figure: Row, clips: Rows, stair: Row, moved: float) -> None:
    new, old = clips[memory.clip].stride, clips[memory.former].stride
    stride = figure.size * _between(old or new, new or old, figure.fade)
    if stair.riser and _climb(memory.clip):
        stride = 2 * stair.going
    if stride:
        memory.step += moved / stride


@kernel
def _meet_treads(memory: Row, figure: Row, clips: Rows, stair: Row, pull: float) -> None:
    figure.longer = figure.higher = 0.0
    if not stair.riser:
        return
    treads, climb = (figure.z - stair.bottom) / stair.riser, _climb(memory.clip)
    if climb:
        # Either foot will do for a tread, so the nearer half cycle is taken.
        memory.step += pull * _wrapped(climb * treads / 2 + 0.25 - memory.step, 0.5)
        figure.longer = figure.fade * (stair.going / figure.size - GOING) / GOING
        figure.higher = figure.fade * climb * (stair.riser / figure.size - RISER) / GOING
    still = _between(_stands(memory.former, clips), _stands(memory.clip, clips), figure.fade)
    figure.z -= still * stair.riser * _wrapped(treads, 1.0)


@kernel
def _stands(clip: int, clips: Rows) -> bool:
    return clips[clip].stride == 0 and _lowness(clip, 1.0) == 0


@kernel
def _show(memory: Row, figure: Row, clips: Rows, time: float, own: float) -> None:
    figure.clip, figure.former = memory.clip, memory.former
    figure.phase = _phase(memory, memory.clip, clips, time, own)
    figure.former_phase = _phase(memory, memory.former, clips, time, own)
    figure.low = _between(_lowness(memory.former, 1.0), _lowness(memory.clip, figure.phase), figure.fade)
    seated = _between(memory.former == Act.SIT.value, memory.clip == Act.SIT.value, figure.fade)
    figure.sunk = seated * _SEAT * (figure.size - 1)


@kernel
def _phase(memory: Row, clip: int, clips: Rows, time: float, own: float) -> float:
    if clip == Act.FALL.value:
        from_upright = clip == memory.clip and not _lowness(memory.former, 1.0)
        return float(min((time - memory.since) / clips[clip].seconds, 1.0)) if from_upright else 1.0
    cycles = memory.step if clips[clip].stride else own + time / clips[clip].seconds
    return float(cycles - math.floor(cycles))


@kernel
def _lowness(clip: int, phase: float) -> float:
    """From upright (0) to flat on the deck (1)."""
    if clip == Act.CRAWL.value or clip == Act.CROUCH.value:
        return 0.5
    return phase if clip == Act.FALL.value else 1.0 * (clip == Act.SLEEP.value)
