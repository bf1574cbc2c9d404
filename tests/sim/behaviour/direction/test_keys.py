"""Direction as a scenario's author writes it."""

import pytest

from files.errors import InputError
from sim.check import own_warnings
from tests.support import make_scenario

CREW = [{"name": "crew", "deck": "lower", "count": 1, "profile": "imo-crew"}]
POST = {"deck": "lower", "position": [8, 5]}
ORDER = {"at": 1, "do": "order", **POST}
GUIDE = {"group": "crew", "do": "guide", **POST}


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"event": [{**ORDER, "order": "evacuat"}]}, "evacuate"),
        ({"event": [{**ORDER, "order": "stop"}]}, 'needs "heading_deg"'),
        ({"event": [{**ORDER, "order": "follow-me"}]}, "nobody to follow"),
        ({"event": [{**ORDER, "order": "go-that-way"}]}, 'needs "towards"'),
        ({"event": [{**ORDER, "order": "get-up", "compliance": 80}]}, "from 0 to 1"),
        ({"event": [{"at": 1, "do": "barrier"}]}, 'one of "door", "exit" and "stair"'),
        ({"event": [{"at": 1, "do": "barrier", "exit": "port", "deck": "lower"}]}, "does not open on"),
        ({"event": [{"at": 1, "do": "announce", "text": "Go", "use": "port", "avoid": "Port"}]}, "in both"),
        ({"director": [POST]}, "director 1: has nothing to say"),
        ({"director": [{**POST, "avoid": "foreward"}]}, "forward"),
        ({"duty": [{**GUIDE, "group": "crow"}]}, 'no group "crow"'),
        ({"duty": [{**GUIDE, "towards": "port"}]}, 'of room "corridor"'),
        ({"duty": [{"group": "crew", "do": "sweep", "corridors": "lobby"}]}, "no room to search"),
        ({"duty": [GUIDE], "group": CREW * 2}, "several groups"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(tmp_path, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        make_scenario(tmp_path, **{"group": CREW, **keys})


def test_check_says_what_plain_behaviour_ignores(tmp_path):
    keys = {
        "group": [{**CREW[0], "knows": "port"}],
        "duty": [GUIDE],
        "event": [{"at": 1, "do": "barrier", "stair": "forward"}],
    }
    (warning,) = own_warnings(make_scenario(tmp_path, **keys))
    assert 'ignores [[duty]], barriers and "knows"' in warning
    assert own_warnings(make_scenario(tmp_path, behaviour="full", **keys)) == []


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"pastime": "sit"}, '"pastime"'),
        ({"profile": "children", "parents": "adults"}, '"parents"'),
        ({"fetching": 0.5, "cabins": ["cabin"]}, '"fetching" and "cabins"'),
        ({"temperament": "choleric", "preparedness": 0}, '"temperament" and "preparedness"'),
        ({"profile": "families"}, "family ties"),
        ({"profile": "needs-assistance"}, "the need for help"),
    ],
)
def test_check_says_that_plain_behaviour_ignores_private_lives(tmp_path, keys, named):
    groups = [{"name": "adults", "deck": "lower", "count": 4}, {"deck": "upper", "count": 4, **keys}]
    (warning,) = own_warnings(make_scenario(tmp_path, group=groups))
    assert f"ignores {named}." in warning


def test_check_warns_of_a_duty_that_nobody_holds(tmp_path):
    scenario = make_scenario(tmp_path, behaviour="full", group=[{**CREW[0], "count": 0}], duty=[GUIDE])
    assert own_warnings(scenario) == ['group "crew" has duties, but nobody to do them.']
