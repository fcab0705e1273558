"""The Jinja2 environment. Everything that goes into a template is escaped."""

from __future__ import annotations

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.text import number, plural, printable

if TYPE_CHECKING:
    from jinja2 import Environment

_CODE = re.compile(r"`([^`\n]+)`")


@cache
def _environment() -> Environment:
    # Imported late, so that terminal output does not pay for it.
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup, escape

    environment = Environment(
        loader=PackageLoader("grader.feedback"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_harmless,
    )
    environment.filters.update(
        number=number,
        plural=plural,
        prose=lambda text: Markup(_CODE.sub(r"<code>\1</code>", str(escape(printable(text))))),
    )
    return environment


def _harmless(value: Any) -> Any:
    """Escaping stops markup, but not a character that reverses the text which follows it."""
    return printable(value) if type(value) is str and not value.isprintable() else value


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def render_document(template: str, own_assets: str, **values: Any) -> str:
    """A whole page, from a template that extends `document.html`. `own_assets` names its style
    sheets and scripts, which follow those that every page has."""
    return render(template, **_assets(own_assets), **values)


def is_our_page(path: Path) -> bool:
    """Whether writing a page here would lose nothing that someone made."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="search-grader">' in file.read(300)


@cache
def _assets(own: str) -> dict[str, str]:
    environment = _environment()
    assert environment.loader is not None
    joined = {"css": "", "js": ""}
    for name in f"base.css tree.css stepping.js {own}".split():
        source = environment.loader.get_source(environment, name)[0]
        # A browser hashes a script after turning its line ends into newlines.
        joined[name.rpartition(".")[2]] += source.replace("\r\n", "\n")
    digest = base64.b64encode(hashlib.sha256(joined["js"].encode()).digest()).decode()
    return {"style": joined["css"], "script": joined["js"], "script_digest": digest}
