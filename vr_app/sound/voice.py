"""What the soundscape hands to the mixer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.ship.walls import Place

Position = tuple[float, float, float]

INAUDIBLE = -66.0  # dB


class Ear(NamedTuple):
    """The middle of the trainee's head, in the ship's coordinates."""

    place: Place
    position: Position
    axes: NDArray[np.float64]  # (3, 3), whose columns point right, up and back


class Voice(NamedTuple):
    """A sound as it arrives at the ear."""

    clip: str
    level: float  # dB from full scale
    towards: Position  # from the ear, along the ship's axes
    muffle: float = 0.0  # dB more that are lost at 5 kHz
    radius: float = 0.0  # m; a source that reaches as far as the ear comes from all round
    pitch: float = 1.0
    loops: bool = True  # while it is held
    from_start: bool = False  # otherwise a loop joins anywhere, so that two of a kind do not sound as one


class Speech(NamedTuple):
    """Someone's live voice."""

    voice: Voice  # whose clip is the channel
    frames: list[NDArray[np.float32]]  # what follows the last, at the mixer's rate
    loudness: float  # of the samples that are to have the voice's level


class Mix(NamedTuple):
    held: dict[str, Voice]  # each plays for as long as its name is here
    struck: list[Voice]  # each plays once, to its end
    reverberation: float  # s for a sound to die away by 60 dB; 0 in the open
