"""The conversation with every connection: bytes in, bytes out.

All connections share one simulation, as the AUGGMED engine opens two. A reply goes to whoever asked, and news of the
crowd to all. When the last one closes the simulation pauses; the next resumes it, or sets up a new one.
"""

import re
from collections import deque
from dataclasses import dataclass, field

from net.crowd_server.reports import Reporter
from net.crowd_server.requests import Details, FlowRate, Lines, RefusalError, Request, Setup, read_request
from net.crowd_server.simulation import Simulation
from sim.scenario.model import Scenario

LAGGING = 64_000  # bytes unsent, beyond which news of the crowd waits
MOST_UNSENT = 4_000_000  # bytes, beyond which the connection is closed

_HTTP = re.compile(rb"(GET|POST|HEAD|OPTIONS|PUT) ")


@dataclass(eq=False)
class Connection:
    unsent: bytearray = field(default_factory=bytearray)
    unanswered: deque[bytes] = field(default_factory=deque)
    rejected: bool = False  # its socket is to be closed at once
    reporter: Reporter = field(default_factory=Reporter)
    _lines: Lines = field(default_factory=Lines)

    def receive(self, received: bytes) -> None:
        self.unanswered += self._lines.feed(received)

    def say(self, *lines: str) -> None:
        self.unsent += "".join(f"{line}\n" for line in lines).encode("ascii")
        self.rejected |= len(self.unsent) > MOST_UNSENT


class Protocol:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._simulation = scenario, Simulation(scenario)
        self._connections: list[Connection] = []
        self._is_abandoned = False

    @property
    def playing(self) -> bool:
        return self._simulation.playing

    def warm_up(self) -> None:
        """Makes a world once, so that a fault of the scenario or a first run's compiling does not meet an engine."""
        trial = Simulation(self._scenario)
        trial.answer(FlowRate(0))
        trial.step()
        trial.close()

    def close(self) -> None:
        self._simulation.close()

    def connect(self) -> Connection:
        self._connections.append(connection := Connection())
        self.report()
        return connection

    def disconnect(self, connection: Connection) -> None:
        self._connections.remove(connection)
        if not self._connections:
            self._simulation.playing, self._is_abandoned = False, True

    def answer_next(self, connection: Connection) -> None:
        line = connection.unanswered.popleft()
        if _HTTP.match(line):  # or any web page could have the browser post commands here
            connection.rejected = True
            connection.unanswered.clear()
            return
        try:
            reply = self._answer(connection, read_request(line))
        except RefusalError as refusal:
            reply = f"error;{str(refusal).replace(';', ',')}"
        self.report()
        if reply:
            connection.say(reply)

    def step(self) -> None:
        deaths = self._simulation.step()
        self.report()
        for connection in self._connections:
            connection.say(*deaths)

    def report(self) -> None:
        """Brings up to date each connection that is keeping up."""
        for connection in self._connections:
            if len(connection.unsent) <= LAGGING and not self._is_abandoned:
                connection.say(*connection.reporter.news(self._simulation.scene))

    def _answer(self, connection: Connection, request: Request) -> str | None:
        if isinstance(request, Details):
            connection.reporter.add_details()
            return None
        if self._is_abandoned and isinstance(request, Setup):
            self._simulation.close()
            self._simulation = Simulation(self._scenario)
        self._is_abandoned = False
        return self._simulation.answer(request)
