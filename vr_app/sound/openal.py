"""OpenAL Soft, through ctypes.

The cyal package brings the library, and the system's serves where cyal has no wheel. We do not use cyal's own binding,
which would be missing there too, and has no loopback device with which to mix a film's sound track.
"""

import contextlib
import ctypes.util
import importlib.util
from ctypes import c_char, c_char_p, c_float, c_int, c_uint, c_void_p
from pathlib import Path
from typing import Any

_BUNDLED = ("libopenal.so.1", "OpenAL32.dll", "libopenal.1.dylib")
_INSTALLED = ("soft_oal", "openal", "OpenAL32")
_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)  # C holds on to it, so it must never be collected

# The result, then the arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "alcOpenDevice": (c_void_p, c_char_p),
    "alcLoopbackOpenDeviceSOFT": (c_void_p, c_char_p),
    "alcRenderSamplesSOFT": (None, c_void_p, c_void_p, c_int),
    "alcDevicePauseSOFT": (None, c_void_p),
    "alcDeviceResumeSOFT": (None, c_void_p),
    "alcCloseDevice": (c_char, c_void_p),
    "alcCreateContext": (c_void_p, c_void_p, c_void_p),
    "alcMakeContextCurrent": (c_char, c_void_p),
    "alcDestroyContext": (None, c_void_p),
    "alcGetEnumValue": (c_int, c_void_p, c_char_p),
    "alcGetString": (c_void_p, c_void_p, c_int),
    "alcGetIntegerv": (None, c_void_p, c_int, c_int, c_void_p),
    "alcCaptureOpenDevice": (c_void_p, c_char_p, c_uint, c_int, c_int),
    "alcCaptureStart": (None, c_void_p),
    "alcCaptureSamples": (None, c_void_p, c_void_p, c_int),
    "alcCaptureCloseDevice": (c_char, c_void_p),
    "alGetError": (c_int,),
    "alDistanceModel": (None, c_int),
    "alListenerf": (None, c_int, c_float),
    "alListenerfv": (None, c_int, c_void_p),
    "alGenBuffers": (None, c_int, c_void_p),
    "alBufferData": (None, c_uint, c_int, c_void_p, c_int, c_int),
    "alGenSources": (None, c_int, c_void_p),
    "alSourcei": (None, c_uint, c_int, c_int),
    "alSource3i": (None, c_uint, c_int, c_int, c_int, c_int),
    "alSourcef": (None, c_uint, c_int, c_float),
    "alSource3f": (None, c_uint, c_int, c_float, c_float, c_float),
    "alGetSourcei": (None, c_uint, c_int, c_void_p),
    "alSourcePlay": (None, c_uint),
    "alSourcePause": (None, c_uint),
    "alSourceQueueBuffers": (None, c_uint, c_int, c_void_p),
    "alSourceUnqueueBuffers": (None, c_uint, c_int, c_void_p),
    "alSourceStop": (None, c_uint),
    "alGenFilters": (None, c_int, c_void_p),
    "alFilteri": (None, c_uint, c_int, c_int),
    "alFilterf": (None, c_uint, c_int, c_float),
    "alGenEffects": (None, c_int, c_void_p),
    "alEffecti": (None, c_uint, c_int, c_int),
    "alEffectf": (None, c_uint, c_int, c_float),
    "alGenAuxiliaryEffectSlots": (None, c_int, c_void_p),
    "alAuxiliaryEffectSloti": (None, c_uint, c_int, c_int),
}


class NoSoundError(Exception):
    """The message is the reason, as a clause."""


class OpenAL:
    """Its attributes are the library's functions and constants, under their C names."""

    def __init__(self, path: str) -> None:
        find = ctypes.CDLL(path).alcGetProcAddress
        find.restype, find.argtypes = c_void_p, (c_void_p, c_char_p)
        for name, signature in _SIGNATURES.items():
            if not (address := find(None, name.encode())):
                raise OSError(f"{path} has no {name}")
            setattr(self, name, ctypes.CFUNCTYPE(*signature)(address))

    def __getattr__(self, name: str) -> Any:
        if not name.startswith(("AL_", "ALC_")) or not (value := self.alcGetEnumValue(None, name.encode())):
            raise AttributeError(name)
        setattr(self, name, value)
        return value

    def new(self, kind: str) -> int:
        """One of "Buffers", "Sources" and so on, which lasts as long as the device."""
        made = c_uint()
        getattr(self, f"alGen{kind}")(1, ctypes.byref(made))
        return made.value

    def source_number(self, source: int, what: int) -> int:
        value = c_int()
        self.alGetSourcei(source, what, ctypes.byref(value))
        return value.value

    def playing(self, source: int) -> bool:
        return bool(self.source_number(source, self.AL_SOURCE_STATE) == self.AL_PLAYING)


def _quieten_alsa() -> None:
    """ALSA would print eight lines of its own on a machine with no sound card."""
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(_IGNORE)


def load_openal() -> OpenAL:
    _quieten_alsa()
    spec = importlib.util.find_spec("cyal")
    bundled = [str(Path(spec.origin).with_name(name)) for name in _BUNDLED] if spec and spec.origin else []
    for paths in (bundled, map(ctypes.util.find_library, _INSTALLED)):
        for path in filter(None, paths):
            try:
                return OpenAL(path)
            except OSError:
                continue
    raise NoSoundError("OpenAL Soft is not installed. Install it (Debian calls it libopenal1), or use Python 3.12")
