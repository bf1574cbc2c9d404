"""The lobby in real windows, and a guest in a headset on the real Monado runtime."""

import dataclasses

from net.guest import Guest
from net.invitation import read_invitation
from sim.commands import ShowLimbs
from sim.scenario.file import load_scenario
from tests.rigs.drill import hall_scenario
from tests.rigs.monado import monado
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from tests.rigs.team import parties
from training.recording import open_recording
from vr_app.briefing import briefing_of
from vr_app.team.session import Team


def test_a_host_gives_out_a_post_in_the_lobby_starts_the_drill_and_ends_it_for_all(tmp_path):
    arguments = "host", "night-cabin-fire", "--quality", "low"
    with xvfb(tmp_path / "screen", (1280, 720)) as screen, station(screen, tmp_path, *arguments) as host:
        host.sees("Start the drill")
        with Guest(read_invitation(str(host.out / "invitation.txt")), "Trainee A") as guest:
            host.click(f"##post{guest.welcome.member}")
            host.click(host.sees("forward cabins ("))
            host.until(lambda: guest.lobby.members[-1].post == "forward cabins", "the post")
            assert (guest.lobby.started, guest.first.tick) == (False, 0)
            with Guest(read_invitation(str(host.out)), "Unwanted") as unwanted:
                for label in ("Closed to newcomers", "##unwanted", "Remove Unwanted", "Remove for good"):
                    host.click(label)
                host.until(lambda: unwanted.failure and guest.lobby.closed, "the removal")
            host.click("Start the drill")
            host.until(lambda: guest.aboard, "the boarding")
            host.click("End")
            assert host.status() == 0, host.said
            assert "debrief.html" in guest.results["files"]
            lobby = guest.lobby
    assert [(each["name"], each["post"]) for each in host.summary["trainees"]] == [("Trainee A", "forward cabins")]

    team = Team(load_scenario("night-cabin-fire"), "trainee", lobby.members[-1].number, lambda: lobby, None, None)
    told, usual = (briefing_of(each.own_scenario()).text for each in (team, dataclasses.replace(team, member=None)))
    assert "Your rooms: cabin-107" in told
    assert "Your rooms: cabin-101" in usual
    assert "Feel all six doors" in usual
    assert "Feel all six doors" not in told


def test_a_guest_in_a_headset_walks_out_with_a_hand_up_and_is_handed_the_debrief(tmp_path):
    with monado() as runtime, parties(tmp_path, runtime.python) as start:
        near_the_exit = {"deck": "main", "position": [4.0, 3.0], "heading_deg": 0}
        host = start("host", hall_scenario(tmp_path, response=0, at=(5, 2), trainee=near_the_exit), "--wait-for", 1)
        flags = "--display", "headset", "--vest", "virtual", "--quality", "low"
        guest = start("join", host.invitation(), *flags, environment=runtime.environment)
        guest.hears("has begun in the headset")
        runtime.headset.set("right", position=(0.2, 2.0, -0.1))
        runtime.headset.set("left", stick=(0, 1))
        assert guest.status() == 0, guest.said
        assert host.status() == 0, host.said
    assert (guest.summary["display"], guest.summary["trainee"]["outcome"]) == ("headset", "evacuated")
    assert (guest.out / "debrief.html").is_file()
    limbs = [each.command for each in open_recording(host.out).commands if isinstance(each.command, ShowLimbs)]
    assert limbs[-1].right.offset[2] > limbs[-1].head.offset[2] > limbs[-1].left.offset[2]
