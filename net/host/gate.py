"""Who gets in: the invitations' secrets, the version, a sign-in, and the brake on guessing."""

import hmac
from collections.abc import Callable, Mapping
from typing import NamedTuple

from files.report import product_version
from net import wire
from net.wire import Hello, Refusal, Role

_FIRST_DELAY, _LONGEST_DELAY = 0.25, 2.0  # s; the longest is well within a guest's patience
_MEMORY = 60.0  # s for which a failure counts against its address
_MOST_ADDRESSES = 4096


class SignedIn(NamedTuple):
    person: str  # an id, the same whenever they sign in. No guest is told it
    name: str  # to go by


SignIn = Callable[[Hello, Role], SignedIn]
"""Judges the `sign_in` of a Hello whose invitation is good, and raises SignInError if it will not do. It is called on a
thread of its own, so it may be slow."""


class SignInError(Exception):
    """Its message is told to the guest."""


class RefusedError(Exception):
    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.refusal = Refusal(kind, reason[:2000])


class Gate:
    def __init__(self, secrets: Mapping[Role, str]) -> None:
        self._secrets = secrets
        self._failures: dict[str, tuple[float, float]] = {}  # each address's delay, and when it last failed

    def delay(self, address: str, now: float) -> float:
        """How long a Hello must wait to be judged. A right one waits too, or silence would betray a wrong one."""
        delay, failed_at = self._failures.get(address, (0.0, now))
        return delay if now - failed_at < _MEMORY else 0.0

    def note_failure(self, address: str, now: float) -> None:
        delay = min(max(2 * self.delay(address, now), _FIRST_DELAY), _LONGEST_DELAY)
        self._failures.pop(address, None)
        self._failures[address] = delay, now
        if len(self._failures) > _MOST_ADDRESSES:
            del self._failures[next(iter(self._failures))]

    def judge(self, data: bytes | str) -> tuple[Hello, Role]:
        """Takes a connection's first message. Raises RefusedError."""
        try:
            _check_versions(wire.decode_versions(data))
            if not isinstance(hello := wire.decode_from_guest(data), Hello):
                raise wire.WireError("it is another message")
        except wire.WireError as error:
            raise RefusedError("misbehaved", f"The first message was not a greeting: {error}.") from error
        roles = [role for role, secret in self._secrets.items() if is_same(hello.secret, secret)]
        if not roles:
            raise RefusedError("invitation", "The host does not know this invitation. Ask for that of this drill.")
        return hello, roles[0]


def is_same(given: str, secret: str) -> bool:
    """In a time that does not tell how much of it was right."""
    return hmac.compare_digest(given.encode(), secret.encode())


def _check_versions(guest: wire.Versions) -> None:
    if guest.protocol != wire.PROTOCOL:
        older = "this computer" if guest.protocol < wire.PROTOCOL else "the host's computer"
        raise RefusedError(
            "version",
            f"The host runs Musterdeck {product_version()} (protocol {wire.PROTOCOL}), and this is {guest.product} "
            f"(protocol {guest.protocol}). Upgrade Musterdeck on {older}.",
        )
