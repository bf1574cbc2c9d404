"""Where a host listens, and the address that its invitations give."""

import contextlib
import errno
import ipaddress
import re
import socket
import sys
from pathlib import Path

from files.errors import InputError

LOOPBACK = "127.0.0.1"

_ADDRESS = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]*))(?::([0-9]{1,5}))?", re.IGNORECASE)
_MEND = "Give one of this computer's addresses, or 0.0.0.0 for all of them, and :PORT after it if you want one."
# On Windows, `os.strerror` has no words for a socket's errors.
_PORT_FAULTS = {errno.EADDRINUSE: "Address already in use", errno.EACCES: "Permission denied"}
_GET_ADDRESS = 0x8915  # Linux's SIOCGIFADDR


def parse_listen(text: str) -> tuple[str, int]:
    """ADDRESS, ADDRESS:PORT, [IPV6]:PORT or PORT. No address means loopback, and port 0 any that is free."""
    given = text.strip()
    if "%" not in given:
        with contextlib.suppress(ValueError):
            return str(ipaddress.ip_address(given)), 0
    match = _ADDRESS.fullmatch(f":{given}" if given.isdecimal() else given)
    if not match or int(match[3] or 0) >= 2**16:
        raise InputError(f'--listen "{text}": is not an address. {_MEND}')
    return match[1] or match[2] or LOOPBACK, int(match[3] or 0)


def listen_at(text: str) -> tuple[socket.socket, str]:
    """The listening socket, and the address by which a guest reaches it."""
    address, port = parse_listen(text)
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        both = address == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server((address, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        if number in _PORT_FAULTS:
            raise InputError(f'--listen "{text}": {_PORT_FAULTS[number]}. Choose another port.') from error
        raise InputError(f'--listen "{text}": is not an address of this computer. {_MEND}') from error
    return listener, reachable_as(listener.getsockname()[0])


def reachable_as(bound: str) -> str:
    if not ipaddress.ip_address(bound).is_unspecified:
        return bound
    with contextlib.suppress(OSError, UnicodeError):
        for address in _own_addresses():
            if not ((parsed := ipaddress.ip_address(address)).is_loopback or parsed.is_link_local):
                return address
    return LOOPBACK  # a computer with no network


def _own_addresses() -> list[str]:
    """Linux gives its own name a loopback address, so there the interfaces are asked: that of the default way first."""
    if sys.platform == "linux":
        import fcntl

        routes = [line.split() for line in Path("/proc/net/route").read_text(encoding="utf-8").splitlines()[1:]]
        routes.sort(key=lambda route: (int(route[7], 16) != 0, int(route[6])))  # by mask, then metric
        found = []
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asker:
            for interface in [route[0] for route in routes] + [name for _, name in socket.if_nameindex()]:
                with contextlib.suppress(OSError):
                    answer = fcntl.ioctl(asker, _GET_ADDRESS, interface.encode().ljust(40, b"\0"))
                    found.append(socket.inet_ntoa(answer[20:24]))
        return found
    else:  # noqa: RET505, so that mypy takes it for another platform's
        return socket.gethostbyname_ex(socket.gethostname())[2]
