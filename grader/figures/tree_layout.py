"""Where each node of a drawn tree goes, in pixels: leaves side by side, parents centred above.

Each ply is a band that holds its nodes and all their labels. An edge slants only in the gap
between two bands, and within a band runs straight to its own node, so it crosses no label.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from grader.figures.measures import HALF_HEIGHTS, LINE, RING_GAP, half_width, text_width
from grader.figures.model import Node, Tree

_MARGIN = 6
_SPACE = 4
_LEAST_WIDTH = 120
_LEAST_GAP, _MOST_GAP = 30, 80
# Gaps grow with a tree's width, for as long as it fits a slide.
_SLIDE_HEIGHT = 470
LIMIT_NAME = "depth limit"


class Room(NamedTuple):
    """The space for a node's labels, which stand under a box and beside any other shape."""

    width: int = 0
    lines: int = 0


class _Reach(NamedTuple):
    """How far a node and its labels extend from its centre."""

    left: int
    right: int
    up: int
    down: int


@dataclass
class Spot:
    """A node's place. A missing child has one too, with no node.

    edge        the SVG path from the parent, on which a cross may go at `edge_middle`
    stem        how far under the node's centre its edges begin, or 0 if no line leads there
    labels_at   where the first label goes, from the node's centre
    """

    node: Node | None
    parent: Spot | None
    ply: int
    room: Room
    reach: _Reach
    children: list[Spot] = field(default_factory=list)
    x: int = 0
    y: int = 0
    edge: str = ""
    edge_middle: tuple[int, int] = (0, 0)
    stem: int = 0
    labels_at: tuple[int, int] = (0, 0)


class TreeLayout(NamedTuple):
    """Each of `spots` comes before its children. `limit_y` is where the depth limit is drawn."""

    spots: list[Spot]
    width: int
    height: int
    limit_y: int | None


def lay_out(tree: Tree, room_for: Callable[[Node], Room]) -> TreeLayout:
    spots = _spots_from(tree.root, None, room_for)
    _place_across(spots[0], {})
    width = max(_LEAST_WIDTH, *(spot.x + spot.reach.right + _MARGIN for spot in spots))

    plies = 1 + max(spot.ply for spot in spots)
    bands = [[spot.reach for spot in spots if spot.ply == ply] for ply in range(plies)]
    ups = [max(reach.up for reach in band) for band in bands]
    downs = [max(reach.down for reach in band) for band in bands]
    spare = (_SLIDE_HEIGHT - sum(ups) - sum(downs)) // plies
    gap = max(_LEAST_GAP, min(width // 12, spare, _MOST_GAP))
    heights = (up + down + gap for up, down in zip(ups, downs, strict=True))
    tops = list(accumulate(heights, initial=_MARGIN))

    for spot in spots:
        if spot.node is None:
            continue
        top, half_height = tops[spot.ply], HALF_HEIGHTS[spot.node.shape]
        spot.y = top + ups[spot.ply]
        if spot.parent:
            spot.edge = f"M{spot.parent.x} {top - gap}L{spot.x} {top}V{spot.y - half_height}"
            spot.edge_middle = (2 * spot.parent.x + 3 * spot.x) // 5, top - 2 * gap // 5
        if spot.node.shape == "box":
            spot.labels_at = 0, half_height + LINE - 2
        else:
            spot.labels_at = half_width(spot.node) + _SPACE, 5 - (spot.room.lines - 1) * LINE // 2
        # A stem would cross the labels under a box.
        if spot.children and not (spot.node.shape == "box" and spot.room.lines):
            spot.stem = downs[spot.ply]

    height, limit_y = tops[-1] - gap + _MARGIN, None
    if tree.depth_limit is not None and tree.depth_limit < plies:
        limit_y = tops[tree.depth_limit + 1] - gap + 4
        height = max(height, limit_y + LINE + _MARGIN)
        # The line's name must stand clear of the edges that go on below it.
        if tree.depth_limit + 1 < plies:
            width += text_width(LIMIT_NAME)
    return TreeLayout(spots, width, height, limit_y)


def _spots_from(
    node: Node | None, parent: Spot | None, room_for: Callable[[Node], Room]
) -> list[Spot]:
    ply = parent.ply + 1 if parent else 0
    if node is None:
        return [Spot(None, parent, ply, Room(), _reach(Node(""), Room()))]
    room = room_for(node)
    spots = [Spot(node, parent, ply, room, _reach(node, room))]
    for child in node.children:
        below = _spots_from(child, spots[0], room_for)
        spots[0].children.append(below[0])
        spots += below
    return spots


def _reach(node: Node, room: Room) -> _Reach:
    half, half_height, tall = half_width(node), HALF_HEIGHTS[node.shape], room.lines * LINE
    if node.shape == "box":
        side = max(half, room.width // 2)
        reach = _Reach(side, side, half_height, half_height + tall + 3)
    else:
        upright = max(half_height + 1, tall // 2 + 1)
        reach = _Reach(half, half + _SPACE + room.width, upright, upright)
    if "culprit" in node.styles:
        reach = _Reach(*(distance + RING_GAP for distance in reach))
    if node.edge_text:
        # That text stands above its node, beside the edge.
        right = max(reach.right, 5 + text_width(node.edge_text))
        reach = reach._replace(right=right, up=reach.up + LINE + 2)
    return reach


def _place_across(spot: Spot, free: dict[int | None, int]) -> list[Spot]:
    """Set `x` throughout a subtree, and return its spots. `free` has the first place that is still
    free in each ply, and under None among the leaves."""

    def move(moved: Spot, x: int) -> None:
        moved.x = x
        for row in [moved.ply] if moved.children else [moved.ply, None]:
            free[row] = max(free.get(row, 0), x + moved.reach.right + _SPACE)

    below = [each for child in spot.children for each in _place_across(child, free)]
    least = free.get(spot.ply, _MARGIN) + spot.reach.left
    if spot.children:
        x = (spot.children[0].x + spot.children[-1].x) // 2
    else:
        x = free.get(None, _MARGIN) + spot.reach.left
    if x < least:
        for each in below:
            move(each, each.x + least - x)
    move(spot, max(x, least))
    return [spot, *below]
