"""What passengers do when they hear a shot: most flee and keep out of that room, and those nearest may get down."""

import numpy as np

from sim.behaviour.direction.advice import advise, rouse
from sim.behaviour.direction.orders import Orders
from sim.behaviour.mind import Cue
from sim.behaviour.setting import Setting
from sim.chance import stream
from sim.clock import tick_at
from sim.scenario.roles import Advice
from sim.scenario.security import Security
from sim.snapshot import Gunshot

_THROUGH_A_DECK = 5.0  # m that each metre of height seems
_STRESS = 0.15  # that a shot adds for someone beside it
_REMEMBERED = 120.0  # s for which the room is avoided


def take_fright(setting: Setting, orders: Orders, rules: Security, shot: Gunshot) -> None:
    people, minds, (x, y, _) = setting.stage.people, setting.stage.minds, shot.start
    flat = np.hypot(people["x"] - x, people["y"] - y)
    floor = float(setting.scenario.layout.spaces[shot.space].floor_z(x, y))
    distances = np.hypot(flat, _THROUGH_A_DECK * (people["z"] - floor))
    hears = setting.harm.exposed & ~people["is_avatar"] & (distances <= rules.earshot)

    start_at = shot.time + np.minimum(people["response"], minds["reaction"])
    rouse(setting, np.flatnonzero(hears), start_at[hears], Cue.HAZARD)

    (passengers,) = (hears & ~minds["is_crew"]).nonzero()
    nearness = 1 - distances[passengers] / max(rules.earshot, 1e-9)
    minds["stress"][passengers] = np.minimum(minds["stress"][passengers] + _STRESS * nearness, 1.0)
    advise(setting, passengers, Advice(dangers=(shot.space,)), tick_at(shot.time + _REMEMBERED))

    # Each person has one bent for the whole run, or else everyone would be down after a few shots.
    bent, patience = stream(setting.scenario.seed, "cover").random((len(people), 2))[passengers].T
    near = (people["space"][passengers] == shot.space) & (flat[passengers] <= rules.cover_distance)
    down = near & (bent < rules.cover_chance)
    orders.keep_down(passengers[down], shot.time + rules.cover_time * (0.5 + patience[down]))
