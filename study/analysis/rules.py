"""The rules that an analysis follows, and how well each is attested."""

import msgspec

DISCLAIMER = (
    "This analysis follows IMO MSC.1/Circ.1533 as far as its text was available. It is no approval, and does not show "
    "compliance: only the flag administration or its recognised organisation can judge that."
)


class Rule(msgspec.Struct, frozen=True):
    rule: str
    confirmed: bool
    source: str


_RECALLED = "Not checked against the circular's text"
_EARLIER = "MSC.1/Circ.1238, which Circ.1533 replaced"

RULES = (
    Rule("Shares of age, sex and mobility, and walking speeds", True, f"{_EARLIER}; speeds at second hand"),
    Rule("Log-normal response durations by night and by day", True, "At second hand, from FDS+Evac's test inputs"),
    Rule("Who is where in the night case", True, _EARLIER),
    Rule("The secondary cases: the slowest zone, without its widest stairway or with incomers", True, _EARLIER),
    Rule("1.25 T + ⅔ (E+L) ≤ n and E+L ≤ 30 min, with n of 60 or 80 min", True, "MSC.1/Circ.1533 and Circ.1238"),
    Rule("At least 50 runs; a case counts by its 95th percentile, and T is the greatest", True, _EARLIER),
    Rule("Congestion is over 4 persons/m², and significant beyond 10% of the duration", True, "MSC.1/Circ.1533"),
    Rule("Who is where in the day case, with public spaces 75% full", False, _RECALLED),
    Rule("What crew do after walking against the flow", False, "Circ.1238 drops them; Circ.1533 may send them back"),
    Rule("500 runs, or fewer once converged, and the test of convergence", False, _RECALLED),
    Rule("Every run draws a new population", False, "Our choice; the circulars repeat each population five times"),
    Rule(
        "No door passes more than 1.33 persons per metre per second", False, "Attested only for one verification test"
    ),
    Rule("Stair speeds are along the slope", False, "As FDS+Evac reads the circular"),
    Rule("No heel, motion, smoke or families in the cases", False, _RECALLED),
    Rule("Density is taken each second over squares of about 2 m by 2 m", False, "Our choice; no area is attested"),
    Rule("An open deck of over 400 m² or 200 persons needs a case of its own", False, _RECALLED),
    Rule("So does a walk from muster to embarkation stations, which is not derived", False, _RECALLED),
)
