"""One loop for every search, and for every interface."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import Any

TASK: dict[str, Any] = {}


def steps(problem: Any, state: Any) -> Iterator[Any]:
    if TASK["interface"] == "aima":
        for action in problem.actions(state):
            after = problem.result(state, action)
            yield action, after, problem.path_cost(0, state, action, after)
    elif TASK["interface"] == "berkeley":
        yield from ((action, to, cost) for to, action, cost in problem.getSuccessors(state))
    else:
        yield from problem.successors(state)


def right(problem: Any, heuristic: Any = lambda state: 0) -> Any:
    algorithm, arrivals = TASK["algorithm"], count(1)
    if TASK["interface"] == "berkeley":
        start, is_goal = problem.getStartState(), problem.isGoalState
    else:
        start = problem.initial if TASK["interface"] == "aima" else problem.start
        is_goal = problem.is_goal
    frontier: list[Any] = [(0, 0, 0, start, [])]
    closed: dict[Any, float] = {}
    met = {start}
    while frontier:
        _, _, g, state, path = heapq.heappop(frontier)
        if is_goal(state):
            return path
        if state in closed and (TASK["consistent"] or closed[state] <= g):
            continue
        closed[state] = g
        for action, after, cost in steps(problem, state):
            if TASK["met_again"] != "stays" or after not in met:
                met.add(after)
                arrival, h = next(arrivals), heuristic(after)
                keys = {"depth_first": -arrival, "breadth_first": arrival, "greedy": h}
                key = keys.get(algorithm, g + cost + h)
                heapq.heappush(frontier, (key, arrival, g + cost, after, [*path, action]))
    return None
