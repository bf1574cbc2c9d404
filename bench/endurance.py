"""A drill of an hour must hold its memory, threads, open files and OpenGL objects flat.

This is the real `drill` command in real time, with the autopilot and the virtual vest. Further arguments go to it, such
as `--display headset`. It reads /proc, so it needs Linux.
"""

import argparse
import itertools
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from OpenGL import GL

import assets
from bench.targets import Targets
from files.toml import format_toml
from sim.feed import Feed
from sim.hazard.shown import ShownSmoke
from vr_app import seat
from vr_app.cli import app
from vr_app.display import Display
from vr_app.frame_loop import run_frames
from vr_app.trainee import Trainee

_ROUND = 300  # s after which the events repeat
_SETTLING = 2 * _ROUND  # s in which everything is seen for the first time, and buffers find their size
_LOOK_EVERY = 30  # s
_ENTRANTS_PER_MINUTE = 30
_PUT_BACK_EVERY = 10  # s, in which the trainee cannot get from the lower deck to an exit
_FORWARD = {"deck": "lower", "position": "random", "rooms": ["forward-port-corridor", "forward-starboard-corridor"]}
_CABIN = {"deck": "lower", "position": [25.5, 7.0]}
_EVENTS: list[dict[str, Any]] = [
    {"at": 0, "do": "fire", **_CABIN, "growth": "fast", "peak_kw": 60},
    {"at": 40, "do": "extinguish", **_CABIN},
    {"at": 50, "do": "announce", "text": "There is a fire on board. Follow the green signs."},
    {"at": 70, "do": "lighting", "state": "off"},
    {"at": 100, "do": "lighting", "state": "alarm"},
    {"at": 120, "do": "list", "heel_deg": 8, "over": 20},
    {"at": 150, "do": "waves", "roll_deg": 3},
    {"at": 180, "do": "message", "text": "Keep going."},
    {"at": 200, "do": "fog", "visibility": "heavy"},
    {"at": 220, "do": "bookmark", "note": "Another round"},
    {"at": 240, "do": "list", "heel_deg": 0, "over": 20},
    {"at": 260, "do": "fog", "visibility": "none"},
]
_GL_KINDS = ("Buffer", "Framebuffer", "Program", "Query", "Renderbuffer", "Sampler", "Texture", "VertexArray")
_UNUSED_NAMES = 2000  # in a row, after which no more of a kind are sought


class Look(NamedTuple):
    seconds: float  # of the drill
    frames: int
    megabytes: float  # resident, less mapped files: the system may drop those at any time, which would hide a leak
    threads: int
    files: int
    gl_objects: int


def write_long_drill(folder: Path, seconds: int) -> Path:
    """`cabin-fire`, with people coming all the while, a round of events, and a trainee who walks and never arrives."""
    scenario = tomllib.loads(Path(assets.shipped("scenarios")["cabin-fire"]).read_text(encoding="utf-8"))
    entrants = {"name": "entrants", "deck": "lower", "rooms": ["lower-lobby"], "entry": [0, seconds], "response": 2}
    scenario["group"].append(entrants | {"count": _ENTRANTS_PER_MINUTE * seconds // 60})
    rounds = [event | {"at": start + event["at"]} for start in range(0, seconds, _ROUND) for event in _EVENTS]
    placings = [{"at": at, "do": "place-trainee", **_FORWARD} for at in range(0, seconds, _PUT_BACK_EVERY)]
    scenario |= {"time_limit": seconds, "alarm": 0, "event": [e for e in rounds + placings if e["at"] < seconds]}
    (path := folder / "long.toml").write_text(format_toml(scenario), encoding="utf-8")
    return path


class _GlCensus:
    """Asks the driver which names are in use, so it also finds objects that Python has lost."""

    def __init__(self) -> None:
        self._highest = dict.fromkeys(_GL_KINDS, 0)

    def take(self) -> int:
        return sum(map(self._count, _GL_KINDS))

    def _count(self, kind: str) -> int:
        exists, count = getattr(GL, f"glIs{kind}"), 0
        for name in itertools.count(1):
            if exists(name):
                count, self._highest[kind] = count + 1, max(self._highest[kind], name)
            elif name > self._highest[kind] + _UNUSED_NAMES:
                break
        return count


def _look(seconds: float, frames: int, census: _GlCensus) -> Look:
    own = Path("/proc/self")
    resident_kb = (own / "status").read_text().partition("RssAnon:")[2].split()[0]
    threads, files = (len(list((own / name).iterdir())) for name in ("task", "fd"))
    return Look(seconds, frames, int(resident_kb) / 1000, threads, files, census.take())


def watch_drill(scenario: Path, flags: list[str]) -> list[Look]:
    looks: list[Look] = []

    def watched(
        display: Display, feed: Feed, smoke: ShownSmoke, trainee: Trainee, until: float, stopped: Callable[[], bool]
    ) -> None:
        census, show = _GlCensus(), display.show

        def look_and_show(*shown: Any) -> None:
            if (seconds := shown[0].reading.time) >= _LOOK_EVERY * (len(looks) + 1):
                looks.append(_look(seconds, display.frames, census))
                print(*(f"{name} {value:.0f}" for name, value in looks[-1]._asdict().items()), sep=", ", flush=True)
            show(*shown)

        with mock.patch.object(display, "show", look_and_show):
            run_frames(display, feed, smoke, trainee, until, stopped)

    out = scenario.with_name("results")
    with mock.patch.object(seat, "run_frames", watched):
        app(
            ["drill", str(scenario), "--autopilot", "--vest", "virtual", "--out", str(out), *flags],
            standalone_mode=False,
        )
    return looks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60)
    options, flags = parser.parse_known_args()
    targets, seconds, began = Targets(), 60 * options.minutes, time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        looks = watch_drill(write_long_drill(Path(folder), seconds), flags)
    settled = [look for look in looks if look.seconds >= _SETTLING]
    if len(settled) < 2 * (round_ := _ROUND // _LOOK_EVERY):
        sys.exit("The drill was too short to tell.")
    print(f"{looks[-1].frames:,} frames in {(time.monotonic() - began) / 60:.0f} minutes")
    targets.at_least("minutes that the trainee played", (looks[-1].seconds + _LOOK_EVERY) / 60, options.minutes)
    first, last = (Look(*np.max(part, axis=0)) for part in (settled[:round_], settled[-round_:]))
    grown = 100 * (last.megabytes / first.megabytes - 1)
    targets.at_most(f"memory's growth from {first.megabytes:.0f} MB, %", grown, 5)
    targets.at_most(f"threads gained on {first.threads:.0f}", last.threads - first.threads, 0)
    targets.at_most(f"open files gained on {first.files:.0f}", last.files - first.files, 0)
    targets.at_most(f"OpenGL objects gained on {first.gl_objects:.0f}", last.gl_objects - first.gl_objects, 0)
    targets.finish()


if __name__ == "__main__":
    main()
