"""Tests for the mistakes in CS50's tic-tac-toe that are plain from the runs alone.

`mistakes` lists them in order of precedence.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from math import inf, prod

from grader.contract.judge import AnyAssessment
from grader.domains.games.cs50.judge import Call, Facts, RulesAssessment
from grader.domains.games.cs50.search import MoveAssessment, Solved

Runs = Sequence[AnyAssessment]
Searches = Sequence[MoveAssessment]

# Fewer boards than this could fit a mistake by chance.
_ENOUGH = 3
_ENOUGH_TO_COMPARE = 100
# Of two mistakes that fit, one is named if it makes the answers this many times likelier.
_DECISIVE = 100
_SHALLOW_PLIES = 3
_MAX_OF_NOTHING = re.compile(r"(max|min)\(\) .*empty")
# What comes of taking a best move from a loop that never ran, or from a payoff.
_NO_BEST_MOVE = ("UnboundLocalError", "TypeError", "IndexError")
# With more marks than this, a winner may have two lines.
_MARKS_OF_ONE_LINE = 4


def _unfinished(runs: Runs) -> Searches:
    return [each for each in runs if isinstance(each, MoveAssessment) and each.solved.moves]


def _finished(runs: Runs) -> Searches:
    """The searches of finished boards, provided that all the other searches are right."""
    if not all(each.is_right for each in _unfinished(runs)):
        return []
    return [each for each in runs if isinstance(each, MoveAssessment) and not each.solved.moves]


def returns_the_payoff(runs: Runs) -> bool:
    wrong = [each for each in _finished(runs) if not each.is_right]
    return bool(wrong) and all(each.answer.returned == each.solved.value for each in wrong)


def searches_finished_boards(runs: Runs) -> bool:
    works_in_play = bool(_unfinished(runs))

    def searches(each: MoveAssessment) -> bool:
        square, run = each.answer.square, each.run
        if run.returned:
            return not each.is_right and square is not None and each.solved.board[square] == "."
        went_deeper = len(run.frames) > 1 and run.error_type != "NameError"
        return works_in_play and (went_deeper or run.error_type in _NO_BEST_MOVE)

    with_room = [each for each in _finished(runs) if "." in each.solved.board]
    return bool(with_room) and all(map(searches, with_room))


def _failing_searches(runs: Runs) -> Searches:
    """The searches of unfinished boards, provided that enough are wrong to show a mistake."""
    searches = _unfinished(runs)
    return searches if sum(not each.is_right for each in searches) >= _ENOUGH else []


def _always_returns(runs: Runs, shapes: Callable[[int, list[int]], list[object]]) -> bool:
    """`shapes` makes the possible answers from a board's value and one of its best moves."""

    def fits(each: MoveAssessment) -> bool:
        moves = (list(divmod(square, 3)) for square in each.solved.best)
        return any(each.answer.returned in shapes(each.solved.value, move) for move in moves)

    searches = _failing_searches(runs)
    return bool(searches) and all(map(fits, searches))


def returns_a_value(runs: Runs) -> bool:
    return _always_returns(runs, lambda value, move: [-1, 0, 1])


def returns_a_pair(runs: Runs) -> bool:
    return _always_returns(runs, lambda value, move: [[value, move], [move, value]])


def returns_the_column_first(runs: Runs) -> bool:
    return _always_returns(runs, lambda value, move: [move[::-1]])


def plays_past_the_end(runs: Runs) -> bool:
    searches = _failing_searches(runs)
    if searches and all(_MAX_OF_NOTHING.match(each.run.error_text) for each in searches):
        return True
    went_on = [
        each for each in searches if each.case.expected.past_the_end & set(each.answer.boards)
    ]
    return len(went_on) >= _ENOUGH


def gives_up_when_behind(runs: Runs) -> bool:
    """It has no move on any lost board of some player, and perhaps on the drawn ones."""

    def standing(each: MoveAssessment) -> tuple[str, int]:
        """Who is to move, and what the board is worth to them."""
        mover, value = each.solved.mover, each.solved.value
        return mover, value if mover == "X" else -value

    searches = _failing_searches(runs)
    wrong = [each for each in searches if not each.is_right]
    failed = set(map(standing, wrong))
    return (
        len(wrong) < len(searches)
        and all(worth < 1 and (mover, -1) in failed for mover, worth in failed)
        and not any(each.is_right for each in searches if standing(each) in failed)
        and all(each.answer.square not in each.solved.moves for each in wrong)
        and all(each.run.error_type in ("", "UnboundLocalError") for each in wrong)
    )


def _is_shallow(runs: Runs) -> bool:
    """It takes every win that is one move away, and never handles a board far ahead."""

    def can_end_at_once(solved: Solved) -> bool:
        return any(len(play.squares) == 1 for play in solved.moves.values())

    searches = _failing_searches(runs)
    deep = [e for e in searches if e.answer.boards and len(e.solved.moves) > _SHALLOW_PLIES]
    plies = [len(e.solved.moves) - board.count(".") for e in deep for board in e.answer.boards]
    return (
        len(deep) >= _ENOUGH
        and 0 < max(plies) <= _SHALLOW_PLIES
        and all(each.answer.square in each.solved.moves for each in searches)
        and all(each.is_right for each in searches if can_end_at_once(each.solved))
    )


def follows_a_rule_of_thumb(runs: Runs) -> bool:
    return _is_shallow(runs) or chooses_like("rule-of-thumb", runs)


def chooses_like(name: str, runs: Runs) -> bool:
    """Whether this mistake explains the moves, and does so far better than any other."""
    searches = _failing_searches(runs)
    if len(searches) < _ENOUGH_TO_COMPARE:
        return False
    # A mistake may lie in one player's branch alone.
    movers = {each.solved.mover for each in searches if not each.is_right}
    searches = [each for each in searches if each.solved.mover in movers]
    names = {
        form: other
        for form, (other, _) in enumerate(searches[0].case.expected.wrong_choices)
        if len(movers) > 1 or other != "min-max-swapped"  # A swap shows for both players.
    }
    own = (_odds_against(form, searches) for form in names if names[form] == name)
    others = (_odds_against(form, searches) for form in names if names[form] != name)
    odds = min(own, default=inf)
    return odds != inf and all(each >= _DECISIVE * odds for each in others)


def _odds_against(form: int, searches: Searches) -> float:
    """In how many ways this form of mistake could have chosen, or infinity if it does not fit.

    A form with many ties allows many moves, and so fits code that is wrong for another reason.
    So the code must also go wrong about as often as the form would."""
    allowed = []
    for each in searches:
        _, squares = each.case.expected.wrong_choices[form]
        if each.answer.square not in squares:
            return inf
        allowed.append(squares)
    expected_wrong = sum(map(share_wrong, allowed, (each.solved for each in searches)))
    wrong = sum(not each.is_right for each in searches)
    return prod(map(len, allowed)) if 2 * wrong >= expected_wrong else inf


def share_wrong(squares: Sequence[int], solved: Solved) -> float:
    return len(set(squares).difference(solved.best)) / len(squares)


def _right_and_wrong(runs: Runs, *roles: str) -> tuple[list[Call], list[Call]]:
    """The calls of one of these rules, provided that none crashed and that enough are wrong."""
    right: list[Call] = []
    wrong: list[Call] = []
    for each in runs:
        if not (isinstance(each, RulesAssessment) and each.role in roles and each.run.returned):
            return [], []
        for call in each.calls:
            (wrong if call.facts.board in each.wrong_boards else right).append(call)
    return (right, wrong) if len(wrong) >= _ENOUGH else ([], [])


def never_changes_turn(runs: Runs) -> bool:
    right, wrong = _right_and_wrong(runs, "player")
    return bool(right) and all(call.answer == right[0].answer for call in right + wrong)


def _wins_seen_and_wrong_calls(runs: Runs) -> tuple[list[Facts], list[Call]]:
    """For a rule that looks for three in a row. Both are empty unless it saw some lone line."""
    right, wrong = _right_and_wrong(runs, "winner", "terminal", "utility")
    won = [call.facts for call in right if call.facts.winner]
    seen = [each for each in won if each.board.count(str(each.winner)) <= _MARKS_OF_ONE_LINE]
    return (seen, wrong) if seen else ([], [])


def _overlooks_wins(wrong: Sequence[Call]) -> bool:
    return bool(wrong) and all(call.facts.winner and not call.answer for call in wrong)


def counts_an_empty_line(runs: Runs) -> bool:
    _, wrong = _wins_seen_and_wrong_calls(runs)
    if not wrong or not all(call.facts.has_an_empty_line for call in wrong):
        return False
    ends_early = runs[0].task.settings.role == "terminal" and all(call.answer for call in wrong)
    return ends_early or _overlooks_wins(wrong)


def sees_one_player(runs: Runs) -> bool:
    seen, wrong = _wins_seen_and_wrong_calls(runs)
    missed = {call.facts.winner for call in wrong}
    return _overlooks_wins(wrong) and missed.isdisjoint(each.winner for each in seen)


def misses_a_line(runs: Runs) -> bool:
    seen, wrong = _wins_seen_and_wrong_calls(runs)
    missed = {(call.facts.winner, call.facts.three) for call in wrong}
    return _overlooks_wins(wrong) and missed.isdisjoint((each.winner, each.three) for each in seen)
