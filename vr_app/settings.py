"""What a trainee has chosen, kept from drill to drill in `settings.toml`."""

import dataclasses
import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from files.errors import InputError
from files.home import data_folder
from files.output import write_text
from files.toml import Table, format_toml, read_toml
from input.bindings import BUTTONS, STANDARD, Bindings
from input.comfort import Comfort
from render.quality import QUALITIES

CHOICES = {
    "movement": ("both", "teleport", "smooth"),
    "turning": ("snap", "smooth"),
    "hand": ("right", "left"),
    "view": ("first-person", "third-person"),
    "quality": ("auto", *QUALITIES),
}

_FORMAT = 1
_RANGES = {"vignette": (0, 1), "snap_deg": (10, 90), "turn_deg_per_s": (20, 240), "volume": (0, 1)}
_FLAGS = "seated", "lean_with_ship", "touch", "captions"


@dataclasses.dataclass(frozen=True)
class Settings(Comfort):
    volume: float = 0.8  # from 0 to 1
    captions: bool = True
    quality: str = "auto"


def settings_path() -> Path:
    return data_folder() / "settings.toml"


def load_settings(path: Path | None = None) -> Settings:
    """What the file leaves out has its default, as has everything while there is no file."""
    path = path or settings_path()
    exists = os.path.exists(path)  # noqa: PTH110, as pathlib's raises for a home that may not be looked into
    return read_settings(read_toml(path)) if exists else Settings()


def read_settings(table: Table) -> Settings:
    usual = Settings()
    table.check_format(_FORMAT)
    table.allow("format", *CHOICES, *_RANGES, *_FLAGS, *STANDARD)
    values: dict[str, Any] = {key: table.choice(key, words, getattr(usual, key)) for key, words in CHOICES.items()}
    values |= {key: table.number(key, getattr(usual, key), low=low, high=high) for key, (low, high) in _RANGES.items()}
    values |= {key: table.flag(key, getattr(usual, key)) for key in _FLAGS}
    return Settings(**values, bindings=_read_bindings(table))


def save_settings(settings: Settings, path: Path) -> None:
    write_text(path, format_settings(settings))


def format_settings(settings: Settings) -> str:
    values = {key: getattr(settings, key) for key in (*CHOICES, *_RANGES, *_FLAGS)}
    devices = {device: dict(buttons) for device, buttons in settings.bindings.buttons.items()}
    return format_toml({"format": _FORMAT, **values, **devices})


class Preferences:
    """The settings in force. Given a path, it reads them there, and saves each change without holding up a frame."""

    def __init__(self, path: Path | None = None) -> None:
        self.now = load_settings(path) if path else Settings()
        self.trouble: str | None = None  # why the last change could not be saved
        self._keep: Callable[[Settings], None] | None = functools.partial(save_settings, path=path) if path else None
        self._saver = ThreadPoolExecutor(1, "settings")

    @classmethod
    def kept_by(cls, keep: Callable[[Settings], None], now: Settings) -> "Preferences":
        """For settings that have no file of their own. `keep` is called on another thread."""
        preferences = cls()
        preferences.now, preferences._keep = now, keep
        return preferences

    def change(self, **values: Any) -> None:
        self.now = dataclasses.replace(self.now, **values)
        if self._keep:
            self._saver.submit(self._save, self.now, self._keep)

    def close(self) -> None:
        """Waits until every change is saved."""
        self._saver.shutdown()

    def _save(self, settings: Settings, keep: Callable[[Settings], None]) -> None:
        try:
            keep(settings)
            self.trouble = None
        except InputError as error:
            self.trouble = str(error)


def _read_bindings(file: Table) -> Bindings:
    bindings = Bindings()
    for device in filter(file.__contains__, STANDARD):
        table, actions = file.table(device), dict[str, str]()
        table.allow(*STANDARD[device])
        for action in filter(table.__contains__, STANDARD[device]):
            button = table.choice(action, BUTTONS[device])
            if actions.setdefault(button, action) != action:
                table.fail(f'"{actions[button]}" and "{action}" both have "{button}". Give one of them another.')
            bindings = bindings.rebound(device, action, button)
    return bindings
