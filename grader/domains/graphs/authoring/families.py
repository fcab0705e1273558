"""Families of graphs. Some mistakes show on only one random graph in a hundred, so a family has
public patterns that are sure to show them, and hidden graphs that are wholly random."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import ceil, inf
from string import ascii_uppercase
from typing import Any

from grader.core.dice import Dice
from grader.core.tasks import RANDOM_CASES
from grader.domains.graphs.authoring import graphs
from grader.domains.graphs.notation import states_of, table_from_edges
from grader.domains.graphs.settings import SearchSettings
from grader.domains.graphs.worlds.graph import Graph
from reference.mazes import MOVES
from reference.mistakes.graph_search import Search

# A pattern is a list of edges, as `grader explain` takes it. G and H are goals. One that starts
# with * is also tried with each state's edges reversed. In the families that have an epsilon in
# `_UNITS`, a cost of 2.1 stands for two units and one epsilon.
_EVERY_SEARCH = {
    "cycles": ["*S->A, S->B, A->C, C->S, C->A, B->D, D->B, D->D, D->E, E->F, F->G"],
    "ties": ["*S->A, S->B, S->C, A->B, B->A, A->D, B->D, C->E, E->F, F->J, J->G"],
    "dead ends": [
        "*S->A, S->B:2, S->C, A->D, C->E, B->F, B->J:2, B->K, J->G:2, "
        "h(S)=3, h(A)=2, h(C)=2, h(B)=3, h(J)=2, h(D)=1, h(E)=1, h(F)=2, h(K)=2"
    ],
    "several goals": ["*S->A, S->B:2, A->C, C->H, B->G:4, H->G, h(S)=2, h(A)=2, h(B)=3, h(C)=1"],
    "start is a goal": ["G->A, A->G, A->H", "S->G:2, G->S"],
    "no path": ["S->A, S->B, A->B, B->A, A->C:2, C->S, G->S"],
}
_BY_ORDER = {
    "depth_first": {
        "cycles": ["*S->A, S->B, A->C, A->S, A->D, B->G"],
        "ties": ["*S->A, S->B, S->C, A->C, A->D, C->A, C->E, D->F, E->J, B->K, K->G"],
        "dead ends": ["*S->J, S->A, S->B, B->C, B->A, J->G"],
    },
    "breadth_first": {
        "ties": ["S->A, S->B, A->G, B->G"],
        "dear edge to the goal": ["*S->A, S->B:5, A->C, C->D, D->G, B->G:9"],
    },
}
_CLOSE_CALLS = [
    "S->A, S->G:3.1, A->G:2, h(A)=2",
    "S->A:1.3, S->B:1.1, S->C:1.4, S->D, S->E:1.2, A->G:2, B->G:2.3, C->G:2, "
    "D->G:2.5, E->G:2.2, h(A)=2, h(B)=2, h(C)=2, h(D)=2, h(E)=2",
]
_BY_COST = {
    "ties": ["S->A, S->B, A->C, A->D, B->C, B->D, C->E, E->G"],
    "large costs": _CLOSE_CALLS,
    "nearly equal costs": _CLOSE_CALLS,
    "cheaper path later": [
        "S->A, S->B:5, A->B, B->G:4, S->C:3, C->G:5, h(S)=4, h(A)=3, h(B)=4, h(C)=3",
        "S->A:2, S->B:3, A->C:2, B->C:3, C->G:5, h(S)=6, h(A)=4, h(B)=4, h(C)=4",
        "S->A:2, S->B:2, A->C:2, B->G:3, C->D:2, D->G:2, A->E:4, E->G, h(S)=1, h(A)=1",
    ],
    "dear edge to the goal": [
        "S->G:9, S->A, A->B:2, B->G:3, h(S)=4, h(A)=3, h(B)=2",
        "S->A:3, A->B:3, B->G:3, S->C:4, C->G:4, h(S)=2, h(A)=2, h(C)=1",
    ],
    # The last two catch a key that is made whole, whichever way it rounds and breaks ties.
    "fractions": [
        "S->A, A->B, B->C, C->D, D->G, S->G:4",
        "S->G:3, S->A, A->G",
        "S->A:2, S->B, S->C:3, S->D:6, S->E:7, S->F:5, S->J:4, B->G:9, h(J)=3",
    ],
}
_INFORMED = {
    "misleading estimates": [
        "S->A:2, A->B:2, B->C:2, C->G:2, S->D:5, D->G:4, h(S)=8, h(A)=6, h(B)=4, h(C)=2, h(D)=3",
        "S->A, S->B:4, A->G:6, B->G:4, S->C, C->D, D->G:9, h(S)=6, h(A)=6, h(B)=1, h(C)=9, h(D)=8",
        "S->A, S->B:2, A->G:9, B->G, h(S)=3, h(A)=8, h(B)=1",
        # Steps and costs agree here, which tells a g that is ignored from one that is miscounted.
        "S->A, A->B, B->C, C->G, S->D, D->G, h(D)=1",
    ]
}
_REOPENING = {
    "reopening": [
        "S->A, S->B:3, A->B, B->G:5, h(A)=6",
        "S->A, S->B:4, A->C, C->B, B->D, D->G:5, h(A)=7, h(C)=2",
    ]
}
_ENDLESS = {"no end": ["*S->E, S->A:2, A->G:2, h(S)=3, h(A)=2, h(E)=2"]}
# B is met again by a cheaper path, and C, which is met between the two, by a costlier one.
_MET_AGAIN = "S->A:2, S->B:6, S->D, D->C:2, A->B, A->C:4, B->S, B->G, C->G:9"
TUPLES, NUMBERS, LONG, WIDE = "tuples as states", "numbers as states", "long paths", "wide nodes"
# These would make poor examples, as they are hard to read.
OF_SCALE = (TUPLES, NUMBERS, LONG, WIDE, "large costs", "nearly equal costs")
LONGEST_PATH, MOST_SUCCESSORS = 105, 55
# A unit of cost, and an epsilon. Each is a sum of few powers of two, so that adding them is exact.
_UNITS: dict[str, tuple[float, float]] = {
    "fractions": (0.25, 0),
    "large costs": (50_000_000, 1),
    "nearly equal costs": (1, 2**-18),
}
# In these a random graph has nothing to add, so the patterns are hidden too, in another disguise.
_ONLY_PATTERNS = ("start is a goal", "no end", "fractions")
_WITH_REOPENING = ("reopening", "misleading estimates", "cheaper path later")
_NAMES = [f"{letter}{digit}" for letter in ascii_uppercase for digit in range(1, 10)]


def families(settings: SearchSettings) -> dict[str, Sequence[str]]:
    """Each family's patterns."""
    tables = [_EVERY_SEARCH, _BY_ORDER.get(settings.algorithm, _BY_COST)]
    if settings.is_informed:
        tables.append(_INFORMED)
    if not settings.consistent:
        tables.append(_REOPENING)
    tables.append({"mazes": [], TUPLES: [_MET_AGAIN], NUMBERS: [_MET_AGAIN], LONG: [], WIDE: []})
    if settings.is_optimal:
        tables.append(_ENDLESS)
    names = (name for table in tables for name in table if settings.no_path or name != "no path")
    return {name: [each for table in tables for each in table.get(name, ())] for name in names}


def pattern_graphs(family: str, settings: SearchSettings) -> Iterator[Graph]:
    unit, epsilon = _UNITS.get(family, (1, 0))

    def scaled(cost: float) -> float:
        units, epsilons = divmod(round(10 * cost), 10)
        return unit * units + epsilon * epsilons

    for pattern in families(settings)[family]:
        table = table_from_edges(pattern.removeprefix("*"))
        edges = {s: {to: scaled(c) for to, c in each.items()} for s, each in table["graph"].items()}
        estimates = {state: unit * int(h) for state, h in table["estimates"].items()}
        goals = tuple(goal for goal in "GH" if goal in pattern)
        graph = Graph(edges, next(iter(edges)), goals, estimates, "E" if family in _ENDLESS else "")
        yield graph
        # Where costs set the order, that of the edges only breaks ties.
        if pattern.startswith("*") and settings.counts_steps:
            yield graph._replace(edges={s: dict(reversed(e.items())) for s, e in edges.items()})


def public_graphs(family: str, settings: SearchSettings, dice: Dice) -> list[Graph]:
    if family == LONG:
        return [_anonymous(_long(LONGEST_PATH, dice), settings, dice)]
    if family == WIDE:
        return [_anonymous(_wide(MOST_SUCCESSORS, dice), settings, dice)]
    if family == "mazes":
        return [_random(family, settings, dice)]
    return _disguised_patterns(family, settings, dice)


def hidden_graphs(family: str, settings: SearchSettings, dice: Dice) -> list[Graph]:
    if family in _ONLY_PATTERNS:
        return _disguised_patterns(family, settings, dice)
    if family in (LONG, WIDE):
        graph = (_long if family == LONG else _wide)(dice.between(6, 10), dice)
        return [_anonymous(graph, settings, dice)]
    sharing = len(families(settings).keys() - {*_ONLY_PATTERNS, LONG, WIDE})
    count = settings.random_cases or ceil(RANDOM_CASES / sharing)
    return [_random(family, settings, dice.split(number)) for number in range(count)]


def _disguised_patterns(family: str, settings: SearchSettings, dice: Dice) -> list[Graph]:
    patterns = enumerate(pattern_graphs(family, settings))
    return [_disguised(graph, family, settings, dice.split(number)) for number, graph in patterns]


def _disguised(graph: Graph, family: str, settings: SearchSettings, dice: Dice) -> Graph:
    """With other names and another unit of cost, and perhaps a step before the start."""
    unit = 1 if graph.endless or family in _UNITS else dice.pick((1, 2, 3, 7, 0.5, 0.25))
    edges = {at: {to: unit * c for to, c in each.items()} for at, each in graph.edges.items()}
    graph = graph._replace(edges=edges, estimates={s: unit * h for s, h in graph.estimates.items()})
    leads_to_the_start = any(graph.start in each for each in edges.values())
    if graph.start not in graph.goals and not leads_to_the_start and dice.chance(0.3):
        graph = graph._replace(edges={"Z": {"S": unit * dice.between(1, 4)}, **edges}, start="Z")
    return _anonymous(_with_values(graph, family, _STATE_FORMS[0]), settings, dice)


# From a state's number to a tuple. Many states share an item, as cells share a column.
_STATE_FORMS: Sequence[Callable[[int], Any]] = (
    lambda number: (0, number),
    lambda number: divmod(number, 2),
    lambda number: (number % 2, number // 2),
    lambda number: (divmod(number // 2, 2), (1,) if number % 2 else ()),
)


def _with_values(graph: Graph, family: str, as_tuple: Callable[[int], Any]) -> Graph:
    """The start is number 0, to catch code that writes `if state:` for `is not None`."""
    numbers = {state: number for number, state in enumerate(states_of(graph))}
    if family == TUPLES:
        return graph._replace(values={state: as_tuple(n) for state, n in numbers.items()})
    return graph._replace(values=numbers) if family == NUMBERS else graph


def _anonymous(graph: Graph, settings: SearchSettings, dice: Dice) -> Graph:
    """With random names, so that neither a name nor the order of names says anything."""
    states, names = states_of(graph), dict[str, None]()
    while len(names) < len(states):
        names[dice.pick(_NAMES)] = None
    graph = graphs.renamed(graph, dict(zip(states, names, strict=True)))
    return graphs.with_valid_estimates(graph, settings)


def _random(family: str, settings: SearchSettings, dice: Dice) -> Graph:
    """Few random graphs need a state reopened, so some families draw until one does."""
    seeks_reopening = not settings.consistent and family in _WITH_REOPENING
    while True:
        graph = _maze(dice) if family == "mazes" else _network(family, dice)
        if len(graph.edges["0"]) < 2:
            continue
        steps = graphs.costs_to_a_goal(graph, in_steps=True)["0"]
        suits_the_family = steps == inf if family == "no path" else 1 < steps < inf
        if not suits_the_family:
            continue
        graph = _with_estimates(graph, family, settings, dice)
        if not seeks_reopening or _needs_reopening(graph, settings):
            return _anonymous(_with_values(graph, family, dice.pick(_STATE_FORMS)), settings, dice)


def _with_estimates(graph: Graph, family: str, settings: SearchSettings, dice: Dice) -> Graph:
    unit, _ = _UNITS.get(family, (1, 0))

    def estimate(cost: float) -> int:
        if cost == inf:
            return dice.between(0, 12)
        if settings.consistent:
            return dice.between(int(cost / 3), int(cost))
        return dice.pick([0, int(cost)])

    costs = graphs.costs_to_a_goal(graph)
    return graph._replace(estimates={s: unit * estimate(cost / unit) for s, cost in costs.items()})


def _needs_reopening(graph: Graph, settings: SearchSettings) -> bool:
    _, path = graphs.searched(graph, settings, Search("a_star", closing="taken"))
    best = graphs.costs_to_a_goal(graph)[graph.start]
    return bool(sum(cost for _, _, cost in graph.follow(path)) > best)


def _network(family: str, dice: Dice) -> Graph:
    states = list(map(str, range(dice.between(5, 7))))
    unit, epsilon = _UNITS.get(family, (1, 0))
    highest_cost = 2 if family == "ties" or epsilon else 9
    chance_of_a_back_edge = 0.3 if family == "cycles" else 0.1
    edges: dict[str, dict[str, Any]] = {state: {} for state in states}
    for at, to in dice.shuffled([(at, to) for at in states for to in states if at != to]):
        if dice.chance(0.45 if at < to else chance_of_a_back_edge):
            edges[at][to] = unit * dice.between(1, highest_cost) + epsilon * dice.between(0, 5)
    goals = states[-2:] if family == "several goals" else states[-1:]
    return Graph(edges, "0", tuple(goals))


def _maze(dice: Dice) -> Graph:
    """A grid to cross. Here, unlike elsewhere, many edges have the same action."""
    width, height = dice.pick(((3, 3), (2, 4), (4, 2)))
    grid = [(x, y) for x in range(width) for y in range(height)]
    wall = dice.pick(grid[1:-1])
    names = {cell: str(number) for number, cell in enumerate(grid) if cell != wall}
    costs = {cell: dice.pick((1, 1, 1, 3)) for cell in names}
    edges = {
        name: {
            names[to]: [costs[to], move]
            for move, (dx, dy) in MOVES.items()
            if (to := (x + dx, y + dy)) in names
        }
        for (x, y), name in names.items()
    }
    return Graph(edges, "0", (names[grid[-1]],))


def _long(steps: int, dice: Dice) -> Graph:
    edges = {str(at): {str(at + 1): dice.between(1, 9)} for at in range(steps)}
    return Graph(edges, "0", (str(steps),))


def _wide(successors: int, dice: Dice) -> Graph:
    """Only one of the start's successors leads on. It is the middle one, by position and by cost,
    so a frontier with too little room loses it or leaves others unexpanded."""
    middle = successors // 2
    costs = dice.shuffled([cost for cost in range(successors) if cost != middle])
    costs.insert(middle, middle)
    first = {f"child {at}": 1 + cost for at, cost in enumerate(costs)}
    edges = {"S": first, f"child {middle}": {"A": successors}, "A": {"G": 1}}
    return Graph(edges)
