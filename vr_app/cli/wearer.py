"""Who wears the vest, and what they agree to: the options that `drill` and `vest play` share."""

import dataclasses
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from files.errors import InputError
from vr_app.cli.terminal import tell

if TYPE_CHECKING:
    from haptics.profile import Profile
    from haptics.vest import Vest
    from vr_app.enrolment import Enrolment

VestSpec = Annotated[str, typer.Option(metavar="SPEC", help="auto, off, virtual, serial:PORT or ble:NAME.")]
WearerName = Annotated[str | None, typer.Option(metavar="NAME", help="Whose saved profile to use.")]
Heat = Annotated[
    bool | None, typer.Option(help="Whether the wearer agrees to heat and cold. Default: as saved, or no.")
]
Impact = Annotated[bool | None, typer.Option(help="Whether the wearer agrees to impacts. Default: as saved, or no.")]
Cap = Annotated[float | None, typer.Option(metavar="SHARE", help="The most that is felt, from 0 to 1.")]


@dataclasses.dataclass(frozen=True)
class Wearer:
    """What is None is left to the profile."""

    name: str | None = None
    heat: bool | None = None
    impact: bool | None = None
    cap: float | None = None

    def __post_init__(self) -> None:
        if self.cap is not None and not 0 <= self.cap <= 1:
            raise InputError(f"--cap must be from 0 to 1, not {self.cap:g}.")

    def put_on(
        self, spec: str, clock: Callable[[], float] = time.monotonic, enrolment: "Enrolment | None" = None
    ) -> "Vest":
        """Opens the vest with this wearer's profile. The options hold for this run, and are not saved."""
        from haptics.profile import Profile
        from haptics.vest import open_vest

        vest = open_vest(spec, tell, clock, self.name)
        unworn = Profile(vest.identity, "", vest.layout.name, heat=True, impact=True)
        try:
            saved, is_own = self._saved(vest.profile, enrolment) if vest.profile else (unworn, False)
        except BaseException:
            vest.close()
            raise
        chosen: dict[str, Any] = {"heat": self.heat, "impact": self.impact, "cap": self.cap}
        profile = dataclasses.replace(saved, **{key: value for key, value in chosen.items() if value is not None})
        vest.set_profile(profile)
        if vest.has_device:
            tell(_describe(profile, vest, is_own))
        return vest

    def _saved(self, found: "Profile", enrolment: "Enrolment | None") -> tuple["Profile", bool]:
        """And whether it was made for them. A trainee who has none takes over that of a wearer who is named."""
        from haptics.profile import profile_path

        has_file = profile_path(found.vest, found.layout, found.wearer).is_file()
        if enrolment is None or enrolment.person is None:
            return found, has_file
        if self.name and has_file and not enrolment.calibration(found):
            enrolment.keep_calibration(found)
        own = enrolment.calibration(found)
        return own or enrolment.uncalibrated(found), own is not None


def _describe(profile: "Profile", vest: "Vest", saved: bool) -> str:
    sentences = [
        f'Using the profile of "{profile.wearer}".'
        if saved
        else f'"{profile.wearer}" has no profile for this vest; musterdeck calibrate makes one.'
    ]
    if profile.cap < 1:
        sentences.append(f"The cap is {profile.cap:g}.")
    kinds = ("heat", profile.heat, vest.layout.thermal_cells), ("impact", profile.impact, vest.layout.solenoids)
    for kind, agreed, actuators in kinds:
        if actuators:
            sentences.append(f"{kind.title()} is " + ("on." if agreed else f"felt as vibration, without --{kind}."))
    return " ".join(sentences)
