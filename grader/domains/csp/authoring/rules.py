"""The rules of each step, for the handout."""

from __future__ import annotations

from collections.abc import Iterator

from grader.core.tasks import Task
from grader.domains.csp.authoring.problems import GROUPS
from grader.domains.csp.authoring.scale import MOST_VALUES
from grader.domains.csp.settings import StepSettings

RULES = {
    ("enforce_node_consistency", "domains"): "Leave in each domain just the words of the right "
    "length.",
    ("revise", "domains"): "**Domains.** Remove from the domain of `x` just the values that no "
    "value of `y` supports, and change no other. `x` and `y` need not be neighbours.",
    ("revise", "flag"): "**Flag.** Return whether a value was removed.",
    ("ac3", "domains"): "**Domains.** Remove values until every arc is consistent, and no more. "
    "Any order of arcs gives the same result.",
    ("ac3", "flag"): "**Flag.** Return `False` if a domain becomes empty, and otherwise `True`.",
    ("assignment_complete", "answer"): "Return whether every variable has a word, whichever it is.",
    ("consistent", "answer"): "Return whether the words have the right lengths, all differ, and "
    "agree where they cross. The assignment may be partial, or empty.",
    ("select_variable", "answer"): "Return an unassigned variable with the fewest values left, and "
    "among those the highest degree. Any that is still tied will do.",
    ("order_values", "answer"): "Return the variable's whole domain as a list, starting with the "
    "value that rules out the fewest values of unassigned neighbours. Ties may be in any order.",
    ("backtrack", "answer"): "Return any complete assignment that keeps every constraint, or "
    "`None` if there is none.",
    ("backtrack", "effort"): f"**Effort.** Solve problems of {3 * GROUPS} variables on which plain "
    "backtracking needs over a hundred times the time limit. Forward checking is enough, in any "
    "order of variables and values. So is running `ac3` after each assignment.",
}
_BY_SIZE = "Return an unassigned variable with the fewest values left. Any that is tied will do."
_SAME_WORD = "You may also treat the same word in two places that cross as a conflict, or not, but "
_CROSSWORD = {
    "revise": _SAME_WORD + "do the same on every case.",
    "ac3": "Start from `arcs` if it is given, even if it is empty. " + _SAME_WORD + "do the same "
    "on every case.",
    "order_values": _SAME_WORD + "do the same on every case.",
    "select_variable": "Degree may count all neighbours, or only the unassigned ones, but do the "
    "same on every case.",
    "backtrack": "Keep the words that are assigned already, and use no word twice. The domains are "
    "node and arc consistent, as `solve` leaves them. Inference is allowed, but not needed.",
}


def rules_of(task: Task[StepSettings], *, crossword: bool) -> Iterator[str]:
    step = task.settings.step
    yield "No domain is empty at the start, and no call may affect the next."
    if not crossword:
        yield "Variables are strings. Values are all strings or all whole numbers, and may be 0."
    yield (
        f"A problem can have {3 * GROUPS} variables, and a domain {MOST_VALUES:,} values. A "
        "variable can have many neighbours, or none."
    )
    by_size_alone = task.settings.tie_break == "any"
    yield from (_BY_SIZE if by_size_alone else RULES[step, name] for name in task.points)
    if step in ("revise", "ac3"):
        yield "Once a domain is empty, only the flag counts. It is read as `if` would read it."
    if step in ("select_variable", "order_values") and not crossword:
        yield (
            "No value of an unassigned variable conflicts with the assignment. An assigned "
            "variable's domain may still hold other values than its own."
        )
    if by_size_alone:
        return
    if crossword and step in _CROSSWORD:
        yield _CROSSWORD[step]
    elif step == "select_variable":
        yield "A variable's degree is the number of its unassigned neighbours."
