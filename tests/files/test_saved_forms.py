"""The shipped files, typed carelessly and saved by Notepad, read as the clean ones do."""

import dataclasses
import json
import tomllib

import pytest

import assets
from haptics.sensation import read_sensation
from sim.scenario.file import read_scenario
from sim.ship.file import read_ship
from vr_app.settings import Settings, format_settings, load_settings

FREE_TEXT = {"name", "text", "title", "description", "briefing", "note", "ship", "video"}


def careless(value, key=""):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k.upper()}  = {careless(v, k)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(careless(item, key) for item in value) + "]"
    return json.dumps(f" {value if key in FREE_TEXT else str(value).upper()} ", ensure_ascii=False)


def both_forms(tmp_path, text, read):
    path = tmp_path / "Мои файлы 船" / "my file.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    clean = read(path)
    typed = "".join(f" {key.title()} = {careless(value, key)} \n" for key, value in tomllib.loads(text).items())
    path.write_text(typed, encoding="utf-16", newline="\r\n")
    return read(path), clean


def test_a_ship(tmp_path):
    typed, clean = both_forms(tmp_path, assets.shipped("ships")["islander"].read_text("utf-8"), read_ship)
    assert typed == clean


@pytest.mark.parametrize("name", [n for n in assets.shipped("scenarios") if n != "cruise"])
def test_a_scenario(tmp_path, name):
    typed, clean = both_forms(tmp_path, assets.shipped("scenarios")[name].read_text("utf-8"), read_scenario)
    for part in {field.name for field in dataclasses.fields(clean)} - {"layout", "sources"}:
        assert repr(getattr(typed, part)) == repr(getattr(clean, part))


def test_every_sensation(tmp_path):
    for path in assets.shipped("sensations").values():
        typed, clean = both_forms(tmp_path, path.read_text("utf-8"), read_sensation)
        assert repr(typed) == repr(clean)


def test_settings(tmp_path):
    settings = Settings(volume=0.3, captions=False, turning="smooth")
    typed, _ = both_forms(tmp_path, format_settings(settings), load_settings)
    assert format_settings(typed) == format_settings(settings)
