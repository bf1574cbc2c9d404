"""A red player in a real window fires, by real clicks, at a blue guest of the same real host."""

import numpy as np

from haptics.vest import open_vest
from net.guest import Guest
from net.invitation import read_invitation
from sim.snapshot import Gunshot
from tests.rigs.drill import hall_scenario, health_bar, lit_row
from tests.rigs.screen import xvfb
from tests.rigs.team import parties
from vr_app.company.seeing import Company
from vr_app.cues import Cues

FIRM = 60  # a motor's level as it is sent, which the engines' hum does not reach
POSTS = [
    {"name": "red", "role": "intruder", "deck": "main", "position": [3.0, 3.0], "heading_deg": 180},
    {"name": "blue", "role": "security-officer", "deck": "main", "position": [1.5, 3.0], "heading_deg": 0},
]


class Target:
    """What a guest sees and feels, without a display."""

    def __init__(self, guest, vest):
        self._guest, self._vest, self._cues = guest, vest, Cues(vest, guest.scenario.layout)
        self.shots, self.strongest, self.sees_a_weapon = [], 0, False

    def watch(self):
        reading = self._guest.read()
        own = reading.latest.avatars[0]
        self._cues.update(reading, own.place, own.heading)
        self.shots += [event for event in reading.events if isinstance(event, Gunshot)]
        self.sees_a_weapon = any(body.right and body.right.armed for body in Company(0).figures(reading).values())
        if output := self._vest.step():
            self.strongest = max(self.strongest, *output.motors)
        return self


def orange_tip(picture):
    red, green, blue = np.moveaxis(picture[len(picture) // 2 :, picture.shape[1] // 2 :], -1, 0)
    return ((red > 200) & (green > 90) & (green < 170) & (blue < 60)).sum() > 10


def test_a_drawn_weapon_is_seen_by_both_and_a_click_reaches_the_others_vest(tmp_path):
    keys = {"alarm": "manual", "behaviour": "full", "post": POSTS, "trainee": {"post": "blue"}, "security": {}}
    with xvfb(tmp_path / "screen", (480, 300)) as screen, parties(tmp_path) as start:
        host = start("host", hall_scenario(tmp_path, **keys), "--wait-for", 2)
        flags = "--display", "window", "--quality", "low", "--vest", "off", "--microphone", "off", "--post", "red"
        red = start("join", host.invitation(), *flags, environment={"DISPLAY": screen.name})
        with (
            Guest(read_invitation(str(host.invitation())), "Blue", "blue") as guest,
            open_vest("virtual", print) as vest,
        ):
            blue = Target(guest, vest)
            red.hears("has begun in the window")
            screen.xdotool("mousemove", 285, 257)  # on the last button, which closes the briefing
            red.until(lambda: lit_row(screen.picture()), "the briefing's button")
            screen.xdotool("click", 1)
            red.until(lambda: health_bar(picture := screen.picture()).any() and not lit_row(picture), "the ship")
            assert not orange_tip(screen.picture())
            assert not blue.watch().sees_a_weapon
            screen.xdotool("key", "e")
            red.until(lambda: orange_tip(screen.picture()) and blue.watch().sees_a_weapon, "the weapon")
            assert blue.strongest < FIRM
            red.until(lambda: blue.watch().shots or screen.xdotool("click", 1), "a shot")
            red.until(lambda: blue.watch().strongest >= FIRM, "the hit on the vest")
            assert (blue.shots[0].avatar, blue.shots[0].team, blue.shots[0].hit_avatar) == (1, "red", 0)
