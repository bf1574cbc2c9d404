"""What the station's window shows while slow work is done."""

from collections.abc import Callable

from vr_app.display import ClosedError
from vr_app.station.toolkit import imgui
from vr_app.waiting import Made, Progress, attend
from vr_app.window import Window

_BAR = 24  # its width in font sizes


def keep_alive(window: Window, present: Callable[[Progress], None], work: Callable[[Progress], Made]) -> Made:
    """A window that is closed meanwhile stays until the work is over, and says so again at its next reading."""

    def show(progress: Progress) -> None:
        try:
            window.read()
        except ClosedError:
            progress.closed = True
        present(progress)

    return attend(work, show)


def show_progress(progress: Progress) -> None:
    """In the middle of the window."""
    middle, unit, share = imgui.get_io().display_size / 2, imgui.get_font_size(), progress.share
    words = f"{progress.doing}..."
    imgui.set_cursor_pos(middle - imgui.ImVec2(imgui.calc_text_size(words).x / 2, 2 * unit))
    imgui.text(words)
    imgui.set_cursor_pos(middle - imgui.ImVec2(_BAR * unit / 2, 0))
    if share is None:  # imgui makes a sweeping bar of a negative share
        imgui.progress_bar(-imgui.get_time() / 2, (_BAR * unit, 0), "")
    else:
        imgui.progress_bar(share, (_BAR * unit, 0))
    if progress.closed:
        words = "The window will close as soon as nothing can be lost."
        imgui.set_cursor_pos(middle + imgui.ImVec2(-imgui.calc_text_size(words).x / 2, 2.5 * unit))
        imgui.text_disabled(words)
    if label := progress.way_out:
        width = imgui.calc_text_size(label).x + 2 * imgui.get_style().frame_padding.x
        imgui.set_cursor_pos(middle + imgui.ImVec2(-width / 2, 4.5 * unit))
        progress.interrupted |= imgui.button(label)
