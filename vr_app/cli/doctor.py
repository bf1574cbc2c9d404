"""`doctor`."""

from typing import Annotated

import typer

from files.errors import InputError

_LONGEST_WAIT = 600  # s

Timeout = Annotated[float, typer.Option(metavar="S", help="How long to wait for each driver.")]


def doctor(timeout: Timeout = 30.0) -> None:
    """Say what works here, and how to mend the rest.

    Checks OpenGL, a window, the OpenXR runtime, gamepads, sound, the microphone, serial permissions and Bluetooth. The
    exit status is 1 only if nothing can be drawn.
    """
    import platform

    from files.report import product_version
    from vr_app.doctor.examination import examine
    from vr_app.doctor.probes import PROBES, State

    if not 0 < timeout <= _LONGEST_WAIT:
        raise InputError(f"--timeout must be above 0 and at most {_LONGEST_WAIT} seconds, not {timeout:g}.")
    print(f"Musterdeck {product_version()}, Python {platform.python_version()}, {platform.platform()}\n", flush=True)
    working = set()
    for name in PROBES:
        state, detail, mend = examine(name, timeout)
        print(f"{name:10} {state:6} {' '.join(detail.split())}", flush=True)
        if mend:
            print(f"{'':17} {mend}", flush=True)
        if state is State.WORKS:
            working.add(name)
    if not working & {"OpenGL", "Window"}:
        print("\nNo drill can run until OpenGL works. `simulate` and `analyse` do without it.")
        raise typer.Exit(1)
    if "Window" not in working:
        print("\nA drill here is played by the autopilot, and filmed.")
    else:
        print(f"\nA drill here runs in {'the headset' if 'OpenXR' in working else 'a window'}.")
