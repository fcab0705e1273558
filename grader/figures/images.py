"""A figure as image files, for platforms that run no script and keep no style sheet."""

from __future__ import annotations

import base64
import re
import subprocess
from functools import cache, lru_cache
from typing import NamedTuple

from grader.core.text import clip, printable
from grader.figures import svg
from grader.figures.model import Figure, Table, Term
from grader.figures.templating import source_of

_RASTER_SECONDS = 5
_LONGEST_PHRASE = 500


class Image(NamedTuple):
    label: str
    svg: bytes

    @property
    def svg_url(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"

    @property
    def png_url(self) -> str | None:
        """None without the program `rsvg-convert`."""
        png = _rasterised(self.svg)
        return f"data:image/png;base64,{base64.b64encode(png).decode()}" if png else None


class Images(NamedTuple):
    """Each drawing as a page first shows it, and the caption and the key as one line."""

    drawings: tuple[Image, ...] = ()
    legend: str = ""


def figure_images(figure: Figure) -> Images:
    """Tables and steps are left to the figure's text, which is always sent as well."""
    images = [
        Image(_phrase(drawing.title) or "The case", _svg_file(drawing))
        for part in figure.parts
        if not isinstance(part, Table)
        for drawing in svg.drawings_of(part)
    ]
    legend = [figure.caption] if figure.caption else []
    for entry in figure.key:
        legend.append(f"{entry.word}: {entry.meaning}" if isinstance(entry, Term) else entry)
    return Images(tuple(images), " · ".join(map(_phrase, legend)))


def _phrase(text: str) -> str:
    return clip(printable(" ".join(text.split())), _LONGEST_PHRASE)


def _svg_file(drawing: svg.Drawing) -> bytes:
    left, top, width, height = drawing.box
    markup = (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{drawing.classes}" '
        f'viewBox="{drawing.view_box}" width="{drawing.width}" '
        f'height="{round(drawing.width * height / width)}" '
        f'font-size="{drawing.font}" font-family="sans-serif">'
        f"<style>{_style_sheet(drawing.classes.split()[0])}</style>"
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="#fff"/>'
        f"{drawing.content}</svg>"
    )
    # XML cannot hold the last two characters of the basic plane.
    return re.sub("[\ufffe\uffff]", "\ufffd", markup).encode()


@cache
def _style_sheet(name: str) -> str:
    """With the light colours written in, as `rsvg-convert` knows no variables."""
    light = source_of("grader.figures", "colours.css").partition("@media")[0]
    colours = dict(re.findall(r"(--[\w-]+): ([^;]+);", light))
    rules = source_of("grader.figures", f"{name}.css")
    return re.sub(r"var\((--[\w-]+)\)", lambda use: colours[use[1]], rules)


@lru_cache(maxsize=256)
def _rasterised(image: bytes) -> bytes:
    try:
        return subprocess.run(
            ["rsvg-convert"], input=image, capture_output=True, check=True, timeout=_RASTER_SECONDS
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return b""
