"""The Jinja2 environment. Everything that goes into a template is escaped."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from grader.text import number

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _environment() -> Environment:
    # Imported late, so that terminal output does not pay for it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("grader.feedback"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["number"] = number
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
