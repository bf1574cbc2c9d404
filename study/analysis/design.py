"""What a report is made from: a design, the standard that it is held to, and the runs of its cases."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.scenario.model import Scenario
from study.analysis.run import Run

SAFETY_FACTOR = 1.25
OVERLAP = 2 / 3  # of embarkation and launching, the share that does not overlap the assembly
LONGEST_EMBARKATION = 1800.0  # s


@dataclass(frozen=True)
class Standard:
    """1.25 T + 2/3 (E+L) <= n and E+L <= 30 min, where the simulated T includes the response. All in seconds."""

    ro_ro: bool = False
    zones: int = 1  # main vertical zones
    embarkation: float = LONGEST_EMBARKATION  # E+L

    @property
    def allowed(self) -> float:
        """n"""
        return 3600.0 if self.ro_ro or self.zones <= 3 else 4800.0

    @property
    def limit(self) -> float:
        """The longest T that meets the standard."""
        return (self.allowed - OVERLAP * self.embarkation) / SAFETY_FACTOR

    def total(self, duration: float) -> float:
        return SAFETY_FACTOR * duration + OVERLAP * self.embarkation

    def is_met_by(self, duration: float) -> bool:
        return duration <= self.limit and self.embarkation <= LONGEST_EMBARKATION


@dataclass(frozen=True)
class CaseRuns:
    name: str
    title: str
    scenario: Scenario  # with any seed
    runs: Sequence[Run]  # at least one, in the order of their seeds
    assumptions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Design:
    name: str
    standard: Standard
    cases: Sequence[CaseRuns]
    derived: bool = False  # whether the cases were derived from the ship, and are not a user's scenario
    omitted: Sequence[str] = ()  # the names of the ship's cases that were not asked for
