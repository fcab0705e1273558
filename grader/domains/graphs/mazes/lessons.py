"""What each named mistake in a maze problem is, and a nudge."""

from grader.core.results import Lesson

CORNERS_LESSONS = {
    "any-corner-is-a-goal": Lesson(
        "One corner is taken for a goal",
        "Your goal test is true as soon as Pacman stands in a corner.",
        "What must a state remember, besides where he is?",
    ),
    "corner-counted-twice": Lesson(
        "A corner counts each time that it is visited",
        "Going back to a corner brings your problem closer to its goal.",
        "Does a state record how many visits there were, or which corners had one?",
    ),
    "corners-shared-by-all-states": Lesson(
        "All states share one record of the corners",
        "A corner that one path visits counts as visited on every other path too.",
        "Is that record a part of the state, and does each successor get a copy of its own?",
    ),
}
DOT_LESSONS = {
    "search-not-optimal": Lesson(
        "The search does not find shortest paths",
        "Your path reaches a dot, but by a longer way than it needs.",
        "Which of your searches promises the fewest moves?",
    ),
    "walls-ignored": Lesson(
        "The closest dot is chosen as the crow flies",
        "You pick a dot first, by a distance that goes through walls, and then search for it.",
        "Could the goal test leave the choice of the dot to the search?",
    ),
}
