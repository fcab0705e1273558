"""Where each node of a drawn tree goes, in pixels: leaves side by side, parents centred above."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

_ROW = 80
_TOP = 28
_MARGIN = 10
_DIGIT = 9
_NARROWEST = 64


class Spot(NamedTuple):
    """`edge` is the path from the parent, and `middle` is where a mark on that path goes."""

    label: str
    player: str
    value: str
    x: int
    y: int
    half_width: int
    parent: str
    edge: str
    middle: tuple[int, int]
    beyond: bool
    weight: str
    same_as: str


class Layout(NamedTuple):
    spots: list[Spot]
    width: int
    height: int
    # The height of the line that marks the depth limit.
    limit: int | None


def lay_out(nodes: Sequence[dict[str, Any]], depth: int | None, *, wide_marks: bool) -> Layout:
    by_label = {node["label"]: node for node in nodes}
    # A box holds its value in the middle; a triangle has it on one side.
    beside = max((len(node["value"]) + 1 for node in nodes if node["player"]), default=0) * _DIGIT
    estimates = [len(n["value"]) * _DIGIT + 26 for n in nodes if n["children"] and not n["player"]]
    column = max(_NARROWEST + 20 * wide_marks, beside + 42, *estimates)
    places: dict[str, tuple[int, int, str]] = {}
    filled = _MARGIN

    def place(label: str, ply: int, parent: str) -> int:
        nonlocal filled
        below = [place(child, ply + 1, label) for child in by_label[label]["children"]]
        own = max(column, len(by_label[label]["value"]) * _DIGIT + 26)
        if below:
            x = (below[0] + below[-1]) // 2
        else:
            x, filled = filled + own // 2, filled + own
        places[label] = x, ply, parent
        return x

    place(nodes[0]["label"], 0, "")
    limited = depth is not None and any(ply >= depth for _, ply, _ in places.values())

    def height_of(ply: int) -> int:
        return _TOP + ply * _ROW + (36 if depth is not None and ply > depth else 0)

    spots = []
    for node in nodes:
        x, ply, parent = places[node["label"]]
        y, edge, middle = height_of(ply), "", (0, 0)
        if parent:
            # Below a box come its name and its mark.
            drop = 16 if by_label[parent]["player"] else 46
            start = places[parent][0], height_of(ply - 1) + drop
            end = x, y - (18 if node["player"] else 14)
            edge = "M{} {}L{} {}".format(*start, *end)
            middle = (2 * start[0] + 3 * end[0]) // 5, (2 * start[1] + 3 * end[1]) // 5
        half_width = max(18, len(node["value"]) * _DIGIT // 2 + 8)
        beyond = depth is not None and ply > depth
        named = node["label"], node["player"], node["value"]
        extras = node.get("weight", ""), node.get("same_as", "")
        spots.append(Spot(*named, x, y, half_width, parent, edge, middle, beyond, *extras))
    right = max([filled, *(spot.x + 22 + beside for spot in spots if spot.player)])
    limit = height_of(depth) + 56 if depth is not None and limited else None
    bottom = max(max(spot.y for spot in spots) + 52, (limit or 0) + 18)
    return Layout(spots, max(right + _MARGIN, 120) + 60 * limited, bottom, limit)
