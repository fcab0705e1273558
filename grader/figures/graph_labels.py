"""Finding room for labels among what is drawn already. Points are complex numbers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from grader.figures.drawing import LINE, text_width

_CELL = 3
# To cover a state, an arrowhead or a label is this much worse than to cover an edge.
_SOLID = 20

Cell = tuple[int, int]


class Box(NamedTuple):
    centre: complex
    half_width: float
    half_height: float

    @classmethod
    def around(cls, text: str, centre: complex, *, bold: bool = False) -> Box:
        return cls(centre, text_width(text, bold=bold) / 2 + 2, LINE / 2 + 1)

    def nearest_to(self, point: complex) -> complex:
        offset = point - self.centre
        across = max(-self.half_width, min(self.half_width, offset.real))
        down = max(-self.half_height, min(self.half_height, offset.imag))
        return self.centre + complex(across, down)

    def cells(self) -> Iterator[Cell]:
        corner = complex(self.half_width, self.half_height)
        (left, top), (right, bottom) = _cell(self.centre - corner), _cell(self.centre + corner)
        return product(range(left, right + 1), range(top, bottom + 1))


class Sheet:
    """What covers each small square of a drawing."""

    def __init__(self) -> None:
        self._edges: dict[Cell, set[Hashable]] = {}
        self._solid: set[Cell] = set()
        self._text: set[Cell] = set()

    def fill(self, box: Box) -> None:
        self._solid.update(box.cells())

    def trace(self, edge: Hashable, points: Iterable[complex]) -> None:
        for point in points:
            self._edges.setdefault(_cell(point), set()).add(edge)

    def write(self, choices: Iterable[Box], own_edge: Hashable = None) -> complex:
        """Take the first of the places that cover least, and return its centre."""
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


def _cell(point: complex) -> Cell:
    return int(point.real // _CELL), int(point.imag // _CELL)
