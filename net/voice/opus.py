"""Speech into Opus (RFC 6716) and back, a frame at a time, by libopus through PyAV."""

import av
import numpy as np
from numpy.typing import NDArray

from net.voice.packets import FRAME

Samples = NDArray[np.float32]  # mono, from -1 to 1

RATE = 48_000  # samples a second
FRAME_SAMPLES = round(FRAME * RATE)

_BIT_RATE = 20_000  # the top of the range that RFC 6716, 2.1.1, gives for wideband speech
_FRAME_COUNT, _STEREO = 0b011, 0b100  # bits of a packet's first byte (3.1)


class Encoder:
    def __init__(self) -> None:
        self._codec = codec = av.AudioCodecContext.create("libopus", "w")
        codec.sample_rate, codec.layout, codec.format, codec.bit_rate = RATE, "mono", "flt", _BIT_RATE
        codec.options = {"application": "voip", "frame_duration": f"{1000 * FRAME:g}", "compression_level": "5"}
        self._encoded = 0

    def encode(self, samples: Samples) -> bytes:
        """Takes FRAME_SAMPLES of them."""
        frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1)[None], "flt", "mono")
        frame.sample_rate, frame.pts = RATE, self._encoded
        self._encoded += FRAME_SAMPLES
        (packet,) = self._codec.encode(frame)
        return bytes(packet)


class Decoder:
    """Gives FRAME_SAMPLES for each packet, whatever it holds."""

    def __init__(self) -> None:
        self._codec = codec = av.AudioCodecContext.create("libopus", "r")
        codec.sample_rate, codec.layout = RATE, "mono"
        self._empty = b""

    def decode(self, opus: bytes) -> Samples:
        if (samples := self._frame(opus)) is None:
            return self.conceal()
        self._empty = bytes([opus[0] & ~(_FRAME_COUNT | _STEREO)])
        return samples

    def conceal(self) -> Samples:
        """Opus's own guess at a lost frame, which it makes for a packet with a frame of no length (3.2.1)."""
        samples = self._frame(self._empty)
        return np.zeros(FRAME_SAMPLES, np.float32) if samples is None else samples

    def _frame(self, opus: bytes) -> Samples | None:
        if not opus:  # which would tell the codec that the stream has ended
            return None
        try:
            frames = self._codec.decode(av.Packet(opus))
        except av.FFmpegError:
            return None
        if [frame.samples for frame in frames] != [FRAME_SAMPLES]:
            return None
        samples = frames[0].to_ndarray().ravel()
        return (samples / (2**15 if samples.dtype == np.int16 else 1)).astype(np.float32)


def loudness(samples: Samples) -> float:
    """Their root mean square."""
    return float(np.sqrt(np.mean(np.square(samples))))
