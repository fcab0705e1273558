"""Which searches of a grid or of the 8-puzzle, or which heuristics, a function may be."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any

from grader.contract.guessing import (
    UNKNOWN,
    Entry,
    Guess,
    Keys,
    Option,
    Slot,
    Stricter,
    Thing,
    answers,
    calls,
    is_table,
    like,
    literal,
    scratch,
)
from grader.domains.graphs.authoring.algorithms import (
    ABOUT,
    GOAL,
    NO_PATH,
    QUICK,
    START,
    algorithms_of,
    answer_forms,
    rank_of,
)
from grader.domains.graphs.conventions.given import in_form
from grader.domains.graphs.worlds.boards import tiles_of

_GRID = "grid|maze|^mat|board|world|^map|field"
_ROWS = "^rows?$|^n$|height|^r$|n(um)?_?rows|size"
_COLUMNS = "^col(umn)?s?$|^m$|width|^c$|n(um)?_?col"
_DIAGONALS = r"[(\[]-?1, -?1[)\]]|diagonal|-1, 0, 1[)\]]|range\(-1, 2\)|-1, -1, -1"
_BOARD = f"{START}|board|state|puzzle|^mat|^src|tiles"
_ESTIMATES = r"heur|manhattan|misplaced|\bh\b|\bh_|euclid"
_GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
_FORMS: tuple[Any, ...] = (
    [[1, 2, 3], [4, 5, 6], [7, 8, 0]],
    _GOAL,
    list(_GOAL),
    ((1, 2, 3), (4, 5, 6), (7, 8, 0)),
    "123456780",
    [["1", "2", "3"], ["4", "5", "6"], ["7", "8", "_"]],
)
# A board as it may be typed: a row to a line, a tile to a line, or all on one.
_TYPED = ("{0}", "[[tile] for row in {0} for tile in row]", "sum({0}, [])")


def guesses(entry: Entry) -> Iterator[Guess]:
    has_board = any(_board_in(slot.value) for slot in entry.slots)
    if has_board or entry.is_about("puzzle|blank|misplaced"):
        yield from _heuristics(entry)
        yield from _on_the_puzzle(entry)
    elif grid := _grid_slot(entry):
        yield from _on_a_grid(entry, grid)


def _grid_slot(entry: Entry) -> Slot | None:
    is_other = entry.is_about("adjacen|vert|queen|sudoku|colou?r") and not entry.is_about("maze")
    if is_other or not entry.mentions(r"[-+] ?1\b|\bd[xyrc]\b|direction|moves"):
        return None
    named = [slot for slot in entry.slots if slot.is_called(_GRID) and not slot.is_function]
    return next(iter([*(slot for slot in named if len(_signs(slot.value)) > 1), *named]), None)


def _signs(table: Any) -> list[Any]:
    """The commonest first. Empty if this is no table."""
    cells = [cell for row in table for cell in row] if is_table(table) else []
    return sorted(dict.fromkeys(cells), key=cells.count, reverse=True)


def _cells(grid: Slot) -> list[list[Any]]:
    """Each way in which it may mark an open cell and a wall, and then the start and the goal."""
    if len(signs := _signs(grid.value)) < 2:
        return [[0, 1], [1, 0], [".", "#"]]
    ends = sorted(signs[2:4], key=lambda sign: str(sign) not in "SsAP2")
    plain = [signs[:2], signs[1::-1]]
    return [*([*each, *ends] for each in plain), *plain] if len(ends) == 2 else plain


def _grid_options(grid: Slot, slot: Slot) -> list[Option]:
    value = slot.value
    if slot == grid:
        is_text = is_table(value) and isinstance(value[0], str)
        return ["[''.join(row) for row in grid]" if is_text else like(value, "grid")]
    if slot.is_function:
        return scratch(slot)
    if ends := _end_options(slot):
        return ends
    if value is UNKNOWN or type(value) is int:
        if slot.is_called(_ROWS):
            return ["rows", "columns"]
        if slot.is_called(_COLUMNS):
            return ["columns", "rows"]
        if slot.is_called("limit|max_?dep"):
            return [60]
    if len(_signs(value)) == 1 and not slot.is_optional:
        return [f"[[{literal(value[0][0])}] * columns for _ in range(rows)]"]
    return scratch(slot)


def _end_options(slot: Slot) -> list[Option]:
    """For the start or the goal, or one coordinate of them."""
    value, short = slot.value, slot.key == "arguments"
    patterns = {
        "goal": f"{GOAL}|^[get][xyrc]$|[xy]2$" if short else GOAL,
        "start": f"{START}|^s?[xyrcij]$|[xy]1$|^(row|col)$" if short else START,
    }
    for end in (end for end, pattern in patterns.items() if slot.is_called(pattern)):
        if type(value) is int or value is UNKNOWN:
            if slot.is_called("(x|row|^.?r|_r|_?i)[12]?$"):
                return [f"{end}[0]"]
            if slot.is_called("(y|col|^.?c|_c|_?j)[12]?$") and not slot.is_called("^src$"):
                return [f"{end}[1]"]
        if isinstance(value, Thing):
            return [f"module.{value.class_name}(*{end})", f"module.{value.class_name}({end})"]
        return [f"list({end})" if isinstance(value, list) else end]
    is_cell = isinstance(value, list | tuple) and list(map(type, value)) == [int, int]
    return ["start", "goal"] if is_cell and short else []


def _on_a_grid(entry: Entry, grid: Slot) -> Iterator[Guess]:
    moves: list[Keys] = [{}]
    if entry.mentions(_DIAGONALS):
        moves = [{"neighbours": 8}, {"neighbours": 8, "diagonal_cost": 1.414}, {}]
    orders: list[Keys] = [{}]
    if entry.mentions(r"\[\w*y\w*\]\[\w*x\w*\]|\[\w+\[1\]\]\[\w+\[0\]\]"):
        orders.append({"column_first": True})
    forms = [
        {"cells": c, **move, **order} for c, move, order in product(_cells(grid), moves, orders)
    ]
    oblong = Stricter("grids that are not square", {"square": None})
    loose = {"kind": "graph", "interface": "grid", "square": True, "no_path": False}
    limits = {"limits": {"cpu_seconds_after_timeout": 0.15}}
    for algorithm in algorithms_of(entry, entry.mentions(_ESTIMATES)):
        about = f"{ABOUT[algorithm]} of a grid"
        for call in calls(entry, partial(_grid_options, grid)):
            for keys, answer, form in product(
                answers(entry, call), answer_forms(entry, algorithm, on_a_board=True), forms
            ):
                table = {**loose, "algorithm": algorithm, **form, **keys, **answer[0], **limits}
                yield Guess(about, table, rank_of(entry), QUICK, [*answer[1], NO_PATH, oblong])


def _board_in(value: Any) -> Any:
    """The value if it is a board, or the board that an object was built from."""
    parts = value.built_from if isinstance(value, Thing) else [value]
    return next((part for part in parts if tiles_of(part)), None)


def _puzzle_roles(entry: Entry) -> dict[Slot, str]:
    """A goal that is a global stays as the file has it."""

    def may_be_a_board(slot: Slot) -> bool:
        is_unseen = slot.is_blank or (slot.is_parameter and isinstance(slot.value, list | tuple))
        is_named = slot.is_called(f"{_BOARD}|{GOAL}") and not slot.is_called("index|pos|[xy]$")
        return bool(_board_in(slot.value)) or (is_unseen and is_named)

    slots = list(filter(may_be_a_board, entry.slots))
    goals = [slot for slot in slots if slot.is_called(GOAL)]
    starts = [slot for slot in slots if slot not in goals]
    if not goals and len(starts) > 1 and starts[1].key == starts[0].key == "arguments":
        goals = [starts.pop(1)]
    roles = dict.fromkeys(starts[:1], "start")
    return roles | {s: "goal" for s in goals if not (s.is_optional and _board_in(s.value))}


def _puzzle_options(roles: Mapping[Slot, str], slot: Slot) -> list[Option]:
    value = slot.value
    if slot in roles and isinstance(value, Thing):
        board = _board_in(value)
        parts = (roles[slot] if part is board else str(literal(part)) for part in value.built_from)
        return [f"module.{value.class_name}({', '.join(parts)})"]
    if slot in roles:
        return [like(value, roles[slot])]
    if slot.is_optional or slot.is_function:
        return scratch(slot)
    if slot.is_called("blank|empty|zero|start_?(index|pos)"):
        return ["list(blank)", "3 * blank[0] + blank[1]"]
    if slot.is_called("^(start_?)?[xy]$"):
        return [f"blank[{int(slot.is_called('y$'))}]"]
    if slot.is_called("^n$|size"):
        return [3]
    return [20] if slot.is_called("limit|max_?dep") else scratch(slot)


def _goals(entry: Entry, roles: Mapping[Slot, str]) -> list[str]:
    """As Python, in the form of the demo's start."""
    boards = {slot: board for slot in entry.slots if (board := _board_in(slot.value))}
    starts = [board for slot, board in boards.items() if roles.get(slot) == "start"]
    named = [board for slot, board in boards.items() if slot.is_called(GOAL)]
    written = [each for each in entry.literals if tiles_of(each)]
    forms = starts or [*named[:1], *written[:1], *_FORMS]
    goals = [tiles_of(each) or _GOAL for each in named or [_GOAL, *written[:3]]]
    plain = (list(form) if isinstance(form, list) else form for form in forms)
    return list(dict.fromkeys(repr(in_form(goal, form)) for form in plain for goal in goals))


def _on_the_puzzle(entry: Entry) -> Iterator[Guess]:
    roles = _puzzle_roles(entry)
    boards = product(_TYPED, (["start"], ["start", "goal"]))
    typed: list[list[Any]] = [list(map(form.format, names)) for form, names in boards]
    typed += [[3, *each] for each in typed]
    limits = {"limits": {"cpu_seconds": 5, "cpu_seconds_after_timeout": 0.5}}
    for algorithm in algorithms_of(entry, entry.mentions(_ESTIMATES)):
        about, most = (
            f"{ABOUT[algorithm]} of the 8-puzzle",
            (10, 16) if algorithm == "a_star" else (10,),
        )
        longer = [Stricter(f"boards that need {moves} moves", {"moves": moves}) for moves in most]
        loose = {"kind": "graph", "interface": "puzzle", "algorithm": algorithm, "moves": 5}
        for call in calls(entry, partial(_puzzle_options, roles), typed):
            forms = product(
                _goals(entry, roles),
                answers(entry, call),
                answer_forms(entry, algorithm, on_a_board=True),
            )
            for goal, keys, (answer, stricter) in forms:
                table = {**loose, "goal": goal, **keys, **answer, **limits}
                yield Guess(about, table, rank_of(entry), QUICK, [*stricter, *longer])


def _heuristics(entry: Entry) -> Iterator[Guess]:
    """Only where the goal is the usual one, or can be passed."""
    count = sum(not slot.is_optional for slot in entry.parameters)
    is_named = re.search(r"(?i)misplaced|manhattan|heuristic|^h\d?$", entry.function)
    goals = {tiles_of(slot.value) for slot in entry.slots if slot.key == "globals"}
    if not is_named or "." in entry.function or count not in (1, 2) or goals - {None, _GOAL}:
        return
    heuristic = "manhattan" if entry.mentions(r"abs\(") else "misplaced"
    has_rows = is_table(entry.parameters[0].value) or entry.mentions(r"\]\[")
    arguments = (["rows", "goal_rows"] if has_rows else ["board", "goal"])[:count]
    keys: dict[str, Any] = {"kind": "puzzle", "heuristic": heuristic, "points": {"value": 10}}
    keys |= {} if arguments == ["board"] else {"arguments": arguments}
    yield Guess(f"the {heuristic} heuristic for the 8-puzzle", keys, entry.rank())
