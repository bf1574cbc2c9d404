"""Follows docs/own-ship.md as its reader would: the files, commands and answers all come from the page."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

from tests.rigs.drill import BARE
from tests.rigs.patience import require
from tests.support import ROOT, musterdeck_here

SMALL = {"drill": ["--duration", "2", "--vest", "off"], "analyse": ["--runs", "2", "--workers", "1"]}


def run(line):
    program, *arguments = shlex.split(line)
    assert program == "musterdeck"
    arguments += SMALL.get(arguments[0], [])
    if arguments[0] == "drill":  # in a process of its own, which finds no screen or headset
        command, environment = (
            [sys.executable, "-m", "vr_app", *arguments],
            os.environ | BARE | {"PYTHONPATH": str(ROOT)},
        )
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900, check=False)
    else:
        done = musterdeck_here(*arguments)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


def type_in(block, folder):
    where, name = re.match(r"# (at the end of |at the top of |)(\S+)\n", block).groups()
    path = folder / name
    earlier = path.read_text(encoding="utf-8") if where else ""
    path.write_text(earlier + block if "end" in where else block + earlier, encoding="utf-8")


def test_the_guide_leads_from_a_dxf_to_a_drill_and_an_analysis(tmp_path, monkeypatch):
    require()
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "docs/example", tmp_path, dirs_exist_ok=True)
    page = (ROOT / "docs/own-ship.md").read_text(encoding="utf-8")
    printed = []
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if kind == "sh":
            printed += [run(line) for line in block.splitlines()]
        elif kind == "text":
            assert block.strip() in printed[-1]
        else:
            type_in(block, tmp_path)

    assert "".join(printed).count("Warning") == page.count("Warning:")
    for name in re.findall(r"`([\w./-]+\.(?:png|html|toml))`", page):
        assert (tmp_path / name).is_file()
    assert json.loads((tmp_path / "drill/summary.json").read_text(encoding="utf-8"))["people"] == 30
    assert json.loads((tmp_path / "analysis/analysis.json").read_text(encoding="utf-8"))["p95"] > 0
