"""Who belongs to whom. Every child and teen has a parent, where their group or its `parents` has an adult to be one."""

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.behaviour.people.togetherness import MEMBER, keep_together
from sim.behaviour.setting import Setting
from sim.clock import STEP
from sim.crowd.population import PERSON_TYPES
from sim.crowd.waypoints import NONE
from sim.kernel import Rows
from sim.scenario.model import Group

_Indices = NDArray[np.intp]

_MINOR = np.array([kind.is_minor for kind in PERSON_TYPES])
_ADULT = np.array([kind.can_be_parent for kind in PERSON_TYPES])
_FEMALE = np.array([kind.female for kind in PERSON_TYPES])
_WITH_PARENTS = ("families", "children")  # the profiles whose minors do not travel alone
_SIBLINGS = 2  # who go to each parent of another group, while that has adults to spare
_ROOMS_APART = 1e7  # m, in the search for someone in the same room


class Families:
    def __init__(self, setting: Setting) -> None:
        self._stage, self._rules, self._cues = setting.stage, setting.tuning["families"], setting.tuning["cues"]
        people, minds = self._stage.people, self._stage.minds
        if self._rules["on"]:
            _form_families(setting)
        members = np.flatnonzero(minds["party"] != NONE)
        heads = minds["party"][members]
        members = members[np.lexsort((members != heads, _MINOR[people["person_type"][members]], heads))]
        self._kin = np.zeros(len(members), MEMBER)
        self._kin["person"], self._kin["is_parent"] = members, minds["parent"][members] == NONE
        self._kin["space"] = NONE
        firsts = np.flatnonzero(minds["party"][members] == members)
        self._starts = np.append(firsts, len(members)).astype(np.int32)
        if len(members):
            keep_together(self._stage, self._kin, self._starts[:0], self._rules, self._cues, 0.0)

    def step(self, tick: int) -> None:
        if len(self._kin):
            keep_together(self._stage, self._kin, self._starts, self._rules, self._cues, tick * STEP)

    def changing_arrays(self) -> tuple[Rows, ...]:
        return (self._kin,)


def _form_families(setting: Setting) -> None:
    """A family's `party` is the row of its first parent."""
    people, minds = setting.stage.people, setting.stage.minds
    groups = np.where(people["is_avatar"], NONE, people["group"])
    minor, adult, order = _MINOR[people["person_type"]], _ADULT[people["person_type"]], setting.draw("parenthood")
    for number, group in enumerate(setting.scenario.groups):
        theirs = number if group.private_life.parents is None else group.private_life.parents
        if group.members:
            _join_parties(minds, group, np.flatnonzero(groups == number))
            continue
        if group.private_life.parents is None and group.profile not in _WITH_PARENTS:
            continue
        children, adults = np.flatnonzero(minor & (groups == number)), np.flatnonzero(adult & (groups == theirs))
        if not (len(children) and len(adults)):
            continue
        if theirs == number:
            parents = _nearest(people, children, adults)
        else:
            adults = adults[np.argsort(order[adults], kind="stable")]
            parents = adults[np.arange(len(children)) // _SIBLINGS % len(adults)]
        minds["parent"][children] = minds["party"][children] = minds["party"][parents] = parents
    for number, group in enumerate(setting.scenario.groups):
        if group.profile in _WITH_PARENTS and not group.members:
            _pair_parents(people, minds, np.flatnonzero(adult & (groups == number)))
    members = np.flatnonzero(minds["party"] != NONE)
    heads = minds["party"][members]
    # Alike, they take the same routes. With a response time each, a family would go at the shortest of several.
    minds["caution"][members] = minds["caution"][heads]
    together = groups[members] == groups[heads]
    people["response"][members[together]] = people["response"][heads[together]]


def _join_parties(minds: Rows, group: Group, rows: _Indices) -> None:
    """The parties of a manifest."""
    for index, member in enumerate(group.members):
        if member.head is not None:
            minds["party"][rows[index]] = rows[member.head]
            if member.is_minor and member.head != index:
                minds["parent"][rows[index]] = rows[member.head]


def _pair_parents(people: Rows, minds: Rows, adults: _Indices) -> None:
    """An adult with no child is the second parent of the nearest family in the room that has one of the other sex."""
    female = _FEMALE[people["person_type"][adults]]
    leads = minds["party"][adults] == adults
    for sex in (True, False):
        free, heads = adults[~leads & (female == sex)], adults[leads & (female != sex)]
        if len(free) and len(heads):
            chosen = _nearest(people, free, heads)
            near = people["space"][chosen] == people["space"][free]
            taken, firsts = np.unique(chosen[near], return_index=True)
            minds["party"][free[near][firsts]] = taken


def _nearest(people: Rows, seekers: _Indices, among: _Indices) -> _Indices:
    """For each seeker, the nearest in the same room, or else the nearest of all."""

    def search(apart: float) -> _Indices:
        theirs, ours = (
            np.asarray(shapely.points(people["x"][rows] + apart * people["space"][rows], people["y"][rows]))
            for rows in (among, seekers)
        )
        return np.asarray(among[shapely.STRtree(theirs).nearest(ours)])

    found = search(_ROOMS_APART)
    return np.where(people["space"][found] == people["space"][seekers], found, search(0.0))
