"""The named mistakes in a heuristic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.contract.judge import Mistake
from grader.domains.graphs.tours import is_a_greedy_tour


def _is_only_trivial(runs: Sequence[Any]) -> bool:
    return {each.shown_fault.reason for each in runs if each.faults} == {"trivial"}


MISTAKES = (
    Mistake(
        "trivial-estimate",
        "The estimate says almost nothing",
        "It never overestimates, but it cannot tell a state near a goal from one far away.",
        "Drop one rule of the problem. How many moves would the easier problem take?",
        _is_only_trivial,
    ),
    Mistake(
        "blank-counted",
        "The blank is counted as a tile",
        "One move changes the places of a tile and of the blank, so it is counted twice.",
        "Work out your estimate for a board that is one move from the goal.",
    ),
    Mistake(
        "homes-off-by-one",
        "Each tile's home is one square too far",
        "Your estimate measures the way to a goal in which the blank comes first.",
        "At which index of the goal does tile 1 lie?",
    ),
    Mistake(
        "placed-tiles-counted",
        "The tiles that are at home are counted",
        "Your estimate grows as the board comes closer to the goal.",
        "What should it be at the goal?",
    ),
    Mistake(
        "indices-subtracted",
        "The board is measured as one row",
        "You take the difference of two indices, but one move up changes an index by three.",
        "How do you get a row and a column from an index?",
    ),
    Mistake(
        "rows-with-fractions",
        "A row is found by true division",
        "Dividing an index by 3 leaves a fraction, which adds a part of the column to the row.",
        "Which operator gives a whole number?",
    ),
    Mistake(
        "signs-cancel",
        "Distances cancel each other",
        "A step up is counted against a step to the right, or against another tile's step down.",
        "Can a tile be a negative number of rows from home? Where does each `abs` belong?",
    ),
    Mistake(
        "straight-line-distance",
        "Distance is measured in a straight line",
        "That never overestimates, but it is not the Manhattan distance.",
        "Can a tile move along a diagonal?",
    ),
    Mistake(
        "tiles-counted-not-distances",
        "Tiles are counted, not their distances",
        "A tile adds 1 however far it is from home.",
        "How many moves does each tile need at the least?",
    ),
    Mistake(
        "heuristics-added",
        "Two estimates of the same moves are added",
        "Each is admissible alone, but their sum counts some moves twice.",
        "Which way of combining two lower bounds is always a lower bound?",
    ),
    Mistake(
        "estimate-scaled",
        "The estimate is multiplied",
        "That makes a search quicker, and its paths no longer the best.",
        "Where is your estimate exact before it is multiplied?",
    ),
    Mistake(
        "conflicts-counted-in-pairs",
        "Every pair of tiles in conflict is paid for",
        "One tile that steps aside can settle several conflicts at once.",
        "With three tiles reversed in their row, how many must leave it?",
    ),
    Mistake(
        "nearest-first-tour",
        "A greedy tour is taken for the best one",
        "You add up a tour that always goes to the nearest target. Another order can be shorter.",
        "One tour's length is a bound on the best from above. What would bound it from below?",
        is_a_greedy_tour,
    ),
    Mistake(
        "distances-added",
        "The distances to all targets are added",
        "One step can bring Pacman closer to several targets at once.",
        "Which single distance is he sure to walk?",
    ),
    Mistake(
        "count-added-to-distance",
        "The last step is counted twice",
        "You add the number of targets to a distance, whose last step already takes one of them.",
        "What does your estimate give next to the only target that is left?",
    ),
    Mistake(
        "reached-targets-counted",
        "Targets that were reached still count",
        "Your estimate looks at all of the maze's targets, so it is not 0 at a goal.",
        "Which part of the state says what is still to be done?",
    ),
)
