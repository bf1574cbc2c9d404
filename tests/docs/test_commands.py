"""Every command in the manual is run as its page gives it, at a small size, or is accounted for here."""

import importlib.util
import operator
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.docs import rules
from tests.docs.desk import Desk, furnish
from tests.docs.manual import PAGES, commands, subcommand
from tests.rigs.patience import require
from tests.support import ROOT

# How a command begins, and the test that runs it with a rig of its own.
RUN_ELSEWHERE = {
    "dask scheduler": "study/analysis/test_running.py::test_a_cluster_that_loses_a_worker_gives_the_local_numbers",
    "dask worker": "study/analysis/test_running.py::test_a_cluster_that_loses_a_worker_gives_the_local_numbers",
    "musterdeck analyse ferry --out ferry --scheduler": (
        "study/analysis/test_running.py::test_a_cluster_that_loses_a_worker_gives_the_local_numbers"
    ),
    "musterdeck doctor": "vr_app/test_doctor.py::test_with_no_screen_or_headset_it_succeeds_and_names_the_mends",
    "musterdeck validate": "study/test_validate.py::test_the_engine_meets_every_criterion",
    "python -m pip install": "test_wheel.py::test_the_installed_wheel_runs_the_shipped_drill",  # less the libraries
    "python -m tools.retake_gallery": "render/test_gallery.py::test_a_named_view_looks_as_it_did",  # less the saving
}
NOT_RUN = {
    "make -C firmware flash": "it needs a board and a programmer",
    "mypy": "`run.py test` runs it",
    "pip download": "it needs a package index",
    "pip install": "it needs a package index",
    "pytest": "it is a part of this suite",
    "python -m bench.": "it is a benchmark",
    "python -m tools.bake_figures": "it needs a download, and the tools extra",
    "python -m tools.bake_speech": "it needs a download, and the tools extra",
    "python run.py test": "it is this suite",
    "sudo apt-get": "it changes the system",
    "uv pip compile": "it needs a package index",
}
# What a page takes to have happened.
BEFORE = {
    "docs/records-drills.md": "host SCENARIO --autopilot --name NAME --duration 1 --out results/team",
    "docs/voice.md": "host night-cabin-fire",
}
SLOW = "calibrate", "drill", "host", "join", "lesson generate", "replay", "serve-crowd", "station"
GUIDE = "docs/own-ship.md"  # which tests/test_own_ship_guide.py follows


def is_listed(command, table):
    return " ".join(command.words).startswith(tuple(table))


def is_whole(command):
    """A sentence may name a command, or one of its flags, and leave out what it needs. The real parser tells."""
    if command.words[0] != "musterdeck":
        return True
    name, real, arguments = subcommand(rules.filled(command.words))
    if hasattr(real, "commands"):
        return bool(arguments)
    try:
        real.make_context(name, arguments)
    except Exception as error:  # typer keeps the classes to itself
        if command.in_block or type(error).__name__ not in ("MissingParameter", "BadOptionUsage"):
            raise
        return False
    return True


def is_part_of(words, other):
    """Whether the other is the same command, with every word of this one but its placeholders."""
    literal = set(words) & set(rules.filled(words))
    return subcommand(words)[0] == subcommand(other)[0] and literal <= set(other)


def plan():
    """Each page with each command to run. Sentences repeat commands, and a slow one is not run again for that."""
    found = [(page, command) for page in PAGES for command in commands(page) if is_whole(command)]
    found = [(page, command) for page, command in found if not is_listed(command, RUN_ELSEWHERE | NOT_RUN)]
    run = [command for _, command in found if command.in_block]
    for page, command in found:
        is_repeat = is_part_of if subcommand(command.words)[0] in SLOW else operator.eq
        if command.in_block or not any(is_repeat(command.words, other.words) for other in run):
            run.append(command)
            yield page, command


PLAN = list(plan())
EVERY = [command for page in PAGES for command in commands(page)]


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    require()
    furnish(folder := tmp_path_factory.mktemp("desk"))
    return folder


@pytest.mark.parametrize("page", sorted({page for page, each in PLAN if each.words[0] == "musterdeck"} - {GUIDE}))
def test_a_pages_commands_succeed_in_order_and_write_their_files(page, furnished, tmp_path):
    shutil.copytree(furnished, tmp_path, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cache"))
    with Desk(tmp_path, furnished / "cache") as desk:
        if page in BEFORE:
            desk.run(("musterdeck", *shlex.split(BEFORE[page])))
        for command in (each for where, each in PLAN if where == page and each.words[0] == "musterdeck"):
            desk.run(command.words)


@pytest.mark.parametrize("command", [each for _, each in PLAN if each.words[0] != "musterdeck"], ids=str)
def test_a_tool_writes_its_files_in_a_copy_of_the_checkout(command, tmp_path):
    program, *arguments = command.words
    require(*(("make", "avr-gcc") if program == "make" else ()))
    assert program == "make" or arguments[:1] == ["-m"], "say in NOT_RUN or RUN_ELSEWHERE what becomes of it"
    for name in ("assets", "docs", "firmware", "tools"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    earlier = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
    subprocess.run(
        [program if program == "make" else sys.executable, *arguments], cwd=tmp_path, env=environment, check=True
    )
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    written = [path.relative_to(tmp_path) for path in files if path.stat().st_mtime_ns != earlier.get(path)]
    assert written
    for path in written:
        assert tmp_path / path not in earlier or (tmp_path / path).read_bytes() == (ROOT / path).read_bytes()


@pytest.mark.parametrize("start", [*RUN_ELSEWHERE, *NOT_RUN])
def test_each_exception_is_still_in_the_manual(start):
    assert any(is_listed(command, [start]) for command in EVERY)


@pytest.mark.parametrize(("start", "test"), RUN_ELSEWHERE.items())
def test_the_test_that_is_said_to_run_a_command_exists_and_names_it(start, test):
    file, name = test.split("::")
    source = (ROOT / "tests" / file).read_text(encoding="utf-8")
    assert f"def {name}(" in source
    assert re.split(r"[ .]", start)[-1] in source


@pytest.mark.parametrize("command", [each for each in EVERY if each.words[0] == "dask"], ids=str)
def test_dask_parses_its_commands(command):
    from distributed.cli import dask_scheduler, dask_worker

    _, role, *arguments = command.words
    assert {"scheduler": dask_scheduler, "worker": dask_worker}[role].main.make_context(role, arguments).params


def test_the_modules_and_extras_of_commands_that_are_not_run_exist():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    text = "\n".join(" ".join(command.words) for command in EVERY)
    modules, lists = re.findall(r"python -m (\w+\.\w+)", text), re.findall(r"(?: \.\[|--extra )([\w,]+)", text)
    assert {module: bool(importlib.util.find_spec(module)) for module in modules} == dict.fromkeys(modules, True)
    assert {extra for each in lists for extra in each.split(",")} == extras.keys()
