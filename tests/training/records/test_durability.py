"""Real processes write to one store at once, and are killed."""

import contextlib
import subprocess
import sys

import pytest

from tests.support import ROOT
from training.records.database import DATABASE
from training.records.store import open_store

PRELUDE = """
import sys
from pathlib import Path
from training.records.model import Attempt, Person
from training.records.store import open_store

folder, who = Path(sys.argv[1]), sys.argv[2]

def file(store, number):
    attempt = Attempt(person=who, scenario="s", scenario_hash="h", seed=number, version="1")
    store.attempts.add(attempt, files={"debrief.html": Path("README.md")})

def wait():
    print("waiting", flush=True)
    sys.stdin.readline()
"""

TOGETHER = """
for round in range(8):
    wait()
    with open_store(folder / str(round)) as store:
        store.people.add(Person(who, who))
        for number in range(3):
            file(store, number)
"""

HALF_WRITTEN = """
store = open_store(folder)
store.people.add(Person(who, who))
file(store, 1)
store.database.run("PRAGMA cache_size = 5")  # so that what is not committed spills into the file
with store.writing():
    store.people.put([Person(who, "renamed"), *(Person(str(number), "x" * 200) for number in range(2000))])
    wait()
"""

ENDLESS = """
store = open_store(folder)
store.people.add(Person(who, who))
for number in range(10**6):
    file(store, number)
    print(number, flush=True)
"""


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as stack:

        def start(script, who):
            command = [sys.executable, "-c", PRELUDE + script, tmp_path, who]
            process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def test_processes_that_create_and_fill_a_store_at_once_lose_nothing(start, tmp_path):
    writers = [start(TOGETHER, who) for who in "abc"]
    for _ in range(8):
        assert [writer.stdout.readline() for writer in writers] == ["waiting\n"] * 3
        for writer in writers:
            print(file=writer.stdin, flush=True)
    assert [writer.wait(120) for writer in writers] == [0, 0, 0]
    for folder in range(8):
        with open_store(tmp_path / str(folder)) as store:
            assert [[each.seed for each in store.attempts.all(who)] for who in "abc"] == [[0, 1, 2]] * 3


def test_a_change_that_is_half_on_the_disk_is_undone_after_a_kill(start, tmp_path):
    writer = start(HALF_WRITTEN, "a")
    assert writer.stdout.readline() == "waiting\n"
    writer.kill()
    writer.wait()
    assert b"x" * 200 in (tmp_path / DATABASE).read_bytes()
    with open_store(tmp_path) as store:
        assert store.people.all() == [("a", "a", "trainee")]
        assert [each.seed for each in store.attempts.all()] == [1]
        assert store.database.value("PRAGMA integrity_check") == "ok"


def test_every_attempt_that_a_killed_writer_reported_is_there_with_its_files(start, tmp_path):
    reported = {}
    for count, who in enumerate("abc", 2):
        writer = start(ENDLESS, who)
        lines = [writer.stdout.readline() for _ in range(count)]
        writer.kill()
        reported[who] = {int(line) for line in (*lines, *writer.stdout)}
    with open_store(tmp_path) as store:
        for who, numbers in reported.items():
            assert numbers <= {each.seed for each in store.attempts.all(who)}
        for each in store.attempts.all():
            store.attempts.fetch_files(each.id, out := tmp_path / each.id)
            assert (out / "debrief.html").read_bytes() == (ROOT / "README.md").read_bytes()
