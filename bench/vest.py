"""From a new cue to its bytes at the far end of a serial port: a pseudo-terminal, read by another process.

A frame loop at 90 Hz holds a changing vibration and heat, so the regular frames are flowing. The new cue is a tap on
a motor that nothing else uses, at a random moment.
"""

import multiprocessing
import os
import random
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from bench.targets import Targets
from haptics.mixer import Cue
from haptics.protocol import NO_FAULT, Decoder, Encoder, Hello, Motors, Telemetry, Welcome
from haptics.sensation import Sensation, read_sensation
from haptics.vest import Vest, open_vest

assert sys.platform != "win32", "Windows has no pseudo-terminals"

_CUES = 500
_FRAME = 1 / 90  # s
_TAPPED = 39  # the motor
_BYTE = 10 / 115_200  # s on a real line
_TAP = "[[vibration]]\nduration = 0.02\naround = -112.5\nheight = 0"
_BACKGROUND = "[[vibration]]\nduration = 1\nheight = [0.25, 1]\nlevel = [0.1, 0.9]\n[[heat]]\nduration = 1"


def _far_end(pipe: Connection) -> None:
    """Answers as a vest does. As a tap ends, it tells when that was read, and when a real line would carry it."""
    far, near = os.openpty()
    pipe.send(os.ttyname(near))
    decoder, encoder = Decoder(), Encoder()
    line_free = reported = 0.0
    tap: tuple[float, float] | None = None
    while data := os.read(far, 4096):
        now = time.monotonic()
        for byte in data:
            line_free = max(line_free, now) + _BYTE
            match decoder.feed(bytes([byte])):
                case [Hello()]:
                    os.write(far, encoder.encode(Welcome(1, 40, 4, 6, (1, 0), watchdog_reset=False)))
                case [Motors(first, levels)] if first <= _TAPPED < first + len(levels):
                    if levels[_TAPPED - first]:
                        tap = tap or (now, line_free)
                    elif tap:
                        pipe.send(tap)
                        tap = None
        if now - reported >= 0.1:
            reported = now
            os.write(far, encoder.encode(Telemetry(None, NO_FAULT, 0, 0, 0, (32.0,) * 4)))


def _sensation(text: str) -> Sensation:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sensation.toml")
        path.write_text(text, encoding="utf-8")
        return read_sensation(path)


def _delays(vest: Vest, pipe: Connection) -> list[tuple[float, float]]:
    """A tap that never arrives counts as a second late."""
    tap, held = Cue(_sensation(_TAP)), {"background": Cue(_sensation(_BACKGROUND))}
    chance, delays = random.Random(1), []
    for _ in range(_CUES):
        time.sleep(chance.uniform(0, 2 * _FRAME))
        cued = time.monotonic()
        vest.play(tap)
        while not pipe.poll(_FRAME) and time.monotonic() < cued + 1:
            vest.hold(held)
        read, carried = pipe.recv() if pipe.poll() else (cued + 1, cued + 1)
        delays.append((read - cued, carried - cued))
    return delays


def measure(targets: Targets) -> None:
    pipe, other_end = multiprocessing.Pipe()
    far_end = multiprocessing.Process(target=_far_end, args=(other_end,), daemon=True)
    far_end.start()
    with open_vest(f"serial:{pipe.recv()}", print) as vest:
        vest.set_profile(None)
        if not vest.wait_until_ready(10):
            raise SystemExit("The far end did not answer.")
        read, carried = 1000 * np.array(_delays(vest, pipe)).T
    far_end.terminate()
    print(f"{_CUES} cues, ms to the port: median {np.median(read):.2f}, longest {read.max():.2f}")
    print(f"with the time that 115200 baud would add, ms to the frame's end: p99 {np.percentile(carried, 99):.2f}")
    targets.at_most("ms from a cue to its bytes, p99", float(np.percentile(read, 99)), 10)


if __name__ == "__main__":
    targets = Targets()
    measure(targets)
    targets.finish()
