"""Whatever the manual names exists, and the manual names every command, flag and page."""

import functools
import os
import re
from pathlib import Path

from tests.docs.manual import MUSTERDECK, PAGES, anchors, code, commands, flags_of, links, subcommand
from tests.support import ROOT

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
FOLDERS = [path.name for path in ROOT.iterdir() if (path / "__init__.py").exists()] + ["docs", "firmware", "tests"]
SOURCE = re.compile(r"[\w./-]+\.(?:py|glsl|c|h)")


@functools.cache
def files():
    found = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if "__pycache__" not in path.parts)
    return [f"/{path.relative_to(ROOT).as_posix()}" for path in (*found, *ROOT.iterdir())]


def source(*folders):
    return "\n".join(path.read_text(encoding="utf-8") for folder in folders for path in (ROOT / folder).rglob("*.py"))


def tree(command=MUSTERDECK, name=""):
    yield name.strip(), command
    for word, each in getattr(command, "commands", {}).items():
        yield from tree(each, f"{name} {word}")


def spans(page):
    return [each.text for each in code(page) if each.language is None]


def unknown(named, is_known):
    """By page, for `named(page)`, which must find something."""
    found = [(page, each) for page in PAGES for each in named(page)]
    assert found
    return [(page, each) for page, each in found if not is_known(page, each)]


def target(page, link):
    return Path(os.path.normpath(Path(page).parent / link)).as_posix() if link else page


def test_every_link_leads_to_a_file_and_a_heading():
    def leads_somewhere(page, link):
        file, _, anchor = link.partition("#")
        return (ROOT / target(page, file)).exists() and (not anchor or anchor in anchors(target(page, file)))

    assert not unknown(lambda page: [link for link in links(page) if "://" not in link], leads_somewhere)


def test_the_readme_lists_every_page_and_some_page_shows_every_picture():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}
    shown = {target(page, link) for page in PAGES for link in links(page)}
    assert {f"docs/pictures/{path.name}" for path in (ROOT / "docs/pictures").iterdir()} <= shown


def test_every_source_file_and_folder_exists():
    def paths(page):
        words = (word.partition("::")[0] for span in spans(page) for word in span.split())
        ours = (word for word in words if SOURCE.fullmatch(word) or ("/" in word and word.split("/")[0] in FOLDERS))
        return [word for word in ours if not re.search(r"\b[A-Z]{2,}\b(?!\.md)", word) and "files/N" not in word]

    def exists(_, path):
        return any(ROOT.glob(path.rstrip("/"))) or any(each.endswith(f"/{path}") for each in files())

    assert not unknown(paths, exists)


def test_every_flag_beside_a_command_is_its_own():
    def flags(page):
        calls = (subcommand(each.words) for each in commands(page) if each.words[0] == "musterdeck")
        return [(name, word) for name, _, arguments in calls for word in arguments if word.startswith("--")]

    real = dict(tree())
    assert not unknown(flags, lambda _, named: named[1] in flags_of(real[named[0]]))


def test_every_flag_by_itself_is_some_commands():
    def flags(page):
        return [flag for span in spans(page) if span.startswith("--") for flag in FLAG.findall(span)]

    ours, benchmarks = {flag for _, each in tree() for flag in flags_of(each)}, FLAG.findall(source("bench"))
    is_about_one = {page for page in PAGES if any("bench." in span for span in spans(page))}
    assert not unknown(flags, lambda page, flag: flag in ours or (page in is_about_one and flag in benchmarks))


def test_every_variable_is_read():
    def variables(page):
        return re.findall(r"MUSTERDECK_[A-Z_]*[A-Z]", " ".join(spans(page)))

    program = source("files", "vr_app")
    assert not unknown(variables, lambda _, name: f'"{name.removesuffix("_FILE")}"' in program)


def test_the_tests_of_the_known_hazards_of_links_exist():
    table = (ROOT / "docs/vest-protocol.md").read_text(encoding="utf-8").partition("| test (after `test_`) |")[2]
    names, tests = re.findall(r"`(\w+_\w+_\w+)…?`", table), source("tests/haptics")
    assert names
    assert [name for name in names if f"def test_{name}" not in tests] == []


def test_the_manual_names_every_command_and_flag():
    text = " ".join(each.text for page in PAGES for each in code(page))
    named = set(FLAG.findall(text))
    assert [name for name, _ in tree() if name not in text] == []
    options = [(name, each.opts) for name, command in tree() for each in command.params if each.opts[0][0] == "-"]
    assert [(name, spellings) for name, spellings in options if named.isdisjoint(spellings)] == []
