"""The trainee's right hand and cuff, flat, half closed and in a fist, in OpenXR's grip space."""

import numpy as np
from scipy import spatial

from render.skeleton import BONES, HANDLE, JOINTS, TO_GRIP, Array, ramp
from tools.figures.cast import CAST
from tools.figures.makehuman import MakeHuman
from tools.figures.patch import Patch, joined, loft, wrapped


def trainee_hand(source: MakeHuman) -> tuple[Array, Array]:
    """Vertices, as three positions, three normals, and the shares of forefinger and of cloth; and the triangles."""
    curls = np.stack([source.body(CAST[0], curl) for curl in (0.0, 0.5, 1.0)], axis=1)
    skin, wrist = Patch.of(curls, source.our_weights(), source.faces["body"]), JOINTS["hand_r"][2]
    arm = skin.cut(skin.weights[:, [BONES.index("hand_r"), BONES.index("lowerarm_r")]].sum(axis=1) - 0.5)
    hand = arm.cut(wrist + 0.06 - arm.plan[:, 2]).simplified(2000)
    cuff = loft(
        wrapped(
            arm.points,
            wrist + np.array([0.04, 0.036, 0.04, 0.075, 0.08, 0.15]),
            16,
            (-0.002, 0.004, 0.007, 0.006, 0.009, 0.007),
        ),
        "hand_r",
    )
    whole = joined(hand.moved(hand.points), cuff.capped())
    body = np.unique(source.faces["body"])
    nearest = body[spatial.KDTree(curls[body, 0]).query(whole.plan)[1]]
    forefinger = ramp(sum(source.weights[f"index_0{bone}_r"] for bone in (1, 2, 3))[nearest], 0, 0.6)  # type: ignore[index]
    points = (whole.points - wrapped(arm.points, [wrist], 8)[0, :, 0].mean(axis=0) - HANDLE) @ TO_GRIP.T
    cloth = np.arange(len(points)) >= len(hand.points)
    columns = points.reshape(-1, 9), (whole.normals @ TO_GRIP.T).reshape(-1, 9), forefinger, cloth
    return np.column_stack(columns), whole.faces
