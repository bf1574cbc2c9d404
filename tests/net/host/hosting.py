"""A host whose feed only notes what it is sent, and guests who speak the wire by hand."""

import contextlib
import dataclasses
import ssl

from websockets.sync.client import connect

from net import wire
from net.host.hub import Hub
from sim.feed import Reading
from sim.ship.walls import Place
from sim.snapshot import Avatar
from sim.world import World
from tests.rigs.patience import wait_for
from tests.support import make_scenario

PATIENCE = 120
CORRIDOR = Place(1, 5.0, 5.0, 0.0)
POSTS = [
    {"name": "aft", "role": "cabin-searcher", "deck": "lower", "position": [2, 5]},
    {"name": "fore", "role": "cabin-searcher", "deck": "lower", "position": [8, 5]},
]


def small_drill(folder, **keys):
    group = {"name": "all", "deck": "lower", "count": 3, "rooms": ["corridor"], "response": 500}
    return make_scenario(folder, group=[group], post=POSTS, behaviour="full", **keys)


def first_snapshot(scenario):
    """Two avatars in the corridor, of whom the first has a radio, and a third with a radio far away."""
    with World(scenario) as world:
        radio = (("radio", 1),)
        far = Place(2, 90.0, 5.0, 2.8)
        avatars = Avatar(CORRIDOR, 0.0, equipment=radio), Avatar(CORRIDOR, 0.0), Avatar(far, 0.0, equipment=radio)
        return dataclasses.replace(world.snapshot(), avatars=avatars)


class NotingFeed:
    def __init__(self, snapshot):
        self.snapshot, self.sent, self.events, self.paused, self.speed = snapshot, [], [], False, 1.0

    @property
    def commands(self):
        return [command for command, _ in self.sent]

    def send(self, command, sender):
        self.sent.append((command, sender))

    def set_paused(self, paused):
        self.paused = paused

    def set_speed(self, speed):
        self.speed = speed

    def read(self):
        events = tuple(self.events.pop(0) for _ in range(len(self.events)))
        return Reading(self.snapshot, self.snapshot, 1.0, events, self.paused)


def hello(secret="", **fields):
    return wire.Hello(wire.PROTOCOL, "test", secret, **fields)


class Table:
    """A hub with a clock of its own, and no sockets."""

    def __init__(self, scenario, snapshot, started=True):
        self.feed, self.now = NotingFeed(snapshot), 0.0
        self.hub = Hub(self.feed, scenario, snapshot, started)

    def join(self, role="trainee", **fields):
        link = self.hub.admit(hello(**fields), role, self.now, lambda: None)
        self.say(link, wire.Ready())
        self.told(link)
        return link

    def say(self, link, *messages):
        for message in messages:
            self.hub.receive(link, message if isinstance(message, bytes | str) else wire.encode(message), self.now)

    def do(self, link, command):
        """What the world is sent for it."""
        before = len(self.feed.sent)
        self.say(link, wire.Do(command))
        return self.feed.commands[before:]

    def beat(self, *events):
        self.now += 0.1
        self.feed.snapshot = dataclasses.replace(self.feed.snapshot, tick=self.feed.snapshot.tick + 2)
        self.hub.beat(self.feed.snapshot, events, self.now)

    def told(self, link, kind=object):
        return [each for each in map(wire.decode_from_host, iter(link.take, None)) if isinstance(each, kind)]


@contextlib.contextmanager
def knocking(invitation, **options):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with connect(invitation.url, ssl=context, proxy=None, max_size=None, close_timeout=0.1, **options) as socket:
        yield socket


def awaited(socket, kind):
    while not isinstance(message := wire.decode_from_host(socket.recv(PATIENCE)), kind):
        pass
    return message


def answer_to(invitation, greeting):
    with knocking(invitation) as socket:
        socket.send(greeting if isinstance(greeting, bytes | str) else wire.encode(greeting))
        return awaited(socket, object)


def until(condition):
    return wait_for(condition, "the host or a guest", PATIENCE)
