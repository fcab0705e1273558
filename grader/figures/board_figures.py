"""The figures for stored positions and answers: boards, mazes, constraint problems and diagrams."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from grader.core.text import listing
from grader.figures.model import (
    Cell,
    Edge,
    Figure,
    Graph,
    Grid,
    Highlight,
    Node,
    Part,
    Piece,
    Ply,
    Replay,
    Style,
    Table,
    Tree,
)

_EMPTY = Cell(".")
_QUEEN_SIGNS = {
    "Q": "a queen",
    "F": "a fixed queen",
    "X": "queens that attack each other",
    "?": "a fixed queen that is missing",
}
_NOUGHTS_AND_CROSSES: dict[str, Piece] = {"X": "cross", "O": "nought"}
_MAZE_CELLS = {"%": Cell("%", "wall"), ".": Cell(".", "dot"), "P": Cell("P", "hollow", "P")}


def _squares(pairs: Iterable[Sequence[int]]) -> list[tuple[int, int]]:
    return [(row, column) for row, column in pairs]


def queens(data: dict[str, Any]) -> Figure:
    n = data["n"]
    placed, fixed, attack = (_squares(data[name]) for name in ("queens", "fixed", "attack"))
    missing = [square for square in fixed if square not in placed]
    cells = {square: Cell("F" if square in fixed else "Q", "queen") for square in placed}
    cells |= dict.fromkeys(missing, Cell("?", label="?"))
    cells |= dict.fromkeys(attack, Cell("X", "queen"))
    where = listing([str(square) for square in placed])
    board = Grid(
        [[cells.get((row, column), _EMPTY) for column in range(n)] for row in range(n)],
        highlights=[
            Highlight("frame", fixed),
            *(Highlight("dashed", [square]) for square in missing),
            Highlight("line", attack),
            Highlight("ring", attack),
        ],
        background="chequered",
        numbered="both",
        cell_size=max(22, min(50, 380 // n)),
        description=f"A board of {n} by {n}. "
        + (f"Queens on {where}, as (row, column)." if placed else "No queens."),
    )
    key = ["Rows and columns count from 0."]
    if attack:
        key.append("The two ringed queens, joined by a line, attack each other.")
    if missing:
        key.append("A frame marks a fixed queen, and “?” one that is missing.")
    elif fixed:
        key.append("A frame marks a fixed queen.")
    used = {cell.text for cell in cells.values()}
    signs = "; ".join(f"{sign} {meaning}" for sign, meaning in _QUEEN_SIGNS.items() if sign in used)
    return Figure(data["caption"], [board], key, [signs] if signs else [])


def tictactoe(data: dict[str, Any]) -> Figure:
    has_moves = any(frame["marked"] for frame in data["frames"])
    key = ["A frame marks each new move."] if has_moves else []
    return Figure(data["caption"], [_tictactoe_board(frame) for frame in data["frames"]], key)


def _tictactoe_board(frame: dict[str, Any]) -> Grid:
    cells, words = [], []
    for square, mark in enumerate(frame["board"]):
        is_new = square in frame["marked"]
        cells.append(Cell(f"[{mark}]" if is_new else f" {mark} ", _NOUGHTS_AND_CROSSES.get(mark)))
        word = "empty" if mark == "." else mark
        words.append(f"new {word}" if is_new else word)
    rows = "; ".join(", ".join(words[start : start + 3]) for start in (0, 3, 6))
    return Grid(
        [cells[start : start + 3] for start in (0, 3, 6)],
        frame["caption"],
        [
            Highlight("frame", [divmod(square, 3) for square in frame["marked"]]),
            Highlight("line", [divmod(square, 3) for square in frame["three"]]),
        ],
        cell_size=36,
        description=f"Rows from the top: {rows}." + (" Three in a row." if frame["three"] else ""),
    )


def connect_four(data: dict[str, Any]) -> Figure:
    """Positions or, in what was stored with `replay`, a game."""
    boards = data["boards"]
    if data["replay"]:
        return Figure(data["caption"], [_connect_four_game(boards[-1])])
    key = ["X has the solid discs and O the rings."]
    if any(board["four"] for board in boards):
        key.append("Frames mark the four in a row.")
    return Figure(data["caption"], list(map(_connect_four_board, boards)), key)


def _connect_four_board(board: dict[str, Any]) -> Grid:
    rows = [[_EMPTY] * 7 for _ in range(6)]
    for ply, (row, column) in enumerate(board["discs"]):
        rows[row][column] = Cell("O", "hollow", "O") if ply % 2 else Cell("X", "solid", "X")
    in_words = "; ".join(" ".join(cell.text for cell in row) for row in rows)
    description = f"Rows from the top, with a dot for an empty square: {in_words}"
    four = Highlight("frame", _squares(board["four"]))
    return Grid(rows, board["caption"], [four], numbered="columns", description=description)


def _connect_four_game(board: dict[str, Any]) -> Replay:
    plies = []
    for move, (row, column) in enumerate(board["discs"], 1):
        disc, is_fatal = "X" if move % 2 else "O", move == board.get("lost_at")
        text = f"{disc} in column {column}." + (" Now it is lost." if is_fatal else "")
        if move == len(board["discs"]):
            text += f" {board['caption']}."
        plies.append(Ply(text, [(row, column, disc)], is_fatal))
    return Replay([[""] * 7] * 6, plies)


def puzzle_or_maze(data: dict[str, Any]) -> Figure:
    """Each of the data's `panels` has a `title`, `rows` of signs, and a `path` of [column, row]."""
    if data["tiles"]:
        return Figure(data["caption"], [_puzzle(panel) for panel in data["panels"]])
    key = ["P is Pacman, and a dot is still to be reached.", "The bottom left wall is (0, 0)."]
    return Figure(data["caption"], [_maze(panel) for panel in data["panels"]], key)


def _puzzle(panel: dict[str, Any]) -> Grid:
    rows = [
        [Cell(sign, "tile", sign) if sign.isdigit() else Cell(sign) for sign in row]
        for row in panel["rows"]
    ]
    return Grid(rows, panel["title"], background="blank", cell_size=26)


def _maze(panel: dict[str, Any]) -> Grid:
    path = [(row, column) for column, row in panel["path"]]
    rows = [[_MAZE_CELLS.get(sign, Cell(sign)) for sign in row] for row in panel["rows"]]
    for row, column in path:
        if rows[row][column].text == " ":
            rows[row][column] = Cell("+")
    pacman = [(row, line.index("P")) for row, line in enumerate(panel["rows"]) if "P" in line]
    highlights = [Highlight("focus", pacman), Highlight("path", path)]
    return Grid(rows, panel["title"], highlights, background="blank", cell_size=32)


def constraint_problem(data: dict[str, Any]) -> Figure:
    """A constraint graph or a crossword's grid, then the constraints, then the variables."""
    headings, *rows = data["table"]
    names, marked = [row[0] for row in rows], data["marked"]
    parts: list[Part] = []
    if data["grid"]:
        parts.append(_crossword(data["grid"], names, marked))
        key = ["A variable is named after its direction, and the row and column where it starts."]
    else:
        nodes = [Node(name, styles=["culprit"] if name in marked else []) for name in names]
        edges = [Edge(x, y) for x, _, y in data["constraints"]]
        parts.append(Graph(nodes, edges, directed=False))
        key = ["A line joins two variables that share a constraint."]
    if marked:
        key.append(f"A dashed ring marks {' and '.join(marked)}.")

    relations = [f"Start from the arc ({x}, {y})" for x, y in data["arcs"]]
    relations += [_constraint(*each) for each in data["constraints"]]
    if relations:
        parts.append(Table([[relation] for relation in relations]))
    marked_rows = [number for number, name in enumerate(names) if name in marked]
    faults = [number for number, heading in enumerate(headings) if heading.startswith("Wrongly")]
    parts.append(Table(rows, headings, marked_rows, faults))
    return Figure(data["caption"], parts, key)


def _constraint(x: str, relation: str | list[list[Any]], y: str) -> str:
    if isinstance(relation, str):
        return f"{x} {relation} {y}"
    if not relation:
        return f"No value of {x} can stand with any value of {y}"
    return f"Allowed pairs for ({x}, {y}): {', '.join(f'({a}, {b})' for a, b in relation)}"


def _crossword(grid: list[str], names: list[str], marked: list[str]) -> Grid:
    width = max(map(len, grid))
    rows = [
        [Cell(sign) if sign == "_" else Cell(sign, "wall") for sign in row.ljust(width)]
        for row in grid
    ]
    rings = [Highlight("dashed", _crossword_squares(grid, x)) for x in names if x in marked]
    description = f"A crossword with {', '.join(sorted(names))}"
    return Grid(rows, highlights=rings, numbered="both", description=description)


def _crossword_squares(grid: list[str], variable: str) -> list[tuple[int, int]]:
    """A variable's name is such as "across_0_2"."""
    direction, i, j = variable.split("_")
    row, column, squares = int(i), int(j), []
    while row < len(grid) and grid[row][column : column + 1] == "_":
        squares.append((row, column))
        row, column = (row + 1, column) if direction == "down" else (row, column + 1)
    return squares


def diagram(data: dict[str, Any]) -> Figure:
    """Any small tree with labelled nodes, as an instructor's own task draws it."""
    nodes = data["nodes"]
    key = []
    if any(node["fill"] != "plain" for node in nodes):
        key.append("Red nodes are round, and black nodes square.")
    if any(node["marked"] for node in nodes):
        key.append("A dashed ring marks the problem.")
    return Figure("Your answer", [Tree(_diagram_node(nodes, 0))], key)


def _diagram_node(nodes: list[dict[str, Any]], index: int) -> Node:
    node = nodes[index]
    label, fill = node["label"], node["fill"]
    styles: list[Style] = [] if fill == "plain" else [fill]
    if node["marked"]:
        styles.append("culprit")
    return Node(
        label,
        [None if child is None else _diagram_node(nodes, child) for child in node["children"]],
        "box" if fill == "black" else "round",
        styles,
        name=str(index),
        description=label if fill == "plain" else f"{label} {fill}",
    )
