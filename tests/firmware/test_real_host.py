"""The real host, with its link and its limits, against the compiled firmware."""

import contextlib
import os
import select
import threading

from haptics.mixer import Cue
from haptics.sensation import read_sensation
from haptics.vest import open_vest
from tests.rigs.avr import avr_board
from tests.rigs.patience import wait_for
from tests.support import musterdeck_here

EVERYTHING = "vibration = [{ duration = 60 }]\nheat = [{ duration = 60 }]"


@contextlib.contextmanager
def cable(board, port):
    """Joins the board to a port of that name, which is gone once this closes."""
    import tty  # not on Windows

    (far, near), line, pulled = os.openpty(), os.open(board.port, os.O_RDWR | os.O_NOCTTY), threading.Event()
    tty.setraw(near)

    def carry():
        while not pulled.is_set():
            for end in select.select([far, line], [], [], 0.05)[0]:
                os.write(line if end == far else far, os.read(end, 4096))

    carrier = threading.Thread(target=carry)
    carrier.start()
    port.symlink_to(os.ttyname(near))
    try:
        yield
    finally:
        pulled.set()
        carrier.join()
        port.unlink()
        for end in (far, near, line):
            os.close(end)


def test_play_strikes_and_vibrates_within_the_cap_and_ends_all_off():
    with avr_board() as board:
        played = musterdeck_here(
            "vest", "play", "bump", "--vest", board.spec, "--turn", "90", "--cap", "0.5", "--impact"
        )
        board.run(0.1)
    assert played.returncode == 0, played.stderr
    assert [(pulse.solenoid, 18 < pulse.ms < 21) for pulse in board.pulses()] == [(2, True)]
    assert 0 < max(max(state.motors) for state in board.history) <= 50
    assert board.state.is_off


def test_an_unplugged_vest_turns_itself_off_and_comes_back_from_all_off(tmp_path):
    (tmp_path / "long.toml").write_text(EVERYTHING)
    cue, port = Cue(read_sensation(tmp_path / "long.toml")), tmp_path / "port"

    def play_until_felt():
        assert vest.wait_until_ready(60)
        vest.play(cue)
        wait_for(lambda: all(board.state.currents) and any(board.state.motors), "heat and vibration")

    with avr_board() as board, contextlib.ExitStack() as stack:
        with cable(board, port):
            vest = stack.enter_context(open_vest(f"serial:{port}", print))
            vest.set_profile(None)
            play_until_felt()
        wait_for(lambda: board.state.is_off and not vest.status.connected, "the vest to be off")
        off = board.state.time
        with cable(board, port):
            assert vest.wait_until_ready(60)
            back = board.state.time
            wait_for(lambda: board.state.time > back + 0.3, "some frames")
            assert all(state.is_off for state in board.since(off))
            play_until_felt()
