"""Where to draw a graph's nodes, edges and labels.

A directed graph goes in columns by distance from the start, with edges that bend round whatever
is in their way. Labels go where the fewest edges are, and an edge breaks off for any label that it
still meets, as it does for its own cost. An undirected graph goes in a ring.

Points are complex numbers, so that they can be added, scaled and turned.
"""

from __future__ import annotations

from cmath import rect
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, pairwise, product
from math import radians, tau
from typing import NamedTuple

from grader.figures.measures import HALF_HEIGHTS, LINE, RING_GAP, half_width, text_width
from grader.figures.model import Graph

_HALF_HEIGHT = HALF_HEIGHTS["round"]
_COLUMN_GAP, _ROW, _MARGIN = 68, 100, 8
_TALLEST_COLUMN, _GAP_IN_A_ROW, _ROW_STRETCH = 6, 52, 1.4
_BENDS = (0, 40, -40, 70, -70, 110, -110, 160, -160, 220, -220)
_COST_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82)
_ALONG = [n / 16 for n in range(17)]
_HEAD, _ENOUGH_ROOM = 10, 22
# Where each kind of label goes if it can, in degrees clockwise from the right. Others go right.
_SIDES = {"turns": -90, "estimate": 90}
# How far from that side a label may be moved, in degrees, the least first.
_SWINGS = (0, *(sign * degrees for degrees in range(22, 180, 22) for sign in (1, -1)), 180)
# The side of the small squares in which `_Sheet` records what is covered.
_CELL = 3
# To cover a state, an arrowhead or a label is this much worse than to cover an edge.
_SOLID = 20

# The control points of a Bézier curve.
Curve = Sequence[complex]
_Cell = tuple[int, int]


class PlacedEdge(NamedTuple):
    """`line` and `heads` are SVG paths. A `two_way` edge stands for two edges of one cost."""

    source: str
    target: str
    line: str
    two_way: bool = False
    heads: str = ""
    cost: str = ""
    cost_centre: complex = 0


class GraphLayout(NamedTuple):
    """
    labels  by (state, kind), the label's centre as an offset from its state's
    box     left, top, width and height
    """

    places: dict[str, complex]
    edges: list[PlacedEdge]
    labels: dict[tuple[str, str], complex]
    box: tuple[int, int, int, int]


def in_a_ring(graph: Graph) -> GraphLayout:
    count, half = len(graph.nodes), max(map(half_width, graph.nodes))
    radius = max(80, (half + RING_GAP) * count)
    places = {node.key: -rect(radius, tau * n / count) for n, node in enumerate(graph.nodes)}
    edges = [
        PlacedEdge(source, target, f"M{_xy(places[source])} {_xy(places[target])}")
        for source, target, _ in graph.edges
    ]
    xs, ys = [round(p.real) for p in places.values()], [round(p.imag) for p in places.values()]
    across, down = half + RING_GAP + _MARGIN, _HALF_HEIGHT + RING_GAP + _MARGIN
    left, top = min(xs) - across, min(ys) - down
    box = left, top, max(xs) + across - left, max(ys) + down - top
    return GraphLayout(places, edges, {}, box)


def in_columns(graph: Graph, labels: Mapping[tuple[str, str], str]) -> GraphLayout:
    """`labels` has the longest text for each (state, kind of label)."""
    halves = {node.key: half_width(node) for node in graph.nodes}
    states = list(halves)
    costs = {(source, target): cost for source, target, cost in graph.edges}
    gap = _COLUMN_GAP + max(map(text_width, costs.values()), default=0)
    places = _places(_columns(states, list(costs)), list(costs), halves, gap)
    router, sheet = _Router(places, halves), _Sheet()
    for node in graph.nodes:
        sheet.fill(_Box(places[node.key], halves[node.key], _HALF_HEIGHT))
        sheet.write([_Box.around(node.text, places[node.key], bold=True)])
    start_arrow = _Box(places[states[0]] - halves[states[0]] - 8, 6, 7)
    sheet.fill(start_arrow)

    curves: dict[tuple[str, str], Curve] = {}
    two_way = {(a, b) for a, b in costs if a != b and costs.get((b, a)) == costs[a, b]}
    for pair in sorted(costs, key=lambda pair: abs(places[pair[0]] - places[pair[1]])):
        if not (pair in two_way and pair[::-1] in curves):
            curves[pair] = router.curve(*pair, bowed=pair not in two_way and pair[::-1] in costs)
            sheet.trace(pair, [point for _, point in _points(curves[pair])])
    heads = {}
    for pair, curve in curves.items():
        heads[pair] = [_head(curve), _head(curve[::-1])] if pair in two_way else [_head(curve)]
        for tip, left, right in heads[pair]:
            sheet.fill(_Box((2 * tip + left + right) / 4, 7, 7))

    centres = {
        pair: sheet.write([_Box.around(costs[pair], _at(curve, t)) for t in _COST_PLACES], pair)
        for pair, curve in curves.items()
        if costs[pair]
    }
    offsets = {
        (state, kind): sheet.write(router.beside(state, text, _SIDES.get(kind, 0))) - places[state]
        for (state, kind), text in labels.items()
    }
    edges = []
    for pair, curve in curves.items():
        tips = "".join("M{}L{} {}Z".format(*map(_xy, head)) for head in heads[pair])
        line = "".join(_unbroken_parts(curve, sheet))
        cost = costs[pair], centres.get(pair, 0)
        edges.append(PlacedEdge(*pair, line, pair in two_way, tips, *cost))
    return GraphLayout(places, edges, offsets, sheet.bounds(_MARGIN))


def _columns(states: Sequence[str], pairs: Sequence[tuple[str, str]]) -> list[list[str]]:
    columns, left = [[states[0]]], list(states[1:])
    while left:
        reached = [b for state in columns[-1] for a, b in pairs if a == state and b in left]
        columns.append(list(dict.fromkeys(reached)) or left[:1])
        left = [state for state in left if state not in columns[-1]]
    return columns


def _places(
    columns: list[list[str]], pairs: Sequence[tuple[str, str]], halves: dict[str, int], gap: int
) -> dict[str, complex]:
    """States swap places within their columns for as long as that shortens the edges."""
    places, x = {}, 0
    for column in columns:
        half = max(halves[state] for state in column)
        for row, state in enumerate(column):
            places[state] = complex(x + half, (row - (len(column) - 1) / 2) * _ROW)
        x += 2 * half + gap
    if max(map(len, columns)) > max(_TALLEST_COLUMN, len(columns)):
        # A screen is wider than it is tall, so the columns become rows.
        across = (2 * max(halves.values()) + _GAP_IN_A_ROW) / _ROW
        places = {s: complex(p.imag * across, p.real * _ROW_STRETCH) for s, p in places.items()}

    def strain() -> float:
        return sum(abs(places[a] - places[b]) ** 2 for a, b in pairs)

    least = strain()
    for _ in columns:
        for one, other in (pair for column in columns for pair in combinations(column, 2)):
            places[one], places[other] = places[other], places[one]
            if (now := strain()) < least - 1:
                least = now
            else:
                places[one], places[other] = places[other], places[one]
    return places


class _Router:
    def __init__(self, places: dict[str, complex], halves: dict[str, int]) -> None:
        self._places, self._halves = places, halves

    def curve(self, source: str, target: str, *, bowed: bool) -> Curve:
        """From rim to rim. A `bowed` edge keeps to its own side, as another runs the other way."""
        begin, end = self._places[source], self._places[target]
        if source == target:
            corner = begin + self._halves[source] - _HALF_HEIGHT
            return [corner + offset for offset in (5 - 17j, 22 - 66j, 66 - 22j, 17 - 5j)]
        across = (end - begin) / abs(end - begin) * -1j
        others = [state for state in self._places if state not in (source, target)]
        curves = [
            (begin, (begin + end) / 2 + across * b, end) for b in _BENDS if b > 0 or not bowed
        ]
        roomy = (curve for curve in curves if self._room(curve, others) == _ENOUGH_ROOM)
        curve = next(roomy, None) or max(curves, key=lambda each: self._room(each, others))
        return _part(curve, self._rim(curve, source), 1 - self._rim(curve[::-1], target))

    def beside(self, state: str, text: str, degrees: int) -> Iterator[_Box]:
        """The places round a state for a label, the best first."""
        for distance, swing in product((2, 9), _SWINGS):
            box, step = _Box.around(text, self._places[state]), rect(2, radians(degrees + swing))
            while self._gap(box.nearest_to(self._places[state]), state) < distance:
                box = box._replace(centre=box.centre + step)
            yield box

    def _rim(self, curve: Curve, state: str) -> float:
        """How far along the curve it leaves the state."""
        return next(t for t, point in _points(curve) if self._gap(point, state) > 1)

    def _room(self, curve: Curve, states: Sequence[str]) -> float:
        """How far the curve is from these states, up to `_ENOUGH_ROOM`."""
        points = [_at(curve, t) for t in _ALONG]
        return min([_ENOUGH_ROOM, *(self._gap(p, state) for p in points for state in states)])

    def _gap(self, point: complex, state: str) -> float:
        offset = point - self._places[state]
        across = max(0, abs(offset.real) - self._halves[state] + _HALF_HEIGHT)
        return abs(complex(across, offset.imag)) - _HALF_HEIGHT


class _Box(NamedTuple):
    centre: complex
    half_width: float
    half_height: float

    @classmethod
    def around(cls, text: str, centre: complex, *, bold: bool = False) -> _Box:
        return cls(centre, text_width(text, bold=bold) / 2 + 2, LINE / 2 + 1)

    def nearest_to(self, point: complex) -> complex:
        offset = point - self.centre
        across = max(-self.half_width, min(self.half_width, offset.real))
        down = max(-self.half_height, min(self.half_height, offset.imag))
        return self.centre + complex(across, down)

    def cells(self) -> Iterator[_Cell]:
        corner = complex(self.half_width, self.half_height)
        (left, top), (right, bottom) = _cell(self.centre - corner), _cell(self.centre + corner)
        return product(range(left, right + 1), range(top, bottom + 1))


class _Sheet:
    """What covers each small square of a drawing."""

    def __init__(self) -> None:
        self._edges: dict[_Cell, set[Hashable]] = {}
        self._solid: set[_Cell] = set()
        self._text: set[_Cell] = set()

    def fill(self, box: _Box) -> None:
        self._solid.update(box.cells())

    def trace(self, edge: Hashable, points: Iterable[complex]) -> None:
        for point in points:
            self._edges.setdefault(_cell(point), set()).add(edge)

    def write(self, choices: Iterable[_Box], own_edge: Hashable = None) -> complex:
        """Put a label in the first of the boxes that cover least, and return its centre."""
        covered = {}
        for box in choices:
            cells = set(box.cells())
            edges = sum(len(self._edges[cell] - {own_edge}) for cell in cells & self._edges.keys())
            covered[box] = edges + _SOLID * len(cells & self._solid)
            if not covered[box]:
                break
        box = min(covered, key=covered.__getitem__)
        self.fill(box)
        self._text.update(box.cells())
        return box.centre

    def is_written_on(self, point: complex) -> bool:
        return _cell(point) in self._text

    def bounds(self, margin: int) -> tuple[int, int, int, int]:
        """Left, top, width and height."""
        xs, ys = (
            [_CELL * n for n in each] for each in zip(*self._solid, *self._edges, strict=True)
        )
        left, top = min(xs) - margin, min(ys) - margin
        return left, top, max(xs) + _CELL + margin - left, max(ys) + _CELL + margin - top


def _cell(point: complex) -> _Cell:
    return int(point.real // _CELL), int(point.imag // _CELL)


def _unbroken_parts(curve: Curve, sheet: _Sheet) -> Iterator[str]:
    for hidden, run in groupby(_points(curve), key=lambda each: sheet.is_written_on(each[1])):
        if not hidden:
            places = [t for t, _ in run]
            start, *rest = map(_xy, _part(curve, places[0], places[-1]))
            command = "C" if len(rest) == 3 else "Q"
            yield f"M{start}{command}{' '.join(rest)}"


def _points(curve: Curve) -> Iterator[tuple[float, complex]]:
    """Points about two pixels apart, each with how far along the curve it is."""
    count = round(sum(abs(curve[n] - curve[n - 1]) for n in range(1, len(curve))) / 2) + 1
    return ((n / count, _at(curve, n / count)) for n in range(count + 1))


def _blend(curve: Curve, places: Sequence[float]) -> complex:
    """De Casteljau's construction, with a place of its own for each round."""
    for t in places:
        curve = [a + t * (b - a) for a, b in pairwise(curve)]
    return curve[0]


def _at(curve: Curve, t: float) -> complex:
    if len(curve) == 3:  # Nearly every curve is quadratic, and this is much faster.
        return (1 - t) ** 2 * curve[0] + 2 * t * (1 - t) * curve[1] + t**2 * curve[2]
    return _blend(curve, [t] * (len(curve) - 1))


def _part(curve: Curve, start: float, end: float) -> Curve:
    degree = len(curve) - 1
    return [_blend(curve, [start] * (degree - n) + [end] * n) for n in range(degree + 1)]


def _head(curve: Curve) -> tuple[complex, complex, complex]:
    """The corners of the arrowhead at the curve's end, the tip first."""
    tip = curve[-1]
    unit = (tip - curve[-2]) / abs(tip - curve[-2])
    return tip, tip - unit * (_HEAD + 4j), tip - unit * (_HEAD - 4j)


def _xy(point: complex) -> str:
    return f"{point.real:.0f} {point.imag:.0f}"
