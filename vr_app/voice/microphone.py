"""Where speech comes from: a capture device through OpenAL, or a sound file."""

import contextlib
import ctypes
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import numpy as np

from files.errors import InputError
from files.toml import Names
from net.voice.opus import FRAME_SAMPLES, RATE, Samples
from net.voice.packets import FRAME
from vr_app.sound.openal import NoSoundError, OpenAL, load_openal

Microphone = Callable[[], list[Samples]]  # gives the whole frames that have come since the last call

_FILE_KINDS = ".wav", ".flac", ".ogg", ".opus", ".mp3"
_LONGEST_FILE = 600  # s


def choose_microphone(wish: str) -> contextlib.AbstractContextManager[Microphone]:
    """Takes "auto", "off", a device's name or a file. Entering it raises NoSoundError if the device will not open."""
    if wish.lower() == "off":
        return contextlib.nullcontext(list)
    if wish.lower() == "auto":
        return _capturing(None)
    if (path := Path(wish).expanduser()).suffix.lower() in _FILE_KINDS:
        return _playing(read_speech(path))
    try:
        devices = _devices(load_openal())
    except NoSoundError as reason:
        raise InputError(f"--microphone: {reason}.") from reason
    names = Names("microphone", devices)
    if (index := names.find(wish)) is None:
        raise InputError(f"--microphone: {names.complain(wish)} It also takes auto, off or a WAV file.")
    return _capturing(devices[index])


def read_speech(path: Path) -> Samples:
    """(frames, FRAME_SAMPLES), whatever the file's rate and channels."""
    resampler, parts, count = av.AudioResampler("flt", "mono", RATE), list[av.AudioFrame](), 0
    try:
        with path.open("rb") as file, av.open(file, "r") as container:
            for frame in container.decode(audio=0):
                parts += resampler.resample(frame)
                if (count := count + frame.samples) > _LONGEST_FILE * frame.sample_rate:
                    raise InputError(f"{path}: is longer than {_LONGEST_FILE} s. Give --microphone a shorter file.")
            parts += resampler.resample(None)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise InputError(f"{path}: holds no sound that can be read. Give --microphone a WAV file.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Give --microphone a WAV file.") from error
    if not parts:
        raise InputError(f"{path}: is empty. Give --microphone a file with speech in it.")
    samples = np.nan_to_num(np.concatenate([part.to_ndarray().ravel() for part in parts], dtype=np.float32)).clip(-1, 1)
    return np.pad(samples, (0, -len(samples) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)


@contextlib.contextmanager
def _playing(frames: Samples) -> Iterator[Microphone]:
    """Once, in real time, and then silence."""
    began, given, silence = time.monotonic(), 0, np.zeros(FRAME_SAMPLES, np.float32)

    def read() -> list[Samples]:
        nonlocal given
        first, given = given, int((time.monotonic() - began) / FRAME)
        return [frames[number] if number < len(frames) else silence for number in range(first, given)]

    yield read


@contextlib.contextmanager
def _capturing(name: str | None) -> Iterator[Microphone]:
    al = load_openal()
    if not (device := al.alcCaptureOpenDevice(name.encode() if name else None, RATE, al.AL_FORMAT_MONO16, RATE)):
        fault = f'"{name}" would not open' if name else "this computer has none"
        raise NoSoundError(f"{fault}, or the privacy settings keep programs from it")

    def number(what: int) -> int:
        al.alcGetIntegerv(device, what, 1, ctypes.byref(value := ctypes.c_int()))
        return value.value

    def read() -> list[Samples]:
        if not number(al.ALC_CONNECTED):
            raise NoSoundError("it was unplugged")
        count = min(number(al.ALC_CAPTURE_SAMPLES), RATE)  # some of ALSA's plugins claim to have no end of them
        frames = np.zeros((count // FRAME_SAMPLES, FRAME_SAMPLES), np.int16)
        if frames.size:
            al.alcCaptureSamples(device, frames.ctypes.data, frames.size)
        return list(frames.astype(np.float32) / 2**15)

    try:
        al.alcCaptureStart(device)
        yield read
    finally:
        al.alcCaptureCloseDevice(device)


def _devices(al: OpenAL) -> list[str]:
    """OpenAL gives them end to end, with an empty one last."""
    names, address = [], al.alcGetString(None, al.ALC_CAPTURE_DEVICE_SPECIFIER)
    while address and (name := ctypes.string_at(address)):
        names.append(name.decode(errors="replace"))
        address += len(name) + 1
    return names
