"""A table of any length, of which only the rows in sight are drawn."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from vr_app.station.toolkit import imgui

_Row = TypeVar("_Row")
_BORDERS = imgui.TableFlags_.borders_outer.value | imgui.TableFlags_.borders_inner_v.value
_FLAGS = imgui.TableFlags_.scroll_y.value | imgui.TableFlags_.row_bg.value | _BORDERS


def listing(
    name: str,
    columns: Mapping[str, float],
    rows: Sequence[_Row],
    cells: Callable[[_Row], Sequence[str]],
    is_chosen: Callable[[_Row], bool] = lambda _: False,
    most: int = 8,
) -> _Row | None:
    """`columns` have their shares of the width. Gives the row that was clicked."""
    clicked, line = None, imgui.get_text_line_height() + 2 * imgui.get_style().cell_padding.y
    if rows and imgui.begin_table(name, len(columns), _FLAGS, imgui.ImVec2(0, (min(len(rows), most) + 1) * line + 2)):
        imgui.table_setup_scroll_freeze(0, 1)
        for heading, share in columns.items():
            imgui.table_setup_column(heading, imgui.TableColumnFlags_.width_stretch.value, share)
        imgui.table_headers_row()
        clipper = imgui.ListClipper()
        clipper.begin(len(rows))
        while clipper.step():
            for number in range(clipper.display_start, clipper.display_end):
                if _draw_row(f"##{name} {number}", cells(rows[number]), is_chosen(rows[number])):
                    clicked = rows[number]
        imgui.end_table()
    return clicked


def _draw_row(key: str, cells: Sequence[str], chosen: bool) -> bool:
    """People's text is never a label, in which imgui would take "##" for its own."""
    imgui.table_next_row()
    imgui.table_next_column()
    clicked: bool = imgui.selectable(key, chosen, imgui.SelectableFlags_.span_all_columns.value)[0]
    imgui.same_line(0, 0)
    for number, text in enumerate(cells):
        if number:
            imgui.table_next_column()
        imgui.text(text)
    return clicked
