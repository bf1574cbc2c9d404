"""Signing in to a store, and choosing how. Whoever has a local password is never sought in the directory."""

import math
import time

from files.errors import InputError
from training.records.access import DIRECTORY, NotAllowedError
from training.records.credentials import Failures
from training.records.model import Person, Role
from training.records.sign_in import ldap, passwords
from training.records.sign_in.directory import Directory, DirectoryError, format_directory, parse_directory
from training.records.sign_in.names import SPECIAL, is_usable_name, is_usable_password
from training.records.store import Store

_FREE_TRIES, _FIRST_DELAY, _LONGEST_DELAY, _MEMORY = 3, 5.0, 900.0, 86_400.0  # the last three in s
_WRONG = "The id or the password is wrong."


def sign_in(store: Store, name: str, password: str) -> Person:
    store.access.admit(None)
    person = identify(store, name, password)
    store.access.admit(person.id)
    return person


def identify(store: Store, name: str, password: str) -> Person:
    """Whose name and password these are. It signs nobody in."""
    if not is_usable_name(name):
        raise NotAllowedError(_WRONG)
    with store.access.unrestricted():
        _count_try(store, name)
        try:
            person = _check(store, name, password) if is_usable_password(password) else None
        except DirectoryError as error:  # the try stays counted, or local passwords could be guessed at leisure
            raise DirectoryError(f"{error} If this id has a local password, the one given is wrong.") from error
        if person is None:
            raise NotAllowedError(_WRONG)
        store.credentials.forget_failures(name)
    return person


def set_password(store: Store, person: str, password: str | None) -> None:
    """None takes it away."""
    if password is not None:
        passwords.check_new(password)
    hashed = None if password is None else passwords.hash_of(password)
    with store.writing():
        holder = store.people.get(person)
        if hashed is None or store.credentials.hash_of(holder.id) is None:
            store.access.require_instructor("give or take away a password")
        if hashed and not is_usable_name(holder.id):
            raise InputError(f'"{holder.id}" cannot sign in. Use an id with none of {SPECIAL}')
        with store.access.unrestricted():
            store.credentials.set_hash(holder.id, hashed)
            store.credentials.forget_failures(holder.id)
            _check_way_in(store)


def directory_of(store: Store) -> Directory | None:
    text = store.setting(DIRECTORY)
    return None if text is None else parse_directory(text)


def set_directory(store: Store, directory: Directory | None) -> None:
    store.access.require_instructor("choose the directory")
    if directory:
        ldap.check(directory)
    with store.writing(), store.access.unrestricted():
        store.set_setting(DIRECTORY, None if directory is None else format_directory(directory))
        _check_way_in(store)


def _check_way_in(store: Store) -> None:
    """A local password, since a directory may be down, or its groups mistyped."""
    roles = {store.people.get(holder).role for holder in store.credentials.holders()}
    if store.access.needs_sign_in and Role.INSTRUCTOR not in roles:
        raise InputError(
            'That would leave no instructor sure of getting in. Give one a password first, with "records password".'
        )


def _count_try(store: Store, name: str) -> None:
    """Before it is checked, so that neither tries side by side nor killing the program escape the count."""
    with store.writing():
        now = time.time()
        store.database.run("DELETE FROM failed_sign_ins WHERE last < ?", now - _MEMORY)
        tries, last = store.credentials.failures(name)
        last = min(last, now)  # the clock may have been put back
        delay = min(_FIRST_DELAY * 2 ** min(tries - _FREE_TRIES, 16), _LONGEST_DELAY) if tries >= _FREE_TRIES else 0
        wait = last + delay - now
        store.credentials.set_failures(name, Failures(tries, last) if wait > 0 else Failures(tries + 1, now))
    if wait > 0:
        raise NotAllowedError(f"There have been too many wrong tries. Try again in {math.ceil(wait)} s.")


def _check(store: Store, name: str, password: str) -> Person | None:
    stored = store.credentials.hash_of((store.people.find(name) or Person(name, "")).id)
    if passwords.matches(stored, password):
        person = store.people.get(name)
        if stored and passwords.is_outdated(stored):
            store.credentials.set_hash(person.id, passwords.hash_of(password))
        return person
    if not (directory := directory_of(store)):
        return None
    if stored:
        ldap.reach(directory, name)  # or a fault that showed for others alone would tell who has a local password
        return None
    listed = ldap.look_up(directory, name, password)
    if listed is None or store.credentials.hash_of(listed.id):
        return None
    if listed.role is None:
        raise NotAllowedError("The directory has you as neither a trainee nor an instructor. Ask to be added.")
    store.people.put([Person(listed.id, listed.name, Role(listed.role))])
    return store.people.get(listed.id)
