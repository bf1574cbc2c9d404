"""Measures sound, given as samples from -1 to 1 with a column for each ear."""

import av
import numpy as np

from vr_app.sound.synthesis import RATE


def read_sound(path):
    """At RATE."""
    with av.open(path) as container:
        resampler = av.AudioResampler("fltp", "stereo", RATE)
        frames = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    return np.hstack([frame.to_ndarray() for frame in frames]).T


def decibels(sound, low=0, high=np.inf, rate=48_000):
    """The mean power between two frequencies, against full scale."""
    hertz = np.fft.rfftfreq(len(sound), 1 / rate)
    spectrum = np.fft.rfft(sound.astype(float), axis=0)[(hertz >= low) & (hertz <= high)]
    return 10 * np.log10(2 * np.sum(np.abs(spectrum) ** 2) / (len(sound) * sound.size) + 1e-20)


def lag(near, far, rate):
    """The seconds by which one ear's sound follows the other's. Every pitch up to 3 kHz has an equal say."""
    cross = np.fft.rfft(far.astype(float)) * np.fft.rfft(near.astype(float)).conj()
    cross *= (np.fft.rfftfreq(len(near), 1 / rate) < 3000) / (np.abs(cross) + 1e-20)
    return (np.fft.fftshift(np.fft.irfft(cross, len(near))).argmax() - len(near) // 2) / rate


def blasts(sound, rate):
    """The seconds that each burst lasts, within 12 dB of the loudest moment. A dip of under 0.15 s does not end one."""
    span = rate // 50
    power = (sound[: len(sound) // span * span] ** 2).reshape(-1, span * sound.shape[1]).mean(axis=1)
    loud = np.flatnonzero(power > power.max() / 16)
    return [(burst[-1] - burst[0] + 1) / 50 for burst in np.split(loud, np.flatnonzero(np.diff(loud) > 8) + 1)]


def writing_sound(screen, folder):
    wav, settings = folder / "heard.wav", folder / "alsoft.conf"
    settings.write_text(f"[general]\nchannels = stereo\n[wave]\nfile = {wav}\n")
    return wav, {"DISPLAY": screen.name, "ALSOFT_CONF": str(settings), "ALSOFT_DRIVERS": "wave"}


def so_far(wav):
    """The writer may be in the middle of a sample."""
    data = wav.read_bytes()
    wav.with_stem("whole").write_bytes(data[: len(data) - (len(data) - data.index(b"data")) % 8])
    return read_sound(wav.with_stem("whole"))
