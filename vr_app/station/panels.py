"""The station's tabs, from left to right."""

from vr_app.station.generate import Generate
from vr_app.station.intervene import Intervene
from vr_app.station.playback import Playback
from vr_app.station.prepare import Prepare
from vr_app.station.radio import Radio
from vr_app.station.station import Panel
from vr_app.station.watch import Watch


def make_panels() -> list[Panel]:
    return [Prepare(), Generate(), Playback(), Watch(), Intervene(), Radio()]
