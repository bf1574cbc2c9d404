"""The commands that show what the attempts add up to: the history page, who is due, and a drill's log entry."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from files.output import replacing, set_aside
from vr_app.cli.records.assessing import AttemptId, Whose
from vr_app.cli.records.existing import open_existing
from vr_app.cli.records.opening import StoreFolder, User
from vr_app.cli.records.printing import print_csv
from vr_app.cli.terminal import tell, tell_if_moved

if TYPE_CHECKING:
    from training.records.store import Store

_Page = Annotated[Path, typer.Option("--out", metavar="FILE.html", help="The page, or a folder for it.")]
_Open = Annotated[bool, typer.Option("--open", help="Show it in the browser.")]

_HISTORY, _DRILL_LOG = Path("history.html"), Path("drill-log.html")


def history(
    person: Whose = None, out: _Page = _HISTORY, show: _Open = False, store: StoreFolder = None, user: User = None
) -> None:
    """Write the history page: progress per competence, attempts compared, and who is due."""
    from training.records.history.page import write_history

    with open_existing(store, user) as records, _page(records, out, _HISTORY, show=show) as path:
        write_history(records, path, person)


def drill_log(
    attempt: AttemptId, out: _Page = _DRILL_LOG, show: _Open = False, store: StoreFolder = None, user: User = None
) -> None:
    """Write the printable log entry of this attempt's drill, with its corrective actions."""
    from training.records.history.drill_log import write_drill_log

    with open_existing(store, user) as records, _page(records, out, _DRILL_LOG, show=show) as path:
        write_drill_log(records, attempt, path)


def due(store: StoreFolder = None, user: User = None) -> None:
    """Print who is due a drill, and why, as CSV."""
    from training.records.history.progress import everyones_progress

    with open_existing(store, user) as records:
        found = [(each.person, each.due) for each in everyones_progress(records) if each.due.is_due]
    rows = ((person.id, person.name, when.reason, when.day, when.last_pass) for person, when in found)
    print_csv(("id", "name", "reason", "since", "last_pass"), rows)


def refresher(
    days: Annotated[int | None, typer.Argument(metavar="[DAYS]", help="Left out, nothing changes.")] = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Set or print how many days a pass lasts before its holder is due again."""
    from training.records.history.progress import refresher_days, set_refresher_days

    with open_existing(store, user) as records:
        if days is not None:
            set_refresher_days(records, days)
        print(refresher_days(records))


@contextlib.contextmanager
def _page(records: "Store", out: Path, usual: Path, *, show: bool) -> Iterator[Path]:
    """An earlier page is set aside only once the new one is written."""
    if not out.suffix or out.is_dir():
        out /= usual
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out}: is no name for a page. Give --out one that ends in .html, or a folder.")
    records.refuse_inside(out)
    with replacing(out) as scratch:
        yield scratch
        tell_if_moved(set_aside(out))
    print(out)
    if records.encrypted:
        tell("Unlike the records, the page is not encrypted, and it names people. Delete it when you are done.")
    if show:
        import webbrowser

        if not webbrowser.open(out.resolve().as_uri()):
            tell("No browser could be started. Open the page yourself.")
