"""The Team tab: who has joined, their posts, the invitations and the start. By itself it is the lobby."""

import time

from net.wire import Member
from vr_app.briefing import briefing_of
from vr_app.station.fields import buttons, remark
from vr_app.station.station import Station
from vr_app.station.toolkit import imgui
from vr_app.team.session import Team, TeamSession

_COLUMNS = "Name", "Role", "Post", "State"
_STATES = {"loading": "fetching the ship", "present": "here", "away": "away"}
_START, _ABOARD = "Start the drill", "Go aboard"
_REMOVE, _NOBODY = "Remove for good", -1
_TOLD_FOR = 4.0  # s


class TeamTab:
    title = "Team"

    def __init__(self) -> None:
        self.going_aboard = False  # a trainee would rather wait in the ship
        self._copied: tuple[str, float] = "", 0.0
        self._unwanted = _NOBODY  # the member who has been picked for removal

    def is_offered(self, station: Station) -> bool:
        return isinstance(station.session, TeamSession)

    def draw(self, station: Station) -> None:
        if isinstance(station.session, TeamSession):
            self._show(station.session.team, may_go_aboard=False)

    def _show(self, team: Team, *, may_go_aboard: bool) -> None:
        lobby = team.lobby()
        if not lobby.started:
            self._offer_start(team, may_go_aboard)
        _show_members(team, lobby.members, choosing=not lobby.started)
        if team.leads:
            self._offer_removal(team)
        if team.invitations:
            self._offer_invitations(team)

    def _offer_removal(self, team: Team) -> None:
        """In two steps, as it cannot be undone."""
        lobby = team.lobby()
        changed, closed = imgui.checkbox("Closed to newcomers", lobby.closed)
        if changed:
            team.set_closed(closed)
        guests = {member.number: member.name for member in lobby.members[1:] if member.number != team.member}
        if guests and imgui.begin_combo("##unwanted", guests.get(self._unwanted, "Remove someone...")):
            for number, name in guests.items():
                imgui.push_id(number)
                if imgui.selectable(f"Remove {name}", number == self._unwanted)[0]:
                    self._unwanted = number
                imgui.pop_id()
            imgui.end_combo()
        if self._unwanted in guests and (pressed := buttons(_REMOVE, "Keep")):
            if pressed == _REMOVE:
                team.remove(self._unwanted)
            self._unwanted = _NOBODY

    def _offer_start(self, team: Team, may_go_aboard: bool) -> None:
        pressed = buttons(*[_START] * team.leads, *[_ABOARD] * may_go_aboard)
        if pressed == _START:
            team.start()
        self.going_aboard |= pressed == _ABOARD
        waiting = "Others can join after the start too." if team.leads else "An instructor will start the drill."
        remark(waiting + " Go aboard to wait in the ship, and to put on a headset." * may_go_aboard)

    def _offer_invitations(self, team: Team) -> None:
        imgui.separator_text("Copy an invitation")
        offered = {f"For {role}s": invitation for role, invitation in team.invitations.items()}
        if pressed := buttons(*offered):
            imgui.set_clipboard_text(str(offered[pressed]))
            self._copied = f"The invitation {pressed.lower()} is on the clipboard.", time.monotonic() + _TOLD_FOR
        words, until = self._copied
        remark(words if time.monotonic() < until else f"They lead to {team.invitations['trainee'].place}.")


class Lobby(TeamTab):
    """The window's only tab until the start."""

    title = "Lobby"
    team: Team | None = None

    def is_offered(self, station: Station) -> bool:
        return station.session is None and self.team is not None

    def draw(self, station: Station) -> None:
        if team := self.team:
            station.news = team.notice() or station.news
            imgui.separator_text(team.scenario.name)
            self._show(team, may_go_aboard=team.role == "trainee")
            if team.role == "trainee" and (briefing := briefing_of(team.own_scenario())):
                imgui.separator_text("Briefing")
                imgui.text_wrapped(f"{briefing.title}\n\n{briefing.text}")


def _show_members(team: Team, members: tuple[Member, ...], *, choosing: bool) -> None:
    if imgui.begin_table("members", len(_COLUMNS), imgui.TableFlags_.row_bg.value):
        for column in _COLUMNS:
            imgui.table_setup_column(column)
        imgui.table_headers_row()
        for member in members:
            mine = member.number == team.member
            _cell(member.name + " (you)" * mine)
            _cell(member.role)
            if member.role == "trainee" and choosing and team.scenario.posts and (mine or team.leads):
                _choose_post(team, member, members)
            else:
                _cell((member.post or team.scenario.role.title) if member.role == "trainee" else "")
            _cell(_STATES[member.state] + ", voice recorded" * member.recorded)
        imgui.end_table()


def _cell(text: str) -> None:
    imgui.table_next_column()
    imgui.align_text_to_frame_padding()
    imgui.text_wrapped(text)


def _choose_post(team: Team, member: Member, members: tuple[Member, ...]) -> None:
    taken = {other.post for other in members if other is not member}
    imgui.table_next_column()
    imgui.set_next_item_width(-1)
    if imgui.begin_combo(f"##post{member.number}", member.post or team.scenario.role.title):
        free = {post.name: f"{post.name} ({post.role.title})" for post in team.scenario.posts if post.name not in taken}
        for number, (name, label) in enumerate([(None, f"{team.scenario.role.title}, with no post"), *free.items()]):
            if imgui.selectable(f"{label}##{number}", name == member.post)[0]:
                team.choose(name, member.number)
        imgui.end_combo()
