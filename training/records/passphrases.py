"""What counts as a passphrase."""

import unicodedata

from files.errors import InputError

_SHORTEST = 8  # characters


class PassphraseError(InputError):
    """The passphrase is missing or wrong."""


def normal(passphrase: str) -> str:
    """With each accent in one form, so that it is the same from every keyboard."""
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in passphrase):
        raise PassphraseError("The passphrase holds a line break, or another character that is not text. Remove it.")
    return unicodedata.normalize("NFC", passphrase)


def checked_new(passphrase: str) -> str:
    if len(passphrase.strip()) < _SHORTEST:
        raise InputError(f"A passphrase needs at least {_SHORTEST} characters. Several words make a good one.")
    return normal(passphrase)
