"""One simulation as an engine commands it: requests in, replies out. It knows no socket and no wall clock."""

import itertools
from typing import NamedTuple, assert_never

import numpy as np

from files.errors import InputError
from net.crowd_server import requests
from net.crowd_server.avatars import MOST_AVATARS, SENDER, Avatars, strike_down
from net.crowd_server.flow import Flow
from net.crowd_server.reports import NO_SCENE, NOBODY, scene_of
from net.crowd_server.requests import RefusalError
from net.crowd_server.staging import fires_of, staged
from sim.commands import SoundAlarm
from sim.scenario.model import Scenario
from sim.world import World

_MOST_FIRES = 32


class _Run(NamedTuple):
    world: World
    avatars: Avatars
    flow: Flow


class Simulation:
    """The world is made when a request first needs it, so that `populate` can come before."""

    def __init__(self, scenario: Scenario) -> None:
        self.playing = False
        self.scene = NO_SCENE
        self._scenario, self._ids = scenario, itertools.count(1)
        self._run: _Run | None = None
        self._wanted: int | None = None  # by a `populate` that has yet to take effect
        self._awaits_populate = False  # `flowRate` came first
        self._per_minute = 0.0
        self._fires = fires_of(scenario, requests.LoadFire(0, 0))
        self._lit: dict[object, float] = {}  # when each choice of fires was started

    def close(self) -> None:
        if self._run:
            self._run.world.__exit__()

    def answer(self, request: requests.SimulationRequest) -> str | None:
        match request:
            case requests.LoadFire():
                self._fires = fires_of(self._scenario, request)
                return "fireLoaded"
            case requests.Populate():
                self._wanted = request.avatar_count
                answered, self._awaits_populate = self._awaits_populate, False
                return self._ready() if answered else None
            case requests.FlowRate():
                self._awaits_populate = self._run is None and self._wanted is None
                self._per_minute = request.rate
                return self._ready()
            case requests.StartFire():
                return f"fireStarted;{self._start_fire():.2f}"
            case requests.StartAlarm():
                world = self._under_way().world
                world.send(SoundAlarm(), SENDER)
                return f"alarmStarted;{world.time if world.alarm_time is None else world.alarm_time:.2f}"
            case requests.PlayPause():
                self._under_way()
                self.playing = not self.playing
                return "playing" if self.playing else "pausing"
            case _:
                return self._answer_for_avatar(request)

    def step(self) -> list[str]:
        """One tick. Gives the `kill` of each avatar that died in it."""
        assert self._run, "only `playPause` starts the clock, and it makes the world"
        world, avatars, flow = self._run
        avatars.drive()
        flow.step()
        world.step()
        world.take_events()
        self.scene = scene_of(world.time, world.snapshot().people, self.scene, self._ids)
        return [f"kill;{number};{reason};{world.time:.2f}" for number, reason in avatars.new_deaths()]

    def _answer_for_avatar(self, request: requests.AvatarRequest) -> str | None:
        world, avatars, _ = self._under_way()
        match request:
            case requests.Add():
                avatars.add(number := next(self._ids), request)
                return f"added;{request.request_id};{number}"
            case requests.Kill() if request.avatar_id != NOBODY and request.avatar_id in self.scene.ids:
                strike_down(world, int(np.argmax(self.scene.ids == request.avatar_id)))
            case _ if request.avatar_id not in avatars:
                name = requests.name_of(type(request))
                raise RefusalError(f"{name}: there is no avatar {request.avatar_id}. Give an id from an 'added' reply.")
            case requests.Move():
                avatars.move(request)
                return f"moved;{request.avatar_id}"
            case requests.Delete():
                avatars.delete(request.avatar_id)
            case requests.Gesture():
                avatars.gesture(request)
            case requests.Face():
                avatars.face(request)
            case requests.Kill():
                avatars.kill(request.avatar_id)
            case _:
                assert_never(request)
        return None

    def _start_fire(self) -> float:
        world = self._under_way().world
        if self._fires not in self._lit:
            if len(self._lit) == _MOST_FIRES:
                raise RefusalError(f"startFire: {_MOST_FIRES} fires have been started. Begin again with populate.")
            self._lit[self._fires] = world.time
            for fire in self._fires:
                world.send(fire, SENDER)
        return self._lit[self._fires]

    def _ready(self) -> str:
        self._current().flow.per_minute = self._per_minute
        return "Ready"

    def _under_way(self) -> _Run:
        self._awaits_populate = False
        return self._current()

    def _current(self) -> _Run:
        if self._run and self._wanted is None:
            return self._run
        count, self._wanted = self._wanted, None
        try:
            world = World(staged(self._scenario, count), MOST_AVATARS)
        except InputError:
            if count is None:
                raise
            raise RefusalError(f"populate: the ship has no floor for {count:,} people. Ask for fewer.") from None
        assert world.behaviour, "`staged` gives everyone a mind"
        self.close()
        self._run = _Run(world, Avatars(world, self._run.avatars if self._run else None), Flow(world, world.behaviour))
        self._run.flow.per_minute = self._per_minute
        self.playing, self._lit = False, {}
        self.scene = scene_of(world.time, world.snapshot().people, NO_SCENE, self._ids)
        return self._run
