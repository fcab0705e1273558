"""Where to draw a graph: in columns by distance from the start, with edges that bend round
whatever is in their way. Labels go where the fewest edges are, and an edge breaks off for any
label that it still meets, as it does for its own cost."""

from __future__ import annotations

from cmath import rect
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby, pairwise, product
from math import radians
from typing import NamedTuple

from grader.figures.drawing import text_width
from grader.figures.graph_labels import Box, Sheet

# Points are complex numbers, so that they can be added, scaled and turned.
HALF_HEIGHT = 17
_COLUMN_GAP, _ROW, _MARGIN = 68, 100, 8
_BENDS = (0, 40, -40, 70, -70, 110, -110, 160, -160, 220, -220)
_COST_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82)
_ALONG = [n / 16 for n in range(17)]
_HEAD, _ENOUGH_ROOM = 10, 22
# Where a state's note goes if it can, in degrees clockwise from the right, and then how far off.
_SIDES = {"turns": -90, "estimate": 90, "endless": 0}
_SWINGS = (0, *(sign * degrees for degrees in range(22, 180, 22) for sign in (1, -1)), 180)

# The control points of a Bézier curve.
Curve = Sequence[complex]


class Edge(NamedTuple):
    """`both` if it stands for two edges of one cost, one each way."""

    source: str
    target: str
    cost: str
    both: bool
    line: str
    heads: str
    label: complex


class Layout(NamedTuple):
    """`notes` has the centre of each, from that of its state. `box` is SVG's viewBox."""

    places: dict[str, complex]
    halves: dict[str, int]
    edges: list[Edge]
    notes: dict[tuple[str, str], complex]
    box: tuple[int, int, int, int]


def lay_out(
    states: Sequence[str], edges: Sequence[Sequence[str]], notes: Mapping[tuple[str, str], str]
) -> Layout:
    """The first state is the start. An edge is (source, target, cost). `notes` has the longest
    text for each (state, kind of note)."""
    halves = {state: max(HALF_HEIGHT, text_width(state, bold=True) // 2 + 9) for state in states}
    costs = {(source, target): cost for source, target, cost in edges}
    gap = _COLUMN_GAP + max(map(text_width, costs.values()), default=0)
    places = _places(_columns(states, list(costs)), list(costs), halves, gap)
    router, sheet = _Router(places, halves), Sheet()
    for state, place in places.items():
        sheet.fill(Box(place, halves[state], HALF_HEIGHT))
        sheet.write([Box.around(state, place, bold=True)])
    sheet.fill(Box(places[states[0]] - halves[states[0]] - 8, 6, 7))

    curves: dict[tuple[str, str], Curve] = {}
    both = {(a, b) for a, b in costs if a != b and costs.get((b, a)) == costs[a, b]}
    for pair in sorted(costs, key=lambda pair: abs(places[pair[0]] - places[pair[1]])):
        if not (pair in both and pair[::-1] in curves):
            curves[pair] = router.curve(*pair, bowed=pair not in both and pair[::-1] in costs)
            sheet.trace(pair, [point for _, point in _points(curves[pair])])
    heads = {p: [_head(c), _head(c[::-1])][: 1 + (p in both)] for p, c in curves.items()}
    for tip, left, right in (head for each in heads.values() for head in each):
        sheet.fill(Box((2 * tip + left + right) / 4, 7, 7))

    labels = {
        pair: sheet.write([Box.around(costs[pair], _at(curve, t)) for t in _COST_PLACES], pair)
        for pair, curve in curves.items()
    }
    offsets = {
        (state, kind): sheet.write(router.beside(state, text, _SIDES[kind])) - places[state]
        for (state, kind), text in notes.items()
    }
    drawn = []
    for pair, curve in curves.items():
        tips = "".join("M{}L{} {}Z".format(*map(_xy, head)) for head in heads[pair])
        line = "".join(_unbroken_parts(curve, sheet))
        drawn.append(Edge(*pair, costs[pair], pair in both, line, tips, labels[pair]))
    return Layout(places, halves, drawn, offsets, sheet.bounds(_MARGIN))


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
            corner = begin + self._halves[source] - HALF_HEIGHT
            return [corner + offset for offset in (5 - 17j, 22 - 66j, 66 - 22j, 17 - 5j)]
        across = (end - begin) / abs(end - begin) * -1j
        others = [state for state in self._places if state not in (source, target)]
        curves = [
            (begin, (begin + end) / 2 + across * b, end) for b in _BENDS if b > 0 or not bowed
        ]
        roomy = (curve for curve in curves if self._room(curve, others) == _ENOUGH_ROOM)
        curve = next(roomy, None) or max(curves, key=lambda each: self._room(each, others))
        return _part(curve, self._rim(curve, source), 1 - self._rim(curve[::-1], target))

    def beside(self, state: str, text: str, degrees: int) -> Iterator[Box]:
        """The places round a state for a note, the best first."""
        for distance, swing in product((2, 9), _SWINGS):
            box, step = Box.around(text, self._places[state]), rect(2, radians(degrees + swing))
            while self._gap(box.nearest_to(self._places[state]), state) < distance:
                box = box._replace(centre=box.centre + step)
            yield box

    def _rim(self, curve: Curve, state: str) -> float:
        """How far along the curve it leaves the state."""
        return next(t for t, point in _points(curve) if self._gap(point, state) > 1)

    def _room(self, curve: Curve, states: Sequence[str]) -> float:
        """How far it is from these states, up to the distance that is enough."""
        points = [_at(curve, t) for t in _ALONG]
        return min([_ENOUGH_ROOM, *(self._gap(p, state) for p in points for state in states)])

    def _gap(self, point: complex, state: str) -> float:
        offset = point - self._places[state]
        across = max(0, abs(offset.real) - self._halves[state] + HALF_HEIGHT)
        return abs(complex(across, offset.imag)) - HALF_HEIGHT


def _unbroken_parts(curve: Curve, sheet: Sheet) -> Iterator[str]:
    for hidden, run in groupby(_points(curve), key=lambda each: sheet.is_written_on(each[1])):
        if not hidden:
            places = [t for t, _ in run]
            start, *rest = map(_xy, _part(curve, places[0], places[-1]))
            yield f"M{start}{'C' if rest[2:] else 'Q'}{' '.join(rest)}"


def _points(curve: Curve) -> Iterator[tuple[float, complex]]:
    """About two pixels apart, each with how far along the curve it is."""
    count = round(sum(abs(curve[n] - curve[n - 1]) for n in range(1, len(curve))) / 2) + 1
    return ((n / count, _at(curve, n / count)) for n in range(count + 1))


def _blend(curve: Curve, places: Sequence[float]) -> complex:
    """De Casteljau's construction, with a place of its own for each round."""
    for t in places:
        curve = [a + t * (b - a) for a, b in pairwise(curve)]
    return curve[0]


def _at(curve: Curve, t: float) -> complex:
    if len(curve) == 3:  # Nearly all are, and this is much faster.
        return (1 - t) ** 2 * curve[0] + 2 * t * (1 - t) * curve[1] + t**2 * curve[2]
    return _blend(curve, [t] * (len(curve) - 1))


def _part(curve: Curve, start: float, end: float) -> Curve:
    degree = len(curve) - 1
    return [_blend(curve, [start] * (degree - n) + [end] * n) for n in range(degree + 1)]


def _head(curve: Curve) -> tuple[complex, complex, complex]:
    """The corners of the arrowhead at its end, the tip first."""
    tip = curve[-1]
    unit = (tip - curve[-2]) / abs(tip - curve[-2])
    return tip, tip - unit * (_HEAD + 4j), tip - unit * (_HEAD - 4j)


def _xy(point: complex) -> str:
    return f"{point.real:.0f} {point.imag:.0f}"
