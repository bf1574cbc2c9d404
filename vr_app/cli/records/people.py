"""`records import`, `people`, `add-person` and `change-person`."""

from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli.records.existing import open_existing
from vr_app.cli.records.opening import StoreFolder, User, open_records
from vr_app.cli.records.printing import print_csv
from vr_app.cli.terminal import tell

_PersonId = Annotated[str, typer.Argument(metavar="ID", help="Such as a student number.")]
_ROLE = typer.Option("--role", metavar="ROLE", help="trainee or instructor.")


def import_(
    roster: Annotated[Path, typer.Argument(metavar="ROSTER.csv", help="With the columns id, name and role.")],
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Add the people of a roster, and bring those who are known up to date."""
    from training.records.roster import import_roster, read_roster

    entries = read_roster(roster)
    with open_records(store, user) as records:
        imported = import_roster(records, entries)
    for note in imported.notes:
        tell(note)
    print(imported)


def people(store: StoreFolder = None, user: User = None) -> None:
    """Print everybody's id, name and role as CSV."""
    from training.records.store import has_store, store_folder

    listed = []
    if has_store(store) or store_folder(store).is_file():  # opening says what is wrong with a file
        with open_records(store, user) as records:
            listed = records.people.all()
    else:
        tell(f'{store_folder(store)}: holds no records yet. "musterdeck records import" starts them.')
    print_csv(("id", "name", "role"), listed)


def add_person(
    person: _PersonId,
    name: Annotated[str, typer.Argument(metavar="NAME", help="In quotes, if it has spaces.")],
    role: Annotated[str, _ROLE] = "trainee",
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Add one person."""
    from training.records.model import Person
    from training.records.people import checked
    from training.records.roster import role_named

    new = checked(Person(person, name, role_named(role)))
    with open_records(store, user) as records:
        records.people.add(new)
    print(f'Added "{new.id}": {new.name}, {new.role}.')


def change_person(
    person: _PersonId,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Their new name.")] = None,
    role: Annotated[str | None, _ROLE] = None,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Change a person's name or role."""
    from training.records.roster import role_named

    if name is None and role is None:
        raise InputError("There is nothing to change. Give --name, --role or both.")
    with open_existing(store, user) as records, records.writing():
        before = records.people.get(person)
        after = before._replace(
            name=before.name if name is None else name, role=before.role if role is None else role_named(role)
        )
        records.people.put([after])
    print(f'"{after.id}" is now {after.name}, {after.role}.')
