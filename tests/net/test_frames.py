import dataclasses
import random
import zlib

import msgspec
import numpy as np
import pytest

from net.frames import FrameDecoder, FrameEncoder
from sim.commands import Limb, StartFire
from sim.world import World
from tests.support import make_scenario


@pytest.fixture(scope="module")
def snapshots(tmp_path_factory):
    group = {"name": "all", "deck": "lower", "count": 8, "rooms": ["corridor"], "response": 0}
    with World(make_scenario(tmp_path_factory.mktemp("ship"), group=[group]), avatars=2) as world:
        world.send(StartFire(0, (1.5, 1.0), 5.0, 800.0), "instructor")
        taken = []
        for _ in range(60):
            world.step()
            taken.append(world.snapshot())
    return taken[::2]


def test_a_snapshot_arrives_within_a_millimetre_and_in_its_own_types(snapshots):
    encoder, decoder = FrameEncoder(), FrameDecoder()
    for sent in snapshots:
        got = decoder.decode(encoder.encode(sent).change)
        assert (got.tick, got.fires, got.conditions) == (sent.tick, sent.fires, sent.conditions)
        np.testing.assert_allclose(got.people.position, sent.people.position, atol=1e-3)
        np.testing.assert_array_equal(got.people.state, sent.people.state)
        np.testing.assert_array_equal(got.passable, sent.passable)
        assert [column.dtype for column in got.people] == [column.dtype for column in sent.people]
        assert got.avatars[1].place == pytest.approx(sent.avatars[1].place, abs=1e-3)
    np.testing.assert_allclose(got.live_air, sent.live_air, rtol=2**-8, atol=1e-30)
    assert got.live_air.dtype == sent.live_air.dtype


def test_heads_and_hands_travel(snapshots):
    hand = Limb((0.25, 0.5, 1.25), (0.0, 0.0, 0.0, 1.0), 0.5, pointing=True)
    avatar = dataclasses.replace(snapshots[0].avatars[0], name="Trainee Å", right=hand)
    got = FrameDecoder().decode(FrameEncoder().encode(dataclasses.replace(snapshots[0], avatars=(avatar,))).whole)
    assert (got.avatars[0].name, got.avatars[0].right, got.avatars[0].left) == ("Trainee Å", hand, None)


def test_a_guest_who_missed_frames_takes_a_whole_one_and_carries_on_like_the_others(snapshots):
    encoder, steady, late = FrameEncoder(), FrameDecoder(), FrameDecoder()
    frames = [encoder.encode(snapshot) for snapshot in snapshots]
    late.decode(frames[0].change)
    with pytest.raises(ValueError, match="never came"):
        late.decode(frames[10].change)
    late.decode(frames[10].whole)
    ends = [steady.decode(it.change) for it in frames][-1], [late.decode(it.change) for it in frames[11:]][-1]
    np.testing.assert_array_equal(ends[0].people.position, ends[1].people.position)
    assert ends[0].avatars == ends[1].avatars


@pytest.mark.parametrize(
    "arrays", [{"people.position": [[2**20, 2**20], b""]}, {"ajar": [[4], bytes(20 * 2**20)]}], ids=["shape", "zeros"]
)
def test_a_small_frame_cannot_claim_much_memory(arrays):
    frame = msgspec.msgpack.encode([0, True, zlib.compress(b"\x80"), zlib.compress(msgspec.msgpack.encode(arrays))])
    with pytest.raises(ValueError, match="too large"):
        FrameDecoder().decode(frame)


def test_a_damaged_frame_raises_value_error_and_nothing_else(snapshots):
    number, whole, *parts = msgspec.msgpack.decode(FrameEncoder().encode(snapshots[-1]).whole)
    chance, refused = random.Random(1), 0
    for _ in range(500):
        inflated = [bytearray(zlib.decompress(part)) for part in parts]
        part = chance.choice(inflated)
        part[chance.randrange(len(part))] = chance.randrange(256)
        try:
            FrameDecoder().decode(msgspec.msgpack.encode([number, whole, *map(zlib.compress, inflated)]))
        except ValueError:
            refused += 1
    assert refused > 50
