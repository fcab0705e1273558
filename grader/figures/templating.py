"""Jinja2, as every page and figure uses it. Everything that goes into a template is escaped."""

from __future__ import annotations

import re
from functools import cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from grader.core.cache import Cache
from grader.core.text import number, plural, printable

if TYPE_CHECKING:
    from jinja2 import Environment

_CODE = re.compile(r"`([^`\n]+)`")


@cache
def templates_of(package: str) -> Environment:
    """Finds templates, styles and scripts in the package's folder `templates`."""
    # Imported late, so that terminal output does not pay for it.
    import jinja2
    from markupsafe import Markup, escape

    # Compiling the templates takes longer than a small class's pages.
    compiled = Cache(f"templates {jinja2.__version__}")
    store = SimpleNamespace(get=compiled.get, set=compiled.put)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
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


@cache
def source_of(package: str, name: str) -> str:
    """A style sheet without needless spaces, or a script without comments. Lines end as on Unix."""
    environment = templates_of(package)
    assert environment.loader is not None
    source = environment.loader.get_source(environment, name)[0].replace("\r\n", "\n")
    if name.endswith(".css"):
        return re.sub(r"\s*([{};])\s*", r"\1", source)
    return re.sub(r"(?m)^ *// .*\n", "", source)
