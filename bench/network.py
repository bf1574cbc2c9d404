"""Sixteen guests in a drill of 1,000 passengers and a fire, and how smooth it is for one of them on a bad network.

The guests run in other processes than the host, each behind a relay that counts its bytes, with those of TLS. Each
walks in a circle and moves head and hands, and the public address talks all the time. The guest on the bad network
reads its Feed at a headset's rate. The others read less often, which asks no less of the host, as they would have
computers of their own.

Smoothness is that of the moment shown, which places every passenger: its rate is how far it moves from one picture to
the next, over the wall time between them. A rate of 1 is perfect, 0 a freeze, and a large one a jump.
"""

import argparse
import contextlib
import dataclasses
import math
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.deck import PEOPLE_PER_ROOM, write_deck
from bench.relay import Relay
from bench.targets import Targets
from input.body import Body
from input.intent import Intent
from net.guest import Guest
from net.host import Host
from net.invitation import Invitation
from net.voice.packets import FRAME, Said
from net.voice.rules import PUBLIC_ADDRESS
from sim.clock import tick_at
from sim.commands import Board, Limb, MoveAvatar, ShowLimbs
from sim.scenario.file import read_scenario
from sim.scenario.model import Scenario
from sim.ship.walls import build_walls
from sim.worker import Worker
from sim.world import World
from vr_app.start_up import making_what_lasts

DELAY, JITTER, STALL = 0.1, 0.03, 2.0  # s, each way
SECONDS, STALL_AT, SETTLING = 25.0, 10.0, 3.0
PICTURES_PER_SECOND, OTHERS_PER_SECOND = 90, 30
GUESTS_PER_PROCESS = 5
_WELL_TIMED = 5e-4  # s; of a reading that took longer, the wall time is too vague to give a rate
FIRE = {"at": 0, "do": "fire", "deck": "deck", "position": [3.0, 4.0], "growth": "ultrafast", "peak_kw": 2000}


class Seen(NamedTuple):
    """By one guest."""

    wall: NDArray[np.float64]  # s from its first picture
    shown: NDArray[np.float64]  # the world's time in each picture
    received: int  # bytes in the busiest second
    sent: int
    put_back: int  # times that the host refused where its body went
    held: int  # pictures in which the body could not move


class Walker:
    def __init__(self, guest: Guest, relay: Relay, rate: int) -> None:
        self._rate = rate
        layout = guest.scenario.layout
        self._guest, self.relay, self._walls = guest, relay, build_walls(layout)
        self._body = Body(layout, self._walls, guest.first)
        self._pictures: list[tuple[float, float, int, bool, bool]] = []

    def stand_by(self) -> None:
        self._body = Body(self._guest.scenario.layout, self._walls, self._guest.first)

    def picture(self, seconds: float) -> None:
        asked, reading, now = time.monotonic(), self._guest.read(), time.monotonic()
        own = reading.latest.avatars[0]
        if self._pictures and own.placings != self._pictures[-1][2]:
            self._body.place = own.place
        self._pictures.append((now, reading.time, own.placings, reading.paused, now - asked < _WELL_TIMED))
        self._body.move(Intent(forward=1.0, turn=2 * seconds), reading.latest, seconds)
        self._guest.send(self._body.command(), "trainee")
        if len(self._pictures) % (self._rate // 10) == 0:
            self._guest.send(ShowLimbs(0, *(_limb(now + limb) for limb in range(3))), "trainee")

    def seen(self) -> Seen:
        wall, shown, placings, held, timed = map(np.array, zip(*self._pictures, strict=True))
        whole = range(math.ceil(wall[0]), math.floor(wall[-1]))
        received, sent = (max(counts[it] for it in whole) for counts in (self.relay.to_guests, self.relay.to_host))
        return Seen((wall - wall[0])[timed], shown[timed], received, sent, int(np.ptp(placings)), int(held.sum()))


def _limb(phase: float) -> Limb:
    sin, cos = math.sin(phase), math.cos(phase)
    return Limb((0.3 * cos, 0.3 * sin, 1.3 + 0.2 * sin), (0.6 * sin, 0.8 * sin, 0.6 * cos, 0.8 * cos))


def attend(invitation: Invitation, count: int, seconds: float, *, badly: bool) -> list[Seen]:
    with contextlib.ExitStack() as stack:
        guests, walkers, rate = [], [], PICTURES_PER_SECOND if badly else OTHERS_PER_SECOND
        with making_what_lasts():  # as `join` does
            for _ in range(count):
                relay = stack.enter_context(Relay(invitation.port, *((DELAY, JITTER) if badly else ())))
                guests.append(stack.enter_context(Guest(dataclasses.replace(invitation, port=relay.port))))
                walkers.append(Walker(guests[-1], relay, rate))
        while not all(guest.aboard for guest in guests):
            time.sleep(0.01)
        for walker in walkers:
            walker.stand_by()
        start = last = time.monotonic()
        while (now := time.monotonic()) < start + seconds:
            if badly and last < start + STALL_AT <= now:
                walkers[0].relay.stall(STALL)
            for walker in walkers:
                walker.picture(min(now - last, 0.1))
            last = now
            time.sleep(max(now + 1 / rate - time.monotonic(), 0))
        return [walker.seen() for walker in walkers]


def load_kernels(scenario: Scenario, seconds: float) -> None:
    with World(scenario, avatars=1, team=True) as world:
        world.send(Board(0, "Trainee"), "host")
        for _ in range(tick_at(seconds)):
            world.step()
            place = world.snapshot().avatars[0].place
            world.send(MoveAvatar(0, place._replace(x=place.x + 0.01), 0.0, 1.6), "trainee")


def run(folder: Path, guests: int, people: int, seconds: float) -> tuple[list[Seen], float]:
    """What each guest saw, the one on the bad network first; and the world's seconds in each of the wall's."""
    rooms = max(people // PEOPLE_PER_ROOM // 6 * 6, 6)
    scenario = read_scenario(write_deck(folder, rooms, people, behaviour="full", event=[FIRE]))
    with making_what_lasts():  # as `host` does
        load_kernels(scenario, seconds)
        world = World(scenario, avatars=guests, team=True)
    counts = [1, *(min(GUESTS_PER_PROCESS, left) for left in range(guests - 1, 0, -GUESTS_PER_PROCESS))]
    with (
        world,
        Worker(world) as worker,
        Host(worker, scenario) as host,
        ProcessPoolExecutor(len(counts), multiprocessing.get_context("spawn")) as pool,
    ):
        invitation = host.invitations.trainee
        jobs = [pool.submit(attend, invitation, count, seconds, badly=not at) for at, count in enumerate(counts)]
        while sum(member.state == "present" for member in host.lobby.members) <= guests:
            for job in filter(lambda job: job.done(), jobs):
                job.result()
            time.sleep(0.1)
        time.sleep(SETTLING)
        host.start()
        start, noise = time.monotonic(), np.random.default_rng(1)
        for sequence in range(int(seconds / FRAME)):
            host.say(Said(PUBLIC_ADDRESS, sequence, noise.bytes(60)))
            time.sleep(max(start + (sequence + 1) * FRAME - time.monotonic(), 0))
        pace = host.read().time / (time.monotonic() - start)
        return [seen for job in jobs for seen in job.result()], pace


def judge_smoothness(targets: Targets, seen: Seen) -> None:
    rates, when, behind = np.diff(seen.shown) / np.diff(seen.wall), seen.wall[1:], (seen.wall - seen.shown)[1:]
    steady = (when > SETTLING) & (when < STALL_AT)
    targets.at_least("slowest rate of the moment shown, with delay and jitter", rates[steady].min(), 0.8)
    targets.at_most("fastest rate, likewise", rates[steady].max(), 1.2)
    after = when >= STALL_AT
    targets.at_least("slowest rate around the stall (below 0 is backwards)", rates[after].min(), 0)
    targets.at_most("fastest rate after the stall", rates[after].max(), 1.6)
    targets.at_most("s for which the others stand still", np.diff(seen.wall)[after & (rates < 0.1)].sum(), STALL)
    late = when[after & (behind > np.median(behind[steady]) + 0.1)]
    targets.at_most("s from the stall's end until caught up", late.max(initial=0) - STALL_AT - STALL, 5)
    targets.at_most("pictures in which the guest's own body is held", seen.held, 0)
    targets.at_most("times that it is put back", seen.put_back, 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guests", type=int, default=16)
    parser.add_argument("--people", type=int, default=1000)
    options, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as name:
        everyone, pace = run(Path(name), options.guests, options.people, SECONDS)
    targets.at_least(f"times real time, with {options.guests} guests and {options.people} passengers", pace, 0.99)
    targets.at_most("kB to a guest in its busiest second", max(seen.received for seen in everyone) / 1e3, 100)
    targets.at_most("kB from a guest in its busiest second", max(seen.sent for seen in everyone) / 1e3, 100)
    judge_smoothness(targets, everyone[0])
    targets.finish()
