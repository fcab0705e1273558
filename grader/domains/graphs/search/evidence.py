"""A failed search in words, and as conditions for a snippet."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from math import inf
from operator import eq

from grader.core.results import Finding
from grader.core.text import listing, number, plural, shown
from grader.domains.graphs.search.notation import states_of
from grader.domains.graphs.search.replay import Expansion
from grader.domains.graphs.search.review import Review

KEY_NAMES = {"breadth_first": "depth", "uniform_cost": "g", "a_star": "f", "greedy": "h"}
_MOST_LISTED = 12
_LONGEST_PATH_SHOWN = 300


def rounded(value: float) -> str:
    return number(round(value, 6))


def worth(review: Review, cost: float) -> str:
    """As in "a path that ..."."""
    if review.settings.counts_steps:
        return f"takes {plural(int(cost), 'step')}"
    return f"costs {rounded(cost)}"


def nearest_right_search(review: Review) -> Review:
    """Of the right searches, the one that agrees with the student's for longest."""
    trace, answer = max(
        review.expected.searches,
        key=lambda right: sum(takewhile(bool, map(eq, right[0], review.trace))),
    )
    return Review(review.expected, review.settings, answer, tuple(trace))


def named_steps(review: Review) -> list[int]:
    """The expansions that a finding can be about."""
    return [n for n in map(review.first_wrong, ("order", "expansions")) if n is not None]


def drawn_states(review: Review) -> list[str]:
    """An endless branch is drawn one state deep, or as far as a finding can speak of it."""
    graph, states = review.graph, states_of(review.graph)
    if not graph.endless:
        return states
    faults = [review.expansions[step] for step in named_steps(review)]
    named = [
        *review.route,
        *review.unexpanded[:1],
        *(s for e in faults for s in (e.state, e.rival)),
    ]
    deepest = max(int(state.partition("+")[2] or 1) for state in named if state)
    return [*states, *(f"{graph.endless}+{n + 1}" for n in range(min(deepest, _MOST_LISTED)))]


def objection(review: Review, expansion: Expansion) -> str:
    """Why this expansion is wrong, or "" if it is not."""
    state, key, rival = expansion.state, rounded(expansion.key), expansion.rival
    name = KEY_NAMES.get(review.settings.algorithm)
    if rival and name is None:
        return f"{state} is expanded while {rival}, which was met further down, is still waiting."
    if rival:
        lower = f"{name} = {rounded(expansion.rival_key)}"
        return f"{state} is expanded with {name} = {key} while {rival} is waiting with {lower}."
    if expansion.waste == "beyond":
        best = worth(review, review.expected.best)
        return f"{state} is expanded with {name} = {key}, though the best path only {best}."
    return f"{state} is expanded again, with no cheaper path to it." if expansion.waste else ""


def wrong_ending(review: Review) -> str:
    """What is wrong with the answer, or ""."""
    graph, end, best = review.graph, review.route[-1], review.expected.best
    left = review.unexpanded[0] if review.unexpanded else ""
    match review.fault("cost" if review.settings.is_optimal else "path"):
        case "stopped":
            return f"It was still going after {graph.most_expansions} expansions, and was stopped."
        case "guessed":
            return "It used a state or an action that the problem had not given it."
        case "missed":
            return "A goal can be reached."
        case "gave up":
            return f"{left} was never expanded, and might have led to a goal."
        case "form":
            return "That is not a list of actions."
        case "no path":
            return "No goal can be reached, so the answer is None."
        case "start":
            return f"The start, {graph.start}, is a goal already, so the answer is []."
        case "illegal":
            action = shown(review.answer[len(review.steps)], 40)
            return f"Item {len(review.steps) + 1}, {action}, is not an action in {end}."
        case "short":
            return f"That ends in {end}, which is not a goal."
        case "dearer":
            return f"That {worth(review, review.cost)}, and the best path {worth(review, best)}."
        case "unproven" if review.settings.counts_steps and not review.settings.early_goal_test:
            return f"{left} comes before the goal, and was never expanded."
        case "unproven":
            return f"{left} was never expanded, and might have led to a better path."
    return ""


def finding(function: str, review: Review, criterion: str, returned: str) -> Finding:
    fault = review.fault(criterion)
    problem = {
        "stopped": "does not stop on this graph",
        "missed": "found no path, but there is one",
        "gave up": "gave up before it had looked everywhere",
        "no path": "did not return `None`, though this graph has no path",
        "start": "did not see that the start is a goal",
        "form": "did not return a list of actions",
        "guessed": "did not find its path by searching",
        "dearer": "returned a path that is not the best",
        "unproven": "stopped before it could know that its path is the best",
        "out of turn": "expanded a state out of turn",
        "repeat": "expanded a state twice",
        "beyond": "expanded a state that could not matter",
        "": "treats a state that is met again in one way here, and in another elsewhere",
    }.get(fault, "returned a path that does not lead from the start to a goal")
    states = list(takewhile(drawn_states(review).__contains__, review.trace[:_MOST_LISTED]))
    states += [f"{more} more"] if (more := len(review.trace) - len(states)) else []
    evidence = [f"It expanded {listing(states) or 'nothing'}."]
    if fault != "stopped":
        evidence[0] = f"{evidence[0][:-1]}, and returned `{returned}`."
    step = review.first_wrong(criterion)
    if fault in ("out of turn", "repeat", "beyond") and step is not None:
        expansion = review.expansions[step]
        expansion = expansion if criterion == "order" else expansion._replace(rival="")
        evidence.append(f"At step {step + 1}, {objection(review, expansion)}")
    elif fault:
        evidence.append(wrong_ending(review))
        if path := nearest_right_search(review).answer:
            evidence.append(f"A right answer is `{shown(path, _LONGEST_PATH_SHOWN)}`.")
    if values := review.graph.values:
        given = listing([f"`{value}` for {state}" for state, value in values.items()])
        evidence.append(f"The states that it was given are {given}.")
    return Finding(f"{function} {problem}.", tuple(evidence))


def checks(review: Review, criterion: str) -> Sequence[str]:
    best, step = review.expected.best, review.first_wrong(criterion)
    match review.fault(criterion):
        case "unproven" | "gave up":
            return [f"{review.unexpanded[0]!r} in problem.expanded"]
        case "dearer" if review.settings.counts_steps:
            return [f"len(answer) == {best}"]
        case "dearer":
            return [f"round(sum(problem.walk(answer)), 6) == {rounded(best)}"]
        case "out of turn" | "repeat" | "beyond" if step is not None:
            wrong = review.trace[: step + 1]
            return [f"problem.expanded[:{step + 1}] != {wrong!r}  # the last of these is wrong"]
    if best in (0, inf):
        return ["answer is None" if best else "answer == []"]
    return ["problem.walk(answer)  # the actions lead from the start to a goal"]
