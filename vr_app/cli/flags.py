"""The flags that `drill`, `host` and `join` share, each declared once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vr_app.cli.terminal import QualityChoice, check_seconds, quality_level
from vr_app.cli.wearer import Cap, Heat, Impact, VestSpec, Wearer, WearerName
from vr_app.voice.wishes import Channel, MicrophoneName, OpenMic, OpenMicChoice, RecordVoice, VoiceWishes

if TYPE_CHECKING:
    from vr_app.seat import Options

NoMirror = Annotated[bool, typer.Option("--no-mirror", help="Do not open the station on the monitor.")]
Quality = Annotated[
    QualityChoice | None,
    typer.Option(case_sensitive=False, help="Of the picture. auto suits the graphics card. Default: as saved."),
]
AutopilotFlag = Annotated[bool, typer.Option("--autopilot", help="Let the program play the trainee.")]


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of each parameter that is a dataclass, and gives the command the dataclass."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: type(each.default) for name, each in declared.items() if dataclasses.is_dataclass(each.default)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = inspect.Signature([one for name in declared for one in members.get(name, {name: declared[name]}).values()])

    @functools.wraps(command)
    def call(*arguments: Any, **named: Any) -> None:
        bound = flat.bind(*arguments, **named)
        bound.apply_defaults()
        values = bound.arguments
        gathered = {name: group(*map(values.pop, members[name])) for name, group in groups.items()}
        command(**values, **gathered)

    call.__signature__ = flat  # type: ignore[attr-defined]
    call.__annotations__ = {name: each.annotation for name, each in flat.parameters.items()}
    return call


@dataclasses.dataclass(frozen=True)
class SeatFlags:
    no_mirror: NoMirror = False
    quality: Quality = None
    vest: VestSpec = "auto"
    wearer: WearerName = None
    heat: Heat = None
    impact: Impact = None
    cap: Cap = None
    autopilot: AutopilotFlag = False

    def check(self, duration: float | None) -> Wearer:
        """Before anything slow is loaded."""
        if duration is not None:
            check_seconds(duration, "--duration")
        return Wearer(self.wearer, self.heat, self.impact, self.cap)

    def options(self, display: str, duration: float | None, out: Path, *, plays: bool = True) -> "Options":
        from vr_app.seat import Options

        level, wearer = quality_level(self.quality), self.check(duration)
        return Options(display, not self.no_mirror, level, self.vest, wearer, self.autopilot, duration, out, plays)


@dataclasses.dataclass(frozen=True)
class VoiceFlags:
    microphone: MicrophoneName = None
    channel: Channel = 1
    open_mic: OpenMic = OpenMicChoice.NEARBY
    record_voice: RecordVoice = False

    def wishes(self) -> VoiceWishes:
        wishes = VoiceWishes(self.microphone, self.channel, self.open_mic.value, self.record_voice)
        wishes.check()
        return wishes
