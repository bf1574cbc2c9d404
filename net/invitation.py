"""One line of text that says where a host is, how to know it, and the secret that lets a guest in.

musterdeck://192.0.2.7:40123/1/trainee/FINGERPRINT/SECRET

If the host requires a sign-in, "sign-in/" stands before the role.
"""

import base64
import hashlib
import hmac
import os
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from files.errors import InputError
from files.output import replacing
from files.text import read_text
from net.wire import ROLES, Role

FORMAT = 1

_SCHEME = "musterdeck://"
_SECRET_BYTES = 20
_START = re.compile(_SCHEME + r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+)):([0-9]{1,5})/([0-9]{1,6})/", re.IGNORECASE)
_SIGN_IN = "sign-in/"
_REST = re.compile(rf"({_SIGN_IN})?({'|'.join(ROLES)})/([a-z2-7]{{52}})/([a-z2-7]{{32}})", re.IGNORECASE)
_UNSEEN = re.compile(r"[\s\u00ad\u200b-\u200f\u2060\ufeff]+")  # what mail programs put into a long line
_MEND = "Copy the whole line from the host's invitation.txt, or give that file."


@dataclass(frozen=True)
class Invitation:
    address: str
    port: int
    role: Role  # only a label: the host goes by the secret
    fingerprint: str  # of the host's certificate
    secret: str = field(repr=False)
    needs_sign_in: bool = False  # so that a password is asked for beforehand, and goes to no host that wants none

    def __str__(self) -> str:
        demand = _SIGN_IN if self.needs_sign_in else ""
        return f"{_SCHEME}{self.place}/{FORMAT}/{demand}{self.role}/{self.fingerprint}/{self.secret}"

    @property
    def place(self) -> str:
        return f"[{self.address}]:{self.port}" if ":" in self.address else f"{self.address}:{self.port}"

    @property
    def url(self) -> str:
        return f"wss://{self.place}/"

    def pins(self, certificate: bytes) -> bool:
        """Whether this certificate, in DER, is the host's. Ask before the secret is sent."""
        return hmac.compare_digest(fingerprint_of(certificate), self.fingerprint)


def fingerprint_of(certificate: bytes) -> str:
    return _letters(hashlib.sha256(certificate).digest())


def make_secret() -> str:
    return _letters(secrets.token_bytes(_SECRET_BYTES))


def read_invitation(given: str) -> Invitation:
    """Takes the text, or the path of a file that holds it."""
    if _SCHEME in given.lower():
        return parse_invitation(given)
    if not os.path.exists(given):  # noqa: PTH110, as Path raises on a text too long for a name
        raise InputError(f'"{given[:200]}" is neither an invitation nor a file. {_MEND}')
    path = Path(given)
    if path.is_dir() and (path / "invitation.txt").is_file():
        path /= "invitation.txt"
    return parse_invitation(read_text(path), f"{path}: the invitation")


def parse_invitation(text: str, called: str = "The invitation") -> Invitation:
    """Words around it do no harm, nor do line breaks within it."""
    text = _UNSEEN.sub("", text)
    if not (start := _START.search(text)):
        raise InputError(f"{called} does not begin with {_SCHEME}ADDRESS:PORT/. {_MEND}")
    bracketed, plain, port, version = start.groups()
    if int(version) > FORMAT:
        raise InputError(f"{called} has format {version}, newer than this Musterdeck reads. Upgrade Musterdeck.")
    labels_fit = all(0 < len(label) < 64 for label in (bracketed or plain).removesuffix(".").split("."))
    if not (rest := _REST.match(text, start.end())) or not 0 < int(port) < 2**16 or not labels_fit:
        raise InputError(f"{called} is cut short or mistyped. {_MEND}")
    demand, label, fingerprint, secret = (part.lower() for part in rest.groups(""))
    role = next(each for each in ROLES if each == label)
    return Invitation(bracketed or plain, int(port), role, fingerprint, secret, bool(demand))


def write_invitation(path: Path, invitation: Invitation) -> None:
    """Only its owner may read the file."""
    with replacing(path) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_text(f"{invitation}\n", encoding="utf-8")


def _letters(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()
