"""Lists of records on standard output."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence

from files.output import as_text


def print_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # so that any name survives into a file, and back through `import`
    csv.writer(sys.stdout, lineterminator="\n").writerows([header, *(map(as_text, row) for row in rows)])
