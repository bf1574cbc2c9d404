"""Imported once by the process that the commands are forked from. It must leave no thread or device open."""

import gc
import importlib
import io

from matplotlib.figure import Figure

from render.body import load_bodies
from render.materials import patterns
from sim.scenario.file import load_scenario
from sim.world import World
from tests.docs.manual import MUSTERDECK

for _name in (
    "av",
    "study.analysis.report",
    "tests.docs.forks",
    "training.debrief.writing",
    "training.records.filing",
    "vr_app.drill",
    "vr_app.stills",
    "vr_app.team.hosting",
    "vr_app.team.joining",
):
    importlib.import_module(_name)

# Each of these loads or works out something on its first use.
MUSTERDECK.commands["drill"].make_context("drill", ["--duration", "1"])
Figure().add_subplot().figure.savefig(io.BytesIO(), format="svg")
load_bodies()
patterns()
with World(load_scenario("night-cabin-fire"), avatars=1) as _world:
    _world.run(1)
gc.freeze()
