"""The commands that mean something else in a team drill, or mean something only there."""

from collections.abc import Callable
from dataclasses import dataclass

from sim.clock import STEP
from sim.commands import Board, Command, GiveOrder, Leave, MoveAvatar, Perform, Shoot, ShowLimbs
from sim.radio import Radio
from sim.team.team import Team
from sim.team.touch import TAP
from sim.team.umpire import Umpire

_IN_PERSON = ShowLimbs | Perform | GiveOrder | Shoot


@dataclass(frozen=True)
class Dispatch:
    team: Team
    umpire: Umpire
    radio: Radio
    is_held: Callable[[int], bool]  # whether an avatar may not move

    def takes(self, command: Command, tick: int) -> bool:
        """False for one that the world is to apply as in any drill."""
        team = self.team
        if isinstance(command, _IN_PERSON) and command.avatar is not None and not team.berths[command.avatar].is_taken:
            return True  # it was on its way when its sender dropped out
        match command:
            case Board():
                team.board(command, tick)
            case Leave():
                self.radio.cut_off(command.avatar, tick * STEP)
                team.leave(command, tick)
            case MoveAvatar():
                if not self.is_held(command.avatar):
                    self.umpire.judge(command, tick)
            case ShowLimbs():
                team.show_limbs(command, tick)
            case Perform(task=task) if task == TAP:
                team.tap(command, tick)
            case _:
                return False
        return True
