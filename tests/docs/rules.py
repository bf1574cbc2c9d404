"""How a command of the manual becomes one that runs here, in a moment."""

import itertools

from tests.docs.manual import subcommand

RECORDED = "results/2026-03-02-101500"

# A placeholder's value, which may depend on the word before it. Those in braces are the desk's.
_FILLED = {
    "--camera NAME": "follow",
    "--ca-file FILE": "{authority}",
    "--instructors DN": "{instructors}",
    "--out DIR": "out",
    "--people DN": "{people}",
    "--port N": "0",
    "--store DIR": "{store}",
    "--trainees DN": "{trainees}",
    "--user ID": "i-1",
    "--view NAME": "cabin",
    "add-person ID": "008",
    "check NAME": "tutorial",
    "0a891fd1": "{attempt}",
    "ADDRESS": "127.0.0.1",
    "ATTEMPT": "{attempt}",
    "DAYS": "1826",
    "DIR": RECORDED,
    "FILE": "scenario.toml",
    "ID": "007",
    "INVITATION": "invitation.txt",
    "LEVEL": "low",
    "N": "1",
    "NAME": "Trainee One",
    "OBJECTIVE": "escape",
    "PATTERN": "bump",
    "PLAN": "plan.dxf",
    "ROLE": "trainee",
    "ROSTER.csv": "roster.csv",
    "S": "1",
    "SCENARIO": "scenario.toml",
    "SHARE": "0.5",
    "SPEC": "virtual",
    "YYYY-MM-DD": "2026-04-01",
    # No example is ever contacted, and nothing listens beyond this computer.
    "0.0.0.0": "127.0.0.1",
    "ble:TactSuit": "{tactsuit}",
    "https://lrs.example.org/xapi/": "{lrs}",
    "ldaps://HOST": "{directory}",
    "serial:COM3": "{wire}",
    # Smaller ships, and moments within the short recorded drill.
    "analyse ferry": "islander",
    "bake cabin-fire": "my-scenario.toml",
    "--at 30": "0.5",
    "--at 40": "0.5",
    "--at 95": "0.5",
}

# Added at the end, where they outrank the command's own.
_SMALL = {
    "analyse": "--runs 1 --workers 1",
    "calibrate": "--only identify",
    "drill": "--duration 0.2",
    "host": "--display none",
    "join": "--display none --duration 0.2",
    "lesson generate": "--people 5 --count 1",
    "records erase": "--yes",
    "serve-crowd": "--port 0",
    "shot": "--time 1 --size 64x36 --quality low",
    "vest find": "--seconds 1",
}
_SMALL_FILM = "--size", "64x36"
_WEAR_A_VEST = "calibrate", "drill", "host", "join", "station", "vest play"  # and by default look for one on USB

# Within the folder of `--out`, or else anywhere.
_RESULTS = "summary.json", "people.csv"
_DRILL = *_RESULTS, "recording/journal.bin", "debrief.html", "debrief.json"
_WRITTEN = {
    "analyse": ("analysis.html", "analysis.json", "runs/*.jsonl"),
    "calibrate": ("*.html", "*.json"),
    "debrief": ("debrief.html", "debrief.json"),
    "drill": (*_DRILL, "drill.mp4"),
    "host": (*_DRILL, "invitation.txt", "instructor-invitation.txt", "observer-invitation.txt"),
    "join": _RESULTS,
    "lesson generate": ("*.toml",),
    "records open-export": ("records.json",),
    "simulate": _RESULTS,
}
_NAME_A_FILE = "--film", "--picture", "export"


def filled(words):
    pairs = itertools.pairwise(("", *words))
    return tuple(_FILLED.get(f"{before} {word}", _FILLED.get(word, word)) for before, word in pairs)


def shrunk(words):
    name = subcommand(words)[0]
    vest = ("--vest", "virtual") if name in _WEAR_A_VEST and "--vest" not in words else ()
    return (*words, *_SMALL.get(name, "").split(), *vest, *(_SMALL_FILM if "--film" in words else ()))


def written(words):
    """Patterns for the files that a command must write."""
    name, following = subcommand(words)[0], dict(itertools.pairwise(words))
    named = [following[word] for word in _NAME_A_FILE if word in following]
    if name == "station":
        return [f"{following.get('--out', 'results')}/*/{pattern}" for pattern in _DRILL if "--start" in words]
    if name not in _WRITTEN:
        return [*named, following["--out"]] if "--out" in following else named
    inside = [*_WRITTEN[name], *["trajectories.txt"] * ("--trajectories" in words)]
    return [f"{following.get('--out', '**')}/{pattern}" for pattern in inside]
