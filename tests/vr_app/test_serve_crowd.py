"""`serve-crowd` as its own process, driven by a plain socket."""

import socket
import subprocess
import sys

import pytest

from tests.support import ROOT, musterdeck_here, write_scenario


class Client:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.file, self.heard = self.socket.makefile(encoding="ascii"), []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()
        self.socket.close()

    def ask(self, text, until):
        """Gives the fields of the next line of that kind."""
        self.socket.sendall(f"{text}\r\n".encode())
        for line in self.file:
            kind, *fields = line.removesuffix("\n").split(";")
            self.heard.append((kind, *fields))
            if kind == until:
                return fields
            assert kind != "error", line
            assert kind != "time" or float(fields[0]) < 60, f"no {until} in a minute"
        raise AssertionError(f"closed before {until}")


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    """The cabin fills with a gas that kills in seconds, as the server runs only in real time."""
    group = {"deck": "upper", "positions": [[16.7, 6.5], [15, 1]], "response": 0, "exit": "port"}
    gas = {"at": 0, "do": "gas", "gas": "hcn", "rate": 0.5, "deck": "lower", "position": [1.5, 2]}
    scenario = write_scenario(tmp_path_factory.mktemp("served"), group=[group], event=[gas])
    command = [sys.executable, "-m", "vr_app", "serve-crowd", scenario, "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            host, port = server.stdout.readline().split()[-1].split(":")
            assert host == "127.0.0.1"
            yield int(port)
            assert server.poll() is None
        finally:
            server.kill()


def test_a_plain_socket_exercises_every_command_of_both_tables(port):
    with Client(port) as client, Client(port) as second_channel:
        assert client.ask("loadFire;1;2", "fireLoaded") == []
        assert client.ask("populate;2\nflowRate;0", "Ready") == []
        assert client.heard[1:4] == [("time", "0.00"), ("add", "1", "16.700", "6.500"), ("add", "2", "15.000", "1.000")]
        assert client.ask("add;red;1.5;2", "added") == ["red", "3"]
        assert client.ask("add;blue;18;5", "added") == ["blue", "4"]
        assert client.ask("move;4;18;5.1;0;1;0", "moved") == ["4"]
        assert client.ask("startFire", "fireStarted") == ["0.00"]
        assert client.ask("playPause", "playing") == []

        evacuate = "gesture;4;1;2;18;5.1;1;0;0;2;3;1;1;1;20;30"
        agent, *_, time, distance = client.ask(f"{evacuate}\nface;4;-1;1;0", "move")
        assert (agent, float(time) > 0, float(distance) < 0.2) == ("1", True, True)
        assert client.ask("", "delete") == ["1"]
        (alarm,) = client.ask("startAlarm", "alarmStarted")
        assert [line for line in client.heard if line[0] == "time"][-1] == ("time", alarm)
        assert second_channel.ask("", "kill")[:2] == ["3", "1"]

        assert "is dead" in client.ask(f"kill;4;1;{alarm}\n{evacuate}", "error")[0]
        assert "no avatar 4" in client.ask("delete;4\nmove;4;18;5;0;0;0", "error")[0]
        assert client.ask("playPause", "pausing") == []
        assert [line[:3] for line in client.heard if line[0] == "kill"] == [("kill", "3", "1")]
        assert not {"added", "moved", "Ready"} & {line[0] for line in second_channel.heard}


def test_a_connection_that_never_reads_holds_up_no_other(port):
    with Client(port) as client, Client(port) as deaf:
        client.ask("populate;20\nflowRate;0", "Ready")
        with pytest.raises(ConnectionError):  # noqa: PT012
            for _ in range(10_000):
                deaf.socket.sendall(b"nonsense\n" * 1000)
        assert client.ask("playPause", "playing") == []
        assert client.ask("", "time") == ["0.05"]


def test_a_last_line_needs_no_end_if_the_sender_closes_its_side(port):
    with Client(port) as client:
        client.socket.sendall(b"loadFire;0;0")
        client.socket.shutdown(socket.SHUT_WR)
        assert client.file.read().endswith("fireLoaded\n")


def test_a_port_that_is_taken_is_explained(port):
    result = musterdeck_here("serve-crowd", "--port", port)
    assert (result.returncode, f"port {port}" in result.stderr, "--port" in result.stderr) == (2, True, True)
