"""What FDS's quantities mean for the air that people breathe."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sim.hazard.air import MOLAR_MASSES
from sim.hazard.fds.namelists import Namelists
from sim.hazard.fds.series import Field

POWER = "hrrpuv"  # not part of the air, but it shows where the fire is

_AIR_DENSITY = 1.2  # kg/m³
_AIR_MOLAR_MASS = 28.8  # g/mol
_GASES = {  # our name, and our units in one mol/mol
    "CARBON MONOXIDE": ("co", 1e6),
    "CARBON DIOXIDE": ("co2", 100.0),
    "HYDROGEN CYANIDE": ("hcn", 1e6),
    "HYDROGEN CHLORIDE": ("hcl", 1e6),
    "OXYGEN": ("o2", 100.0),
}
_COLD = f"as if the air weighed {_AIR_DENSITY} kg/m³, though hot air is lighter"


class Meaning(NamedTuple):
    quantity: str
    doubt: int  # of two outputs that cover the same place, the one with less is used
    convert: Callable[[Field], Field]
    assumption: str = ""


def meaning_of(label: str, unit: str, namelists: Namelists) -> Meaning | None:
    """Older versions write labels in lower case, and cut them at 30 letters."""
    label, unit = label.upper(), unit.lower()
    if label in ("TEMPERATURE", "HRRPUV"):
        return Meaning(label.lower(), 0, _times(1))
    for gas, (name, whole) in _GASES.items():
        if label.startswith(gas) and "AEROSOL" not in label:
            by_mass = whole * _AIR_MOLAR_MASS / MOLAR_MASSES[name]
            return {
                "mol/mol": Meaning(name, 0, _times(whole)),
                "kg/kg": Meaning(name, 1, _times(by_mass)),
                "kg/m3": Meaning(name, 2, _times(by_mass / _AIR_DENSITY), f"{name} comes from its density, {_COLD}."),
            }.get(unit)
    return _smoke(label.removeprefix("SOOT").strip(), label.startswith("SOOT"), unit, namelists)


def _smoke(label: str, named_soot: bool, unit: str, namelists: Namelists) -> Meaning | None:
    specific = namelists.setting("MASS_EXTINCTION_COEFFICIENT", 8700.0, of="SOOT")
    assumed = f"Extinction is {specific:g} m²/kg times the density of soot"
    if label == "EXTINCTION COEFFICIENT":
        return Meaning("extinction", 0, _times(1))
    if label == "OPTICAL DENSITY":
        return Meaning("extinction", 0, _times(math.log(10)))
    if label == "DENSITY" and named_soot and unit in ("kg/m3", "mg/m3"):
        return Meaning("extinction", 1, _times(specific * (1 if unit == "kg/m3" else 1e-6)), f"{assumed}.")
    if label == "VISIBILITY":
        factor, farthest = namelists.setting("VISIBILITY_FACTOR", 3.0), namelists.setting("MAXIMUM_VISIBILITY", 30.0)
        return Meaning(
            "extinction",
            2,
            lambda metres: np.where(metres < 0.999 * farthest, factor / np.maximum(metres, 1e-3), np.float32(0)),
            f"Extinction is {factor:g} over the visibility, and 0 where that is at its limit of {farthest:g} m.",
        )
    if named_soot and unit == "kg/kg":
        return Meaning("extinction", 3, _times(specific * _AIR_DENSITY), f"{assumed}, {_COLD}.")
    return None


def _times(factor: float) -> Callable[[Field], Field]:
    return lambda values: values * np.float32(factor)
