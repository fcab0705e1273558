"""What each named mistake in the rules is, and a nudge. The search's are those of any tree."""

from dataclasses import replace

from grader.kinds.tree.lessons import LESSONS as TREE_LESSONS
from grader.results import Lesson

_OWN_HINTS = {
    "min-max-swapped": "Check your test of `player` against what each branch then does.",
    "root-assumed-max": "`player` can tell you whose turn it is, on the first board too.",
    "always-maximise": "`utility` is always X's payoff. Which move does O want?",
}

LESSONS = {
    **TREE_LESSONS,
    **{name: replace(TREE_LESSONS[name], hint=hint) for name, hint in _OWN_HINTS.items()},
    "rows-shared": Lesson(
        "The three rows are one list",
        "The board looks empty, but a mark put in one row appears in all three.",
        "Multiplying a list repeats the same items. It does not copy them.",
    ),
    "players-swapped": Lesson(
        "X and O have changed places",
        "Your function always names the player who has just moved.",
        "Who moves when there are as many of one mark as of the other?",
    ),
    "row-column-swapped": Lesson(
        "Rows and columns have changed places",
        "Your moves are `(column, row)`.",
        "In the move `(i, j)`, which index picks one of the three inner lists?",
    ),
    "list-for-set": Lesson(
        "The moves are not a set",
        "They are the right moves, in another kind of collection.",
        "Compare what you return with the handout.",
    ),
    "changes-its-argument": Lesson(
        "The board that was passed in is changed",
        "The move is also made on the caller's board, which a search still needs as it was.",
        "A board is a list of lists. After you copy it, which lists do the two boards share?",
    ),
    "illegal-move-accepted": Lesson(
        "An illegal move is not refused",
        "Your function returns as usual when the square is taken.",
        "Which of your functions already knows the legal moves?",
    ),
    "negative-index-accepted": Lesson(
        "A negative index is not refused",
        "Python reads index -1 as the last item, so a move off the board lands on it.",
        "An index that is too large raises by itself. What about one that is too small?",
    ),
    "misses-a-line": Lesson(
        "A line is never checked",
        "Three in a row goes unnoticed along some of the lines.",
        "There are eight lines. Write down the squares that each of your checks looks at.",
    ),
    "empty-line-counts": Lesson(
        "Three empty squares count as a line",
        "An empty line ends your check with no winner, before it reaches the line that has one.",
        "Three empty squares are equal too. What else must hold before you return?",
    ),
    "win-does-not-end-game": Lesson(
        "Only a full board ends the game",
        "Play goes on after someone has three in a row.",
        "There are two ways for a game to end. Do you test for both?",
    ),
    "draw-does-not-end-game": Lesson(
        "Only a win ends the game",
        "A full board with no winner is taken to be still in play.",
        "There are two ways for a game to end. Do you test for both?",
    ),
    "utility-sign": Lesson(
        "The payoff is O's, not X's",
        "A win for X counts -1, and a win for O counts 1.",
        "Which player maximises?",
    ),
    "rule-of-thumb": Lesson(
        "The search does not reach the end of the game",
        "Your moves are those of a rule of thumb or a short look ahead, which a trap can beat.",
        "What is the only kind of board whose value you know without looking further?",
    ),
}
