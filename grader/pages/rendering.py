"""Whole pages, with their styles and scripts inside them."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from grader.figures.templating import render, source_of

_PACKAGE = "grader.pages"
_COMMON_ASSETS = (
    ("grader.figures", "colours.css nodes.css cells.css figure.css stepping.js replaying.js"),
    (_PACKAGE, "base.css walk.css copying.js walking.js"),
)


def render_document(template: str, own_assets: str, **values: Any) -> str:
    """A whole page, from a template that extends `document.html`. `own_assets` names its style
    sheets and scripts, which follow those that every page has."""
    return render(_PACKAGE, template, **assets(own_assets), **values)


def is_our_page(path: Path) -> bool:
    """Whether writing a page here would lose nothing that someone made."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="search-grader">' in file.read(300)


@cache
def assets(own: str, *others: tuple[str, str]) -> dict[str, str]:
    """A page's style and script. `own` names further files in this package, parted by spaces. Each
    of `others` is another package, and names in that."""
    joined = {"css": "", "js": ""}
    for package, names in (*_COMMON_ASSETS, (_PACKAGE, own), *others):
        for name in names.split():
            joined[name.rpartition(".")[2]] += source_of(package, name)
    # A browser hashes a script with Unix line ends, which `source_of` gives it.
    digest = base64.b64encode(hashlib.sha256(joined["js"].encode()).digest()).decode()
    return {"style": joined["css"], "script": joined["js"], "script_digest": digest}
