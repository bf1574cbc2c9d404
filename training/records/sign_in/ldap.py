"""Asks a directory about a name and a password. Neither is sent before the server's certificate has been verified."""

import contextlib
import ssl
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import ldap3
from ldap3.core.exceptions import LDAPException, LDAPInvalidDnError
from ldap3.utils.conv import escape_filter_chars

from training.records.sign_in.directory import Directory, DirectoryError
from training.records.sign_in.names import folded, is_usable_name, is_usable_password

PATIENCE = 10  # s, to connect and for each answer

# Result codes, from RFC 4511.
_SUCCESS, _TOO_MANY, _NO_SUCH_OBJECT, _BUSY, _UNAVAILABLE = 0, 4, 32, 51, 52
_NAMES = ("displayName", "cn")


class Listed(NamedTuple):
    """A person, as the directory has them."""

    id: str
    name: str
    role: Literal["instructor", "trainee"] | None  # None if in neither group


def look_up(directory: Directory, name: str, password: str) -> Listed | None:
    """None if the name or the password is wrong. Raises DirectoryError."""
    if not is_usable_name(name) or not is_usable_password(password):
        return None
    name = name.strip()
    with _connected(directory) as connection:
        if directory.bind_as:
            if not _bind(connection, directory.bind_as.replace("{id}", name), password):
                return None
            entry = _find(connection, directory, name)
        else:
            _bind_reader(connection, directory)
            entry = _find(connection, directory, name)
            if entry is None or not _bind(connection, entry["dn"], password):
                return None
            _bind_reader(connection, directory)
        return None if entry is None else _listed(connection, directory, entry, name)


def reach(directory: Directory, name: str) -> None:
    """Goes as far as `look_up` does without the person's password, and so meets the same DirectoryErrors."""
    with _connected(directory) as connection:
        if not directory.bind_as:
            _bind_reader(connection, directory)
            _find(connection, directory, name.strip())


def check(directory: Directory) -> None:
    """Tries all that can be tried without a person's password. Raises DirectoryError."""
    with _connected(directory) as connection:
        _bind_reader(connection, directory)
        if not directory.bind_as:
            _search(connection, directory.people, "(objectClass=*)")
        if directory.reader:
            for group in filter(None, (directory.instructors, directory.trainees)):
                _search(connection, group, "(objectClass=*)")


class _VerifiedTls(ldap3.Tls):
    """ldap3 by itself verifies nothing unless asked, and matches host names with code of its own. This leaves both to
    OpenSSL, and keeps the reason for a failure, which ldap3 would bury."""

    def __init__(self, directory: Directory) -> None:
        super().__init__(validate=ssl.CERT_REQUIRED)
        self._context, self._host = ssl.create_default_context(cadata=directory.authorities), directory.place()[0]
        # Python 3.13 adds this, and many a school's own authority lacks the extensions that it asks for.
        self._context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        self.failure: OSError | None = None

    def wrap_socket(self, connection: Any, do_handshake: bool = False) -> None:
        try:
            connection.socket = self._context.wrap_socket(connection.socket, server_hostname=self._host)
        except OSError as error:
            self.failure = error
            raise


@contextlib.contextmanager
def _connected(directory: Directory) -> Iterator[Any]:
    (host, port), tls = directory.place(), _VerifiedTls(directory)
    connection: Any = None
    try:
        host = f"[{host}]" if ":" in host else host
        server = ldap3.Server(
            host, port, not directory.uses_start_tls, get_info=ldap3.NONE, tls=tls, connect_timeout=PATIENCE
        )
        # A referral would carry the password to a server that nobody chose.
        connection = ldap3.Connection(server, auto_referrals=False, read_only=True, receive_timeout=PATIENCE)
        connection.open(read_server_info=False)
        if directory.uses_start_tls:
            connection.start_tls(read_server_info=False)
        if not isinstance(connection.socket, ssl.SSLSocket):
            raise ConnectionError("it did not start TLS")
        yield connection
    except (LDAPException, OSError) as error:
        raise DirectoryError(f"The directory at {directory.url} {_explain(tls.failure or error)}") from error
    except (ValueError, LookupError, TypeError) as error:  # ldap3's decoder, on what is not LDAP
        raise DirectoryError(f"What answers at {directory.url} is no directory. Check the port.") from error
    finally:
        if connection is not None and connection.socket is not None:
            with contextlib.suppress(LDAPException, OSError):
                connection.unbind()
            if connection.socket is not None:
                connection.socket.close()


def _explain(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"has a certificate that cannot be trusted: {error.verify_message.rstrip('.')}. No password was sent. Use "
            "the host name that is on the certificate, and give its authority with `records directory --ca-file`."
        )
    if isinstance(error, LDAPInvalidDnError):
        return f"was given a name that is no distinguished name ({error}). Mend it with `records directory`."
    if isinstance(error, ssl.SSLError) or "startTLS failed" in str(error):
        return "does not offer TLS there, so no password was sent. Use ldaps:// for port 636, and ldap:// for 389."
    return f"does not answer ({error}). Check that it is running and within reach."


def _bind(connection: Any, name: str, password: str) -> bool:
    # As bytes, the password goes as it was typed: ldap3 would strip some characters from text, perhaps all of them.
    connection.user, connection.password, connection.authentication = name, password.encode(), ldap3.SIMPLE
    connection.bind(read_server_info=False)
    if connection.result["result"] in (_BUSY, _UNAVAILABLE):
        raise ConnectionError(f"it is {connection.result['description']}")
    return bool(connection.result["result"] == _SUCCESS)


def _bind_reader(connection: Any, directory: Directory) -> None:
    if directory.reader and not _bind(connection, directory.reader, directory.reader_password or ""):
        raise DirectoryError(
            f"The directory at {directory.url} refuses the reader {directory.reader}. "
            "Give its name and password again with `records directory`."
        )


def _search(connection: Any, base: str, wanted: str, attributes: tuple[str, ...] = ()) -> list[dict[str, Any]]:
    """Below the base if attributes are asked for, or else the base alone."""
    scope = ldap3.SUBTREE if attributes else ldap3.BASE
    connection.search(base, wanted, scope, attributes=list(attributes) or None, size_limit=2, time_limit=PATIENCE)
    if (result := connection.result["result"]) not in (_SUCCESS, _TOO_MANY):
        fault = "shows no" if result == _NO_SUCH_OBJECT else f"answers {connection.result['description']} for"
        raise DirectoryError(
            f"The directory {fault} {base}. Mend the name with `records directory`, "
            "or give it a --reader or --bind-as that may see it."
        )
    return [entry for entry in connection.response if entry["type"] == "searchResEntry"]


def _find(connection: Any, directory: Directory, name: str) -> dict[str, Any] | None:
    """Two people with one id are neither of them let in."""
    wanted = f"({directory.id_attribute}={escape_filter_chars(name)})"
    entries = _search(connection, directory.people, wanted, (directory.id_attribute, *_NAMES))
    return entries[0] if len(entries) == 1 else None


def _listed(connection: Any, directory: Directory, entry: dict[str, Any], typed: str) -> Listed | None:
    def values(attribute: str) -> list[str]:
        return [value.decode(errors="replace") for value in entry["raw_attributes"].get(attribute) or ()]

    if not (own_id := next((each for each in values(directory.id_attribute) if folded(each) == folded(typed)), None)):
        return None
    dn, uid = escape_filter_chars(entry["dn"]), escape_filter_chars(own_id)
    is_member = f"(|(member={dn})(uniqueMember={dn})(memberUid={uid}))"
    name = next((value for attribute in _NAMES for value in values(attribute) if value.strip()), own_id)
    if _search(connection, directory.instructors, is_member):
        return Listed(own_id, name, "instructor")
    is_trainee = directory.trainees is None or _search(connection, directory.trainees, is_member)
    return Listed(own_id, name, "trainee" if is_trainee else None)
