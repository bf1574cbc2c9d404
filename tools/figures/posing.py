"""Turns where the hips, hands and feet are into the move of each bone."""

from dataclasses import dataclass

import numpy as np

from render.skeleton import BONES, JOINTS, SIDES, Array, aim, bent, turn

Triple = tuple[float, float, float]
LEG = float(np.linalg.norm(np.diff([JOINTS[name] for name in ("thigh_l", "calf_l", "foot_l")], axis=0), axis=1).sum())
HANGING: Triple = (0.04, 0.235, 0.892)


@dataclass(frozen=True)
class Foot:
    ankle: Array
    pitch: float = 0.0  # degrees, toes down
    toes: float = 0.0  # their own pitch


@dataclass(frozen=True)
class Posture:
    """Angles are pitch, yaw and roll in degrees, each from the part below. Pairs are left, then right."""

    hips: Array
    feet: tuple[Foot, Foot]
    # Where each wrist would be if the chest were at rest, with y outwards.
    wrists: tuple[Triple, Triple] = (HANGING, HANGING)
    pelvis: Triple = (0, 0, 0)
    spine: Triple = (0, 0, 0)
    head: Triple = (0, 0, 0)
    palms: tuple[Array, Array] | None = None  # wrists that rest on the deck, in place of the others
    elbows: Triple = (-1, 0.25, -0.25)  # the way that they point, with y outwards


def bone_moves(posture: Posture) -> Array:
    """(BONES, 3, 4): the matrices that take each bone's vertices from rest."""
    moves: dict[str, Array] = {}

    def place(bone: str, matrix: Array, joint: Array) -> None:
        moves[bone] = np.column_stack([matrix, joint - matrix @ JOINTS[bone]])

    def carried(parent: str, point: Array) -> Array:
        return np.asarray(moves[parent] @ np.append(point, 1))

    def reach(parent: str, bones: list[str], target: Array, bend: Array, bend_at_rest: Triple) -> Array:
        start, rest = carried(parent, JOINTS[bones[0]]), np.diff([JOINTS[bone] for bone in bones], axis=0)
        middle, end = bent(start, target, bend, *np.linalg.norm(rest, axis=1))
        hinge, hinge_at_rest = np.cross(end - start, bend), np.cross(rest.sum(axis=0), bend_at_rest)
        place(bones[0], aim(middle - start, hinge) @ aim(rest[0], hinge_at_rest).T, start)
        place(bones[1], aim(end - middle, hinge) @ aim(rest[1], hinge_at_rest).T, middle)
        return end

    place("pelvis", turn(*posture.pelvis), posture.hips)
    for parent, bone, angles in zip(BONES, BONES[1:], [posture.spine] * 2 + [posture.head] * 2, strict=False):
        place(bone, moves[parent][:, :3] @ turn(*np.divide(angles, 2)), carried(parent, JOINTS[bone]))
    for index, (side, sign) in enumerate(SIDES.items()):
        foot, outwards = posture.feet[index], np.array([1, sign, 1])
        leg = [f"{name}_{side}" for name in ("thigh", "calf", "foot")]
        knees = np.cross(foot.ankle - posture.hips, moves["pelvis"][:, 1]) + 0.06 * sign * moves["pelvis"][:, 1]
        place(leg[2], turn(foot.pitch), reach("pelvis", leg, foot.ankle, knees, (1, 0, 0)))
        place(f"ball_{side}", turn(foot.toes), carried(leg[2], JOINTS[f"ball_{side}"]))
        arm = [f"{name}_{side}" for name in ("upperarm", "lowerarm", "hand")]
        target = posture.palms[index] if posture.palms else carried("chest", outwards * posture.wrists[index])
        wrist = reach("chest", arm, target, moves["chest"][:, :3] @ (outwards * posture.elbows), (-1, 0, 0))
        place(arm[2], turn(-85) @ turn(yaw=-90 * sign) if posture.palms else moves[arm[1]][:, :3], wrist)
    return np.array([moves[bone] for bone in BONES])
