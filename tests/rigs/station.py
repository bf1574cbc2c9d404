"""The real station in a real window, worked by real clicks.

Run as a program, this is Musterdeck with a spy on imgui, which writes down each widget and text, and where it is. A
click waits for what the spy reports, and never for a time, so a loaded machine only slows it.
"""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tests.rigs.drill import BARE, Drill
from tests.support import ROOT

_WIDGETS = (
    "button", "small_button", "invisible_button", "radio_button", "checkbox", "selectable", "begin_tab_item",
    "collapsing_header", "input_text_with_hint", "slider_float", "text", "text_colored", "text_disabled",
    "begin_combo", "text_wrapped", "separator_text", "input_int",
)  # fmt: skip
_UNSEEN = {"number": 0, "items": {}, "typed": {}, "pointer": None, "clicks": 0, "settled": False}
_PATIENCE, _POLL = 600, 0.01  # s
_DOZE = 0.2  # s between the frames of a window in which nothing is done; Mesa draws each with the processor


class Instructor(Drill):
    def __init__(self, process, log, out, screen, seen):
        super().__init__(process, log, out)
        self.screen, self._seen = screen, seen

    @property
    def _frame(self):
        return json.loads(self._seen.read_text()) if self._seen.exists() else _UNSEEN

    @property
    def shown(self):
        """Each label and text in the last frame, with its left, top, right and foot on the screen."""
        return self._frame["items"]

    def sees(self, words):
        return self._await(lambda frame: next((text for text in frame["items"] if words in text), None), f'"{words}"')

    def box(self, label):
        return self._await(lambda frame: frame["items"].get(label), f'"{label}"')

    def picture_of(self, label):
        left, top, right, foot = self.box(label)
        return self.screen.picture()[top:foot, left:right]

    def click(self, *labels):
        """In the middle of each in turn. What is shown afterwards is what came of it, unless the window has closed."""
        for label in labels:
            before = self._point_at(label)["clicks"]
            self.screen.xdotool("click", "--delay", 0, 1)
            self._await(lambda frame, before=before: frame["clicks"] > before or self._is_gone(), "the click")

    def choose(self, field, option):
        self.click(f"##{field}")
        self.click(self.sees(f"{option}##"))

    def type(self, label, text):
        """Into the field with this label, in place of what it holds."""
        self.click(f"##{label}")
        if self._frame["typed"][f"##{label}"]:
            self.send("keydown ctrl", "key a", "keyup ctrl")
        self.screen.xdotool("type", "--delay", 1, text)
        self._await(lambda frame: frame["typed"].get(f"##{label}") == str(text) and frame["settled"], "the typing")

    def send(self, *steps):
        """Each is an xdotool command, and is heeded before the next. The frame at hand may have read its input."""
        for step in steps:
            self.screen.xdotool(*step.split())
            last = self._frame["number"] + 2
            self._await(lambda frame, last=last: frame["number"] >= last and frame["settled"], step)

    def wait_frames(self, count):
        last = self._frame["number"] + count
        self._await(lambda frame: frame["number"] >= last or self._is_gone(), "more frames")

    def _point_at(self, label):
        """The pointer follows the widget until that stands still under it."""
        aim = None

        def arrived(frame):
            nonlocal aim
            if box := frame["items"].get(label):
                middle = [(box[0] + box[2]) // 2, (box[1] + box[3]) // 2]
                if frame["pointer"] == middle and frame["settled"]:
                    return frame
                if aim != middle:
                    self.screen.xdotool("mousemove", *(aim := middle))
            return None

        return self._await(arrived, f'the pointer on "{label}"')

    def _is_gone(self):
        return self.process.poll() is not None

    def _await(self, condition, what):
        """As `until`, but the condition is given the last frame, and is asked more often."""
        deadline = time.monotonic() + _PATIENCE
        while True:
            gone = self._is_gone()
            if value := condition(self._frame):
                return value
            assert not gone, f"the program ended before {what}:\n{self.said}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}, among {list(self.shown)}"
            time.sleep(_POLL)


@contextlib.contextmanager
def spied_on(screen, folder, *arguments, environment=None, python=(sys.executable,)):
    """`arguments` begin with the command."""
    log, seen = folder / "station.log", folder / "seen.json"
    settings = os.environ | BARE | {"DISPLAY": screen.name} | (environment or {})
    command = [*python, "-m", "tests.rigs.station", seen, *map(str, arguments)]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=ROOT, env=settings, stdout=output, stderr=output)
    try:
        yield Instructor(process, log, folder / "out", screen, seen)
    finally:
        process.kill()
        process.wait()


def station(screen, folder, *arguments, **how):
    return spied_on(screen, folder, *arguments, "--out", folder / "out", **how)


class _Spy:
    def __init__(self, seen):
        import glfw

        from vr_app.station import display
        from vr_app.station.toolkit import imgui

        self._glfw, self._imgui, self._seen = glfw, imgui, seen
        self._frame = _UNSEEN | {"items": {}, "typed": {}}
        self._released, self._at_rest, self._earlier = False, False, {}
        for name in _WIDGETS:
            setattr(imgui, name, self._watched(getattr(imgui, name)))
        imgui.render = _then(imgui.render, self._write_down)
        display.StationDisplay.present = _then(display.StationDisplay.present, self._doze)
        display._IDLE_BEAT = 0

    def _watched(self, widget):
        def call(*arguments, **named):
            answer = widget(*arguments, **named)
            label = next(argument for argument in arguments if isinstance(argument, str))
            self._frame["items"][label] = [*self._imgui.get_item_rect_min(), *self._imgui.get_item_rect_max()]
            if isinstance(answer, tuple) and isinstance(answer[1], str):
                self._frame["typed"][label] = answer[1]
            return answer

        return call

    def _write_down(self):
        """A click is counted a frame after its release, when its outcome is drawn."""
        imgui, frame, context = self._imgui, self._frame, self._imgui.get_current_context()
        corner = self._glfw.get_window_pos(self._glfw.get_current_context())

        def on_screen(points):
            return [round(point) + corner[number % 2] for number, point in enumerate(points)]

        items = {label: on_screen(box) for label, box in frame["items"].items()}
        frame.update(number=frame["number"] + 1, clicks=frame["clicks"] + self._released, items=items)
        frame.update(pointer=on_screen(imgui.get_io().mouse_pos), settled=not len(context.input_events_queue))
        self._seen.with_suffix(".new").write_text(json.dumps(frame))
        self._seen.with_suffix(".new").replace(self._seen)
        self._released, frame["items"] = imgui.is_mouse_released(0), {}
        self._at_rest, self._earlier = frame["settled"] and not self._released and items == self._earlier, items

    def _doze(self):
        """Until the next key or move of the mouse."""
        if self._at_rest:
            self._glfw.wait_events_timeout(_DOZE)


def _then(first, second):
    def both(*arguments):
        first(*arguments)
        second()

    return both


if __name__ == "__main__":
    from vr_app.cli import main

    _Spy(Path(sys.argv.pop(1)))
    main()
