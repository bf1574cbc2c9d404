"""Speech to test with, and a line whose two ends are lists."""

import wave

import numpy as np

from net.voice.opus import FRAME_SAMPLES, RATE, Encoder
from net.voice.packets import FRAME, Heard, Said


def tone(seconds, hertz=1000.0, level=0.2):
    """(frames, samples)."""
    times = np.arange(round(seconds / FRAME) * FRAME_SAMPLES) / RATE
    return (level * np.sin(2 * np.pi * hertz * times)).astype(np.float32).reshape(-1, FRAME_SAMPLES)


def pitch(samples):
    return np.fft.rfftfreq(len(samples), 1 / RATE)[np.abs(np.fft.rfft(samples)).argmax()]


def packets(frames, channel="nearby", consent=False):
    encoder = Encoder()
    return [Said(channel, number, encoder.encode(frame), consent) for number, frame in enumerate(frames)]


def spoken(seconds, channel="nearby", avatar=1, hertz=1000.0, consent=False):
    return [Heard(7, "Trainee B", avatar, said) for said in packets(tone(seconds, hertz), channel, consent)]


def write_wav(path, frames, rate=RATE, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(np.repeat((np.ravel(frames) * 32767).astype("<i2"), channels).tobytes())
    return path


class ListLine:
    """It stands for the Feed too."""

    def __init__(self):
        self.said, self.coming, self.commands = [], [], []

    def say(self, said):
        self.said.append(said)

    def heard(self):
        come, self.coming = self.coming, []
        return come

    def send(self, command, sender):
        self.commands.append(command)
