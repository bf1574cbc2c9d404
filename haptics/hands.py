"""The two hand controllers as a stand-in for a vest."""

from collections.abc import Mapping

from haptics.body import Actuators
from haptics.layout import VestLayout
from haptics.mixer import Cue, Mixer
from haptics.profile import Profile
from haptics.sensation import Priority

_LAYOUT = VestLayout("Hand controllers", 0, Actuators([[90, 0.5], [-90, 0.5]]), Actuators([]), Actuators([]))


class Hands:
    """Each hand feels its own side of the body. Background is left out, as it would numb a hand to all else.

    Time passes only by `advance`, so a cue is never over before a frame has shown it.
    """

    def __init__(self, cap: float = 1.0) -> None:
        self._mixer = Mixer(_LAYOUT, Profile("", "", _LAYOUT.name, cap=cap))
        self._now = 0.0

    def advance(self, seconds: float) -> None:
        self._now += seconds

    def play(self, cue: Cue) -> None:
        if _is_foreground(cue):
            self._mixer.play(cue, self._now)

    def hold(self, cues: Mapping[str, Cue]) -> None:
        self._mixer.hold({name: cue for name, cue in cues.items() if _is_foreground(cue)}, self._now)

    def silence(self) -> None:
        self._mixer.clear()

    def levels(self) -> tuple[float, float]:
        """Left and right, from 0 to 1."""
        if self._mixer.is_idle:
            return 0.0, 0.0
        left, right = self._mixer.vibration(self._now).tolist()
        return left, right


def _is_foreground(cue: Cue) -> bool:
    return cue.sensation.priority > Priority.BACKGROUND
