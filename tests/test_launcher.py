"""run.py, in a checkout of its own, with real venv and pip.

The checkout holds a project small enough to install in a moment, whose program reports how it was started. pip is kept
off the network, and given the build tools as wheels packed from the running environment.
"""

import importlib.metadata
import json
import os
import shutil
import signal
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run
from tests.support import ROOT

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="system packages are installed only on Linux")

PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "musterdeck"
version = "0"
[tool.hatch.build.targets.wheel]
packages = ["vr_app"]
"""
PROGRAM = """
import json, os, sys, time
try:
    print(json.dumps({"arguments": sys.argv[1:], "folder": os.getcwd(), "prefix": sys.prefix}), flush=True)
    time.sleep(60 if "--wait" in sys.argv else 0)
except KeyboardInterrupt:
    time.sleep(1)
    print("results written")
    sys.exit(7)
sys.exit(2 if "--bad" in sys.argv else 0)
"""


def read_pins():
    lines = (ROOT / "pins.txt").read_text().splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


def needs(name):
    requirements = map(Requirement, importlib.metadata.requires(name) or [])
    return [need for need in requirements if not need.marker or need.marker.evaluate({"extra": ""})]


def pack(name, folder):
    installed = importlib.metadata.distribution(name)
    with zipfile.ZipFile(folder / f"{name.replace('-', '_')}-{installed.version}-py3-none-any.whl", "w") as wheel:
        for file in installed.files:
            if file.parts[0] != ".." and file.suffix != ".pyc":
                wheel.write(file.locate(), str(file))
    for need in needs(name):
        pack(need.name, folder)


def fake_tools(folder, **scripts):
    """Keeps the tests from changing this computer's packages."""
    folder.mkdir()
    for name, script in scripts.items():
        (folder / name.replace("_", "-")).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name.replace("_", "-")).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


class Checkout:
    def __init__(self, folder):
        self.root, self.wheels = folder / "my [checkout]", folder / "wheels"
        (self.root / "vr_app").mkdir(parents=True)
        (self.root / "vr_app/__init__.py").touch()
        (self.root / "vr_app/__main__.py").write_text(PROGRAM)
        (self.root / "pyproject.toml").write_text(PROJECT)
        (self.root / "pins.txt").touch()
        (self.root / "assets/scenarios").mkdir(parents=True)
        (self.root / "assets/scenarios/shipped.toml").touch()
        shutil.copy(ROOT / "run.py", self.root)
        self.wheels.mkdir()
        for tool in ("hatchling", "editables"):
            pack(tool, self.wheels)
        path = fake_tools(folder / "tools", apt_get="exit 1", sudo="exit 1")
        self.environment = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.wheels.as_uri(), "PATH": path}

    def start(self, *arguments, **options):
        command = [sys.executable, self.root / "run.py", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=self.environment, **pipes, **options)

    def run(self, *arguments, **options):
        process = self.start(*arguments, **options)
        output, notices = process.communicate(timeout=300)
        return subprocess.CompletedProcess(arguments, process.returncode, output, notices)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """First launched twice at once, over what is left of an environment."""
    checkout = Checkout(tmp_path_factory.mktemp("launcher"))
    (checkout.root / ".venv/bin").mkdir(parents=True)
    launches = [checkout.start(), checkout.start()]
    notices = "".join(launch.communicate(timeout=300)[1] for launch in launches)
    assert [launch.returncode for launch in launches] == [0, 0], notices
    assert notices.count("Setting up") == 1
    return checkout


def test_the_pins_are_exact_and_satisfy_the_project_and_all_that_it_needs():
    pins = {}
    for pin in read_pins():
        (exact,) = pin.specifier
        assert (exact.operator, pin.url) == ("==", None)
        if not pin.marker or pin.marker.evaluate():
            pins[canonicalize_name(pin.name)] = exact.version
    document = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project, building = document["project"], document["build-system"]["requires"]
    wanted = [*map(Requirement, project["dependencies"] + project["optional-dependencies"]["test"] + building)]
    for need in wanted:
        pinned = pins.get(canonicalize_name(need.name))
        assert pinned, f"{need} is not pinned. Run the command at the top of pins.txt."
        assert pinned in need.specifier, f"{need} is pinned at {pinned}. Run the command at the top of pins.txt."
        wanted += [further for further in needs(need.name) if further not in wanted]


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        ([], ["drill"]),
        (["--display", "none"], ["drill", "--display", "none"]),
        (["my drill.toml", "--seed", "2"], ["drill", "my drill.toml", "--seed", "2"]),
        (["shipped"], ["drill", "shipped"]),
        (["--help"], ["--help"]),
        (["--version"], ["--version"]),
        (["check", "my ship.toml"], ["check", "my ship.toml"]),
    ],
)
def test_it_runs_a_drill_by_default_in_the_users_folder_and_sets_up_only_once(checkout, tmp_path, given, passed):
    (tmp_path / "vr_app.py").write_text("raise SystemExit('a file of the user hid the program')")
    launch = checkout.run(*given, cwd=tmp_path)
    started = json.loads(launch.stdout)
    assert (started["arguments"], Path(started["folder"])) == (passed, tmp_path)
    assert Path(started["prefix"]) == checkout.root / ".venv"
    assert "Setting up" not in launch.stderr


def test_the_exit_status_passes_through(checkout):
    assert checkout.run("--bad").returncode == 2


@posix_only
def test_ctrl_c_leaves_the_program_time_to_write_its_results(checkout):
    launch = checkout.start("--wait", start_new_session=True, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    launch.stdout.readline()
    os.killpg(launch.pid, signal.SIGINT)
    assert (launch.communicate(timeout=60)[0], launch.returncode) == ("results written\n", 7)


def test_new_pins_are_installed_and_a_failure_is_tried_again(checkout):
    (checkout.root / "pins.txt").write_text("editables==99")
    for _ in range(2):
        launch = checkout.run()
        assert (launch.returncode, launch.stdout) == (1, "")
        assert "could not be installed" in launch.stderr
    (checkout.root / "pins.txt").write_text("")
    assert checkout.run().returncode == 0


@posix_only
def test_a_set_up_that_was_killed_is_begun_afresh(checkout):
    (checkout.root / "pins.txt").write_text("# changed")
    launch = checkout.start(start_new_session=True)
    while not (checkout.root / ".venv/installing").exists():
        assert launch.poll() is None
    os.killpg(launch.pid, signal.SIGKILL)
    launch.communicate()
    (checkout.root / ".venv/half-written").touch()
    assert checkout.run().returncode == 0
    assert not (checkout.root / ".venv/half-written").exists()


def test_an_old_python_is_told_so():
    script = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('run.py')"
    launch = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False)
    assert launch.returncode == 1
    assert launch.stderr.startswith("Musterdeck needs Python 3.11 or later")


@linux_only
@pytest.mark.parametrize(
    ("user", "sudo", "installs"), [(0, "exit 1", True), (1000, 'shift; exec "$@"', True), (1000, "exit 1", False)]
)
def test_missing_packages_are_installed_or_else_the_command_is_given(
    tmp_path, monkeypatch, capfd, user, sudo, installs
):
    listing = "echo 'libgl1 installed'; echo 'xvfb config-files'; exit 1"
    tools = fake_tools(tmp_path / "tools", dpkg_query=listing, sudo=sudo, apt_get='echo "ran $*"')
    monkeypatch.setenv("PATH", tools)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    run._install_system_packages(["libegl1", "libgl1", "xvfb"])
    output, notices = capfd.readouterr()
    assert output == ""
    assert ("install -y --no-install-recommends libegl1 xvfb\n" in notices) == installs
    assert ("sudo apt-get update && sudo apt-get install -y libegl1 xvfb\n" in notices) != installs
