"""Which names and passwords are worth checking at all."""

import unicodedata

MOST_NAME, MOST_PASSWORD = 128, 256  # characters
SPECIAL = '*()\\&|!=<>~,+";#'  # in an LDAP filter (RFC 4515) or a distinguished name (RFC 4514)


def folded(name: str) -> str:
    """One spelling for all that a directory takes to be the same name (RFC 4518), so that they share one delay."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())


def is_usable_name(name: str) -> bool:
    plain = folded(name)
    return 0 < len(plain) <= MOST_NAME and name.strip().isprintable() and not set(plain) & set(SPECIAL)


def is_usable_password(password: str) -> bool:
    """A directory takes a name with an empty password for an anonymous visit, and answers "success" (RFC 4513)."""
    is_text = not any(unicodedata.category(character) in ("Cc", "Cs") for character in password)
    return bool(password.strip()) and len(password) <= MOST_PASSWORD and is_text
