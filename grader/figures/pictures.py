"""Handing a picture to its painter."""

from __future__ import annotations

import importlib

from grader.core.results import Picture

PAINTERS = {
    name: f"grader.figures.{name}"
    for name in (
        "connect_four",
        "csp",
        "diagram",
        "graph",
        "queens",
        "squares",
        "tictactoe",
        "tree",
    )
}
UNDRAWABLE = "The picture could not be drawn by this version of the grader."
TOO_LARGE = "The picture is too large to include."

_painted: dict[str, str] = {}
_MOST_KEPT = 200


def picture_html(picture: Picture) -> str:
    """Classmates who make one mistake are mostly shown one example."""
    if (key := repr(picture)) not in _painted:
        if len(_painted) >= _MOST_KEPT:
            _painted.clear()
        _painted[key] = _paint(picture, "html") or f"<p>{UNDRAWABLE}</p>"
    return _painted[key]


def picture_text(picture: Picture) -> str:
    return _paint(picture, "text") or UNDRAWABLE


def _paint(picture: Picture, form: str) -> str | None:
    """A record can outlive its painter, and one picture must not cost a class its pages."""
    try:
        painter = importlib.import_module(PAINTERS[picture.painter])
        painted: str = getattr(painter, form)(picture.data)
    except Exception:
        return None
    return painted
