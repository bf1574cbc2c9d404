"""Runs a scenario's fires as a drill would, but without people, and writes them as a hazard video."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.clock import TICKS_PER_SECOND, tick_at
from sim.commands import AirCommand, Release, SetDoor, SetExit, StartFire
from sim.doors import make_doors, set_state, swing
from sim.hazard.air import QUANTITIES
from sim.hazard.grid import LAYERS, NO_SPACE
from sim.hazard.header import Compartment, FireHistory, Header, Track, pack_regions, split_picture
from sim.hazard.keyframes import Keyframes, Moment
from sim.hazard.live.fire import LiveFire
from sim.hazard.masks import owners_of
from sim.hazard.raster import SOFTNESS, ZoneGrid, layers_of, zone_grid
from sim.hazard.video import Picture, write_video
from sim.scenario.model import Scenario, TimedCommand
from sim.ship.layout import Layout
from sim.ship.model import DoorState


class _Detail(NamedTuple):
    seconds: int  # between frames, at the least
    tolerance: float  # see `Keyframes`


_DETAIL = {"extinction": _Detail(1, 0.04), "temperature": _Detail(1, 0.05)}
_GAS_DETAIL = _Detail(4, 0.08)  # a dose sums over minutes
_MODEL_SHARE = 0.6  # of the work, for the progress bar


def fire_events(scenario: Scenario) -> tuple[TimedCommand, ...]:
    """The events that bear on the air, or none at all if nothing burns or is released in time."""
    ticks = math.ceil(scenario.time_limit) * TICKS_PER_SECOND
    events = [event for event in scenario.events if event.at < scenario.time_limit and tick_at(event.at) < ticks]
    if not any(isinstance(event.command, StartFire | Release) for event in events):
        return ()
    return tuple(event for event in events if isinstance(event.command, AirCommand | SetDoor | SetExit))


def bake(scenario: Scenario, path: Path, progress: Callable[[float], None] | None = None) -> None:
    """The scenario must have `fire_events`. `progress` is given the share of the work that is done."""
    report, layout = progress or (lambda share: None), scenario.layout
    fire, doors, events = LiveFire(layout), make_doors(layout, 0.0), deque(fire_events(scenario))
    log, end, ajar = _Log(fire, zone_grid(layout)), math.ceil(scenario.time_limit), doors.openings["ajar"]
    for tick in range(end * TICKS_PER_SECOND):
        if tick % TICKS_PER_SECOND == 0:
            report(_MODEL_SHARE * tick / TICKS_PER_SECOND / end)
            log.note(last=False)
        while events and tick_at(events[0].at) <= tick:
            match command := events.popleft().command:
                case SetDoor(door, state):
                    set_state(doors, door, state, at_once=tick == 0)
                case SetExit(index, is_open):
                    state = DoorState.OPEN if is_open else DoorState.LOCKED
                    set_state(doors, layout.exit_opening(index), state, at_once=tick == 0)
                case _ if isinstance(command, AirCommand):
                    fire.apply(command, ajar)
        fire.step(tick, ajar)
        swing(doors)
    log.note(last=True)
    _write(path, layout, log, lambda share: report(_MODEL_SHARE + (1 - _MODEL_SHARE) * share))


class _Log:
    """What the video needs of a run. The file opens with its header, so nothing can be written until the run ends."""

    def __init__(self, fire: LiveFire, grid: ZoneGrid) -> None:
        self._fire, self._model, self.grid = fire, fire.model, grid
        self.frames = {
            name: Keyframes(quantity.knee, _DETAIL.get(name, _GAS_DETAIL).tolerance)
            for name, quantity in QUANTITIES.items()
        }
        self.reached = np.zeros(len(grid.heights), np.bool_)
        heights = np.linspace(0, grid.heights, 2 * LAYERS + 1)[1::2]
        self._ceilings = np.minimum(heights + SOFTNESS, grid.heights)
        self._bands = self._ceilings - np.maximum(heights - SOFTNESS, 0)
        self._powers: list[list[tuple[float, float]]] = []

    def note(self, last: bool) -> None:
        """Called at every whole second."""
        time, fires, air = self._model.time, self._model.state.fires, self._fire.air()
        interfaces = air[:, 0].astype(np.float64)
        hot = ((self._ceilings - interfaces) / self._bands).clip(0, 1).astype(np.float32)
        for name, quantity in QUANTITIES.items():
            if last or not self._fire.polluted or time % _DETAIL.get(name, _GAS_DETAIL).seconds == 0:
                values = layers_of(air, name)
                lower, upper = values.T
                profile = lower + hot * (upper - lower)
                self.frames[name].add(Moment(time, interfaces, values.astype(np.float64), profile))
                self.reached |= quantity.code.encode(profile[-1]) > 0
        self.reached[fires["zone"]] = self.reached[self._model.state.releases["zone"]] = True
        self._powers += [[(start, 0.0)] for start in fires["start"][len(self._powers) :].tolist()]
        for powers, watts in zip(self._powers, fires["power"].tolist(), strict=True):
            power_kw = float(f"{watts / 1000:.3g}")
            if len(powers) > 1 and powers[-2][1] == powers[-1][1] == power_kw:
                powers.pop()
            powers.append((time, power_kw))

    def fires(self) -> tuple[FireHistory, ...]:
        histories = []
        for fire, powers in zip(self._model.state.fires, self._powers, strict=True):
            times, power_kw = zip(*powers, strict=True)
            histories.append(
                FireHistory(tuple(fire["position"].tolist()), times, power_kw, float(fire["radiant_share"]))
            )
        return tuple(histories)


def _write(path: Path, layout: Layout, log: _Log, report: Callable[[float], None]) -> None:
    spaces, grid = layout.spaces, log.grid
    blocks = tuple(block for whole in grid.blocks if (block := grid.crop(whole, grid.spaces_with(log.reached))))
    owners = owners_of(blocks, spaces)
    masks = [np.ascontiguousarray(mask) for mask in split_picture(owners, blocks)]
    present, regions = _renumbered(owners)
    moments = [frames.chosen() for frames in log.frames.values()]
    tracks = tuple(
        Track(QUANTITIES[name], tuple(round(1000 * moment.time) for moment in chosen))
        for name, chosen in zip(log.frames, moments, strict=True)
    )
    header = Header(
        source=f'Musterdeck\'s two-zone model, on the ship "{layout.ship.name}"',
        coordinates="ship",
        blocks=blocks,
        tracks=tracks,
        regions=pack_regions(regions),
        compartments=tuple(Compartment.of(spaces[index]) for index in present),
        fires=log.fires(),
    )

    def pictures() -> Iterator[tuple[int, int, Picture]]:
        order = sorted(
            (ms, index, frame) for index, track in enumerate(tracks) for frame, ms in enumerate(track.times_ms)
        )
        for done, (time_ms, index, frame) in enumerate(order, 1):
            moment = moments[index][frame]
            air = np.column_stack([moment.interfaces, moment.values]).astype(np.float32)
            picture = np.zeros(owners.shape, np.uint8)
            for block, mask, cells in zip(blocks, masks, split_picture(picture, blocks), strict=True):
                cells[...] = grid.paint(air, block, mask, tracks[index].quantity.code)
            yield time_ms, index, picture
            report(done / len(order))

    write_video(path, header, pictures())


def _renumbered(owners: NDArray[np.int32]) -> tuple[list[int], NDArray[np.int32]]:
    """The spaces that the picture names, and the picture with each one's place in that list."""
    present = np.unique(owners[owners != NO_SPACE])
    return present.tolist(), np.where(owners == NO_SPACE, NO_SPACE, np.searchsorted(present, owners)).astype(np.int32)
