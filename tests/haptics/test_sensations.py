import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from files.errors import InputError
from haptics.body import Actuators, Region
from haptics.layout import open_layout, read_layout
from haptics.mixer import Cue, Mixer
from haptics.preview import preview
from haptics.sensation import find_sensation, read_sensation, shipped_sensations

OPEN = open_layout()


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return tmp_path / "mine.toml"

    return write


def test_a_point_between_two_motors_is_the_tactile_brush_phantom():
    shares = OPEN.motors.shares(Region.point(67.5 - 45 / 4, 1.0))
    assert shares[:2] == pytest.approx([0.866, 0.5], abs=1e-3)
    assert not shares[2:].any()


@settings(deadline=None, derandomize=True)
@given(st.floats(-720, 720), st.floats(0, 1))
def test_a_point_is_as_strong_anywhere_on_any_vest(around, height):
    for motors in (OPEN.motors, Actuators([[10, 0.2], [100, 0.9], [-60, 0.5]]), Actuators([[0, 0.5]])):
        assert np.sum(motors.shares(Region.point(around, height)) ** 2) == pytest.approx(1)


@pytest.mark.parametrize(
    ("around", "height", "channels"),
    [(67.5, 1, [0]), (-67.5, 0, [19]), (112.5, 1, [20]), (-112.5, 0, [39]), ([150, 210], 1, [21, 22])],
)
def test_column_0_is_the_wearers_left_on_both_panels(written, around, height, channels):
    sensation = read_sensation(written(f"[[vibration]]\nduration = 0.1\naround = {around}\nheight = {height}"))
    assert [
        channel for channel, level in enumerate(preview(Cue(sensation), OPEN)[0].motors) if level == 100
    ] == channels


def test_levels_are_passed_through_evenly_and_end_on_time(written):
    text = "duration = 0.32\n[[vibration]]\nstart = 0.2\nduration = 0.1\nlevel = [1, 0]"
    levels = [output.motors[7] for output in preview(Cue(read_sensation(written(text))), OPEN)]
    assert levels == [0] * 10 + [100, 80, 60, 40, 20, 0]


@pytest.mark.parametrize("name", shipped_sensations())
def test_every_shipped_sensation_is_felt(name):
    outputs = preview(Cue(find_sensation(name)), OPEN)
    assert any(max(output.motors) > 30 or 40 in map(round, filter(None, output.setpoints)) for output in outputs)


def test_a_vest_without_heat_or_impact_vibrates_in_their_place(written):
    layout = read_layout(written("[motors]\nplaces = [[0, 0.5], [180, 0.5]]"))
    bump, heat = (preview(Cue(find_sensation(name)), layout)[0] for name in ("bump", "radiant-heat"))
    assert (bump.motors[0], bump.pulses, heat.motors, heat.setpoints) == (100, (), (25, 0), ())


def test_a_file_as_typed_on_windows_reads_like_a_clean_one(written):
    clean = read_sensation(written("[[heat]]\nduration = 2\nlevel = -0.5\n"))
    assert read_sensation(written('Description = ""\r\n[Heat]\r\nDuration = "2"\r\nLevel = "-0.5"', "utf-16")) == clean


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "nothing to feel"),
        ("format = 2", "Upgrade"),
        ("[[vibration]]\nduration = 1\nlevel = 80", 'vibration 1: "level" must be from 0 to 1'),
        ("[[vibration]]\nduration = 1\nlevel = []", "empty list"),
        ("[[heat]]\nduration = 1\nlevel = nan", "must be from -1 to 1"),
        ("[[heat]]\nduration = 500", "lasts 500 seconds"),
        ("[[heat]]\nduration = 1\narond = 3", 'Did you mean "around"'),
        ("[[impact]]\nlevel = 1", '"around" is missing'),
        ("[[heat]]\nduration = 1\ntimes = 2", '"every" is missing'),
        ("[[motion]]\nduration = 1\npath = [[0, 0]]", "two or more places"),
        ("[[motion]]\nduration = 0.1\npath = [[0, 0], [0, 1]]", "separate taps.*0.14 or more"),
        ('priority = "high"\n[[heat]]\nduration = 1', "background, normal, urgent"),
        ("duration = 1\n[[heat]]\nduration = 2", "last part ends at 2"),
    ],
)
def test_a_bad_sensation_is_refused_with_its_file_and_mend(written, text, complaint):
    with pytest.raises(InputError, match=rf"mine\.toml.*{complaint}"):
        read_sensation(written(text))


@pytest.mark.parametrize(("place", "organ"), [([30, 0.7], "heart"), ([-5, 0.95], "sternum"), ([-175, 0.1], "spine")])
def test_no_layout_may_strike_a_vital_place(written, place, organ):
    with pytest.raises(InputError, match=f"solenoid 1 lies over the {organ}"):
        read_layout(written(f"[solenoids]\nplaces = [[90, 0.5], {place}]"))


def test_a_motion_has_the_tactile_brushs_onsets(written):
    text = "[[motion]]\nduration = 0.2586\npath = [[67.5, 1], [22.5, 1], [-22.5, 1]]\nlevel = [0.2, 0.6]"
    sensation = read_sensation(written(text))
    timing = [(stroke.start, stroke.duration) for stroke in sensation.vibration]
    assert np.allclose(timing, [(0, 0.1), (0.0793, 0.1), (0.1586, 0.1)])
    assert [output.motors[:3] for output in preview(Cue(sensation), OPEN)[::4]] == [
        (20, 0, 0),
        (20, 40, 0),
        (0, 40, 60),
        (0, 0, 60),
    ]


def mixed(written, *texts):
    mixer = Mixer(OPEN)
    for text in texts:
        mixer.play(Cue(read_sensation(written(text))), 0)
    return mixer


def test_an_urgent_cue_turns_the_rest_down_only_while_it_vibrates(written):
    urgent = 'priority = "urgent"\n[[vibration]]\nduration = 0.1\naround = 67.5\nheight = 1\nlevel = 0.5'
    mixer = mixed(written, urgent, *["[[vibration]]\nduration = 1\nlevel = 0.4"] * 2)
    assert np.allclose([mixer.mix(time).vibration[:2] for time in (0, 0.5, 1)], [(0.5, 0.24), (0.8, 0.8), (0, 0)])


def test_a_higher_priority_has_its_thermal_cells_to_itself(written):
    cold = 'priority = "background"\n[[heat]]\nduration = 1\nlevel = -1'
    assert mixed(written, "[[heat]]\nduration = 1\naround = 45", cold).mix(0).heat.tolist() == [1, -1, -1, -1]


def test_a_flood_of_cues_does_not_push_out_an_urgent_one(written):
    urgent = 'priority = "urgent"\n[[vibration]]\nduration = 1'
    assert mixed(written, urgent, *["[[impact]]\naround = 0"] * 40).mix(0).vibration.all()


@pytest.mark.parametrize(("name", "columns"), [("hand-left-shoulder", {0, 1}), ("hand-right-shoulder", {2, 3})])
def test_a_hand_is_felt_on_its_own_shoulder(name, columns):
    motors = np.flatnonzero(np.any([output.motors for output in preview(Cue(find_sensation(name)), OPEN)], axis=0))
    assert (set(motors % 4), set(motors % 20 // 4)) == (columns, {0, 1})
