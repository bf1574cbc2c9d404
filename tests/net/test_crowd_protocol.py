"""The crowd server's protocol, joined to its engines in memory."""

import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from net.crowd_server.protocol import LAGGING, MOST_UNSENT, Protocol
from net.crowd_server.requests import Lines, read_request
from sim.demeanour import Stance
from sim.scenario.file import load_scenario
from sim.snapshot import PersonState
from tests.support import make_scenario

IN_THE_LOBBY = {"deck": "upper", "positions": [[15.5, 2], [16, 4], [15.5, 6]], "speed": 1.0, "response": 0}


class Engine:
    """Keeps the picture that a game would, from the lines alone."""

    def __init__(self, protocol):
        self.protocol, self.connection = protocol, protocol.connect()
        self.agents, self.poses, self.seen, self.time = {}, {}, [], None

    def ask(self, text):
        """Gives the lines that are not news of the crowd."""
        self.connection.receive(text if isinstance(text, bytes) else f"{text}\n".encode())
        while self.connection.unanswered:
            self.protocol.answer_next(self.connection)
        return self.read()

    def wait(self, seconds):
        replies = []
        for _ in range(round(seconds * 20)):
            self.protocol.step()
            replies += self.read()
        return replies

    def read(self):
        lines, replies = self.connection.unsent.decode("ascii").splitlines(), []
        self.connection.unsent.clear()
        for line in lines:
            match line.split(";"):
                case ["add", agent, x, y]:
                    assert agent not in self.seen
                    self.seen.append(agent)
                    self.agents[agent] = (float(x), float(y), 0.0, 0.0, 0.0)
                case ["move", agent, x, y, vx, vy, time, distance]:
                    assert (agent in self.agents, float(time)) == (True, self.time)
                    self.agents[agent] = tuple(map(float, (x, y, vx, vy, distance)))
                case ["delete", agent]:
                    del self.agents[agent]
                case ["time", time]:
                    self.time = float(time)
                case ["pose", agent, *fields]:
                    self.poses[agent] = tuple(map(float, fields))
                case _:
                    replies.append(line)
        return replies

    def add(self, *position):
        (reply,) = self.ask(f"add;r;{';'.join(map(str, position))}")
        return reply.removeprefix("added;r;")

    def gesture(self, avatar, gesture, *, at=(14.5, 4), towards=(1, 0), start=0, lasts=1, compliance=1, obeyed=30):
        figures = (*at, *towards, start, lasts, 20, 1, 1, compliance, obeyed, obeyed)
        return self.ask(f"gesture;{avatar};0;{gesture};{';'.join(map(str, figures))}")

    def speeds(self):
        return [math.hypot(vx, vy) for _, _, vx, vy, _ in self.agents.values()]

    def stances(self):
        return [self.poses[agent][2] for agent in self.agents]


@pytest.fixture
def serve(tmp_path):
    def start(group=IN_THE_LOBBY, setup="details\nflowRate;0\nplayPause", **keys):
        engine = Engine(Protocol(make_scenario(tmp_path, group=[group], **keys)))
        engine.ask(setup)
        return engine

    return start


@settings(deadline=None, database=None, derandomize=True)
@given(st.lists(st.integers(0, 60)))
def test_lines_are_the_same_wherever_packets_end(cuts):
    stream, lines = b"populate;5\r\nflowRate;0\n\n  \nplayPause\rstartFire\0startAlarm\nunfinished", Lines()
    bounds = [0, *sorted(cuts), len(stream)]
    found = [line for start, end in itertools.pairwise(bounds) for line in lines.feed(stream[start:end])]
    assert found == [b"populate;5", b"flowRate;0", b"playPause", b"startFire", b"startAlarm"]


def test_a_line_as_dotnet_writes_it_reads_like_a_clean_one(serve):
    assert serve().ask("\ufeffADD; player 1 ;15,5;4,0E0;\r") == ["added;player 1;4"]


def test_each_bad_line_gets_one_error_that_names_its_fault_and_changes_nothing(serve):
    engine = serve()
    avatar = engine.add(15, 4)
    faults = {
        b"dance": "no command 'dance'",
        b"\xff\xfe;1": "no command",
        b"x" * 100_000: "longer than 1024",
        b"populate": "takes 1: avatar_count",
        b"populate;-1": "avatar_count must be a whole number",
        b"populate;2.5": "avatar_count must be a whole number",
        b"populate;9000\nflowRate;0": "no floor for 9,000",
        b"flowRate;inf": "rate must be",
        b"loadFire;4;1": "a room from 1 to 3",
        b"add;1;nan;0": "position_x must be",
        b"move;99;1;1;0;0;0": "no avatar 99",
        b"delete;1": "no avatar 1",
        b"kill;0;0;0": "no avatar 0",
        b"startFire;now": "takes 0",
        f"gesture;{avatar};0;8;1;1;1;0;0;1;5;1;1;1;5;5".encode(): "gesture_id must be",
        f"gesture;{avatar};0;0;1;1;1;0;0;1;5;90;1;1;5;5".encode(): "probability_close must be",
        f"gesture;{avatar};0;0;1;1;1;0;0;1;5;1;1;1;9;5".encode(): "avatar_min_duration is above",
        f"gesture;{avatar};0;0;1;1;1;0;1e9;1;5;1;1;1;5;5".encode(): "start_time is far ahead",
    }
    for line, fault in faults.items():
        (reply,) = engine.ask(line + b"\n")
        kind, text = reply.split(";")
        assert (kind, fault in text) == ("error", True), reply
    assert (engine.wait(1), list(engine.agents), engine.time) == ([], ["1", "2", "3"], 1.0)


def test_a_web_page_cannot_post_commands(serve):
    engine = serve()
    assert engine.ask("POST / HTTP/1.1\r\n\r\nplayPause") == []
    assert engine.connection.rejected
    assert engine.protocol.playing


@pytest.mark.parametrize("name", ["cabin-fire", "security-incident"])
def test_populate_gives_exactly_that_many_before_ready(name):
    engine = Engine(Protocol(load_scenario(name)))
    for count in (0, 1, 37, 800):
        assert engine.ask(f"populate;{count}") == []
        engine.connection.receive(b"flowRate;60\n")
        engine.protocol.answer_next(engine.connection)
        assert engine.connection.unsent.endswith(b"\nReady\n")
        engine.read()
        assert (len(engine.agents), engine.time, engine.ask("playPause")) == (count, 0, ["playing"])
        engine.wait(1)


def test_populate_does_not_wait_for_those_who_would_enter_later(serve):
    assert len(serve({"deck": "upper", "count": 9, "entry": [10, 20]}, "populate;5\nflowRate;0").agents) == 5


def test_populate_may_follow_flow_rate(serve):
    engine = serve(setup="flowRate;0")
    assert (engine.ask("populate;7"), len(engine.agents)) == (["Ready"], 7)


def test_nobody_leaves_until_the_engine_starts_the_alarm_and_then_moves_add_up(serve):
    engine = serve({**IN_THE_LOBBY, "exit": "port"}, alarm=0)
    engine.wait(5)
    assert engine.speeds() == [0, 0, 0]
    assert engine.ask("startAlarm") == ["alarmStarted;5.00"]
    engine.wait(1)
    x, y, _, _, distance = engine.agents["1"]
    engine.wait(0.05)
    after = engine.agents["1"]
    assert after[:2] == pytest.approx((x + after[2] / 20, y + after[3] / 20), abs=1e-3)
    assert after[4] - distance == pytest.approx(math.dist((x, y), after[:2]), abs=5e-3)
    assert 0.5 < engine.speeds()[0] < 1.5
    engine.wait(20)
    assert (engine.agents, engine.ask("startAlarm")) == ({}, ["alarmStarted;5.00"])


def test_people_leave_and_come_at_the_flow_rate(serve):
    engine = serve({"deck": "upper", "count": 20, "profile": "imo-male-30-50"}, "flowRate;24\nplayPause")
    engine.wait(60)
    assert 19 <= len(engine.seen) - 20 <= 24
    assert len(engine.agents) >= 18
    assert sum(y < 6 for _, y, *_ in engine.agents.values()) >= 10  # the newcomers have walked in


def test_a_gesture_may_be_named_in_the_reports_own_words():
    names = "stop", "go on", "Start evacuating", "get down", "get up", "get out of the way"
    for number, name in enumerate(names):
        worded, numbered = (f"gesture;1;{ids};1;1;1;0;0;1;5;1;1;1;5;5" for ids in (f"voice;{name}", f"1;{number}"))
        assert read_request(worded.encode()) == read_request(numbered.encode())


def test_stop_holds_people_until_go_on(serve):
    engine = serve({**IN_THE_LOBBY, "exit": "port", "positions": [[15.5, 1], [16.5, 1]]})
    avatar = engine.add(14.5, 1, 2.8)
    engine.ask("startAlarm")
    engine.wait(1)
    engine.gesture(avatar, 0, at=(14.5, 1))
    engine.wait(15)
    assert engine.speeds() == [0, 0]
    engine.gesture(avatar, 1, at=(14.5, 1))
    engine.wait(15)
    assert engine.agents == {}


def test_start_evacuating_needs_no_alarm_but_does_need_compliance(serve):
    engine = serve({**IN_THE_LOBBY, "exit": "port"})
    avatar = engine.add(14.5, 4)
    engine.gesture(avatar, 2, compliance=0)
    engine.wait(15)
    assert len(engine.agents) == 3
    engine.gesture(avatar, 2)
    engine.wait(15)
    assert engine.agents == {}


def test_people_get_down_at_the_start_time_and_up_again(serve):
    engine = serve()
    avatar = engine.add(14.5, 4)
    engine.gesture(avatar, 3, start=2)
    engine.wait(1.5)
    assert engine.stances() == [Stance.STANDING] * 3
    engine.wait(1.5)
    assert engine.stances() == [Stance.CRAWLING] * 3
    engine.gesture(avatar, "get-up")
    engine.wait(1)
    assert engine.stances() == [Stance.STANDING] * 3


@pytest.mark.parametrize(("lasts", "steps_aside"), [(5, True), (0.5, False)])
def test_facing_someone_addresses_them_only_while_the_gesture_lasts(serve, lasts, steps_aside):
    engine = serve({**IN_THE_LOBBY, "positions": [[17, 4.1]]})
    avatar = engine.add(14.5, 4)
    engine.gesture(avatar, 5, towards=(-1, 0), lasts=lasts)
    engine.wait(2)
    assert engine.agents["1"][:2] == (17, 4.1)
    assert engine.ask(f"face;{avatar};1;0;2") == []
    engine.wait(3)
    assert (engine.agents["1"][1] > 4.8) == steps_aside


def test_an_avatar_that_walks_up_the_stair_is_heard_on_the_upper_deck(serve):
    engine = serve()
    avatar = engine.add(8, 5)
    for step in range(66):
        assert engine.ask(f"move;{avatar};{8 + step / 10};5;2;0;0") == [f"moved;{avatar}"]
        engine.wait(0.05)
    engine.gesture(avatar, 3, at=(14.5, 5))
    engine.wait(1)
    assert engine.stances() == [Stance.CRAWLING] * 3


def test_people_walk_round_an_avatar_until_it_is_deleted(serve):
    def track(commands):
        engine = serve({"deck": "lower", "positions": [[3, 5]], "speed": 1.0, "response": 0})
        engine.ask(f"{commands}\nstartAlarm")
        return [engine.wait(0.1) or engine.agents["1"][:2] for _ in range(60)]

    alone = track("")
    x, y = alone[30]
    assert min(math.dist(point, (x, y)) for point in track(f"add;r;{x};{y}")) > 0.25
    assert track(f"add;r;{x};{y}\ndelete;2") == alone


def test_a_fire_kills_the_avatar_beside_it_once_and_not_one_that_was_shot(serve):
    engine = serve({**IN_THE_LOBBY, "exit": "port"}, event=[{"at": 0, "do": "lock-door", "door": "cabin-door"}])
    burnt, shot = engine.add(1.5, 1.5), engine.add(1, 1)
    assert engine.ask(f"loadFire;1;3\nkill;{shot};1;0\nstartFire") == ["fireLoaded", "fireStarted;0.00"]
    replies = []
    while not replies and engine.time < 300:
        replies = engine.wait(1)
    ((kind, avatar, reason, time),) = (reply.split(";") for reply in replies + engine.wait(2))
    assert (kind, avatar, reason in "12") == ("kill", burnt, True)
    assert float(time) == pytest.approx(engine.time - 2.5, abs=0.5)


def test_a_killed_agent_lies_where_it_fell(serve):
    engine = serve({**IN_THE_LOBBY, "exit": "port"})
    engine.ask("kill;2;1;0\nstartAlarm")
    engine.wait(15)
    assert (engine.agents, engine.poses["2"][3]) == ({"2": (16, 4, 0, 0, 0)}, PersonState.DEAD)


def test_an_avatars_place_is_free_again_once_it_is_deleted(serve):
    engine = serve()
    avatars = [engine.add(5, 5) for _ in range(32)]
    assert "32 avatars already" in engine.ask("add;more;5;5")[0]
    engine.ask(f"delete;{avatars[0]}")
    assert int(engine.add(5, 5)) > int(avatars[-1])


def test_a_lagging_engine_is_sent_nothing_more_and_then_catches_up(serve):
    engine = serve({**IN_THE_LOBBY, "exit": "port"})
    slow = Engine(engine.protocol)
    slow.connection.say(*["moved;0"] * LAGGING)
    backlog = len(slow.connection.unsent)
    engine.ask("startAlarm")
    engine.wait(4)
    assert len(slow.connection.unsent) == backlog
    slow.read()
    engine.protocol.report()
    assert slow.read() == []
    assert (slow.agents, slow.time) == (engine.agents, 4.0)
    assert 0 < len(slow.agents) < 3
    slow.connection.say("x" * MOST_UNSENT)
    assert slow.connection.rejected


def test_an_engine_that_comes_back_resumes_unless_it_sets_up_anew(serve):
    first = serve()
    avatar = first.add(15, 4)
    first.wait(1)
    first.protocol.disconnect(first.connection)
    second = Engine(first.protocol)
    assert second.ask(f"move;{avatar};15;4;0;0;1\nplayPause") == [f"moved;{avatar}", "playing"]
    assert (list(second.agents), second.time) == (["1", "2", "3"], 1.0)
    second.protocol.disconnect(second.connection)
    third = Engine(first.protocol)
    assert (third.ask("populate;2\nflowRate;0"), third.seen, third.time) == (["Ready"], ["1", "2"], 0.0)


def test_commands_with_extreme_figures_in_any_order_leave_the_crowd_somewhere(serve):
    engine, chance, errors = serve(), random.Random(1), 0
    commands = ["loadFire;1;2", "flowRate;60", "add;r;5;5", "move;A;11;5;1;0;0", "face;A;1;0;0", "startAlarm"]
    commands += [f"gesture;A;0;{order};15;4;1;0;0;1;20;1;1;1;5;5" for order in range(8)]
    extremes = ["0", "-1", "5e-324", "1e4", "1e6", "1e9", "-1e9", "1e18", "nan", ""]
    avatar = engine.add(15, 4)
    for _ in range(300):
        name, *fields = chance.choice(commands).replace(";A", f";{avatar}").split(";")
        if fields:
            fields[chance.randrange(len(fields))] = chance.choice(extremes)
        errors += sum(reply.startswith("error;") for reply in engine.ask(";".join([name, *fields])))
        engine.wait(0.05)
        assert all(math.isfinite(figure) for agent in engine.agents.values() for figure in agent)
    assert 30 < errors < 270
