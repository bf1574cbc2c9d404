"""The casualties that a scenario places. They wait where they are, and those who cannot walk move only with help."""

import numpy as np

from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Motive, Want
from sim.behaviour.stage import Stage
from sim.chance import stream
from sim.crewing.site import Site
from sim.crewing.triage import STARTING_DOSES, Signs, signs_of
from sim.crowd.person import DEAD, WAITING, WALKING
from sim.demeanour import Activity, Physical, Stance

_NOT_SOON = 1e8  # s


class Casualties:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.rows: list[int] = []
        self.lying: list[int] = []
        if (stage := site.stage) is None:
            return
        for casualty in site.scenario.casualties:
            index = int(np.flatnonzero(site.people["group"] == casualty.group)[0])
            self.rows.append(index)
            self.lying += [index] if casualty.triage != "green" else []
            site.harm.doses["struck"][index] = STARTING_DOSES[casualty.triage]
            stage.minds["physical"][index] = Physical.DEATH if casualty.triage == "black" else Physical.INJURY
        for index in self.lying:
            _lie(stage, index)

    def lay_down(self, index: int, *, hurt: bool) -> None:
        """Someone who can walk no further, or who may not."""
        if hurt and index not in self.rows:
            self.rows.append(index)
        if self._site.stage is not None and index not in self.lying:
            self.lying.append(index)
            self._site.people["response"][index] = 10 * _NOT_SOON
            _lie(self._site.stage, index)

    @property
    def stranded(self) -> int:
        """The number who will never move unless someone comes."""
        if (stage := self._site.stage) is None or not (rows := list({*self.rows, *self.lying})):
            return 0
        waiting = stage.people["state"][rows] == WAITING
        return int((waiting & (stage.minds["start_at"][rows] > _NOT_SOON)).sum())

    def keep_down(self, helped: set[int | None]) -> None:
        """Undoes whatever has just told them to get up and go."""
        if (stage := self._site.stage) is None:
            return
        for index in self.lying:
            if index not in helped and WAITING <= stage.people["state"][index] <= WALKING:
                stage.people["state"][index], stage.minds["start_at"][index] = WAITING, np.inf
                stage.wishes["want"][index, : Motive.ORDER.value + 1] = Want.NOTHING.value

    def signs(self, person: int) -> Signs:
        site = self._site
        dose = 1.0 if site.people["state"][person] == DEAD else float(site.harm.worst()[person])
        return signs_of(dose, person not in self.lying, stream(site.scenario.seed, "signs", person))


def _lie(stage: Stage, index: int) -> None:
    wish(stage.wishes[:, Motive.PASTIME.value], index, Want.HOLD, Activity.AWAITING)
    stage.wishes["stance"][index, Motive.PASTIME.value] = stage.minds["stance"][index] = Stance.LYING
