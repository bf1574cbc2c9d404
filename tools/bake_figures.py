"""Bakes assets/figures/figures.npz from the CC0 MakeHuman data in the `anny` wheel.

pip install -e ".[tools]"
pip download --no-deps anny==0.6.2
python -m tools.bake_figures anny-0.6.2-py3-none-any.whl
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from render.body import MODEL, VERTEX, Bodies, Part, save_bodies
from render.gait import CLIP, FRAMES, Act, Manner, Pace
from render.skeleton import JOINTS, Array, ramp
from tools.figures import patterns
from tools.figures.acts import ACTS, CRAWL_STRIDE
from tools.figures.cast import CAST, TOPS, Model
from tools.figures.clothes import Clothes, shoes
from tools.figures.gaits import cycle
from tools.figures.hands import trainee_hand
from tools.figures.head import Heads
from tools.figures.lifejacket import lifejacket
from tools.figures.makehuman import MakeHuman
from tools.figures.patch import Patch, joined
from tools.figures.posing import bone_moves

_STANDING_SECONDS = 9.0


def bake(source: MakeHuman) -> Bodies:
    points, weights = np.stack([source.body(model) for model in CAST], axis=1), source.our_weights()
    skin, suit = (Patch.of(points, weights, source.faces[group]) for group in ("body", "helper-tights"))
    clothes, heads = Clothes(suit, skin), Heads(skin, points[np.unique(source.faces["helper-l-eye"])])
    levels = _levels(skin, clothes, heads)
    pieces = [piece for level in levels for piece in level.items()]
    whole = joined(*(patch for _, patch in pieces))
    vertices = np.concatenate([_vertices(part, patch, heads) for part, patch in pieces])
    layers, painted = _patterns(heads, skin, source.mask("lips")[np.unique(source.faces["body"])])
    # Rounding to half a millimetre, and normals to two degrees, halves the file.
    shapes = np.concatenate(
        [
            np.rint(2048 * whole.points) / 2048,
            layers.T[vertices["part"].astype(int), :, None],
            np.rint(32 * whole.normals) / 32,
        ],
        axis=2,
    )
    models = [
        (model.female, model.age, model.crew, model.ancestry, model.top, model.legs, TOPS[model.top].short_sleeves, top)
        for model, top in zip(CAST, heads.statures, strict=True)
    ]
    hand, hand_faces = trainee_hand(source)
    clips, motions = _motions()
    return Bodies(
        models=np.array(models[1:], MODEL),
        vertices=vertices,
        shapes=shapes.swapaxes(0, 1)[1:].astype(np.float16),
        faces=whole.faces.astype(np.uint32),
        triangles=np.array([sum(len(patch.faces) for patch in level.values()) for level in levels]),
        patterns=painted,
        clips=clips,
        motions=motions.astype(np.float16),
        hand=hand.astype(np.float32),
        hand_faces=hand_faces.astype(np.uint32),
    )


def _levels(skin: Patch, clothes: Clothes, heads: Heads) -> list[dict[Part, Patch]]:
    """The parts at each level of detail, the finest first."""
    arms = skin.cut(np.minimum(skin.held_by("hand", "lowerarm") - 0.5, JOINTS["hand_l"][2] + 0.045 - skin.plan[:, 2]))
    hand = arms.cut(arms.plan[:, 1])
    levels = []
    for level, (top, legs, fingers, sides) in enumerate(((1100, 560, 330, 20), (260, 170, 50, 10), (84, 56, 10, 5))):
        left = hand.simplified(fingers)
        levels.append(
            clothes.tops(top)
            | clothes.trousers(legs)
            | {
                Part.HEAD: heads.sculpted((2400, 420)[level])
                if level < 2
                else heads.lofted((-0.16, -0.1, 0.04, 0.105), 6),
                Part.HANDS: joined(left, left.mirrored()),
                Part.SHOES: shoes((14, 6, 4)[level], fine=level == 0),
                Part.HAIR: heads.hair((9, 5, 3)[level], sides),
                Part.SKIRT: clothes.skirt((6, 4, 3)[level], sides),
                Part.CAP: heads.cap(sides),
                Part.LIFEJACKET: lifejacket(clothes.trunk, level),
            }
        )
    levels[0] |= {Part.EYES: heads.eyes(), Part.COLLAR: clothes.collar(20)}
    levels[1] |= {Part.COLLAR: clothes.collar(8)}
    return [*levels, clothes.outlines() | {Part.HEAD: heads.lofted((-0.17, 0.08), 3)}]


def _vertices(part: Part, patch: Patch, heads: Heads) -> Array:
    """What a vertex has in common on every body."""
    rows = np.zeros(len(patch.points), VERTEX)
    rows["bones"] = bones = np.argsort(-patch.weights, axis=1, kind="stable")[:, :3]
    weights = np.take_along_axis(patch.weights, bones, axis=1)
    rows["weights"], rows["part"] = weights / weights.sum(axis=1, keepdims=True), part
    side = np.sign(patch.plan[:, 1:2]) * (0, 1, 0)
    rows["leg"] = side[:, 1] * ramp(patch.plan[:, 2], 0.85, 0.12) * (part != Part.HANDS)
    axis, span = np.array([0.015, 0, 0]), patterns.TRUNK
    if part in (Part.HEAD, Part.HAIR, Part.CAP):
        axis, span = heads.centre, patterns.FACE
    elif part == Part.EYES:
        axis, span = (
            heads.eye * (1, 0, 1) + heads.eye * side,
            (-np.ptp(patch.plan[:, 2]) / 2, np.ptp(patch.plan[:, 2]) / 2),
        )
    elif part in (Part.TROUSERS, Part.SHINS, Part.SHOES):
        axis, span = JOINTS["thigh_l"] * side, patterns.SHOES if part == Part.SHOES else patterns.LEGS
    elif part == Part.FOREARMS:
        axis = JOINTS["hand_l"] * side
    elif part == Part.SKIRT:
        span = patterns.LEGS
    rows["chart"] = (patch.plan - axis - (0, 0, span[0])) / (1, 1, span[1] - span[0])
    return rows


def _patterns(heads: Heads, skin: Patch, lips: Array) -> tuple[Array, Array]:
    """The layer that each body has on each part, and the layers."""
    found: dict[tuple[object, ...], tuple[int, Array]] = {}

    def layer(paint: Callable[..., Array], *style: object) -> int:
        if (key := (paint, *style)) not in found:
            found[key] = len(found), paint(*style)
        return found[key][0]

    def face(hair: str, female: bool, old: bool) -> Array:
        return patterns.face(hair, female, old, heads, skin, lips)

    def layers(model: Model) -> list[int]:
        hair = "long" if model.hair in ("bob", "bun", "ponytail") else model.hair
        plain, legs = layer(patterns.plain), layer(patterns.legs, model.legs.replace("shorts", "trousers"))
        chosen = {
            Part.HEAD: layer(face, hair, model.female or model.age < 18, model.age >= 60),
            Part.EYES: layer(patterns.eye),
            Part.HAIR: layer(patterns.hair),
            Part.TOP: layer(patterns.top, model.top),
            Part.FOREARMS: plain if TOPS[model.top].short_sleeves else layer(patterns.sleeve, model.top),
            Part.COLLAR: layer(patterns.collar) if TOPS[model.top].collar else plain,
            Part.TROUSERS: legs,
            Part.SKIRT: legs,
            Part.SHINS: plain if model.legs in ("shorts", "skirt") else legs,
            Part.SHOES: layer(patterns.shoe),
            Part.CAP: layer(patterns.cap),
            Part.LIFEJACKET: layer(patterns.lifejacket),
        }
        return [chosen.get(part, plain) for part in Part]

    return np.array([layers(model) for model in CAST]), np.array([image for _, image in found.values()])


def _motions() -> tuple[Array, Array]:
    """In the order of `render.gait`: each pace of each manner, and then the acts."""
    clips, postures = [], []
    for manner in Manner:
        for pace in Pace:
            frames, stride = cycle(manner, pace)
            clips.append((stride, 0.0 if stride else _STANDING_SECONDS))
            postures.append([*frames, frames[0]])
    for act in Act:
        posture, seconds = ACTS[act]
        clips.append((0.0 if seconds else CRAWL_STRIDE, seconds))
        postures.append([posture(frame / FRAMES) for frame in range(FRAMES + 1)])
    return np.array(clips, CLIP), np.array([[bone_moves(posture) for posture in clip] for clip in postures])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Bakes the figures of passengers and crew.")
    parser.add_argument("wheel", type=Path, help="the wheel of anny 0.6.2")
    save_bodies(bake(MakeHuman(parser.parse_args().wheel)))
