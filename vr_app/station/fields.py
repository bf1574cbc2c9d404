"""Fields of a form, each with its label on the left. Each takes a value, and gives it back as it now is."""

from collections.abc import Mapping
from typing import TypeVar

from vr_app.station.toolkit import imgui

_Value = TypeVar("_Value")
_LABEL_EM = 6.0


def labelled(label: str) -> str:
    """Lays out the label, and gives the id of the field that is to fill the rest of its line."""
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(label.partition("##")[0])
    imgui.same_line(_LABEL_EM * imgui.get_font_size())
    imgui.set_next_item_width(-1)
    return f"##{label}"


def choice(label: str, value: _Value, options: Mapping[_Value, str]) -> _Value:
    return bare_choice(labelled(label), value, options)


def bare_choice(name: str, value: _Value, options: Mapping[_Value, str]) -> _Value:
    if imgui.begin_combo(name, options.get(value, str(value)), imgui.ComboFlags_.height_large):
        for number, (option, text) in enumerate(options.items()):
            if imgui.selectable(f"{text}##{number}", option == value)[0]:
                value = option
        imgui.end_combo()
    return value


def whole(label: str, value: int, low: int, high: int, step: int = 1) -> int:
    return min(max(imgui.input_int(labelled(label), value, step)[1], low), high)


def slider(label: str, value: float, low: float, high: float, shown: str) -> float:
    return imgui.slider_float(labelled(label), value, low, high, shown, imgui.SliderFlags_.always_clamp)[1]


def words(label: str, value: str, hint: str = "") -> str:
    return imgui.input_text_with_hint(labelled(label), hint, value)[1]


def secret(label: str, value: str) -> str:
    """Shown as dots, and cannot be copied."""
    return imgui.input_text_with_hint(labelled(label), "", value, imgui.InputTextFlags_.password.value)[1]


def buttons(*labels: str) -> str | None:
    """A row that goes on in the next line when it is full. Gives the one that was pressed."""
    pressed, style = None, imgui.get_style()
    for number, label in enumerate(labels):
        if number:
            imgui.same_line()
            if (
                imgui.get_content_region_avail().x
                < imgui.calc_text_size(label, hide_text_after_double_hash=True).x + 2 * style.frame_padding.x
            ):
                imgui.new_line()
        if imgui.button(label):
            pressed = label
    return pressed


def remark(text: str) -> None:
    imgui.push_style_color(imgui.Col_.text, imgui.get_style_color_vec4(imgui.Col_.text_disabled))
    imgui.text_wrapped(text)
    imgui.pop_style_color()


def section(title: str, *, is_open: bool = False) -> bool:
    return bool(imgui.collapsing_header(title, imgui.TreeNodeFlags_.default_open if is_open else 0))


def spoken(name: str) -> str:
    """A file's name for something, as a label."""
    return name.replace("-", " ").capitalize()
