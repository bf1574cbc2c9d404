"""The members of a drill: their names, avatars and posts, and the tokens by which they come back."""

import itertools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from files.errors import suggest
from net import wire
from net.host.allowances import Allowances
from net.host.gate import RefusedError, is_same
from net.invitation import make_secret
from net.wire import Role

MOST_ASHORE = {"instructor": 9, "observer": 32}  # the host may be one of the instructors

_JOINERS = "\u200c\u200d"  # invisible, but some scripts are misspelt without them


@dataclass(eq=False)
class Member:
    number: int
    name: str
    role: Role
    avatar: int | None
    post: int | None
    state: Literal["loading", "present", "away"] = "loading"
    recorded: bool = False
    has_boarded: bool = False  # so the avatar and the name are theirs for good
    token: str = field(default_factory=make_secret, repr=False)
    allowances: Allowances = field(default_factory=Allowances)


class Roster:
    """Its methods raise RefusedError."""

    def __init__(self, posts: Sequence[str], places: int) -> None:
        self._posts, self._places = posts, places
        self._numbers = itertools.count()
        self.members: list[Member] = []

    def holder_of(self, token: str | None, role: Role) -> Member | None:
        return next((each for each in self.members if token and is_same(token, each.token) and each.role == role), None)

    def enrol(self, role: Role, name: str, post: str | None) -> Member:
        index = self._free_post(post, None) if role == "trainee" else None
        peers = [member for member in self.members if member.role == role]
        if len(peers) >= (most := MOST_ASHORE.get(role, self._places)):
            if not (gone := next(filter(_can_be_forgotten, peers), None)):
                mend = "Join as an observer, or have the host raise --places." if role == "trainee" else "Try later."
                raise RefusedError("full", f"All {most} places for {role}s are taken. {mend}")
            self.members.remove(gone)
        avatar = None
        if role == "trainee":
            avatar = min(set(range(self._places)) - {member.avatar for member in self.members if member.role == role})
        member = Member(next(self._numbers), self._free_name(name, role), role, avatar, None)
        self.members.append(member)
        self._give(member, index)
        return member

    def assign(self, member: Member, post: str | None) -> None:
        if member.role != "trainee" or member.has_boarded:
            raise RefusedError(
                "post", f"Only a trainee who has not boarded can take a post, and {member.name} is none."
            )
        self._give(member, self._free_post(post, member))

    def forget(self, member: Member) -> None:
        if _can_be_forgotten(member):
            self.members.remove(member)

    def listed(self) -> tuple[wire.Member, ...]:
        return tuple(
            wire.Member(each.number, each.name, each.role, each.avatar, self._title(each), each.state, each.recorded)
            for each in self.members
        )

    def _title(self, member: Member) -> str | None:
        return None if member.post is None else self._posts[member.post][:200]

    def _give(self, member: Member, post: int | None) -> None:
        for other in self.members:
            if other.post == post:
                other.post = None
        member.post = post

    def _free_post(self, name: str | None, asker: Member | None) -> int | None:
        if name is None:
            return None
        wanted = [index for index, post in enumerate(self._posts) if post.casefold() == name.strip().casefold()]
        if not wanted:
            raise RefusedError("post", f'The scenario has no post "{name}". {suggest(name, self._posts)}')
        held = {each.post: each for each in self.members if each is not asker and not _can_be_forgotten(each)}
        if not (free := [index for index in wanted if index not in held]):
            others = suggest("", (post for index, post in enumerate(self._posts) if index not in held))
            raise RefusedError("post", f'{held[wanted[0]].name} holds the post "{name}". {others}')
        return free[0]

    def _free_name(self, wanted: str, role: Role) -> str:
        taken = {member.name.casefold() for member in self.members}
        name = _tidy(wanted)
        stem = name[: wire.MOST_NAME - 4] or role.capitalize()
        numbered = (f"{stem} {number}" for number in itertools.count(2 if name else 1))
        return next(each for each in itertools.chain([name], numbered) if each and each.casefold() not in taken)


def _can_be_forgotten(member: Member) -> bool:
    return member.state == "away" and not member.has_boarded


def _tidy(name: str) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    line = " ".join(unicodedata.normalize("NFC", name).split())
    kept = "".join(c for c in line if c in _JOINERS or not unicodedata.category(c).startswith("C"))
    return kept[: wire.MOST_NAME].strip(f" {_JOINERS}")
