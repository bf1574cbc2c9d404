"""Local passwords, kept as Argon2id hashes with the library's costs (RFC 9106's second choice)."""

import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from files.errors import InputError
from training.records.sign_in.names import MOST_PASSWORD, is_usable_password

LEAST_PASSWORD = 8  # characters

_HASHER = PasswordHasher()
_TURNS = threading.Semaphore(2)  # each hash takes 64 MiB, and a whole class may sign in to a host at once


def check_new(password: str) -> None:
    if not is_usable_password(password) or len(password) < LEAST_PASSWORD:
        raise InputError(
            f"A password must be one line of {LEAST_PASSWORD} to {MOST_PASSWORD} characters, and not only spaces. "
            "Choose another."
        )


def hash_of(password: str) -> str:
    with _TURNS:
        return _HASHER.hash(_composed(password))


def matches(stored: str | None, password: str) -> bool:
    """Takes as long for somebody who has no password as for somebody who has."""
    if stored is None:
        hash_of(password)
        return False
    try:
        with _TURNS:
            return _HASHER.verify(stored, _composed(password))
    except (VerificationError, InvalidHashError):
        return False


def is_outdated(stored: str) -> bool:
    return _HASHER.check_needs_rehash(stored)


def _composed(password: str) -> str:
    """Keyboards differ in whether an accent is a character of its own."""
    return unicodedata.normalize("NFKC", password)
