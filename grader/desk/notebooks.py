"""A notebook as a marker reads it: each cell, and the outputs and plots that were saved in it."""

from __future__ import annotations

import base64
import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

from grader.desk.highlighting import lines_of

_PICTURES = ("image/png", "image/jpeg", "image/gif")
_TEXTS = ("text/markdown", "text/plain", "text/latex", "text/html")
_MOST_OUTPUT_LINES = 200
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def notebook_view(source: str) -> tuple[str, dict[int, bytes]]:
    """The text, and each picture by the number of the line that it follows."""
    lines: list[str] = []
    pictures: dict[int, bytes] = {}
    for number, cell in enumerate(json.loads(source, strict=False)["cells"], 1):
        lines += [f"[cell {number}]", *lines_of(_joined(cell.get("source")))]
        for part in _shown_with(cell):
            if isinstance(part, bytes):
                lines.append(f"[picture in cell {number}]")
                pictures[len(lines)] = part
            elif part.strip():
                lines += [
                    f"[output of cell {number}]",
                    *_shortened(lines_of(_COLOUR.sub("", part))),
                ]
        lines.append("")
    return "\n".join(lines), pictures


def _shown_with(cell: dict[str, Any]) -> Iterator[str | bytes]:
    yield from map(_best_form, (cell.get("attachments") or {}).values())
    for output in cell.get("outputs") or ():
        if "data" in output:
            yield _best_form(output["data"])
        elif "ename" in output:
            yield f"{output['ename']}: {output.get('evalue', '')}"
        else:
            yield _joined(output.get("text"))


def _best_form(forms: dict[str, Any]) -> str | bytes:
    for kind in _PICTURES:
        with contextlib.suppress(KeyError, ValueError):
            return base64.b64decode(_joined(forms[kind]))
    text = next((_joined(forms[kind]) for kind in _TEXTS if kind in forms), "")
    if forms.keys() - set(_TEXTS):
        return f"{text}\n[A drawing or a widget. Download the notebook to see it.]".lstrip()
    return text


def _shortened(lines: list[str]) -> list[str]:
    """So that a flood of output does not push the cells after it off the screen."""
    if (left_out := len(lines) - _MOST_OUTPUT_LINES) <= 0:
        return lines
    half = _MOST_OUTPUT_LINES // 2
    return [*lines[:half], f"[Download it for {left_out} more lines.]", *lines[-half:]]


def _joined(text: Any) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
