"""The README and the pages of docs/, read for their code, links and commands."""

import functools
import re
import shlex
from typing import NamedTuple

import typer
from markdown_it import MarkdownIt

from tests.support import ROOT
from vr_app.cli import app

# The README comes last, so that a command which it repeats is run on the page that explains it.
PAGES = [*(path.relative_to(ROOT).as_posix() for path in sorted(ROOT.glob("docs/*.md"))), "README.md"]
MUSTERDECK = typer.main.get_command(app)

_PROGRAMS = "dask", "make", "musterdeck", "mypy", "pip", "py", "pytest", "python", "sudo", "uv"
_SHELLS = "", "sh"
_LAUNCHER = re.compile(r"^(?:python|py) (?:\S*/)?run\.py(?: |$)(?!test\b)")


class Code(NamedTuple):
    text: str
    language: str | None  # None within a sentence


class Command(NamedTuple):
    words: tuple[str, ...]
    in_block: bool

    def __str__(self):
        return shlex.join(self.words)


@functools.cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))
    return [each for block in blocks for each in (block, *(block.children or ()))]


def code(page):
    """Each block and span, in the order of reading."""
    kinds = "code_inline", "code_block", "fence"
    return [Code(each.content, each.info if each.block else None) for each in tokens(page) if each.type in kinds]


def block(page, language):
    return next(each.text for each in code(page) if each.language == language)


def links(page):
    return [target for each in tokens(page) if (target := each.attrGet("href") or each.attrGet("src"))]


def anchors(page):
    """As GitHub names them."""
    found = tokens(page)
    headings = [found[index + 1].content for index, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def commands(page):
    """All that begins as a command does, even if a sentence only names it. Musterdeck's begin with `musterdeck`."""
    for text, language in code(page):
        if language is None and "..." not in text.split():
            is_ours = text.split()[0] in MUSTERDECK.commands and "=" not in text.split()
            yield from _command(f"musterdeck {text}" if is_ours else text, in_block=False)
        elif language in _SHELLS:
            for line in re.sub(r"\\?\n +(?=\[|--)", " ", text).splitlines():
                yield from _command(line.removeprefix("$ "), in_block=True)


def subcommand(words):
    """The name of the command of Musterdeck that these words call, the real thing, and its arguments."""
    command, names, arguments = MUSTERDECK, [], list(words[1:])
    while arguments and arguments[0] in getattr(command, "commands", ()):
        names.append(arguments.pop(0))
        command = command.commands[names[-1]]
    return " ".join(names), command, arguments


def flags_of(command):
    names = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return {"--help", *names}


def _command(line, in_block):
    """A synopsis gives all of its optional parts, and the first of each choice."""
    if line.split(" ")[0] not in _PROGRAMS or (line in _PROGRAMS and not in_block):
        return
    words = shlex.split(_LAUNCHER.sub("musterdeck ", line), comments=True)
    if words[0] == "musterdeck":
        words = [word.strip("[]").partition("|")[0].removesuffix("...") for word in words]
        words += ["drill"] * (len(words) == 1)  # as the launcher does
    yield Command(tuple(words), in_block)
