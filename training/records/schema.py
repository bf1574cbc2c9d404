"""The tables, as the steps that lead to them. SQLite's `user_version` counts the steps that a store has taken.

A released step is never edited: add another. Times are ISO 8601 in UTC. Deleting a person deletes all that is theirs.
"""

from collections.abc import Sequence

from files.errors import InputError
from training.records.database import Database

APPLICATION_ID = int.from_bytes(b"MDrc")

_PERSON = "TEXT COLLATE NOCASE NOT NULL REFERENCES people ON DELETE CASCADE"

_FIRST = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    """CREATE TABLE people (
        id TEXT COLLATE NOCASE NOT NULL PRIMARY KEY,
        name TEXT NOT NULL,
        role TEXT NOT NULL)""",
    f"""CREATE TABLE profiles (
        person {_PERSON},
        key TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (person, key))""",
    f"CREATE TABLE credentials (person {_PERSON} PRIMARY KEY, hash TEXT NOT NULL)",
    # Whatever was typed as a name, so it need not be a person's.
    """CREATE TABLE failed_sign_ins (
        name TEXT COLLATE NOCASE NOT NULL PRIMARY KEY,
        count INTEGER NOT NULL,
        last REAL NOT NULL)""",
    f"""CREATE TABLE attempts (
        id TEXT NOT NULL PRIMARY KEY,
        person {_PERSON},
        drill TEXT NOT NULL,
        at TEXT NOT NULL,
        attempt TEXT NOT NULL,
        UNIQUE (drill, person))""",
    "CREATE INDEX attempts_by_person ON attempts (person, at)",
    """CREATE TRIGGER attempts_stand BEFORE UPDATE ON attempts
        BEGIN SELECT RAISE(ABORT, 'an attempt is amended, never changed'); END""",
    """CREATE TABLE details (
        attempt TEXT NOT NULL PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
        details TEXT NOT NULL)""",
    """CREATE TABLE amendments (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        attempt TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
        kind TEXT NOT NULL,
        author TEXT COLLATE NOCASE REFERENCES people ON DELETE SET NULL,
        at TEXT NOT NULL,
        text TEXT NOT NULL,
        passed INTEGER,
        score REAL,
        competences TEXT NOT NULL,
        owner TEXT NOT NULL,
        due TEXT)""",
    "CREATE INDEX amendments_by_attempt ON amendments (attempt)",
    "CREATE INDEX amendments_by_author ON amendments (author)",
    # Erasing a person may blank the author, the text and the owner. Nothing else may change.
    """CREATE TRIGGER amendments_stand
        BEFORE UPDATE OF number, id, attempt, kind, at, passed, score, competences, due ON amendments
        BEGIN SELECT RAISE(ABORT, 'amendments only append'); END""",
    """CREATE TRIGGER amendments_are_only_blanked BEFORE UPDATE OF author, text, owner ON amendments
        WHEN (new.author IS NOT NULL AND new.author IS NOT old.author)
            OR new.text NOT IN (old.text, '') OR new.owner NOT IN (old.owner, '')
        BEGIN SELECT RAISE(ABORT, 'amendments only append'); END""",
    """CREATE TRIGGER amendments_stay BEFORE DELETE ON amendments
        WHEN EXISTS (SELECT 1 FROM attempts WHERE id = old.attempt)
        BEGIN SELECT RAISE(ABORT, 'amendments only append'); END""",
    """CREATE TABLE outbox (
        number INTEGER PRIMARY KEY,
        destination TEXT NOT NULL,
        id TEXT NOT NULL,
        attempt TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
        sent TEXT,
        error TEXT NOT NULL DEFAULT '',
        UNIQUE (destination, id))""",
    "CREATE INDEX outbox_by_attempt ON outbox (attempt)",
    "CREATE TABLE settings (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL)",
    "INSERT INTO settings VALUES ('store-id', lower(hex(randomblob(16))))",
)

MIGRATIONS: tuple[Sequence[str], ...] = (_FIRST,)


def migrate(database: Database, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
    """Takes all the steps that are missing, or none. What is newer, or not ours, is refused untouched."""
    with database.reading():
        if _version(database, len(migrations)) == len(migrations):
            return
    with database.writing():
        # Asked again, since another process may have come first.
        for step in migrations[_version(database, len(migrations)) :]:
            for statement in step:
                database.run(statement)
        database.run(f"PRAGMA user_version = {len(migrations)}")


def _version(database: Database, newest: int) -> int:
    version: int = database.value("PRAGMA user_version")
    is_empty = not version and not database.value("SELECT count(*) FROM sqlite_master")
    if not is_empty and database.value("PRAGMA application_id") != APPLICATION_ID:
        raise InputError(f"{database.path}: is another program's database. Choose another folder with --store.")
    if version > newest:
        raise InputError(
            f"{database.path}: format {version} is newer than this Musterdeck reads ({newest}). Upgrade Musterdeck."
        )
    return version
