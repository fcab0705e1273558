"""Finding positions by seeded play. Each is written as the columns played, such as "3342"."""

from __future__ import annotations

from collections.abc import Iterator

from grader.core.dice import Dice
from grader.domains.games.connect_four.ranking import PROOF_TURNS, Won
from grader.domains.games.worlds.connect_four import COLUMNS, LINES, ROWS, Game
from reference.connect_four import Position, solve

Line = tuple[tuple[int, int], ...]

SOLVED_DISCS = range(8, 25)
_FULL = ROWS * COLUMNS


def _harmless(position: Position) -> list[int]:
    winning = position.winning_moves()
    return [column for column in position.moves() if column not in winning]


def _wander(dice: Dice, discs: int) -> tuple[str, Position]:
    """Play in which nobody takes a win."""
    while True:
        moves, position = "", Position()
        while len(moves) < discs and (columns := _harmless(position)):
            column = dice.pick(columns)
            moves, position = moves + str(column), position.play(column)
        if len(moves) == discs:
            return moves, position


def unfinished(dice: Dice, discs: int) -> str:
    return _wander(dice, discs)[0]


def full_board(dice: Dice, *, won: bool) -> str:
    """A draw, or a win with the very last disc."""
    while True:
        moves, position = _wander(dice, _FULL - 1)
        if bool(position.winning_moves()) == won:
            return moves + str(position.moves()[0])


def won_along(dice: Dice, line: Line, winner: str) -> str:
    """A game that is won on this line and no other."""
    while True:
        moves = _aim(dice, line, "XO".index(winner))
        state = Game().after(moves)
        fours = [each for each in LINES if all(state[r][c] == winner for r, c in each)]
        if fours == [line]:
            return moves


def _aim(dice: Dice, line: Line, turn: int) -> str:
    """One side takes the line's squares as they come free, and the other leaves them alone.
    Empty if play gets stuck."""
    moves, position, wanted = "", Position(), set(line)
    while True:
        landing = {c: (ROWS - 1 - moves.count(str(c)), c) for c in position.moves()}
        on_line = [column for column, square in landing.items() if square in wanted]
        harmless = _harmless(position)
        columns = [column for column in harmless if column not in on_line]
        if len(moves) % 2 == turn and on_line:
            if len(wanted) == 1:
                return moves + str(on_line[0])
            columns = [column for column in harmless if column in on_line]
        if not columns:
            return ""
        column = dice.pick(columns)
        wanted.discard(landing[column])
        moves, position = moves + str(column), position.play(column)


def solved_pairs(dice: Dice, count: int) -> Iterator[tuple[Won, Won]]:
    """A position that X wins and one that O wins, with X and O to move in turn.

    They come from games in which each side avoids losing at once, and nobody can win at once.
    """
    found: dict[tuple[int, int], dict[str, Won]] = {(t, v): {} for t in (0, 1) for v in (1, -1)}
    each = (count + 1) // 2
    while any(len(alike) < each for alike in found.values()):
        moves, position = "", Position()
        while len(moves) < SOLVED_DISCS[-1] and (columns := position.safe_moves()):
            column = dice.pick(columns)
            moves, position = moves + str(column), position.play(column)
            if position.winning_moves():
                break
            turn = len(moves) % 2
            short = [value for value in (1, -1) if len(found[turn, value]) < each]
            if len(moves) not in SOLVED_DISCS or not short or dice.chance(0.5):
                continue
            if (value := solve(position, PROOF_TURNS)) in short:
                found[turn, value][moves] = Won(
                    moves, _winning_column(position) if value > 0 else None
                )
                break
    lists = {key: list(alike.values()) for key, alike in found.items()}
    for index in range(count):
        rank, turn = divmod(index, 2)
        for_mover, for_waiter = lists[turn, 1][rank], lists[turn, -1][rank]
        yield (for_waiter, for_mover) if turn else (for_mover, for_waiter)


def played(moves: object) -> Position:
    """An instructor's game, up to its last move. Raises `ValueError` unless it is legal."""
    if not isinstance(moves, str) or not set(moves) <= set("0123456"):
        raise ValueError('write a position as the columns played, from 0, such as "3342"')
    position = Position()
    for count, column in enumerate(map(int, moves), 1):
        is_early_win = count < len(moves) and column in position.winning_moves()
        if column not in position.moves() or is_early_win:
            raise ValueError(f"move {count} of {moves!r} is into a full column, or ends the game")
        position = position.play(column)
    return position


def won_by(winner: str, moves: object) -> Won:
    position, is_mover = played(moves), len(str(moves)) % 2 == "XO".index(winner)
    is_over = Game().is_terminal(Game().after(str(moves)))
    if is_over or position.winning_moves() or solve(position, PROOF_TURNS) != (is_mover or -1):
        raise ValueError(f"in {moves!r}, {winner} must win within {PROOF_TURNS} turns, not at once")
    return Won(str(moves), _winning_column(position) if is_mover else None)


def _winning_column(position: Position) -> int:
    return next(c for c in position.safe_moves() if solve(position.play(c), PROOF_TURNS - 1) < 0)
