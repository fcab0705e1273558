"""What each named mistake in a heuristic is, and a nudge."""

from grader.core.results import Lesson

LESSONS = {
    "trivial-estimate": Lesson(
        "The estimate says almost nothing",
        "It never overestimates, but it cannot tell a state near a goal from one far away.",
        "Drop one rule of the problem. How many moves would the easier problem take?",
    ),
    "blank-counted": Lesson(
        "The blank is counted as a tile",
        "One move changes the places of a tile and of the blank, so it is counted twice.",
        "Work out your estimate for a board that is one move from the goal.",
    ),
    "homes-off-by-one": Lesson(
        "Each tile's home is one square too far",
        "Your estimate measures the way to a goal in which the blank comes first.",
        "At which index of the goal does tile 1 lie?",
    ),
    "placed-tiles-counted": Lesson(
        "The tiles that are at home are counted",
        "Your estimate grows as the board comes closer to the goal.",
        "What should it be at the goal?",
    ),
    "indices-subtracted": Lesson(
        "The board is measured as one row",
        "You take the difference of two indices, but one move up changes an index by three.",
        "How do you get a row and a column from an index?",
    ),
    "rows-with-fractions": Lesson(
        "A row is found by true division",
        "Dividing an index by 3 leaves a fraction, which adds a part of the column to the row.",
        "Which operator gives a whole number?",
    ),
    "signs-cancel": Lesson(
        "Distances cancel each other",
        "A step up is counted against a step to the right, or against another tile's step down.",
        "Can a tile be a negative number of rows from home? Where does each `abs` belong?",
    ),
    "straight-line-distance": Lesson(
        "Distance is measured in a straight line",
        "That never overestimates, but it is not the Manhattan distance.",
        "Can a tile move along a diagonal?",
    ),
    "tiles-counted-not-distances": Lesson(
        "Tiles are counted, not their distances",
        "A tile adds 1 however far it is from home.",
        "How many moves does each tile need at the least?",
    ),
    "heuristics-added": Lesson(
        "Two estimates of the same moves are added",
        "Each is admissible alone, but their sum counts some moves twice.",
        "Which way of combining two lower bounds is always a lower bound?",
    ),
    "estimate-scaled": Lesson(
        "The estimate is multiplied",
        "That makes a search quicker, and its paths no longer the best.",
        "Where is your estimate exact before it is multiplied?",
    ),
    "conflicts-counted-in-pairs": Lesson(
        "Every pair of tiles in conflict is paid for",
        "One tile that steps aside can settle several conflicts at once.",
        "With three tiles reversed in their row, how many must leave it?",
    ),
    "nearest-first-tour": Lesson(
        "A greedy tour is taken for the best one",
        "You add up a tour that always goes to the nearest target. Another order can be shorter.",
        "One tour's length is a bound on the best from above. What would bound it from below?",
    ),
    "distances-added": Lesson(
        "The distances to all targets are added",
        "One step can bring Pacman closer to several targets at once.",
        "Which single distance is he sure to walk?",
    ),
    "count-added-to-distance": Lesson(
        "The last step is counted twice",
        "You add the number of targets to a distance, whose last step already takes one of them.",
        "What does your estimate give next to the only target that is left?",
    ),
    "reached-targets-counted": Lesson(
        "Targets that were reached still count",
        "Your estimate looks at all of the maze's targets, so it is not 0 at a goal.",
        "Which part of the state says what is still to be done?",
    ),
}
