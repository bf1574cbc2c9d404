"""The portable logic, compiled for this computer with the address and undefined-behaviour sanitizers."""

import random
import subprocess
from pathlib import Path

from haptics.protocol import Decoder, Encoder, Fault, Hello, Impact, Motors, Ping, Stop, Thermal, TripTest
from tests.haptics.frames import frame_as_documented, spoilt_frame
from tests.rigs.avr import FIRMWARE
from tests.rigs.patience import require
from tests.rigs.vest_end import WELCOME, WELL

FLAGS = ["-O1", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def run_natively(name, folder, *arguments, fed=b""):
    require("gcc")
    core, program = FIRMWARE / "core", folder / name
    sources = [*core.glob("*.c"), Path(__file__).with_name(f"{name}.c")]
    subprocess.run(["gcc", *FLAGS, "-I", core, *sources, "-o", program, "-lm"], check=True)
    # The logic allocates nothing, and the search for leaks cannot run in some containers.
    options = {"ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.check_output([program, *arguments], input=fed, env=options).decode()


def test_no_noise_or_random_frame_breaks_a_limit(tmp_path):
    answers, pulses, ms_driven, ms_latched, ms_silent = map(int, run_natively("abuse", tmp_path, "1").split())
    assert min(answers, pulses, ms_driven, ms_latched, ms_silent) > 1000


def test_the_firmware_and_the_host_read_a_spoilt_stream_alike(tmp_path):
    chance, encoder, host = random.Random(1), Encoder(), Decoder()
    messages = Stop(), Hello(1, 40, 4, 6), Motors(0, (0, 9) * 6), Thermal(0, (40, None)), Impact(2, 30), Ping(0)
    frames = map(encoder.encode, chance.choices((*messages, TripTest(1, 30), WELCOME, WELL), k=10_000))
    stream = b"".join(spoilt_frame(frame, chance) for frame in frames)
    *lines, counts = run_natively("frames", tmp_path, fed=stream).splitlines()
    bodies = ([head, row % 256, *payload] for row, (head, *payload) in enumerate(map(bytes.fromhex, lines)))
    taken = host.feed(stream)
    assert Decoder().feed(b"".join(map(frame_as_documented, bodies))) == taken
    assert (len(lines), counts) == (len(taken) + host.unknown, f"{host.lost % 256} {host.damaged % 256}")
    assert min(len(taken), host.unknown, host.damaged) > 1000


def test_sound_plates_stay_in_range_and_a_failing_sensor_does_no_harm(tmp_path):
    trials = {"sound": [], "failing": []}
    for name, *figures in map(str.split, run_natively("plates", tmp_path).splitlines()):
        trials[name].append([float(figure) for figure in figures])

    faults, coldest, hottest, fastest = zip(*trials["sound"], strict=True)
    assert not any(faults)
    assert 19.5 < min(coldest) < max(hottest) < 40.5
    assert max(fastest) < 2.5

    faults, coldest, hottest, _ = zip(*trials["failing"], strict=True)
    assert 15 < min(coldest) < max(hottest) < 43
    assert {fault for fault, peak in zip(faults, hottest, strict=True) if peak > 40} == {Fault.UNRESPONSIVE_SENSOR}
