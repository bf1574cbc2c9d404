"""What is analysed: a scenario or a ship's derived cases, alone or beside another design."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import assets
from files.errors import InputError, suggest
from files.locate import locate
from files.output import set_aside, write_text
from files.text import read_text
from files.toml import Names, read_toml
from sim.check import reading_warnings
from sim.scenario.file import check_seed, is_scenario, read_scenario
from sim.scenario.model import Scenario
from study.analysis.cases import Case, primary_cases, secondary_case, standard_of
from study.analysis.design import CaseRuns, Design
from study.analysis.running import Sampler

_CASE_FOLDERS = "cases", "cases-against"  # among the results, for each design
_SECONDARY = "-secondary"
_ALL = "all"


class Subjects:
    """Reads all that it can at once, so that a fault shows before the first run."""

    def __init__(self, names: Sequence[str], cases: Sequence[str], seed: int | None, embarkation: float) -> None:
        check_seed(seed)
        ships, scenarios = assets.shipped("ships"), assets.shipped("scenarios")
        shipped = scenarios | ships if cases else ships | scenarios  # a name may be both
        paths = [locate(name, "scenario or ship", shipped) for name in names]
        # Lines for the user: each name that could have meant the ship instead, and each doubt about a file.
        self.remarks = [
            f'"{name}" is taken as the shipped scenario. For the IMO cases of the ship of that name, add --case all.'
            for name, path in zip(names, paths, strict=True)
            if path in scenarios.values() and Names("ship", ships).find(name) is not None
        ]
        kinds = {is_scenario(read_toml(path)) for path in paths}
        if len(kinds) > 1:
            mixed = f"{' and '.join(names)} are a ship and a scenario. Compare two ships, or two scenarios."
            raise InputError(" ".join([mixed, *self.remarks]))
        self._scenarios = [read_scenario(path, seed) for path in paths] if True in kinds else []
        self.remarks += [f"Warning: {doubt}" for scenario in self._scenarios for doubt in reading_warnings(scenario)]
        if self._scenarios and cases:
            raise InputError(f"{names[0]}: is a scenario, and --case chooses among a ship's cases. Give the ship.")
        self._ships = [Path(scenario.layout.ship.source) for scenario in self._scenarios] or paths
        self._ship_texts = [read_text(ship) for ship in self._ships]
        self._standards = [dataclasses.replace(standard_of(ship), embarkation=embarkation) for ship in self._ships]
        self._primaries = [] if self._scenarios else [primary_cases(ship) for ship in self._ships]
        self._wanted = self._choose(cases)
        self.first_seed = self._scenarios[0].seed if self._scenarios else 1 if seed is None else seed

    def run(self, sampler: Sampler) -> list[Design]:
        if not self._scenarios:
            return self._run_cases(sampler)
        limits = [standard.limit for standard in self._standards]
        samples = sampler.sample(self._scenarios[0].name, self._scenarios, limits)
        return [
            Design(scenario.name, standard, [CaseRuns("scenario", scenario.name, scenario, runs)])
            for scenario, standard, runs in zip(self._scenarios, self._standards, samples, strict=True)
        ]

    def _choose(self, asked: Sequence[str]) -> list[str]:
        """In the order of running. A secondary case brings its primary one, whose runs decide what it is."""
        offered = [_names_of(cases) for cases in self._primaries]
        every = sorted(dict.fromkeys(name for names in offered for name in names), key=lambda n: n.endswith(_SECONDARY))
        if not asked or _ALL in map(str.casefold, asked):
            return every
        chosen = set()
        for word in asked:
            for ship, names in zip(self._ships, offered, strict=True):
                if (index := Names("case", names).find(word)) is None:
                    raise InputError(f'{ship}: has no case "{word}". {suggest(word, names)}')
                chosen |= {names[index], names[index].removesuffix(_SECONDARY)}
        return [name for name in every if name in chosen]

    def _run_cases(self, sampler: Sampler) -> list[Design]:
        done: list[dict[str, CaseRuns]] = [{} for _ in self._ships]
        for name in self._wanted:
            self._refuse_edited_ships()
            cases = {n: case for n, earlier in enumerate(done) if (case := self._case(n, name, earlier))}
            scenarios = [_publish(case, sampler.out / _CASE_FOLDERS[n], self.first_seed) for n, case in cases.items()]
            title = next(iter(cases.values())).title
            samples = sampler.sample(title, scenarios, [self._standards[n].limit for n in cases])
            for (number, case), scenario, runs in zip(cases.items(), scenarios, samples, strict=True):
                done[number][name] = CaseRuns(name, case.title, scenario, runs, case.assumptions)
        return [
            Design(
                next(iter(its.values())).scenario.layout.ship.name,
                standard,
                list(its.values()),
                derived=True,
                omitted=[name for name in _names_of(primaries) if name not in its],
            )
            for its, standard, primaries in zip(done, self._standards, self._primaries, strict=True)
        ]

    def _refuse_edited_ships(self) -> None:
        """Each case reads its ship anew, and one report must not hold the cases of two designs."""
        for ship, text in zip(self._ships, self._ship_texts, strict=True):
            if read_text(ship) != text:
                raise InputError(
                    f"{ship}: was changed during the analysis. The runs so far are kept: give the same command to "
                    "analyse it as it is now, or undo the change first to go on from them."
                )

    def _case(self, design: int, name: str, done: dict[str, CaseRuns]) -> Case | None:
        for case in self._primaries[design]:
            if case.name == name:
                return case
            if case.has_secondary and case.name + _SECONDARY == name:
                return secondary_case(self._ships[design], case, done[case.name].runs)
        return None


def _names_of(primaries: Sequence[Case]) -> list[str]:
    return [case.name for case in primaries] + [case.name + _SECONDARY for case in primaries if case.has_secondary]


def _publish(case: Case, folder: Path, seed: int) -> Scenario:
    """Leaves the case among the results as an ordinary scenario, to be checked, simulated or drilled."""
    path = folder / f"{case.name}.toml"
    if not path.is_file() or read_text(path) != case.scenario_toml:
        set_aside(path)
        write_text(path, case.scenario_toml)
    return read_scenario(path, seed)
