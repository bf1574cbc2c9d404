"""Text files in the encodings that editors really save."""

import codecs
from pathlib import Path

from files.errors import InputError
from files.sources import trail

MOST_BYTES = 32 * 2**20

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """The file's text, with no byte order mark and with every line ending as a newline."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: is larger than the limit of {MOST_BYTES // 2**20} MiB.")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path}: is not a text file that can be read. Save it as UTF-8.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if left := trail.get():
        left.texts[path] = text
    return text


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")  # what Windows editors call "ANSI"


def printable(text: str) -> str:
    """For a stranger's words on their way to the terminal, where control characters would be obeyed."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
