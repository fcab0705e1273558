"""One search of an instructor's graph, for `grader explain`."""

from __future__ import annotations

from grader.core.errors import InputError
from grader.core.results import Picture
from grader.core.text import shown
from grader.domains.graphs.authoring import graphs
from grader.domains.graphs.search.feedback import picture, rounded, step_by_step
from grader.domains.graphs.search.review import TOLERANCE, Expected, Review
from grader.domains.graphs.settings import Algorithm, SearchSettings
from grader.domains.graphs.worlds.graph import Graph

_TITLES = {
    "depth_first": "Depth-first search",
    "breadth_first": "Breadth-first search",
    "uniform_cost": "Uniform-cost search",
    "greedy": "Greedy best-first search",
    "a_star": "A*",
}


def demonstrate(graph: Graph, algorithm: Algorithm) -> tuple[str, dict[str, str], str, Picture]:
    """A lecture's title, facts, remark and picture. The heuristic need not be admissible."""
    settings = SearchSettings(algorithm, consistent=algorithm != "a_star")
    try:
        trace, answer = graphs.searched(graph, settings)
    except AssertionError:
        raise InputError(
            f"this search is still going after {graph.most_expansions} expansions; "
            "use a simpler graph"
        ) from None
    true_costs = graphs.costs_to_a_goal(graph)
    cheapest = true_costs[graph.start]
    review = Review(Expected(graph, cheapest, (), ()), settings, answer, trace)
    cost = sum(cost for _, _, cost in review.steps)
    if answer is None:
        facts, remark = {"Path": "none"}, "No goal can be reached."
    else:
        facts = {"Path": " → ".join(review.route), "Cost": rounded(cost)}
        remark = "No path is cheaper."
        if cost > cheapest + TOLERANCE:
            remark = f"The cheapest path costs {rounded(cheapest)}."
    facts["Expansions"] = str(len(trace))
    if settings.is_informed:
        remark += f" {_quality(graph, true_costs)}"
    search = step_by_step(_TITLES[algorithm], review, shown(answer))
    return _TITLES[algorithm], facts, remark, picture(review, [search])


def _quality(graph: Graph, true_costs: dict[str, float]) -> str:
    h = graph.estimate
    for state, cost in true_costs.items():
        if h(state) > cost + TOLERANCE:
            figures = f"h({state}) = {rounded(h(state))}, and its true cost is {rounded(cost)}"
            return f"The heuristic is not admissible: {figures}."
    for state, to, cost in graphs.edges_of(graph):
        if h(state) > cost + h(to) + TOLERANCE:
            fall = f"it falls by {rounded(h(state) - h(to))} from {state} to {to}"
            fall += f", which costs {rounded(cost)}"
            return f"The heuristic is admissible but not consistent: {fall}."
    return "The heuristic is consistent." if any(map(h, true_costs)) else "Every estimate is 0."
