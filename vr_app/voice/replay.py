"""The recorded voices in a replay."""

from net.voice.packets import Heard
from net.voice.record import RecordedVoices
from sim.snapshot import Snapshot
from training.recording import ReplayFeed
from vr_app.voice.hearing import Hearing


def recorded_hearing(feed: ReplayFeed) -> Hearing | None:
    """None if nobody was recorded. Speech is played only at the true speed."""
    voices = RecordedVoices(feed.recording.folder)

    def source(snapshot: Snapshot) -> list[Heard]:
        heard = voices.up_to(snapshot.time)
        return heard if feed.speed == 1 else []

    return Hearing(feed.recording.scenario.layout, source) if voices.speech else None
