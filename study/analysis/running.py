"""Decides which runs an analysis needs, and gets each from the store or from a worker.

A run follows from its job and seed alone, and every decision here is made on whole batches in the order of their seeds.
So neither the number of workers, nor the order in which they finish, nor an interruption can change a result.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sim.scenario.file import LARGEST_SEED
from sim.scenario.model import Scenario
from study.analysis.job import Job
from study.analysis.run import Run
from study.analysis.statistics import BATCH, has_converged
from study.analysis.store import Store


class Workers(Protocol):
    def runs(self, job: Job, seeds: Sequence[int]) -> Iterator[Run]:
        """One for each seed, in any order."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Sampler:
    out: Path
    workers: Workers
    first_seed: int
    most: int  # runs of a case
    until_converged: bool
    tell: Callable[[str], None]
    progress_bar: Callable[[str], AbstractContextManager[Callable[[float], None]]]

    def sample(self, title: str, scenarios: Sequence[Scenario], limits: Sequence[float]) -> list[list[Run]]:
        """The runs of one case for each design, all with the same seeds. A limit is the longest duration allowed."""
        jobs = [Job.of(scenario) for scenario in scenarios]
        stores = {job.digest: Store(self.out, job) for job in jobs}
        seeds = [(self.first_seed + more) % (LARGEST_SEED + 1) for more in range(self.most)]
        if kept := sum(seed in store.runs for store in stores.values() for seed in seeds):
            self.tell(f"{title}: {kept} of the runs were made earlier.")
        elif any(not store.runs and store.has_predecessor() for store in stores.values()):
            self.tell(f"{title}: its files or Musterdeck have changed, so the earlier runs are kept but not used.")
        for count in [*(range(BATCH, self.most, BATCH) if self.until_converged else ()), self.most]:
            for number, job in enumerate(jobs, 1):
                label = f"{title}{f', design {number}' if len(jobs) > 1 else ''}: {count} run{'s' if count > 1 else ''}"
                self._fill(stores[job.digest], job, seeds[:count], label)
            samples = [[stores[job.digest].runs[seed] for seed in seeds[:count]] for job in jobs]
            if all(map(has_converged, ([run.duration for run in runs] for runs in samples), limits)):
                break
        return samples

    def _fill(self, store: Store, job: Job, seeds: Sequence[int], label: str) -> None:
        if not (missing := [seed for seed in seeds if seed not in store.runs]):
            return
        with self.progress_bar(label) as progress:
            progress((kept := len(seeds) - len(missing)) / len(seeds))
            for done, run in enumerate(self.workers.runs(job, missing), kept + 1):
                store.add(run)
                progress(done / len(seeds))
