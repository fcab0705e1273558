"""The named mistakes in CS50's tic-tac-toe.

Most have too many forms to model: students walk sets and break ties as they please, and may miss
any choice of lines. So each is recognised by what holds for all of its forms.
"""

from __future__ import annotations

from functools import partial

from grader.contract.judge import Mistake
from grader.domains.games.cs50 import signs
from grader.domains.trees import mistakes as trees

_OWN = (
    Mistake(
        "payoff-for-none",
        "A finished board gets its payoff",
        "When the game is over, your function returns `utility` in place of `None`.",
        "The search below needs a value. What does the handout ask of `minimax` itself?",
        is_shown_by=signs.returns_the_payoff,
    ),
    Mistake(
        "no-root-terminal-test",
        "A finished board is searched",
        "Your function looks for a move although the game is already over.",
        "What should be checked before the first move is tried?",
        is_shown_by=signs.searches_finished_boards,
    ),
    Mistake(
        "value-for-move",
        "The value is returned, not the move",
        "Your function returns a payoff, where it should return a move.",
        "The search below needs values. Which move led to the best of them?",
        is_shown_by=signs.returns_a_value,
    ),
    Mistake(
        "pair-for-move",
        "The value is returned with the move",
        "Your function finds a best move, but returns it in a pair with its value.",
        "The search below needs both. Which of them does the handout ask of `minimax` itself?",
        is_shown_by=signs.returns_a_pair,
    ),
    Mistake(
        "row-column-swapped",
        "Rows and columns have changed places",
        "Your moves are `(column, row)`.",
        "In the move `(i, j)`, which index picks one of the three inner lists?",
        is_shown_by=signs.returns_the_column_first,
    ),
    Mistake(
        "base-case-not-returned",
        "The search goes on after the game is over",
        "Your search looks for more moves on finished boards, where it should return the payoff.",
        "Does each recursive function test `terminal`, and does that branch have a `return`?",
        is_shown_by=signs.plays_past_the_end,
    ),
    Mistake(
        "no-move-when-behind",
        "No move is chosen when none is good enough",
        "When no move beats the value that your search starts from, it never picks one.",
        "A player who cannot win must still move. Does a loss beat your starting value?",
        is_shown_by=signs.gives_up_when_behind,
    ),
    Mistake(
        "rule-of-thumb",
        "The search does not reach the end of the game",
        "Your moves are those of a rule of thumb or a short look ahead, which misses what comes "
        "later.",
        "What is the only kind of board whose value you know without looking further?",
        is_shown_by=signs.follows_a_rule_of_thumb,
    ),
    Mistake(
        "min-max-swapped",
        "X and O play to lose",
        "Your search takes the smallest value for X, and the largest for O.",
        "Check your test of `player` against what each branch then does.",
        is_shown_by=partial(signs.chooses_like, "min-max-swapped"),
    ),
    Mistake(
        "root-assumed-max",
        "The search always starts as X",
        "Your search looks for the largest value even when it is O's turn.",
        "`player` can tell you whose turn it is, on the first board too.",
        is_shown_by=partial(signs.chooses_like, "root-assumed-max"),
    ),
    Mistake(
        "always-maximise",
        "O plays for X",
        "Your search takes the largest value at O's turn too, as if O wanted X to win.",
        "`utility` is always X's payoff. Which move does O want?",
        is_shown_by=partial(signs.chooses_like, "always-maximise"),
    ),
    Mistake(
        "always-minimise",
        "X plays for O",
        "Your search takes the smallest value at X's turn too, as if X wanted O to win.",
        "`utility` is always X's payoff. Which move does X want?",
        is_shown_by=partial(signs.chooses_like, "always-minimise"),
    ),
    Mistake(
        "same-player-twice",
        "One player chooses twice in a row",
        "Somewhere, a reply is valued as if the player who has just moved could choose it too.",
        "After X moves, whose turn is it? Check which function each of yours calls.",
        is_shown_by=partial(signs.chooses_like, "same-player-twice"),
    ),
    Mistake(
        "outcomes-added-up",
        "Outcomes are added up",
        "A move is valued by all the games that can follow it, as if the replies were random.",
        "The opponent chooses one reply. Which one, and what is the move then worth?",
        is_shown_by=partial(signs.chooses_like, "outcomes-added-up"),
    ),
    Mistake(
        "last-move-not-scored",
        "A move that wins at once counts as a draw",
        "When your own move ends the game, your search takes it to be worth 0.",
        "What do your functions return when the board that they are given is already won?",
        is_shown_by=partial(signs.chooses_like, "last-move-not-scored"),
    ),
    Mistake(
        "centre-first",
        "The centre is taken without a search",
        "Your function plays the centre because it is free, even when another move is better.",
        "On which boards is that shortcut safe? Does your test let only those through?",
        is_shown_by=partial(signs.chooses_like, "centre-first"),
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
        is_shown_by=signs.never_changes_turn,
    ),
    Mistake(
        "empty-line-counts",
        "Three empty squares count as a line",
        "Your check takes a line of three empty squares for a result, and answers from that.",
        "Three empty squares are equal too. What else must hold for a line to count?",
        is_shown_by=signs.counts_an_empty_line,
    ),
    Mistake(
        "one-player-never-wins",
        "Only one player's lines are seen",
        "Three in a row is noticed for one mark, and never for the other.",
        "Put your check for X beside your check for O. Is each reached, and do they match?",
        is_shown_by=signs.sees_one_player,
    ),
    Mistake(
        "misses-a-line",
        "A line is never checked",
        "Three in a row goes unnoticed along some of the lines.",
        "There are eight lines. Write down the squares that each of your checks looks at.",
        is_shown_by=signs.misses_a_line,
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
# Without their predicates, which read the assessments of game trees.
_OF_TREES = (each._replace(is_shown_by=None) for each in trees.MISTAKES)

MISTAKES = (*_OWN, *(mistake for mistake in _OF_TREES if mistake.name not in _OWN_NAMES))
