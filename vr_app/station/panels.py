"""The station's tabs, from left to right."""

from vr_app.station.generate import Generate
from vr_app.station.intervene import Intervene
from vr_app.station.playback import Playback
from vr_app.station.prepare import Prepare
from vr_app.station.radio import Radio
from vr_app.station.records.tab import Records
from vr_app.station.station import Panel
from vr_app.station.watch import Watch
from vr_app.team.lobby import TeamTab


def make_panels() -> list[Panel]:
    return [Prepare(), Generate(), Playback(), Records(), *make_drill_panels()]


def make_drill_panels() -> list[Panel]:
    """Those that a team drill has too."""
    return [Watch(), Intervene(), Radio(), TeamTab()]
