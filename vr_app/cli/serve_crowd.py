"""`musterdeck serve-crowd`."""

import contextlib
import ipaddress
from typing import Annotated

import typer

from vr_app.cli.terminal import ScenarioName, Seed, load_and_warn, tell

_Listen = Annotated[str, typer.Option(metavar="ADDRESS", help="Whoever can reach it controls the crowd.")]
_Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")]


def serve_crowd(
    scenario: ScenarioName = "cabin-fire", listen: _Listen = "127.0.0.1", port: _Port = 9002, seed: Seed = None
) -> None:
    """Let another game engine use the crowd, through text commands over TCP."""
    from net.crowd_server.protocol import Protocol
    from net.crowd_server.server import Server, bind

    loaded = load_and_warn(scenario, seed)
    if loaded.behaviour == "plain":
        tell('The crowd has full behaviour here, in place of the scenario\'s "plain", so that it can heed gestures.')
    with bind(listen, port) as listener, contextlib.closing(Protocol(loaded)) as protocol:
        tell("Getting the crowd ready.")
        protocol.warm_up()
        server = Server(listener, protocol, tell)
        host, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(host).is_loopback:
            tell("This protocol has no password and no encryption. Use it only on a network that you trust.")
        with contextlib.suppress(KeyboardInterrupt):
            print(f"Serving the crowd on {f'[{host}]' if ':' in host else host}:{port}", flush=True)
            tell("Ctrl-C ends it.")
            server.serve()
