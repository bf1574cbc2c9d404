"""The token with which a guest who was killed comes back as itself.

Tokens are filed by invitation and name. A running guest holds a lock on its file, which the system lifts when the
process dies, so a second guest on the same computer passes over that file and starts one of its own.
"""

import contextlib
import hashlib
import os
import sys
import time
from pathlib import Path
from typing import BinaryIO

from files.home import cache_folder
from net.invitation import Invitation

_FORMAT = b"1 "
_MOST_NAMESAKES = 256
_KEPT = 7 * 86_400  # s


class Identity:
    """Where nothing can be stored, the token lasts as long as the process. So it does for a guest who `signs_in`, whom
    the host knows again by that, and whose stored token would let in the next person at this computer."""

    def __init__(self, invitation: Invitation, name: str, post: str | None, *, signs_in: bool = False) -> None:
        self.token: str | None = None
        self._named = bool(name := " ".join(name.casefold().split()))
        who = repr((invitation.fingerprint, invitation.secret, name, None if name else post))
        self._file: BinaryIO | None = None
        if signs_in:
            return
        with contextlib.suppress(OSError):
            self._claim(cache_folder() / "rejoin", hashlib.sha256(who.encode()).hexdigest()[:32])

    def keep(self, token: str | None) -> None:
        self.token = token
        if self._file:
            with contextlib.suppress(OSError):
                self._file.seek(0)
                self._file.write(_FORMAT + token.encode() if token else b"")
                self._file.truncate()

    def release(self, *, by_choice: bool) -> None:
        """The next guest who gives no name is somebody else, unless this one was cut off."""
        if by_choice and not self._named:
            self.keep(None)
        if self._file:
            self._file.close()
            self._file = None

    def _claim(self, folder: Path, stem: str) -> None:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        _forget_old(folder)
        paths = [folder / f"{stem}.{number}" for number in range(_MOST_NAMESAKES)]
        for path in sorted(paths, key=lambda path: not (path.exists() and path.stat().st_size)):
            file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)
            if _lock(file):
                self._file, stored = file, file.read(len(_FORMAT) + 200)
                if stored.startswith(_FORMAT):
                    self.token = stored.removeprefix(_FORMAT).decode(errors="replace")
                return
            file.close()


def _forget_old(folder: Path) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if path.stat().st_mtime < time.time() - _KEPT:
                path.unlink()


def _lock(file: BinaryIO) -> bool:
    """False if another has it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
