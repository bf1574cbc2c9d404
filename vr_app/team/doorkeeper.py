"""Signs a host's guests in against its records. Their passwords come only inside the invitation's pinned TLS."""

import itertools
import threading
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Literal

import msgspec

from files.errors import InputError
from net.host import SignInError
from net.host.roster import tidy_name
from net.wire import MOST_NAME, Hello, Role

if TYPE_CHECKING:
    from training.records.store import Store

_MOST_BYTES = 2048  # that a Hello carries


class _Credentials(msgspec.Struct):
    format: Literal[1]
    id: str
    password: str


def credentials(person: str, password: str) -> bytes:
    """For a guest's Hello."""
    try:
        if len(packed := msgspec.json.encode(_Credentials(1, person, password))) <= _MOST_BYTES:
            return packed
    except UnicodeEncodeError:
        pass
    raise InputError("The id or the password is too long, or is not valid text. Type them again.")


class Doorkeeper:
    def __init__(self, store: "Store", members: Callable[[], Collection[str]]) -> None:
        """`members` gives the names of those who are in the drill."""
        if not store.access.needs_sign_in:
            raise InputError(f'{store.folder}: nobody has a password to sign in with. "records password" sets one.')
        self.known: dict[str, str] = {}  # the ids, by their names in the drill
        self._store, self._members, self._lock = store, members, threading.Lock()

    def __call__(self, hello: Hello, role: Role) -> str:
        """Gives the name to go by, which is that of this person alone."""
        from training.records.access import NotAllowedError
        from training.records.sign_in.accounts import identify

        try:
            given = msgspec.json.decode(hello.sign_in or b"", type=_Credentials)
        except (msgspec.MsgspecError, UnicodeDecodeError):
            raise SignInError("This host requires a sign-in. Add --sign-in ID.") from None
        try:
            person = identify(self._store, given.id, given.password)
        except NotAllowedError as error:
            raise SignInError(str(error)) from error
        except InputError as error:  # its words name the host's files and servers
            raise SignInError("The host could not reach its records or its directory. Tell the instructor.") from error
        if role == "instructor" and person.role != "instructor":
            raise SignInError("This invitation is an instructor's. Ask for the trainees'.")
        members = {name.casefold() for name in self._members()}
        with self._lock:
            name = next((name for name, holder in self.known.items() if holder == person.id), None)
            if name and name.casefold() in members:
                raise SignInError("You are in this drill already. Rejoin from that computer, or ask to be removed.")
            taken, plain = members | set(map(str.casefold, self.known)), tidy_name(person.name)
            numbered = (tidy_name(f"{plain[: MOST_NAME - 6]} ({number})") for number in itertools.count(2))
            name = name or next(it for it in itertools.chain([plain], numbered) if it and it.casefold() not in taken)
            self.known[name] = person.id
        return name
