"""What a figure shows: a caption, a key, and parts, each a tree, graph, grid, table or replay.

A judge shows a figure by returning its picture:

    board = Grid([["X", "O"], ["", "X"]], highlights=[Highlight("ring", [(0, 1)])])
    scores = Table([["X", 2], ["O", 1]], headings=["Player", "Discs"])
    return Figure("Your board", [board, scores], key=["A ring marks your move."]).as_picture()

Text is escaped when it is drawn, so any of it may come from a student.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from grader.core.results import Picture

# A tree's players are "up" (MAX) and "down" (MIN). A graph's goal is "double".
Shape = Literal["round", "double", "box", "up", "down"]

# read     the search visited the node
# absent   it never did, so the node is dashed
# fault    it went wrong here
# cut      a cross on the edge that leads here
# culprit  a dashed ring, to which a wide drawing scrolls
Style = Literal["read", "absent", "fault", "cut", "culprit", "red", "black"]

# In the order in which a node's labels are stacked. "backed" is a backed-up value, "yours" a wrong
# value, "turns" the steps that expand a state, and "mark" what a search did with the node.
LabelKind = Literal["backed", "yours", "alpha", "beta", "estimate", "name", "turns", "mark"]

Piece = Literal["wall", "tile", "dot", "solid", "hollow", "cross", "nought", "queen"]

# As many as the style sheet can tell apart.
_MOST_PIECES = 4


class Label(NamedTuple):
    """Text beside a node. A node has at most one label of each kind."""

    text: str
    kind: LabelKind = "mark"


class Node(NamedTuple):
    """
    text         written inside the shape
    children     in a tree. None leaves a gap, as for a missing left child
    name         what edges, steps and marks call the node. By default, its text
    weight       a probability, written on the edge from its parent
    description  its line in a terminal. By default, its text and labels
    move         written on that edge, in place of a weight
    """

    text: str
    children: Sequence[Node | None] = ()
    shape: Shape = "round"
    styles: Sequence[Style] = ()
    labels: Sequence[Label] = ()
    name: str = ""
    weight: str = ""
    description: str = ""
    move: str = ""

    @property
    def edge_text(self) -> str:
        return self.weight or self.move

    @property
    def key(self) -> str:
        return self.name or self.text

    def in_words(self) -> str:
        return self.description or " ".join([self.text, *(label.text for label in self.labels)])

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each before its children."""
        yield self
        for child in self.children:
            if child is not None:
                yield from child.walk()


class Mark(NamedTuple):
    """What one search adds to a node. A terminal shows `description`, or else the labels."""

    node: str
    styles: Sequence[Style] = ()
    labels: Sequence[Label] = ()
    description: str | None = None


class Change(NamedTuple):
    """From this step on, the node's label of this kind has this text. Until then it is blank."""

    node: str
    kind: Literal["backed", "alpha", "beta", "turns"]
    text: str


class Step(NamedTuple):
    """
    nodes    the ones that it concerns, the main one first
    asides   further sentences, in which backticks mark code
    waiting  the frontier after the step, as (node, its priority in words), if there is a frontier
    """

    text: str
    nodes: Sequence[str] = ()
    wrong: bool = False
    asides: Sequence[str] = ()
    waiting: Sequence[tuple[str, str]] | None = None
    changes: Sequence[Change] = ()


class Search(NamedTuple):
    """One way through a tree or a graph, which is drawn once for each. Thick edges join `route`."""

    title: str
    steps: Sequence[Step] = ()
    marks: Sequence[Mark] = ()
    route: Sequence[str] = ()

    @property
    def first_wrong(self) -> int:
        """The number of the first wrong step, counting from 1, or 0 if none is wrong."""
        return next((number for number, step in enumerate(self.steps, 1) if step.wrong), 0)


class Tree(NamedTuple):
    """A line is drawn under the ply `depth_limit`. A `compact` tree leaves less room by labels."""

    root: Node
    searches: Sequence[Search] = ()
    depth_limit: int | None = None
    compact: bool = False


class Edge(NamedTuple):
    source: str
    target: str
    cost: str = ""


class Graph(NamedTuple):
    """A directed graph starts at its first node, and `heading` introduces its edges in a terminal.
    An undirected graph is drawn as a ring of nodes, with no costs and no labels. Keep a graph to
    about 60 nodes, as the layout of a larger one is slow."""

    nodes: Sequence[Node]
    edges: Sequence[Edge]
    searches: Sequence[Search] = ()
    directed: bool = True
    heading: str = ""


class Cell(NamedTuple):
    """A terminal shows `text`. A drawing shows `piece`, with `label` written on it."""

    text: str
    piece: Piece | None = None
    label: str = ""


class Highlight(NamedTuple):
    """Drawn on these cells, each a (row, column). A terminal does not show it, so the cells' text
    or the finding should say the same.

    frame, ring  round each cell. A ring shows a fault
    dashed       one dashed ring round them all, which shows a fault
    path, line   through them in order. A line shows a fault
    focus        not seen, but a wide drawing scrolls to it, as it does to any ring
    """

    style: Literal["frame", "ring", "dashed", "path", "line", "focus"]
    cells: Sequence[tuple[int, int]]


class Grid(NamedTuple):
    """
    rows         from the top. A string or a number is a cell with that written on it
    numbered     which of the rows and the columns show their numbers, from 0
    cell_size    in pixels
    description  for a screen reader. By default, each cell's text
    """

    rows: Sequence[Sequence[Cell | str | float]]
    title: str = ""
    highlights: Sequence[Highlight] = ()
    background: Literal["lines", "chequered", "blank"] = "lines"
    numbered: Literal["neither", "columns", "both"] = "neither"
    cell_size: int = 40
    description: str = ""

    def cells(self) -> list[list[Cell]]:
        return [[_as_cell(each) for each in row] for row in self.rows]


def _as_cell(value: Cell | str | float) -> Cell:
    if isinstance(value, Cell):
        return value
    return Cell(str(value) or ".", label=str(value))


class Ply(NamedTuple):
    """Backticks in `text` mark code. Each of `changes` is a (row, column, new text)."""

    text: str
    changes: Sequence[tuple[int, int, str]] = ()
    wrong: bool = False


class Replay(NamedTuple):
    """A game on a board of text, in which "" is an empty cell. A page steps through it. It opens
    after the first wrong ply, or else after the last, which is all that a terminal shows."""

    start: Sequence[Sequence[str]]
    plies: Sequence[Ply]

    @property
    def opens_at(self) -> int:
        wrong = (number for number, ply in enumerate(self.plies, 1) if ply.wrong)
        return next(wrong, len(self.plies))

    def board_after(self, plies: int) -> list[list[str]]:
        """With room for every cell that the game ever has."""
        cells = {(r, c): text for r, row in enumerate(self.start) for c, text in enumerate(row)}
        places = [*cells, *((r, c) for ply in self.plies for r, c, _ in ply.changes)]
        cells |= {(r, c): text for ply in self.plies[:plies] for r, c, text in ply.changes}
        rows, columns = (1 + max(each) for each in zip((0, 0), *places, strict=True))
        return [[cells.get((r, c), "") for c in range(columns)] for r in range(rows)]

    @property
    def pieces(self) -> list[str]:
        """The texts that are drawn as discs: all of them, if they are few and short."""
        changed = (text for ply in self.plies for _, _, text in ply.changes)
        texts = sorted({*(text for row in self.start for text in row), *changed} - {""})
        return texts if len(texts) <= _MOST_PIECES and all(len(t) == 1 for t in texts) else []

    def still(self) -> Grid:
        """The position at which it opens."""
        rows, number = self.board_after(self.opens_at), self.opens_at
        if not number:
            return Grid(rows, "The start", numbered="both", cell_size=32)
        ply = self.plies[number - 1]
        changed = Highlight("frame", [(row, column) for row, column, _ in ply.changes])
        title = f"Move {number}. {ply.text.replace('`', '')}"
        return Grid(rows, title, [changed], numbered="both", cell_size=32)


class Table(NamedTuple):
    """`marked_rows` are pointed out, and `fault_columns` hold what is wrong. Both count from 0."""

    rows: Sequence[Sequence[str | float]]
    headings: Sequence[str] = ()
    marked_rows: Sequence[int] = ()
    fault_columns: Sequence[int] = ()


class Term(NamedTuple):
    """An entry in a key that explains a word of the drawing."""

    word: str
    meaning: str
    is_fault: bool = False


Part = Tree | Graph | Grid | Table | Replay


class Figure(NamedTuple):
    """
    key       explains the drawing
    text_key  explains the text that a terminal shows in its place
    """

    caption: str
    parts: Sequence[Part]
    key: Sequence[str | Term] = ()
    text_key: Sequence[str] = ()

    def as_picture(self) -> Picture:
        return Picture("figure", _to_json(self))

    @staticmethod
    def from_data(data: dict[str, Any]) -> Figure:
        """The figure whose picture has this data."""
        figure: Figure = _from_json(data)
        return figure


# Output folders store these names and the names of their fields, so neither may change.
_STORED_TYPES: dict[str, Any] = {
    each.__name__: each
    for each in (
        *(Figure, Term, Table, Grid, Cell, Highlight, Replay, Ply),
        *(Tree, Graph, Node, Edge, Label, Search, Mark, Step, Change),
    )
}


def _to_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return str(value)  # JSON has no infinity, and a number is only ever written out.
    if type(value) not in _STORED_TYPES.values():
        return [_to_json(item) for item in value]
    fields = {"type": type(value).__name__}
    for name, field in value._asdict().items():
        if name not in value._field_defaults or field != value._field_defaults[name]:
            fields[name] = _to_json(field)
    return fields


def _from_json(value: Any) -> Any:
    if isinstance(value, list):
        return [_from_json(item) for item in value]
    if isinstance(value, dict):
        fields = {name: _from_json(field) for name, field in value.items()}
        return _STORED_TYPES[fields.pop("type")](**fields)
    return value
