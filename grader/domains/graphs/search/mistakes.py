"""The named mistakes in a search. The first few show in the form of the wrong paths, in whatever
order the graph was searched. The rest are named by their models."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from grader.contract.judge import Mistake
from grader.domains.graphs.search.judge import SearchAssessment
from grader.domains.graphs.search.review import Review


def _every_wrong_path(has_form: Callable[[Review], bool], runs: Sequence[SearchAssessment]) -> bool:
    """Whether there are several wrong paths, and all of them have this form."""
    reviews = (each.review for each in runs if each.run.returned)
    wrong = [each for each in reviews if each.path_fault not in ("", "no path", "start")]
    return len(wrong) > 1 and all(
        isinstance(each.answer, list) and has_form(each) for each in wrong
    )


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
    edges = _edges_seen(review)
    return len(review.answer) == len(review.trace) and all(
        any(action == taken and to in (end, *review.graph.goals) for action, to in edges)
        for taken, end in zip(review.answer, ends, strict=False)
    )


def _lists_each_meeting(review: Review) -> bool:
    """The path has an action for every state that was met, even one that was never expanded."""
    edges = _edges_seen(review)
    ends = {to for action, to in edges if action in review.answer} | {review.graph.start}
    were_seen = all(any(action == taken for action, _ in edges) for taken in review.answer)
    return were_seen and ends >= {to for _, to in edges}


def _edges_seen(review: Review) -> list[tuple[str, str]]:
    """The action and the next state of each edge out of an expanded state."""
    states = (each.state for each in review.expansions)
    return [(action, to) for state in states for action, to, _ in review.graph.steps(state)]


MISTAKES = (
    Mistake(
        "path-reversed",
        "The path is backwards",
        "Your path has the right steps, but it runs from the goal to the start.",
        "In which order do you meet the steps when you follow parents from the goal?",
        partial(_every_wrong_path, _is_reversed),
    ),
    Mistake(
        "states-for-actions",
        "States are returned, not actions",
        "Your answer lists the states along the path, where it should list the actions.",
        "A successor has three parts. Which one do you add to the path?",
        partial(_every_wrong_path, _lists_states),
    ),
    Mistake(
        "path-keeps-dead-ends",
        "The path keeps steps that led nowhere",
        "Your answer has an action for every state that the search visited, in that order.",
        "When the search leaves a branch for another, what happens to that branch's actions?",
        partial(_every_wrong_path, _lists_each_visit),
    ),
    Mistake(
        "one-path-for-all",
        "Every node shares one path",
        "Your answer has an action for every state that the search met, on or off the path.",
        "Does each child get a new list, or does it change the list that its siblings hold too?",
        partial(_every_wrong_path, _lists_each_meeting),
    ),
    Mistake(
        "no-closed-set",
        "Nothing remembers what has been expanded",
        "Your search expands a state every time that a path leads to it, even round a cycle.",
        "What do you record about a state, and would two paths to it leave the same record?",
    ),
    Mistake(
        "only-own-path-remembered",
        "Only the current path is remembered",
        "Your search avoids the states on the path that it is following. A state that another "
        "path has reached is expanded all over again.",
        "Does each path have its own record of where it has been, or do they all share one?",
    ),
    Mistake(
        "not-checked-when-taken",
        "A state that waits twice is expanded twice",
        "You keep expanded states from joining the frontier. But a state can join it twice "
        "before its turn comes, and then both copies are expanded.",
        "When you take a state from the frontier, could it have been expanded in the meantime?",
    ),
    Mistake(
        "start-not-marked",
        "The start is never marked as seen",
        "Your search expands the start a second time when an edge leads back to it.",
        "States are marked as they join the frontier. How does the start get there?",
    ),
    Mistake(
        "start-never-tested",
        "The start is never tested",
        "Your search tests each successor for being a goal, but not the state that it starts in.",
        "What should be returned when no move is needed?",
    ),
    Mistake(
        "empty-for-no-path",
        "No path is reported as an empty path",
        "`[]` says that the start is a goal, and you also return it when no goal can be reached.",
        "What does the handout ask for once the frontier is empty?",
    ),
    Mistake(
        "queue-for-stack",
        "The search is breadth first",
        "Your search takes the state that has waited longest, where it should take the newest.",
        "At which end of the frontier do you add, and from which end do you take?",
    ),
    Mistake(
        "stack-for-queue",
        "The search is depth first",
        "Your search takes the newest state, where it should take the one that has waited longest.",
        "At which end of the frontier do you add, and from which end do you take?",
    ),
    Mistake(
        "cost-for-steps",
        "Costs decide the order",
        "Your search takes the cheapest path first, which makes it uniform-cost search.",
        "Breadth first finds the fewest steps. Should it look at costs at all?",
    ),
    Mistake(
        "goal-test-on-meeting",
        "The search stops when it first meets a goal",
        "Your search returns as soon as a goal is among the successors, while other states that "
        "come before that goal are still waiting.",
        "At which moment is the path to a state known to be the best one?",
    ),
    Mistake(
        "cheaper-path-ignored",
        "A cheaper path to a waiting state is ignored",
        "Your search keeps the first path that it finds to each state, whatever comes later.",
        "When a successor has been met before, what do you compare before you drop it?",
    ),
    Mistake(
        "dearer-path-replaces",
        "A costlier path replaces a cheaper one",
        "Your search keeps the latest path that it finds to a waiting state, even a worse one.",
        "Under what condition do you overwrite a state's parent or its cost?",
    ),
    Mistake(
        "last-edge-only",
        "Only the last edge's cost counts",
        "Your search ranks a path by its last step, and forgets what the others cost.",
        "The cost that comes with a successor is for one step. What must be added to it?",
    ),
    Mistake(
        "steps-for-cost",
        "Steps are counted, not costs",
        "Your search ranks a path by how many steps it has.",
        "Where does the cost that comes with each successor enter your priority?",
    ),
    Mistake(
        "h-ignored",
        "The heuristic is ignored",
        "Your search orders states by their cost so far alone, as uniform-cost search does.",
        "Where does the heuristic that you were passed enter your priority?",
    ),
    Mistake(
        "g-ignored",
        "The cost so far is ignored",
        "Your search orders states by the heuristic alone, which makes it greedy.",
        "A*'s priority has two parts. Which one is missing?",
    ),
    Mistake(
        "g-included",
        "The cost so far is counted",
        "Your search orders states by cost plus heuristic, which makes it A*.",
        "What alone does a greedy search look at?",
    ),
    Mistake(
        "h-added-into-g",
        "Estimates pile up along the path",
        "A child's cost is built on its parent's priority, so it holds every earlier estimate.",
        "Keep the cost so far apart from the priority. Which of them does a child inherit?",
    ),
    Mistake(
        "parents-h",
        "A child gets its parent's estimate",
        "Your priority for a successor uses the heuristic of the state that was expanded.",
        "Which state do you pass to the heuristic?",
    ),
    Mistake(
        "max-of-g-and-h",
        "The larger of cost and estimate decides",
        "Your search orders states by the cost so far or by the estimate, whichever is larger.",
        "A path through a state has a part behind it and a part ahead. What does the whole cost?",
    ),
    Mistake(
        "h-subtracted",
        "The estimate counts the wrong way",
        "Your search takes the estimate away from the cost so far, and so prefers distant states.",
        "Should a larger estimate bring a state's turn sooner, or later?",
    ),
    Mistake(
        "h-weighted",
        "The heuristic counts for too much",
        "Your search acts as if each estimate were multiplied, or added more than once.",
        "Work out one child's priority by hand. How many times is its estimate in it?",
    ),
    Mistake(
        "g-compared-with-f",
        "A cost is compared with a priority",
        "When a state is met again, one side of your comparison has the estimate in it and the "
        "other does not.",
        "What do you store for a waiting state, and what do you compare that with?",
    ),
    Mistake(
        "never-reopens",
        "An expanded state is never reopened",
        "Your search drops a cheaper path to a state that it has expanded already.",
        "This heuristic is not consistent. Is the first path taken to a state still the best?",
    ),
    Mistake(
        "does-not-stop-at-goal",
        "The search goes on past the goal",
        "Your search works through the whole graph, and only then looks for the goal.",
        "Once a goal is taken from the frontier, can anything that is still waiting beat it?",
    ),
)


def _is_always_reversed(runs: Sequence[Any]) -> bool:
    faults = [each.verdict.marks[each.failed[0]].reason for each in runs if each.failed]
    return set(faults) == {"reversed"}


# Mistakes that only a list of actions can have.
OF_ACTIONS = ("states-for-actions", "path-keeps-dead-ends", "one-path-for-all", "empty-for-no-path")
# For an answer that lists states.
STATED_MISTAKES = (
    MISTAKES[0]._replace(is_shown_by=_is_always_reversed),
    *(mistake for mistake in MISTAKES[1:] if mistake.name not in OF_ACTIONS),
)
