"""The deck plan: its choice of deck, its labels, and what the mouse does on it."""

import math

import shapely

from sim.hazard.grid import SmokeVolume
from sim.ship.layout import OUTSIDE
from sim.ship.model import Point
from sim.snapshot import Avatar, PersonState, Snapshot
from vr_app.company.names import label
from vr_app.station.cameras import Cameras, Shot
from vr_app.station.cctv import Monitors
from vr_app.station.gui import Canvas, Gui
from vr_app.station.plan_picture import Framing, PlanPicture
from vr_app.station.session import Session
from vr_app.station.station import Spot, Station
from vr_app.station.toolkit import imgui

_FILL = 0.94  # of the room that there is, for the whole ship
_ZOOM_STEP, _MOST_ZOOM = 1.25, 30.0
_WHITE, _BLACK, _GREEN, _RED, _YELLOW = 0xFFFFFFFF, 0xC0000000, 0xFFB4F0A0, 0xFF6464FF, 0xFF50E6FF  # ABGR
_GREY, _TEAMS = 0xFFA0A0A0, {"red": 0xFF5050FF, "blue": 0xFFFFA050}
_MOST_QUEUES = 5
_GRAB = 12  # points round a trainee's arrow


class Plan:
    def __init__(self, gui: Gui, session: Session, cameras: Cameras, monitors: Monitors) -> None:
        self._layout = layout = session.scenario.layout
        self._session, self._cameras, self._monitors = session, cameras, monitors
        self._picture, self._canvas = PlanPicture(gui, layout), Canvas(gui)
        left, near, right, far = shapely.total_bounds([space.floor for space in layout.spaces]).tolist()
        self._centre, self._extent = ((left + right) / 2, (near + far) / 2), (right - left, far - near)
        self._zoom, self._pixels_per_point = 1.0, 1.0
        self._view = self._drawn = Framing(0, self._centre, 1.0, (64.0, 36.0), smoke=True, density=True)
        self._followed: tuple[int, int] | None = None  # an avatar, and its deck
        self._arrows: dict[int, imgui.ImVec2] = {}  # of the named trainees, in the window
        self._origin = 0.0, 0.0  # of the plan's middle, in the window
        self._stations = [(s.deck, s.name, s.area.point_on_surface().coords[0]) for s in layout.ship.muster_stations]

    @property
    def moved(self) -> bool:
        return self._view != self._drawn

    def draw(self, snapshot: Snapshot, smoke: tuple[SmokeVolume, ...]) -> None:
        """The plan goes with the chosen trainee from deck to deck."""
        whom = self._session.whom
        deck = self._deck_of(snapshot.avatars[whom]) if snapshot.avatars else None
        if deck is not None and (whom, deck) != self._followed:
            self._followed, self._view = (whom, deck), self._view._replace(deck=deck)
        self._drawn = view = self._view
        width, height = (max(round(side * self._pixels_per_point), 1) for side in view.size)
        self._picture.draw(self._canvas.sized((width, height)), view, snapshot, smoke)

    def show(self, station: Station, snapshot: Snapshot) -> None:
        """Fills what is left of imgui's window."""
        self._show_choices()
        room = imgui.get_content_region_avail()
        size = max(room.x, 8.0), max(room.y, 8.0)
        scale = _FILL * self._zoom * min(size[0] / self._extent[0], size[1] / self._extent[1])
        self._view = self._view._replace(size=size, scale=scale)
        self._pixels_per_point = imgui.get_io().display_framebuffer_scale.x
        self._canvas.show("plan", *size)
        corner = imgui.get_item_rect_min()
        self._origin = corner.x + size[0] / 2, corner.y + size[1] / 2
        pen = imgui.get_window_draw_list()
        pen.push_clip_rect(corner, imgui.get_item_rect_max(), True)
        self._annotate(pen, snapshot)
        if station.picking:
            pen.add_rect(corner, imgui.get_item_rect_max(), _YELLOW, thickness=3)
        pen.pop_clip_rect()
        if imgui.is_item_hovered():
            self._follow_mouse(station)

    def release(self) -> None:
        self._picture.release()
        self._canvas.release()

    def _show_choices(self) -> None:
        imgui.set_next_item_width(9 * imgui.get_font_size())
        _, deck = imgui.combo("Deck", self._view.deck, [deck.name for deck in self._layout.ship.decks], 20)
        imgui.same_line()
        _, smoke = imgui.checkbox("Smoke##plan", self._view.smoke)
        imgui.same_line()
        _, density = imgui.checkbox("Density", self._view.density)
        self._view = self._view._replace(deck=deck, smoke=smoke, density=density)
        imgui.same_line()
        if imgui.button("Whole deck"):
            self._zoom, self._view = 1.0, self._view._replace(middle=self._centre)

    def _annotate(self, pen: imgui.ImDrawList, snapshot: Snapshot) -> None:
        layout, deck = self._layout, self._drawn.deck
        for on, name, middle in self._stations:
            if on == deck:
                _label(pen, self._in_window((middle[0], middle[1])), name, _GREEN)
        for queue in self._session.census.queues[:_MOST_QUEUES]:
            if layout.spaces[(opening := layout.openings[queue.opening]).left].deck == deck:
                pen.add_circle(at := self._in_window(opening.middle), 12, _RED, thickness=2)
                _label(pen, imgui.ImVec2(at.x, at.y - 22), f"{queue.people} held up", _RED)
        self._mark_cameras(pen)
        self._mark_trainees(pen, snapshot)

    def _mark_cameras(self, pen: imgui.ImDrawList) -> None:
        shot, deck = self._cameras.shot, self._layout.ship.decks[self._drawn.deck]
        cameras = [(self._cameras.eye.tolist(), self._cameras.heading)] if shot == Shot.FLY else []
        for camera in self._monitors.on_show if shot == Shot.CCTV else ():
            cameras.append((camera.eye, math.atan2(camera.look[1] - camera.eye[1], camera.look[0] - camera.eye[0])))
        for (x, y, z), heading in cameras:
            if 0 <= z - deck.elevation <= deck.height:
                _arrow(pen, self._in_window((x, y)), heading, _YELLOW)

    def _mark_trainees(self, pen: imgui.ImDrawList, snapshot: Snapshot) -> None:
        here = {n: avatar for n, avatar in enumerate(snapshot.avatars) if self._deck_of(avatar) == self._drawn.deck}
        places = {n: self._in_window((avatar.place.x, avatar.place.y)) for n, avatar in here.items()}
        self._arrows = {number: at for number, at in places.items() if here[number].name}
        taken: list[tuple[imgui.ImVec2, imgui.ImVec2]] = []
        for number, at in self._arrows.items():
            size = imgui.calc_text_size(label(here[number]))
            pen.add_line(at, _clear_of(taken, at + imgui.ImVec2(0, 22), size) - imgui.ImVec2(0, size.y / 2), _GREY)
        for number, (middle, _) in zip(self._arrows, taken, strict=True):
            _label(pen, middle, label(here[number]), _WHITE)
        for number, avatar in here.items():
            _arrow(pen, places[number], avatar.heading, _GREY if avatar.away else _TEAMS.get(avatar.team, _WHITE))
        if at_chosen := self._arrows.get(self._session.whom):
            pen.add_circle(at_chosen, _GRAB, _WHITE)

    def _deck_of(self, avatar: Avatar) -> int | None:
        aboard = avatar.state != PersonState.ABSENT and avatar.place.space != OUTSIDE
        return self._layout.spaces[avatar.place.space].deck if aboard else None

    def _trainee_at(self, point: imgui.ImVec2) -> int | None:
        gaps = {number: math.hypot(at.x - point.x, at.y - point.y) for number, at in self._arrows.items()}
        return min((number for number in gaps if gaps[number] < _GRAB), key=gaps.__getitem__, default=None)

    def _follow_mouse(self, station: Station) -> None:
        io, view = imgui.get_io(), self._view
        offset = io.mouse_pos.x - self._origin[0], self._origin[1] - io.mouse_pos.y
        x, y = view.middle[0] + offset[0] / view.scale, view.middle[1] + offset[1] / view.scale
        room = self._layout.room_at(view.deck, x, y)
        if room is not None:
            imgui.set_tooltip(self._layout.spaces[room].name)
        if io.mouse_wheel:
            zoom = min(max(self._zoom * _ZOOM_STEP**io.mouse_wheel, 1.0), _MOST_ZOOM)
            scale, self._zoom = view.scale * zoom / self._zoom, zoom
            self._view = view._replace(middle=(x - offset[0] / scale, y - offset[1] / scale), scale=scale)
        elif imgui.is_item_active() and imgui.is_mouse_dragging(0):
            middle = view.middle[0] - io.mouse_delta.x / view.scale, view.middle[1] + io.mouse_delta.y / view.scale
            self._view = view._replace(middle=middle)
        elif imgui.is_mouse_clicked(1):
            station.picking = None
        elif room is not None and imgui.is_item_deactivated() and imgui.get_mouse_drag_delta(0) == imgui.ImVec2(0, 0):
            if pick := station.picking:
                station.picking = None
                pick.then(Spot(view.deck, room, (x, y)))
            elif (whom := self._trainee_at(io.mouse_pos)) is not None:
                self._session.whom = whom
            elif self._cameras.shot != Shot.PLAN:
                self._cameras.stand_at(x, y, self._layout.spaces[room].elevation)

    def _in_window(self, point: Point) -> imgui.ImVec2:
        (x, y), scale = self._drawn.middle, self._drawn.scale
        return imgui.ImVec2(self._origin[0] + (point[0] - x) * scale, self._origin[1] - (point[1] - y) * scale)


def _clear_of(taken: list[tuple[imgui.ImVec2, imgui.ImVec2]], middle: imgui.ImVec2, size: imgui.ImVec2) -> imgui.ImVec2:
    """Takes the first place from here down where a label of this size covers none of those that are taken."""
    while any(
        abs(at.x - middle.x) < (other.x + size.x) / 2 + 6 and abs(at.y - middle.y) < size.y for at, other in taken
    ):
        middle = middle + imgui.ImVec2(0, size.y / 4)
    taken.append((middle, size))
    return middle


def _label(pen: imgui.ImDrawList, middle: imgui.ImVec2, text: str, colour: int) -> None:
    half = imgui.calc_text_size(text) / 2
    pen.add_rect_filled(middle - half - imgui.ImVec2(3, 0), middle + half + imgui.ImVec2(3, 0), _BLACK, 3)
    pen.add_text(middle - half, colour, text)


def _arrow(pen: imgui.ImDrawList, at: imgui.ImVec2, heading: float, colour: int) -> None:
    tip, left, right = (
        imgui.ImVec2(at.x + length * math.cos(heading + turn), at.y - length * math.sin(heading + turn))
        for turn, length in ((0.0, 10), (-2.4, 7), (2.4, 7))
    )
    pen.add_triangle_filled(tip, left, right, colour)
    pen.add_triangle(tip, left, right, _BLACK)
