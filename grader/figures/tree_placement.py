"""Where each node of a drawn tree goes, in pixels: leaves side by side, parents centred above.

Each ply is a band that holds its nodes and all their labels. An edge slants only in the gap
between two bands, and within a band runs straight to its own node, so it crosses no label.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from grader.figures.drawing import LINE, text_width

_MARGIN = 6
_SPACE = 4
# From a node's centre: half of a triangle's width and height, and half of a box's height.
_SHAPE_WIDTH, _SHAPE_HEIGHT, _BOX_HEIGHT = 21, 20, 14
_LEAST_GAP, _MOST_GAP = 30, 80
# Gaps grow with a tree's width, for as long as it fits a slide.
_SLIDE_HEIGHT = 470


class Room(NamedTuple):
    """For a node's labels, which stand beside a shape or under a box."""

    width: int
    lines: int


class Spot(NamedTuple):
    """
    edge    the path from the parent, on which a mark goes at `middle`
    stem    how far under the node's centre its own edges begin
    labels  where the first label goes, from the node's centre
    """

    node: Mapping[str, Any]
    x: int
    y: int
    half_width: int
    parent: str
    edge: str
    middle: tuple[int, int]
    stem: int
    labels: tuple[int, int]
    beyond: bool


class Placement(NamedTuple):
    spots: list[Spot]
    width: int
    height: int
    # The height of the line that marks the depth limit.
    limit: int | None


class _Reach(NamedTuple):
    """How far a node and its labels extend from its centre."""

    left: int
    right: int
    up: int
    down: int


def lay_out(
    nodes: Sequence[Mapping[str, Any]], depth: int | None, rooms: Mapping[str, Room]
) -> Placement:
    """Parents come before their children."""
    by_label = {node["label"]: node for node in nodes}
    reach = {label: _reach(node, rooms[label]) for label, node in by_label.items()}
    parents = {child: node["label"] for node in nodes for child in node["children"]}
    plies: dict[str, int] = {}
    for label in by_label:
        plies[label] = plies[parents[label]] + 1 if label in parents else 0
    xs = _across(by_label, reach, plies)
    width = max(120, *(xs[label] + reach[label].right + _MARGIN for label in xs))

    rows = [[reach[n] for n in plies if plies[n] == ply] for ply in range(max(plies.values()) + 1)]
    ups = [max(each.up for each in row) for row in rows]
    downs = [max(each.down for each in row) for row in rows]
    spare = (_SLIDE_HEIGHT - sum(ups) - sum(downs)) // len(rows)
    gap = max(_LEAST_GAP, min(width // 12, spare, _MOST_GAP))
    heights = (up + down + gap for up, down in zip(ups, downs, strict=True))
    tops = list(accumulate(heights, initial=_MARGIN))

    spots = []
    for label, node in by_label.items():
        x, ply, parent = xs[label], plies[label], parents.get(label, "")
        y, edge, middle = tops[ply] + ups[ply], "", (0, 0)
        if parent:
            start, above = tops[ply] - gap, xs[parent]
            end = y - (_SHAPE_HEIGHT - 1 if node["player"] else _BOX_HEIGHT)
            edge = f"M{above} {start}L{x} {tops[ply]}V{end}"
            middle = (2 * above + 3 * x) // 5, tops[ply] - 2 * gap // 5
        # A box has its labels under it, so its edges begin below them, with no stem.
        labels, stem = (0, _BOX_HEIGHT + LINE - 2), 0
        if node["player"]:
            labels = _SHAPE_WIDTH + _SPACE, 5 - (rooms[label].lines - 1) * LINE // 2
            stem = downs[ply]
        beyond = depth is not None and ply > depth
        half = _half_width(node)
        spots.append(Spot(node, x, y, half, parent, edge, middle, stem, labels, beyond))

    height, limit = tops[-1] - gap + _MARGIN, None
    if depth is not None and depth < len(rows):
        limit = tops[depth + 1] - gap + 4
        height = max(height, limit + LINE + _MARGIN)
        # The line's name must stand clear of the edges that go on below it.
        width += text_width("depth limit") * (depth + 1 < len(rows))
    return Placement(spots, width, height, limit)


def _half_width(node: Mapping[str, Any]) -> int:
    if node["player"]:
        return _SHAPE_WIDTH
    return max(17, text_width(node["value"], bold=True) // 2 + 3)


def _reach(node: Mapping[str, Any], room: Room) -> _Reach:
    half, tall = _half_width(node), room.lines * LINE
    if node["player"]:
        upright = max(_SHAPE_HEIGHT, tall // 2 + 1)
        reach = _Reach(half, half + _SPACE + room.width, upright, upright)
    else:
        side = max(half, room.width // 2)
        reach = _Reach(side, side, _BOX_HEIGHT, _BOX_HEIGHT + tall + 3)
    if "weight" not in node:
        return reach
    # A probability stands above its node, beside the edge.
    right = max(reach.right, 5 + text_width(node["weight"]))
    return reach._replace(right=right, up=reach.up + LINE + 2)


def _across(
    nodes: Mapping[str, Mapping[str, Any]], reach: Mapping[str, _Reach], plies: Mapping[str, int]
) -> dict[str, int]:
    xs: dict[str, int] = {}
    # In each ply, and under None among the leaves, the first place that is still free.
    free: dict[int | None, int] = {}

    def put(label: str, x: int) -> None:
        xs[label] = x
        for row in (plies[label], *([] if nodes[label]["children"] else [None])):
            free[row] = max(free.get(row, 0), x + reach[label].right + _SPACE)

    def place(label: str) -> list[str]:
        children = nodes[label]["children"]
        below = [each for child in children for each in place(child)]
        least = free.get(plies[label], _MARGIN) + reach[label].left
        x = free.get(None, _MARGIN) + reach[label].left
        if children:
            x = (xs[children[0]] + xs[children[-1]]) // 2
        if x < least:
            for each in below:
                put(each, xs[each] + least - x)
        put(label, max(x, least))
        return [label, *below]

    place(next(iter(nodes)))
    return xs
