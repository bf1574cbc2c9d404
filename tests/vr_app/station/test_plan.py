import contextlib

import numpy as np

from sim.hazard.grid import LAYERS, LogCode, Patch, SmokeVolume
from sim.world import World
from tests.render.studio import CABIN, HALL, hall, offscreen
from tests.support import make_scenario
from vr_app.station.gui import Gui
from vr_app.station.plan_picture import Framing, PlanPicture


def test_smoke_on_the_plan_is_as_thick_up_to_a_wall_and_none_shows_beyond_it(tmp_path):
    scenario = make_scenario(tmp_path, hall(wall=4.1).toml())
    mask = np.full((LAYERS, 16, 40), HALL, np.int32)
    mask[:, 8:] = CABIN
    patch = Patch((0.0, 0.0), 0.5, 0.0, 2.7, np.linspace(0.1, 2.6, LAYERS), mask)
    codes = np.where(mask == HALL, 255, 0).astype(np.uint8)
    smoke = SmokeVolume(patch, LogCode(0.1, 10.0), codes, codes, 0.0)
    with offscreen(100, 100) as screen, contextlib.closing(Gui(screen.ctx)) as gui, World(scenario) as world:
        plan, view = PlanPicture(gui, scenario.layout), Framing(0, (10, 4.1), 50, (100, 100), True, False)

        def across_the_wall(*volumes):
            plan.draw(screen.framebuffer, view, world.snapshot(), volumes)
            return np.frombuffer(screen.framebuffer.read(), np.uint8).reshape(100, 100, 3)[:, 50, 0].astype(int)

        veil = across_the_wall(smoke) - across_the_wall()
    assert veil[:48].min() > 100
    assert not veil[52:].any()
