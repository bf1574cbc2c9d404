"""Someone who performs tasks, what they remember, and what a task is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.scenario.posts import Post, Role


@dataclass
class Notebook:
    """All of a member that changes."""

    equipment: dict[str, int]
    felt: set[int] = field(default_factory=set)  # doors
    entered: set[int] = field(default_factory=set)  # spaces
    examined: set[int] = field(default_factory=set)  # people
    room: int | None = None  # that a bot is searching
    tried: set[int] = field(default_factory=set)  # and those that it has done with
    helping: int | None = None
    counted: int | None = None  # heads, at the last count
    has_reported: bool = False
    has_handed_over: bool = False  # whatever work is left
    has_stood_down: bool = False  # a bot that has left its post
    busy_until: float = 0.0  # s, while an extinguisher empties
    next_shot_at: float = 0.0  # s
    is_detained: bool = False


@dataclass
class Member:
    index: int  # a row of the crowd
    avatar: int | None  # None for a bot
    role: Role
    post: Post | None
    notes: Notebook

    @property
    def rooms(self) -> tuple[int, ...]:
        return self.post.rooms if self.post else ()


class Outcome(NamedTuple):
    text: str
    claimed: str | None = None
    truth: str | None = None
    done: bool = True


def refusal(text: str) -> Outcome:
    return Outcome(text, done=False)


class Suggestion(NamedTuple):
    urgency: int  # from 0 to 9; the most urgent is offered first
    label: str
    answers: tuple[str, ...] = ()


class Task(NamedTuple):
    """A task with no subject is given NONE for one."""

    subjects: Callable[[Member], Sequence[int]]  # those within reach, the likeliest first
    suggest: Callable[[Member, int], Suggestion | None]  # from what the member can see, and never from the truth
    perform: Callable[[Member, int, str | None], Outcome]


class Doing(NamedTuple):
    """How a bot acts. A task that is out of its reach, or not in its role, comes to nothing."""

    attempt: Callable[[Member, str, int | None, str | None], bool]
    can: Callable[[Member, str], bool]
