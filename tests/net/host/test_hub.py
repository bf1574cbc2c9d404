import dataclasses
import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from net import wire
from net.frames import FrameDecoder
from net.host.allowances import RATES
from net.host.gate import RefusedError
from net.voice.packets import Said
from sim.commands import Board, Leave, MoveAvatar, Perform, Transmit
from sim.snapshot import Alarm, Announcement, Note
from tests.net.host.hosting import CORRIDOR, Table, hello

POSE = MoveAvatar(0, CORRIDOR, 0.0, 1.6)


def test_the_world_waits_in_the_lobby_where_posts_change_hands(scenario, snapshot):
    table = Table(scenario, snapshot, started=False)
    one, two, instructor = table.join(name="A", post="AFT"), table.join(name="B"), table.join("instructor")
    table.say(two, wire.Choose("aft"), wire.Choose(None, one.member.number), wire.Start(), wire.Do(POSE))
    assert table.told(two, wire.Denied)[0].reason == 'A holds the post "aft". Choose from: fore.'
    assert table.feed.paused
    assert table.feed.sent == []
    table.say(one, wire.Choose("fore"))
    table.say(instructor, wire.Choose("aft", two.member.number), wire.SetPaused(False))
    assert table.feed.paused
    table.say(instructor, wire.Start())
    table.beat()
    assert table.feed.commands == [Board(0, "A", 1), Board(1, "B", 0)]
    assert not table.feed.paused
    lobby = table.told(one, wire.Lobby)[-1]
    assert lobby.started
    assert [(each.name, each.post) for each in lobby.members] == [("A", "fore"), ("B", "aft"), ("Instructor 1", None)]


def test_a_mistyped_post_is_refused_with_the_nearest(table):
    with pytest.raises(RefusedError, match='Did you mean "fore"'):
        table.join(post="fore1")


def test_names_are_made_short_plain_and_unique(table):
    names = [table.join("observer", name=name).member.name for name in ("Åsa", "åsa", " \x1b[2JA\nB\u202e", "x" * 200)]
    assert names == ["Åsa", "åsa 2", "[2JA B", "x" * 40]


def test_whoever_drops_comes_back_as_themselves_and_nobody_else_can(table):
    first = table.join(name="A", post="aft")
    table.do(first, Transmit(0, "radio-1", True))
    table.hub.drop(first)
    assert table.feed.commands[-2:] == [Transmit(0, "radio-1", False), Leave(0)]
    assert table.join(name="A", token="guessed").member.avatar == 1
    assert table.join("instructor", token=first.member.token).member.avatar is None
    table.join(name="Other", token=first.member.token)
    assert table.feed.commands[-1] == Board(0, "A", 0)


def test_coming_back_before_the_drop_is_noticed_ends_the_old_connection(table):
    old = table.join(name="A")
    new = table.join(token=old.member.token)
    table.hub.drop(old)
    assert table.told(old, wire.Refusal)[0].kind == "replaced"
    assert table.feed.commands == [Board(0, "A"), Leave(0), Board(0, "A")]
    assert (table.do(old, POSE), table.do(new, POSE)) == ([], [POSE])


def test_coming_back_again_and_again_is_slowed(table):
    token = table.join().member.token
    for _ in range(RATES["return"][1]):
        table.join(token=token)
    with pytest.raises(RefusedError, match="too often"):
        table.join(token=token)
    table.now += 2
    assert table.join(token=token).member.avatar == 0


def test_a_full_drill_gives_away_only_a_place_that_was_never_boarded(table):
    table.hub.drop(table.join())
    table.join()
    table.hub.drop(table.hub.admit(hello(), "trainee", 0.0, lambda: None))
    assert table.join().member.avatar == 2
    with pytest.raises(RefusedError, match="All 3 places"):
        table.join()


def test_an_instructors_pause_ends_when_they_go(table):
    table.say(instructor := table.join("instructor"), *[wire.SetPaused(True)] * 100)
    assert table.told(instructor, wire.Denied) == []
    assert table.do(table.join(), POSE) == []
    table.say(instructor, wire.Goodbye())
    assert not table.feed.paused


def test_a_slow_guest_skips_frames_but_loses_no_event(table):
    quick, slow = table.join(), table.join()
    decoders, ticks, events = {quick: FrameDecoder(), slow: FrameDecoder()}, {quick: [], slow: []}, []
    for beat in range(1, 21):
        table.beat(Alarm(float(beat)))
        for link in (quick, slow) if beat % 10 == 0 else (quick,):
            told = table.told(link)
            ticks[link] += [decoders[link].decode(each.data).tick for each in told if isinstance(each, wire.Frame)]
            if link is slow:
                events += [event for each in told if isinstance(each, wire.Events) for event in each.unpack()]
    assert ticks == {quick: list(range(2, 41, 2)), slow: [20, 40]}
    assert events == [Alarm(float(beat)) for beat in range(1, 21)]


def test_a_guest_who_takes_nothing_is_cut_off_before_memory_fills(table):
    deaf = table.join()
    for _ in range(6):
        table.beat(Announcement(0.0, "x" * 2**20, ()))
    assert [each.kind for each in table.told(deaf)] == ["slow"]
    assert table.feed.commands[-1] == Leave(0)


def test_a_silent_guest_is_dropped_but_not_for_the_hosts_own_stall(table):
    silent, lively = table.join(), table.join()
    table.now += 60
    table.beat()
    assert not silent.is_closed
    for _ in range(60):
        table.say(lively, wire.Ping())
        table.beat()
    assert (silent.is_closed, lively.is_closed) == (True, False)


def test_commands_beyond_the_rate_are_denied_and_a_flood_is_sent_away(table):
    link, deed = table.join(), Perform(0, "feel-door")
    assert sum(len(table.do(link, deed)) for _ in range(500)) == RATES["deed"][1]
    table.now += 1
    assert sum(len(table.do(link, deed)) for _ in range(500)) == RATES["deed"][0]
    table.say(link, *[wire.Ping()] * RATES["message"][1])
    assert [each.kind for each in table.told(link)] == ["misbehaved"]


def test_a_message_with_any_byte_changed_raises_nothing(scenario, snapshot):
    table = Table(scenario, snapshot)
    link = table.join()
    messages = wire.Do(POSE), wire.Speech(Said("nearby", 1, b"a")), wire.Choose("aft"), wire.Fetch("0" * 64)

    @settings(max_examples=150, deadline=None, database=None, derandomize=True)
    @given(st.sampled_from(messages), st.integers(0, 200), st.binary(max_size=3))
    def change(message, at, new):
        data = wire.encode(message)
        at %= len(data)
        table.now += 10
        again = table.join(token=link.member.token)
        table.say(again, data[:at] + new + data[at + 1 :])
        assert again.is_closed == bool(table.told(again, wire.Refusal))

    change()


def test_only_the_scenarios_files_can_be_fetched(table):
    link = table.hub.admit(hello(), "observer", 0.0, lambda: None)
    for file in table.told(link, wire.Welcome)[0].manifest.files:
        table.say(link, wire.Fetch(file.digest))
        assert hashlib.sha256(table.told(link, wire.Chunk)[0].data).hexdigest() == file.digest
    table.say(link, wire.Fetch("0" * 64))
    assert table.told(link, wire.Refusal)[0].kind == "misbehaved"


def test_a_trainee_is_not_sent_bookmarks_or_the_messages_of_another(table):
    notes = Note(0.0, "bookmark", "a"), Note(0.0, "message", "b", 1), Note(0.0, "message", "c", 0)
    links = table.join(), table.join("observer")
    table.beat(*notes)
    assert [table.told(link, wire.Events)[0].unpack() for link in links] == [[notes[2]], list(notes)]


def test_speech_reaches_those_whom_the_rules_name_and_consent_is_shown(table):
    links = speaker, _, _, observer = table.join(), table.join(), table.join(), table.join("observer")

    def heard(who):
        table.say(who, wire.Speech(Said("radio-1", 7, b"opus", consent=True)))
        return [[each.heard.said.channel for each in table.told(link, wire.Relayed)] for link in links]

    assert heard(speaker) == [[], ["nearby"], ["radio-1"], ["radio-1"]]
    assert heard(observer) == [[], [], [], []]
    assert [member.recorded for member in table.hub.lobby.members] == [True, False, False, False]
    table.feed.snapshot = dataclasses.replace(table.feed.snapshot, radio_dead=(2,))
    table.beat()
    assert heard(speaker)[2] == []


def test_nobody_joins_after_the_end(table):
    link = table.join()
    table.hub.finish({"people": 3})
    assert table.told(link) == [wire.End({"people": 3})]
    with pytest.raises(RefusedError, match="over"):
        table.join()


def test_only_an_instructor_removes_a_guest_and_nobody_the_host(table):
    table.hub.attendance.arrive(host := table.hub.roster.enrol("instructor", "Host", None))
    one, two, instructor = table.join(name="A", post="aft"), table.join(), table.join("instructor")
    table.say(two, wire.Remove(one.member.number), wire.SetClosed(True))
    table.say(instructor, wire.Remove(host.number), wire.Remove(99))
    assert [len(table.told(link, wire.Denied)) for link in (two, instructor)] == [2, 2]
    table.say(instructor, wire.Remove(one.member.number))
    assert table.told(one)[-1].kind == "removed"
    assert table.feed.commands[-1] == Leave(0)
    with pytest.raises(RefusedError, match="removed you"):
        table.join(token=one.member.token)
    table.join(name="C", post="aft")
    assert table.feed.commands[-1] == Board(2, "C", 0)


def test_places_used_up_by_joining_and_dropping_can_be_freed(table):
    links = [table.join(post=post) for post in (None, "aft", None)]
    for link in links:
        table.hub.drop(link)
    table.hub.remove(links[1].member.number)
    with pytest.raises(RefusedError, match="without --post"):
        table.join(post="fore")
    table.join(name="New")
    assert table.feed.commands[-1] == Board(1, "New", 0)
    with pytest.raises(RefusedError, match="All 3 places"):
        table.join()


def test_a_closed_drill_admits_only_its_members(table):
    trainee = table.join()
    table.say(table.join("instructor"), wire.SetClosed(True))
    table.hub.drop(trainee)
    with pytest.raises(RefusedError, match="closed to newcomers"):
        table.join("observer")
    assert table.join(token=trainee.member.token).member is trainee.member


def test_an_autopilot_is_known_by_its_avatar_only_if_it_boards(scenario, snapshot):
    table = Table(scenario, snapshot, started=False)
    table.say(table.join(), wire.Autopilot(), wire.Goodbye())
    person, automatic = table.join(), table.join()
    table.say(automatic, wire.Autopilot())
    table.say(table.join("instructor"), wire.Start())
    table.say(automatic, wire.Goodbye())
    assert (person.member.avatar, table.hub.autopiloted) == (0, {1})


def test_a_guest_who_is_starting_may_be_silent_for_a_minute(table):
    starting, started = table.join(), table.join()
    table.say(starting, wire.Ping(starting=True))
    table.say(started, wire.Ping(starting=True), wire.Ping())
    closed = []
    for seconds in (7, 52, 2):
        for _ in range(2 * seconds):
            table.now += 0.4
            table.beat()
        closed.append((starting.is_closed, started.is_closed))
    assert closed == [(False, True), (False, True), (True, True)]
