"""Carries an Exchange over a serial port. The port is used only on the link's threads, so nobody else waits for it."""

import contextlib
import errno
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator

import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from files.errors import InputError
from haptics.link import Exchange
from haptics.mixer import STEP_MS

# Not all that pyserial raises for a port that has gone is an OSError.
if sys.platform == "win32":
    _PORT_ERRORS: tuple[type[Exception], ...] = (OSError, ValueError)
else:
    import termios

    _PORT_ERRORS = (OSError, ValueError, termios.error)

_BAUD = 115_200
_MARK = "musterdeck"  # in a vest's USB product name or serial number
_LONGEST_WRITE = 0.1  # s
_LONGEST_READ = 0.1  # s
_TIMEOUTS_IN_A_STALL = 3
_LONGEST_QUEUE = 512  # bytes; what waits behind more than this would be felt too late
_RETRY = 0.5  # s
_PROBATION = 1.5  # s; a port that is still stalled takes bytes too, until its queue has filled
_LONGEST_CLOSE = 1.0  # s


def vest_ports() -> list[ListPortInfo]:
    """Ports whose USB descriptor says that they are vests. None is opened, as that alone restarts many devices."""
    ports = sorted(list_ports.comports())
    return [port for port in ports if _MARK in f"{port.product} {port.serial_number}".casefold()]


class SerialLink:
    """Opens the port, or raises InputError. If it is lost later, it is tried again until it is back."""

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        self.name = name
        self.faults = 0
        self._lost = False
        self._timeouts = 0  # in a row
        self._notify = notify
        self._woken, self._closing = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        try:
            self._first_port = _open(name)
        except _PORT_ERRORS as error:
            raise InputError(f"the vest's port {name} cannot be opened: {_explain(error)}") from error
        self._serial_number = _serial_number(name)
        self.identity = self._serial_number or name

    def start(self, exchange: Exchange) -> None:
        self._thread = threading.Thread(target=self._run, args=(exchange,), name="vest", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Sends what is new now, without waiting for the next step."""
        self._woken.set()

    def close(self) -> None:
        self._closing.set()
        self.wake()
        if self._thread is None:
            self._first_port.close()
        else:
            self._thread.join(_LONGEST_CLOSE)

    def _run(self, exchange: Exchange) -> None:
        port: serial.Serial | None = self._first_port
        while port is not None:
            try:
                self._carry(port, exchange)
            except _PORT_ERRORS:
                self._lose(port)
            finally:
                with contextlib.suppress(*_PORT_ERRORS):
                    port.write(b"".join(exchange.disconnect()))
                with contextlib.suppress(*_PORT_ERRORS):
                    port.close()
            port = self._reopen()

    def _carry(self, port: serial.Serial, exchange: Exchange) -> None:
        opened = time.perf_counter()
        self._write(port, exchange.connect())
        with _listening(port, exchange) as listener:
            while not self._closing.is_set():
                began = time.perf_counter()
                if port.out_waiting > _LONGEST_QUEUE or not listener.is_alive():
                    raise serial.SerialException
                if frames := exchange.outgoing():
                    self._write(port, frames)
                if self._lost and began - opened > _PROBATION:
                    self._lost = False
                    self._notify(f"The vest on {self.name} is back.")
                self._woken.wait(began + STEP_MS / 1000 - time.perf_counter())
                self._woken.clear()

    def _write(self, port: serial.Serial, frames: list[bytes]) -> None:
        """pyserial also times out after a whole write, if this thread was kept waiting, so one timeout is no stall."""
        try:
            port.write(b"".join(frames))
            self._timeouts = 0
        except serial.SerialTimeoutException:
            self._timeouts += 1
            if self._timeouts >= _TIMEOUTS_IN_A_STALL:
                raise

    def _lose(self, port: serial.Serial) -> None:
        with contextlib.suppress(*_PORT_ERRORS):
            port.reset_output_buffer()
        if not self._lost:
            self._lost = True
            self.faults += 1
            self._notify(f"The vest on {self.name} is unplugged or stalled. Going on without it until it is back.")

    def _reopen(self) -> serial.Serial | None:
        while not self._closing.wait(_RETRY):
            with contextlib.suppress(*_PORT_ERRORS):
                if (name := self._find_again()) is not None:
                    port, self.name = _open(name), name
                    return port
        return None

    def _find_again(self) -> str | None:
        """A vest that is plugged in again may get another port, and another device may get its old one."""
        if self._serial_number is None or _serial_number(self.name) == self._serial_number:
            return self.name
        return next((port.device for port in vest_ports() if port.serial_number == self._serial_number), None)


@contextlib.contextmanager
def _listening(port: serial.Serial, exchange: Exchange) -> Iterator[threading.Thread]:
    """Reads on a thread of its own, so that an answer is timed as it arrives. The thread ends if the port fails."""
    done = threading.Event()

    def listen() -> None:
        with contextlib.suppress(*_PORT_ERRORS):
            while not done.is_set():
                exchange.incoming(port.read(port.in_waiting or 1))

    listener = threading.Thread(target=listen, name="vest listener", daemon=True)
    listener.start()
    try:
        yield listener
    finally:
        done.set()
        with contextlib.suppress(*_PORT_ERRORS):
            port.cancel_read()
        listener.join()


def _open(name: str) -> serial.Serial:
    return serial.Serial(name, _BAUD, timeout=_LONGEST_READ, write_timeout=_LONGEST_WRITE, exclusive=True)


def _serial_number(name: str) -> str | None:
    names = {os.path.normcase(name), os.path.realpath(name)}
    numbers = (port.serial_number for port in list_ports.comports() if os.path.normcase(port.device) in names)
    return next(numbers, None) or None


def _explain(error: Exception) -> str:
    number = getattr(error, "errno", None)
    # On Windows pyserial gives the cause only as text, and a port in use is "access denied".
    if number == errno.EAGAIN or "PermissionError" in str(error):
        return "another program is using it. Close that program."
    if number == errno.EACCES:
        return "permission denied. Join the port's group (sudo usermod -aG dialout $USER), and log in again."
    ports = ", ".join(port.device for port in sorted(list_ports.comports())) or "none"
    cause = os.strerror(number) if number else "it is missing, or is not a serial port"
    return f"{cause}. Plug the vest in, or use --vest virtual. Serial ports here: {ports}."
