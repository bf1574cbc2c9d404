"""The colours, type and backing of every picture that the trainee reads."""

import bisect
import functools
import importlib.util
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Picture = NDArray[np.uint8]  # (rows, columns, 4): sRGB and alpha, top row first

BACKING, TROUGH, TEXT = (14, 20, 28, 225), (58, 66, 78, 255), (238, 242, 246, 255)
HIGHLIGHT, HINT = (255, 204, 64, 255), (176, 188, 202, 255)
INK, CLEAR = (*BACKING[:3], 255), (*BACKING[:3], 0)  # for type on a highlight; and nothing, with no fringe


def card(
    width: int, height: int, colour: tuple[int, int, int, int] = BACKING
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (width, height), CLEAR)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, width - 1, height - 1), 16, colour)
    return image, pen


@functools.cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@functools.cache
def prose_font(size: int) -> ImageFont.FreeTypeFont:
    """For the user's own words. Pillow's font has no accents, and the one that matplotlib ships has."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec is not None
    return ImageFont.truetype(Path(str(spec.origin)).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)


def wrapped(text: str, face: ImageFont.FreeTypeFont, width: float) -> list[str]:
    """A word that is longer than a line is broken."""
    lines = [""]
    for word in text.split():
        if face.getlength(joined := f"{lines[-1]} {word}".lstrip()) <= width:
            lines[-1] = joined
        elif face.getlength(word) <= width:
            lines.append(word)
        else:
            lines += [""] if lines[-1] else []
            for letter in word:
                if face.getlength(lines[-1] + letter) > width:
                    lines.append("")
                lines[-1] += letter
    return lines


def shortened(text: str, face: ImageFont.FreeTypeFont, width: float) -> str:
    """One line, which ends in an ellipsis if the text is too long for it."""
    text = " ".join(text.split())
    if face.getlength(text) <= width:
        return text
    fitting = bisect.bisect(range(len(text)), width, key=lambda length: face.getlength(f"{text[:length]}…"))
    return f"{text[: max(fitting - 1, 0)]}…"
