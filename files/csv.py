"""CSV as spreadsheets save it.

The delimiter and the row of headings are those that yield the most of the wanted columns, so titles may stand above.
Other columns are passed over, as are empty rows, units, repeated headings, totals, captions and a note under the table.
"""

import csv
import difflib
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from files.errors import InputError
from files.text import read_text

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 50
_MOST_ROWS = 1_100_000  # a whole sheet of Excel's, whose empty rows it may save
_MOST_COLUMNS = 16_384  # likewise
_MOST_FILLED_ROWS = 250_000
_LONGEST_HEADING = 60  # characters
_LIKENESS = 0.87  # from which a heading is taken for a slip of the keys
_BLANKS = ("", "na", "null", "nan", "unknown")  # as `plain` gives them, so also "-", "?" and "#N/A"
_PEOPLE = r"( ?(passengers|persons|people|pax))?"
_TOTAL = re.compile(rf"((grand|sub) ?)?(totals?|summe|gesamt){_PEOPLE}[\s:\d]*{_PEOPLE}|sum:?", re.I)
_CAPTION = re.compile(r"deck \w{1,2}|page \d.*|end of \w+|(printed|generated|exported)\b.*\d.*", re.I)
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
_SCIENTIFIC = re.compile(r"(\d)[.,](\d+)E\+(\d\d)", re.I)
_UNIT = re.compile(r"\(.*\)|\[.*\]|-|years|yrs")
_SUBHEADING = re.compile(r"((first|last|given|family|middle|full|sur|fore|vor|nach)?name|first|last|given|(pre)?nom)")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def plain(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@dataclass(frozen=True)
class Row:
    where: str  # the file and the row, numbered as a spreadsheet shows it
    cells: Mapping[str, str]  # by column; a column that the file lacks is not among them
    unread: tuple[str, ...] = ()  # the headings of the file's other columns

    def fail(self, message: str) -> NoReturn:
        raise InputError(f"{self.where}: {message}")

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def is_blank(self, column: str) -> bool:
        """Whether the cell is empty, or holds what people put for nothing, such as a dash or N/A."""
        return plain(self.text(column)) in _BLANKS

    def label(self, column: str) -> str:
        """The text as it was before a spreadsheet took it for a number: 12 for 12.0 and for 1.2E+01."""
        if found := _SCIENTIFIC.fullmatch(self.text(column)):
            digits, length = found[1] + found[2], int(found[3]) + 1
            if len(digits) < length:
                self.fail(f'the {column} "{found[0]}" has lost digits. Format the column as text, and save it again.')
            return digits[:length]
        return re.sub(r"^(\d+)[.,]00?$", r"\1", self.text(column))

    def number(self, column: str, low: float, high: float) -> float:
        """With a decimal point or comma, and no mark between thousands."""
        text = self.text(column)
        if not _NUMBER.fullmatch(text) or not low <= (value := float(text.replace(",", "."))) <= high:
            self.fail(f'the {column} must be a number from {low:g} to {high:g}, with no unit, not "{text[:60]}".')
        return value


def read_csv(path: Path, columns: Mapping[str, Sequence[str]], loosely: Sequence[str] = ()) -> list[Row]:
    """The rows under the headings. `columns` gives the headings that each column may have, the likeliest first.

    Failing those, a column in `loosely` takes a heading with its name among other words. That is safe only where the
    caller checks each cell, so that a wrong column is refused.
    """
    text, delimiters = read_text(path), _DELIMITERS
    if declared := _DECLARED.match(text):
        text, delimiters = text[declared.end() :], declared[1].strip('"') or _DELIMITERS
    headings = {
        plain(heading): (column, rank) for column, names in columns.items() for rank, heading in enumerate(names)
    }
    try:
        _check_size(path, text, delimiters)
        delimiter, top = _find_headings(text, delimiters, headings)
        records = _all_records(path, text, delimiter)
    except csv.Error as error:
        raise InputError(f"{path}: is not valid CSV: {error}. Look for a quote that is never closed.") from error
    found = _match(records[top], headings) if records else {}
    if not found:
        examples = ", ".join(itertools.islice(columns, 3))
        raise InputError(f"{path}: has no row of headings. Add one that names its columns, such as {examples}.")
    for column in loosely:
        places = [at for at, cell in enumerate(records[top]) if column in re.findall(r"[^\W_]+", cell.casefold())]
        if places and column not in found:
            found[column] = places
    for column, places in found.items():
        if len(places) > 1:
            raise InputError(f'{path}: row {top + 1}: has {len(places)} columns for "{column}". Keep one.')
    taken = {column: place for column, (place,) in found.items()}
    unread = tuple(cell for place, cell in enumerate(records[top]) if cell and place not in taken.values())
    return [
        Row(f"{path}: row {number}", {column: "".join(cells[at : at + 1]) for column, at in taken.items()}, unread)
        for number, cells in _body(path, records, top, delimiter)
        if not (number == top + 2 and _are_subheadings(cells, headings))
    ]


def _check_size(path: Path, text: str, delimiters: str) -> None:
    if text.count("\n") > _MOST_ROWS:
        raise InputError(f"{path}: has more lines than the limit of {_MOST_ROWS:,}. Remove the empty ones.")
    for number, line in enumerate(io.StringIO(text), 1):
        if len(line) >= _MOST_COLUMNS and max(map(line.count, delimiters)) >= _MOST_COLUMNS:
            raise InputError(f"{path}: line {number}: has more columns than the limit of {_MOST_COLUMNS:,}.")


def _all_records(path: Path, text: str, delimiter: str) -> list[list[str]]:
    records, filled = [], 0
    for record in _records(text, delimiter):
        if (filled := filled + any(record)) > _MOST_FILLED_ROWS:
            raise InputError(f"{path}: has more rows than the limit of {_MOST_FILLED_ROWS:,}.")
        records.append(record)
    return records


def _are_subheadings(cells: list[str], headings: Mapping[str, tuple[str, int]]) -> bool:
    """Such as "First" and "Last" under "Name", or the headings in another language.

    "cabin, family" is not enough, as a room and a party may be called so.
    """
    words = [plain(cell) for cell in cells if cell]
    others = [word for word in words if not _SUBHEADING.fullmatch(word)]
    return len(words) > 1 and all(word in headings for word in others) and (others != words or len(words) > 2)


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    for record in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True):
        yield [cell and _unwrap(cell.replace("\u200b", "").strip()) for cell in record]


def _unwrap(cell: str) -> str:
    """Spreadsheets are told that 012 is text by ="012" or by '012. In "'t Hart", the apostrophe is the name's."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else re.sub(r"^'(?![st][ -])", "", cell)


def _find_headings(text: str, delimiters: str, headings: Mapping[str, tuple[str, int]]) -> tuple[str, int]:
    best, most = (delimiters[0], 0), 0
    for delimiter in delimiters:
        for top, record in enumerate(itertools.islice(_records(text, delimiter), _MOST_TITLE_ROWS + 1)):
            if (count := len(_match(record, headings))) > most:
                best, most = (delimiter, top), count
    return best


def _match(record: Sequence[str], headings: Mapping[str, tuple[str, int]]) -> dict[str, list[int]]:
    """The places of the cells that best fit each column. A remark in brackets, such as a unit, does not count."""
    fits: dict[str, dict[tuple[bool, int], list[int]]] = {}
    for place, cell in enumerate(record):
        if 0 < len(cell) <= _LONGEST_HEADING:
            word = plain(re.sub(r"\(.*\)|\[.*\]", "", cell))
            # "Kabine / Cabin" gives two names for one thing.
            exact = [name for name in (word, *map(plain, cell.split("/"))) if name in headings]
            for heading in exact[:1] or difflib.get_close_matches(word, headings, 1, _LIKENESS):
                column, rank = headings[heading]
                fits.setdefault(column, {}).setdefault((heading != word, rank), []).append(place)
    return {column: places[min(places)] for column, places in fits.items()}


def _could_be_note(record: list[str]) -> bool:
    """An empty row, or one whose only cell has three words or more, or a colon."""
    filled = [cell for cell in record if cell]
    return len(filled) <= 1 and all(len(cell.split()) > 2 or ":" in cell for cell in filled)


def _body(path: Path, records: list[list[str]], top: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row of data with its number. A note counts as one only under an empty row."""
    width, headings = len(records[top]), [cell.casefold() for cell in records[top] if cell]
    last = max(index for index, record in enumerate(records) if index <= top or not _could_be_note(record))
    end = next((index for index in range(last, len(records)) if not any(records[index])), len(records))
    for number, cells in enumerate(records[top + 1 : end], top + 2):
        filled = [cell for cell in cells if cell]
        if not filled or [cell.casefold() for cell in filled] == headings or filled[0].startswith(("# ", "```")):
            continue
        if number == top + 2 and all(map(_UNIT.fullmatch, filled)):
            continue
        if _TOTAL.fullmatch(filled[0]) and not any(re.search(r"[^\W\d]", cell) for cell in filled[1:]):
            continue
        if width > 1 and len(filled) == 1 and _CAPTION.fullmatch(filled[0]):
            continue
        if any("\n" in cell and cell.count(delimiter) >= width - 1 for cell in cells):
            raise InputError(f"{path}: row {number}: has a quote that is not closed on its line. Close or remove it.")
        if any(cells[width:]):
            raise InputError(
                f"{path}: row {number}: has more cells than there are headings. "
                f'Put quotes round a cell that holds "{delimiter}", or add a heading.'
            )
        yield number, cells
