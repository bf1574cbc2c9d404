"""A bad network on this computer: a TCP relay to a port on loopback that delays, jitters, stalls and drops."""

import asyncio
import contextlib
import random
import socket
import threading
import time
from collections import Counter
from typing import Self

_LOOPBACK = "127.0.0.1"


class Relay:
    """Each way, data takes `delay` seconds, give or take up to `jitter`, and stays in order."""

    def __init__(self, port: int, delay: float = 0.0, jitter: float = 0.0) -> None:
        self._target, self._delay, self._jitter = port, delay, jitter
        self._listener = socket.create_server((_LOOPBACK, 0))
        self.port: int = self._listener.getsockname()[1]
        self.to_guests: Counter[int] = Counter()  # bytes in each second of `time.monotonic`
        self.to_host: Counter[int] = Counter()
        self._stalled_until, self._chance = 0.0, random.Random(1)
        self._writers: list[asyncio.StreamWriter] = []
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._work, name="relay", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()

    def stall(self, seconds: float) -> None:
        """Nothing passes for this long, and then all that was held back."""
        self._stalled_until = time.monotonic() + seconds

    def drop(self) -> None:
        """Cuts the connections that there are. New ones are taken."""
        self._loop.call_soon_threadsafe(self._cut)

    def _cut(self) -> None:
        while self._writers:
            self._writers.pop().transport.abort()

    def _work(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._join, sock=self._listener)
        await self._stop.wait()
        server.close()
        self._cut()

    async def _join(self, from_guest: asyncio.StreamReader, to_guest: asyncio.StreamWriter) -> None:
        self._writers.append(to_guest)
        with contextlib.suppress(OSError, asyncio.CancelledError):
            from_host, to_host = await asyncio.open_connection(_LOOPBACK, self._target)
            self._writers.append(to_host)
            await asyncio.gather(
                self._carry(from_guest, to_host, self.to_host), self._carry(from_host, to_guest, self.to_guests)
            )
        to_guest.close()

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, counts: Counter[int]) -> None:
        queue: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
        delivering = asyncio.create_task(self._deliver(queue, writer))
        with contextlib.suppress(OSError):
            while data := await reader.read(2**16):
                counts[int(now := time.monotonic())] += len(data)
                queue.put_nowait((now + self._delay + self._chance.uniform(-self._jitter, self._jitter), data))
        queue.put_nowait((0.0, b""))
        await delivering

    async def _deliver(self, queue: asyncio.Queue[tuple[float, bytes]], writer: asyncio.StreamWriter) -> None:
        while True:
            due, data = await queue.get()
            while (wait := max(due, self._stalled_until) - time.monotonic()) > 0:
                await asyncio.sleep(min(wait, 0.05))
            if not data or writer.is_closing():
                return writer.close()
            writer.write(data)
