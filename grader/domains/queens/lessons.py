"""What each named N-Queens mistake is, and a nudge."""

from grader.core.results import Lesson

LESSONS = {
    "one-diagonal-only": Lesson(
        "One diagonal is not checked",
        "Your queens avoid each other along one diagonal direction, but not along the other.",
        "Two diagonals pass through each square. Try your test on a pair that slopes each way.",
    ),
    "adjacent-diagonal-only": Lesson(
        "Diagonals are checked for one step only",
        "Queens that touch corners are kept apart, but not those further along a diagonal.",
        "A queen attacks at any distance. Against how many earlier rows do you check diagonals?",
    ),
    "no-column-check": Lesson(
        "Columns are not checked",
        "Your queens avoid each other's diagonals, but can share a column.",
        "One queen per row settles the rows. Which lines are left to check?",
    ),
    "queen-attacks-itself": Lesson(
        "No square is ever safe",
        "Your search finds nothing, even on boards with many solutions.",
        "Is the new queen already on the board when you check it? What is it compared with? If "
        "squares do pass your check, see that a full board is returned all the way up.",
    ),
    "greedy-no-backtrack": Lesson(
        "A placement is never taken back",
        "Each queen goes on the first safe square, and the search gives up at a dead end.",
        "When the rows below cannot be filled, what should this row do next?",
    ),
    "ignores-fixed-queens": Lesson(
        "The fixed queens are ignored",
        "Your answers are those for an empty board.",
        "A row that has a fixed queen has only one column to try.",
    ),
    "column-past-the-edge": Lesson(
        "One column too many is tried",
        "Your search lets a queen stand in a column past the last.",
        "How many columns does your loop try, and what is the last of them?",
    ),
    "unfilled-board-for-none": Lesson(
        "An unfilled board is returned when there is no solution",
        "Your search finds the solutions that exist. Where there is none, it returns its board "
        "all the same.",
        "How does your search tell its caller that it failed, and does the caller look?",
    ),
    "stops-at-first": Lesson(
        "Counting stops at the first solution",
        "You report one solution wherever there is any, however many there are.",
        "A full board ends the search for one solution. Should it end the count?",
    ),
    "boards-not-copied": Lesson(
        "Every solution is the same list",
        "Your boards are all alike, as if each were the one board that the search keeps changing.",
        "When you store a solution, what happens to it as the search takes its queens back?",
    ),
    "local-optimum-as-solution": Lesson(
        "A stuck search returns its board anyway",
        "Your boards have only a few attacks left, as if the search stopped improving, or ran "
        "out of steps, and reported success.",
        "No better neighbour is not the same as no conflicts. What should happen then?",
    ),
    "prints-only": Lesson(
        "The answer is printed, not returned",
        "Your function prints something, but the caller is handed no answer.",
        "What does `return` hand back on each path out of your function?",
    ),
}
