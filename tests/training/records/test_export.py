import copy
import csv
import json
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from files.errors import InputError
from sim.scenario.lesson import COMPETENCES
from tests.rigs.xapi_validator import faults
from tests.training.records.commands import records
from training.records.export import xapi
from training.records.export.tables import Table, write_table
from training.records.model import Amendment, Attempt, Details, Kind, ObjectiveResult, Person, Role
from training.records.store import open_store

FORMULA = '=HYPERLINK("x"), Zoë'
DRILL = {"scenario": "Deck 5 / brann på lugar", "scenario_hash": "ab12", "seed": 2**60 + 1, "version": "0.1.0"}
OURS = "urn:musterdeck:xapi:1:extension:"


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as store:
        store.people.put([Person("007", FORMULA), Person("t2", "Trainee Two"), Person("i1", "Chief", Role.INSTRUCTOR)])
        ended = datetime(2024, 3, 1, 9, 30, tzinfo=timezone(timedelta(hours=2)))
        verdicts = {"C1": "met", "C2": "not met"}
        store.attempts.add(
            Attempt(
                id="a", person="007", at=ended, duration=61.5, score=0.0, passed=False, competences=verdicts, **DRILL
            ),
            Details(objectives=(ObjectiveResult("@Search", "C2", "not met", value=-3.0),)),
        )
        store.attempts.add(Attempt(id="b", person="t2", scored=False, **DRILL))
        for amendment in (
            {"kind": Kind.SIGNATURE, "text": "Seen"},
            {"kind": Kind.OVERRIDE, "text": "+ the vest\nfailed", "passed": True, "competences": {"C2": "met"}},
            {"kind": Kind.ACTION, "text": "Walk the deck", "owner": "Bosun", "due": date(2024, 4, 1)},
            {"kind": Kind.OVERRIDE, "text": "Marked again", "score": 0.8},
        ):
            store.attempts.amend(Amendment(attempt="a", author="i1", at=datetime(2024, 3, 2, tzinfo=UTC), **amendment))
        yield store


def table(store, path, which):
    write_table(store, path, which)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_table_gives_the_standing_result_beside_the_programs(store, tmp_path):
    first, second = table(store, tmp_path / "a.csv", Table.ATTEMPTS)
    expected = {
        "id": "007", "ended": "2024-03-01T07:30:00Z", "result": "passed", "score": "0.8", "signed_by": "Chief (i1)",
        "override_reason": "Marked again", "program_result": "not passed", "program_score": "0.0", "version": "0.1.0",
        "C1": "met", "C2": "met", "C3": "",
    }  # fmt: skip
    assert {column: first[column] for column in expected} == expected
    assert (second["result"], second["score"], second["signed_by"]) == ("not scored", "", "")
    assert set(COMPETENCES) <= set(first)


def test_text_is_no_formula_and_a_negative_number_stays_a_number(store, tmp_path):
    (objective,) = table(store, tmp_path / "o.csv", Table.OBJECTIVES)
    assert (objective["name"], objective["objective"], objective["value"]) == (f"'{FORMULA}", "'@Search", "-3.0")
    _, override, action, _ = table(store, tmp_path / "m.csv", Table.AMENDMENTS)
    assert (override["text"], override["competences"]) == ("'+ the vest\nfailed", "C2 met")
    assert (action["owner"], action["due"]) == ("Bosun", "2024-04-01")


def test_each_override_voids_the_result_before_it_and_states_another(store):
    told = xapi.statements(store)["a"]
    assert [each["verb"]["display"]["en"] for each in told] == ["failed", "signed", *["voided", "passed"] * 2]
    first, signed, void, second, void_again, third = told
    assert [each["object"]["id"] for each in (signed, void, void_again)] == [first["id"], first["id"], second["id"]]
    assert len({each["id"] for each in told}) == 6
    assert [each["result"]["score"]["scaled"] for each in (first, second, third)] == [0, 0, 0.8]
    assert (third["timestamp"], third["result"]["duration"]) == ("2024-03-01T07:30:00.000Z", "PT61.50S")
    assert third["result"]["extensions"][f"{OURS}competences"] == {"C1": "met", "C2": "met"}
    assert third["context"]["extensions"][f"{OURS}seed"] == "1152921504606846977"
    assert (third["actor"]["account"]["name"], third["context"]["instructor"]["name"]) == ("007", "Chief")
    assert third["object"]["id"] == "urn:musterdeck:xapi:1:scenario:Deck%205%20%2F%20brann%20p%C3%A5%20lugar:ab12"


def test_an_independent_validator_passes_the_statements_and_rejects_broken_ones(store, tmp_path):
    xapi.write_statements(store, tmp_path / "before.json")
    store.database.run("DELETE FROM people WHERE id = 'i1'")
    xapi.write_statements(store, tmp_path / "after.json")
    before, after = (json.loads((tmp_path / name).read_text()) for name in ("before.json", "after.json"))
    assert len(before) == 7
    assert faults(before + after) == []
    assert [each["id"] for each in after] == [each["id"] for each in before]
    assert "Chief" not in json.dumps(after)

    broken = copy.deepcopy(before[0])
    broken["result"] |= {"success": None, "duration": "61.5", "score": {"scaled": 80}}
    del broken["actor"]["account"]
    found = " ".join(faults([broken]))
    for place in ("result.success", "result.duration", "result.score.scaled", "statement.actor"):
        assert place in found


def test_a_trainee_exports_only_their_own_and_sends_nothing(store, tmp_path):
    store.access.admit("t2")
    assert list(xapi.statements(store)) == ["b"]
    assert [row["id"] for row in table(store, tmp_path / "a.csv", Table.ATTEMPTS)] == ["t2"]
    with pytest.raises(InputError, match="only their own"):
        xapi.statements(store, "007")
    with pytest.raises(InputError, match="Only an instructor"):
        xapi.choose_lrs(store, "http://127.0.0.1/xapi")


def test_the_command_writes_by_the_suffix_and_keeps_an_earlier_file(store, tmp_path):
    def export(name, *flags):
        return records("export", tmp_path / name, "--store", store.folder, *flags)

    (tmp_path / "all.csv").write_text("mine")
    assert export("all.csv", "--person", "nobody").returncode == 2
    assert (tmp_path / "all.csv").read_text() == "mine"
    assert "2 rows" in export("all.csv", "--excel").stderr
    assert (tmp_path / "all.csv").read_bytes().startswith(b"\xef\xbb\xbfattempt,id,name")
    assert (tmp_path / "all.earlier-1.csv").read_text() == "mine"

    assert export("one.jsonl", "--person", "t2", "--home-page", "https://school.example.org").returncode == 0
    (statement,) = map(json.loads, (tmp_path / "one.jsonl").read_text().splitlines())
    assert statement["actor"]["account"] == {"homePage": "https://school.example.org", "name": "t2"}
    assert [statement] == xapi.statements(store)["b"]
    assert "success" not in statement["result"]
    assert "must end in .csv" in export("all.xlsx").stderr
