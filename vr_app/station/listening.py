"""The station's sound."""

import contextlib
from collections.abc import Iterator

from vr_app.cli.terminal import tell
from vr_app.sound.player import Sound, playing
from vr_app.station.session import Session
from vr_app.voice.hearing import Hearing


@contextlib.contextmanager
def listening(session: Session, hearing: Hearing | None, volume: float) -> Iterator[None]:
    """The station plays talk, and none of the ship's sounds."""
    if hearing is None:
        yield
        return
    sound = Sound(hearing)
    session.on_reading = lambda reading: sound.hear(reading, None, volume)
    try:
        with playing(sound, session.scenario.layout, tell):
            yield
    finally:
        session.on_reading = None
