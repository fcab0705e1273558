"""Handing a picture to its painter."""

from __future__ import annotations

import importlib

from grader.results import Picture

UNDRAWABLE = "The picture could not be drawn by this version of the grader."
TOO_LARGE = "The picture is too large to include."


def picture_html(picture: Picture) -> str:
    return _paint(picture, "html") or f"<p>{UNDRAWABLE}</p>"


def picture_text(picture: Picture) -> str:
    return _paint(picture, "text") or UNDRAWABLE


def _paint(picture: Picture, form: str) -> str | None:
    """A record can outlive its painter, and one picture must not cost a class its pages."""
    try:
        painter = importlib.import_module(f"grader.feedback.painters.{picture.painter}")
        painted: str = getattr(painter, form)(picture.data)
    except (ModuleNotFoundError, LookupError):
        return None
    return painted
