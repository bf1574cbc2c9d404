from tests.training.records import commands
from training.records.model import Person
from training.records.store import is_encrypted, open_store


def test_a_script_encrypts_backs_up_erases_and_restores(tmp_path):
    store, backup = tmp_path / "records", tmp_path / "b.zip"
    with open_store(store) as opened:
        opened.people.put([Person("007", "Trainee One")])
    (file := tmp_path / "passphrase.txt").write_text("several plain words\r\n", encoding="utf-16", newline="")

    def records(*arguments, **variables):
        return commands.records(*arguments, "--store", store, **variables)

    right = {"MUSTERDECK_PASSPHRASE": "several plain words"}
    assert records("encrypt", MUSTERDECK_PASSPHRASE_FILE=str(file)).returncode == 0
    assert is_encrypted(store)
    for refused, mend in (
        (records("people"), "Set MUSTERDECK_PASSPHRASE"),
        (records("people", MUSTERDECK_PASSPHRASE="some other words"), "the passphrase is wrong"),
        (records("erase", "007", **right), "Add --yes"),
    ):
        assert (refused.returncode, refused.stdout) == (2, "")
        assert mend in refused.stderr
    assert records("backup", "--out", backup, **right).returncode == 0
    assert records("erase", "007", "--yes", **right).returncode == 0
    assert "007" not in records("people", **right).stdout
    assert records("restore", backup, "--replace", **right).returncode == 0
    assert "007,Trainee One" in records("people", **right).stdout
