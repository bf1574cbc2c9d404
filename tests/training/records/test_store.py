import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest

from files.errors import InputError
from training.assessment import Verdict
from training.records.access import NotAllowedError
from training.records.database import DATABASE, Database
from training.records.model import (
    MET,
    NOT_MET,
    NOT_OBSERVED,
    Amendment,
    Attempt,
    Details,
    Kind,
    ObjectiveResult,
    Person,
    Role,
    standing,
)
from training.records.outbox import Queued
from training.records.schema import MIGRATIONS, migrate
from training.records.store import open_store

ONE, TWO, CHIEF = Person("t1", "Trainee One"), Person("t2", "Trainee Two"), Person("i1", "Chief", Role.INSTRUCTOR)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "records") as store:
        store.people.put([ONE, TWO, CHIEF])
        yield store


def attempt(person="t1", **fields):
    return Attempt(person=person, **{"scenario": "ferry", "scenario_hash": "ab12", "seed": 1, "version": "1", **fields})


def test_the_verdicts_are_those_of_the_assessment():
    assert {MET, NOT_MET, NOT_OBSERVED} == set(Verdict)


def test_an_attempt_and_its_files_come_back_whole_after_reopening(store, tmp_path):
    (source := tmp_path / "journal").write_bytes(bytes(range(256)))
    made = attempt(seed=2**63, score=0.5, passed=False, competences={"C2": NOT_MET}, critical_errors=("Cleared.",))
    details = Details(objectives=(ObjectiveResult("Search", "C2", NOT_MET, value=0.25),), comfort="seated = true")
    store.attempts.add(made, details, {"recording/journal.bin": source})
    store.people.set_profile("T1", "comfort", "seated = true")
    with open_store(store.folder) as again:
        assert again.attempts.all("t1") == [made]
        assert again.attempts.details(made.id[:8]) == details
        assert again.people.profile("t1") == {"comfort": "seated = true"}
        again.attempts.fetch_files(made.id, tmp_path / "out")
    assert (tmp_path / "out/recording/journal.bin").read_bytes() == bytes(range(256))


def test_attempts_are_in_the_order_of_their_moments_whatever_the_time_zone(store):
    for seed, moment in enumerate(("2025-01-01T11:00:00Z", "2025-01-01T12:00:00+05:00", "2025-01-01T11:00:00.5Z")):
        store.attempts.add(attempt(seed=seed, at=datetime.fromisoformat(moment)))
    assert [each.seed for each in store.attempts.all()] == [1, 0, 2]


def test_a_drill_is_filed_once_for_each_person_and_a_team_shares_its_files(store, tmp_path):
    (page := tmp_path / "debrief.html").write_text("page")
    first, again, other = (
        store.attempts.add(attempt(person, drill="d1"), files={"debrief.html": page}) for person in ("t1", "T1", "t2")
    )
    assert again == first
    assert store.attempts.of_drill("d1") == [first, other]
    assert len(list(store.bundles.folder.iterdir())) == 1


def test_an_attempt_whose_files_cannot_be_read_is_not_filed(store, tmp_path):
    with pytest.raises(InputError, match=r"gone\.html: cannot be read"):
        store.attempts.add(attempt(), files={"debrief.html": tmp_path / "gone.html"})
    assert store.attempts.all() == []
    assert list(store.bundles.folder.glob("*")) == []


def test_the_start_of_an_id_must_name_one_attempt(store):
    for id_ in ("ab", "abc", "abd"):
        store.attempts.add(attempt(id=id_))
    assert store.attempts.get("ab").id == "ab"
    for start, message in (("a", "Several"), ("", "no attempt"), ("%", "no attempt")):
        with pytest.raises(InputError, match=message):
            store.attempts.get(start)


def test_amendments_append_and_leave_the_attempt_as_it_was(store):
    made = store.attempts.add(attempt(passed=False, score=0.4, competences={"C1": MET, "C2": NOT_MET}))
    amendments = [
        store.attempts.amend(Amendment(attempt=made.id, author="i1", **fields))
        for fields in (
            {"kind": Kind.OVERRIDE, "text": "The door jammed", "passed": True, "competences": {"C2": MET}},
            {"kind": Kind.SIGNATURE},
            {"kind": Kind.ACTION, "text": "Oil it", "owner": "Bosun", "due": date(2030, 1, 2)},
        )
    ]
    assert store.attempts.amendments(made.id) == amendments
    assert standing(made, amendments) == (True, 0.4, {"C1": MET, "C2": MET}, amendments[0], amendments[1])
    for statement in (
        "DELETE FROM amendments",
        "UPDATE amendments SET text = 'other'",
        "UPDATE amendments SET passed = 0",
        "UPDATE amendments SET author = 't1'",
        "UPDATE attempts SET attempt = ''",
    ):
        with pytest.raises(Exception, match=r"only append|never changed"):
            store.database.run(statement)
    assert store.attempts.get(made.id) == made


@pytest.mark.parametrize(
    ("author", "reason", "message"), [("i1", " ", "needs a reason"), ("t2", "Why", "is a trainee")]
)
def test_an_override_needs_an_instructor_and_a_reason(store, author, reason, message):
    made = store.attempts.add(attempt())
    with pytest.raises(InputError, match=message):
        store.attempts.amend(Amendment(attempt=made.id, kind=Kind.OVERRIDE, author=author, text=reason, passed=True))


def test_a_trainee_who_is_signed_in_reaches_only_their_own(store, tmp_path):
    own, other = store.attempts.add(attempt("t1")), store.attempts.add(attempt("t2"))
    store.attempts.amend(Amendment(attempt=other.id, kind=Kind.SIGNATURE, author="i1"))
    store.credentials.set_hash("i1", "hash")
    with pytest.raises(NotAllowedError, match="need a sign-in"):
        store.people.all()
    store.access.admit("t1")
    assert (store.people.all(), store.attempts.all(), store.attempts.all_amendments()) == ([ONE], [own], {})
    assert store.people.names() == {"t1": "Trainee One"}
    for forbidden in (
        lambda: store.people.profile("t2"),
        lambda: store.people.put([ONE._replace(role=Role.INSTRUCTOR)]),
        lambda: store.attempts.all("t2"),
        lambda: store.attempts.add(attempt("t2")),
        lambda: store.attempts.details(other.id),
        lambda: store.attempts.fetch_files(other.id, tmp_path),
        lambda: store.attempts.amend(Amendment(attempt=own.id, kind=Kind.SIGNATURE, author="i1")),
        lambda: store.credentials.hash_of("i1"),
        lambda: store.credentials.set_hash("i1", None),
        lambda: store.outbox.waiting("lrs"),
        lambda: store.set_setting("directory", None),
    ):
        with pytest.raises(InputError, match=r"instructor|has no attempt"):
            forbidden()


def test_the_programs_own_work_lifts_the_limits_for_its_thread_alone(store):
    store.access.admit("t1")
    with store.access.unrestricted(), ThreadPoolExecutor() as pool:
        assert len(store.people.all()) == 3
        assert pool.submit(store.people.all).result() == [ONE]


def test_the_last_instructor_with_a_password_stays_an_instructor(store):
    store.credentials.set_hash("i1", "hash")
    store.access.admit("i1")
    with pytest.raises(InputError, match="must stay an instructor"):
        store.people.put([Person("t3", "New"), CHIEF._replace(role=Role.TRAINEE)])
    assert store.people.all() == [ONE, TWO, CHIEF]


def test_a_statement_that_was_sent_is_not_queued_again(store):
    made = store.attempts.add(attempt())
    first, second = Queued("s1", made.id), Queued("s2", made.id)
    store.outbox.put("lrs", [first])
    store.outbox.mark_sent("lrs", ["s1"])
    assert store.outbox.put("lrs", [first, second]) == 1
    assert store.outbox.waiting("lrs") == [second]


def test_a_failure_inside_a_larger_change_undoes_only_its_own_part(store):
    with store.writing():
        store.people.add(Person("t3", "Kept"))
        with pytest.raises(InputError):
            store.people.put([Person("t4", "Undone"), Person("t5", "")])
    assert [person.id for person in store.people.all()][3:] == ["t3"]


def test_a_later_release_migrates_a_store_whole_or_not_at_all(store):
    step = ["ALTER TABLE people ADD COLUMN rank TEXT DEFAULT 'none'"]
    with contextlib.closing(Database(store.folder / DATABASE)) as database:
        with pytest.raises(Exception, match="no such table"):
            migrate(database, [*MIGRATIONS, step, ["DROP TABLE nothing_here"]])
        assert database.value("PRAGMA user_version") == len(MIGRATIONS)
        for _ in range(2):
            migrate(database, [*MIGRATIONS, step])
        assert database.value("PRAGMA user_version") == len(MIGRATIONS) + 1
        assert database.rows("SELECT name, rank FROM people WHERE id = 't1'") == [("Trainee One", "none")]


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 99", "format 99 is newer"), ("PRAGMA application_id = 0", "another program's")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(store, statement, message):
    with contextlib.closing(sqlite3.connect(path := store.folder / DATABASE)) as connection:
        connection.execute(statement)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        open_store(store.folder)
    assert path.read_bytes() == before


def test_a_database_that_was_cut_short_is_a_clear_error(store):
    (path := store.folder / DATABASE).write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"), open_store(store.folder) as again:
        again.people.all()
