"""The one shape that stands for any weapon. It is plain and orange-tipped, like a trainer's dummy."""

import math

import numpy as np
from numpy.typing import NDArray

from render.finishes import Finish
from render.mesh import Frame, Mesh
from render.skeleton import TO_VIEW

_RAKE = math.radians(60)  # by which a controller's grip pose is pitched up from its aim
_COS, _SIN = math.cos(_RAKE), math.sin(_RAKE)
AIM_TO_GRIP = np.array([(1, 0, 0), (0, _COS, -_SIN), (0, _SIN, _COS)])  # the grip's axes, as columns, in the aim's
SHAPE_TO_GRIP = AIM_TO_GRIP.T @ TO_VIEW
MUZZLE = np.array([0.175, 0, 0.066])  # in the shape

_BODY, _HANDLE, _TIP = Finish(0x70787F), Finish(0x3A3E44), Finish(0xFF7A10, glow=0.3)


def sidearm_shape() -> NDArray[np.void]:
    """It points along x, with z up, and is held at the origin."""
    mesh, frame = Mesh(), Frame((0, 0), (1, 0), 0)
    mesh.box(frame, (-0.022, 0.022), (-0.014, 0.014), (-0.055, 0.055), _HANDLE, 0.008)
    mesh.box(frame, (-0.04, 0.14), (-0.018, 0.018), (0.045, 0.088), _BODY, 0.008)
    mesh.box(frame, (0.135, 0.175), (-0.021, 0.021), (0.042, 0.091), _TIP, 0.008)
    return mesh.vertices()
