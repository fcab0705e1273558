"""What is known about a solved position, and how to say and draw it. It holds none of the rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grader.core.results import Picture
from grader.core.text import listing

OUTCOMES = {1: "a win for X", 0: "a draw", -1: "a win for O"}


class Sequel(NamedTuple):
    """Best play after one move. `squares` begins with that move, and `three` is the winning row."""

    value: int
    squares: tuple[int, ...]
    three: tuple[int, ...]


class Solved(NamedTuple):
    """`sequels` has every legal move, by its square."""

    board: str
    mover: str
    value: int
    sequels: Mapping[int, Sequel]

    @property
    def best(self) -> list[int]:
        return [square for square, sequel in self.sequels.items() if sequel.value == self.value]

    @property
    def best_sequel(self) -> int:
        """The best move that ends the game soonest, and so is easiest to follow."""
        return min(self.best, key=lambda square: len(self.sequels[square].squares))

    def turns(self, square: int) -> list[tuple[str, int]]:
        marks = "XO" if self.mover == "X" else "OX"
        return [(marks[ply % 2], each) for ply, each in enumerate(self.sequels[square].squares)]


def frame(
    board: str, caption: str, marked: Sequence[int] = (), three: Sequence[int] = ()
) -> dict[str, Any]:
    return {"board": board, "caption": caption, "marked": list(marked), "three": list(three)}


def boards_picture(caption: str, *frames: dict[str, Any]) -> Picture:
    return Picture("tictactoe", {"caption": caption, "frames": list(frames)})


def line_picture(solved: Solved, square: int, *, own_move: bool) -> Picture:
    """The position, then each board of best play after this move."""
    sequel, board = solved.sequels[square], solved.board
    frames = [frame(board, f"{solved.mover} to move")]
    for ply, (mark, each) in enumerate(solved.turns(square), 1):
        board = board[:each] + mark + board[each + 1 :]
        caption = "Your move" if own_move and ply == 1 else f"{mark} plays"
        three = sequel.three if ply == len(sequel.squares) else ()
        frames.append(frame(board, f"{ply}. {caption}", [each], three))
    start = "After your move, best play" if own_move else "Best play"
    return boards_picture(f"{start} ends in {OUTCOMES[sequel.value]}", *frames)


def line_sentence(solved: Solved, square: int, names: Sequence[object]) -> str:
    line = ", ".join(f"{mark} `{names[each]}`" for mark, each in solved.turns(square))
    return f"Best play goes {line}, and ends in {OUTCOMES[solved.sequels[square].value]}."


def wrong_move_evidence(solved: Solved, square: int, names: Sequence[object]) -> tuple[str, ...]:
    better = listing([f"`{names[each]}`" for each in solved.best], "or")
    return (
        line_sentence(solved, square, names),
        f"{solved.mover} could have made sure of {OUTCOMES[solved.value]} with {better}.",
    )
