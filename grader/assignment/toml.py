"""Reading TOML as people type it. A slip with only one meaning is mended; any other is refused
with its line."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any

from grader.core.decoding import read_text
from grader.core.errors import InputError
from grader.core.text import clip

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_END = r"(?=\s*(?:#.*)?$)"
# Each is tried only on a line that does not parse, so valid TOML never changes its meaning.
_MENDS = (
    (r"[\u00a0\u202f\u3000]", " "),
    (r"[\u200b\ufeff\x1a]", ""),
    (r"[“”„]", '"'),
    (r"[\u2018\u2019]", "'"),
    (r"(?i)(?<==)(\s*)true\b", r"\1true"),
    (r"(?i)(?<==)(\s*)false\b", r"\1false"),
    (rf"(=\s*\d+),(\d\d?){_END}", r"\1.\2"),
    (rf"(?i)^(\s*due\s*=\s*)([^\s\"'#][^\"#]*?){_END}", r'\1"\2"'),
)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(mended_text(path))


def parse_toml(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


def mended_text(path: Path) -> str:
    """The file as valid TOML."""
    typed = read_text(path).split("\n")
    lines = list(typed)
    while True:
        text = "\n".join(lines)
        try:
            parse_toml(text)
            return text
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        at = int(found[1]) - 1 if found else text.rstrip().count("\n")
        mends = (re.sub(slip, mend, lines[at]) for slip, mend in _MENDS)
        if (mended := next((line for line in mends if line != lines[at]), None)) is None:
            raise InputError(
                f"{path}, line {at + 1}: `{clip(typed[at].strip(), 80)}` is not valid TOML "
                f"({cause.lower()}); {_advice(cause, typed[at])}"
            )
        lines[at] = mended


def _advice(cause: str, line: str) -> str:
    if "overwrite" in cause or "twice" in cause or "Duplicate" in cause:
        return "it is set twice, so delete one"
    if "\\" in line:
        return "write / or \\\\ in place of \\"
    if re.search(r"=\s*\d[\d,. ]*[^\d\s,.#}]|=\s*\d+,\d", line):
        return "write numbers like 1500 or 1.5, with no unit"
    return 'write `key = value`, with text in "quotation marks", and start a comment with #'
