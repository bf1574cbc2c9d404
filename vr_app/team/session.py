"""A team drill as one member's station and lobby see it."""

import dataclasses
from collections.abc import Callable, Mapping

from net.invitation import Invitation
from net.wire import Lobby, Member, Role
from sim.feed import Feed, Reading
from sim.scenario.model import Scenario
from sim.snapshot import Snapshot
from training.objectives import post_objectives
from vr_app.station.session import Session


@dataclasses.dataclass(frozen=True)
class Team:
    """The same for a host and a guest."""

    scenario: Scenario
    role: Role  # this member's
    member: int | None  # their number in the lobby, if they have one
    lobby: Callable[[], Lobby]
    start: Callable[[], None]
    choose: Callable[[str | None, int], None]  # a post, for a member
    invitations: Mapping[Role, Invitation] = dataclasses.field(default_factory=dict)  # only a host has them
    notice: Callable[[], str] = str  # of trouble with the network, or of something that the host has refused
    remove: Callable[[int], None] = lambda member: None
    set_closed: Callable[[bool], None] = lambda closed: None  # to newcomers
    declare_autopilot: Callable[[], None] = lambda: None  # that it plays this member's part

    @property
    def me(self) -> Member | None:
        return next((member for member in self.lobby().members if member.number == self.member), None)

    @property
    def post(self) -> str | None:
        return me.post if (me := self.me) else None

    @property
    def leads(self) -> bool:
        return self.role == "instructor" or bool(self.invitations)

    def own_scenario(self) -> Scenario:
        """With this member's post as the trainee's, for the briefing and the autopilot."""
        name = self.post
        post = next((post for post in self.scenario.posts if post.name == name), None)
        if post is None or post == self.scenario.post:
            return self.scenario
        if lesson := self.scenario.lesson:
            aside = f'You hold the post "{post.name}". This story is told to another, and your own duties follow it.'
            objectives = post_objectives(post, burned=set(range(len(self.scenario.layout.spaces))))  # anywhere may
            lesson = dataclasses.replace(lesson, briefing=f"{aside}\n\n{lesson.briefing}", objectives=objectives)
        return dataclasses.replace(self.scenario, post=post, role=post.role, lesson=lesson)


class TeamSession(Session):
    """Any instructor may end a pause that another began, so the pause is always the world's, as is the speed."""

    def __init__(self, team: Team, feed: Feed, first: Snapshot) -> None:
        super().__init__(team.own_scenario(), feed, first)
        self.team = team
        self.steers = team.leads
        self.end_label = "End" if team.invitations else "Leave"
        self.notice = lambda: team.notice() or ("" if team.lobby().started else "Waiting for the start")

    def see(self, reading: Reading) -> None:
        self.paused, self.speed = reading.paused, self.team.lobby().speed
        super().see(reading)
