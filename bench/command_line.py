"""How soon the command line answers, from starting Python to its end."""

import statistics
import subprocess
import sys
import time

from bench.targets import Targets

_REPEATS = 9


def _seconds(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "vr_app", *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def main() -> None:
    targets = Targets()
    for arguments in ("--help",), ("drill", "--help"), ("--version",):
        median = statistics.median(_seconds(*arguments) for _ in range(_REPEATS))
        targets.at_most(f"{' '.join(arguments)}: median, s", median, 0.3)
    targets.finish()


if __name__ == "__main__":
    main()
