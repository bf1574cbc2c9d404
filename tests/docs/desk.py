"""A reader's folder, with the files, records and servers that the manual's commands take for granted."""

import contextlib
import functools
import os
import re
import select
import shutil
import signal

from tests.docs import forks, rules
from tests.docs.manual import block, code, subcommand
from tests.fds_output import SOOT, FdsCase
from tests.rigs import lrs, slapd
from tests.rigs.drill import HALL, hall_scenario
from tests.rigs.screen import xvfb
from tests.rigs.talk import tone, write_wav
from tests.rigs.wire import vest_wire
from tests.support import ROOT

_SECRETS = "PASSWORD", "NEW_PASSWORD", "LRS_PASSWORD", "PASSPHRASE", "NEW_PASSPHRASE", "EXPORT_PASSPHRASE"
_SECRET = "the same for all"
_CTRL_C = 130


def furnish(folder):
    """Fills the folder that every page gets a copy of."""
    view = {"name": "cabin", "time": 0, "eye": [1, 3, 1.7], "look": [6, 3, 1.7]}
    scenario = hall_scenario(folder, response=0, view=[view])
    for name in ("evening.toml", "now.toml"):
        shutil.copy(scenario, folder / name)
    (folder / "wide.toml").write_text(HALL.replace("6 2.4, 6 3.6", "6 2, 6 4"))
    (folder / "wider.toml").write_text(scenario.read_text().replace("ship.toml", "wide.toml"))
    (folder / "two-decks.toml").write_text(block("docs/files.md", "toml"))
    (folder / "my-scenario.toml").write_text(_toml_with("docs/files.md", 'ship = "two-decks.toml"'))
    (folder / "belt.toml").write_text(block("docs/vest-protocol.md", "toml"))
    (folder / "roster.csv").write_text(block("docs/records.md", "csv") + "0042,Trainee Two,trainee\n")
    shutil.copy(ROOT / "docs/example/upper.dxf", folder / "plan.dxf")
    shutil.copy(ROOT / "docs/example/lower.dxf", folder / "car.dxf")
    shutil.copy(ROOT / "docs/example/upper.dxf", folder / "boat.dxf")
    FdsCase(folder / "runs/corridor", [(0.5, (8, 12, 10, 13, 0, 3))]).slice(SOOT, lambda *_: 1, (0, 120), z=2)
    write_wav(folder / "mayday.wav", tone(0.2))
    with Desk(folder, folder / "cache") as desk:
        desk.run(("musterdeck", "records", "import", "roster.csv"))
        desk.run(
            ("musterdeck", "drill", "scenario.toml", "--trainee", "007", "--out", rules.RECORDED), "--duration", "1"
        )


def _toml_with(page, words):
    return next(each.text for each in code(page) if each.language == "toml" and words in each.text)


class Desk(contextlib.ExitStack):
    """Runs commands as a reader would, and checks each one's exit status and files. Servers start when first named."""

    def __init__(self, folder, cache):
        super().__init__()
        self.folder, self._host = folder, self.enter_context(contextlib.ExitStack())
        cache.mkdir(exist_ok=True)
        (folder / "data").mkdir(exist_ok=True)
        if not (folder / "data/cache").is_symlink():
            (folder / "data/cache").symlink_to(cache)
        self._environment = {
            "MUSTERDECK_DATA": str(folder / "data"),
            "MUSTERDECK_USER": "i-1",
            **{f"MUSTERDECK_{name}": _SECRET for name in _SECRETS},
            "BROWSER": "true",
            "no_proxy": "*",
        }

    def run(self, command, *more):
        """Gives what it said. A host is left running for its guests, until another starts or the desk closes."""
        words = [word.format_map(self) for word in (*rules.shrunk(rules.filled(command)), *more)]
        for word in words:
            assert not re.search(r"://(?!127\.0\.0\.1:)|\b(?!127\.)\d+(\.\d+){3}", word), f"no rule replaces {word}"
        name = subcommand(words)[0]
        if name == "host" and "--duration" not in words:
            self._host.close()
            return self._invite(self._host.enter_context(self._running(words, _CTRL_C)))
        if name == "calibrate" and "--unattended" not in words:
            return self._answer_yes(words)
        if name == "station" or (name == "replay" and "--film" not in words):
            return self._open_and_close(words)
        if name == "vest find":
            self["tactsuit"]
        with self._running(words, 0) as fork:
            if name == "serve-crowd":
                _follow_the_example(fork)
            fork.status()
            return fork.said

    def __getitem__(self, name):
        """The value of a name in braces."""
        values = {
            "attempt": lambda: self.run(("musterdeck", "records", "attempts")).splitlines()[1][:8],
            "authority": lambda: self._slapd.ca_file,
            "directory": lambda: self._slapd.ldaps,
            "instructors": lambda: slapd.INSTRUCTORS,
            "lrs": lambda: self.enter_context(lrs.serving(lrs.RecordStore(f"KEY:{_SECRET}"))),
            "people": lambda: slapd.PEOPLE,
            "store": lambda: self.folder / "data/records",
            "tactsuit": lambda: self._tactsuit,
            "trainees": lambda: slapd.TRAINEES,
            "wire": lambda: self.enter_context(vest_wire()).spec,
        }
        return values[name]()

    @functools.cached_property
    def _slapd(self):
        return self.enter_context(slapd.slapd(self.folder / "slapd"))

    @functools.cached_property
    def _screen(self):
        return self.enter_context(xvfb(self.folder / "screen", (640, 400)))

    @functools.cached_property
    def _tactsuit(self):
        from tests.rigs.bluez import private_bluez, tactsuit  # which only Linux can import

        self.enter_context(private_bluez()).add(tactsuit())
        return "ble:TactSuit"

    @contextlib.contextmanager
    def _running(self, words, status, environment=None, terminal=None):
        patterns = rules.written(words)
        earlier = {pattern: self._files(pattern) for pattern in patterns}
        with forks.musterdeck(words[1:], self.folder, self._environment | (environment or {}), terminal) as fork:
            yield fork
            if status == _CTRL_C:
                os.kill(fork.process.pid, signal.SIGINT)
            assert fork.status() == status, f"{' '.join(words)}\n{fork.said}"
            for pattern in patterns:
                assert self._files(pattern) - earlier[pattern], f"{' '.join(words)} wrote no {pattern}\n{fork.said}"

    def _files(self, pattern):
        found = ((path, path.stat()) for path in self.folder.glob(pattern) if path.is_file())
        return {(path, facts.st_mtime_ns) for path, facts in found if facts.st_size}

    def _invite(self, fork):
        """The guests are sent the invitations."""
        named = fork.until(lambda: re.search(r"musterdeck join (\S+)\s", fork.said), "the invitations")
        for path in (self.folder / named[1]).parent.glob("*invitation.txt"):
            shutil.copy(path, self.folder)
        fork.until(lambda: "under way" in fork.said, "its start")
        return fork.said

    def _answer_yes(self, words):
        far, near = os.openpty()
        self.callback(os.close, far)
        self.callback(os.close, near)

        def has_ended():
            if select.select([far], [], [], 0)[0] and b"?" in os.read(far, 65536):
                os.write(far, b"y")
            return not fork.process.is_alive()

        with self._running(words, 0, {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}, os.ttyname(near)) as fork:
            fork.until(has_ended, "its end")
            return fork.said

    def _open_and_close(self, words):
        with self._running(words, 0, {"DISPLAY": self._screen.name}) as fork:
            fork.until(lambda: self._screen.window("Musterdeck") and self._screen.picture().any(), "a picture")
            if "--start" in words:
                fork.until(lambda: self._files("out/*/recording/journal.bin"), "its start")
            self._screen.close_window("Musterdeck")
            return fork.said


def _follow_the_example(server):
    """Runs the client of the crowd server's page until the clock has started, and presses Ctrl-C."""
    port = server.until(lambda: re.search(r"Serving the crowd on 127\.0\.0\.1:(\d+)\n", server.said), "serving")[1]
    client = block("docs/crowd-server.md", "python")
    assert '("127.0.0.1", 9002)' in client
    heard = []

    def hear(line, end):
        heard.append(line.strip())
        if line.startswith(("playing", "error")):
            raise EOFError

    with contextlib.suppress(EOFError):
        exec(client.replace("9002", port), {"print": hear})
    assert heard[-1] == "playing"
    os.kill(server.process.pid, signal.SIGINT)
