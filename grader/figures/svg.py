"""Trees, graphs and grids as SVG, for a page and for an image alike.

Shapes are painted by their classes, from templates/nodes.css and templates/cells.css. A drawing has
no `id`, as a page can hold several, and says nothing by colour alone.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from math import ceil
from typing import NamedTuple, get_args

from grader.core.text import printable
from grader.figures import graph_layout, tree_layout
from grader.figures.measures import FONT, HALF_HEIGHTS, LINE, RING_GAP, half_width, text_width
from grader.figures.model import (
    Graph,
    Grid,
    Highlight,
    Label,
    LabelKind,
    Node,
    Replay,
    Search,
    Step,
    Tree,
)

# A drawing shrinks until its labels are this many pixels high. After that it scrolls.
_SMALLEST_FONT = 11
_NODES_ZOOM = 1.1
_LABEL_ORDER = get_args(LabelKind)
# The side of a grid's cell, in the drawing's own units.
_CELL = 40
_SQUARE = "m-18-18h36v36h-36z"
# Each piece's path from the centre of its cell. A line of no length with round caps is a disc.
_PIECES = {
    "wall": "m-20-20h40v40h-40z",
    "dot": "h0",
    "solid": "h0",
    "hollow": "h0",
    "tile": _SQUARE,
    "cross": "m-9-9 18 18m0-18-18 18",
    "nought": "m-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0",
    "queen": "m-9 6-4-14 7 6 6-10 6 10 7-6-4 14zm0 2h18v3h-18z",
}


class Drawing(NamedTuple):
    """
    content  the markup inside the `<svg>`
    classes  those of the `<svg>`. The first names its style sheet
    box      left, top, width and height, in the units of `content` and `font`
    zoom     pixels to the unit, where there is room
    """

    title: str
    description: str
    content: str
    classes: str
    box: tuple[int, int, int, int]
    zoom: float = _NODES_ZOOM
    font: int = FONT
    search: Search | None = None

    @property
    def view_box(self) -> str:
        return " ".join(map(str, self.box))

    @property
    def least_width(self) -> int:
        return ceil(self.box[2] * _SMALLEST_FONT / self.font)

    @property
    def width(self) -> int:
        return max(round(self.box[2] * self.zoom), self.least_width)


def drawings_of(part: Tree | Graph | Grid | Replay) -> list[Drawing]:
    """A tree or a graph has one drawing for each search of it, all with the same layout."""
    if isinstance(part, Replay):
        part = part.still()
    if isinstance(part, Grid):
        return [grid_drawing(part)]
    return _tree_drawings(part) if isinstance(part, Tree) else _graph_drawings(part)


def node_numbers(part: Tree | Graph) -> dict[str, int]:
    """The number by which the page's script knows each node."""
    nodes = part.root.walk() if isinstance(part, Tree) else part.nodes
    return {node.key: number for number, node in enumerate(nodes)}


def step_data(step: Step, numbers: dict[str, int]) -> dict[str, str]:
    """The `data-` attributes from which stepping.js paints a step. Each is a list, parted by tabs.
    A step may name a state that is too far along an endless branch to be drawn."""
    lists: dict[str, list[str]] = defaultdict(list)
    for name, nodes in ("nodes", step.nodes), ("waiting", [each[0] for each in step.waiting or ()]):
        lists[name] = [str(numbers[node]) for node in nodes if node in numbers]
    for node, kind, text in step.changes:
        if node in numbers:
            lists[kind].append(f"{numbers[node]}:{' '.join(text.split())}")
    return {name: "\t".join(items) for name, items in lists.items() if items}


def _element(tag: str, classes: str = "", content: str = "", **attributes: object) -> str:
    """`content` is markup. An attribute of None is left out, and `_` in a name becomes `-`."""
    start = f'<{tag} class="{escape(classes)}"' if classes else f"<{tag}"
    for name, value in attributes.items():
        if value is not None:
            written = value if isinstance(value, int) else escape(str(value))
            start += f' {name.replace("_", "-")}="{written}"'
    return f"{start}>{content}</{tag}>" if content else f"{start}/>"


def _text(text: str, classes: str, x: float, y: float) -> str:
    content = escape(printable(text), quote=False)
    return _element("text", classes, content, x=round(x) or None, y=round(y)) if text else ""


# Nodes


class _Overlay:
    """How one search makes each node look."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.route = set(pairwise(search.route))
        self._marks = {mark.node: mark for mark in search.marks}
        self._first_wrong = next((step.nodes[:1] for step in search.steps if step.wrong), ())
        self._changed_to: dict[tuple[str, str], list[str]] = defaultdict(list)
        for step in search.steps:
            for node, kind, text in step.changes:
                self._changed_to[node, kind].append(text)

    def styles(self, node: Node) -> list[str]:
        styles: list[str] = list(node.styles)
        if mark := self._marks.get(node.key):
            styles += mark.styles
        if node.key in self._first_wrong:
            styles.append("first")
        return styles

    def labels(self, node: Node) -> list[Label]:
        labels = list(node.labels)
        if mark := self._marks.get(node.key):
            labels += mark.labels
        return sorted(labels, key=lambda label: _LABEL_ORDER.index(label.kind))

    def widest_label(self, node: Node) -> int:
        """The most pixels that any label of the node takes, at any step."""
        widths = [0]
        for text, kind in self.labels(node):
            bold = kind in ("backed", "yours") or (kind == "mark" and "fault" in self.styles(node))
            texts = text, *self._changed_to.get((node.key, kind), ())
            widths += [text_width(each, bold=bold) for each in texts]
        return max(widths)


def _overlays(part: Tree | Graph) -> list[_Overlay]:
    return [_Overlay(search) for search in part.searches or [Search("")]]


def _shape(node: Node) -> str:
    """A node's outline and text, centred on the origin."""
    half, half_height = half_width(node), HALF_HEIGHTS[node.shape]

    def outline(classes: str, grow: int = 0, corner: int | None = None) -> str:
        across, down = half + grow, half_height + grow
        size = {"width": 2 * across, "height": 2 * down, "rx": corner or down}
        return _element("rect", classes, "", x=-across, y=-down, **size)

    if node.shape == "up":
        drawn = _element("path", "shape", d="M0-20 21 18H-21Z") + _text(node.text, "", 0, 13)
    elif node.shape == "down":
        drawn = _element("path", "shape", d="M0 19 21-19H-21Z") + _text(node.text, "", 0, -3)
    elif node.shape == "box":
        drawn = outline("shape", corner=5) + _text(node.text, "value", 0, 5)
    else:
        drawn = outline("shape") + _text(node.text, "", 0, 5)
    if node.shape == "double":
        drawn += outline("ring", -4)
    if "culprit" in node.styles:
        drawn += outline("dashed", RING_GAP)
    return drawn


def _tree_drawings(tree: Tree) -> list[Drawing]:
    overlays, numbers = _overlays(tree), node_numbers(tree)

    def room_for(node: Node) -> tree_layout.Room:
        width = max(overlay.widest_label(node) for overlay in overlays)
        lines = max(len(overlay.labels(node)) for overlay in overlays)
        padding = 8 if lines and not tree.compact else 0
        return tree_layout.Room(width + padding, lines)

    spots, width, height, limit_y = tree_layout.lay_out(tree, room_for)
    limit = ""
    if limit_y:
        limit = _element("path", "limit", d=f"M0 {limit_y}H{width}")
        limit += _text(tree_layout.LIMIT_NAME, "limit", width - 2, limit_y + 16)
    if tree.searches:
        description = "A tree. The steps below describe its search."
    else:
        in_order = ", ".join(node.in_words() for node in tree.root.walk())
        description = f"A tree, each node before its children: {in_order}"
    drawings = []
    for overlay in overlays:
        content = limit + "".join(_tree_node(tree, spot, overlay, numbers) for spot in spots)
        search, box = overlay.search, (0, 0, width, height)
        drawings.append(Drawing(search.title, description, content, "nodes", box, search=search))
    return drawings


def _tree_node(
    tree: Tree, spot: tree_layout.Spot, overlay: _Overlay, numbers: dict[str, int]
) -> str:
    """A node, its labels, and the edge from its parent."""
    node, parent = spot.node, spot.parent and spot.parent.node
    if node is None:
        return ""
    classes, edge, body = overlay.styles(node), "", _shape(node)
    if parent:
        edge = _element("path", "edge", d=spot.edge)
        if (parent.key, node.key) in overlay.route:
            classes.append("chosen")
    if "cut" in classes:
        x, y = spot.edge_middle
        edge += _element("path", "cross", d=f"M{x - 6} {y - 6}l12 12m0-12l-12 12")
    if tree.depth_limit is not None and spot.ply > tree.depth_limit:
        classes.append("beyond")
    if spot.stem:
        body = _element("path", "stem", d=f"M0 {HALF_HEIGHTS[node.shape] - 1}V{spot.stem}") + body

    x, y = spot.labels_at
    if node.shape == "box":
        body += _text(node.edge_text, "weight", 5, -19)
    else:
        classes.append("beside")
        body += _text(node.edge_text, "weight", 5, min(y - 19, -25))
    for line, label in enumerate(overlay.labels(node)):
        body += _text(label.text, label.kind, x, y + LINE * line)

    content = edge + _element("g", "", body, transform=f"translate({spot.x} {spot.y})")
    if not overlay.search.steps:
        return _element("g", " ".join(classes), content)
    links = {"data_node": numbers[node.key], "data_parent": parent and numbers[parent.key]}
    return _element("g", " ".join(classes), content, **links)


def _graph_drawings(graph: Graph) -> list[Drawing]:
    overlays = _overlays(graph)
    if graph.directed:
        layout = graph_layout.in_columns(graph, _longest_labels(graph, overlays))
        edges = [f"{a} to {b} for {cost}" if cost else f"{a} to {b}" for a, b, cost in graph.edges]
    else:
        layout = graph_layout.in_a_ring(graph)
        edges = [f"{a} and {b}" for a, b, _ in graph.edges]
    names = ", ".join(node.text for node in graph.nodes)
    description = f"A graph on {names}, with these edges: {'; '.join(edges) or 'none'}."
    drawings = []
    for overlay in overlays:
        content = "".join(_graph_edge(edge, overlay) for edge in layout.edges)
        content += "".join(_graph_nodes(graph, layout, overlay))
        search = overlay.search
        drawings.append(
            Drawing(search.title, description, content, "nodes graph", layout.box, search=search)
        )
    return drawings


def _longest_labels(graph: Graph, overlays: list[_Overlay]) -> dict[tuple[str, str], str]:
    """By (state, kind), with the kinds in order, as the first to be placed get the best places."""
    texts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for overlay in overlays:
        for node in graph.nodes:
            for label in overlay.labels(node):
                texts[node.key, label.kind].append(label.text)
    in_order = sorted(texts, key=lambda each: _LABEL_ORDER.index(each[1]))
    return {each: max(texts[each], key=len) for each in in_order}


def _graph_edge(edge: graph_layout.PlacedEdge, overlay: _Overlay) -> str:
    is_chosen = (edge.source, edge.target) in overlay.route
    if edge.two_way or not edge.heads:
        is_chosen |= (edge.target, edge.source) in overlay.route
    content = _element("path", "edge", d=edge.line)
    if edge.heads:
        content += _element("path", "head", d=edge.heads)
    content += _text(edge.cost, "", edge.cost_centre.real, edge.cost_centre.imag + 5)
    return _element("g", "chosen", content) if is_chosen else content


def _graph_nodes(
    graph: Graph, layout: graph_layout.GraphLayout, overlay: _Overlay
) -> Iterator[str]:
    for number, node in enumerate(graph.nodes):
        content = _shape(node)
        if graph.directed:
            if number == 0:
                content += _element("path", "head", d=f"M-{half_width(node) + 2} 0l-12-7v14Z")
            for label in overlay.labels(node):
                centre = layout.labels[node.key, label.kind]
                content += _text(label.text, label.kind, centre.real, centre.imag + 5)
        place = layout.places[node.key]
        yield _element(
            "g",
            " ".join(overlay.styles(node)),
            content,
            data_node=number if overlay.search.steps else None,
            transform=f"translate({place.real:.0f} {place.imag:.0f})",
        )


# Grids


def grid_drawing(grid: Grid) -> Drawing:
    cells = grid.cells()
    rows, columns = len(cells), max(map(len, cells))
    pieces: dict[str, str] = defaultdict(str)
    labelled = []
    for row, line in enumerate(cells):
        for column, cell in enumerate(line):
            if cell.piece:
                pieces[cell.piece] += f"M{_middle(column)} {_middle(row)}{_PIECES[cell.piece]}"
            if cell.label:
                labelled.append((row, column, cell))
    font = _grid_font(grid, [cell.label for _, _, cell in labelled])
    drop = 0.36 * font  # From the middle of a line of text to its baseline.

    content = [_background(grid, rows, columns), *map(_highlight, grid.highlights)]
    for piece, path in pieces.items():
        if piece == "hollow":
            content.append(_element("path", "solid", d=path))  # Its rim.
        content.append(_element("path", piece, d=path))
    for row, column, cell in labelled:
        classes = "on-solid" if cell.piece in ("solid", "wall") else ""
        content.append(_text(cell.label, classes, _middle(column), _middle(row) + drop))

    left, top, numbers = -3, -3, []
    if grid.numbered != "neither":
        top -= font + 4
        numbers += [_text(str(n), "", _middle(n), -7) for n in range(columns)]
    if grid.numbered == "both":
        wide = text_width(str(rows - 1)) * font // FONT + 10
        left -= wide
        numbers += [_text(str(n), "", -wide / 2, _middle(n) + drop) for n in range(rows)]
    if numbers:
        content.append(_element("g", "numbers", "".join(numbers)))

    description = grid.description or "Rows from the top: " + "; ".join(
        " ".join(cell.text for cell in line) for line in cells
    )
    box = left, top, _CELL * columns + 3 - left, _CELL * rows + 3 - top
    zoom = grid.cell_size / _CELL
    return Drawing(grid.title, description, "".join(content), "cells", box, zoom, font)


def _middle(row_or_column: int) -> int:
    return _CELL * row_or_column + _CELL // 2


def _grid_font(grid: Grid, labels: list[str]) -> int:
    """About 16 pixels on the page, unless the longest label would not fit its cell."""
    widest = max(map(text_width, labels), default=0)
    fitting = (_CELL - 4) * FONT // max(widest, 1)
    return max(1, min(16 * _CELL // grid.cell_size, 24, fitting))


def _background(grid: Grid, rows: int, columns: int) -> str:
    width, height = _CELL * columns, _CELL * rows
    if grid.background == "blank":
        return ""
    if grid.background == "chequered":
        # A thick dashed line makes the dark squares of a row.
        path = "".join(f"M{0 if n % 2 else _CELL} {_middle(n)}H{width}" for n in range(rows))
    else:
        path = "".join(f"M0 {_CELL * n}H{width}" for n in range(1, rows))
        path += "".join(f"M{_CELL * n} 0V{height}" for n in range(1, columns))
    rim = _element("rect", "lines", width=width, height=height)
    return _element("path", grid.background, d=path) + rim


def _highlight(highlight: Highlight) -> str:
    style = highlight.style
    points = [(_middle(column), _middle(row)) for row, column in highlight.cells]
    if not points:
        return ""
    if style in ("path", "line"):
        return _element("path", style, d="M" + " ".join(f"{x} {y}" for x, y in points))
    if style == "frame":
        return _element("path", style, d="".join(f"M{x} {y}{_SQUARE}" for x, y in points))
    if style in ("ring", "focus"):
        return "".join(_element("circle", f"{style} culprit", cx=x, cy=y, r=18) for x, y in points)
    xs, ys = sorted(x for x, _ in points), sorted(y for _, y in points)
    size = {"width": xs[-1] - xs[0] + 38, "height": ys[-1] - ys[0] + 38, "rx": 19}
    return _element("rect", "dashed culprit", "", x=xs[0] - 19, y=ys[0] - 19, **size)
