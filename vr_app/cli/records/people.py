"""`records people`, and the commands that add and change them."""

import csv
import sys

from vr_app.cli.records.opening import StoreFolder, User, open_records


def people(store: StoreFolder = None, user: User = None) -> None:
    """Print everybody's id, name and role as CSV."""
    with open_records(store, user) as records:
        csv.writer(sys.stdout, lineterminator="\n").writerows([("id", "name", "role"), *records.people.all()])
