"""The station's letters: Roboto's, and the computer's own for Chinese, Japanese and Korean names.

imgui sets one letter after another from left to right, so a font for Arabic or an Indian script would not help.
"""

import os
from importlib import resources
from pathlib import Path

from vr_app.station.toolkit import imgui

_SIZE = 16
_WINDOWS, _LINUX = Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), Path("/usr/share/fonts")
FALLBACKS = (
    _WINDOWS / "msyh.ttc",  # Microsoft YaHei, which has kana too
    _WINDOWS / "malgun.ttf",
    _LINUX / "opentype/noto/NotoSansCJK-Regular.ttc",
    _LINUX / "truetype/droid/DroidSansFallbackFull.ttf",
)


def add_fonts() -> None:
    """To imgui's current context, which draws a letter only when it is first shown."""
    fonts, merged = imgui.get_io().fonts, imgui.ImFontConfig()
    fonts.add_font_from_file_ttf(str(resources.files("imgui_bundle") / "assets/fonts/Roboto/Roboto-Regular.ttf"), _SIZE)
    merged.merge_mode = True
    for path in FALLBACKS:
        if os.access(path, os.R_OK):
            fonts.add_font_from_file_ttf(str(path), _SIZE, merged)
