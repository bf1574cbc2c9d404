"""The wall time of `analyse` on the ferry's day case, start-up and report included, with two workers and with one."""

import argparse
import subprocess
import sys
import tempfile
import time

from bench.targets import Targets


def seconds(runs: int, workers: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        options = ["--case", "day", "--runs", str(runs), "--workers", str(workers), "--out", out]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "vr_app", "analyse", "ferry", *options], check=True, capture_output=True)
        return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="fewer give a quick estimate, which start-up worsens")
    runs = parser.parse_args().runs
    targets = Targets()
    seconds(1, 1)  # compiles the kernels, if they are not cached
    with_two = seconds(runs, 2)
    targets.at_most(f"minutes for {runs} runs with two workers", with_two / 60, 10 * runs / 500)
    targets.at_least("speed of two workers over one", seconds(runs, 1) / with_two, 1.7)
    targets.finish()
