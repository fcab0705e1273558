"""Imagined students' modules for CS50's tic-tac-toe, right and wrong. Boards are lists of rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from itertools import product
from math import inf
from types import SimpleNamespace
from typing import Any

from reference import tictactoe
from reference.mistakes import trees
from reference.mistakes.engine import Form, Style
from reference.mistakes.tictactoe import FAULTY_RULES, RULES_OF_THUMB, Rules

Function = Callable[..., Any]

SQUARES = [divmod(square, 3) for square in range(9)]

# The tree mistakes that change the move on some board.
# The rest change only a value, or the work done.
_SEARCH_MISTAKES = {
    *("return-inside-loop", "last-child-wins", "move-not-tracked", "compare-with-previous"),
    *("same-player-twice", "always-maximise", "min-max-swapped", "best-starts-at-zero"),
    *("zero-is-falsy", "deep-move-returned", "root-assumed-max", "tie-takes-pruned-move"),
    *("shared-alpha-beta", "bounds-swapped", "cut-against-own-bound"),
}


def _as_text(board: Any) -> str:
    return "".join(cell or "." for row in board for cell in row)


def _on_lists(function: Callable[[str], Any]) -> Function:
    return lambda board: function(_as_text(board))


def _actions(board: Any) -> set[tuple[int, int]]:
    return {SQUARES[square] for square in tictactoe.empty_squares(_as_text(board))}


def _result(
    board: Any,
    move: tuple[int, int],
    *,
    copy: Function = lambda board: list(map(list, board)),
    refuses: Function = lambda board, move: move not in _actions(board),
) -> Any:
    if refuses(board, move):
        raise ValueError(move)
    after = copy(board)
    after[move[0]][move[1]] = tictactoe.player(_as_text(board))
    return after


def _perfect(pick: int, board: str) -> tuple[int, int] | None:
    return SQUARES[tictactoe.best_moves(board)[pick]] if tictactoe.children(board) else None


def _search(form: Form, style: Style, collect: Function, board: str) -> Any:
    return form(tictactoe.TicTacToe(collect), board, inf, style)[1]


def _by_thumb(rule: Callable[[str], int], board: str) -> tuple[int, int] | None:
    return SQUARES[rule(board)] if tictactoe.children(board) else None


_RIGHT: dict[str, Function] = {
    "initial_state": lambda: [[None] * 3 for _ in range(3)],
    "player": _on_lists(tictactoe.player),
    "actions": _actions,
    "result": _result,
    **{role: _on_lists(getattr(Rules(), role)) for role in ("winner", "terminal", "utility")},
}


def module_with(role: str, function: Function) -> SimpleNamespace:
    """A module whose other functions are right. For `initial_state`, its `result` copies with
    `deepcopy`, which keeps shared rows shared."""
    own = {"result": partial(_result, copy=deepcopy)} if role == "initial_state" else {}
    return SimpleNamespace(**_RIGHT | own | {role: function})


def right_styles(role: str) -> Iterator[tuple[str, Function]]:
    if role != "minimax":
        yield "the reference", _RIGHT[role]
        return
    yield "first best move", _on_lists(partial(_perfect, 0))
    yield "last best move", _on_lists(partial(_perfect, -1))
    searches = {
        "minimax": Style(prunes=False),
        "fail-soft": Style(),
        "fail-hard": Style(fail_hard=True),
    }
    for name, style in searches.items():
        yield name, _on_lists(partial(_search, trees.right, style, set))


def mistakes(role: str) -> Iterator[tuple[str, str, Function, bool]]:
    """Each mistake's name, the criterion that it fails, its function, and whether it is usual."""
    for name, where, criterion, function in _RULE_MISTAKES:
        if where == role:
            yield name, criterion, function, True
    for rules in FAULTY_RULES:
        if rules.function == role:
            yield rules.name, "answer", _on_lists(getattr(rules, role)), True
    if role != "minimax":
        return
    for rule in RULES_OF_THUMB:
        yield "rule-of-thumb", "move", _on_lists(partial(_by_thumb, rule)), True
    styles = [
        Style(),
        Style(separate_root=True),
        Style(prunes=False),
        Style(prunes=False, last_best=True),
    ]
    for mistake in (each for each in trees.MISTAKES if each.name in _SEARCH_MISTAKES):
        # Bounds that are shared soon meet, so how a tie is cut then shows in the moves.
        strict = [Style(keeps_ties=True, compares_bounds=True)] if "shared" in mistake.name else []
        for form, style, collect in product(mistake.forms, styles + strict, (list, set)):
            usual = (form, style, collect) == (mistake.forms[0], styles[0], list)
            yield mistake.name, "move", _on_lists(partial(_search, form, style, collect)), usual


# Each mistake's name, the function that has it, the criterion that it fails, and its code.
_RULE_MISTAKES: list[tuple[str, str, str, Function]] = [
    ("rows-shared", "initial_state", "answer", lambda: [[None] * 3] * 3),
    ("players-swapped", "player", "answer", lambda board: "XO"[_as_text(board).count(".") % 2]),
    ("row-column-swapped", "actions", "answer", lambda board: {(j, i) for i, j in _actions(board)}),
    ("list-for-set", "actions", "type", lambda board: sorted(_actions(board))),
    ("changes-its-argument", "result", "copy", partial(_result, copy=list)),
    ("illegal-move-accepted", "result", "taken", partial(_result, refuses=lambda *_: False)),
    (
        "negative-index-accepted",
        "result",
        "outside",
        partial(_result, refuses=lambda board, move: board[move[0]][move[1]]),
    ),
]
