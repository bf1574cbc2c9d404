"""An id and a password, as the `sign_in` of a Hello carries them."""

import contextlib
from typing import Literal

import msgspec

from files.errors import InputError
from net import wire


class _Credentials(msgspec.Struct):
    format: Literal[1]
    id: str
    password: str


def pack_credentials(user: str, password: str) -> bytes:
    with contextlib.suppress(UnicodeEncodeError):
        if len(packed := msgspec.json.encode(_Credentials(1, user, password))) <= wire.MOST_SIGN_IN_BYTES:
            return packed
    raise InputError("The id or the password is too long, or is not valid text. Type them again.")


def unpack_credentials(packed: bytes | None) -> tuple[str, str] | None:
    """The id and the password, or None if these bytes are not that."""
    try:
        given = msgspec.json.decode(packed or b"", type=_Credentials)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
    return given.id, given.password
