"""Searches of one graph as plain data for the painter, a step for each expansion."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from grader.core.results import Picture
from grader.core.text import shown
from grader.domains.graphs.search import evidence
from grader.domains.graphs.search.evidence import rounded
from grader.domains.graphs.search.replay import Replay
from grader.domains.graphs.search.review import Review

# A search that goes round and round is cut this many steps after the faults that are named.
_STEPS_PAST_A_FAULT = 6


def beside_a_right_search(review: Review, returned: str | None) -> Picture:
    """`returned` is the answer as Python prints it, if there was one."""
    right = evidence.nearest_right_search(review)
    own = search_of("Your search", review, returned)
    return draw(review, [own, search_of("A right search", right, shown(right.answer))])


def draw(review: Review, searches: Sequence[dict[str, Any]]) -> Picture:
    graph, settings = review.graph, review.settings
    states = evidence.drawn_states(review)
    edges = [
        [s, to, rounded(cost)] for s in states for _, to, cost in graph.steps(s) if to in states
    ]
    data = {
        "states": states,
        "goals": list(graph.goals),
        "edges": edges,
        "estimates": {s: rounded(graph.estimate(s)) for s in states if settings.is_informed},
        "endless": graph.endless and states[-1],
        "searches": list(searches),
    }
    return Picture("graph", data)


def search_of(
    title: str, review: Review, returned: str | None, *, judged: bool = True
) -> dict[str, Any]:
    replay = Replay(review.expected, review.settings, review.form)
    named = evidence.named_steps(review)
    most = max(named) + _STEPS_PAST_A_FAULT if named and judged else None
    steps: list[dict[str, Any]] = []
    for expansion in islice(replay.follow(review.trace, review.route), most):
        objection = evidence.objection(review, expansion) if judged else ""
        text = objection or f"Expand {expansion.state}{' again' * expansion.again}."
        waiting = [[s, _figures(review, replay, s)] for s in replay.frontier()]
        steps.append(_step(expansion.state, text, bool(objection), waiting))
    if left_out := len(review.expansions) - len(steps):
        steps.append(_step("", f"Further expansions, not shown: {left_out}."))
    route = review.route if returned and not review.path_fault else []
    if returned is None:
        steps.append(_step("", "The search ends here without an answer.", wrong=True))
    elif review.path_fault == "stopped":
        steps.append(_step("", evidence.wrong_ending(review), wrong=True))
    else:
        objection = evidence.wrong_ending(review) if judged else ""
        verdict = objection or (review.steps and f"That {evidence.worth(review, review.cost)}.")
        text = f"Return {returned}. {verdict or ''}".strip()
        steps.append(_step(route[-1] if route and review.answer else "", text, bool(objection)))
    expanded = [each.state for each in review.expansions[:most]]
    return {"title": title, "steps": steps, "route": route, "expanded": expanded}


def _step(state: str, text: str, wrong: bool = False, waiting: Any = None) -> dict[str, Any]:
    return {"state": state, "text": text, "wrong": wrong, "waiting": waiting}


def _figures(review: Review, replay: Replay, state: str) -> str:
    g, h = replay.g[state], review.graph.estimate(state)
    return {
        "depth_first": f"from step {replay.waiting.get(state)}",
        "breadth_first": f"depth {rounded(g)}",
        "uniform_cost": f"g {rounded(g)}",
        "greedy": f"h {rounded(h)}",
        "a_star": f"g {rounded(g)} + h {rounded(h)} = f {rounded(g + h)}",
    }[review.settings.algorithm]
