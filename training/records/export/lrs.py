"""Sends statements to a learning record store (LRS), by part three of xAPI 1.0.3.

An LRS never stores an id twice, so to send again is always safe, and a statement counts as delivered only on a reply
that is about that very statement. A batch with one known id in it may be answered 204 or 409 with nothing stored, and
one faulty statement gets the whole batch refused. So whatever a batch's reply does not list is sent again alone.
"""

import base64
import http.client
import ipaddress
import json
import re
import ssl
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from files.errors import InputError
from files.text import printable, read_text

XAPI_VERSION = "1.0.3"
_BATCH = 50  # statements
_LONGEST_REPLY = 1 << 20  # bytes
_LONGEST_REASON = 200  # characters
_HELD = (HTTPStatus.NO_CONTENT, HTTPStatus.CONFLICT)
_REFUSED = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)
_LATER = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class OfflineError(Exception):
    """The LRS is out of reach or busy. Nothing needs mending, and a later try may work."""


@dataclass(frozen=True)
class Receipt:
    held: Sequence[str] = ()  # the ids that the LRS now has
    refused: Mapping[str, str] = field(default_factory=dict)  # its reason, by id


@dataclass(frozen=True)
class Lrs:
    endpoint: str  # as `parse_endpoint` gives it
    user: str = ""
    password: str = field(default="", repr=False)
    ca_file: Path | None = None  # trusted in place of the system's authorities
    timeout: float = 30.0  # s of silence

    def deliver(self, statements: Mapping[str, str]) -> Iterator[Receipt]:
        """Takes JSON by id, and keeps the order. Gives each reply's news at once, as the next request may fail."""
        opener, ids = self._opener(), list(statements)
        for start in range(0, len(ids), _BATCH):
            unsettled = ids[start : start + _BATCH]
            if len(unsettled) > 1:
                status, reply = self._post(opener, [statements[each] for each in unsettled])
                listed = self._listed(reply) if status == HTTPStatus.OK else set()
                yield Receipt([each for each in unsettled if each in listed])
                unsettled = [each for each in unsettled if each not in listed]
            for each in unsettled:
                status, reply = self._post(opener, [statements[each]])
                if status in _HELD or (status == HTTPStatus.OK and each in self._listed(reply)):
                    yield Receipt([each])
                else:
                    yield Receipt(refused={each: f"{status} {_excerpt(reply.decode(errors='replace'))}".strip()})

    def tls_context(self) -> ssl.SSLContext:
        try:
            # What stands between the certificates of a PEM file is passed over, but must be ASCII.
            pem = (read_text(self.ca_file).encode("ascii", "ignore").decode() or " ") if self.ca_file else None
            return ssl.create_default_context(cadata=pem)
        except ssl.SSLError as error:
            raise InputError(f"{self.ca_file}: holds no certificate. Give one in PEM (Base64) form.") from error

    def _opener(self) -> urllib.request.OpenerDirector:
        """It has no handler for redirects, which would take the password to wherever they point."""
        opener = urllib.request.OpenerDirector()
        if not _is_loopback(urlsplit(self.endpoint).hostname or ""):
            opener.add_handler(urllib.request.ProxyHandler())
        opener.add_handler(urllib.request.HTTPHandler())
        opener.add_handler(urllib.request.HTTPSHandler(context=self.tls_context()))
        return opener

    def _post(self, opener: urllib.request.OpenerDirector, statements: Sequence[str]) -> tuple[int, bytes]:
        """Gives only the replies that are about the statements, and raises on the rest."""
        headers = {"Content-Type": "application/json", "X-Experience-API-Version": XAPI_VERSION}
        if self.user:
            login = f"{self.user}:{self.password}".encode(errors="surrogateescape")
            headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
        request = urllib.request.Request(f"{self.endpoint}statements", f"[{','.join(statements)}]".encode(), headers)
        try:
            with opener.open(request, timeout=self.timeout) as response:
                status, reply = response.status, response.read(_LONGEST_REPLY)
                location = response.headers.get("Location", "another address")
                if response.length and len(reply) < _LONGEST_REPLY:
                    raise OfflineError(f"{self.endpoint} broke off its reply.")
        except (OSError, http.client.HTTPException) as error:
            raise self._explain(error.reason if isinstance(error, urllib.error.URLError) else error) from error
        if status in (HTTPStatus.OK, *_HELD, *_REFUSED):
            return status, reply
        if status in _LATER or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise OfflineError(f"{self.endpoint} is busy or out of order (HTTP {status}).")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            mend = "Check the user and the password, and that they may write" if self.user else "Give it a user"
            raise InputError(f"{self.endpoint}: refuses access (HTTP {status}). {mend}.")
        if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
            raise InputError(
                f"{self.endpoint}: redirects to {_excerpt(location)}, and no redirect is followed. "
                "If that is your learning record store, give its address."
            )
        raise self._not_an_lrs(f"HTTP {status}")

    def _explain(self, cause: object) -> Exception:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return InputError(
                f"{self.endpoint}: its certificate is not trusted ({cause.verify_message}). Check the address, or "
                "give the certificate of the school's own authority as the CA file."
            )
        if isinstance(cause, ssl.SSLError) and cause.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
            return self._not_an_lrs("no TLS")
        return OfflineError(f"{self.endpoint} is out of reach ({_excerpt(str(cause))}).")

    def _listed(self, reply: bytes) -> set[str]:
        """A port's Wi-Fi portal answers 200 too, with a page."""
        try:
            ids = json.loads(reply)
        except (ValueError, RecursionError):
            ids = None
        if not isinstance(ids, list):
            raise self._not_an_lrs("no list of ids")
        return {str(each).lower() for each in ids}

    def _not_an_lrs(self, sign: str) -> InputError:
        return InputError(
            f"{self.endpoint}: does not answer as a learning record store ({sign}). Give its xAPI endpoint."
        )


def parse_endpoint(text: str) -> str:
    """The address that `statements` is added to. No error repeats the text, which may hold a password."""
    text, subject = text.strip(), "The address of the learning record store"
    try:
        parts = urlsplit(text)
        host = (parts.hostname or "").encode("idna").decode() if parts.port != 0 else ""
    except ValueError:
        host = ""
    if not host or parts.scheme not in ("http", "https") or not re.fullmatch(r"[!-~]+", text):
        raise InputError(f"{subject} must look like https://lrs.example.org/xapi/, in ASCII and with no spaces.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(f"{subject} must hold no user, password, ? or #. Give the user and the password apart.")
    if parts.scheme == "http" and not _is_loopback(host):
        raise InputError(f"{subject} must begin with https://, or names and results would cross the network in clear.")
    place = parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else "")
    return f"{parts.scheme}://{place}{parts.path.rstrip('/').removesuffix('/statements')}/"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _excerpt(text: str) -> str:
    """Of a server's words."""
    return printable(text[:_LONGEST_REASON]).strip()
