import os

import pytest

from files.errors import InputError
from tests.support import musterdeck
from tests.training.records.commands import records
from training.records.roster import import_roster, read_roster
from training.records.store import open_store

CLEAN = "id,name,role\n007,Zoë Example,trainee\n12,Bo Sample,instructor\n"
PEOPLE = [("007", "Zoë Example", "trainee"), ("12", "Bo Sample", "instructor")]


@pytest.fixture
def roster(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (f"Spring intake,,\n,,\n{CLEAN},,\n,,trainee\n", "utf-8"),
        (CLEAN + "12,Bo Sample,Instructor\n", "utf-8"),
        (
            'Role,Notes, Full Name ,Student No.\nStudent,x,Zoe\u0308\xa0 Example,="007"\nTEACHER,,Bo Sample,12.0',
            "utf-8",
        ),
        ("ID,Surname,First name,Role\n'007,Example,Zoë,trainee\n12,Sample,Bo,instructor", "utf-8"),
        ("ID,Name,Surname,Role\n007,Zoë,Example,trainee\n12,Bo Sample,Sample,instructor", "utf-8"),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(roster, text, encoding):
    assert read_roster(roster(text, encoding)) == PEOPLE


def test_names_that_look_like_something_else_stay_as_typed(roster):
    names = ["Null", "Na", "'t Voorbeeld", "Total", "x'); DROP TABLE people; --"]
    text = "id,name,role\n" + "".join(f"{number},{name},trainee\n" for number, name in enumerate(names))
    assert [entry.name for entry in read_roster(roster(text))] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "12,Somebody Else,instructor", r'row 4: the id "12" is also in row 3'),
        (CLEAN + ",Somebody,trainee", "row 4: the id is empty"),
        (CLEAN + "13,,trainee", "row 4: the name is empty"),
        (CLEAN + "13,#REF!,trainee", "row 4: the name is .* a fault"),
        (CLEAN + "13,Some\x1bbody,trainee", "row 4: the name .* not text"),
        (CLEAN + "13,Somebody,captain", 'row 4: the role must be "trainee" or "instructor", not "captain"'),
        (CLEAN + "1.2E+11,Somebody,trainee", "row 4: .* has lost digits"),
        ("name,role\nSomebody,trainee", 'has no column "id"'),
        ("id,name,Roel\n1,Somebody,trainee", 'has no column "role". Is "roel" meant for it'),
        ("id,name,role\n", "lists nobody"),
    ],
)
def test_a_fault_is_named_with_its_row(roster, text, message):
    with pytest.raises(InputError, match=rf"roster\.csv: {message}"):
        read_roster(roster(text))


def test_importing_again_changes_only_what_differs(roster, tmp_path):
    with open_store(tmp_path / "records") as store:
        import_roster(store, read_roster(roster(CLEAN + "a1,Left Out,trainee\nb1,Old Name,trainee")))
        later = "id,name,role\n7,Zoë Example,trainee\n12,Bo Sample,\nB1,New Name,trainee\n012,Another,\n"
        imported = import_roster(store, read_roster(roster(later)))
        assert store.people.all() == [
            *PEOPLE,
            ("a1", "Left Out", "trainee"),
            ("b1", "New Name", "trainee"),
            ("012", "Another", "trainee"),
        ]
    assert imported[:3] == (1, 1, 2)
    assert imported.notes == [
        'Took "7" for "007", who has the same name.',
        '"b1" was Old Name, trainee, and is now New Name, trainee.',
    ]


def test_the_list_of_people_is_safe_in_a_spreadsheet_and_imports_again(roster):
    assert records("import", roster(CLEAN)).stdout == "Added 2, changed 0, unchanged 0.\n"
    assert records("add-person", "x", "=1+1, 示例").returncode == 0
    assert records("change-person", "X", "--role", "instructor").returncode == 0
    listed = musterdeck("records", "people", env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="utf-8").stdout
    assert listed == CLEAN + 'x,"\'=1+1, 示例",instructor\n'
    assert read_roster(roster(listed)) == [*PEOPLE, ("x", "=1+1, 示例", "instructor")]


def test_a_bad_roster_imports_nobody_and_leaves_no_store(roster, tmp_path):
    refused = musterdeck("records", "import", roster(CLEAN + "13,,trainee"), "--store", tmp_path / "new")
    assert (refused.returncode, "row 4" in refused.stderr) == (2, True)
    assert records("people", "--store", tmp_path / "new").stdout == "id,name,role\n"
    assert not (tmp_path / "new").exists()


def test_a_repeated_row_may_leave_its_role_out(tmp_path):
    (path := tmp_path / "roster.csv").write_text("id,name,role\n1,One,\n1,One,Instructor\n1,One,\n")
    assert read_roster(path) == [("1", "One", "instructor")]
