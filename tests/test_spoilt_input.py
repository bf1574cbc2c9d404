"""Whatever part of a file or message is spoilt, its parser refuses it in its own way, or gives something usable."""

import dataclasses
import gzip
import json
import random
import shutil
import zlib

import av
import msgspec
import numpy as np
import pytest
from msgspec import msgpack

from files.errors import InputError
from haptics.tact import read_tact
from net.bundle import portable
from net.frames import FrameDecoder, FrameEncoder
from net.guest.screening import Screening
from net.voice.record import VOICES, RecordedVoices
from sim.hazard.atmosphere import Atmosphere
from sim.hazard.probe import probe
from sim.hazard.video import read_header
from sim.scenario.model import VideoUse
from tests.rigs.spoiling import spoilt
from tests.rigs.talk import spoken
from tests.support import ROOT, make_scenario
from training.recording import open_recording
from training.recording.fitting import Fitting
from training.recording.journal import FRAMES, JournalWriter, read_records

RECORDING, VIDEO = ROOT / "tests/training/format-1", ROOT / "tests/sim/hazard/format-1.mkv"


def survive(use, content, times, refusal=InputError):
    use(content)
    chance, refused = random.Random(1), 0
    for _ in range(times):
        try:
            use(spoilt(content, chance))
        except refusal:
            refused += 1
    assert 0 < refused < times


def write_journal(path, records):
    path.unlink(missing_ok=True)
    journal = JournalWriter(path)
    for record in records:
        journal.add(*record)
    journal.flush(durably=False)
    journal.close()


def with_header(path, text):
    with av.open(str(VIDEO)) as old, av.open(str(path), "w") as new:
        streams = {stream.index: new.add_stream_from_template(stream) for stream in old.streams.video}
        new.add_attachment("musterdeck-hazard.json.gz", "application/gzip", gzip.compress(text, 1))
        for packet in old.demux(*old.streams.video):
            if packet.size:
                packet.stream = streams[packet.stream.index]
                new.mux(packet)
    return path


def assert_usable(snapshot):
    assert all(np.abs(array.astype(float)).max() <= 1e9 for array in (*snapshot.people, snapshot.ajar))
    assert snapshot.passable.dtype == snapshot.people.lifejacket.dtype == bool


@pytest.fixture
def header():
    return json.loads(msgspec.json.encode(read_header(VIDEO)))


@pytest.fixture
def records():
    return [[record.kind, record.tick, record.unpack()] for record in read_records(RECORDING / "journal.bin")]


@pytest.fixture
def replay(tmp_path):
    folder = shutil.copytree(RECORDING, tmp_path / "recording")

    def last_snapshot(records):
        write_journal(folder / "journal.bin", records)
        recording = open_recording(folder)
        return recording.around(recording.duration)[1]

    return last_snapshot


def test_a_spoilt_frame_is_refused_or_fits_the_ship():
    recording = open_recording(RECORDING)
    frame = FrameEncoder().encode(recording.around(recording.duration)[1]).whole
    plain, arrays = (msgpack.decode(zlib.decompress(part)) for part in msgpack.decode(frame)[2:])

    def use(content):
        parts = (zlib.compress(msgpack.encode(content.get(name))) for name in ("plain", "arrays"))
        snapshot = FrameDecoder().decode(msgpack.encode([0, True, *parts]))
        assert_usable(Screening(recording.scenario.layout, recording.avatars).snapshot(snapshot))

    survive(use, {"plain": plain, "arrays": arrays}, 300, ValueError)


def test_a_spoilt_recording_is_refused_or_replays(replay, records):
    last = {record[0]: record for record in records}

    def use(contents):
        for kind, record in last.items():
            record[2] = contents.get(kind)
        assert_usable(replay(records))

    survive(use, {kind: record[2] for kind, record in last.items()}, 40)


@pytest.mark.parametrize(
    ("name", "change"),
    [("people.heading", {"step": np.nan}), ("people.position", {"step": 1e300}), ("passable", {"type": "i1"})],
)
def test_a_recorded_array_of_impossible_figures_is_refused(replay, records, name, change):
    columns = [content for kind, _, content in records if kind == FRAMES][-1]["columns"]
    next(column for column in columns if column["name"] == name).update(change)
    with pytest.raises(InputError, match=r"journal\.bin: is damaged"):
        replay(records)


@pytest.mark.parametrize("figure", [-0.5, np.nan, np.inf])
def test_live_air_of_an_impossible_figure_is_refused(figure):
    recording = open_recording(RECORDING)
    snapshot = recording.around(recording.duration)[1]
    air = snapshot.live_air.copy()
    air[0, 1] = figure
    with pytest.raises(ValueError, match="live_air"):
        Fitting(recording.scenario.layout, recording.avatars).fit(dataclasses.replace(snapshot, live_air=air))


def test_spoilt_voices_are_refused_or_keep_their_order(tmp_path):
    def use(content):
        write_journal(tmp_path / VOICES, [(kind, 0, part) for kind, part in content.items()])
        times = [time for time, _ in RecordedVoices(tmp_path).speech]
        assert np.isfinite(times).all()
        assert times == sorted(times)

    speech = msgpack.decode(msgpack.encode(list(enumerate(spoken(0.1, consent=True)))))
    survive(use, {b"VERS": 1, b"SAID": speech}, 300)


def test_a_spoilt_pattern_is_refused_or_plays_within_full_strength(tmp_path):
    point = {"index": 1, "time": 0, "x": 0.5, "y": 0.5, "intensity": 0.8}
    feedback = [{"startTime": 0, "endTime": 100, "playbackType": "FADE_IN", "pointList": [point]}]
    modes = {
        "VestFront": {"mode": "DOT_MODE", "dotMode": {"dotConnected": False, "feedback": feedback}},
        "VestBack": {"mode": "PATH_MODE", "pathMode": {"feedback": feedback}},
    }

    def use(content):
        (tmp_path / "mine.tact").write_text(json.dumps(content))
        assert max(map(max, read_tact(tmp_path / "mine.tact").frames)) <= 100

    survive(use, {"tracks": [{"effects": [{"startTime": 0, "offsetTime": 200, "modes": modes}]}]}, 200)


def test_a_spoilt_hazard_header_is_refused_or_gives_real_air(tmp_path, header):
    layout, point = make_scenario(tmp_path).layout, (1.5, 2, 2.2)

    def use(content):
        path = with_header(tmp_path / "fire.mkv", json.dumps(content).encode())
        assert np.isfinite(list(probe(path, 25, point).values())).all()
        with Atmosphere(layout, [VideoUse(path, 0)]) as atmosphere:
            (air,) = atmosphere.sample(25, np.array([point]), np.array([0])).tolist()
        assert all(0 <= value < np.inf for value in air)

    survive(use, header, 50)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"cell": 0.5', '"cell": 1e-30'),
        ('"origin": [0.0', '"origin": [1e300'),
        ('"sign": 1', '"sign": -1'),
        ('"knee": 0.05', '"knee": 5e-324'),
        ('"format": 1', '"more": ' + "[" * 100_000),
    ],
    ids=["cell", "origin", "sign", "knee", "nesting"],
)
def test_a_hazard_header_of_impossible_figures_is_refused(tmp_path, header, old, new):
    with pytest.raises(InputError, match=r"fire\.mkv: is a damaged"):
        read_header(with_header(tmp_path / "fire.mkv", json.dumps(header).replace(old, new).encode()))


def test_a_small_hazard_video_cannot_claim_much_memory(tmp_path):
    with pytest.raises(InputError, match="exceeds 64 MiB"):
        read_header(with_header(tmp_path / "fire.mkv", b" " * (65 * 2**20)))


def test_any_name_from_a_host_becomes_that_of_a_plain_file():
    chance, pieces = random.Random(1), ["..", ".", " ", "/", "\\", ":", "\0", "\udc80", "nul", "COM¹", "𠀀" * 70, "a"]
    for _ in range(1000):
        name = portable("".join(chance.choices(pieces, k=chance.randrange(5))))
        assert 0 < len(name.encode()) < 255
        assert set(name).isdisjoint("/\\:\0")
        assert name == name.strip(". ")
        assert name.split(".")[0].strip() not in ("nul", "COM¹")
