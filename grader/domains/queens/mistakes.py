"""The named N-Queens mistakes. Most show in what is wrong with the boards, in whatever order
those were searched."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from grader.contract.judge import Mistake
from grader.domains.queens import boards
from grader.domains.queens.judge import AllBoardsAssessment, BoardAssessment, LocalSearchAssessment

Runs = Sequence[BoardAssessment]

_PRINTED_ANSWER = re.compile(r"\bQ+\b|[♛♕\d]")
# A local search that stops short leaves far fewer attacking pairs than there are queens.
_QUEENS_PER_ATTACK = 3
# Of the empty diagnostic boards, those that can be filled by always taking the first safe square.
_SOLVED_GREEDILY = ({1, 5}, {1, 5, 7})


def _all_returned(runs: Runs) -> bool:
    return all(each.run.returned for each in runs)


def _boards_are_all_alike(runs: Runs) -> bool:
    lists = [each.listed for each in runs if isinstance(each, AllBoardsAssessment)]
    several = [listed for listed in lists if listed and len(listed) > 1]
    return bool(several) and all(len(set(listed)) == 1 for listed in several)


def _only_prints(runs: Runs) -> bool:
    solvable = [each.run for each in runs if each.is_solvable]
    if not solvable or not _all_returned(runs) or runs[0].convention.is_printed:
        return False
    return all(
        type(run.answer) in (bool, type(None)) and _PRINTED_ANSWER.search(run.output)
        for run in solvable
    )


def _each_gave_one_answer(runs: Runs) -> bool:
    """Whether the task asks for one board, and no run crashed."""
    return _all_returned(runs) and all("board" in each.task.points for each in runs)


def _finds_nothing(runs: Runs) -> bool:
    solvable = [each for each in runs if each.is_solvable]
    return bool(solvable) and all(boards.says_no_solution(each.answer) for each in solvable)


def _no_square_is_safe(runs: Runs) -> bool:
    if not (_each_gave_one_answer(runs) and _finds_nothing(runs)):
        return False
    # A printed board may just be unreadable, and a local search has other reasons to give up.
    if runs[0].convention.is_printed or isinstance(runs[0], LocalSearchAssessment):
        return False
    # A search that mishandles fixed queens may find nothing only where some are fixed.
    tried_an_empty_board = any(each.is_solvable and not each.fixed for each in runs)
    return tried_an_empty_board or not runs[0].task.settings.fixed


def _goes_past_the_edge(runs: Runs) -> bool:
    def is_past_the_edge(each: BoardAssessment) -> bool:
        columns = [column for _, column in each.queens]
        is_outside = each.fault == "outside" and max(columns) == each.n and min(columns) >= 0
        return is_outside and not boards.attacking_pair(each.queens)

    wrong = [each for each in runs if each.fault]
    return _each_gave_one_answer(runs) and bool(wrong) and all(map(is_past_the_edge, wrong))


def _returns_unfilled_boards(runs: Runs) -> bool:
    def is_unfilled(each: BoardAssessment) -> bool:
        placed = set(boards.on_board(each.queens, each.n))
        is_short = each.fault in ("size", "outside") and len(placed) < each.n
        return is_short and not each.is_solvable and all(c < each.n for _, c in each.queens)

    wrong = [each for each in runs if each.fault]
    solves_some = any(each.is_solvable for each in runs)
    return (
        _each_gave_one_answer(runs) and solves_some and bool(wrong) and all(map(is_unfilled, wrong))
    )


def _full_boards(runs: Runs) -> Runs:
    """The runs that gave a board, provided that each such board has `n` queens on it."""
    if not _each_gave_one_answer(runs) or _finds_nothing(runs):
        return []
    given = [each for each in runs if each.queens]
    is_misshapen = any(boards.fault(e.queens, e.n, ()) in ("size", "outside") for e in given)
    return [] if is_misshapen else given


def _keeps_fixed_queens(runs: Runs) -> bool:
    return all(set(each.fixed) <= set(each.queens) for each in runs)


def _has_attacks(runs: Runs) -> bool:
    return any(boards.attacking_pair(each.queens) for each in runs)


def _gives_up(runs: Runs) -> bool:
    return any(each.n > 3 and not each.queens for each in runs)


def _ignores_fixed_queens(runs: Runs) -> bool:
    full = _full_boards(runs)
    return not (_keeps_fixed_queens(full) or _has_attacks(full) or _gives_up(runs))


def _never_backtracks(runs: Runs) -> bool:
    full = _full_boards(runs)
    solved = {each.n for each in full if not each.fixed}
    return solved in _SOLVED_GREEDILY and _keeps_fixed_queens(full) and not _has_attacks(full)


class _Attacks(NamedTuple):
    """The attacks among the student's own queens, on full boards that keep the fixed ones.

    slopes    0 for a column, and 1 or -1 for a diagonal
    touching  whether some pair is in neighbouring rows
    """

    slopes: set[int]
    touching: bool
    are_few: bool


def _attacks(runs: Runs) -> _Attacks:
    full, found = _full_boards(runs), []
    for each in full if _keeps_fixed_queens(full) else ():
        own = sorted(set(each.queens) - set(each.fixed))
        for (row, column), (other_row, other_column) in combinations(own, 2):
            down, across = other_row - row, other_column - column
            if down and abs(across) in (0, down):
                found.append((across // down, down))
    return _Attacks(
        slopes={slope for slope, _ in found},
        touching=any(down == 1 for _, down in found),
        are_few=len(found) * _QUEENS_PER_ATTACK < sum(each.n for each in full),
    )


def _stops_short(runs: Runs) -> bool:
    slopes, touching, are_few = _attacks(runs)
    is_any_kind = slopes not in ({1}, {-1}) and (touching or 0 in slopes)
    return are_few and is_any_kind and not _gives_up(runs)


def _shares_columns(runs: Runs) -> bool:
    attacks = _attacks(runs)
    return attacks.slopes == {0} and not attacks.are_few


def _shares_one_diagonal(runs: Runs) -> bool:
    return _attacks(runs).slopes in ({1}, {-1})


def _shares_long_diagonals(runs: Runs) -> bool:
    attacks = _attacks(runs)
    return attacks.slopes == {-1, 1} and not attacks.touching and not attacks.are_few


MISTAKES = (
    Mistake(
        "boards-not-copied",
        "Every solution is the same list",
        "Your boards are all alike, as if each were the one board that the search keeps changing.",
        "When you store a solution, what happens to it as the search takes its queens back?",
        is_shown_by=_boards_are_all_alike,
    ),
    Mistake(
        "prints-only",
        "The answer is printed, not returned",
        "Your function prints something, but the caller is handed no answer.",
        "What does `return` hand back on each path out of your function?",
        is_shown_by=_only_prints,
    ),
    Mistake(
        "queen-attacks-itself",
        "No square is ever safe",
        "Your search finds nothing, even on boards with many solutions.",
        "Is the new queen already on the board when you check it? What is it compared with? If "
        "squares do pass your check, see that a full board is returned all the way up.",
        is_shown_by=_no_square_is_safe,
    ),
    Mistake(
        "column-past-the-edge",
        "One column too many is tried",
        "Your search lets a queen stand in a column past the last.",
        "How many columns does your loop try, and what is the last of them?",
        is_shown_by=_goes_past_the_edge,
    ),
    Mistake(
        "unfilled-board-for-none",
        "An unfilled board is returned when there is no solution",
        "Your search finds the solutions that exist. Where there is none, it returns its board "
        "all the same.",
        "How does your search tell its caller that it failed, and does the caller look?",
        is_shown_by=_returns_unfilled_boards,
    ),
    Mistake(
        "ignores-fixed-queens",
        "The fixed queens are ignored",
        "Your answers are those for an empty board.",
        "A row that has a fixed queen has only one column to try.",
        is_shown_by=_ignores_fixed_queens,
    ),
    Mistake(
        "greedy-no-backtrack",
        "A placement is never taken back",
        "Each queen goes on the first safe square, and the search gives up at a dead end.",
        "When the rows below cannot be filled, what should this row do next?",
        is_shown_by=_never_backtracks,
    ),
    Mistake(
        "local-optimum-as-solution",
        "A stuck search returns its board anyway",
        "Your boards have only a few attacks left, as if the search stopped improving, or ran "
        "out of steps, and reported success.",
        "No better neighbour is not the same as no conflicts. What should happen then?",
        is_shown_by=_stops_short,
    ),
    Mistake(
        "no-column-check",
        "Columns are not checked",
        "Your queens avoid each other's diagonals, but can share a column.",
        "One queen per row settles the rows. Which lines are left to check?",
        is_shown_by=_shares_columns,
    ),
    Mistake(
        "one-diagonal-only",
        "One diagonal is not checked",
        "Your queens avoid each other along one diagonal direction, but not along the other.",
        "Two diagonals pass through each square. Try your test on a pair that slopes each way.",
        is_shown_by=_shares_one_diagonal,
    ),
    Mistake(
        "adjacent-diagonal-only",
        "Diagonals are checked for one step only",
        "Queens that touch corners are kept apart, but not those further along a diagonal.",
        "A queen attacks at any distance. Against how many earlier rows do you check diagonals?",
        is_shown_by=_shares_long_diagonals,
    ),
    Mistake(
        "stops-at-first",
        "Counting stops at the first solution",
        "You report one solution wherever there is any, however many there are.",
        "A full board ends the search for one solution. Should it end the count?",
    ),
)
