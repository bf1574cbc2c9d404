"""Where a school's LDAP directory is, and how its people and groups are laid out."""

import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from files.errors import InputError
from files.text import read_text

_FORMAT = 1  # of the stored setting
_PORTS = {"ldaps": 636, "ldap": 389}
_ATTRIBUTE = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_PEM = re.compile(r"-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", re.DOTALL)


class DirectoryError(InputError):
    """The directory could not be asked, which says nothing of the password."""


@dataclass(frozen=True)
class Directory:
    url: str  # ldaps://, or ldap:// for StartTLS
    people: str  # the DN below which they are sought
    instructors: str  # a group's DN
    trainees: str | None = None  # likewise; with none, everybody else is a trainee
    id_attribute: str = "uid"
    authorities: str | None = None  # certificates in PEM, trusted in place of the system's
    bind_as: str | None = None  # a name with {id} in it, where people must sign in before they may search
    reader: str | None = None  # the account that searches, where strangers may not
    reader_password: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.place()
        if not _ATTRIBUTE.fullmatch(self.id_attribute):
            raise InputError(f'"{self.id_attribute}" is no attribute. Give one such as uid or sAMAccountName.')
        for name in (self.people, self.instructors, self.trainees):
            if name is not None and "=" not in name:
                raise InputError(f'"{name}" is no distinguished name. Give one such as ou=people,dc=example,dc=org.')
        if self.bind_as is not None and "{id}" not in self.bind_as:
            raise InputError(f'"{self.bind_as}" has no {{id}} in it. Give a name such as {{id}}@example.org.')
        if self.reader is not None and self.bind_as is not None:
            raise InputError("People are found by a reader's account or by a name to bind as. Give only one of them.")
        if self.reader is not None and not (self.reader_password or "").strip():
            raise InputError(f"The reader {self.reader} has an empty password. Give its password.")

    @property
    def uses_start_tls(self) -> bool:
        return urlsplit(self.url).scheme == "ldap"

    def place(self) -> tuple[str, int]:
        try:
            parts = urlsplit(self.url)
            if parts.scheme in _PORTS and parts.hostname and "@" not in parts.netloc and parts.path in ("", "/"):
                parts.hostname.encode("idna")
                return parts.hostname, parts.port or _PORTS[parts.scheme]
        except ValueError:
            pass
        raise InputError("The directory's address must be ldaps://HOST[:PORT], or ldap://HOST[:PORT] for StartTLS.")


class _Versioned(msgspec.Struct):
    format: int = 1


def format_directory(directory: Directory) -> str:
    return msgspec.json.encode({"format": _FORMAT, **msgspec.to_builtins(directory)}).decode()


def parse_directory(text: str) -> Directory:
    try:
        if (found := msgspec.json.decode(text, type=_Versioned).format) <= _FORMAT:
            return msgspec.json.decode(text, type=Directory)
    except (msgspec.DecodeError, InputError) as error:
        raise DirectoryError("The directory's setting is damaged. Give it again with `records directory`.") from error
    raise DirectoryError(f"The directory's setting has format {found}, newer than this Musterdeck reads. Upgrade it.")


def read_authorities(path: Path) -> str:
    """The certificates of a file in PEM or DER, and nothing else of it, since a private key may lie beside them."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the file of the directory's certificate authority.") from None
    if data.startswith((b"\x30\x81", b"\x30\x82")):
        text = ssl.DER_cert_to_PEM_cert(data)
    else:
        text = "".join(f"{line.strip()}\n" for block in _PEM.findall(read_text(path)) for line in block.splitlines())
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError, TypeError):
        raise InputError(f"{path}: holds no certificate. Give the authority's certificate, in PEM or DER.") from None
    return text
