"""The named mistakes of a search from a real position: those of any tree, and a few more.

A model cannot follow a search below the depth limit, where the tree ends. So mistakes about depth
are recognised by how deep the reads lie.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice

from grader.contract.judge import Mistake
from grader.domains.positions.convention import PositionConvention
from grader.domains.positions.deepening import DeepeningAssessment
from grader.domains.positions.endings import MAX_CUTS, MIN_CUTS, ROOT_CUTS, EndingAssessment
from grader.domains.positions.judge import BOTH_PLAYERS, PositionAssessment
from grader.domains.positions.tree import FINISHED_BELOW, MOST_PLIES_BELOW
from grader.domains.trees import mistakes as trees
from grader.domains.trees import signs

Searches = Sequence[PositionAssessment]
Predicate = Callable[[Searches], bool]

_ENOUGH = 3


def _deepest_estimates(searches: Searches, *, only_plain: bool) -> set[tuple[int, int]]:
    """For each search that estimated an unfinished position, its limit and its deepest such read.
    In a tree that is not plain, games end or states recur, so a search may have gone deeper."""
    found = set()
    for each in searches:
        tree, limit = each.tree, each.tree.depth or 0
        plies = [limit + 1 + below for below in each.read_elsewhere if below < MOST_PLIES_BELOW]
        plies += [tree.plies[n] for n in tree.unfolded(each.states_read) if n not in tree.public]
        is_plain = tree.seen == tree.leaves and FINISHED_BELOW not in each.read_elsewhere
        if plies and (is_plain or not only_plain):
            found.add((limit, max(plies)))
    return found


def _is_off_by_one(searches: Searches) -> bool:
    plain = _deepest_estimates(searches, only_plain=True)
    every = _deepest_estimates(searches, only_plain=False)
    if {deepest - limit for limit, deepest in plain} == {1}:
        return all(deepest <= limit + 1 for limit, deepest in every)
    # At depth 1, a search that stops too soon may never stop.
    later = {(limit, limit - deepest) for limit, deepest in plain if limit > 1}
    return len(later) > 1 and all(short == 1 for _, short in later)


def _counts_rounds(searches: Searches) -> bool:
    found = _deepest_estimates(searches, only_plain=False)
    fits = all(deepest <= 2 * limit for limit, deepest in found)
    return fits and any(deepest > limit + 1 for limit, deepest in found)


def _counts_twice(searches: Searches) -> bool:
    found = _deepest_estimates(searches, only_plain=True)
    return (4, 2) in found and all(deepest < limit for limit, deepest in found if limit > 1)


def _ignores_the_depth(searches: Searches) -> bool:
    went_on = any(
        FINISHED_BELOW in each.read_elsewhere or each.run.error_type == "BelowTheLimit"
        for each in searches
    )
    return went_on and not any(
        each.read_elsewhere - {FINISHED_BELOW} or set(each.states_read) - each.tree.public
        for each in searches
    )


def _never_evaluates(searches: Searches) -> bool:
    answered = all(each.run.returned and each.answer.form == "whole" for each in searches)
    is_legal = all(each.chosen is not None for each in searches if "move" in each.settings.returns)
    return answered and is_legal and not any(each.run.trace for each in searches)


def _plays_past_the_end(searches: Searches) -> bool:
    failures = [each for each in searches if {"value", "move"} & set(each.failed)]
    if signs.misses_early_ends(searches):
        return True
    ends_early = all(each.tree.ends_early for each in failures)
    return ends_early and any(each.read_elsewhere for each in failures)


def _has_a_small_sentinel(searches: Searches) -> bool:
    """A move alone shows too little, as a real game's utilities can be large too."""
    return "value" in searches[0].settings.returns and signs.has_a_small_sentinel(searches)


def _missed_cuts(searches: Searches, most: int | None = 1) -> list[tuple[str, int, int]]:
    """Real moves can be tried in any order, and then no model reads as the student does. So for the
    first wasted leaves of each search, this gives who failed to cut, at which ply, and the ply that
    had the other bound. Empty unless pruning is all that fails, and does so often enough."""
    if any(set(each.failed) - {"pruning"} or not each.run.returned for each in searches):
        return []
    missed = []
    for each in searches:
        for breach in islice(each.wastes(), most):
            upper, lower = sorted((breach.window.alpha_at, breach.window.beta_at))
            missed.append(
                (each.tree.players[lower], each.tree.plies[lower], each.tree.plies[upper])
            )
    return missed if sum(bool(each.failed) for each in searches) >= _ENOUGH else []


def _drops_the_roots_bound(searches: Searches) -> bool:
    plies = {(lower, upper) for _, lower, upper in _missed_cuts(searches, None)}
    is_deep_enough = any((each.tree.depth or 0) > 3 for each in searches)
    return (1, 0) in plies and all(upper == 0 for _, upper in plies) and is_deep_enough


def _prunes_for_one_side(searches: Searches) -> bool:
    missed = _missed_cuts(searches)
    is_everywhere = any(upper and lower == upper + 1 for _, lower, upper in missed)
    return is_everywhere and len({player for player, _, _ in missed}) == 1


def _has_no_deep_cutoff(searches: Searches) -> bool:
    missed = _missed_cuts(searches)
    return bool(missed) and all(lower > upper + 1 for _, lower, upper in missed)


def _takes_a_pruned_move(searches: Searches) -> bool:
    """Each wrong move was cut short at a bound that equals the best move's value."""

    def ties_by_its_bound(each: PositionAssessment) -> bool:
        known, child = each.known, each.chosen
        if child is None or "value" in each.failed or not known.proves_value:
            return False
        return known.low[child] < known.high[child] and known.low[0] in (
            known.low[child],
            known.high[child],
        )

    failures = [each for each in searches if {"value", "move"} & set(each.failed)]
    return bool(failures) and all(map(ties_by_its_bound, failures))


def _lacks(criterion: str, searches: Searches) -> list[PositionAssessment]:
    """The searches that fall short of this saving, provided that nothing but savings is wrong."""
    if not all(
        each.run.returned and set(each.failed) <= {"ordering", "cache"} for each in searches
    ):
        return []
    return [each for each in searches if criterion in each.failed]


def _falls_short(criterion: str, searches: Searches) -> bool:
    return bool(_lacks(criterion, searches))


def _does_not_order(searches: Searches) -> bool:
    aimed = _lacks("ordering", searches)
    return bool(aimed) and all(each.tree.leaves.issuperset(each.run.trace) for each in aimed)


_AT_A_DEPTH: Mapping[str, Predicate | None] = {
    "depth-ignored": _ignores_the_depth,
    "depth-counted-twice": _counts_twice,
    "depth-off-by-one": _is_off_by_one,
    "depth-in-rounds": _counts_rounds,
    "ignores-evaluation-function": _never_evaluates,
    "no-terminal-test": _plays_past_the_end,
    "root-bound-not-passed": _drops_the_roots_bound,
    "one-sided-pruning": _prunes_for_one_side,
    "no-deep-cutoff": _has_no_deep_cutoff,
    "tie-takes-pruned-move": _takes_a_pruned_move,
}
_NEVER_EVALUATES = Mistake(
    "ignores-evaluation-function",
    "The evaluation is never asked for",
    "Your search never calls the evaluation that the handout names. It may judge positions in a "
    "way of its own, or never stop at the depth limit.",
    "What does your code return when the depth runs out?",
)
_OF_SAVINGS = (
    Mistake(
        "moves-not-ordered",
        "Moves are not ordered by their evaluation",
        "Your search never evaluates a position above the depth limit, so it has nothing to sort "
        "by.",
        "Which child would you like to meet first, and what could tell you before you search it?",
        is_shown_by=_does_not_order,
    ),
    Mistake(
        "ordering-saves-nothing",
        "The order does not lead to more cuts",
        "Your search evaluates positions that are not leaves, but still reads too many that are.",
        "Each player should try their own best move first. Is that so for both, at every level, "
        "and do both cut?",
        is_shown_by=partial(_falls_short, "ordering"),
    ),
    Mistake(
        "cache-never-used",
        "A position that is met again is searched again",
        "Your answers are right, but your search reads all that it would with no cache.",
        "Is the table filled, is it consulted, and does every recursive call get it? Do two orders "
        "of moves give the same key?",
        is_shown_by=partial(_falls_short, "cache"),
    ),
)


def _missing_cuts(searches: Sequence[EndingAssessment]) -> set[str]:
    """The kinds of cut that were never made. Empty unless every answer is right, and the cuts of
    both sides were tested."""
    if not all(each.run.returned and set(each.failed) <= {"pruning"} for each in searches):
        return set()
    tested = {each.tree.aim.cut for each in searches}
    missing = {each.tree.aim.cut for each in searches if each.failed}
    return missing if tested >= {MAX_CUTS, MIN_CUTS} else set()


def _cuts_for_neither(at_wins: bool, searches: Sequence[EndingAssessment]) -> bool:
    stops = any(each.cuts(BOTH_PLAYERS) for each in searches if each.tree.aim.cut)
    return _missing_cuts(searches) >= {MAX_CUTS, MIN_CUTS} and stops == at_wins


def _lacks_only_the_roots_cuts(searches: Sequence[EndingAssessment]) -> bool:
    return _missing_cuts(searches) == {ROOT_CUTS}


def _lacks_one_sides_cuts(searches: Sequence[EndingAssessment]) -> bool:
    return len(_missing_cuts(searches) - {ROOT_CUTS}) == 1


_TO_THE_END: Mapping[str, Callable[[Sequence[EndingAssessment]], bool] | None] = {
    "never-prunes": partial(_cuts_for_neither, False),
    "root-bound-not-passed": _lacks_only_the_roots_cuts,
    "one-sided-pruning": _lacks_one_sides_cuts,
}
_STOPS_ONLY_AT_WINS = Mistake(
    "stops-only-at-wins",
    "Only a win ends the loop",
    "Your search skips moves once it has found a win, as minimax can. It makes no cut that needs α "
    "and β.",
    "Suppose that MAX is already sure of a draw, and MIN finds a draw in the next position. Can "
    "the rest of MIN's moves there matter?",
    is_shown_by=partial(_cuts_for_neither, True),
)

Deepenings = Sequence[DeepeningAssessment]


def _always(test: Callable[[DeepeningAssessment], bool], searches: Deepenings) -> bool:
    failures = [each for each in searches if each.failed]
    return bool(failures) and all(map(test, failures))


def _is_late(each: DeepeningAssessment) -> bool:
    return each.reason == "late"


def _has_time_to_spare(each: DeepeningAssessment) -> bool:
    return each.time_left > each.convention.settings.move_seconds / 2


def _stops_early(each: DeepeningAssessment) -> bool:
    return each.run.returned and each.reason == "shallow" and _has_time_to_spare(each)


def _has_no_move_in_hand(each: DeepeningAssessment) -> bool:
    return each.reason == "form" and each.went_deeper and not _has_time_to_spare(each)


def _was_interrupted(each: DeepeningAssessment) -> bool:
    return each.run.returned and each.reason == "wrong" and each.went_deeper


_OF_DEEPENING = (
    Mistake(
        "overruns-the-clock",
        "The time runs out in the middle of a depth",
        "Your search goes on evaluating until `time_left()` has reached 0.",
        "One depth can take longer than all before it. Where do you look at the clock, and how "
        "much time do you keep in hand?",
        is_shown_by=partial(_always, _is_late),
    ),
    Mistake(
        "stops-deepening-early",
        "The search stops with time to spare",
        "Your search returns after a shallow depth, with over half of its time left.",
        "What ends your loop over depths? Only the clock should.",
        is_shown_by=partial(_always, _stops_early),
    ),
    Mistake(
        "no-move-at-timeout",
        "The finished depths' move is lost",
        "When the time runs short, your search ends without a legal move.",
        "Where is the last finished depth's move kept, and what reaches the caller at the timeout?",
        is_shown_by=partial(_always, _has_no_move_in_hand),
    ),
    Mistake(
        "not-the-finished-depths-move",
        "The move is not that of the last finished depth",
        "Your search was stopped in the middle of a depth. It returns a move that neither the "
        "depth before proved best, nor the unfinished one showed to be better.",
        "When is your best move replaced: during a depth, or once it is complete?",
        is_shown_by=partial(_always, _was_interrupted),
    ),
)


def mistakes_for(convention: PositionConvention) -> list[Mistake]:
    """Those with a predicate of their own here come first."""
    if convention.deepens:
        return list(_OF_DEEPENING)
    known = {each.name: each for each in trees.worded_for(convention)}
    own: Mapping[str, Callable[..., bool] | None] = _TO_THE_END
    if not convention.to_the_end:
        own, known[_NEVER_EVALUATES.name] = _AT_A_DEPTH, _NEVER_EVALUATES
    # In a real game, a move from deeper down is often a move of the root too.
    own = {**own, "sentinel-too-small": _has_a_small_sentinel, "deep-move-returned": None}
    first = [known.pop(name)._replace(is_shown_by=predicate) for name, predicate in own.items()]
    last = [_STOPS_ONLY_AT_WINS] if convention.to_the_end else _OF_SAVINGS
    return [*first, *known.values(), *last]
