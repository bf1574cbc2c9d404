"""Sources whose samples come while they play, as speech does."""

import ctypes

import numpy as np
from numpy.typing import NDArray

from vr_app.sound.openal import OpenAL

_MOST_QUEUED = 25  # buffers; more would only add delay on a device whose clock is slow, or has stopped


class Stream:
    def __init__(self, al: OpenAL) -> None:
        self._al = al
        self.source = al.new("Sources")
        self._spare = [al.new("Buffers") for _ in range(_MOST_QUEUED)]

    def add(self, frames: list[NDArray[np.float32]], rate: int) -> None:
        al, buffer = self._al, ctypes.c_uint()
        running = al.playing(self.source)
        for _ in range(al.source_number(self.source, al.AL_BUFFERS_PROCESSED)):
            al.alSourceUnqueueBuffers(self.source, 1, ctypes.byref(buffer))
            self._spare.append(buffer.value)
        for samples in frames[: len(self._spare)]:
            buffer.value = self._spare.pop()
            al.alBufferData(buffer, al.AL_FORMAT_MONO_FLOAT32, samples.ctypes.data, samples.nbytes, rate)
            al.alSourceQueueBuffers(self.source, 1, ctypes.byref(buffer))
        if frames and not running:
            al.alSourcePlay(self.source)
