"""A painter's picture as images, for platforms that run no script and keep no style sheet.

Each `<svg>` that the page shows at first becomes a file of its own, with the page's rules for it
inside. The first words beside it become its label. Standard library only.
"""

from __future__ import annotations

import base64
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement, tostring

from grader.core.results import Picture
from grader.core.text import clip, printable
from grader.figures.pictures import picture_html
from grader.pages.rendering import assets

_VOID = ("br", "col", "hr", "img", "input", "wbr")
_BLOCKS = ("div", "li", "p")
# The picture as text, which is always sent too, has what these hold.
_NO_PART_OF_A_LABEL = ("svg", "figcaption", "table", "ol", "ul")
_AT_RULE = re.compile(r"@[^{};]*\{(?:[^{}]|\{[^{}]*\})*\}")
_VARIABLE = re.compile(r"var\((--[\w-]+)(?:,([^()]*))?\)")
_RASTER_SECONDS = 5


@dataclass(frozen=True)
class Drawing:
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


@dataclass(frozen=True)
class Figure:
    drawings: tuple[Drawing, ...] = ()
    legend: str = ""


def figure_of(picture: Picture) -> Figure:
    """One that cannot be drawn is empty, as a picture must never cost a score."""
    try:
        parser = _Parser()
        parser.feed(picture_html(picture))
        parser.close()
        drawings = tuple(_drawings(parser.root, [], ""))
        return Figure(drawings, " ".join(map(_legend, parser.root.iter("figcaption"))))
    except Exception:
        return Figure()


class _Parser(HTMLParser):
    """Builds a tree of all that is not hidden or folded away."""

    def __init__(self) -> None:
        super().__init__()
        self.root = Element("div")
        self._open = [self.root]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # HTML ignores case, and XML does not: `viewBox`.
        words = re.findall(r"[\w:-]+", re.sub(r'"[^"]*"', "", self.get_starttag_text() or ""))
        spelled = {word.lower(): word for word in words}
        element = Element(spelled[tag], {spelled.get(key, key): text or "" for key, text in attrs})
        if "hidden" not in element.attrib and tag not in ("details", "script"):
            self._open[-1].append(element)
        if tag not in _VOID:
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        tags = [each.tag.lower() for each in self._open]
        if tag in tags[1:]:
            del self._open[len(tags) - 1 - tags[::-1].index(tag) :]

    def handle_data(self, data: str) -> None:
        if len(parent := self._open[-1]):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def _drawings(element: Element, classes: list[str], label: str) -> Iterator[Drawing]:
    """The label is from the outermost element that holds no other drawing."""
    if element.tag == "svg":
        yield Drawing(label or "The case", _standing_alone(element, classes))
        return
    if not label and len(list(element.iter("svg"))) == 1:
        label = next(iter(_phrases(element)), "")
    for child in element:
        yield from _drawings(child, [*classes, *filter(None, [element.get("class")])], label)


def _words(element: Element) -> str:
    """With a NUL wherever the page starts a new line."""
    parts = [element.text or ""]
    for child in element:
        words = "" if child.tag in _NO_PART_OF_A_LABEL else _words(child)
        parts += [f"\0{words}\0" if child.tag in _BLOCKS else words, child.tail or ""]
    return "".join(parts)


def _legend(caption: Element) -> str:
    for entry in caption.findall("span"):
        entry.tail = f"\0{entry.tail or ''}"
    return " · ".join(_phrases(caption))


def _phrases(element: Element) -> list[str]:
    parts = (" ".join(part.split()) for part in _words(element).split("\0"))
    return [clip(printable(part), 500) for part in parts if part]


def _standing_alone(svg: Element, classes: list[str]) -> bytes:
    """Groups stand in for the elements that were around it, so that selectors still match."""
    box = svg.attrib["viewBox"]
    x, y, width, height = box.split()
    shown = float(svg.get("width", width))
    size = {"width": f"{shown:g}", "height": f"{shown * float(height) / float(width):.0f}"}
    root = Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=box)
    root.attrib |= {"font-family": "sans-serif", "color": "var(--ink)"}
    style = SubElement(root, "style")
    SubElement(root, "rect", x=x, y=y, width=width, height=height, fill="var(--paper)")
    inner = root
    for names in classes:
        inner = SubElement(inner, "g", {"class": names})
    inner = SubElement(inner, "g", svg.attrib)
    inner.extend(svg)
    used = {name for each in root.iter() for name in each.get("class", "").split()}
    style.text = _resolved("".join(rule for needs, rule in _rules() if needs <= used))
    for each in root.iter():
        each.attrib = {key: _resolved(value) for key, value in each.attrib.items()}
    # XML cannot hold the last two characters of the basic plane.
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(tostring(root, "unicode"))).encode()


@cache
def _style_sheet() -> str:
    """Without what is for dark mode, small screens and print."""
    return _AT_RULE.sub("", re.sub(r"(?s)/\*.*?\*/", "", assets("")["style"]))


@cache
def _rules() -> list[tuple[set[str], str]]:
    """Each selector that names a class: the classes that it needs, and its rule."""
    return [
        (needs, f"{selector.strip()}{body}")
        for selectors, body in re.findall(r"([^{}]+)(\{[^{}]*\})", _style_sheet())
        for selector in re.split(r",(?![^(]*\))", selectors)
        if (needs := set(re.findall(r"\.([\w-]+)", re.sub(r"\(.*?\)", "", selector))))
    ]


def _resolved(css: str) -> str:
    """`rsvg-convert` knows no variables."""

    def value(use: re.Match[str]) -> str:
        given = re.search(rf"{use[1]}:\s*([^;}}]+)", _style_sheet())
        return given[1] if given else use[2] or "currentColor"

    return _VARIABLE.sub(value, css)


@lru_cache(maxsize=256)
def _rasterised(svg: bytes) -> bytes:
    try:
        return subprocess.run(
            ["rsvg-convert"], input=svg, capture_output=True, check=True, timeout=_RASTER_SECONDS
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return b""
