"""Learning Locker's xAPI validator, fetched from npm into .rigs/ on first use, with no install script run."""

import json
import subprocess
import tempfile
from pathlib import Path

from tests.rigs.patience import cannot_run, find, require
from tests.support import ROOT

_PACKAGES = ("@learninglocker/xapi-validation@3.0.0", "lodash@4.18.1", "rulr@4.0.2")
_CHECK = """
const validate = require("@learninglocker/xapi-validation").default;
const statements = JSON.parse(require("fs").readFileSync(0, "utf8"));
const name = warning => `${warning.constructor.name} at ${warning.path.join(".")}`;
console.log(JSON.stringify(statements.flatMap(each => validate(each).map(name))));
"""


def faults(statements):
    """All that it finds wrong with these statements."""
    require("node", "npm")
    done = subprocess.run(
        [find("node"), "-e", _CHECK], input=json.dumps(statements), cwd=_tree(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _tree():
    tree = ROOT / ".rigs" / "xapi-validation-3.0.0"
    if not tree.is_dir():
        tree.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=tree.parent) as work:
            fetched = Path(work, "tree")
            fetched.mkdir()
            install = [find("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", fetched]
            done = subprocess.run([*install, *_PACKAGES], capture_output=True, text=True, timeout=600)
            if done.returncode:
                cannot_run(f"the xAPI validator cannot be fetched: {done.stderr.strip()}")
            if not tree.is_dir():
                fetched.rename(tree)
    return tree
