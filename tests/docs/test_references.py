"""The links, commands and flags that the manual shows all exist."""

import re
from functools import cache

import pytest

from grader.cli import main
from tests.support import ROOT

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
FLAG = re.compile(r"--[a-z][a-z-]*")


def prose_of(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


@cache
def anchors_of(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def commands_in(page):
    """Each command that a page shows, such as `canvas push`, with the rest of its line."""
    blocks = CODE_BLOCK.findall(page.read_text(encoding="utf-8"))
    spans = [span.replace("\n", " ") for span in re.findall(r"`([^`]+)`", prose_of(page))]
    code = "\n".join(blocks + spans)
    return re.findall(r"^grader ((?:canvas )?[a-z]+)([^#\n]*)", code, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    broken = []
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', prose_of(page)):
        if "://" in link:
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = prose_of(ROOT / "README.md")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []


def test_every_command_and_flag_exists(capsys):
    shown = {}
    for page in PAGES:
        for command, rest in commands_in(page):
            shown.setdefault(command, set()).update(FLAG.findall(rest))
    assert "--apply" in shown["canvas push"]

    all_flags = set()
    for command, flags in shown.items():
        with pytest.raises(SystemExit) as stopped:
            main([*command.split(), "--help"])
        assert stopped.value.code == 0, command
        real = set(FLAG.findall(capsys.readouterr().out))
        assert flags <= real, command
        all_flags |= real

    # A table of options gives each flag without its command.
    for page in PAGES:
        assert set(re.findall(r"^\| `(--[a-z-]+)", prose_of(page), re.MULTILINE)) <= all_flags
