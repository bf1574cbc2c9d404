"""How someone wants to talk: the options that `host` and `join` share."""

import dataclasses
from enum import StrEnum
from typing import Annotated

import typer

from files.errors import InputError

_CHANNELS = 4  # as in `net.voice.rules`, which is too slow to import for the sake of --help


class OpenMicChoice(StrEnum):
    NEARBY = "nearby"
    RADIO = "radio"
    PUBLIC_ADDRESS = "public-address"
    OFF = "off"


MicrophoneName = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="auto, off, a device, or a WAV file. Default: auto, or off with no display."),
]
Channel = Annotated[int, typer.Option(metavar="N", help=f"The radio channel to begin on, from 1 to {_CHANNELS}.")]
OpenMic = Annotated[OpenMicChoice, typer.Option(case_sensitive=False, help="Where speech goes with no key held.")]
RecordVoice = Annotated[bool, typer.Option("--record-voice", help="Consent to the recording of your own voice.")]


@dataclasses.dataclass(frozen=True)
class VoiceWishes:
    microphone: str | None = None  # None leaves it to whether anyone is at the display
    channel: int = 1
    open_mic: str = OpenMicChoice.NEARBY
    consent: bool = False

    def check(self) -> None:
        """Before the drill begins."""
        if not 1 <= self.channel <= _CHANNELS:
            raise InputError(f"--channel must be from 1 to {_CHANNELS}, not {self.channel}.")
        if self.microphone is not None:
            from vr_app.voice.microphone import choose_microphone

            choose_microphone(self.microphone)
