"""The real station in a real window, worked by real clicks.

Run as a program, this is Musterdeck with a spy on imgui, which writes down each widget and text, and where it is.
"""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

from tests.rigs.drill import BARE, Drill
from tests.support import ROOT

_WIDGETS = (
    "button", "small_button", "invisible_button", "radio_button", "checkbox", "selectable", "begin_tab_item",
    "collapsing_header", "input_text_with_hint", "slider_float", "text", "text_colored", "text_disabled",
    "begin_combo", "text_wrapped", "separator_text", "input_int",
)  # fmt: skip


class Instructor(Drill):
    def __init__(self, process, log, out, screen, seen):
        super().__init__(process, log, out)
        self.screen, self._seen = screen, seen

    @property
    def _frame(self):
        return json.loads(self._seen.read_text()) if self._seen.exists() else {"number": 0, "items": {}}

    @property
    def shown(self):
        """Each label and text in the last frame, with its left, top, right and foot."""
        return self._frame["items"]

    def sees(self, words):
        return self.until(lambda: next((text for text in self.shown if words in text), None), f'"{words}"', 600)

    def box(self, label):
        """On the screen."""
        box = self.until(lambda: self.shown.get(label), f'"{label}"', 600)
        window = self.until(lambda: self.screen.window("Musterdeck"), "the window")
        place = dict(line.split("=") for line in self.screen.xdotool("getwindowgeometry", "--shell", window).split())
        return [round(edge) + int(place[axis]) for edge, axis in zip(box, "XYXY", strict=True)]

    def click(self, label):
        """In its middle."""
        left, top, right, foot = self.box(label)
        self.screen.xdotool("mousemove", (left + right) // 2, (top + foot) // 2)
        self.wait_frames(2)
        self.screen.xdotool("click", 1)
        self.wait_frames(3)

    def type(self, label, text):
        """Into the field with this label, in place of what it holds."""
        self.click(f"##{label}")
        self.screen.xdotool("key", "ctrl+a")
        self.wait_frames(4)
        self.screen.xdotool("type", "--delay", 1, text)
        self.until(lambda: self._frame["typed"].get(f"##{label}") == str(text), "the typing", 600)

    def wait_frames(self, count):
        last = self._frame["number"] + count
        self.until(lambda: self._frame["number"] >= last or self.process.poll() is not None, "more frames", 600)


@contextlib.contextmanager
def station(screen, folder, *arguments, environment=None, python=(sys.executable,)):
    """`arguments` begin with the command."""
    log, out, seen = folder / "station.log", folder / "out", folder / "seen.json"
    settings = os.environ | BARE | {"DISPLAY": screen.name} | (environment or {})
    command = [*python, "-m", "tests.rigs.station", seen, *map(str, arguments), "--out", out]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=ROOT, env=settings, stdout=output, stderr=output)
    try:
        yield Instructor(process, log, out, screen, seen)
    finally:
        process.kill()
        process.wait()


def _run_spied_on(seen):
    from vr_app.cli import main
    from vr_app.station import display
    from vr_app.station.toolkit import imgui

    display._IDLE_BEAT = 0.005  # each click and each letter waits for frames
    frame, render = {"number": 0, "items": {}, "typed": {}}, imgui.render

    def watched(widget):
        def call(*arguments, **named):
            answer = widget(*arguments, **named)
            label = next(argument for argument in arguments if isinstance(argument, str))
            frame["items"][label] = [*imgui.get_item_rect_min(), *imgui.get_item_rect_max()]
            if isinstance(answer, tuple) and isinstance(answer[1], str):
                frame["typed"][label] = answer[1]
            return answer

        return call

    def write_down():
        render()
        seen.with_suffix(".new").write_text(json.dumps(frame))
        seen.with_suffix(".new").replace(seen)
        frame.update(number=frame["number"] + 1, items={})

    for name in _WIDGETS:
        setattr(imgui, name, watched(getattr(imgui, name)))
    imgui.render = write_down
    main()


if __name__ == "__main__":
    _run_spied_on(Path(sys.argv.pop(1)))
