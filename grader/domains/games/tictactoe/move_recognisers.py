"""Naming the mistake of a search that returns only its move. Students walk sets and break ties as
they please, so each mistake is known by what holds for all of its forms."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from grader.core.case import Run
from grader.domains.games.tictactoe.convention import NO_MOVE, Answer
from grader.domains.games.tictactoe.positions import Solved

# Fewer boards than this could fit a mistake by chance.
_ENOUGH = 3
_ENOUGH_TO_COMPARE = 100
# Of two mistakes that fit, one is named if it makes these answers this much likelier.
_DECISIVE = 100
_SHALLOW_PLIES = 3
_OF_NOTHING = re.compile(r"(max|min)\(\) .*empty")
# What comes of taking a best move from a loop that never ran, or from a payoff.
_NO_BEST_MOVE = ("UnboundLocalError", "TypeError", "IndexError")


class Clues(NamedTuple):
    """What a rung knows of wrong searches.

    choices       for each form of each mistake, its name and the squares that it may choose
    past_the_end  the boards that follow only if play goes on after a win
    """

    choices: Sequence[tuple[str, Sequence[int]]] = ()
    past_the_end: frozenset[str] = frozenset()


class Seen(NamedTuple):
    solved: Solved
    clues: Clues
    run: Run
    answer: Answer

    @property
    def is_right(self) -> bool:
        return self.run.returned and self.answer.square in (self.solved.best or [NO_MOVE])

    @property
    def worth(self) -> int:
        """To the player who is to move."""
        return self.solved.value * (1 if self.solved.mover == "X" else -1)


def recognise(seen: Sequence[Seen]) -> str | None:
    playing = [each for each in seen if each.solved.sequels]
    wrong = [each for each in playing if not each.is_right]
    if not wrong:
        over = [each for each in seen if not each.solved.sequels]
        return _at_the_end(over, works_in_play=bool(playing))
    if len(wrong) < _ENOUGH:
        return None
    return next((name for name, shows in _SIGNS.items() if shows(playing)), _by_choices(playing))


def _at_the_end(over: Sequence[Seen], *, works_in_play: bool) -> str | None:
    wrong = [each for each in over if not each.is_right]
    if wrong and all(each.answer.returned == each.solved.value for each in wrong):
        return "payoff-for-none"

    def searches(each: Seen) -> bool:
        if each.run.returned:
            return each.answer.square is not None and each.solved.board[each.answer.square] == "."
        went_deeper = len(each.run.frames) > 1 and each.run.error_type != "NameError"
        return works_in_play and (went_deeper or each.run.error_type in _NO_BEST_MOVE)

    with_room = [each for each in over if "." in each.solved.board]
    always = bool(with_room) and all(not each.is_right and searches(each) for each in with_room)
    return "no-root-terminal-test" if always else None


def _returns(shapes: Callable[[int, list[int]], list[object]]) -> Callable[[Sequence[Seen]], bool]:
    """`shapes` makes answers from the board's value and one of its best moves."""
    return lambda seen: all(
        each.run.returned
        and any(
            each.answer.returned in shapes(each.solved.value, list(divmod(square, 3)))
            for square in each.solved.best
        )
        for each in seen
    )


def _plays_past_the_end(seen: Sequence[Seen]) -> bool:
    if all(_OF_NOTHING.match(each.run.error_text) for each in seen):
        return True
    return sum(not e.clues.past_the_end.isdisjoint(e.answer.boards) for e in seen) >= _ENOUGH


def _gives_up_when_behind(seen: Sequence[Seen]) -> bool:
    """On every lost board of some player, and perhaps on the drawn ones."""
    wrong = [each for each in seen if not each.is_right]
    kinds = {(each.solved.mover, each.worth) for each in wrong}
    return (
        all(worth < 1 and (mover, -1) in kinds for mover, worth in kinds)
        and len(wrong) < len(seen)
        and not any(each.is_right for each in seen if (each.solved.mover, each.worth) in kinds)
        and all(each.answer.square not in each.solved.sequels for each in wrong)
        and all(each.run.error_type in ("", "UnboundLocalError") for each in wrong)
    )


def _is_shallow(seen: Sequence[Seen]) -> bool:
    """It takes every win that is one move away, and never handles a board far ahead."""
    deep = [
        each for each in seen if each.answer.boards and len(each.solved.sequels) > _SHALLOW_PLIES
    ]
    plies = [len(e.solved.sequels) - board.count(".") for e in deep for board in e.answer.boards]
    return (
        len(deep) >= _ENOUGH
        and 0 < max(plies) <= _SHALLOW_PLIES
        and all(each.answer.square in each.solved.sequels for each in seen)
        and all(
            each.is_right
            for each in seen
            if any(len(sequel.squares) == 1 for sequel in each.solved.sequels.values())
        )
    )


def _by_choices(seen: Sequence[Seen]) -> str | None:
    """A mistake may lie in one player's branch alone."""
    if len(seen) < _ENOUGH_TO_COMPARE:
        return None
    movers = {each.solved.mover for each in seen if not each.is_right}
    seen = [each for each in seen if each.solved.mover in movers]
    odds: dict[str, int] = {}
    for form in zip(*(each.clues.choices for each in seen), strict=True):
        name, allowed = form[0][0], [squares for _, squares in form]
        if (len(movers) > 1 or name != "min-max-swapped") and _accounts_for(allowed, seen):
            against = prod(map(len, allowed))
            odds[name] = min(against, odds.get(name, against))
    likely = [name for name, against in odds.items() if against < _DECISIVE * min(odds.values())]
    return likely[0] if len(likely) == 1 else None


def _accounts_for(allowed: Sequence[Sequence[int]], seen: Sequence[Seen]) -> bool:
    """A form with many ties allows many moves, and so fits code that is wrong for another reason.
    So the code must also go wrong about as often as the form would."""
    pairs = list(zip(allowed, seen, strict=True))
    if not all(each.answer.square in squares for squares, each in pairs):
        return False
    expected = sum(share_wrong(squares, each.solved) for squares, each in pairs)
    return 2 * sum(not each.is_right for each in seen) >= expected


def share_wrong(squares: Sequence[int], solved: Solved) -> float:
    return len(set(squares).difference(solved.best)) / len(squares)


_SIGNS: Mapping[str, Callable[[Sequence[Seen]], bool]] = {
    "value-for-move": _returns(lambda value, move: [-1, 0, 1]),
    "pair-for-move": _returns(lambda value, move: [[value, move], [move, value]]),
    "row-column-swapped": _returns(lambda value, move: [move[::-1]]),
    "base-case-not-returned": _plays_past_the_end,
    "no-move-when-behind": _gives_up_when_behind,
    "rule-of-thumb": _is_shallow,
}
