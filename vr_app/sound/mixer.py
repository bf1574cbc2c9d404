"""Plays voices round the head with OpenAL Soft, which does the HRTF, the filters, the reverberation and the limiter."""

import contextlib
import ctypes
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vr_app.sound.clips import clip
from vr_app.sound.openal import NoSoundError, OpenAL, load_openal
from vr_app.sound.streams import Stream
from vr_app.sound.synthesis import RATE, loudness
from vr_app.sound.voice import INAUDIBLE, Mix, Speech, Voice

OUTPUT_RATE = 48_000

_MOST_HELD, _MOST_STRUCK = 20, 12
_EASING = 0.12  # s in which a held voice goes most of the way to a new level
_MOST_MUFFLE = 50.0  # dB
_MOST_GAIN = 16.0  # a crackle has peaks far above its loudness
_ECHO_GAIN = 0.16


@dataclass
class _Channel:
    source: int
    voice: Voice
    shaped: tuple[float, ...] = ()  # as OpenAL last heard of it


class Mixer:
    def __init__(self, al: OpenAL, device: int) -> None:
        self._al, self._device = al, device
        self._buffers: dict[str, tuple[int, float]] = {}  # each with its loudness
        self._held: dict[str, _Channel] = {}
        self._struck: list[_Channel] = []
        self._free = [al.new("Sources") for _ in range(_MOST_HELD + _MOST_STRUCK)]
        self._filter, self._echo, self._room = map(al.new, ("Filters", "Effects", "AuxiliaryEffectSlots"))
        self._reverberation = math.nan
        self._paused = False
        self._frozen: list[int] | None = None  # the sources that wait while only speech goes on
        self._streams: dict[str, Stream] = {}
        self._idle_streams: list[Stream] = []
        self._chance = random.Random(0)
        al.alDistanceModel(0)  # the soundscape knows how far a sound has come, round corners
        al.alFilteri(self._filter, al.AL_FILTER_TYPE, al.AL_FILTER_LOWPASS)
        al.alEffecti(self._echo, al.AL_EFFECT_TYPE, al.AL_EFFECT_REVERB)

    def face(self, axes: NDArray[np.float64], volume: float) -> None:
        al = self._al
        al.alListenerfv(al.AL_ORIENTATION, (ctypes.c_float * 6)(*(-axes[:, 2]).tolist(), *axes[:, 1].tolist()))
        al.alListenerf(al.AL_GAIN, volume**2)  # the ear hears the square as even steps

    def pause(self, paused: bool) -> None:
        if paused != self._paused:
            self._paused = paused
            (self._al.alcDevicePauseSOFT if paused else self._al.alcDeviceResumeSOFT)(self._device)

    def freeze(self, frozen: bool) -> None:
        """A pause through which people can still talk."""
        if frozen and self._frozen is None:
            sources = (channel.source for channel in (*self._held.values(), *self._struck))
            self._frozen = list(filter(self._al.playing, sources))
            for source in self._frozen:
                self._al.alSourcePause(source)
        elif not frozen and self._frozen is not None:
            for source in self._frozen:
                self._al.alSourcePlay(source)
            self._frozen = None

    def speak(self, speech: dict[str, Speech]) -> None:
        self._idle_streams += [self._streams.pop(name) for name in self._streams.keys() - speech.keys()]
        for name, (voice, frames, level) in speech.items():
            if name not in self._streams:
                self._streams[name] = self._idle_streams.pop() if self._idle_streams else Stream(self._al)
                self._al.alSourcef(self._streams[name].source, self._al.AL_MAX_GAIN, _MOST_GAIN)
            if frames:
                self._place(self._streams[name].source, voice, level)
                self._streams[name].add(frames, OUTPUT_RATE)

    def play(self, mix: Mix, seconds: float) -> None:
        """`seconds` have passed since the last mix. The loudest voices play, if there are too many."""
        self._reverberate(mix.reverberation)
        self._hold(mix.held, 1 - math.exp(-seconds / _EASING))
        for channel in [channel for channel in self._struck if not self._al.playing(channel.source)]:
            self._struck.remove(channel)
            self._stop(channel)
        for voice in (voice for voice in mix.struck if voice.level > INAUDIBLE):
            if len(self._struck) == _MOST_STRUCK:
                faintest = min(self._struck, key=lambda channel: channel.voice.level)
                if faintest.voice.level > voice.level:
                    continue
                self._struck.remove(faintest)
                self._stop(faintest)
            self._struck.append(self._start(voice._replace(loops=False)))
        if error := self._al.alGetError():
            raise NoSoundError(f"OpenAL reported error {error:#x}")

    def render(self, count: int) -> NDArray[np.float32]:
        """The next samples of a loopback mixer, (count, 2): left and right."""
        samples = np.zeros((count, 2), np.float32)
        self._al.alcRenderSamplesSOFT(self._device, samples.ctypes.data, count)
        return samples

    def _hold(self, voices: dict[str, Voice], ease: float) -> None:
        fading = {
            name: channel.voice._replace(level=INAUDIBLE - 10)
            for name, channel in self._held.items()
            if not channel.voice.from_start
        }
        eased = {}
        for name, voice in (fading | voices).items():
            if name in self._held:
                was = self._held[name].voice
                level, muffle = _between(was.level, voice.level, ease), _between(was.muffle, voice.muffle, ease)
                eased[name] = voice._replace(level=level, muffle=muffle)
            else:
                eased[name] = voice
        audible = (name for name, voice in eased.items() if voice.level > INAUDIBLE)
        kept = sorted(audible, key=lambda name: -eased[name].level)[:_MOST_HELD]
        for name in [name for name in self._held if name not in kept]:
            self._stop(self._held.pop(name))
        for name in kept:
            if channel := self._held.get(name):
                channel.voice = eased[name]
                self._shape(channel)
            else:
                self._held[name] = self._start(eased[name])

    def _start(self, voice: Voice) -> _Channel:
        al, channel = self._al, _Channel(self._free.pop(0), voice)
        al.alSourcei(channel.source, al.AL_BUFFER, self._buffer(voice.clip)[0])
        al.alSourcei(channel.source, al.AL_LOOPING, voice.loops)
        al.alSourcef(channel.source, al.AL_MAX_GAIN, _MOST_GAIN)
        if voice.loops and not voice.from_start:
            al.alSourcei(channel.source, al.AL_SAMPLE_OFFSET, self._chance.randrange(len(clip(voice.clip))))
        self._shape(channel)
        al.alSourcePlay(channel.source)
        return channel

    def _stop(self, channel: _Channel) -> None:
        self._al.alSourceStop(channel.source)
        self._free.append(channel.source)

    def _shape(self, channel: _Channel) -> None:
        voice = channel.voice
        shape = round(voice.level, 1), round(voice.muffle, 1), voice.radius, voice.pitch, *voice.towards
        if shape != channel.shaped:
            channel.shaped = shape
            self._place(channel.source, voice, self._buffer(voice.clip)[1])

    def _place(self, source: int, voice: Voice, own_loudness: float) -> None:
        al = self._al
        al.alSourcef(source, al.AL_GAIN, 10 ** (voice.level / 20) / own_loudness)
        al.alSourcef(source, al.AL_PITCH, voice.pitch)
        al.alSourcef(source, al.AL_SOURCE_RADIUS, voice.radius)
        al.alSource3f(source, al.AL_POSITION, *voice.towards)
        # A source takes a copy of the filter, so one serves all.
        al.alFilterf(self._filter, al.AL_LOWPASS_GAINHF, 10 ** (-min(voice.muffle, _MOST_MUFFLE) / 20))
        al.alSourcei(source, al.AL_DIRECT_FILTER, self._filter)
        al.alSource3i(source, al.AL_AUXILIARY_SEND_FILTER, self._room, 0, self._filter)

    def _buffer(self, name: str) -> tuple[int, float]:
        if name not in self._buffers:
            al, samples = self._al, clip(name)
            self._buffers[name] = (buffer := al.new("Buffers")), loudness(samples.astype(np.float64))
            al.alBufferData(buffer, al.AL_FORMAT_MONO_FLOAT32, samples.ctypes.data, samples.nbytes, RATE)
        return self._buffers[name]

    def _reverberate(self, seconds: float) -> None:
        if seconds != self._reverberation:
            al, self._reverberation = self._al, seconds
            al.alEffectf(self._echo, al.AL_REVERB_DECAY_TIME, max(seconds, 0.1))
            al.alEffectf(self._echo, al.AL_REVERB_GAIN, _ECHO_GAIN * min(2 * seconds, 1.5))
            al.alAuxiliaryEffectSloti(self._room, al.AL_EFFECTSLOT_EFFECT, self._echo)


def _between(start: float, end: float, part: float) -> float:
    return start + (end - start) * part


@contextlib.contextmanager
def open_mixer(*, loopback: bool = False) -> Iterator[Mixer]:
    """On the system's sound device; or with `loopback` on none, for `Mixer.render`. One may be open at a time."""
    al = load_openal()
    wishes = [al.ALC_HRTF_SOFT, True, al.ALC_OUTPUT_LIMITER_SOFT, True]
    if loopback:
        wishes += [al.ALC_FREQUENCY, OUTPUT_RATE, al.ALC_FORMAT_CHANNELS_SOFT, al.ALC_STEREO_SOFT]
        wishes += [al.ALC_FORMAT_TYPE_SOFT, al.ALC_FLOAT_SOFT]
    with contextlib.ExitStack() as stack:
        if not (device := (al.alcLoopbackOpenDeviceSOFT if loopback else al.alcOpenDevice)(None)):
            raise NoSoundError("there is no sound device")
        stack.callback(al.alcCloseDevice, device)
        if not (context := al.alcCreateContext(device, (ctypes.c_int * (len(wishes) + 1))(*wishes, 0))):
            raise NoSoundError("the sound device would not start")
        stack.callback(al.alcDestroyContext, context)
        al.alcMakeContextCurrent(context)
        stack.callback(al.alcMakeContextCurrent, None)
        yield Mixer(al, device)
