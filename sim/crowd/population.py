"""Who is aboard: kinds of people, their walking speeds and their response times.

The figures are those of IMO MSC.1/Circ.1238 and Circ.1533, as FDS+Evac's guide and inputs give them. Speeds are drawn
uniformly between two bounds, and on stairs they run along the slope.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Span = tuple[float, float]

# The six kinds of evacuee by which Kougioumtzoglou et al. report results (their Table 5: TM, AM, OM, TF, AF and OF).
CATEGORIES = ("teen-male", "adult-male", "old-male", "teen-female", "adult-female", "old-female")
_ADULT_FROM, _OLD_FROM = 18, 60  # years


@dataclass(frozen=True)
class PersonType:
    name: str
    female: bool
    age: int  # typical, in years
    flat: Span
    down: Span
    up: Span
    crew: bool = False
    reserve: float = 1.0  # the time gap kept to others, as a share of that of people in general
    needs_help: bool = False  # and has these speeds only with it

    @property
    def is_minor(self) -> bool:
        return self.age < _ADULT_FROM

    @property
    def can_be_parent(self) -> bool:
        return not (self.is_minor or self.crew or self.needs_help)

    @property
    def category(self) -> str:
        """One of CATEGORIES. Children count as teens, and crew as adults."""
        band = "teen" if self.is_minor else "adult" if self.age < _OLD_FROM else "old"
        return f"{band}-{'female' if self.female else 'male'}"


# Snapshots refer to these by index, so a new one goes last.
PERSON_TYPES = (
    PersonType("female-under-30", True, 22, (0.93, 1.55), (0.56, 0.94), (0.47, 0.79)),
    PersonType("female-30-50", True, 40, (0.71, 1.19), (0.49, 0.81), (0.44, 0.74)),
    PersonType("female-over-50", True, 62, (0.56, 0.94), (0.45, 0.75), (0.37, 0.61)),
    PersonType("female-impaired-1", True, 70, (0.43, 0.71), (0.34, 0.56), (0.28, 0.46)),
    PersonType("female-impaired-2", True, 78, (0.37, 0.61), (0.29, 0.49), (0.23, 0.39)),
    PersonType("male-under-30", False, 22, (1.11, 1.85), (0.76, 1.26), (0.50, 0.84)),
    PersonType("male-30-50", False, 40, (0.97, 1.62), (0.64, 1.07), (0.47, 0.79)),
    PersonType("male-over-50", False, 62, (0.84, 1.40), (0.50, 0.84), (0.38, 0.64)),
    PersonType("male-impaired-1", False, 70, (0.64, 1.06), (0.38, 0.64), (0.29, 0.49)),
    PersonType("male-impaired-2", False, 78, (0.55, 0.91), (0.33, 0.55), (0.25, 0.41)),
    PersonType("female-crew", True, 30, (0.93, 1.55), (0.56, 0.94), (0.47, 0.79), crew=True),
    PersonType("male-crew", False, 30, (1.11, 1.85), (0.76, 1.26), (0.50, 0.84), crew=True),
    # Not IMO's: the walkers of the Jülich laboratory runs, with the stair speeds of IMO's under-30s.
    PersonType("female-young-adult", True, 24, (1.2, 1.7), (0.56, 0.94), (0.47, 0.79), reserve=0.8),
    PersonType("male-young-adult", False, 24, (1.2, 1.7), (0.76, 1.26), (0.50, 0.84), reserve=0.8),
    # Assumed: teens walk as IMO's under-30s, children as its women of 30 to 50, and the assisted as its most impaired.
    PersonType("female-teen", True, 15, (0.93, 1.55), (0.56, 0.94), (0.47, 0.79)),
    PersonType("male-teen", False, 15, (1.11, 1.85), (0.76, 1.26), (0.50, 0.84)),
    PersonType("female-child", True, 7, (0.71, 1.19), (0.49, 0.81), (0.44, 0.74)),
    PersonType("male-child", False, 7, (0.71, 1.19), (0.49, 0.81), (0.44, 0.74)),
    PersonType("female-assisted", True, 80, (0.37, 0.61), (0.29, 0.49), (0.23, 0.39), needs_help=True),
    PersonType("male-assisted", False, 80, (0.55, 0.91), (0.33, 0.55), (0.25, 0.41), needs_help=True),
    # Kougioumtzoglou et al., 4.2.1. They give no stair speeds: these are 0.65 and 0.5 of the flat, about as IMO's are.
    PersonType("female-papers-teen", True, 15, (0.67, 1.0), (0.44, 0.65), (0.34, 0.50)),
    PersonType("male-papers-teen", False, 15, (0.67, 1.0), (0.44, 0.65), (0.34, 0.50)),
    PersonType("female-papers-adult", True, 40, (1.27, 1.34), (0.83, 0.87), (0.64, 0.67)),
    PersonType("male-papers-adult", False, 40, (1.27, 1.34), (0.83, 0.87), (0.64, 0.67)),
    PersonType("female-papers-old", True, 75, (0.26, 0.27), (0.17, 0.18), (0.13, 0.14)),
    PersonType("male-papers-old", False, 75, (0.26, 0.27), (0.17, 0.18), (0.13, 0.14)),
)


def _each_sex(shares: dict[str, int]) -> dict[str, int]:
    return {f"{sex}-{band}": share for sex in ("female", "male") for band, share in shares.items()}


# The relative number of each type of person.
PROFILES: dict[str, dict[str, int]] = {
    "imo-passenger": _each_sex({"under-30": 7, "30-50": 7, "over-50": 16, "impaired-1": 10, "impaired-2": 10}),
    "imo-crew": _each_sex({"crew": 1}),
    "imo-male-30-50": {"male-30-50": 1},
    "young-adult": _each_sex({"young-adult": 1}),
    "six-types": _each_sex({"teen": 1, "30-50": 1, "over-50": 1}),
    "papers": _each_sex({"papers-teen": 1, "papers-adult": 1, "papers-old": 1}),
    "families": _each_sex({"30-50": 5, "teen": 1, "child": 4}),
    "children": _each_sex({"child": 1}),
    "needs-assistance": _each_sex({"assisted": 1}),
}


@dataclass(frozen=True)
class LogNormalResponse:
    """A response time of `offset` plus a log-normal that is cut off at `longest`."""

    offset: float
    mu: float
    sigma: float
    longest: float = 300.0

    def at(self, quantiles: NDArray[np.float64]) -> NDArray[np.float64]:
        law = NormalDist(self.mu, self.sigma)
        kept = law.cdf(np.log(self.longest))
        return self.offset + np.exp([law.inv_cdf(max(quantile * kept, 1e-12)) for quantile in quantiles.tolist()])


RESPONSES: dict[str, Span | LogNormalResponse] = {
    "imo-day": LogNormalResponse(offset=0.0, mu=3.44, sigma=0.94),
    "imo-night": LogNormalResponse(offset=400.0, mu=3.95, sigma=0.84),
    "papers": (1.0, 5.0),  # Kougioumtzoglou et al., 4.4
}
