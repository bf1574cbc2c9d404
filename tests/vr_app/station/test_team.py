"""The station of a real host, worked by real clicks, with two guests aboard."""

import contextlib

import numpy as np

from net.guest import Guest
from net.invitation import read_invitation
from sim.commands import FailRadio, Message, PlaceAvatar
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from tests.sim.crewing import ward
from tests.sim.team.party import POSTS
from training.recording import open_recording
from vr_app.replay.film import find_trainee


def differ(one, other):
    return (np.abs(one - other).max(axis=-1) > 25).mean() > 0.2


def monitors_differ(instructor):
    return differ(instructor.picture_of("monitor 1"), instructor.picture_of("monitor 3"))


def test_an_instructor_watches_moves_and_messages_one_of_a_team_and_fails_the_radio(tmp_path):
    scenario = ward.scenario(tmp_path, posts=POSTS, group=[ward.person(15, 2)], alarm="manual").source
    with contextlib.ExitStack() as stack:
        screen = stack.enter_context(xvfb(tmp_path / "screen", (960, 720)))
        flags = "--display", "window", "--quality", "low", "--vest", "off", "--wait-for", 2
        instructor = stack.enter_context(station(screen, tmp_path, "host", scenario, *flags))
        instructor.until((written := instructor.out / "invitation.txt").exists, "the invitation", 600)
        for name, post in (("First", "search"), ("Second", "muster")):
            stack.enter_context(Guest(read_invitation(str(written)), name, post))
        instructor.sees("Second: in lobby")
        instructor.click("Eyes")
        in_corridor = instructor.picture_of("picture")
        instructor.choose("Whom", "Second")
        instructor.sees("Muster leader, in lobby")
        instructor.until(lambda: differ(in_corridor, instructor.picture_of("picture")), "the other's eyes")

        instructor.click("CCTV")
        instructor.until(lambda: monitors_differ(instructor), "two pictures")
        instructor.choose("camera 1", "corridor")
        instructor.until(lambda: not monitors_differ(instructor), "one")
        instructor.click("monitor 2")
        assert "monitor 1" not in instructor.shown

        instructor.click("Plan")
        instructor.click("Intervene")
        instructor.click("Trainee")
        instructor.sees("Click where to place Second")
        instructor.click("plan")
        instructor.type("Trainee##message", "Wait")
        instructor.choose("To", "Second")
        instructor.click("Send the message")
        instructor.click("Words")
        instructor.click("Radio failure")
        instructor.click("Fail the radio")
        instructor.sees("No radio works")
        instructor.choose("Area", "a room")
        instructor.click("Restore the radio")
        instructor.click("plan")
        instructor.sees("No radio in: cabin-0, cabin-1, cabin-2, lobby.")
        instructor.click("End")
        instructor.until(lambda: "The results are in" in instructor.said, "the results", 600)
    recording = open_recording(instructor.out)
    second = find_trainee(recording, "Second")
    sent = [each.command for each in recording.log().commands if each.sender != "scenario"]
    assert [command.avatar for command in sent if isinstance(command, PlaceAvatar)] == [second]
    assert [command for command in sent if isinstance(command, Message | FailRadio)] == [
        Message("Wait", second),
        FailRadio(True),
        FailRadio(False, rooms=(3,)),
    ]
