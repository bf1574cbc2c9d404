"""Sets Musterdeck up in this checkout, and runs it.

    python run.py [ARGS]               musterdeck ARGS, which is a drill unless they name another command
    python run.py test [PYTEST ARGS]   the linters, the type checker and the tests

It needs only the standard library, and keeps to syntax that Python 3.6 can parse, so as to say that it is too old.
"""

import contextlib
import ctypes.util
import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Musterdeck needs Python 3.11 or later, and this is {sys.version.split()[0]}. Install it from python.org."
    )

_ROOT = Path(__file__).resolve().parent
_PINS = _ROOT / "pins.txt"
_VENV = _ROOT / ".venv"
_PYTHON = str(_VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
_READY_TO_RUN, _READY_TO_TEST = _VENV / "ready-to-run", _VENV / "ready-to-test"
_INSTALLING = _VENV / "installing"  # left behind only by an install that was cut short

# Debian's and Ubuntu's names.
_OPENGL = ("libegl1", "libgl1", "libopengl0", "libegl-mesa0", "libglx-mesa0", "libgl1-mesa-dri")
_X11 = ("libx11-6", "libxcursor1", "libxi6", "libxinerama1", "libxrandr2")
_WAYLAND = ("libwayland-client0", "libwayland-cursor0", "libwayland-egl1", "libxkbcommon0")
_GRAPHICS = _OPENGL + _X11 + _WAYLAND
_SCREEN_RIGS = ("xvfb", "xauth", "xdotool", "gcc", "libc6-dev", "iproute2", "util-linux", "debian-archive-keyring")
_VEST_RIGS = ("make", "gcc-avr", "avr-libc", "libsimavr-dev", "libelf-dev", "dbus-daemon")
_TEST_RIGS = (*_SCREEN_RIGS, *_VEST_RIGS, "chromium", "slapd")
# The tests start their own OpenLDAP. Left without a configuration, the system's does not start.
_NO_DIRECTORY_SERVER = "echo slapd slapd/no_configuration boolean true | debconf-set-selections"

_OWN_OPTIONS = ("--help", "--version")
_WITHOUT_GRAPHICS = (
    *_OWN_OPTIONS,
    "analyse",
    "calibrate",
    "check",
    "debrief",
    "hazard",
    "ship",
    "simulate",
    "validate",
    "vest",
)
_INTERRUPTED = 130

_LINTERS = {
    "ruff check": ["-m", "ruff", "check"],
    "ruff format": ["-m", "ruff", "format", "--check"],
    "mypy": ["-m", "mypy"],
    "mypy for Windows": ["-m", "mypy", "--platform", "win32", "--cache-dir", ".mypy_cache/win32"],
    "lint-imports": ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
}
_COMPILE_KERNELS = """
from sim.scenario.file import load_scenario
from sim.world import World
with World(load_scenario("cabin-fire"), avatars=1) as world:
    world.run(1)
"""
# A file's tests stay together, as they share rigs. `-n0` among the arguments runs them all in one process.
_IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder")


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        # Node's own packages hold npm, and conflict with Debian's.
        _install_system_packages(_GRAPHICS + _TEST_RIGS + (() if shutil.which("npm") else ("npm",)))
        _prepare_environment(tests=True)
        return _test(arguments[1:])
    if not arguments or _belongs_to_a_drill(arguments[0]):
        arguments = ["drill", *arguments]
    _install_system_packages(() if arguments[0] in _WITHOUT_GRAPHICS else _GRAPHICS)
    _prepare_environment(tests=False)
    # -P keeps the user's folder off the import path, where a `files` or `input` of theirs would hide ours.
    return _hand_over([_PYTHON, "-P", "-m", "vr_app", *arguments])


def _belongs_to_a_drill(word: str) -> bool:
    """Whether a first argument is an option or a scenario, and so not a command."""
    shipped = [path.stem for path in _ROOT.glob("assets/scenarios/*.toml")]
    return word in shipped or word.lower().endswith(".toml") or (word.startswith("-") and word not in _OWN_OPTIONS)


def _test(arguments: list[str]) -> int:
    """Runs every check, even after one has failed."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start Python some hundreds of times
    failed = []
    with ThreadPoolExecutor() as beside:
        # Or else every worker would compile them. The tests report any fault.
        beside.submit(_succeeds, [_PYTHON, "-I", "-c", _COMPILE_KERNELS])
        for name, linted in zip(_LINTERS, beside.map(_lint, _LINTERS.values()), strict=True):
            _tell(f"== {name}")
            sys.stdout.buffer.write(linted.stdout)
            sys.stdout.flush()
            if linted.returncode:
                failed.append(name)
    _tell("== pytest")
    if Path.cwd() != _ROOT and not any(os.access(word.partition("::")[0], os.F_OK) for word in arguments):
        arguments = [*arguments, str(_ROOT / "tests")]
    status = _wait_for([_PYTHON, "-P", "-m", "pytest", "-c", str(_ROOT / "pyproject.toml"), *_IN_PARALLEL, *arguments])
    if status:
        failed.append("pytest")
    _tell(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return status or int(bool(failed))


def _lint(arguments: list[str]) -> "subprocess.CompletedProcess[bytes]":
    command = [_PYTHON, *arguments]
    return subprocess.run(command, cwd=_ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)


def _hand_over(command: list[str]) -> int:
    """Leaves signals and the exit status to the program. Windows has no true exec."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    return _wait_for(command)


def _wait_for(command: list[str]) -> int:
    """Ctrl-C reaches the child too, which gets as long as it needs to finish."""
    before = signal.signal(signal.SIGINT, lambda *_: None)  # the child would inherit SIG_IGN
    try:
        status = subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, before)
    return status if status >= 0 else 128 - status


def _install_system_packages(packages: Sequence[str]) -> None:
    """Goes on without them if it may not install them, as much works regardless."""
    if sys.platform != "linux":
        return
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        if packages and not (ctypes.util.find_library("EGL") and ctypes.util.find_library("GL")):
            _tell(f"OpenGL is missing. Install this system's equivalents of Debian's {' '.join(packages)}")
        return
    missing = _not_installed([*packages, *([] if importlib.util.find_spec("ensurepip") else ["python3-venv"])])
    if not missing:
        return
    root = os.geteuid() == 0
    if root or _succeeds(["sudo", "-n", "true"]):
        _tell(f"Installing system packages: {' '.join(missing)}")
        as_root = [*([] if root else ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive"]
        apt = [*as_root, "apt-get", "-qq"]
        if "slapd" in missing:
            _set_up([*as_root, "sh", "-c", _NO_DIRECTORY_SERVER])
        _set_up([*apt, "update"])
        if _set_up([*apt, "-o", "DPkg::Lock::Timeout=120", "install", "-y", "--no-install-recommends", *missing]):
            return
    sudo = "" if root else "sudo "
    _tell("Some system packages are missing. Going on without them; to install them, run:")
    _tell(f"    {sudo}apt-get update && {sudo}apt-get install -y {' '.join(missing)}")


def _not_installed(packages: list[str]) -> list[str]:
    if not packages:
        return []
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *packages]
    listed = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    return [package for package in packages if f"{package} installed" not in listed]


def _prepare_environment(tests: bool) -> None:
    """A stamp says which pins were installed, and for which folder, as an editable install cannot be moved."""
    stamp = _READY_TO_TEST if tests else _READY_TO_RUN
    digest = hashlib.sha256(_PINS.read_bytes() + os.fsencode(_ROOT)).hexdigest()
    if _is_ready(stamp, digest):
        return
    with _one_at_a_time():
        if _is_ready(stamp, digest):
            return
        _tell(f"Setting up {_VENV}. This takes a minute or two, once.")
        if _INSTALLING.exists() or not _succeeds([_PYTHON, "-I", "-m", "pip", "--version"]):
            _make_environment()
        for ready in (_READY_TO_RUN, _READY_TO_TEST):
            if not _is_ready(ready, digest):
                ready.unlink(missing_ok=True)
        _install_project(".[test]" if tests else ".[cluster,dxf,fds]")
        for ready in (_READY_TO_RUN, stamp):
            ready.write_text(digest)


def _is_ready(stamp: Path, digest: str) -> bool:
    stamped = stamp.is_file() and stamp.read_bytes() == digest.encode() and not _INSTALLING.exists()
    return stamped and _succeeds([_PYTHON, "-I", "-c", "import vr_app"])


def _make_environment() -> None:
    if not _set_up([sys.executable, "-I", "-m", "venv", "--clear", str(_VENV)]):
        sys.exit(f"Error: {_VENV} could not be made. Mend what is reported above, and run this again.")


def _install_project(project: str) -> None:
    # The build tools go in first, as pip would not hold an isolated build to the pins. Paths go as they are seen
    # from the checkout, so that no space or bracket in its own path can be misread.
    pip = [_PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", _PINS.name]
    _INSTALLING.touch()
    installed = _set_up([*pip, "hatchling", "editables"]) and _set_up([*pip, "--no-build-isolation", "-e", project])
    _INSTALLING.unlink()
    if not installed:
        sys.exit(
            "Error: the libraries could not be installed. Check the network and the free disk space, and run this "
            f"again. The versions in {_PINS.name} are for Python 3.11 to 3.13."
        )


@contextlib.contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Keeps a second launch from mistaking an install in progress for a broken one. The lock dies with its process."""
    with (_ROOT / ".venv.lock").open("w") as file:
        if not _try_lock(file.fileno()):
            _tell("Waiting for another set-up of this checkout to finish.")
            while not _try_lock(file.fileno()):
                time.sleep(0.5)
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _set_up(command: list[str]) -> bool:
    """Runs a step of the set-up, leaving standard input and output to the program itself."""
    status = subprocess.call(command, cwd=_ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if status < 0:
        sys.exit("Error: the set-up was killed part of the way through. Run this again.")
    return status == 0


def _succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except OSError as error:
        sys.exit(f"Error: {error.filename or _ROOT}: {error.strerror}. The checkout must be whole and writable.")
