"""`records password` and `records directory`."""

from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli.records.opening import StoreFolder, User, open_records
from vr_app.cli.records.secret import read_secret


def password(
    person: Annotated[str, typer.Argument(metavar="ID", help="Whose. The first must be an instructor's.")],
    remove: Annotated[bool, typer.Option("--remove", help="Take it away.")] = False,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Set a person's password. From the first one on, the records need a sign-in."""
    from training.records.sign_in.accounts import set_password

    with open_records(store, user or person) as records:
        holder = records.people.get(person)
        new = None if remove else read_secret("The new password", "MUSTERDECK_NEW_PASSWORD", twice=True)
        set_password(records, holder.id, new)
        is_open = not records.access.needs_sign_in
    print(f"{holder.name} has {'no' if remove else 'a new'} password.")
    if is_open:
        print("Nobody has one now, so these records need no sign-in.")


def directory(
    url: Annotated[str | None, typer.Argument(metavar="[URL]", help="ldaps://HOST, or ldap:// for StartTLS.")] = None,
    people: Annotated[str | None, typer.Option(metavar="DN", help="Below which people are sought.")] = None,
    instructors: Annotated[str | None, typer.Option(metavar="DN", help="The instructors' group.")] = None,
    trainees: Annotated[str | None, typer.Option(metavar="DN", help="Their group. Default: all others.")] = None,
    id_attribute: Annotated[str, typer.Option(metavar="NAME", help="Which holds a person's id.")] = "uid",
    ca_file: Annotated[Path | None, typer.Option(metavar="FILE", help="Trust this authority alone.")] = None,
    bind_as: Annotated[str | None, typer.Option(metavar="NAME", help="Such as {id}@example.org.")] = None,
    reader: Annotated[str | None, typer.Option(metavar="DN", help="An account that may search.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Use no directory.")] = False,
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Let people sign in against an LDAP directory, or show which is in use."""
    from training.records.sign_in.accounts import directory_of, set_directory
    from training.records.sign_in.directory import Directory, read_authorities

    chosen = None
    if url and people and instructors and not remove:
        authorities = read_authorities(ca_file) if ca_file else None
        secret = read_secret("The reader's password", "MUSTERDECK_READER_PASSWORD") if reader else None
        chosen = Directory(url, people, instructors, trainees, id_attribute, authorities, bind_as, reader, secret)
    elif any((url, people, instructors, trainees, ca_file, bind_as, reader)):
        raise InputError("Give the URL with --people and --instructors, or --remove alone.")
    with open_records(store, user) as records:
        if chosen or remove:
            set_directory(records, chosen)
        used = directory_of(records)
    print(f"People below {used.people} sign in at {used.url}." if used else "No directory is in use.")
