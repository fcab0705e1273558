"""Comparing what one function of the rules did on one board with the facts about that board."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from grader.core.text import shown
from grader.domains.games.conventions.cs50 import OFF_THE_BOARD, RAISED, SQUARES, as_lists

Square = tuple[int, int]
_TRIED = SQUARES + OFF_THE_BOARD


class Facts(NamedTuple):
    """From the reference. `moves` maps each legal move to the board that it makes."""

    board: str
    mover: str
    moves: dict[Square, str]
    winner: str | None
    three: tuple[int, ...]
    utility: int
    has_an_empty_line: bool


class Fault(NamedTuple):
    """One thing that a call got wrong.

    problem  the rest of a sentence that begins with the call
    test     Python that is true of a right `answer`, or empty where the call should raise
    sign     what to compare with the models of mistakes
    boards   further boards to draw, with their captions
    """

    criterion: str
    problem: str
    test: str
    sign: str
    move: Square | None = None
    boards: tuple[tuple[str, str], ...] = ()


def _is_board(seen: Any) -> bool:
    return type(seen) is str and len(seen) == 9 and set(seen) <= set("XO.")


def _written(seen: Any) -> str:
    """Undoes `as_text`."""
    return shown(
        as_lists(seen) if _is_board(seen) else seen[0] if type(seen) is list and seen else seen
    )


def _drawn(seen: Any, caption: str) -> tuple[tuple[str, str], ...]:
    return ((seen, caption),) if _is_board(seen) else ()


def _differs(answer: Any, wanted: Any, why: str) -> Iterator[Fault]:
    if answer != wanted:
        test = f"bool(answer) is {wanted}" if type(wanted) is bool else f"answer == {wanted!r}"
        yield Fault("answer", f"returned `{shown(answer)}`, but {why}", test, shown(answer))


def _standing(facts: Facts) -> str:
    if facts.winner:
        return f"{facts.winner} has three in a row"
    return "nobody has three in a row" + (" yet" if facts.moves else ", and the board is full")


def _initial_state(facts: Facts, board: Any, rows_shared: Any) -> Iterator[Fault]:
    if board != facts.board:
        problem = f"returned `{_written(board)}`, which is not an empty board"
        yield Fault("answer", problem, f"answer == {as_lists(facts.board)}", "other")
    elif rows_shared:
        problem = "returned a board on which your `result` marks a whole column at once"
        yield Fault("answer", problem, "result(answer, (0, 0))[1][0] is None", "shared")


def _player(facts: Facts, answer: Any, _: Any) -> Iterator[Fault]:
    return _differs(answer, facts.mover, f"it is {facts.mover}'s turn")


def _actions(facts: Facts, answer: Any, is_set: Any) -> Iterator[Fault]:
    wanted = [list(move) for move in facts.moves]
    listed = type(answer) is list
    if not (listed and len(answer) == len(wanted) and all(move in answer for move in wanted)):
        given = sorted(map(shown, answer)) if listed else [shown(answer)]
        moves = ", ".join(given).replace("[", "(").replace("]", ")")
        problem = f"gave `{moves or 'no moves'}`, but the moves are `{str([*facts.moves])[1:-1]}`"
        yield Fault("answer", problem, f"sorted(map(tuple, answer)) == {[*facts.moves]}", moves)
    if not is_set:
        yield Fault("type", "did not return a set", "isinstance(answer, set)", str(listed))


def _for_each_move(outcomes: Any) -> list[Any]:
    shaped = type(outcomes) is list and len(outcomes) == len(_TRIED)
    if shaped and all(type(each) is list and each for each in outcomes):
        return list(outcomes)
    return [[None, None]] * len(_TRIED)


def returned_for_moves(facts: Facts, outcomes: Any) -> list[str]:
    """What `result` made of each legal move: the board returned, and any that it changed."""
    tried = zip(_TRIED, _for_each_move(outcomes), strict=True)
    return [repr(outcome) for move, outcome in tried if move in facts.moves]


def _result(facts: Facts, outcomes: Any, _: Any) -> Iterator[Fault]:
    for move, (returned, *argument) in zip(_TRIED, _for_each_move(outcomes), strict=True):
        wanted = facts.moves.get(move)
        if argument:
            problem = f"changed the board that it was given, to `{_written(argument[0])}`"
            after = _drawn(argument[0], "The same board afterwards")
            test = f"board == {as_lists(facts.board)}"
            yield Fault("copy", problem, test, str(bool(wanted)), move, after)
        if wanted is None and returned != RAISED:
            taken = move in SQUARES
            why = "that square is taken" if taken else "that square is off the board"
            problem = f"returned `{_written(returned)}`, but {why}, so it should raise an exception"
            yield Fault("taken" if taken else "outside", problem, "", str(move), move)
        elif wanted is not None and returned != wanted:
            yield Fault(
                "answer",
                f"returned `{_written(returned)}`, and not the board with {facts.mover} on {move}",
                f"answer == {as_lists(wanted)}",
                shown(returned),
                move,
                (*_drawn(returned, "You returned"), (wanted, "Expected")),
            )


def _winner(facts: Facts, answer: Any, _: Any) -> Iterator[Fault]:
    return _differs(answer, facts.winner, _standing(facts))


def _terminal(facts: Facts, answer: Any, _: Any) -> Iterator[Fault]:
    return _differs(answer, not facts.moves, _standing(facts))


def _utility(facts: Facts, answer: Any, _: Any) -> Iterator[Fault]:
    return _differs(answer, facts.utility, f"{_standing(facts)}, which is worth {facts.utility}")


CHECKS: dict[str, Callable[[Facts, Any, Any], Iterator[Fault]]] = {
    "initial_state": _initial_state,
    "player": _player,
    "actions": _actions,
    "result": _result,
    "winner": _winner,
    "terminal": _terminal,
    "utility": _utility,
}
