"""Who hears whom, and what comes of speech on its way."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

from files.errors import InputError
from net.voice.opus import FRAME_SAMPLES, Decoder, loudness
from net.voice.packets import FRAME, MOST_BYTES
from net.voice.playout import Playout
from net.voice.record import VOICES, RecordedVoices, VoiceRecorder
from net.voice.rules import heard_as
from sim.ship.walls import Place
from sim.snapshot import Avatar, PersonState
from tests.rigs.talk import packets, pitch, spoken, tone
from training.recording.journal import JournalWriter

RADIO = (("radio", 1),)
CAST = {
    "searcher": Avatar(Place(0, 0, 0, 0), 0, equipment=RADIO),
    "passenger": Avatar(Place(0, 2, 0, 0), 0),
    "far guide": Avatar(Place(1, 60, 0, 0), 0, equipment=RADIO),
    "far passenger": Avatar(Place(1, 61, 0, 0), 0),
    "officer": Avatar(Place(2, 0, 0, 9), 0, equipment=(*RADIO, ("public-address", 1))),
    "red": Avatar(Place(1, 90, 0, 0), 0, equipment=RADIO, team="red"),
    "dead": Avatar(Place(1, 200, 0, 0), 0, PersonState.DEAD),
    "absent": Avatar(Place(0, 1, 0, 0), 0, PersonState.ABSENT, equipment=RADIO),
}
NUMBERS = {name: number for number, name in enumerate(CAST)} | {"instructor": None}
ALL = set(NUMBERS) - {"absent"}


@pytest.mark.parametrize(
    ("speaker", "channel", "dead", "on_channel", "by_ear"),
    [
        ("searcher", "nearby", (), set(), {"passenger", "instructor"}),
        ("searcher", "radio-2", (), {"far guide", "officer", "instructor"}, {"passenger"}),
        ("searcher", "radio-2", (1,), {"officer", "instructor"}, {"passenger"}),
        ("searcher", "radio-2", (0,), set(), {"passenger", "instructor"}),
        ("red", "radio-1", (), {"instructor"}, set()),
        ("instructor", "radio-1", (2,), {"searcher", "far guide", "red"}, set()),
        ("instructor", "public-address", (0, 1, 2), ALL - {"instructor"}, set()),
        ("officer", "public-address", (), ALL - {"officer"}, set()),
        ("searcher", "public-address", (), set(), set()),
        ("passenger", "radio-1", (), set(), set()),
        ("searcher", "radio-9", (), set(), set()),
        ("dead", "nearby", (), set(), set()),
        ("absent", "radio-1", (), set(), set()),
    ],
)
def test_speech_reaches_only_those_with_the_means_to_hear_it(speaker, channel, dead, on_channel, by_ear):
    snapshot = SimpleNamespace(avatars=tuple(CAST.values()), radio_dead=dead)
    ways = {name: heard_as(snapshot, NUMBERS[speaker], NUMBERS[name], channel) for name in NUMBERS.keys() - {speaker}}
    expected = dict.fromkeys(on_channel, channel) | dict.fromkeys(by_ear, "nearby")
    assert {name: way for name, way in ways.items() if way} == expected


def test_a_sound_keeps_its_pitch_and_level_and_noise_fits_a_packet():
    decoder = Decoder()
    samples = np.concatenate([decoder.decode(said.opus) for said in packets(tone(0.5, 440))][5:])
    assert pitch(samples) == pytest.approx(440, abs=5)
    assert loudness(samples) == pytest.approx(0.2 / 2**0.5, rel=0.2)
    noise = np.random.default_rng(1).uniform(-1, 1, (100, FRAME_SAMPLES)).astype(np.float32)
    noise[::3] = 0
    assert max(len(said.opus) for said in packets(noise)) <= MOST_BYTES


def test_any_bytes_decode_to_one_frame_and_spoil_nothing_that_follows():
    decoder, chance = Decoder(), random.Random(1)
    for _ in range(500):
        frame = decoder.decode(chance.randbytes(chance.randrange(MOST_BYTES)))
        assert frame.shape == (FRAME_SAMPLES,)
        assert np.abs(frame).max() <= 1
    assert pitch([decoder.decode(said.opus) for said in packets(tone(0.5))][-1]) == 1000


def play(arrivals, seconds):
    """Gives the frames, the moments at which the sound broke off and began again, and when it ended."""
    playout, frames, breaks, arrivals = Playout(), [], [], list(arrivals)
    for now in np.arange(0, seconds, 1 / 60):
        while arrivals and arrivals[0][0] <= now:
            playout.add(arrivals.pop(0)[1], now)
        dry = playout.until < now
        if (taken := playout.take(now, 0.08)) and dry and frames:
            breaks.append(now)
        frames += taken
    return frames, breaks, playout.until


@pytest.mark.parametrize(("jitter", "settled_by"), [(0.03, 0.0), (0.1, 2.0)])
def test_jitter_breaks_no_speech_once_the_delay_has_grown_to_fit_it(jitter, settled_by):
    chance, sent = random.Random(2), packets(tone(6))
    frames, breaks, end = play([(s.sequence * FRAME + 0.1 + chance.uniform(-jitter, jitter), s) for s in sent], 7)
    assert len(frames) == len(sent)
    assert not [moment for moment in breaks if moment > settled_by]
    assert end < 6.25 + 2 * jitter


def test_lost_packets_are_filled_with_the_sound_that_went_before():
    sent = packets(tone(1, 250))
    frames, breaks, _ = play([(said.sequence * FRAME, said) for said in sent if said.sequence not in (20, 21)], 2)
    assert (len(frames), breaks) == (len(sent), [])
    assert pitch(frames[20]) == 250
    assert loudness(frames[20]) > 0.05


def test_no_word_is_lost_in_a_stall_and_the_pauses_make_up_for_it():
    sent = packets(np.concatenate([tone(0.5), tone(0.5, level=0)] * 8))
    frames, _, end = play(
        [(3.0 if 1 < said.sequence * FRAME < 3 else said.sequence * FRAME, said) for said in sent], 11
    )
    assert sum(loudness(frame) > 0.07 for frame in frames) >= 8 * 25
    assert end < 8.5


def record(folder, *speech):
    with VoiceRecorder(folder) as recorder:
        for heard in speech:
            recorder.add(heard, 5 + heard.said.sequence * FRAME)
    return recorder


def test_only_those_who_consent_are_recorded(tmp_path):
    record(tmp_path, *spoken(0.2))
    assert list(tmp_path.iterdir()) == []
    assert RecordedVoices(tmp_path).speech == []
    agreed = spoken(0.2, "radio-1", consent=True)
    record(tmp_path, *spoken(0.2), *agreed)
    voices = RecordedVoices(tmp_path)
    assert [voices.up_to(time) for time in (4.9, 5.09, 5.5, 4.0, 6.0)] == [[], agreed[:5], agreed[5:], [], []]


def test_a_record_that_was_cut_off_opens_and_a_newer_one_is_explained(tmp_path):
    record(tmp_path, *spoken(0.2, consent=True))
    with (tmp_path / VOICES).open("ab") as file:
        file.write(b"SAID and half a record")
    assert len(RecordedVoices(tmp_path).speech) == 10
    (tmp_path / VOICES).unlink()
    journal = JournalWriter(tmp_path / VOICES)
    journal.add(b"VERS", 0, 2)
    journal.flush(durably=False)
    journal.close()
    with pytest.raises(InputError, match=r"voices\.bin: format 2 is newer"):
        RecordedVoices(tmp_path)


def test_a_record_that_cannot_be_written_says_so(tmp_path):
    assert "cannot be written" in record(tmp_path / "gone", *spoken(0.1, consent=True)).trouble


def test_too_much_speech_is_refused_before_any_of_it_is_read(tmp_path):
    journal = JournalWriter(tmp_path / VOICES)
    for _ in range(3):
        journal.add(b"SAID", 0, [None] * 700_000)
    journal.flush(durably=False)
    journal.close()
    with pytest.raises(InputError, match="holds over 2,000,000 packets"):
        RecordedVoices(tmp_path)
