"""The named mistakes in CS50's tic-tac-toe.

Most have too many forms to model: students walk sets and break ties as they please, and may miss
any choice of lines. So each is recognised by what holds for all of its forms.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from math import inf, prod

from grader.contract.judge import AnyAssessment, Mistake
from grader.domains.games.cs50.judge import Call, Facts, MoveAssessment, RulesAssessment
from grader.domains.games.tictactoe.judge import Solved
from grader.domains.games.tictactoe.mistakes import TREE_MISTAKES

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


def _returns_the_payoff(runs: Runs) -> bool:
    wrong = [each for each in _finished(runs) if not each.is_right]
    return bool(wrong) and all(each.answer.returned == each.solved.value for each in wrong)


def _searches_finished_boards(runs: Runs) -> bool:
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


def _returns_a_value(runs: Runs) -> bool:
    return _always_returns(runs, lambda value, move: [-1, 0, 1])


def _returns_a_pair(runs: Runs) -> bool:
    return _always_returns(runs, lambda value, move: [[value, move], [move, value]])


def _returns_the_column_first(runs: Runs) -> bool:
    return _always_returns(runs, lambda value, move: [move[::-1]])


def _plays_past_the_end(runs: Runs) -> bool:
    searches = _failing_searches(runs)
    if searches and all(_MAX_OF_NOTHING.match(each.run.error_text) for each in searches):
        return True
    went_on = [
        each for each in searches if each.case.expected.past_the_end & set(each.answer.boards)
    ]
    return len(went_on) >= _ENOUGH


def _gives_up_when_behind(runs: Runs) -> bool:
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


def _follows_a_rule_of_thumb(runs: Runs) -> bool:
    return _is_shallow(runs) or _chooses_like("rule-of-thumb", runs)


def _chooses_like(name: str, runs: Runs) -> bool:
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


def _never_changes_turn(runs: Runs) -> bool:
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


def _counts_an_empty_line(runs: Runs) -> bool:
    _, wrong = _wins_seen_and_wrong_calls(runs)
    if not wrong or not all(call.facts.has_an_empty_line for call in wrong):
        return False
    ends_early = runs[0].task.settings.role == "terminal" and all(call.answer for call in wrong)
    return ends_early or _overlooks_wins(wrong)


def _sees_one_player(runs: Runs) -> bool:
    seen, wrong = _wins_seen_and_wrong_calls(runs)
    missed = {call.facts.winner for call in wrong}
    return _overlooks_wins(wrong) and missed.isdisjoint(each.winner for each in seen)


def _misses_a_line(runs: Runs) -> bool:
    seen, wrong = _wins_seen_and_wrong_calls(runs)
    missed = {(call.facts.winner, call.facts.three) for call in wrong}
    return _overlooks_wins(wrong) and missed.isdisjoint((each.winner, each.three) for each in seen)


# Only a move is returned, so the words for a search say nothing of the values that it has.
_OWN = (
    Mistake(
        "payoff-for-none",
        "A finished board gets its payoff",
        "When the game is over, your function returns `utility` in place of `None`.",
        "The search below needs a value. What does the handout ask of `minimax` itself?",
        is_shown_by=_returns_the_payoff,
    ),
    Mistake(
        "no-root-terminal-test",
        "A finished board is searched",
        "Your function looks for a move although the game is already over.",
        "What should be checked before the first move is tried?",
        is_shown_by=_searches_finished_boards,
    ),
    Mistake(
        "value-for-move",
        "The value is returned, not the move",
        "Your function returns a payoff, where it should return a move.",
        "The search below needs values. Which move led to the best of them?",
        is_shown_by=_returns_a_value,
    ),
    Mistake(
        "pair-for-move",
        "The value is returned with the move",
        "Your function finds a best move, but returns it in a pair with its value.",
        "The search below needs both. Which of them does the handout ask of `minimax` itself?",
        is_shown_by=_returns_a_pair,
    ),
    Mistake(
        "row-column-swapped",
        "Rows and columns have changed places",
        "Your moves are `(column, row)`.",
        "In the move `(i, j)`, which index picks one of the three inner lists?",
        is_shown_by=_returns_the_column_first,
    ),
    Mistake(
        "base-case-not-returned",
        "The search goes on after the game is over",
        "Your search looks for more moves on finished boards, where it should return the payoff.",
        "Does each recursive function test `terminal`, and does that branch have a `return`?",
        is_shown_by=_plays_past_the_end,
    ),
    Mistake(
        "no-move-when-behind",
        "No move is chosen when none is good enough",
        "When no move beats the value that your search starts from, it never picks one.",
        "A player who cannot win must still move. Does a loss beat your starting value?",
        is_shown_by=_gives_up_when_behind,
    ),
    Mistake(
        "rule-of-thumb",
        "The search does not reach the end of the game",
        "Your moves are those of a rule of thumb or a short look ahead, which misses what comes "
        "later.",
        "What is the only kind of board whose value you know without looking further?",
        is_shown_by=_follows_a_rule_of_thumb,
    ),
    Mistake(
        "min-max-swapped",
        "X and O play to lose",
        "Your search takes the smallest value for X, and the largest for O.",
        "Check your test of `player` against what each branch then does.",
        is_shown_by=partial(_chooses_like, "min-max-swapped"),
    ),
    Mistake(
        "root-assumed-max",
        "The search always starts as X",
        "Your search looks for the largest value even when it is O's turn.",
        "`player` can tell you whose turn it is, on the first board too.",
        is_shown_by=partial(_chooses_like, "root-assumed-max"),
    ),
    Mistake(
        "always-maximise",
        "O plays for X",
        "Your search takes the largest value at O's turn too, as if O wanted X to win.",
        "`utility` is always X's payoff. Which move does O want?",
        is_shown_by=partial(_chooses_like, "always-maximise"),
    ),
    Mistake(
        "always-minimise",
        "X plays for O",
        "Your search takes the smallest value at X's turn too, as if X wanted O to win.",
        "`utility` is always X's payoff. Which move does X want?",
        is_shown_by=partial(_chooses_like, "always-minimise"),
    ),
    Mistake(
        "same-player-twice",
        "One player chooses twice in a row",
        "Somewhere, a reply is valued as if the player who has just moved could choose it too.",
        "After X moves, whose turn is it? Check which function each of yours calls.",
        is_shown_by=partial(_chooses_like, "same-player-twice"),
    ),
    Mistake(
        "outcomes-added-up",
        "Outcomes are added up",
        "A move is valued by all the games that can follow it, as if the replies were random.",
        "The opponent chooses one reply. Which one, and what is the move then worth?",
        is_shown_by=partial(_chooses_like, "outcomes-added-up"),
    ),
    Mistake(
        "last-move-not-scored",
        "A move that wins at once counts as a draw",
        "When your own move ends the game, your search takes it to be worth 0.",
        "What do your functions return when the board that they are given is already won?",
        is_shown_by=partial(_chooses_like, "last-move-not-scored"),
    ),
    Mistake(
        "centre-first",
        "The centre is taken without a search",
        "Your function plays the centre because it is free, even when another move is better.",
        "On which boards is that shortcut safe? Does your test let only those through?",
        is_shown_by=partial(_chooses_like, "centre-first"),
    ),
    Mistake(
        "move-not-tracked",
        "The move does not follow the value",
        "The move that you return is simply the last one tried.",
        "The best move should change exactly when the best value does. When does yours change?",
    ),
    Mistake(
        "best-starts-at-zero",
        "The best value starts at zero",
        "Your search acts as if a draw were in hand before it has looked at any move.",
        "Before any move is seen, the running best must lose to every possible value.",
    ),
    Mistake(
        "turn-never-changes",
        "The turn never changes",
        "Your function names the same player on every board.",
        "Print what you count for a board with one mark on it. Is it what you expect?",
        is_shown_by=_never_changes_turn,
    ),
    Mistake(
        "empty-line-counts",
        "Three empty squares count as a line",
        "Your check takes a line of three empty squares for a result, and answers from that.",
        "Three empty squares are equal too. What else must hold for a line to count?",
        is_shown_by=_counts_an_empty_line,
    ),
    Mistake(
        "one-player-never-wins",
        "Only one player's lines are seen",
        "Three in a row is noticed for one mark, and never for the other.",
        "Put your check for X beside your check for O. Is each reached, and do they match?",
        is_shown_by=_sees_one_player,
    ),
    Mistake(
        "misses-a-line",
        "A line is never checked",
        "Three in a row goes unnoticed along some of the lines.",
        "There are eight lines. Write down the squares that each of your checks looks at.",
        is_shown_by=_misses_a_line,
    ),
    Mistake(
        "rows-shared",
        "The three rows are one list",
        "The board looks empty, but a mark put in one row appears in all three.",
        "Multiplying a list repeats the same items. It does not copy them.",
    ),
    Mistake(
        "players-swapped",
        "X and O have changed places",
        "Your function always names the player who has just moved.",
        "Who moves when there are as many of one mark as of the other?",
    ),
    Mistake(
        "list-for-set",
        "The moves are not a set",
        "They are the right moves, in another kind of collection.",
        "Compare what you return with the handout.",
    ),
    Mistake(
        "changes-its-argument",
        "The board that was passed in is changed",
        "The move is also made on the caller's board, which a search still needs as it was.",
        "A board is a list of lists. After you copy it, which lists do the two boards share?",
    ),
    Mistake(
        "illegal-move-accepted",
        "An illegal move is not refused",
        "Your function returns as usual when the square is taken.",
        "Which of your functions already knows the legal moves?",
    ),
    Mistake(
        "negative-index-accepted",
        "A negative index is not refused",
        "Python reads index -1 as the last item, so a move off the board lands on it.",
        "An index that is too large raises by itself. What about one that is too small?",
    ),
    Mistake(
        "win-does-not-end-game",
        "Only a full board ends the game",
        "Play goes on after someone has three in a row.",
        "There are two ways for a game to end. Do you test for both?",
    ),
    Mistake(
        "draw-does-not-end-game",
        "Only a win ends the game",
        "A full board with no winner is taken to be still in play.",
        "There are two ways for a game to end. Do you test for both?",
    ),
    Mistake(
        "utility-sign",
        "The payoff is O's, not X's",
        "A win for X counts -1, and a win for O counts 1.",
        "Which player maximises?",
    ),
)
_OWN_NAMES = {mistake.name for mistake in _OWN}

MISTAKES = (*_OWN, *(mistake for name, mistake in TREE_MISTAKES.items() if name not in _OWN_NAMES))
