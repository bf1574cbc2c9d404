"""What the ferry costs with no graphics card: building its model, and drawing each view of `cabin-fire` at `low`."""

import time

import numpy as np

from bench.stereo import counting
from render.offscreen import Offscreen
from render.renderer import Renderer
from render.scene import Pose
from sim.scenario.file import load_scenario
from sim.world import World
from vr_app.stills import photograph, snapshot_at, still_scene

_SIZE = 640, 360
_REPEATS = 7


def main() -> None:
    scenario = load_scenario("cabin-fire")
    with World(scenario) as world, Offscreen(*_SIZE) as screen:
        began = time.perf_counter()
        renderer = Renderer(screen.ctx, scenario.layout, "low")
        print(f"{screen.ctx.info['GL_RENDERER']}: the model is built in {time.perf_counter() - began:.1f} s")
        for view in sorted(scenario.views, key=lambda view: view.time):
            scene = still_scene(scenario, snapshot_at(world, view.time), view.lighting)
            moments = [time.process_time()]
            with counting() as drawn:
                for _ in range(_REPEATS):
                    photograph(screen, renderer, scene, Pose.looking(view.eye, view.look))
                    moments.append(time.process_time())
            median_ms = 1000 * np.median(np.diff(moments))
            print(f"{view.name}: {median_ms:.0f} ms of CPU time, {drawn.triangles // _REPEATS:,} triangles")


if __name__ == "__main__":
    main()
