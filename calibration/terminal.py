"""The Person at a keyboard, and the one who stands in when there is nobody."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.text import Text

from calibration.keyboard import ReadKeys, keyboard
from calibration.person import Question, StoppedError, View
from calibration.picture import PICTURE_WIDTH, Picture
from calibration.record import Kind
from calibration.simulated_vest import SimulatedVest
from files.errors import InputError
from haptics.layout import VestLayout

_STOP_KEYS = {"space", "escape", "v"}  # V stops the vest in a drill
_WIDTH, _FRAME = 76, 4  # columns, and those of them that the border takes
_REDRAW = 0.1  # s
_BENCH_SPEED = 20.0  # of a rehearsal, until the vest is put on
# The faintest level that a rehearsal draws. For the motors, that is then the threshold that it finds.
_VISIBLE = {Kind.MOTOR: 0.15, Kind.CELL: 0.04, Kind.SOLENOID: 0.04}
_POINT = "Where was it? Type its label or use the arrows, then Enter.\nN: I felt nothing.   R: give it again."


class Terminal:
    """In a rehearsal there is nothing to feel, so the picture shows what the `simulated` vest does."""

    def __init__(self, live: Live, read: ReadKeys, layout: VestLayout, simulated: SimulatedVest | None) -> None:
        self._live, self._read, self._simulated = live, read, simulated
        self._pictures = {kind: Picture(layout, kind) for kind in Kind}
        self._routine, self._view, self._prompt = "Finding the vest", View(""), ""
        self._cursor: int | None = None
        self._lit: list[int] = []
        self._drawn_at = 0.0
        if simulated is not None:
            simulated.speed = _BENCH_SPEED

    def begin(self, routine: str) -> None:
        self._routine, self._view = routine, View("")

    def show(self, view: View) -> None:
        if not view.marked and self._simulated is not None:
            self._simulated.take_felt(view.kind)
            self._lit = []
        self._view = view

    def agrees(self, question: Question) -> bool:
        agreed = self._choose(f"{question.value}\nY: yes.   N: no.", "ny") == 1
        if agreed and self._simulated is not None:
            self._simulated.follow(question)
            if question is Question.WORN:
                self._simulated.speed = 1.0
        return agreed

    def attend(self, interval: int) -> None:
        self._prompt = ("[ FIRST ]    second", "  first    [ SECOND ]")[interval]
        self._draw()

    def which(self) -> int:
        return self._choose("Which interval held the buzz?\n1: the first.   2: the second.", "12")

    def where(self, kind: Kind, repeat: Callable[[], None]) -> int | None:
        picture, typed = self._pictures[kind], ""
        labels = [label.lower() for label in picture.labels]
        with self._asking(_POINT):
            for key in self._keys():
                if key == "n":
                    return None
                if key == "enter" and self._cursor is not None:
                    return self._cursor
                if key == "r":
                    repeat()
                elif key in ("up", "down", "left", "right"):
                    self._cursor = 0 if self._cursor is None else picture.moved(self._cursor, key)
                else:
                    typed = next((t for t in (typed + key, key) if t and any(x.startswith(t) for x in labels)), "")
                    if typed in labels:
                        self._cursor = labels.index(typed)
        raise StoppedError

    def interrupts(self) -> bool:
        keys = self._pressed(0)
        if time.monotonic() - self._drawn_at >= _REDRAW:
            self._draw()
        return "enter" in keys

    def _choose(self, prompt: str, choices: str) -> int:
        with self._asking(prompt):
            return next(choices.index(key) for key in self._keys() if key in list(choices))

    @contextlib.contextmanager
    def _asking(self, prompt: str) -> Iterator[None]:
        self._pressed(0)  # what was typed before the question is no answer to it, least of all a consent
        self._prompt = prompt
        try:
            yield
        finally:
            self._prompt, self._cursor = "", None
        self._draw()

    def _keys(self) -> Iterator[str]:
        while True:
            self._draw()
            yield from self._pressed(0.5)

    def _pressed(self, seconds: float) -> list[str]:
        keys = self._read(seconds)
        if _STOP_KEYS.intersection(keys):
            raise StoppedError
        return keys

    def _draw(self) -> None:
        view, self._drawn_at = self._view, time.monotonic()
        styles = dict.fromkeys(view.marked, "bold cyan") if self._simulated is None else self._simulated_styles()
        picture = self._pictures[view.kind].draw(styles, self._cursor)
        console, panel = self._live.console, self._panel(Group(picture, Text("")))
        # What does not fit is cut off at the bottom, where the question is.
        if console.width < PICTURE_WIDTH + _FRAME or len(console.render_lines(panel)) > console.height:
            panel = self._panel(Text("Enlarge this window to see the vest.", "dim"))
        self._live.update(panel, refresh=True)

    def _panel(self, picture: RenderableType) -> Panel:
        view = self._view
        bar = Text("") if view.progress is None else Group(ProgressBar(1.0, view.progress), Text(""))
        title = self._routine if self._simulated is None else f"REHEARSAL on a simulated vest: {self._routine}"
        return Panel(
            Group(picture, Text(view.text), bar, Text(self._prompt, "bold")),
            title=Text(title, "bold"),
            subtitle="Space, Esc or Ctrl-C stops the vest",
            border_style="blue" if self._simulated is None else "yellow",
            width=_WIDTH,
        )

    def _simulated_styles(self) -> dict[int, str]:
        """In a sweep, which marks no place, what was felt stays lit until the next stimulus."""
        assert self._simulated is not None
        felt = self._simulated.take_felt(self._view.kind)
        lit = [place for place, level in enumerate(felt) if level >= _VISIBLE[self._view.kind]]
        self._lit = lit or ([] if self._view.marked else self._lit)
        return dict.fromkeys(self._lit, "bold green")


@contextlib.contextmanager
def open_terminal(layout: VestLayout, simulated: SimulatedVest | None = None) -> Iterator[Terminal]:
    if (console := Console(stderr=True)).is_dumb_terminal:
        raise InputError("this terminal cannot show the questions, as TERM says that it is dumb. Use another.")
    with keyboard() as read, Live(console=console, auto_refresh=False, transient=True) as live:
        yield Terminal(live, read, layout, simulated)


class Nobody:
    """For an unattended run, which by its option says that the vest is not worn."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell

    def begin(self, routine: str) -> None:
        self._tell(f"{routine} ...")

    def show(self, view: View) -> None:
        pass

    def agrees(self, question: Question) -> bool:
        if question is Question.RESUME:
            self._tell("Going on with a run that was cut short. --restart would begin again.")
        return question in (Question.RESUME, Question.THIS_VEST, Question.UNWORN)

    def where(self, kind: Kind, repeat: Callable[[], None]) -> int | None:
        raise StoppedError

    def attend(self, interval: int) -> None:
        raise StoppedError

    def which(self) -> int:
        raise StoppedError

    def interrupts(self) -> bool:
        return False
