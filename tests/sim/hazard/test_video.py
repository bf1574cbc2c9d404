import contextlib
import gzip
import time
from pathlib import Path

import av
import msgspec
import numpy as np
import pytest

from files.errors import InputError
from sim.hazard.air import QUANTITIES
from sim.hazard.atmosphere import Atmosphere
from sim.hazard.header import Block, Header, Track, pack_regions, picture_shape
from sim.hazard.probe import probe
from sim.hazard.smoke import SmokePlayer
from sim.hazard.video import TrackReader, read_header, write_video
from sim.scenario.model import VideoUse
from tests.support import make_scenario

BLOCKS = (Block((-1.0, 0.0), 0.25, 25, 33, 0.0, 2.6, (0.1, 0.3, 0.5, 0.9, 1.2, 1.5, 1.8, 2.0, 2.5)),)
TIMES_MS = tuple(int(frame**1.5 * 70) for frame in range(60))
EXTINCTION = QUANTITIES["extinction"]


def write_case(path, pictures, **changes):
    """With its own cells and heights, uneven times, and smoke alone."""
    regions = pack_regions(np.zeros(picture_shape(BLOCKS), np.int32))
    tracks = (Track(EXTINCTION, TIMES_MS),)
    header = Header(source="a test", coordinates="ship", blocks=BLOCKS, tracks=tracks, regions=regions)
    frames = [(time_ms, 0, picture) for time_ms, picture in zip(TIMES_MS, pictures, strict=True)]
    write_video(path, msgspec.structs.replace(header, **changes), frames)
    return path


@pytest.fixture
def noise():
    return np.random.default_rng(1).integers(0, 256, (len(TIMES_MS), *picture_shape(BLOCKS)), np.uint8)


def test_frames_come_back_exactly_in_any_order(tmp_path, noise):
    path = write_case(tmp_path / "rök 1%d.mkv", noise)
    frames = range(len(noise))
    with contextlib.closing(TrackReader(path, read_header(path), 0)) as track:
        for frame in [*frames, *reversed(frames), *np.random.default_rng(2).permutation(frames).tolist()]:
            assert np.array_equal(track.picture(frame), noise[frame])


@pytest.mark.parametrize(("start", "ahead"), [(10, 33), (50, 28)])
def test_the_player_decodes_ahead_in_the_direction_of_play(tmp_path, noise, monkeypatch, start, ahead):
    path, decoded, picture = write_case(tmp_path / "case.mkv", noise), [], TrackReader.picture
    with SmokePlayer(make_scenario(tmp_path).layout, [VideoUse(path, 0)]) as player:
        player.at(TIMES_MS[start] / 1000 + 0.01, wait=True)
        monkeypatch.setattr(TrackReader, "picture", lambda track, n: decoded.append(n) or picture(track, n))
        (volume,) = player.at(TIMES_MS[30] / 1000 + 0.01, wait=True)
        deadline = time.monotonic() + 20
        while ahead not in decoded and time.monotonic() < deadline:
            time.sleep(0.01)
    assert np.array_equal(volume.before.reshape(-1, 33), noise[30])
    assert ahead in decoded


def test_the_code_keeps_transmittance_over_ten_metres_within_a_hundredth():
    extinction = np.geomspace(1e-4, 100, 20_000)
    decoded = EXTINCTION.code.values()[EXTINCTION.code.encode(extinction)]
    assert np.abs(np.exp(-10 * decoded) - np.exp(-10 * extinction)).max() < 0.01


def test_a_probe_interpolates_in_time_and_space_and_holds_the_last_frame(tmp_path, noise):
    path = write_case(tmp_path / "case.mkv", noise)
    cells = EXTINCTION.code.values()[noise].reshape(len(noise), 9, 25, 33)
    between = probe(path, (TIMES_MS[7] + TIMES_MS[8]) / 2000, (0.0, 1.0, 0.7))
    assert between == {"extinction": pytest.approx(cells[7:9, 2:4, 3:5, 3:5].mean(), rel=1e-5), "temperature": 20}
    assert probe(path, 1e6, (0.125, 1.125, 2.6))["extinction"] == pytest.approx(cells[-1, 8, 4, 4])
    assert probe(path, 10, (50.0, 1.0, 1.0))["extinction"] == 0


def test_what_a_video_lacks_is_clean_air(tmp_path, noise):
    path = write_case(tmp_path / "case.mkv", np.full_like(noise, 255))
    with Atmosphere(make_scenario(tmp_path).layout, [VideoUse(path, 0)]) as atmosphere:
        inside, beyond = atmosphere.sample(5, np.array([(1, 5, 1.8), (9, 5, 1.8)]), np.array([1, 1]))
    assert (inside["extinction"], inside["temperature"], inside["o2"]) == pytest.approx((100, 20, 20.9))
    assert beyond["extinction"] == 0


@pytest.mark.parametrize("kept", [10, 45, 300, 0.5, -1])
def test_a_truncated_file_is_refused_by_name(tmp_path, noise, kept):
    path = write_case(tmp_path / "cut.mkv", noise)
    whole = path.read_bytes()
    path.write_bytes(whole[: kept if isinstance(kept, int) else int(len(whole) * kept)])
    with pytest.raises(InputError, match=r"cut\.mkv: is truncated"):
        read_header(path)


def test_a_damaged_frame_is_refused_and_not_hidden(tmp_path, noise):
    path = write_case(tmp_path / "bad.mkv", noise)
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0x10
    path.write_bytes(data)
    track = TrackReader(path, read_header(path), 0)
    with contextlib.closing(track), pytest.raises(InputError, match=r"bad\.mkv: is a damaged"):
        [track.picture(frame) for frame in range(len(noise))]


@pytest.mark.parametrize("content", [b"", b"format = 1\n", None])
def test_a_foreign_file_is_refused_by_name(tmp_path, content):
    path = tmp_path / "holiday.mkv"
    with av.open(str(path), "w") as container:
        stream = container.add_stream("ffv1", width=32, height=32, pix_fmt="gray")
        container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32), np.uint8), format="gray")))
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"holiday\.mkv: is not a hazard video"):
        read_header(path)


def with_another_track(path, header, codec="ffv1", shape=(225, 33), pix_fmt="gray"):
    """The default is the track that the header of `write_case` describes."""
    with av.open(str(path), "w") as container:
        options = {"level": "3", "slicecrc": "1"} if codec == "ffv1" else {}
        stream = container.add_stream(codec, height=shape[0], width=shape[1], pix_fmt=pix_fmt, options=options)
        attachment = gzip.compress(msgspec.json.encode(header))
        container.add_attachment("musterdeck-hazard.json.gz", "application/gzip", attachment)
        frame = av.VideoFrame.from_ndarray(np.zeros(shape, np.uint8), format="gray")
        container.mux([*stream.encode(frame), *stream.encode()])
    return path


@pytest.fixture
def header(tmp_path, noise):
    return read_header(write_case(tmp_path / "sound.mkv", noise))


@pytest.mark.parametrize(
    ("track", "message"),
    [
        ({"shape": (225, 32)}, "track 1 is 32 by 225 pixels, and its header says 33 by 225"),
        ({"codec": "mjpeg", "pix_fmt": "yuvj420p"}, "track 1 is not FFV1"),
        ({"pix_fmt": "gray16le"}, "the extinction is not the 8-bit grey picture"),
        ({"pix_fmt": "bgra"}, "the extinction is not the 8-bit grey picture"),
    ],
)
def test_a_track_that_is_not_as_its_header_says_is_refused(tmp_path, header, track, message):
    assert probe(with_another_track(tmp_path / "same.mkv", header), -1, (1, 1, 1))["extinction"] == 0
    with pytest.raises(InputError, match=rf"other\.mkv: is a damaged hazard video \({message}"):
        probe(with_another_track(tmp_path / "other.mkv", header, **track), -1, (1, 1, 1))


def test_a_huge_track_is_refused_before_any_of_it_is_decoded(tmp_path, header, monkeypatch):
    path = with_another_track(tmp_path / "huge.mkv", header, shape=(256, 256))
    small, huge = (b"\xb0\x82%b\xba\x82%b" % (side.to_bytes(2), side.to_bytes(2)) for side in (256, 16_000))
    path.write_bytes(path.read_bytes().replace(small, huge))  # Matroska's PixelWidth and PixelHeight
    formats, open_container = [], av.open

    def noting_the_format(*arguments, **options):
        container = open_container(*arguments, **options)
        formats.append(container.streams.video[0].pix_fmt)  # which only a decoder can tell
        return container

    monkeypatch.setattr(av, "open", noting_the_format)
    with pytest.raises(InputError, match="track 1 is 16000 by 16000 pixels"):
        read_header(path)
    assert formats == [None]


def test_a_header_past_a_limit_is_refused_with_that_limit(tmp_path, header):
    plain = msgspec.json.decode(msgspec.json.encode(header))
    for change, message in (
        ({"blocks": [{**plain["blocks"][0], "rows": 4000, "columns": 4000}]}, "144,000,000 pixels.*134,217,728"),
        ({"tracks": plain["tracks"] * 17}, "17 tracks, and the limit is 16"),
    ):
        with pytest.raises(InputError, match=message):
            read_header(with_another_track(tmp_path / "big.mkv", plain | change))


def test_a_later_format_asks_for_an_update(tmp_path, noise):
    with pytest.raises(InputError, match=r"format 2.*Update"):
        read_header(write_case(tmp_path / "new.mkv", noise, format=2))


def test_a_file_from_the_first_release_reads_as_it_did_then():
    air = {
        "extinction": 2.156,
        "temperature": 61.83,
        "co": 140.3,
        "co2": 0.3738,
        "hcn": 7.181,
        "hcl": 13.55,
        "o2": 20.36,
    }
    assert probe(Path(__file__).with_name("format-1.mkv"), 25.5, (1.5, 2, 2.2)) == pytest.approx(air, rel=1e-3)
