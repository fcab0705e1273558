"""Families of graphs. Some mistakes show on only one random graph in a hundred, so a family has
public patterns that are sure to show them, and hidden graphs that are wholly random."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil, inf
from string import ascii_uppercase
from typing import Any

from grader.core.dice import Dice
from grader.core.tasks import RANDOM_CASES
from grader.domains.graphs.authoring import graphs
from grader.domains.graphs.search.notation import states_of
from grader.domains.graphs.settings import SearchSettings
from grader.domains.graphs.worlds.graph import Graph
from reference.mazes import MOVES
from reference.mistakes.graph_search import Search

# "SA2" is an edge from S to A that costs 2, and "A=3" an estimate. G and H are goals. The order
# of the edges matters, so a pattern that starts with * is also tried with that order reversed.
# "SA2+1" costs a hair more than 2, in the families that have a hair in `_UNITS`.
_EVERY_SEARCH = {
    "cycles": ["*SA1 SB1 AC1 CS1 CA1 BD1 DB1 DD1 DE1 EF1 FG1"],
    "ties": ["*SA1 SB1 SC1 AB1 BA1 AD1 BD1 CE1 EF1 FJ1 JG1"],
    "dead ends": ["*SA1 SB2 SC1 AD1 CE1 BF1 BJ2 BK1 JG2 S=3 A=2 C=2 B=3 J=2 D=1 E=1 F=2 K=2"],
    "several goals": ["*SA1 SB2 AC1 CH1 BG4 HG1 S=2 A=2 B=3 C=1"],
    "start is a goal": ["GA1 AG1 AH1", "SG2 GS1"],
    "no path": ["SA1 SB1 AB1 BA1 AC2 CS1 GS1"],
}
_BY_ORDER = {
    "depth_first": {
        "cycles": ["*SA1 SB1 AC1 AS1 AD1 BG1"],
        "ties": ["*SA1 SB1 SC1 AC1 AD1 CA1 CE1 DF1 EJ1 BK1 KG1"],
        "dead ends": ["*SJ1 SA1 SB1 BC1 BA1 JG1"],
    },
    "breadth_first": {
        "ties": ["SA1 SB1 AG1 BG1"],
        "dear edge to the goal": ["*SA1 SB5 AC1 CD1 DG1 BG9"],
    },
}
_CLOSE_CALLS = [
    "SA1 SG3+1 AG2 A=2",
    "SA1+3 SB1+1 SC1+4 SD1 SE1+2 AG2 BG2+3 CG2 DG2+5 EG2+2 A=2 B=2 C=2 D=2 E=2",
]
_BY_COST = {
    "ties": ["SA1 SB1 AC1 AD1 BC1 BD1 CE1 EG1"],
    "large costs": _CLOSE_CALLS,
    "nearly equal costs": _CLOSE_CALLS,
    "cheaper path later": [
        "SA1 SB5 AB1 BG4 SC3 CG5 S=4 A=3 B=4 C=3",
        "SA2 SB3 AC2 BC3 CG5 S=6 A=4 B=4 C=4",
        "SA2 SB2 AC2 BG3 CD2 DG2 AE4 EG1 S=1 A=1",
    ],
    "dear edge to the goal": ["SG9 SA1 AB2 BG3 S=4 A=3 B=2", "SA3 AB3 BG3 SC4 CG4 S=2 A=2 C=1"],
    # The last two catch a key that is made whole, whichever way it rounds and breaks ties.
    "fractions": [
        "SA1 AB1 BC1 CD1 DG1 SG4",
        "SG3 SA1 AG1",
        "SA2 SB1 SC3 SD6 SE7 SF5 SJ4 BG9 J=3",
    ],
}
_INFORMED = {
    "misleading estimates": [
        "SA2 AB2 BC2 CG2 SD5 DG4 S=8 A=6 B=4 C=2 D=3",
        "SA1 SB4 AG6 BG4 SC1 CD1 DG9 S=6 A=6 B=1 C=9 D=8",
        "SA1 SB2 AG9 BG1 S=3 A=8 B=1",
        # Steps and costs agree here, which tells a g that is ignored from one that is miscounted.
        "SA1 AB1 BC1 CG1 SD1 DG1 D=1",
    ]
}
_REOPENING = {"reopening": ["SA1 SB3 AB1 BG5 A=6", "SA1 SB4 AC1 CB1 BD1 DG5 A=7 C=2"]}
_ENDLESS = {"no end": ["*SE1 SA2 AG2 S=3 A=2 E=2"]}
# B is met again by a cheaper path, and C, which is met between the two, by a dearer one.
_OF_OTHER_STATES = "SA2 SB6 SD1 DC2 AB1 AC4 BS1 BG1 CG9"
TUPLES, NUMBERS, LONG, WIDE = "tuples as states", "numbers as states", "long paths", "wide nodes"
OF_SCALE = (TUPLES, NUMBERS, LONG, WIDE, "large costs", "nearly equal costs")
LONGEST_PATH, MOST_SUCCESSORS = 105, 55
# A unit of cost, and a hair. Each is a sum of few powers of two, so that adding them is exact.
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
    tables: list[Mapping[str, Sequence[str]]] = [
        _EVERY_SEARCH,
        _BY_ORDER.get(settings.algorithm, _BY_COST),
        _INFORMED if settings.is_informed else {},
        {} if settings.consistent else _REOPENING,
        {"mazes": [], TUPLES: [_OF_OTHER_STATES], NUMBERS: [_OF_OTHER_STATES], LONG: [], WIDE: []},
        _ENDLESS if settings.is_optimal else {},
    ]
    names = (name for table in tables for name in table if settings.no_path or name != "no path")
    return {name: [each for table in tables for each in table.get(name, ())] for name in names}


def planted(family: str, settings: SearchSettings) -> Iterator[Graph]:
    unit, hair = _UNITS.get(family, (1, 0))
    for pattern in families(settings)[family]:
        written = re.findall(r"([A-Z])([A-Z])(\d)\+?(\d?)", pattern)
        edges = [(at, to, unit * int(c) + hair * int(hairs or 0)) for at, to, c, hairs in written]
        estimates = {state: unit * int(h) for state, h in re.findall(r"([A-Z])=(\d)", pattern)}
        goals = tuple(goal for goal in "GH" if goal in pattern)
        endless = "E" if pattern in _ENDLESS["no end"] else ""
        # Where costs set the order, that of the edges only breaks ties.
        for order in (edges, edges[::-1])[: 1 + (pattern[0] == "*" and settings.counts_steps)]:
            table = {at: {to: c for a, to, c in order if a == at} for at, _, _ in edges}
            yield Graph(table, edges[0][0], goals, estimates, endless)


def public_graphs(family: str, settings: SearchSettings, dice: Dice) -> list[Graph]:
    if family == LONG:
        return [_anonymous(_long(LONGEST_PATH, dice), settings, dice)]
    if family == WIDE:
        return [_anonymous(_wide(MOST_SUCCESSORS, dice), settings, dice)]
    if family == "mazes":
        return [_random(family, settings, dice)]
    return _patterns(family, settings, dice)


def hidden_graphs(family: str, settings: SearchSettings, dice: Dice) -> list[Graph]:
    if family in _ONLY_PATTERNS:
        return _patterns(family, settings, dice)
    if family in (LONG, WIDE):
        graph = (_long if family == LONG else _wide)(dice.between(6, 10), dice)
        return [_anonymous(graph, settings, dice)]
    sharing = len(families(settings).keys() - {*_ONLY_PATTERNS, LONG, WIDE})
    count = settings.random_cases or ceil(RANDOM_CASES / sharing)
    return [_random(family, settings, dice.split(number)) for number in range(count)]


def _patterns(family: str, settings: SearchSettings, dice: Dice) -> list[Graph]:
    patterns = enumerate(planted(family, settings))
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
    """The start is number 0, which `if state:` takes for no state."""
    numbers = {state: number for number, state in enumerate(states_of(graph))}
    if family == TUPLES:
        return graph._replace(values={state: as_tuple(n) for state, n in numbers.items()})
    return graph._replace(values=numbers) if family == NUMBERS else graph


def _anonymous(graph: Graph, settings: SearchSettings, dice: Dice) -> Graph:
    """A name says nothing about a state, and nor does the order of names."""
    states, names = states_of(graph), dict[str, None]()
    while len(names) < len(states):
        names[dice.pick(_NAMES)] = None
    graph = graphs.renamed(graph, dict(zip(states, names, strict=True)))
    return graphs.with_lawful_estimates(graph, settings)


def _random(family: str, settings: SearchSettings, dice: Dice) -> Graph:
    """Few graphs need a state reopened by chance, so they are sought."""
    seeks_reopening = not settings.consistent and family in _WITH_REOPENING
    while True:
        graph = _maze(dice) if family == "mazes" else _network(family, dice)
        if len(graph.edges["0"]) < 2:
            continue
        steps = graphs.costs_to_a_goal(graph, in_steps=True)["0"]
        if not (steps == inf if family == "no path" else 1 < steps < inf):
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
    unit, hair = _UNITS.get(family, (1, 0))
    dearest = 2 if family == "ties" or hair else 9
    edges: dict[str, dict[str, Any]] = {state: {} for state in states}
    for at, to in dice.shuffled([(at, to) for at in states for to in states if at != to]):
        if dice.chance(0.45 if at < to else 0.3 if family == "cycles" else 0.1):
            edges[at][to] = unit * dice.between(1, dearest) + hair * dice.between(0, 5)
    return Graph(edges, "0", tuple(states[-2 if family == "several goals" else -1 :]))


def _maze(dice: Dice) -> Graph:
    """From corner to corner. Here, unlike elsewhere, many edges have the same action."""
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
