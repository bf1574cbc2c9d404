import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haptics.protocol import (
    Decoder,
    Encoder,
    Fault,
    Hello,
    Impact,
    Motors,
    Ping,
    Pong,
    Rearm,
    Stop,
    Telemetry,
    Thermal,
    TripTest,
    Welcome,
)
from tests.haptics.frames import crc_as_documented, frame_as_documented
from tests.support import ROOT

BYTE = st.integers(0, 255)
READINGS = st.tuples(*[st.none() | st.integers(-32767, 32767).map(lambda hundredths: hundredths / 100)] * 4)
MESSAGES = st.one_of(
    st.just(Stop()),
    st.builds(Hello, BYTE, BYTE, BYTE, BYTE),
    st.builds(Motors, BYTE, st.lists(st.integers(0, 100), max_size=12).map(tuple)),
    st.builds(Thermal, BYTE, st.lists(st.sampled_from([None, 20.0, 32.2, 40.0]), max_size=12).map(tuple)),
    st.builds(Impact, BYTE, BYTE),
    st.builds(Ping, st.integers(0, 65535)),
    st.builds(TripTest, BYTE, st.sampled_from([20.0, 33.2])),
    st.just(Rearm()),
    st.builds(Welcome, BYTE, BYTE, BYTE, BYTE, st.tuples(BYTE, BYTE), st.booleans()),
    st.builds(Telemetry, st.none() | st.integers(0, 100), BYTE.map(Fault), BYTE, BYTE, BYTE, READINGS),
    st.builds(Pong, st.integers(0, 65535)),
)
EXAMPLE = [Stop(), Hello(1, 40, 4, 6), Impact(2, 30), Motors(36, (0, 50, 100, 0)), Thermal(0, (36.4, None, 40.0, None))]
ANSWERS = [
    Welcome(1, 40, 4, 6, (1, 0), watchdog_reset=False),
    Telemetry(80, Fault.OPEN_SENSOR, 0b0010, 0, 3, (36.4, None, 39.95, 31.0)),
    Pong(513),
]


def test_the_manuals_worked_example_is_what_is_sent():
    manual = (ROOT / "docs/vest-protocol.md").read_text(encoding="utf-8")
    rows = [map(bytes.fromhex, row) for row in re.findall(r"`([\dA-F ]+)` \| `([\dA-F ]+)` \| `([\dA-F ]+)`", manual)]
    assert crc_as_documented(b"123456789") == 0x29B1  # the catalogued check value
    host, vest = Encoder(), Encoder()
    for message, (body, crc, wire) in zip(EXAMPLE + ANSWERS, rows, strict=True):
        encoder = vest if message in ANSWERS else host
        assert crc_as_documented(body) == int.from_bytes(crc, "big")
        assert encoder.encode(message) == wire == frame_as_documented(body)


@settings(deadline=None, derandomize=True)
@given(st.lists(MESSAGES), st.integers(1, 40), BYTE)
def test_messages_arrive_however_the_stream_is_cut(messages, size, sequence):
    stream, decoder = Encoder(sequence).encode(*messages), Decoder()
    assert [found for at in range(0, len(stream), size) for found in decoder.feed(stream[at : at + size])] == messages
    assert (decoder.damaged, decoder.lost, decoder.unknown) == (0, 0, 0)


def test_no_frame_outgrows_a_bluetooth_write():
    assert len(Encoder().encode(Motors(0, (100,) * 12))) == 20
    with pytest.raises(ValueError, match="does not fit"):
        Encoder().encode(Motors(0, (100,) * 13))


@settings(deadline=None, derandomize=True)
@given(st.binary(max_size=300), MESSAGES)
def test_the_first_frame_after_any_noise_is_read(noise, message):
    decoder = Decoder()
    decoder.feed(noise)
    assert decoder.feed(Encoder().encode(message))[-1] == message


def test_any_flipped_bit_costs_only_its_own_frame():
    encoder = Encoder()
    before, frame, after = (encoder.encode(message) for message in EXAMPLE[2:])
    for bit in range(8, 8 * len(frame) - 8):
        spoilt = (int.from_bytes(frame, "big") ^ 1 << bit).to_bytes(len(frame), "big")
        decoder = Decoder()
        assert decoder.feed(before + spoilt + after) == [EXAMPLE[2], EXAMPLE[4]]
        assert decoder.damaged
        assert decoder.lost == 1


def test_a_frame_delivered_twice_strikes_once():
    assert Decoder().feed(2 * Encoder().encode(Impact(0, 20))) == [Impact(0, 20)]


def test_what_later_versions_add_is_passed_over_but_their_stop_is_obeyed():
    new_kind, new_version, longer, new_stop = [0x1F, 0, 7], [0x24, 1, 0, 30], [0x14, 2, 3, 20, 9], [0x20, 3]
    decoder = Decoder()
    stream = b"".join(map(frame_as_documented, (new_kind, new_version, longer, new_stop)))
    assert decoder.feed(stream) == [Impact(3, 20), Stop()]
    assert (decoder.unknown, decoder.damaged) == (2, 0)
