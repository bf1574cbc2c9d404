"""Turns a trainee's figure's head and arms to where the trainee holds them. The rest of it keeps to its clip.

Each figure that is posed so gets a frame of its own in the texture of motions, after the baked clips.
"""

import dataclasses
import itertools
from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.body import Part, load_bodies
from render.gait import FRAMES
from render.mesh import Vectors
from render.scene import Hand, Pose, ShownBody
from render.skeleton import BONES, HANDLE, JOINTS, TO_GRIP, TO_VIEW, Array, aim, bent, cross
from render.wardrobe import wardrobe

LIVE_CLIPS = 2  # rows of the texture, each with a frame for every one of FRAMES figures

_CHEST, _NECK, _HEAD = (BONES.index(name) for name in ("chest", "neck", "head"))
_ARMS = np.array([[BONES.index(f"{name}_{side}") for name in ("upperarm", "lowerarm", "hand")] for side in "lr"])
_JOINTS = np.array([JOINTS[name] for name in BONES])
_SEGMENTS = np.diff(_JOINTS[_ARMS], axis=1)  # (sides, upper and lower, 3), at rest
_UPPER, _LOWER = np.linalg.norm(_SEGMENTS[0], axis=1).tolist()
_AT_REST = aim(_SEGMENTS, cross(_SEGMENTS.sum(axis=1), np.array([-1.0, 0, 0]))[:, None]).swapaxes(-1, -2)
_ELBOWS = np.array([(-0.5, 0.5, -1.0), (-0.5, -0.5, -1.0)])  # the way that each points
_WRISTS = -np.array([(-1, 1, 1), (1, 1, 1)]) * (TO_GRIP @ HANDLE)  # in grip space
_STRETCH = 1.15  # by which an arm may grow, as the trainee may be taller than the figure
_FINGERS_RANGE = 8.0  # m within which the figure's stiff hands give way to ones that curl and point
_SHRUNK = 0.01
_UNPOSED = Pose(np.zeros(3), np.identity(3))


class Limbs:
    def __init__(self, motions: moderngl.Texture, origin: Vectors) -> None:
        self._texture, self._origin, self._clips = motions, origin, load_bodies().motions
        self._frames = np.zeros((LIVE_CLIPS, len(BONES), 3, FRAMES + 1, 4), np.float32)

    def pose(
        self, instances: NDArray[np.void], bodies: Sequence[tuple[int, ShownBody]], eye: Vectors
    ) -> tuple[Hand, ...]:
        """Each body comes with the row of its instance. Gives the hands that are to be drawn apart from the figures."""
        posed = [(row, body) for row, body in bodies if body.head and instances["size"][row]][: LIVE_CLIPS * FRAMES]
        if not posed:
            return ()
        rows = [row for row, _ in posed]
        figures = instances[rows]
        hands = [(body.left, body.right) for _, body in posed]
        grips = [[hand.grip if hand else _UNPOSED for hand in pair] for pair in hands]
        held = np.array([[hand is not None for hand in pair] for pair in hands])
        feet = np.column_stack([figures["x"], figures["y"], figures["z"]]) + self._origin
        facing, sizes = _turned(figures["heading"]), figures["size"][:, None, None]
        inwards = facing.swapaxes(-1, -2)

        moves = self._in_clips(figures)
        _turn_heads(moves, inwards @ np.array([(body.head or _UNPOSED).axes for _, body in posed]) @ TO_VIEW)
        axes = np.array([[grip.axes for grip in pair] for pair in grips])
        to_wrists = _applied(axes, _WRISTS)
        wanted = np.array([[grip.position for grip in pair] for pair in grips]) + to_wrists - feet[:, None]
        targets = wanted @ facing / sizes
        # On hands and knees the figure's head is well ahead of its place, and the trainee's is over it.
        targets[..., 0] += (2 * figures["low"] * _carried(moves[:, _HEAD], _JOINTS[_HEAD])[:, 0])[:, None]
        arms, wrists = _reach(moves[:, _CHEST], targets)
        armed = np.array([any(hand and hand.armed for hand in pair) for pair in hands])
        near = armed | (np.linalg.norm(feet - eye, axis=1) < _FINGERS_RANGE)
        turns = inwards[:, None] @ axes @ TO_GRIP * np.where(near, _SHRUNK, 1.0)[:, None, None, None]
        arms = np.concatenate([arms, _placed(turns, _ARMS[:, 2], wrists)[:, :, None]], axis=2)
        moves[:, _ARMS] = np.where(held[:, :, None, None, None], arms, moves[:, _ARMS])

        clips, frames = np.divmod(np.arange(len(rows)), FRAMES)
        self._frames[clips, :, :, frames] = moves
        self._texture.write(self._frames, (0, len(self._clips), self._texture.width, LIVE_CLIPS))
        instances["clip"][rows], instances["phase"][rows] = len(self._clips) + clips, frames / FRAMES
        instances["fade"][rows] = 1.0
        reached = feet[:, None] + sizes * wrists @ inwards - to_wrists
        skins = wardrobe()[1][figures["look"].astype(int) * len(Part) + Part.HANDS, 0]
        return tuple(
            dataclasses.replace(hand, grip=Pose(reached[n, side], axes[n, side]), skin=int(skins[n]))
            for n, side in itertools.product(np.flatnonzero(near), range(2))
            if (hand := hands[n][side])
        )

    def _in_clips(self, figures: NDArray[np.void]) -> Array:
        """(figures, bones, 3, 4), as the shader would blend them."""
        clips = np.array([figures["clip"], figures["former"]], np.intp)
        moment = np.array([figures["phase"], figures["former_phase"]]) * FRAMES
        frames = np.minimum(moment.astype(np.intp), FRAMES - 1)
        shares = np.array([figures["fade"], 1 - figures["fade"]])
        weights = np.array([shares * (1 + frames - moment), shares * (moment - frames)])
        keys = self._clips[clips, np.array([frames, frames + 1])].astype(np.float64)
        return np.asarray(np.einsum("kcn,kcnbij->nbij", weights, keys))


def _turn_heads(moves: Array, turns: Array) -> None:
    chest = moves[:, _CHEST]
    moves[:, _NECK] = _placed((chest[..., :3] + turns) / 2, _NECK, _carried(chest, _JOINTS[_NECK]))
    moves[:, _HEAD] = _placed(turns, _HEAD, _carried(moves[:, _NECK], _JOINTS[_HEAD]))


def _reach(chest: Array, targets: Array) -> tuple[Array, Array]:
    """The moves of the upper arms and forearms, as (figures, sides, 2, 3, 4), and where the wrists get to."""
    shoulders, bend = _carried(chest[:, None], _JOINTS[_ARMS[:, 0]]), _applied(chest[:, None, :, :3], _ELBOWS)
    stretch = np.clip(np.linalg.norm(targets - shoulders, axis=-1, keepdims=True) / (_UPPER + _LOWER), 1.0, _STRETCH)
    elbows, wrists = bent(shoulders, targets, bend, _UPPER * stretch, _LOWER * stretch)
    starts, ends = np.stack([shoulders, elbows], axis=2), np.stack([elbows, wrists], axis=2)
    axes = aim(ends - starts, cross(wrists - shoulders, bend)[:, :, None])
    axes[..., 0] *= stretch[..., None]
    return _placed(axes @ _AT_REST, _ARMS[:, :2], starts), wrists


def _placed(turns: Array, bones: Array | int, joints: Array) -> Array:
    """The moves that turn these bones so, and bring their joints there."""
    return np.concatenate([turns, (joints - _applied(turns, _JOINTS[bones]))[..., None]], axis=-1)


def _carried(moves: Array, points: Array) -> Array:
    return np.asarray(_applied(moves[..., :3], points) + moves[..., 3])


def _applied(matrices: Array, vectors: Array) -> Array:
    return np.asarray((matrices @ vectors[..., None])[..., 0])


def _turned(headings: Array) -> Array:
    turns = np.zeros((len(headings), 3, 3))
    turns[:, 0, 0] = turns[:, 1, 1] = np.cos(headings)
    turns[:, 1, 0] = np.sin(headings)
    turns[:, 0, 1], turns[:, 2, 2] = -turns[:, 1, 0], 1.0
    return turns
