"""A simulated vest for a tester to practise on, with faults that they can ask for by name."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from calibration.places import on_panels
from calibration.simulated_vest import Flaws, SimulatedVest
from files.errors import InputError
from files.toml import Names
from haptics.layout import VestLayout, Wire
from haptics.vest import check_cells_are_watched

_ON_ANY_VEST = ("dead-motor", "swapped", "mirrored")
_ON_THE_OPEN_VEST = ("dead-cell", "dead-solenoid", "no-cut-off", "lossy")
_LOSS = 0.05


def rehearsal_vest(layout: VestLayout, planted: Sequence[str], seed: int) -> SimulatedVest:
    """The seed decides which actuators have the faults."""
    check_cells_are_watched(layout)
    is_open = layout.protocol is Wire.MUSTERDECK and len(layout.thermal_cells) and len(layout.solenoids)
    faults = Names(f"fault of the {layout.name} called", _ON_ANY_VEST + (_ON_THE_OPEN_VEST if is_open else ()))
    names = set()
    for name in (part for listed in planted for part in listed.split(",")):
        if (index := faults.find(name)) is None:
            raise InputError(f"--plant: {faults.complain(name)}")
        names.add(faults.names[index])

    random, motors = np.random.default_rng(seed), layout.motors
    dead, *swapped = random.permutation(len(motors))[:3].tolist()
    places = np.arange(len(motors))
    if "mirrored" in names:
        panels, across = on_panels(motors)
        for place in np.flatnonzero(panels == 0):
            places[place] = (
                np.hypot(across + across[place] - 1, motors.height - motors.height[place]) + panels
            ).argmin()
    if "swapped" in names:
        places[swapped] = places[swapped[::-1]]
    flaws = Flaws(tuple(places.tolist()), cuts_off="no-cut-off" not in names, loss=_LOSS * ("lossy" in names))
    if "dead-motor" in names:
        flaws = dataclasses.replace(flaws, dead_motors=(dead,))
    if "dead-cell" in names:
        flaws = dataclasses.replace(flaws, dead_cells=(int(random.integers(len(layout.thermal_cells))),))
    if "dead-solenoid" in names:
        flaws = dataclasses.replace(flaws, dead_solenoids=(int(random.integers(len(layout.solenoids))),))
    name = f"a simulated vest (seed {seed}; planted: {', '.join(sorted(names)) or 'nothing'})"
    return SimulatedVest(layout, flaws, seed, name)
