"""Mistakes that show in the form of the wrong paths, in whatever order the graph was searched."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from grader.domains.graphs.search.review import Review


def recognise(reviews: Sequence[Review]) -> str | None:
    """A mistake is named only if it accounts for every wrong path, and there are several."""
    wrong = [each for each in reviews if each.path_fault not in ("", "no path", "start")]
    if len(wrong) < 2 or not all(isinstance(each.answer, list) for each in wrong):
        return None
    return next((name for name, shows in _SIGNS.items() if all(map(shows, wrong))), None)


def _is_reversed(review: Review) -> bool:
    steps = review.graph.follow(review.answer[::-1])
    return 0 < len(steps) == len(review.answer) and steps[-1][1] in review.graph.goals


def _lists_states(review: Review) -> bool:
    graph, states = review.graph, review.answer
    route = states if states[:1] == [graph.start] else [graph.start, *states]
    return route[-1] in graph.goals and all(
        isinstance(state, str) and after in [to for _, to, _ in graph.steps(state)]
        for state, after in pairwise(route)
    )


def _lists_each_visit(review: Review) -> bool:
    """Each action leads to the state that was expanded next, and the last to a goal."""
    ends = [*review.trace[1:], *review.graph.goals]
    served = _served(review)
    return len(review.answer) == len(review.trace) and all(
        any(action == taken and to in (end, *review.graph.goals) for action, to in served)
        for taken, end in zip(review.answer, ends, strict=False)
    )


def _lists_each_meeting(review: Review) -> bool:
    """It has an action for every state that was met, even if the search never went there."""
    served = _served(review)
    ends = {to for action, to in served if action in review.answer} | {review.graph.start}
    is_served = all(any(action == taken for action, _ in served) for taken in review.answer)
    return is_served and ends >= {to for _, to in served}


def _served(review: Review) -> list[tuple[str, str]]:
    states = (each.state for each in review.expansions)
    return [(action, to) for state in states for action, to, _ in review.graph.steps(state)]


_SIGNS: Mapping[str, Callable[[Review], bool]] = {
    "path-reversed": _is_reversed,
    "states-for-actions": _lists_states,
    "path-keeps-dead-ends": _lists_each_visit,
    "one-path-for-all": _lists_each_meeting,
}
