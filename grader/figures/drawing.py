"""What painters draw with. Everything that goes into a template is escaped.

A painter is a module with two functions of a `Picture`'s data:

    html(data) -> str   a self-contained fragment, made by `render`
    text(data) -> str   the same for a terminal

A fragment is a `<figure>`, with no script and no `id`, as a page can hold several. It takes its
colours from the variables --ink, --paper, --muted, --line, --good, --bad and --accent, so that it
follows dark mode and print, and never says anything by colour alone. A drawing that can be wider
than a phone goes in the macro `drawing` of `drawing.html`, where it scrolls rather than shrinks.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from grader.core.cache import Cache
from grader.core.text import number, plural, printable

if TYPE_CHECKING:
    from jinja2 import Environment

_CODE = re.compile(r"`([^`\n]+)`")

# The size of a drawing's labels, and the distance between two lines of them, in pixels.
FONT, LINE = 14, 17
# In ems, for DejaVu Sans, which is the widest of the fonts that systems choose.
_WIDTHS = {
    **dict.fromkeys("ijl.,:' IJ", 0.33),
    **dict.fromkeys("ftr-()", 0.41),
    **dict.fromkeys("#+=≈≤≥∞w", 0.84),
    **dict.fromkeys("mMW…@%", 1.0),
}


def text_width(text: str, *, bold: bool = False) -> int:
    """About the most pixels that a label can take."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.1
        return _WIDTHS.get(letter, 0.78 if letter.isupper() else 0.64)

    return round(FONT * sum(map(ems, text)) * (1.12 if bold else 1))


@cache
def templates_of(package: str) -> Environment:
    """For the folder `templates` in that package, and then the engine's, which all share."""
    # Imported late, so that terminal output does not pay for it.
    import jinja2
    from markupsafe import Markup, escape

    # Compiling the templates takes longer than a small class's pages.
    compiled = Cache(f"templates {jinja2.__version__}")
    store = SimpleNamespace(get=compiled.get, set=compiled.put)
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(package), jinja2.PackageLoader("grader.figures")]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_harmless,
        bytecode_cache=jinja2.MemcachedBytecodeCache(store),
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


def render(package: str, template: str, /, **values: Any) -> str:
    return templates_of(package).get_template(template).render(values)
