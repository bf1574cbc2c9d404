"""Writes a debrief: at once from the log alone, and then again with the bot's run, which may be slow or fail."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from training.debrief.comparison import is_comparable, run_bot
from training.debrief.facts import Facts, gather, write_data
from training.debrief.page import write_page
from training.log import DrillLog


def write_debrief(log: DrillLog, folder: Path, give_up: Callable[[], bool] = lambda: False) -> Facts:
    """`give_up` is asked during the bot's run, and leaves it out."""
    facts = gather(log)
    _write(facts, folder)
    if is_comparable(log) and not give_up() and (bot := run_bot(log, give_up)):
        _write(dataclasses.replace(facts, bot=bot), folder)
    return facts


def _write(facts: Facts, folder: Path) -> None:
    write_data(facts, folder)
    write_page(facts, folder)
