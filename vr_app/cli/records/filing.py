"""`records add`, and the flags by which a drill is filed."""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.records.existing import open_existing
from vr_app.cli.records.opening import StoreFolder, User
from vr_app.cli.terminal import ResultsFolder, tell

if TYPE_CHECKING:
    from vr_app.enrolment import Enrolment

TraineeId = Annotated[
    str | None,
    typer.Option("--trainee", metavar="ID", help="Who trains, by their id in the records, which keep their profile."),
]

_Whose = Annotated[
    str | None, typer.Option("--trainee", metavar="ID", help="Whose attempt it is. A team's go by their names.")
]
_Name = Annotated[str | None, typer.Option("--name", metavar="NAME", help="What they were called in a team drill.")]


@dataclasses.dataclass(frozen=True)
class RecordFlags:
    trainee: TraineeId = None
    store: StoreFolder = None
    user: User = None

    def check_has_trainee(self) -> None:
        if self.store is not None and self.trainee is None:
            raise InputError("--store needs to know who trains. Add --trainee ID.")

    @contextlib.contextmanager
    def enrolled(self, *, anyway: bool = False) -> Iterator["Enrolment | None"]:
        """None, with nothing of the records loaded, unless they were asked for."""
        if self.trainee is None and self.store is None and not anyway:
            yield None
            return
        from vr_app.enrolment import Enrolment

        with open_existing(self.store, self.user or self.trainee) as records:
            yield Enrolment(records, None if self.trainee is None else records.people.get(self.trainee))


def add(
    results: ResultsFolder, trainee: _Whose = None, name: _Name = None, store: StoreFolder = None, user: User = None
) -> None:
    """File a drill that was run without the records. Nothing is filed twice."""
    if name is not None and trainee is None:
        raise InputError("--name says which of a team --trainee was. Add --trainee ID.")
    from training.records.filing import file_afterwards

    with open_existing(store, user) as records:
        for sentence in file_afterwards(records, results, trainee, name):
            tell(sentence)
