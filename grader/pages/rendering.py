"""Whole pages, with their styles and scripts inside them."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from grader.figures.drawing import render, templates_of

_PACKAGE = "grader.pages"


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
    """A page's style and script. Each of `others` is another package, and names in it."""
    joined = {"css": "", "js": ""}
    for package, names in ((_PACKAGE, f"base.css tree.css stepping.js {own}"), *others):
        environment = templates_of(package)
        assert environment.loader is not None
        for name in names.split():
            source = environment.loader.get_source(environment, name)[0]
            # A browser hashes a script after turning its line ends into newlines.
            joined[name.rpartition(".")[2]] += source.replace("\r\n", "\n")
    digest = base64.b64encode(hashlib.sha256(joined["js"].encode()).digest()).decode()
    return {"style": joined["css"], "script": joined["js"], "script_digest": digest}
