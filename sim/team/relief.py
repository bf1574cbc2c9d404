"""A post has a bot's body and a trainee's, of which one is aboard at a time. This changes the one for the other."""

import math

import numpy as np

from sim.behaviour.behaviour import Behaviour
from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Motive, Want
from sim.crowd.crowd import Crowd
from sim.crowd.person import ABSENT, MUSTERED, WAITING, WALKING, halt
from sim.crowd.waypoints import NONE
from sim.demeanour import Activity
from sim.ship.walls import Place


class Relief:
    def __init__(self, crowd: Crowd, behaviour: Behaviour | None) -> None:
        self._rows, self._behaviour = crowd.rows, behaviour

    def is_aboard(self, index: int) -> bool:
        return bool(WAITING <= self._rows["state"][index] <= MUSTERED)

    def has_set_off(self, index: int) -> bool:
        return bool(self._rows["state"][index] > WAITING)

    def pose_of(self, index: int) -> tuple[Place, float]:
        space, x, y, z, facing_x, facing_y = self._rows[["space", "x", "y", "z", "facing_x", "facing_y"]][index].item()
        return Place(space, x, y, z), math.atan2(facing_y, facing_x)

    def withdraw(self, index: int) -> None:
        """Takes a body out of the crowd. It is then neither in the way nor in harm's."""
        row = self._rows[index]
        row["state"], row["entry_time"], row["neighbour_count"], row["goal"] = ABSENT, np.inf, 0, NONE
        halt(row)
        if self._behaviour and not row["is_avatar"]:  # or a guide would wait for it, as for a passenger
            wish(self._behaviour.stage.wishes[:, Motive.DUTY.value], index, Want.HOLD, Activity.IDLE)

    def bring_in(self, index: int) -> None:
        """A trainee's body."""
        row = self._rows[index]
        row["state"], row["entry_time"] = WALKING, 0.0

    def send_back(self, index: int, place: Place, heading: float, time: float) -> None:
        """A bot, which goes on from here. If it had not yet heard of any trouble, it waits until it does."""
        row = self._rows[index]
        row["space"], row["x"], row["y"], row["z"] = place
        row["facing_x"], row["facing_y"] = math.cos(heading), math.sin(heading)
        row["state"], row["entry_time"], row["elbow_room"], row["next_choice"] = WAITING, 0.0, 0.0, 0
        row["node"] = NONE
        if self._behaviour:
            mind = self._behaviour.stage.minds[index]
            mind["want"], mind["lost"], mind["arrived"], mind["cut_off"] = Want.NOTHING.value, True, False, False
            if mind["start_at"] <= time:
                row["state"], mind["start_at"] = WALKING, time
            self._behaviour.directing.crew.start_again(index)
