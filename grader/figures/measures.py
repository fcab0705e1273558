"""The sizes of text and of shapes, in pixels, which layout and drawing must agree on."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

from grader.figures.model import Node

# The size of a drawing's labels, and the distance between two lines of them.
FONT, LINE = 14, 17
HALF_HEIGHTS = {"round": 17, "double": 17, "box": 14, "up": 19, "down": 19}
# How far a culprit's dashed ring stands from its shape.
RING_GAP = 6

# In ems, for DejaVu Sans, which is the widest of the fonts that systems choose.
_WIDTHS = {
    **dict.fromkeys("ijl.,:' IJ", 0.33),
    **dict.fromkeys("ftr-()", 0.41),
    **dict.fromkeys("#+=≈≤≥∞w", 0.84),
    **dict.fromkeys("mMW…@%", 1.0),
}


@lru_cache(maxsize=1024)
def text_width(text: str, *, bold: bool = False) -> int:
    """About the most pixels that a label can take."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.1
        return _WIDTHS.get(letter, 0.78 if letter.isupper() else 0.64)

    return round(FONT * sum(map(ems, text)) * (1.12 if bold else 1))


def half_width(node: Node) -> int:
    if node.shape in ("up", "down"):
        return 21
    padding = {"box": 3, "round": 6, "double": 9}[node.shape]
    return max(17, text_width(node.text, bold=True) // 2 + padding)
