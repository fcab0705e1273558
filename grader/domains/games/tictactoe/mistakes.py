"""The named mistakes of a tic-tac-toe search. They are those of a search of any game tree, but
here they are recognised from right answers in a wrong shape, and from the kinds of cut made."""

from __future__ import annotations

from collections.abc import Sequence

from grader.domains.games.tictactoe.judge import O_CUTS, ROOT_CUTS, X_CUTS, SearchAssessment
from grader.domains.trees import mistakes as trees

Runs = Sequence[SearchAssessment]

# Without their predicates, which read the assessments of game trees.
TREE_MISTAKES = {each.name: each._replace(is_shown_by=None) for each in trees.MISTAKES}

_BOTH_SIDES = {X_CUTS, O_CUTS}


def _best_moves(run: SearchAssessment) -> list[object]:
    return [run.convention.moves[square] for square in run.solved.best]


def _returns_only_the_value(runs: Runs) -> bool:
    return all(each.answer.returned == each.solved.value for each in runs)


def _returns_only_the_move(runs: Runs) -> bool:
    return all(each.answer.returned in _best_moves(each) for each in runs)


def _swaps_the_pair(runs: Runs) -> bool:
    return all(
        each.answer.returned in [[move, each.solved.value] for move in _best_moves(each)]
        for each in runs
    )


def _returns_an_index(runs: Runs) -> bool:
    def has_index(each: SearchAssessment) -> bool:
        indexes = map(list(each.solved.moves).index, each.solved.best)
        return each.answer.returned in [[each.solved.value, index] for index in indexes]

    return all(map(has_index, runs))


def _missing_cuts(runs: Runs) -> set[str]:
    """The kinds of cut that were never made. Empty unless every answer is right, and the cuts of
    both sides were tested."""
    for each in runs:
        if each.answer.value != each.solved.value or each.answer.square not in each.solved.best:
            return set()
    tested = {each.case.family for each in runs if each.case.expected.pruning}
    made = {each.case.family for each in runs if "pruning" not in each.failed}
    return tested - made if tested >= _BOTH_SIDES else set()


def _never_prunes(runs: Runs) -> bool:
    return _missing_cuts(runs) >= _BOTH_SIDES


def _makes_no_cut_below_the_root(runs: Runs) -> bool:
    return _missing_cuts(runs) == {ROOT_CUTS}


def _prunes_for_one_side(runs: Runs) -> bool:
    return len(_missing_cuts(runs) & _BOTH_SIDES) == 1


_PREDICATES = {
    "value-only": _returns_only_the_value,
    "move-only": _returns_only_the_move,
    "pair-swapped": _swaps_the_pair,
    "index-for-move": _returns_an_index,
    "never-prunes": _never_prunes,
    "root-bound-not-passed": _makes_no_cut_below_the_root,
    "one-sided-pruning": _prunes_for_one_side,
}

MISTAKES = (
    *(TREE_MISTAKES[name]._replace(is_shown_by=shows) for name, shows in _PREDICATES.items()),
    *(mistake for name, mistake in TREE_MISTAKES.items() if name not in _PREDICATES),
)
