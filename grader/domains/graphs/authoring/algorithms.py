"""For guesses about any search for a path: which algorithm it is, and what it may answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader.contract.guessing import Entry, Keys, Stricter

ABOUT = {
    "a_star": "A* search",
    "greedy": "greedy best-first search",
    "uniform_cost": "uniform-cost search",
    "breadth_first": "breadth-first search",
    "depth_first": "depth-first search",
}
START = "start|source|^src|init|origin|^root|^s$|begin"
GOAL = "goal|target|^dest|^dst|^end|stop|final|finish|^t$"
HEURISTIC = "heur|^h$|^h_|_h$|^hn$|^hval|estimate|^sld"
NO_PATH = Stricter("problems with no path", {"no_path": None})
QUICK = {"random_cases": 1}

_MAY_GIVE_A_COST = r"return \(.*,|return \{|print\(.*(cost|dist|length|moves|steps|depth|level)"
# What a function's or a file's name says. Iterative deepening finds what breadth first does.
_NAMES = {
    r"a[-_ ]?star|\ba\*|^a_?algo": ["a_star"],
    "greedy|gbfs": ["greedy"],
    "best.?f": ["a_star", "greedy"],
    "ucs|uniform|dijk|branch.*bound": ["uniform_cost"],
    r"iddfs|\bids\b|_ids|deepening": ["breadth_first", "depth_first"],
    "bfs|breadth": ["breadth_first"],
    "dfs|depth|dls": ["depth_first"],
}


def rank_of(entry: Entry) -> int:
    return entry.rank("|".join(_NAMES))


def algorithms_of(entry: Entry, is_informed: bool) -> list[str]:
    """A search is held to its name, so that one with a bug is not taken for a weaker algorithm.
    Without a name it is held to the best path, unless its code has no sign of that."""
    for text in (entry.function, entry.title):
        for pattern, algorithms in _NAMES.items():
            if re.search(pattern, text, re.IGNORECASE):
                is_best_first = is_informed and algorithms == ["breadth_first"]
                return [*algorithms, "greedy"] if is_best_first else algorithms
    if is_informed:
        return ["a_star"] if entry.mentions(r"\bg\b|g_|\+ h") else ["a_star", "greedy"]
    if entry.mentions(r"heap|priority|\bmin\(|sort\("):
        return ["uniform_cost", "greedy"] if entry.is_about("greedy|best.?f") else ["uniform_cost"]
    has_a_queue = entry.mentions(r"popleft|pop\(0\)|queue")
    return ["breadth_first"] if has_a_queue else ["breadth_first", "depth_first"]


def answer_forms(
    entry: Entry, algorithm: str, *, on_a_board: bool = False
) -> Iterator[tuple[Keys, list[Stricter]]]:
    """A path and then, if the algorithm finds the best, its cost alone. On a board, a log of the
    states that were visited comes last."""
    is_optimal = algorithm not in ("depth_first", "greedy")
    at_the_goal = Stricter("a start that is the goal", {"start_is_goal": None})
    points = {"path": 10} | ({"cost": 10} if is_optimal else {})
    stricter = [Stricter("the start as the path's first state", {"with_start": None}), at_the_goal]
    if entry.mentions(_MAY_GIVE_A_COST):
        stricter.append(Stricter("the path's cost", {"returns": ["path", "cost"]}))
    loose = {"start_is_goal": False, "points": points}
    yield {"returns": ["path"], "with_start": False, **loose}, stricter
    if is_optimal:
        yield {"returns": ["cost"], **loose, "points": {"cost": 10}}, [at_the_goal]
    if on_a_board:
        yield {"returns": ["order"], **loose}, []
