"""What differs between Python versions, as far as students' code is likely to notice."""

from __future__ import annotations

import io
import sys
import tokenize
from collections.abc import Iterator

Version = tuple[int, int]


def _by_name(names_by_version: dict[Version, str]) -> dict[str, Version]:
    return {name: version for version, names in names_by_version.items() for name in names.split()}


ADDED = _by_name(
    {
        (3, 11): """
            tomllib contextlib.chdir datetime.UTC enum.StrEnum enum.ReprEnum enum.EnumType
            enum.member enum.nonmember enum.verify math.cbrt math.exp2 operator.call re.NOFLAG
            typing.LiteralString typing.Never typing.NotRequired typing.Required typing.Self
            typing.TypeVarTuple typing.Unpack typing.assert_never typing.assert_type
            typing.dataclass_transform typing.reveal_type
        """,
        (3, 12): """
            collections.abc.Buffer itertools.batched math.sumprod random.binomialvariate
            typing.TypeAliasType typing.override
        """,
        (3, 13): """
            copy.replace math.fma queue.ShutDown re.PatternError statistics.kde typing.NoDefault
            typing.ReadOnly typing.TypeIs warnings.deprecated
        """,
        (3, 14): """
            annotationlib compression functools.Placeholder heapq.heapify_max heapq.heappop_max
            heapq.heappush_max heapq.heappushpop_max heapq.heapreplace_max operator.is_none
            operator.is_not_none string.templatelib
        """,
    }
)
REMOVED = _by_name(
    {
        (3, 11): "binhex",
        (3, 12): "asynchat asyncore distutils imp smtpd",
        (3, 13): """
            aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nis nntplib ossaudiodev
            pipes sndhdr spwd sunau telnetlib uu xdrlib
        """,
    }
)
# Grading is on a Linux machine with no screen.
_DESKTOP_ONLY = {"msilib", "msvcrt", "tkinter", "turtle", "winreg", "winsound"}


def lacking(name: str, python: Version) -> str | None:
    """The first part of a dotted name that other versions have and this one does not."""
    parts = name.split(".")
    for start in (".".join(parts[:count]) for count in range(1, len(parts) + 1)):
        if python < ADDED.get(start, python) or (start in REMOVED and python >= REMOVED[start]):
            return start
    return None


def is_standard(module: str) -> bool:
    known = module in sys.stdlib_module_names or module in ADDED or module in REMOVED
    return known and module not in _DESKTOP_ONLY


def newer_f_strings(source: str) -> Iterator[tuple[int, str]]:
    """What 3.12 began to allow between an f-string's braces; `ast.parse` does not tell.
    An older Python has none of these tokens, and refuses such code itself."""
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind, text, line = tokenize.tok_name[token.type], token.string, token.start[0]
        if kind == "FSTRING_END":
            quotes.pop()
            continue
        # The text of the innermost f-string is between the braces only of those around it.
        around = quotes[:-1] if kind == "FSTRING_MIDDLE" else quotes
        if any(quote in text for quote in around):
            yield line, "an f-string's own quotation mark between its braces"
        elif around and ("\\" in text or kind == "COMMENT"):
            yield line, "a backslash or a comment between an f-string's braces"
        elif kind == "NL" and any(len(quote) == 1 for quote in around):
            yield line, "a line break between an f-string's braces"
        if kind == "FSTRING_START":
            quotes.append(text.lstrip("fFrR"))
