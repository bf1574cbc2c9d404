"""The world and its tick. The same scenario, seed and commands give the same result."""

import collections
import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Protocol, Self

from files.cache import cached
from sim.avatar import Body, Trainee
from sim.behaviour.behaviour import Behaviour
from sim.clock import TICKS_PER_SECOND, tick_at
from sim.commands import (
    Announce,
    Board,
    Bookmark,
    Command,
    Direction,
    Explode,
    FailRadio,
    GiveOrder,
    Leave,
    Message,
    MoveAvatar,
    Pause,
    Perform,
    PlaceAvatar,
    PlacePeople,
    SetBarrier,
    SetDoor,
    SetExit,
    Shoot,
    ShowLimbs,
    SoundAlarm,
    Stamped,
    StopVests,
    Transmit,
)
from sim.counterflow import Counterflow
from sim.crewing.crewing import Crewing, SavedCrewing
from sim.crewing.site import Site
from sim.crowd.crowd import Crowd
from sim.crowd.spares import with_spares
from sim.doors import make_doors, set_state
from sim.exposure import Exposure
from sim.harm import Harm
from sim.interventions import Interventions
from sim.kernel import Rows
from sim.radio import Radio, SavedRadio
from sim.scenario.manning import with_stand_in
from sim.scenario.model import Scenario
from sim.security.incident import Incident, SavedIncident
from sim.ship.model import DoorState
from sim.ship.walls import build_walls
from sim.snapshot import Alarm, Announcement, Event, Order, People, PersonState, Snapshot, Struck
from sim.surroundings import SLOW_TICKS, SavedSurroundings, Surroundings
from sim.team.dispatch import Dispatch
from sim.team.relief import Relief
from sim.team.team import Berth, Team
from sim.team.umpire import Umpire, is_sound
from sim.traffic.tally import Traffic

_SCENARIO = "scenario"  # as a sender
_COUNTING_TICK = 13  # of each second; one on which little else is due


@dataclasses.dataclass(frozen=True)
class SavedWorld:
    """All of a world that changes."""

    tick: int
    alarm_time: float | None
    surroundings: SavedSurroundings
    pending: tuple[Stamped, ...]
    arrays: tuple[Rows, ...]
    bodies: tuple[Body, ...]
    landmarks: Rows | None
    crewing: SavedCrewing
    radio: SavedRadio
    berths: Sequence[Berth]
    incident: SavedIncident | None = None


class Witness(Protocol):
    """Is told all that a world is sent and all that it does, on the thread that steps it."""

    def sent(self, stamped: Stamped) -> None: ...

    def stepped(self, events: Sequence[Event]) -> None: ...


class World:
    def __init__(self, scenario: Scenario, avatars: int = 0, spare: int = 0, team: bool = False) -> None:
        """`spare` is the most people that an instructor can add. A `team`'s avatars are absent until boarded."""
        scenario = scenario if avatars else with_stand_in(scenario)
        self.scenario, self.spare = scenario, spare
        scenario = with_spares(with_stand_in(scenario) if team else scenario, spare)
        self.groups = scenario.groups
        self.walls = cached(scenario.layout.ship, build_walls, scenario.layout)
        self.doors = make_doors(scenario.layout, scenario.door_flow_cap)
        self.crowd = Crowd(scenario, self.walls, self.doors, avatars)
        self._counterflow = Counterflow(scenario, self.crowd)
        self.trainees = [Trainee(number, scenario, self.crowd) for number in range(avatars)]
        self.harm = Harm(self.crowd.rows)
        self.tick = 0
        self.alarm_time: float | None = None
        self._around = Surroundings(scenario, self.walls, self.doors, self.crowd.rows, self.harm)
        self._exposure = Exposure(self.crowd, self.trainees, self._around, self.harm, scenario.effects)
        self._events: list[Event] = []
        self.behaviour: Behaviour | None = None
        if scenario.behaviour == "full":
            self.behaviour = Behaviour(scenario, self.crowd, self._around, self.harm, self._exposure.felt, self._events)
        self._interventions = Interventions(scenario, self.crowd, self.trainees, self.behaviour, self._events)
        setting = self.behaviour.setting if self.behaviour else None
        stage = setting.stage if setting else None
        self._radio, air = Radio(scenario.layout, self.trainees, self._events), self._around.atmosphere
        site = Site(scenario, self.crowd, stage, air, self.harm, self._apply, self._people, self._radio.dead)
        self._site = site
        self.crewing = Crewing(site, setting, self.trainees, self._events)
        self._umpire = Umpire(self.crowd.scene, self.trainees, self._interventions)
        self.team = self._make_team() if team else None
        self._dispatch = self.team and Dispatch(self.team, self._umpire, self._radio, self._is_detained)
        self._hand_out_masks()
        self._incident: Incident | None = None
        if scenario.security and self.behaviour:
            self._incident = Incident(scenario.security, site, self.behaviour, self.crewing, self.trainees)
        plans = (self.behaviour.stage.minds, self.behaviour.setting.ways.paths) if self.behaviour else None
        self.traffic = Traffic(scenario.layout, self.crowd.passengers, self.crowd.scene, plans)
        self.witness: Witness | None = None
        self._sent: list[Stamped] = []
        self._scripted = collections.deque(_script(scenario))
        self._compile()
        self._apply_commands()
        self.crowd.reroute(everything=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._around.atmosphere.close()

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_SECOND

    @property
    def finished(self) -> bool:
        if self.tick >= tick_at(self.scenario.time_limit):
            return True
        if any(each.state == PersonState.WALKING and not self._is_detained(n) for n, each in enumerate(self.trainees)):
            return False
        if self.team and self.team.is_awaited(self.tick):
            return False
        return (
            self.crowd.unaccounted - len(self.relieved) == self.crewing.casualties.stranded
            or self._is_at_a_standstill()
        )

    @property
    def relieved(self) -> list[int]:
        """The rows of the bots whose posts the people of a team hold."""
        return self.team.relieved if self.team else []

    @property
    def untaken_events(self) -> tuple[Event, ...]:
        return tuple(self._events)

    def send(self, command: Command, sender: str) -> None:
        if self.team and not is_sound(command, len(self.trainees), len(self.scenario.layout.spaces)):
            return
        self._sent.append(stamped := Stamped(self.tick, sender, command))
        if self.witness:
            self.witness.sent(stamped)

    def step(self) -> None:
        earlier = len(self._events)
        self._apply_commands()
        self._follow_trainees()
        self._stir_surroundings()
        self._expose_people()
        self._reroute()
        self._decide()
        self._play_incident()
        self.crewing.step(self.tick)
        self._move_people()
        self._count_traffic()
        self.tick += 1
        self.crewing.keep_time(self.tick)
        if self.witness:
            self.witness.stepped(self._events[earlier:])

    def run(
        self,
        until: float | None = None,
        progress: Callable[[float], None] | None = None,
        before_step: Callable[[], None] | None = None,
    ) -> None:
        """Steps as fast as it can to the end, or to the time `until`."""
        last = tick_at(min(self.scenario.time_limit, math.inf if until is None else until))
        while self.tick < last and not self.finished:
            if before_step:
                before_step()
            self.step()
            if progress and self.tick % TICKS_PER_SECOND == 0:
                accounted = 1 - self.crowd.unaccounted / max(len(self.crowd.listed), 1)
                progress(max(self.tick / last, accounted))
        if progress:
            progress(1.0)

    def take_events(self) -> list[Event]:
        """Every event since the last call."""
        events = self._events.copy()
        self._events.clear()
        return events

    def snapshot(self) -> Snapshot:
        openings, around = self.doors.openings, self._around
        people = self._people()
        if self.team:  # a bot that stands in is shown as the avatar
            people.state[self.team.standing_in] = PersonState.ABSENT
        for column in people:
            column.flags.writeable = False
        with self._site.standing_still(people):
            avatars = (self.team or self.crewing).views()
        return Snapshot(
            tick=self.tick,
            people=people,
            avatars=self._interventions.show(self._incident.show(avatars) if self._incident else avatars),
            door_states=_frozen(openings["state"][: len(self.scenario.layout.ship.doors)]),
            ajar=_frozen(openings["ajar"]),
            passable=_frozen(self.doors.passable),
            fires=around.atmosphere.fires(self.time),
            alarm_time=self.alarm_time,
            finished=self.finished,
            conditions=around.course.at(self.time),
            live_air=around.atmosphere.live_air(),
            plumes=around.atmosphere.plumes(),
            water_levels=around.flood.levels(),
            chairs=_frozen(around.chairs.places()) if around.course.leans and around.chairs.have_moved else None,
            blasts=tuple(wreckage.blast for wreckage in around.wreckage),
            wrecked=tuple(opening for wreckage in around.wreckage for opening in wreckage.openings),
            barriers=self.behaviour.directing.barriers.taped if self.behaviour else (),
            room_tags=tuple(self.crewing.tags.rooms.items()),
            triage_tags=tuple(self.crewing.tags.people.items()),
            vests_stopped=self._interventions.vests_stopped,
            radio_dead=self._radio.dead_spaces,
        )

    def save(self) -> SavedWorld:
        return SavedWorld(
            self.tick,
            self.alarm_time,
            self._around.save(),
            (*self._scripted, *self._sent),
            tuple(array.copy() for array in self._arrays()),
            tuple(dataclasses.replace(trainee.body) for trainee in self.trainees),
            self.behaviour.save() if self.behaviour else None,
            self.crewing.save(),
            self._radio.save(),
            self.team.save() if self.team else (),
            self._incident.save() if self._incident else None,
        )

    def restore(self, saved: SavedWorld) -> None:
        """Goes to the saved moment of a world with the same scenario and numbers of avatars and spares."""
        self.tick, self.alarm_time = saved.tick, saved.alarm_time
        self._around.restore(saved.surroundings)
        self.crewing.restore(saved.crewing)
        self._radio.restore(saved.radio)
        if self.team:
            self.team.restore(saved.berths)
        self._hand_out_masks()
        if self._incident and saved.incident:
            self._incident.restore(saved.incident)
        self._scripted = collections.deque(stamped for stamped in saved.pending if stamped.sender == _SCENARIO)
        self._sent = [stamped for stamped in saved.pending if stamped.sender != _SCENARIO]
        self._events.clear()
        if self.behaviour and saved.landmarks is not None:
            self.behaviour.restore(saved.landmarks)
        for array, values in zip(self._arrays(), saved.arrays, strict=True):
            array[...] = values
        for trainee, body in zip(self.trainees, saved.bodies, strict=True):
            trainee.body = dataclasses.replace(body)

    def _make_team(self) -> Team:
        relief = Relief(self.crowd, self.behaviour)
        return Team(self.scenario, self.crowd, self.trainees, self.crewing, relief, self._interventions, self._events)

    def _hand_out_masks(self) -> None:
        self._exposure.masked[:] = False
        self._exposure.masked[self.crewing.masked] = True

    def _people(self) -> People:
        return self.behaviour.show(self.crowd.people(), self.tick) if self.behaviour else self.crowd.people()

    def _arrays(self) -> tuple[Rows, ...]:
        minds = self.behaviour.changing_arrays() if self.behaviour else ()
        bodies = (*self.crowd.changing_arrays(), self.harm.doses, self.harm.toxic_in_smoke, self._exposure.felt)
        others = (*self.traffic.tally, *self._interventions.changing_arrays(), self._counterflow.versions)
        return (*self.doors, *bodies, *minds, *others, self._radio.dead, *self._umpire.changing_arrays())

    def _compile(self) -> None:
        """Compiles the tick now, on a first run, so that it does not hold up the first frames."""
        self.crowd.compile()
        self.traffic.compile()
        for trainee in self.trainees:
            trainee.compile()
        self._around.compile(for_anything=bool(self.trainees))
        if self.trainees:
            self._exposure.compile()
        if self.behaviour:
            self.behaviour.compile(expect_hazards=bool(self.trainees or self.scenario.events or self.scenario.videos))

    def _apply_commands(self) -> None:
        while self._scripted and self._scripted[0].tick <= self.tick:
            self._apply(self._scripted.popleft().command)
        for stamped in self._sent:
            self._apply(stamped.command)
        self._sent.clear()

    def _apply(self, command: Command) -> None:
        if self._dispatch and self._dispatch.takes(command, self.tick):
            if isinstance(command, Board):
                self._hand_out_masks()
            return
        match command:
            case MoveAvatar():
                if self._interventions.admits(command) and not self._is_detained(command.avatar):
                    self.trainees[command.avatar].ask(command)
            case SetDoor():
                self._set_opening(command.door, command.state)
            case SetExit():
                opening = self.scenario.layout.exit_opening(command.exit)
                self._set_opening(opening, DoorState.OPEN if command.open else DoorState.LOCKED)
            case SoundAlarm():
                if self.alarm_time is None:
                    self.alarm_time = self.time
                    self.crewing.hear_alarm()
                    self._events.append(Alarm(self.time))
            case GiveOrder() | Announce() | SetBarrier():
                self._direct(command)
            case PlacePeople() | PlaceAvatar() | Message() | Bookmark() | StopVests() | Pause():
                self._interventions.apply(command, self.time)
            case Perform():
                self.crewing.perform(command)
            case Explode():
                self._events.append(blast := self._around.explode(command, self.time))
                if self.behaviour:
                    self.behaviour.hear(blast)
            case Transmit() | FailRadio():
                self._radio.apply(command, self.time)
            case ShowLimbs() | Board() | Leave():
                pass  # they mean nothing without a team
            case Shoot():
                if self._incident:
                    self._incident.shoot(command)
            case _:
                self._around.apply(command, self.time)

    def _direct(self, command: Direction) -> None:
        if isinstance(command, Announce):
            self._events.append(Announcement(self.time, command.text, command.decks))
        if self.behaviour:
            self.behaviour.directing.apply(command, self.tick)
        elif isinstance(command, GiveOrder):
            self._events.append(Order(self.time, command.order, command.place, command.avatar, noticed=0, obeyed=0))

    def _set_opening(self, opening: int, state: DoorState) -> None:
        if set_state(self.doors, opening, state, at_once=self.tick == 0):
            self._ways_changed()

    def _ways_changed(self) -> None:
        self.crowd.ways_changed()
        if self.behaviour:
            self.behaviour.ways_changed()

    def _follow_trainees(self) -> None:
        if self.team:
            self._umpire.step()
        self._radio.step()
        self.crewing.settle_duty()
        self._events += [bump for trainee in self.trainees if (bump := trainee.follow_pose(self.tick))]

    def _stir_surroundings(self) -> None:
        if (blows := self._around.step(self.tick)) is not None:
            for number, trainee in enumerate(self.trainees):
                if speed := float(blows["speed"][trainee.index]):
                    self._events.append(Struck(self.time, number, float(blows["bearing"][trainee.index]), speed))

    def _expose_people(self) -> None:
        if self.tick % SLOW_TICKS or (self.tick > 0 and self._around.are_as_at_first):
            return
        self._exposure.expose(self.tick)
        detecting = self.scenario.alarm == "on-detection" and self.alarm_time is None
        if detecting and self._around.atmosphere.smoke_detected(self.time):
            self._apply(SoundAlarm())

    def _reroute(self) -> None:
        if self._around.bar_blocked_ways():
            self._ways_changed()
        self.crowd.reroute()
        self._counterflow.step(self.tick, self.time)

    def _decide(self) -> None:
        if self.behaviour:
            self.behaviour.step(self.tick, math.inf if self.alarm_time is None else self.alarm_time)

    def _play_incident(self) -> None:
        if self._incident:
            self._incident.step(self.tick)

    def _is_detained(self, avatar: int) -> bool:
        return self._incident is not None and self._incident.holds(avatar)

    def _move_people(self) -> None:
        unheard = self.behaviour is not None and not self.behaviour.hears_alarm
        self.crowd.move(self.tick, math.inf if self.alarm_time is None or unheard else self.alarm_time)

    def _count_traffic(self) -> None:
        if self.tick % TICKS_PER_SECOND == _COUNTING_TICK:
            self.traffic.count(self.time)

    def _is_at_a_standstill(self) -> bool:
        """Whether all who remain are shut in, with nothing to come that could free or harm them."""
        if self.tick % TICKS_PER_SECOND or self._scripted or self._sent or self._around.can_change:
            return False
        return (self.behaviour or self.crowd).all_are_shut_in()


def _frozen(array: Rows) -> Rows:
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def _script(scenario: Scenario) -> list[Stamped]:
    timed = [(event.at, event.command) for event in scenario.events]
    if not isinstance(scenario.alarm, str):
        timed.append((scenario.alarm, SoundAlarm()))
    return sorted((Stamped(tick_at(at), _SCENARIO, command) for at, command in timed), key=lambda item: item.tick)
