"""Tells the terminal who comes and goes."""

from files.text import printable
from net.wire import Lobby, Member
from vr_app.cli.terminal import tell
from vr_app.team.session import Team


class Herald:
    def __init__(self, team: Team) -> None:
        self._team, self._told = team, Lobby((), started=False)
        self._known: set[int] = set()

    def tell_changes(self) -> None:
        """Cheap enough for every frame."""
        before, lobby = self._told, self._team.lobby()
        if lobby is before:
            return
        self._told, earlier, now = lobby, _present(before), _present(lobby)
        for number in sorted(now.keys() - earlier.keys() - {self._team.member}):
            member = now[number]
            tell(f"{member.name} is back." if number in self._known else f"{member.name} is here, {part_of(member)}.")
        for number in sorted(earlier.keys() - now.keys()):
            tell(f"{earlier[number].name} has gone.")
        self._known |= now.keys()
        if lobby.started and not before.started:
            tell("The drill is under way.")


def part_of(member: Member) -> str:
    post = printable(member.post or "")
    return f"as {'a' if member.role == 'trainee' else 'an'} {member.role}" + (f" at the post {post}" if post else "")


def _present(lobby: Lobby) -> dict[int, Member]:
    return {member.number: member for member in lobby.members if member.state == "present"}
