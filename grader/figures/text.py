"""A figure as plain text, for terminals and for platforms that show no image."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from grader.core.text import printable
from grader.figures.model import Figure, Graph, Grid, Node, Part, Replay, Search, Table, Tree

_WIDTH = 84
_GAP = "    "
# A searched tree can have a thousand nodes.
_MOST_SEARCHED_NODES = 60


def figure_text(figure: Figure) -> str:
    blocks: list[list[str]] = []
    for are_grids, run in groupby(figure.parts, key=lambda part: isinstance(part, Grid)):
        parts = [_part(part) for part in run]
        blocks += _side_by_side(parts) if are_grids else parts
    lines = [f"{figure.caption}:"] if figure.caption else []
    for number, block in enumerate(blocks):
        lines += ["", *block] if number else block
    # A student's text must not start a line of its own.
    return "\n".join(printable(line).replace("\n", "\\n") for line in [*lines, *figure.text_key])


def _part(part: Part) -> list[str]:
    if isinstance(part, Replay):
        return _grid(part.still())
    if isinstance(part, Tree):
        return _tree(part)
    if isinstance(part, Graph):
        return _graph(part)
    if isinstance(part, Grid):
        return _grid(part)
    return _table(part)


def _aligned(rows: Sequence[Sequence[str]], gap: str) -> list[str]:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return [gap.join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _side_by_side(blocks: list[list[str]]) -> list[list[str]]:
    """The blocks in rows, with as many in each as fit the width."""
    width = max(len(line) for block in blocks for line in block)
    per_row = max(1, (_WIDTH + len(_GAP)) // (width + len(_GAP)))
    rows = []
    for start in range(0, len(blocks), per_row):
        lines = zip_longest(*blocks[start : start + per_row], fillvalue="")
        rows.append([_GAP.join(each.ljust(width) for each in line).rstrip() for line in lines])
    return rows


def _wrapped(text: str, lead: str) -> list[str]:
    width = max(_WIDTH, 2 * len(lead))  # `wrap` may never end if the lead leaves no room.
    return textwrap.wrap(
        text, width, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )


def _grid(grid: Grid) -> list[str]:
    rows = [[cell.text for cell in row] for row in grid.cells()]
    if grid.numbered != "neither":
        rows.insert(0, [str(column) for column in range(max(map(len, rows)))])
    width = max(len(text) for row in rows for text in row)
    rows = [[text.ljust(width) for text in row] for row in rows]
    if grid.numbered == "both":
        numbers = ["", *map(str, range(len(grid.rows)))]
        rows = [[number, *row] for number, row in zip(numbers, rows, strict=True)]
    lines = _aligned(rows, " ")
    return [grid.title, *lines] if grid.title else lines


def _table(table: Table) -> list[str]:
    rows = [[str(cell) for cell in row] for row in table.rows]
    for number, row in enumerate(rows):
        row[0] = f"* {row[0]}" if number in table.marked_rows else f"  {row[0]}"
    if table.headings:
        rows.insert(0, [f"  {table.headings[0]}", *table.headings[1:]])
    return _aligned(rows, "   ")


def _tree(tree: Tree) -> list[str]:
    """An outline, with a column for each search."""
    remarks = [_remarks(search) for search in tree.searches]
    rows = []
    for branch, node, ply in _outline(tree.root):
        if node is None:
            rows.append([f"{branch}(none)"])
            continue
        words = node.in_words()
        if node.weight:
            words = f"p={node.weight} {words}"
        elif node.move:
            words = f"{node.move} → {words}"
        if tree.depth_limit is not None and ply > tree.depth_limit:
            words += " (below the limit)"
        if "culprit" in node.styles:
            words += "  <-- here"
        rows.append([branch + words, *(", ".join(each.get(node.key, ())) for each in remarks)])
    if not tree.searches:
        return _aligned(rows, _GAP)

    titles = ["", *(search.title for search in tree.searches)]
    lines = _aligned([titles, *rows[:_MOST_SEARCHED_NODES]], _GAP)
    if len(rows) > _MOST_SEARCHED_NODES:
        lines.append(f"… and {len(rows) - _MOST_SEARCHED_NODES} more, which the page draws.")
    for search in tree.searches:
        if search.first_wrong:
            lines += ["", f"First wrong step: {search.steps[search.first_wrong - 1].text}"]
    return lines


def _remarks(search: Search) -> dict[str, list[str]]:
    """What the search's column says of each node."""
    remarks = {}
    for mark in search.marks:
        if mark.description is None:
            remarks[mark.node] = [label.text for label in mark.labels]
        elif mark.description:
            remarks[mark.node] = [mark.description]
    for node in search.route[1:]:
        remarks.setdefault(node, []).append("chosen")
    return remarks


def _outline(
    node: Node | None, branch: str = "", indent: str = "", ply: int = 0
) -> Iterator[tuple[str, Node | None, int]]:
    """Each node with the lines that lead to it, and its ply."""
    yield branch, node, ply
    children = node.children if node else ()
    for number, child in enumerate(children, 1):
        fork, stem = ("└─ ", "   ") if number == len(children) else ("├─ ", "│  ")
        yield from _outline(child, indent + fork, indent + stem, ply + 1)


def _graph(graph: Graph) -> list[str]:
    lines = [f"{graph.heading}:"] if graph.heading else []
    if graph.directed:
        width = max(len(node.in_words()) for node in graph.nodes)
        for node in graph.nodes:
            edges = [
                f"{target} for {cost}" if cost else target
                for source, target, cost in graph.edges
                if source == node.key
            ]
            name = f"  {node.in_words()}"
            lines += _wrapped(", ".join(edges), f"{name:<{width + 2}} → ") if edges else [name]
    else:
        edges = [f"{source}–{target}" for source, target, _ in graph.edges]
        lines += _wrapped(", ".join(edges) or "none", "  Edges: ")
    for search in graph.searches:
        lines += ["", f"{search.title}:", *_steps(search)]
    return lines


def _steps(search: Search) -> Iterator[str]:
    for number, step in enumerate(search.steps, 1):
        text = step.text
        if step.wrong:
            text = f"FIRST WRONG STEP: {text}" if number == search.first_wrong else f"WRONG: {text}"
        yield from _wrapped(text, f"{number:>3}  ")
        if step.waiting is not None:
            # NUL stands for a space at which the line must not break.
            states = [f"{state} ({cost})".replace(" ", "\0") for state, cost in step.waiting]
            waiting = _wrapped(", ".join(states) or "nothing", "       then waiting: ")
            yield from (line.replace("\0", " ") for line in waiting)
