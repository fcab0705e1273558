"""One search of an instructor's graph, for `grader explain`."""

from __future__ import annotations

from grader.core.errors import InputError
from grader.core.results import Picture
from grader.core.text import shown
from grader.domains.graphs.authoring import graphs
from grader.domains.graphs.search import picture
from grader.domains.graphs.search.evidence import rounded
from grader.domains.graphs.search.replay import TOLERANCE, Expected
from grader.domains.graphs.search.review import Review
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
    """Its title, figures, remark and picture. The heuristic may be as bad as a lecture needs."""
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
    review = Review(Expected(graph, cheapest, (), ()), settings, answer, tuple(trace))
    cost = sum(cost for _, _, cost in review.steps)
    facts = {"Path": "none"}
    remarks = ["No goal can be reached."]
    if answer is not None:
        facts = {"Path": " → ".join(review.route), "Cost": rounded(cost)}
        dearer = cost > cheapest + TOLERANCE
        remarks = [
            f"The cheapest path costs {rounded(cheapest)}." if dearer else "No path is cheaper."
        ]
    remarks += [_quality(graph, true_costs)] if settings.is_informed else []
    search = picture.search_of(_TITLES[algorithm], review, shown(answer), judged=False)
    return (
        _TITLES[algorithm],
        facts | {"Expansions": str(len(trace))},
        " ".join(remarks),
        picture.draw(review, [search]),
    )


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
