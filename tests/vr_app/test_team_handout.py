"""What a guest keeps of the results that a host hands out."""

import json

import pytest

from vr_app.team.handout import pack, unpack

SUMMARY = json.dumps({"simulated_time": 5.0, "people": 2, "evacuated": 1, "dead": 0, "remaining": 1})


def test_honest_tables_arrive_unchanged(tmp_path):
    table = b'id,group,time\r\n1,\'=odd name,-0.50\r\n2,"a, b",-3\r\n'
    (tmp_path / "summary.json").write_text(SUMMARY)
    (tmp_path / "people.csv").write_bytes(table)
    assert unpack(pack(tmp_path), tmp_path / "guest") == json.loads(SUMMARY)
    assert (tmp_path / "guest/people.csv").read_bytes() == table


def test_a_guest_keeps_no_unknown_file_no_formula_and_no_page_that_can_run(tmp_path):
    page = "<!DOCTYPE html><script>alert(1)</script>"
    files = {"summary.json": SUMMARY, "../stray.txt": "x", "people.csv": "id\n=1+1\n", "debrief.html": page}
    unpack({"format": 1, "files": files}, tmp_path / "guest")
    assert {path.name for path in tmp_path.rglob("*.*")} == {"people.csv", "debrief.html"}
    assert (tmp_path / "guest/people.csv").read_text().split() == ["id", "'=1+1"]
    kept = (tmp_path / "guest/debrief.html").read_text()
    assert kept.index("default-src 'none'") < kept.index("<script>")


@pytest.mark.parametrize(
    "results",
    [None, {}, {"format": 2, "files": {"summary.json": SUMMARY}}, {"format": 1, "files": {"summary.json": "[]"}}],
)
def test_results_without_a_sound_summary_are_passed_over(tmp_path, results):
    assert unpack(results, tmp_path) is None
    assert not list(tmp_path.iterdir())
