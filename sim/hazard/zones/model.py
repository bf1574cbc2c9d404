"""Steps the fires and the gas of a whole ship."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from files.cache import cached
from sim.commands import Command, Release, SetDoor, SetExit, StartFire
from sim.hazard.air import MOLAR_MASSES
from sim.hazard.fuels import FUELS
from sim.hazard.zones import gas
from sim.hazard.zones.flames import FIRE, burn
from sim.hazard.zones.gas import Indices, settle, warm
from sim.hazard.zones.jets import carry
from sim.hazard.zones.linings import SHIP_FINISH, Finish, Lining, exchange_heat
from sim.hazard.zones.network import Network, make_vents, make_zones
from sim.hazard.zones.reach import find_reach, wake_neighbours
from sim.hazard.zones.releases import RELEASE, SPECIES, emit
from sim.hazard.zones.seat import wall_distances
from sim.hazard.zones.sparse import Equations, plan_equations
from sim.hazard.zones.vents import NO_LINK, balance_pressures, cut_strips
from sim.kernel import Rows, kernel, record
from sim.ship.layout import Layout
from sim.ship.model import DoorState

STEP = 0.25  # s

_DOOR_GAP = 0.005  # m: the width of a slit that passes as much as the cracks round a shut door
_MOST_REPLACED = 0.2  # of a zone's gas in one go; a step is divided to keep within that
_MOST_DIVISIONS = 32
_CLOCK = record(steps="i8", divisions="i8")
_AIR_MOLAR_MASS = 28.97  # g/mol


class State(NamedTuple):
    """All that changes. A model of the same ship that is given a copy of it goes on exactly as this one does."""

    clock: Rows  # one row
    zones: Rows
    layers: Rows  # (zones, 2)
    vents: Rows
    fires: Rows
    releases: Rows

    def copy(self) -> "State":
        return State(*(rows.copy() for rows in self))


class Burner(NamedTuple):
    """What a fire stands on. The default is the floor, over which it spreads as it grows."""

    height: float = 0.0
    diameter: float = 0.0


_ON_THE_FLOOR = Burner()


class FireModel:
    def __init__(self, layout: Layout, finishes: Sequence[Finish] | None = None) -> None:
        """`finishes` has one for each of the layout's spaces."""
        self.layout = layout
        self.network = Network.of(layout)
        zones = make_zones(layout, self.network)
        vents = cached(layout.ship, make_vents, layout, self.network, zones)
        pairs = [(first, second) for first, second in vents["zones"].tolist()]
        self._equations, links = plan_equations(len(zones) - 1, (pair for pair in pairs if pair[1] < len(zones) - 1))
        vents["link"] = [links.get(pair, NO_LINK) for pair in pairs]
        layers = gas.fill_with_clean_air(zones)
        linings = np.repeat(finishes or [SHIP_FINISH] * len(layout.spaces), np.diff(self.network.first_zones), axis=0)
        for column, field in enumerate(Lining._fields):
            layers[field][:-1] = linings[..., column]
        self._awake, self._live = np.zeros(len(zones), np.int64), np.zeros(len(vents), np.int64)
        self.state = State(np.array([(0, 1)], _CLOCK), zones, layers, vents, np.zeros(0, FIRE), np.zeros(0, RELEASE))
        self._widths = np.array([opening.width for opening in layout.openings])
        for index, door in enumerate(layout.ship.doors):
            self.apply(SetDoor(index, door.state))

    @property
    def time(self) -> float:
        return int(self.state.clock["steps"][0]) * STEP

    def apply(self, command: Command) -> None:
        """Ignores what has no bearing on the air."""
        match command:
            case StartFire():
                self.start_fire(command)
            case Release():
                self.release(command)
            case SetDoor(door, state):
                self.set_ajar(door, float(state == DoorState.OPEN))
            case SetExit(index, is_open):
                self.set_ajar(self.layout.exit_opening(index), float(is_open))

    def set_ajar(self, opening: int, share: float) -> None:
        """From 0 (shut) to 1 (wide open)."""
        self.state.vents["width"][opening] = max(share * self._widths[opening], _DOOR_GAP)

    def set_all_ajar(self, ajar: NDArray[np.floating]) -> None:
        """A share for each of the layout's openings in order. Any at the end that are left out stay as they are."""
        np.maximum(ajar * self._widths[: len(ajar)], _DOOR_GAP, out=self.state.vents["width"][: len(ajar)])

    def start_fire(self, fire: StartFire, burner: Burner = _ON_THE_FLOOR) -> None:
        zone = self.network.zone_at(fire.room, fire.position)
        space = self.layout.spaces[fire.room]
        base = (*fire.position, space.elevation + burner.height)
        course = (self.time, 1000 * fire.growth_kw, 1000 * fire.peak_kw)
        row = (
            zone,
            base,
            *course,
            *FUELS[fire.fuel],
            0.0,
            0.0,
            1.0,
            burner.diameter,
            wall_distances(space, fire.position),
        )
        self.state.zones["awake"][zone] = True
        self.state = self.state._replace(fires=np.append(self.state.fires, np.array([row], FIRE)))

    def release(self, release: Release) -> None:
        zone = self.network.zone_at(release.room, release.position)
        row = (zone, SPECIES[release.substance], release.rate, self.time, self.time + release.duration)
        self.state.zones["awake"][zone] = True
        self.state = self.state._replace(releases=np.append(self.state.releases, np.array([row], RELEASE)))

    def step(self, count: int = 1) -> None:
        if len(self.state.fires) or len(self.state.releases):
            _advance(*self.state, self._equations, self._awake, self._live, count)
        else:
            self.state.clock["steps"] += count

    def excesses(self) -> dict[str, NDArray[np.float64]]:
        """How far each of `QUANTITIES` is from clean air, in each zone's lower and upper layer."""
        layers = self.state.layers[:-1]
        shares = np.moveaxis(layers["stock"] / layers["stock"][..., :1], -1, 0)
        by_volume = {name: _AIR_MOLAR_MASS / mass for name, mass in MOLAR_MASSES.items()}
        return {
            "extinction": gas.EXTINCTION_PER_SOOT * shares[gas.SOOT] * gas.WARMTH_PER_M3 / layers["temperature"],
            "temperature": np.maximum(layers["temperature"] - gas.AMBIENT, 0),
            "co": 1e6 * by_volume["co"] * shares[gas.CO],
            "co2": 100 * by_volume["co2"] * shares[gas.CO2],
            "hcn": 1e6 * by_volume["hcn"] * shares[gas.HCN],
            "hcl": 1e6 * by_volume["hcl"] * shares[gas.HCL],
            "o2": 20.9 * np.maximum(1 - shares[gas.OXYGEN] / gas.AMBIENT_OXYGEN, 0),
        }


@kernel
def _advance(
    clock: Rows, zones: Rows, layers: Rows, vents: Rows, fires: Rows, releases: Rows,
    equations: Equations, all_zones: Indices, all_vents: Indices, count: int,
) -> None:  # fmt: skip
    """`all_zones` and `all_vents` are room for lists of those within reach."""
    now = clock[0]
    awake, live = find_reach(zones, vents, all_zones, all_vents)
    for _ in range(count):
        seconds, turnover = STEP / now.divisions, 0.0
        for division in range(now.divisions):
            time = now.steps * STEP + division * seconds
            burn(fires, zones, layers, awake, time, seconds)
            emit(releases, zones, layers, time, seconds)
            exchange_heat(zones, layers, awake, seconds)
            cut_strips(zones, layers, vents, live)
            balance_pressures(zones, layers, vents, awake, live, equations, seconds)
            warm(layers, awake, seconds)
            carry(zones, layers, vents, awake, live, seconds)
            turnover = settle(zones, layers, awake)
            if wake_neighbours(zones, layers, vents, live):
                awake, live = find_reach(zones, vents, all_zones, all_vents)
        now.steps += 1
        now.divisions = min(max(math.ceil(turnover * STEP / _MOST_REPLACED), 1), _MOST_DIVISIONS)
