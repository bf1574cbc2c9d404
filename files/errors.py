"""The one error that a user's input can cause."""

import difflib
from collections.abc import Iterable

_MOST_LISTED = 12
_LONGEST_WORD = 200  # characters that are compared


class InputError(Exception):
    """A fault in something a user gave us. Its message names the file, the item and the mend."""


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to a mistyped word, or else lists the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if not by_folded:
        return "There are none to choose from."
    if close := difflib.get_close_matches(wrong[:_LONGEST_WORD].casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    listed = ", ".join(list(by_folded.values())[:_MOST_LISTED])
    return f"Choose from: {listed}{', ...' if len(by_folded) > _MOST_LISTED else '.'}"
