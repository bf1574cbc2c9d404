"""The members of a drill: their names, avatars and posts, and the tokens by which they come back."""

import itertools
import unicodedata
from collections import deque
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

_MOST_REMOVED = 1000  # whose tokens are remembered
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
    has_boarded: bool = False  # so the avatar and the name are theirs unless they are removed
    person: str | None = None  # the id with which they signed in
    token: str = field(default_factory=make_secret, repr=False)
    allowances: Allowances = field(default_factory=Allowances)


class Roster:
    """Its methods raise RefusedError."""

    def __init__(self, posts: Sequence[str], places: int) -> None:
        self._posts, self._places = posts, places
        self._numbers = itertools.count()
        self.members: list[Member] = []
        self._removed_tokens: deque[str] = deque(maxlen=_MOST_REMOVED)
        self._removed_people: list[Member] = []  # those of them who had signed in
        self._vacated: dict[int, int | None] = {}  # the avatars of the removed who had boarded, each with its post

    def holder_of(self, token: str | None, role: Role) -> Member | None:
        return next((each for each in self.members if token and is_same(token, each.token) and each.role == role), None)

    def signed_in_as(self, person: str | None, role: Role) -> Member | None:
        return next((each for each in self.members if person and (each.person, each.role) == (person, role)), None)

    def signed_in_trainees(self) -> dict[str, str]:
        """Their ids by their names, of all who have boarded."""
        boarded = [each for each in (*self._removed_people, *self.members) if each.has_boarded]
        return {each.name: each.person for each in boarded if each.person}

    def was_removed(self, token: str | None, person: str | None = None) -> bool:
        if any(each.person == person for each in self._removed_people):
            return True
        return any(token and is_same(token, removed) for removed in self._removed_tokens)

    def numbered(self, number: int) -> Member:
        if not (member := next((each for each in self.members if each.number == number), None)):
            raise RefusedError("post", "That member has left.")
        return member

    def enrol(self, role: Role, name: str, post: str | None) -> Member:
        index = self._free_post(post, None) if role == "trainee" else None
        peers = [member for member in self.members if member.role == role]
        vacated = self._vacated if role == "trainee" else {}
        if len(peers) + len(vacated) >= (most := MOST_ASHORE.get(role, self._places)):
            if not (gone := next(filter(_can_be_forgotten, peers), None)):
                if vacated:
                    return self._succeed(name, index)
                mend = "Join as an observer, or ask an instructor to free one." if role == "trainee" else "Try later."
                raise RefusedError("full", f"All {most} places for {role}s are taken. {mend}")
            self.members.remove(gone)
        avatar = None
        if role == "trainee":
            avatar = min(set(range(self._places)) - {member.avatar for member in self.members} - set(vacated))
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

    def remove(self, member: Member) -> None:
        self.members.remove(member)
        self._removed_tokens.append(member.token)
        if member.person:
            self._removed_people.append(member)
        if member.has_boarded and member.avatar is not None:
            self._vacated[member.avatar] = member.post

    def listed(self) -> tuple[wire.Member, ...]:
        return tuple(
            wire.Member(each.number, each.name, each.role, each.avatar, self._title(each), each.state, each.recorded)
            for each in self.members
        )

    def _succeed(self, name: str, post: int | None) -> Member:
        """The last resort, since a body that has boarded keeps its post and its record."""
        if not (fitting := [avatar for avatar, held in self._vacated.items() if post in (None, held)]):
            raise RefusedError("post", "The places that are left have other posts. Join without --post.")
        name, post = self._free_name(name, "trainee"), self._vacated.pop(fitting[0])
        self.members.append(member := Member(next(self._numbers), name, "trainee", fitting[0], post, has_boarded=True))
        return member

    def _title(self, member: Member) -> str | None:
        return None if member.post is None else self._posts[member.post][:200]

    def _give(self, member: Member, post: int | None) -> None:
        for other in self.members:
            if other.post == post and not other.has_boarded:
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
        taken = {member.name.casefold() for member in (*self.members, *self._removed_people)}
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
