import contextlib
from pathlib import Path

import matplotlib
import pytest

from tests.render.studio import offscreen
from vr_app.station import fonts
from vr_app.station.gui import Gui
from vr_app.station.toolkit import imgui

DEJAVU = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")  # which has Georgian, unlike Roboto


@pytest.mark.parametrize("installed", [False, True])
def test_a_letter_that_roboto_lacks_comes_from_a_font_of_the_computer(installed, monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "FALLBACKS", (tmp_path / "missing.ttf", *[DEJAVU] * installed))
    with offscreen(8, 8) as screen, contextlib.closing(Gui(screen.ctx)):
        (font,) = imgui.get_io().fonts.fonts
        assert (font.is_glyph_in_font(ord("Å")), font.is_glyph_in_font(ord("ა"))) == (True, installed)
