"""A guest with a scripted host on loopback, which sends what no sound one would."""

import contextlib
import dataclasses
import hashlib
import math
import threading

import msgspec
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from files.errors import InputError
from haptics.layout import open_layout
from haptics.profile import Profile
from haptics.vest import Vest
from net import wire
from net.frames import FrameEncoder
from net.guest import Guest
from net.guest.screening import Screening
from net.guest.view import View
from net.host.certificate import make_certificate
from net.invitation import Invitation
from sim.commands import Limb
from sim.ship.walls import Place
from sim.snapshot import Blast, Conditions, Fire, Note, Order, Plume, Touch
from sim.world import World
from tests.support import TWO_DECKS, make_scenario
from vr_app.cues import Cues

SCENARIO = b'format = 1\nship = "ship.toml"\n'


def entry(kind, name, data, file_name=None):
    return wire.FileEntry(kind, name, file_name or name, len(data), hashlib.sha256(data).hexdigest()), data


FILES = entry("scenario", "scenario.toml", SCENARIO), entry("ship", "ship.toml", TWO_DECKS.encode())


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    group = {"name": "sleepers", "deck": "lower", "count": 2, "rooms": ["cabin"]}
    with World(make_scenario(tmp_path_factory.mktemp("ship"), group=[group]), avatars=2) as world:
        return world.scenario, dataclasses.replace(world.snapshot(), tick=5)


@contextlib.contextmanager
def scripted(files=FILES, messages=(), avatar=1, received=None):
    """Gives the invitation to a host that offers these files, and sends these messages once the guest is ready."""
    manifest = wire.Manifest("Drill", 1, 60, tuple(offered for offered, _ in files))
    contents = {offered.digest: data for offered, data in files}

    def answer(socket):
        with contextlib.suppress(ConnectionClosed):
            for data in socket:
                if received is not None:
                    received.append(data)
                match asked := wire.decode_from_guest(data):
                    case wire.Hello():
                        replies = [wire.Welcome(1, "trainee", "Guest", avatar, 2, "token", manifest)]
                    case wire.Fetch():
                        replies = [wire.Chunk(asked.digest, asked.offset, contents[asked.digest][asked.offset :])]
                    case wire.Ready():
                        replies = [wire.Lobby((), started=True), *messages]
                    case _:
                        replies = [wire.Pong()]
                for reply in replies:
                    socket.send(reply if isinstance(reply, bytes) else wire.encode(reply))

    context, fingerprint = make_certificate()
    with serve(answer, "127.0.0.1", 0, ssl=context, close_timeout=1) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Invitation("127.0.0.1", server.socket.getsockname()[1], "trainee", fingerprint, "secret")


def frame(snapshot):
    return wire.Frame(FrameEncoder().encode(snapshot).whole)


def refusal(**script):
    with scripted(**script) as invitation, pytest.raises(InputError) as raised, Guest(invitation):
        pass
    return str(raised.value)


def test_the_secret_goes_to_nobody_but_the_pinned_host():
    with scripted(received=(received := [])) as invitation, pytest.raises(InputError, match="not the host"):
        Guest(dataclasses.replace(invitation, fingerprint="a" * 52)).__enter__()
    assert received == []


@pytest.mark.parametrize("name", ["../../../../ship.toml", "{}/ship.toml", "..\\..\\ship.toml", "..", "NUL", "x" * 900])
def test_a_file_stays_in_the_cache_whatever_it_is_called(name, sound, tmp_path, monkeypatch):
    monkeypatch.setenv("MUSTERDECK_DATA", str(home := tmp_path / "a" / "b"))
    files = FILES[0], entry("ship", "ship.toml", TWO_DECKS.encode(), name.format(tmp_path))
    with scripted(files, [frame(sound[1])]) as invitation, Guest(invitation) as guest:
        assert guest.scenario.sources[1].path.resolve().parent == home / "cache" / "hosted" / files[1][0].digest
    assert all(path.is_relative_to(home / "cache") for path in tmp_path.rglob("*") if path.is_file())


def test_a_scenario_cannot_name_a_file_of_the_guests_own(tmp_path):
    (own := tmp_path / "own.toml").write_text(TWO_DECKS)
    assert "no other may be used" in refusal(files=[entry("scenario", "s.toml", f"ship = '{own}'".encode())])


@pytest.mark.parametrize(
    ("changes", "data", "words"),
    [
        ({}, SCENARIO.upper(), "not the file that it offered"),
        ({}, SCENARIO * 2, "not of the size"),
        ({}, SCENARIO[:5], "not of the size"),
        ({"size": 2**40}, SCENARIO, "too large"),
        ({"digest": "../" * 21 + "x"}, SCENARIO, "cannot be used"),
    ],
)
def test_a_file_that_is_not_as_offered_is_not_kept(changes, data, words, data_folder):
    assert words in refusal(files=[(msgspec.structs.replace(FILES[0][0], **changes), data)])
    assert not [path for path in (data_folder / "cache" / "hosted").rglob("*") if path.is_file()]


def test_a_place_that_the_world_lacks_is_refused():
    assert "place" in refusal(avatar=2)


def test_a_hosts_words_cannot_steer_the_terminal():
    assert refusal(messages=[wire.Refusal("full", "No\x1b[2J room")]).endswith("No [2J room")


@pytest.mark.parametrize(
    "message",
    [
        b"\xc1",
        wire.Frame(b"nonsense"),
        wire.Events.of([Touch(0.0, 0, 9, 0.0)]),
        wire.Events((("Unknown", [[]] * 2**21),)),
        wire.End({"lists": [[]] * 5_000_000}),
        wire.Chunk("0" * 64, 0, b""),
    ],
    ids=["bytes", "frame", "event", "many events", "many results", "chunk"],
)
def test_a_bad_message_in_a_drill_ends_it_with_a_reason_and_stills_the_vest(message, sound):
    with scripted(messages=[frame(sound[1]), message]) as invitation, Guest(invitation) as guest:
        assert guest.wait_until_ended(60)
        assert "sent what cannot be used" in guest.failure
        assert guest.read().paused


@pytest.mark.parametrize(
    "changes",
    [
        {"tick": 4},
        {"avatars": ()},
        {"passable": np.zeros(0, bool)},
        {"fires": (Fire((0.0, 0.0, 0.0), 99, 1.0),)},
        {"fires": (Fire((0.0, 0.0, 0.0), 0, 1.0),) * 5000},
        {"conditions": Conditions(heel=math.nan)},
        {"conditions": Conditions(lighting="disco")},
        {"plumes": (Plume("confetti", (0.0, 0.0, 0.0), 0),)},
        {"radio_dead": (99,)},
        {"water_levels": np.full(4, np.inf)},
        {"place": Place(99, 0.0, 0.0, 0.0)},
        {"pace": 1e8},
        {"drift": (1e8, 0.0)},
        {"temperature": math.nan},
        {"person_type": "giant"},
        {"head": Limb((math.nan, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0))},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_snapshot_that_does_not_fit_the_ship_is_never_shown(changes, sound):
    scenario, snapshot = sound
    screening = Screening(scenario.layout, 2)
    screening.snapshot(snapshot)
    if not hasattr(snapshot, next(iter(changes))):
        changes = {"avatars": (dataclasses.replace(snapshot.avatars[0], **changes), snapshot.avatars[1])}
    with pytest.raises(ValueError, match=r"\w"):
        screening.snapshot(dataclasses.replace(snapshot, **changes))


@pytest.mark.parametrize(
    "event",
    [
        Blast(0.0, (0.0, 0.0, 0.0), 0, math.inf),
        Blast(0.0, (0.0, 0.0, 0.0), -5, 1.0),
        Order(0.0, "dance", Place(0, 1.0, 1.0, 0.0), None, 0, 0),
        Note(0.0, "message", "x" * 100_000),
    ],
    ids=lambda event: type(event).__name__,
)
def test_nor_is_such_an_event(event, sound):
    with pytest.raises(ValueError, match=r"\w"):
        Screening(sound[0].layout, 2).events([event])


@pytest.mark.parametrize("paused", [False, True])
def test_frames_of_a_world_that_is_stuck_count_as_silence(paused, sound):
    view = View(sound[0], wire.Welcome(1, "observer", "Guest", None, 2, "token", wire.Manifest("Drill", 1, 60, ())))
    message = msgspec.structs.replace(frame(sound[1]), paused=paused)
    for now in range(5):
        view.take(message, view.screened(message), now)
    assert view.is_stale(4.0) != paused
    assert view.is_stale(8.0)


def test_the_wildest_drill_stays_within_the_wearers_limits(sound):
    scenario, snapshot = sound
    own = dataclasses.replace(snapshot.avatars[1], temperature=1e9, extinction=1e9, health=-1e9, water_depth=1e9)
    wild = dataclasses.replace(snapshot, avatars=(own, own), fires=(Fire(own.place[1:], own.place.space, 1e9),) * 20)
    blasts = wire.Events.of([Blast(0.0, own.place[1:], own.place.space, 1e9)] * 200)
    layout, clock, outputs = open_layout(), [0.0], []
    vest = Vest(layout, virtual=True, clock=lambda: clock[0], profile=Profile("vest", "Wearer", layout.name, cap=0.4))
    cues = Cues(vest, scenario.layout)
    with scripted(messages=[blasts, frame(wild)]) as invitation, Guest(invitation) as guest:
        for _ in range(50):
            cues.update(guest.read(), own.place, 0.0)
            clock[0] += 0.02
            outputs.append(vest.step())
    assert 20 <= max(max(output.motors) for output in outputs) <= 40
    assert not any(output.pulses or any(output.setpoints) for output in outputs)
