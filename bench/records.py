"""The time from `records history` being typed to its page being drawn, with 10,000 attempts stored.

Chromium's own start is left out, as a browser is usually open already: the page's time is by its own clock.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from bench.targets import Targets
from sim.scenario.competences import COMPETENCES
from tests.rigs.browser import seconds_to_draw
from training.records import signing
from training.records.model import MET, NOT_MET, Attempt, Details, ObjectiveResult, Person, Role, now
from training.records.store import open_store

_LESSONS = ("night-cabin-fire", "galley-fire", "blackout", "flooding", "missing-child")
_REPEATS = 3


def fill(folder: Path, attempts: int, people: int) -> None:
    """Over two years, with eight objectives each. Most are signed, and one in twenty is overridden."""
    chance, start = random.Random(1), now() - timedelta(days=730)
    with open_store(folder) as store, store.writing():
        trainees = [Person(f"{number:05}", f"Trainee {number}") for number in range(people)]
        store.people.put([Person("i1", "Instructor One", Role.INSTRUCTOR), *trainees])
        for number in range(attempts):
            lesson, codes = chance.choice(_LESSONS), chance.sample(list(COMPETENCES), 4)
            verdicts = {code: MET if chance.random() < 0.6 + 0.35 * number / attempts else NOT_MET for code in codes}
            score = sum(verdict == MET for verdict in verdicts.values()) / len(verdicts)
            attempt = Attempt(
                person=trainees[number % people].id, at=start + timedelta(days=730) * (number / attempts),
                scenario=lesson, title=lesson.replace("-", " ").capitalize(), scenario_hash=chance.randbytes(32).hex(),
                seed=number, version="0.1.0", role="cabin-searcher", duration=chance.uniform(100, 600),
                score=score, pass_mark=0.75, passed=score >= 0.75, competences=verdicts,
            )  # fmt: skip
            objectives = tuple(
                ObjectiveResult(f"Objective {part} of {code}", code, verdict, evidence="What the drill showed of it.")
                for code, verdict in verdicts.items()
                for part in (1, 2)
            )
            store.attempts.add(attempt, Details(objectives=objectives))
            if number % 20 == 0:
                signing.override(store, attempt.id, "The headset lost tracking.", "i1", passed=True)
            elif number % 10 < 9:
                signing.sign(store, attempt.id, "i1")


def seconds(folder: Path) -> tuple[float, float]:
    """For the command, and for the page."""
    page, start = folder / "history.html", time.perf_counter()
    command = ["records", "history", "--store", str(folder / "store"), "--out", str(page)]
    subprocess.run([sys.executable, "-m", "vr_app", *command], check=True, capture_output=True)
    return time.perf_counter() - start, seconds_to_draw(page, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=10_000)
    attempts = parser.parse_args().attempts
    targets = Targets()
    for people in (max(attempts // 20, 1), 1):
        with tempfile.TemporaryDirectory() as scratch:
            fill(Path(scratch, "store"), attempts, people)
            command, page = map(statistics.median, zip(*(seconds(Path(scratch)) for _ in range(_REPEATS)), strict=True))
        name = f"seconds to the history of {attempts:,} attempts by {people:,} (command {command:.2f}, page {page:.2f})"
        targets.at_most(name, command + page, 1)
    targets.finish()
