import json

import numpy as np
import pytest

from files.errors import InputError
from haptics.layout import find_layout, open_layout
from haptics.mixer import Cue
from haptics.preview import preview
from haptics.sensation import read_sensation

OPEN = open_layout()


def segment(start, end, dots, fade="NONE"):
    points = [{"index": index, "intensity": intensity} for index, intensity in dots]
    return {"startTime": start, "endTime": end, "playbackType": fade, "pointList": points}


def dots(*segments, connected=False):
    return {"mode": "DOT_MODE", "dotMode": {"dotConnected": connected, "feedback": segments}}


def path(*points, fade="NONE"):
    points = [dict(zip(("time", "x", "y", "intensity"), point, strict=True)) for point in points]
    return {"mode": "PATH_MODE", "pathMode": {"feedback": [{"playbackType": fade, "pointList": points}]}}


def effect(length, start=0, **modes):
    return {"startTime": start, "offsetTime": length, "modes": modes}


def pattern(*effects):
    return {"durationMillis": 0, "project": {"mediaFileDuration": 3, "tracks": [{"enable": True, "effects": effects}]}}


@pytest.fixture
def levels(tmp_path):
    def render(document, layout=OPEN, turn=0, name="mine.tact", encoding="utf-8"):
        (tmp_path / name).write_text(document if isinstance(document, str) else json.dumps(document), encoding)
        return np.array([output.motors for output in preview(Cue(read_sensation(tmp_path / name), turn), layout)])

    return render


@pytest.mark.parametrize(
    ("fade", "expected"),
    [
        ("NONE", [100] * 8),
        ("FADE_OUT", [100, 86, 73, 60, 46, 33, 20, 6]),
        ("FADE_IN", [0, 13, 26, 40, 53, 66, 80, 93]),
        ("FADE_IN_OUT", [0, 26, 53, 80, 93, 66, 40, 13]),
    ],
)
def test_a_dot_fades_through_its_segment(levels, fade, expected):
    frames = levels(pattern(effect(150, VestBack=dots(segment(0, 150, [(6, 1)], fade)))))
    assert frames[:, 26].tolist() == expected
    assert frames.sum() == sum(expected)


def test_connected_dots_blend_into_the_next_segment_whatever_their_fade(levels):
    mode = dots(segment(0, 100, []), segment(100, 200, [(3, 0.5)], "FADE_IN"), connected=True)
    assert levels(pattern(effect(200, VestFront=mode)))[:, 3].tolist() == [0, 10, 20, 30, 40, 50, 40, 30, 20, 10]


def test_effects_add_from_their_starts_and_are_cut_at_their_ends(levels):
    first = effect(60, VestFront=dots(segment(0, 900, [(0, 0.29), (1, 0.3), (1, 0.3)])))
    second = effect(60, start=40, VestFront=dots(segment(0, 60, [(0, 0.5), (1, 0.5)])))
    assert levels(pattern(first, second))[:, :2].T.tolist() == [[29, 29, 79, 50, 50], [60, 60, 100, 50, 50]]


def test_disabled_tracks_and_the_unchosen_mode_are_silent(levels):
    document = pattern(effect(20, VestFront=path((0, 1, 1, 1)) | dots(segment(0, 20, [(2, 1)]))))
    document["project"]["tracks"] += [{"enable": False, "effects": [effect(99, VestBack=path((0, 0, 0, 1)))]}]
    assert np.argwhere(levels(document)).tolist() == [[0, 2]]


def test_a_path_is_strongest_at_the_dot_that_it_is_passing(levels):
    frames = levels(pattern(effect(200, VestFront=path((0, 0, 0, 0.8), (60, 1, 0, 0.8), (140, 1, 1, 0.4)))))
    assert frames[:8].argmax(axis=1).tolist() == [0, 1, 2, 3, 7, 11, 15, 19]
    assert frames.sum(axis=1).tolist() == [80, 80, 80, 80, 70, 60, 50, 40, 0, 0]


def test_a_path_of_one_point_is_held_there_and_shared_with_near_dots(levels):
    frames = levels(pattern(effect(100, VestFront=path((0, 0.45, 0.5, 1)), VestBack=path((0, 0.333, 0, 1)))))
    assert (frames == frames[0]).all()
    assert frames[0, 9] > frames[0, 10] > 0
    assert (np.count_nonzero(frames[0, :20]), frames[0, 20:24].tolist()) == (3, [0, 100, 0, 0])


@pytest.mark.parametrize(("name", "encoding"), [("a.TACT", "utf-8-sig"), ("a.tact.txt", "utf-16"), ("a.json", "utf-8")])
def test_a_file_as_people_have_it_reads_like_a_clean_one(levels, name, encoding):
    clean = pattern(effect(40, VestFront=dots(segment(0, 40, [(5, 0.5)]))))
    found = {
        " Tracks ": [{"effects": [effect("40", VestFront=dots(segment("0", 40, [("5", "0.500")])), VestBack=None)]}]
    }
    assert np.array_equal(levels(found, name=name, encoding=encoding), levels(clean))


def test_stored_frames_are_played_only_where_there_are_no_effects(levels):
    stored = {"feedback": {"20": [{"position": "VestBack", "mode": "DOT_MODE", "values": list(range(20))}]}}
    assert levels(stored).tolist() == [[0] * 40, [0] * 20 + list(range(20))]
    assert levels(stored | pattern(effect(20, VestFront=path((0, 0, 0, 1))))).tolist() == [[100] + [0] * 39]


def test_a_pattern_turns_round_the_body_and_plays_on_a_smaller_vest(levels):
    document = pattern(effect(20, VestFront=dots(segment(0, 20, [(0, 0.3), (4, 0.6)]))))
    assert levels(document, turn=180)[0, [23, 27]].tolist() == [30, 60]
    assert levels(document, find_layout("tactsuit-x16")).tolist() == [[60] + [0] * 15]


@pytest.mark.parametrize(
    ("document", "complaint"),
    [
        ('{"project": {"tra', "not valid JSON"),
        ([], "must be an object"),
        ({}, "no effect for a vest"),
        ({"project": {"tracks": 3}}, '"tracks" must be a list'),
        (pattern(effect(20, ForearmL=dots())), "not a vest"),
        ({"layout": {"type": "Tactosy2"}, "tracks": [{"effects": [effect(20, VestFront=dots())]}]}, "not a vest"),
        (
            {
                "tracks": [{"enable": False, "effects": [effect(20, VestFront=dots())]}],
                "feedback": {"0": [{"position": "VestFront", "values": [100] * 20}]},
            },
            "enable its track",
        ),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param('{"tracks": [' + "{}," * 500_000 + "{}]}", "limit of 500,000", id="many objects"),
        (pattern(*[effect(600_000)] * 84), "limit of 50,000 s"),
        (pattern(effect(600_000, VestFront=dots(*[segment(0, 600_000, [])] * 83))), "limit of 50,000 s"),
        (
            pattern(effect(600_000, VestBack={"mode": "PATH_MODE", "pathMode": {"feedback": [{}] * 83}})),
            "limit of 50,000 s",
        ),
        ({"intervalMillis": 600_000, "feedback": {"0": [{"position": "VestBack"}] * 84}}, "limit of 50,000 s"),
        (pattern({"startTim": 100, "offsetTime": 20}), 'effects 1: unknown key "starttim". Did you mean "startTime"'),
        (pattern(effect(20), effect(-20)), 'effects 2: "offsetTime" must be 0 or more'),
        (pattern(effect(20, VestFront=dots(segment(0, 20, [(0, -1)])))), '"intensity" must be 0 or more'),
        (pattern(effect(1e8, VestFront=dots())), "the limit is 600"),
        (pattern(effect("NaN", VestFront=dots())), 'effects 1: "offsetTime" must be a number'),
        (pattern(effect(20, VestFront=dots(segment(0, 20, [(20, 1)])))), 'pointList 1: "index" must be'),
        (pattern(effect(20, VestFront=dots(segment(0, 20, [], "WOBBLE")))), '"playbackType" must be'),
    ],
)
def test_a_bad_pattern_is_refused_with_its_file_and_item(levels, document, complaint):
    with pytest.raises(InputError, match=rf"mine\.tact.*{complaint}"):
        levels(document)
