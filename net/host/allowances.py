"""How much a guest may send. It is counted by member, so connecting again earns nothing."""

# Each allowance: so many a second, and so many at once, as after a stall.
RATES = {
    "message": (500, 4000),  # of any kind; beyond it the guest is sent away
    "pose": (120, 600),
    "deed": (20, 100),
    "intervention": (20, 1000),
    "request": (10, 50),
    "speech": (60, 300),
    "return": (0.5, 10),  # after a drop
    "denial": (2, 10),
}


class Allowances:
    def __init__(self) -> None:
        self._left: dict[str, tuple[float, float]] = {}  # and when it was counted

    def take(self, kind: str, now: float) -> bool:
        """Uses up one of this kind, if there is one left."""
        rate, burst = RATES[kind]
        left, then = self._left.get(kind, (burst, now))
        left = min(left + (now - then) * rate, burst)
        self._left[kind] = left - (left >= 1), now
        return left >= 1
