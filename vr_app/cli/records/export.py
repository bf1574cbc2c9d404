"""`records export` and `records send`: the records for a spreadsheet, or for a learning record store."""

import dataclasses
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from files.output import replacing, set_aside
from vr_app.cli.records.existing import open_existing
from vr_app.cli.records.opening import StoreFolder, User
from vr_app.cli.records.secret import read_secret
from vr_app.cli.terminal import progress_bar, tell, tell_if_moved

_PASSWORD = "MUSTERDECK_LRS_PASSWORD"
_STILL_QUEUED = 1  # exit status


class TableChoice(StrEnum):
    ATTEMPTS = "attempts"
    OBJECTIVES = "objectives"
    AMENDMENTS = "amendments"


HomePage = Annotated[
    str | None, typer.Option(metavar="URL", help="The system in which xAPI is to know people's ids. It is remembered.")
]


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table (.csv), or xAPI statements (.json, .jsonl).")],
    person: Annotated[str | None, typer.Option("--for", "--person", metavar="ID", help="Only this person's.")] = None,
    table: Annotated[TableChoice | None, typer.Option(help="What a row is. Default: attempts.")] = None,
    excel: Annotated[bool, typer.Option("--excel", help="Mark the table as UTF-8, so Excel shows accents.")] = False,
    home_page: HomePage = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Write the attempts as CSV, or as xAPI 1.0.3 statements."""
    from training.records.export import tables, xapi

    is_table = file.suffix.lower() == ".csv"
    if not is_table and file.suffix.lower() not in (".json", ".jsonl"):
        raise InputError(f"{file}: must end in .csv for a table, or in .json or .jsonl for xAPI statements.")
    if not is_table and (table or excel):
        raise InputError(f"{file}: --table and --excel are for a .csv file. Leave them out, or rename the file.")
    with open_existing(store, user) as records:
        records.refuse_inside(file)
        person = None if person is None else records.people.get(person).id
        if home_page is not None:
            xapi.set_home_page(records, home_page)
        with replacing(file) as scratch:
            if is_table:
                count = tables.write_table(records, scratch, tables.Table(table or "attempts"), person, excel)
            else:
                count = xapi.write_statements(records, scratch, person)
            tell_if_moved(set_aside(file))
    tell(f"Wrote {count} {'row' if is_table else 'statement'}{'s' * (count != 1)} to {file}, which is not encrypted.")


def send(
    address: Annotated[
        str | None, typer.Argument(metavar="[URL]", help="Its xAPI endpoint. Default: the last.")
    ] = None,
    lrs_user: Annotated[
        str | None, typer.Option(metavar="KEY", help=f"Its user or key. The password is asked for, or in {_PASSWORD}.")
    ] = None,
    ca_file: Annotated[Path | None, typer.Option(metavar="FILE", help="Trust this authority (PEM) for it.")] = None,
    home_page: HomePage = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Send a learning record store the xAPI statements that it lacks. Exit with 1 if any stay queued."""
    from training.records.export import xapi

    with open_existing(store, user) as records:
        with records.writing():
            lrs = xapi.choose_lrs(records, address, lrs_user, ca_file)
            if home_page is not None:
                xapi.set_home_page(records, home_page)
        if lrs.user:
            lrs = dataclasses.replace(lrs, password=read_secret("The learning record store's password", _PASSWORD))
        with progress_bar("Sending") as report:
            delivery = xapi.send(records, lrs, report if sys.stderr.isatty() else lambda _: None)
    print(delivery)
    if delivery.waiting:
        raise typer.Exit(_STILL_QUEUED)
