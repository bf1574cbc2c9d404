"""A store's statements, to a file or through the outbox to a learning record store.

The outbox says which statements wait and which have arrived. Their words are taken from the records at the moment of
sending, so a name that has been mended or erased meanwhile does not go out.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from files.errors import InputError
from files.output import write_text
from training.records.export.lrs import Lrs, OfflineError, parse_endpoint
from training.records.export.statements import Accounts, Statement, statements_of
from training.records.outbox import Queued
from training.records.store import Store

_HOME_PAGE, _LRS = "xapi-home-page", "xapi-lrs"  # settings
_ADDRESS = re.compile(r"https?://[A-Za-z0-9][A-Za-z0-9.:-]*(/[A-Za-z0-9._~%/-]*)?")


class _Remembered(msgspec.Struct):
    endpoint: str
    user: str = ""
    ca_file: str = ""


@dataclass
class Delivery:
    delivered: int = 0  # statements, on this try
    waiting: int = 0
    refused: dict[str, str] = field(default_factory=dict)  # the LRS's reason, by attempt
    offline: str = ""  # why the try ended early

    def __str__(self) -> str:
        told = f"Statements delivered: {self.delivered}. Still queued: {self.waiting}."
        if self.refused:
            attempt, reason = next(iter(self.refused.items()))
            told += f" Attempts refused: {len(self.refused)}, such as {attempt[:8]} (HTTP {reason})."
        return f"{told} {self.offline} Send again later." if self.offline else told


def home_page(store: Store) -> str:
    """xAPI wants a URL here, not a URN. Nobody can own the default, and no other store has it."""
    return store.setting(_HOME_PAGE) or f"https://{store.setting('store-id')}.musterdeck.invalid"


def set_home_page(store: Store, address: str) -> None:
    """It is kept as typed, since a learning record store compares it letter for letter."""
    if not _ADDRESS.fullmatch(address.strip()):
        raise InputError("The home page must be an address of your own, such as https://school.example.org.")
    store.set_setting(_HOME_PAGE, address.strip())


def statements(store: Store, person: str | None = None) -> dict[str, list[Statement]]:
    """By attempt, oldest first: this person's, or all that the user may see."""
    with store.database.reading():
        attempts, amendments = store.attempts.all(person), store.attempts.all_amendments(person)
        accounts = Accounts(home_page(store), store.people.names())
    return {each.id: list(statements_of(each, amendments.get(each.id, ()), accounts)) for each in attempts}


def write_statements(store: Store, path: Path, person: str | None = None) -> int:
    """As a JSON array, or one to a line if the name ends in .jsonl. Counts them."""
    lines = [_json(each) for of_attempt in statements(store, person).values() for each in of_attempt]
    by_line = path.suffix.lower() == ".jsonl"
    write_text(path, "".join(f"{line}\n" for line in lines) if by_line else "[\n" + ",\n".join(lines) + "\n]\n")
    return len(lines)


def remembered_lrs(store: Store) -> Lrs | None:
    """The last one chosen, without its password, which is never stored."""
    store.access.require_instructor("send statements")
    if not (text := store.setting(_LRS)):
        return None
    kept = msgspec.json.decode(text, type=_Remembered)
    return Lrs(kept.endpoint, kept.user, ca_file=Path(kept.ca_file) if kept.ca_file else None)


def choose_lrs(store: Store, address: str | None = None, user: str | None = None, ca_file: Path | None = None) -> Lrs:
    """What is None is as it was last time. Another address inherits neither the user nor the CA file."""
    last = remembered_lrs(store)
    if address is not None and (endpoint := parse_endpoint(address)) != (last and last.endpoint):
        last = Lrs(endpoint)
    if last is None:
        raise InputError("No learning record store is chosen yet. Give its address, such as https://example.org/xapi/.")
    if user and ":" in user:
        raise InputError('The user of a learning record store cannot hold a ":". Give the password apart.')
    lrs = Lrs(last.endpoint, last.user if user is None else user.strip(), ca_file=ca_file or last.ca_file)
    lrs.tls_context()
    kept = _Remembered(lrs.endpoint, lrs.user, str(lrs.ca_file.absolute()) if lrs.ca_file else "")
    store.set_setting(_LRS, msgspec.json.encode(kept).decode())
    return lrs


def send(store: Store, lrs: Lrs, progress: Callable[[float], None] = lambda _: None) -> Delivery:
    """Queues what this LRS lacks, and delivers what it can. The store is not locked while the network is awaited.

    Each round takes the next statement of every attempt, and an attempt stops at one that is refused. So nothing is
    voided before it has arrived, and no result arrives while the one that it replaces still stands.
    """
    queues, delivery = _queue(store, lrs.endpoint), Delivery()
    total = sum(map(len, queues.values()))
    try:
        while turn := [(attempt, queue.pop(0)) for attempt, queue in queues.items() if queue]:
            attempt_of = {statement["id"]: attempt for attempt, statement in turn}
            for receipt in lrs.deliver({statement["id"]: _json(statement) for _, statement in turn}):
                store.outbox.mark_sent(lrs.endpoint, receipt.held)
                delivery.delivered += len(receipt.held)
                for refused, reason in receipt.refused.items():
                    store.outbox.mark_refused(lrs.endpoint, refused, reason)
                    delivery.refused[attempt_of[refused]] = reason
                    del queues[attempt_of[refused]]
                progress(delivery.delivered / total)
    except OfflineError as error:
        delivery.offline = str(error)
    delivery.waiting = len(store.outbox.waiting(lrs.endpoint))
    return delivery


def _queue(store: Store, destination: str) -> dict[str, list[Statement]]:
    """What waits, by attempt."""
    with store.writing():
        every = statements(store)
        store.outbox.put(destination, (Queued(each["id"], attempt) for attempt in every for each in every[attempt]))
        waiting = {each.id for each in store.outbox.waiting(destination)}
    return {attempt: [each for each in of_attempt if each["id"] in waiting] for attempt, of_attempt in every.items()}


def _json(statement: Statement) -> str:
    return json.dumps(statement, separators=(",", ":"))
