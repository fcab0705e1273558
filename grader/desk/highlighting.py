"""Source and text as lines of escaped HTML."""

from __future__ import annotations

from collections.abc import Callable

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from grader.core.text import printable

MOST_LINES, _MOST_CHARACTERS, _MOST_HIGHLIGHTED = 3000, 300_000, 60_000
_CLASSES = (
    (Comment, "c"),
    (String, "s"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Number, "n"),
    (Name.Function, "f"),
    (Name.Class, "f"),
)


def lines_of(text: str) -> list[str]:
    """Split as Python does, so that the numbers match a traceback's."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def html_lines(text: str, *, python: bool, mask: Callable[[str], str] = str) -> list[Markup]:
    """The first lines of a long text. `mask` rewrites it, and keeps its lines."""
    text = mask("\n".join(lines_of(text[:_MOST_CHARACTERS])[:MOST_LINES]))
    if not python or len(text) > _MOST_HIGHLIGHTED:
        return [escape(printable(line)) for line in text.split("\n")]
    lines: list[list[str]] = [[]]
    for _, token, value in PythonLexer().get_tokens_unprocessed(text):
        style = next((name for kind, name in _CLASSES if token[: len(kind)] == kind), "")
        for position, part in enumerate(value.split("\n")):
            lines += [[]] * bool(position)
            shown = str(escape(printable(part)))
            lines[-1].append(f'<span class="{style}">{shown}</span>' if style and part else shown)
    return [Markup("".join(parts)) for parts in lines]
