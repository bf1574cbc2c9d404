"""Which role may send which command. One that is in no row is nobody's, so a new command is safe until it is listed."""

from msgspec.structs import replace

from net.voice.rules import may_speak
from net.wire import Role
from sim import commands as c
from sim.commands import Command
from sim.ship.layout import OUTSIDE
from sim.snapshot import PersonState, Snapshot

RIGHTS: dict[Role, frozenset[type]] = {
    "trainee": frozenset({c.MoveAvatar, c.ShowLimbs, c.Perform, c.GiveOrder, c.Shoot, c.Transmit, c.SoundAlarm}),
    "instructor": frozenset({
        c.SoundAlarm, c.SetDoor, c.SetExit, c.StartFire, c.Release, c.Extinguish, c.SetSprinklers, c.LetInWater,
        c.Explode, c.SetList, c.SetWaves, c.SetLighting, c.SetNight, c.SetFog, c.GiveOrder, c.Announce, c.SetBarrier,
        c.PlacePeople, c.PlaceAvatar, c.Message, c.Bookmark, c.StopVests, c.Pause, c.Transmit, c.FailRadio,
    }),
    "observer": frozenset(),
}  # fmt: skip

_DONE_IN_PERSON = c.MoveAvatar | c.ShowLimbs | c.Perform | c.GiveOrder | c.Shoot | c.Transmit
_TALLEST = 3.0  # m to the eyes


class DeniedError(Exception):
    """Its message is told to the guest."""


def permit(command: Command, role: Role, avatar: int | None, snapshot: Snapshot) -> Command:
    """The command as the world is to have it from this sender. Raises DeniedError."""
    if type(command) not in RIGHTS[role]:
        raise DeniedError(f"{type(command).__name__} is not for {role}s to send.")
    if isinstance(command, _DONE_IN_PERSON) and command.avatar != avatar:
        raise DeniedError("Nobody may act for another.")
    match command:
        case c.Transmit(on=True) if not may_speak(snapshot, avatar, command.channel):
            raise DeniedError("You have nothing that reaches that channel.")
        case c.MoveAvatar():  # not denied, or a headset that has lost the floor would hold its wearer still
            return replace(command, eye_height=min(max(command.eye_height, 0.0), _TALLEST))
        case c.GiveOrder() if avatar is not None:
            body = snapshot.avatars[avatar]
            if body.state not in (PersonState.WALKING, PersonState.MUSTERED) or body.place.space == OUTSIDE:
                raise DeniedError("You are not aboard.")
            # From where the world has the body, and with a voice no stronger than anyone's.
            return c.GiveOrder(command.order, body.place, command.heading, command.pointing, avatar)
    return command
