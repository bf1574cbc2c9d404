"""What an engine is told of the crowd: the lines of the AUGGMED report's Table 1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.clock import STEP
from sim.snapshot import People, PersonState

NOBODY = 0  # in place of an id

_UNSEEN = (PersonState.ABSENT, PersonState.EXITED)


class Scene(NamedTuple):
    """The crowd at one moment, a row for each person, rounded as it is sent."""

    time: float
    ids: NDArray[np.int64]
    motions: NDArray[np.float64]  # x, y and their velocities
    walked: NDArray[np.float64]
    poses: NDArray[np.float64]  # z, heading, stance and state


NO_SCENE = Scene(-1.0, np.zeros(0, np.int64), np.zeros((0, 4)), np.zeros(0), np.zeros((0, 4)))


def scene_of(time: float, people: People, last: Scene, new_ids: Iterator[int]) -> Scene:
    """Whoever comes into view gets an id that nobody has had. Velocities are those since the last tick's scene."""
    seen, plan = ~np.isin(people.state, _UNSEEN), people.position[:, :2].round(3)
    ids = np.where(seen, last.ids, NOBODY) if len(last.ids) else np.full(len(seen), NOBODY, np.int64)
    new = seen & (ids == NOBODY)
    ids[new] = [next(new_ids) for _ in range(new.sum())]
    velocity = np.where(new[:, None], 0.0, (plan - last.motions[:, :2]) / STEP) if len(last.ids) else 0 * plan
    motions = np.column_stack([plan, velocity.round(3)]) + 0.0  # which leaves no -0.0
    poses = np.column_stack([people.position[:, 2], people.heading, people.stance, people.state]).round(2) + 0.0
    return Scene(time, ids, motions, people.walked.astype(np.float64), poses)


class Reporter:
    """Knows what one engine has been told, so any number of scenes can be skipped while that engine lags."""

    def __init__(self) -> None:
        self._told = NO_SCENE
        self._details = self._poses_told = False

    def add_details(self) -> None:
        self._details = True

    def news(self, scene: Scene) -> list[str]:
        told, ids, time = self._told, scene.ids, f"{scene.time:.2f}"
        if scene is told and self._details == self._poses_told:
            return []
        same = ids == told.ids if len(ids) == len(told.ids) else np.zeros(len(ids), np.bool_)
        seen = ids != NOBODY
        lines = [f"time;{time}"] if scene is not told else []
        lines += [f"delete;{number}" for number in np.setdiff1d(told.ids, [NOBODY, *ids]).tolist()]
        lines += [f"add;{number};{x:.3f};{y:.3f}" for number, x, y in _rows(seen & ~same, ids, *scene.motions.T[:2])]
        moved = _differ(scene.motions, told.motions, same) | (~same & scene.motions[:, 2:].any(axis=1))
        lines += [
            f"move;{number};{x:.3f};{y:.3f};{vx:.3f};{vy:.3f};{time};{walked:.3f}"
            for number, x, y, vx, vy, walked in _rows(seen & moved, ids, *scene.motions.T, scene.walked)
        ]
        if self._details:
            changed = _differ(scene.poses, told.poses, same) | ~same | (not self._poses_told)
            lines += [
                f"pose;{number};{z:.2f};{heading:.2f};{stance:.0f};{state:.0f}"
                for number, z, heading, stance, state in _rows(seen & changed, ids, *scene.poses.T)
            ]
        self._told, self._poses_told = scene, self._details
        return lines


def _differ(now: NDArray[np.float64], before: NDArray[np.float64], same: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(same & (now != before).any(axis=1)) if same.any() else same


def _rows(chosen: NDArray[np.bool_], *columns: NDArray[np.generic]) -> Iterator[tuple[float, ...]]:
    return zip(*(column[chosen].tolist() for column in columns), strict=True)
