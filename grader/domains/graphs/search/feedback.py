"""A search in words, and as a picture with a step for each expansion."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from grader.core.case import Run
from grader.core.recording import Stop
from grader.core.results import Finding, Picture
from grader.core.text import listing, number, plural, shown
from grader.domains.graphs.notation import states_of
from grader.domains.graphs.search.review import Expansion, Replay, Review

_KEY_NAMES = {"breadth_first": "depth", "uniform_cost": "g", "a_star": "f", "greedy": "h"}
_NO_WAY_TO_A_GOAL = "returned a path that does not lead from the start to a goal"
_PROBLEMS = {
    "stopped": "does not stop on this graph",
    "missed": "found no path, but there is one",
    "gave up": "gave up before it had looked everywhere",
    "no path": "did not return `None`, though this graph has no path",
    "start": "did not see that the start is a goal",
    "form": "did not return a list of actions",
    "illegal": _NO_WAY_TO_A_GOAL,
    "short": _NO_WAY_TO_A_GOAL,
    "guessed": "did not find its path by searching",
    "costlier": "returned a path that is not the best",
    "unproven": "stopped before it could know that its path is the best",
    "out of turn": "expanded a state out of turn",
    "repeat": "expanded a state twice",
    "beyond": "expanded a state that could not matter",
    # The search is right by itself, but another case needs the other form of depth first.
    "": "treats a state that is met again in one way here, and in another elsewhere",
}
_MOST_LISTED = 12
_LONGEST_PATH_SHOWN = 300
# A search that goes round and round is cut this many steps after the faults that are named.
_STEPS_PAST_A_FAULT = 6


def rounded(value: float) -> str:
    return number(round(value, 6))


def finding(function: str, review: Review, criterion: str, returned: str) -> Finding:
    """`returned` is the answer as Python prints it."""
    fault = review.fault(criterion)
    states = list(takewhile(_drawn_states(review).__contains__, review.trace[:_MOST_LISTED]))
    if more := len(review.trace) - len(states):
        states.append(f"{more} more")
    ending = f", and {'returned' if review.settings.lists_actions else 'gave'} `{returned}`"
    if fault == "stopped" or "order" in review.settings.returns:
        ending = ""
    evidence = [f"It expanded {listing(states) or 'nothing'}{ending}."]
    if fault in ("out of turn", "repeat", "beyond"):
        step, told = review.first_wrong_steps[criterion], review.expansions_as_told
        if fault == "repeat":
            step = next(at for at, each in enumerate(told) if each.waste)
        explain = _why_out_of_turn if criterion == "order" else _why_wasted
        evidence.append(f"At step {step + 1}, {explain(review, told[step])}")
    elif fault:
        evidence.append(_why_the_answer_is_wrong(review))
        if path := review.nearest_right_search.shown_answer:
            evidence.append(f"A right answer is `{shown(path, _LONGEST_PATH_SHOWN)}`.")
    if values := review.graph.values:
        given = listing([f"`{value}` for {state}" for state, value in values.items()])
        evidence.append(f"The states that it was given are {given}.")
    return Finding(f"`{function}` {_PROBLEMS[fault]}.", tuple(evidence))


def _why_out_of_turn(review: Review, expansion: Expansion) -> str:
    state, rival = expansion.state, expansion.rival
    if review.settings.algorithm == "depth_first":
        return f"{state} is expanded before {rival}, which was met further down."
    key, lower = _key(review, expansion.key), _key(review, expansion.rival_key)
    return f"{state}, with {key}, is expanded before {rival}, which has been met and has {lower}."


def _why_wasted(review: Review, expansion: Expansion) -> str:
    if expansion.waste == "repeat":
        return f"{expansion.state} is expanded again, with no cheaper path to it."
    key, best = _key(review, expansion.key), _costs(review, review.expected.best)
    return f"{expansion.state} is expanded with {key}, though the best path only {best}."


def _why_the_answer_is_wrong(review: Review) -> str:
    """Empty if it is right."""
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
        case "costlier":
            return f"That {_costs(review, review.cost)}, and the best path {_costs(review, best)}."
        case "unproven" if review.settings.counts_steps and not review.settings.early_goal_test:
            return f"{left} comes before the goal, and was never expanded."
        case "unproven":
            return f"{left} was never expanded, and might have led to a better path."
    return ""


def _key(review: Review, key: float) -> str:
    return f"{_KEY_NAMES[review.settings.algorithm]} = {rounded(key)}"


def _costs(review: Review, cost: float) -> str:
    """Words that follow "the path"."""
    if review.settings.counts_steps:
        return f"takes {plural(int(cost), 'step')}"
    return f"costs {rounded(cost)}"


def picture(review: Review, searches: Sequence[dict[str, Any]]) -> Picture:
    """The graph, with some searches of it from `step_by_step`."""
    graph, states = review.graph, _drawn_states(review)
    edges = [
        [s, to, rounded(cost)] for s in states for _, to, cost in graph.steps(s) if to in states
    ]
    estimates = {state: rounded(graph.estimate(state)) for state in states}
    data = {
        "states": states,
        "goals": list(graph.goals),
        "edges": edges,
        "estimates": estimates if review.settings.is_informed else {},
        "endless": states[-1] if graph.endless else "",
        "searches": list(searches),
    }
    return Picture("graph", data)


def _drawn_states(review: Review) -> list[str]:
    """An endless branch is drawn one state deep, or as far as a finding can speak of it."""
    graph, states = review.graph, states_of(review.graph)
    if not graph.endless:
        return states
    named = [*review.route, *review.unexpanded[:1]]
    for step in review.first_wrong_steps.values():
        named += [review.expansions[step].state, review.expansions[step].rival]
    deepest = max(int(state.partition("+")[2] or 1) for state in named if state)
    return [*states, *(f"{graph.endless}+{n + 1}" for n in range(min(deepest, _MOST_LISTED)))]


def step_by_step(title: str, review: Review, returned: str) -> dict[str, Any]:
    """A right search, with its frontier. `returned` is the answer as Python prints it."""
    replay, steps = Replay(review.expected, review.settings, review.form), []
    for expansion in replay.follow(review.trace, review.route):
        waiting = [[other, _label(review, replay, other)] for other in replay.frontier()]
        steps.append(_step(expansion.state, _expand(expansion), waiting=waiting))
    steps.append(_last_step(review, returned))
    route = [] if review.path_fault else review.route
    return {"title": title, "steps": steps, "route": route, "expanded": review.trace}


def students_steps(review: Review, returned: str | None, why_wrong: str = "") -> dict[str, Any]:
    """It has no frontier, as only their variables can show theirs. `returned` is None if it did not
    return, and `why_wrong` is for a fault that a list of actions cannot have."""
    expansions, steps = _expansions_shown(review), []
    for expansion in expansions:
        if expansion.rival or expansion.waste:
            explain = _why_out_of_turn if expansion.rival else _why_wasted
            steps.append(_step(expansion.state, explain(review, expansion), wrong=True))
        else:
            steps.append(_step(expansion.state, _expand(expansion)))
    if left_out := len(review.expansions) - len(steps):
        steps.append(_step("", f"Further expansions, not shown: {left_out}."))
    why_wrong = why_wrong or _why_the_answer_is_wrong(review)
    if returned is None:
        steps.append(_step("", "The search ends here without an answer.", wrong=True))
    elif review.path_fault == "stopped":
        steps.append(_step("", why_wrong, wrong=True))
    else:
        steps.append(_last_step(review, returned, why_wrong))
    route = review.route if returned and not review.path_fault else []
    expanded = [each.state for each in expansions]
    return {"title": "Your search", "steps": steps, "route": route, "expanded": expanded}


def _expansions_shown(review: Review) -> list[Expansion]:
    wrong = review.first_wrong_steps.values()
    return review.expansions_as_told[: max(wrong) + _STEPS_PAST_A_FAULT if wrong else None]


def _expand(expansion: Expansion) -> str:
    return f"Expand {expansion.state}{' again' if expansion.again else ''}."


def stops(review: Review, run: Run) -> list[Stop]:
    """The line of each of `students_steps`. None for a search that asked nothing."""
    expansions, found = _expansions_shown(review), []
    # Asking twice running is one expansion.
    asked = [at for at, state in enumerate(run.trace) if run.trace[at - 1 : at] != (state,)]
    for step, (expansion, at) in enumerate(zip(expansions, asked, strict=False), 1):
        if (moment := run.recording.question(at)) and run.trace[at] == expansion.state:
            is_wrong = bool(expansion.rival or expansion.waste)
            found.append(Stop(moment, _did(expansion), is_wrong, step))
    if not found or (ending := run.recording.ending) is None or review.path_fault == "stopped":
        return found
    is_wrong = bool(_why_the_answer_is_wrong(review)) or not any(stop.wrong for stop in found)
    steps = len(expansions) + 1 + (len(expansions) < len(review.expansions))
    return run.recording.in_order([*found, Stop(ending, Stop.at(ending).did, is_wrong, steps)])


def _did(expansion: Expansion) -> str:
    did = f"expanded {expansion.state}{' again' if expansion.again else ''}"
    if expansion.rival:
        return f"{did}, though {expansion.rival} had to come first"
    why = {"repeat": ", with no cheaper path to it", "beyond": ", which could not matter"}
    return did + why.get(expansion.waste, "")


def _last_step(review: Review, returned: str, why_wrong: str = "") -> dict[str, Any]:
    goal = review.route[-1] if review.answer and not review.path_fault else ""
    if why_wrong:
        return _step(goal, f"Return {returned}. {why_wrong}", wrong=True)
    cost = f" That {_costs(review, review.cost)}." if review.steps else ""
    return _step(goal, f"Return {returned}.{cost}")


def _step(state: str, text: str, *, wrong: bool = False, waiting: Any = None) -> dict[str, Any]:
    return {"state": state, "text": text, "wrong": wrong, "waiting": waiting}


def _label(review: Review, replay: Replay, state: str) -> str:
    """What decides this waiting state's turn."""
    g, h = replay.g[state], review.graph.estimate(state)
    return {
        "depth_first": f"met at step {replay.waiting.get(state)}",
        "breadth_first": f"depth {rounded(g)}",
        "uniform_cost": f"g {rounded(g)}",
        "greedy": f"h {rounded(h)}",
        "a_star": f"g {rounded(g)} + h {rounded(h)} = f {rounded(g + h)}",
    }[review.settings.algorithm]
