"""What each named mistake in an evaluation function is, and a nudge."""

from grader.core.results import Lesson

LESSONS = {
    "ignores-finished-games": Lesson(
        "A finished game is only estimated",
        "A game that is over gets a score like any other, though its payoff is known.",
        "What should your function find out before it starts counting?",
    ),
    "sign-flipped": Lesson(
        "The values are O's, not X's",
        "Your function rates a position higher the better it is for O.",
        "A value is always MAX's payoff. Whose discs do you add, and whose do you subtract?",
    ),
    "movers-point-of-view": Lesson(
        "The sign depends on whose turn it is",
        "Your values are X's when X is to move, and O's when O is.",
        "The search already takes the smallest value at O's turn. Whose view does it expect?",
    ),
    "constant-evaluation": Lesson(
        "Every position looks the same",
        "Your function gives unfinished games one value, so the search has nothing to choose by.",
        "What can you count on the board that makes a win more likely?",
    ),
    "random-evaluation": Lesson(
        "The value is down to chance",
        "Your function gives one position different values, and they do not follow who is winning.",
        "What can you count on the board that makes a win more likely?",
    ),
}
