"""The handout's rules, and its promises, which drawn, shrunk and written cases all keep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictInt, StrictStr, ValidationError

from grader.core.tasks import Task
from grader.domains.csp.authoring.problems import GROUPS, MOST_VALUES
from grader.domains.csp.convention import ARGUMENTS, Problem, StepConvention, slots
from grader.domains.csp.settings import ColouringSettings, StepSettings
from grader.domains.csp.worlds.csp import CSP
from reference import csp as reference

_Value = StrictInt | StrictStr
_Name = Annotated[StrictStr, Field(min_length=1)]
_Relation = Literal["==", "!=", "<", "<=", ">", ">="] | list[tuple[_Value, _Value]]


class _Written(BaseModel, extra="forbid"):
    domains: dict[_Name, list[_Value]] = {}
    pruned: dict[_Name, list[_Value]] = {}
    constraints: list[tuple[_Name, _Relation, _Name]] = []
    grid: list[StrictStr] = []
    words: list[StrictStr] = []
    assignment: dict[_Name, _Value] = {}
    arcs: list[tuple[_Name, _Name]] = []
    x: _Name = ""
    y: _Name = ""


def arguments_about(step: str, x: str, y: str) -> Problem:
    """The arguments that the step takes, with nothing assigned."""
    given: Problem = {"assignment": {}, "x": x, "y": y}
    return {key: value for key, value in given.items() if key in ARGUMENTS[step]}


def read_problem(written: Mapping[str, Any], step: str, *, crossword: bool) -> Problem:
    try:
        given = _Written.model_validate(written).model_dump(mode="json", exclude_unset=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(
            f"`{first['loc'][0]}` is not as docs/kinds.md says: {first['msg']}"
        ) from None
    arguments = set(ARGUMENTS[step])
    allowed = {"domains", *arguments}
    if crossword:
        allowed |= {"grid", "words", {"ac3": "arcs", "backtrack": "assignment"}.get(step, "grid")}
    else:
        allowed |= {"constraints", "domains" if step == "backtrack" else "pruned"}
    for key in sorted(given.keys() - allowed):
        raise ValueError(f"this task takes no `{key}`; remove it")
    for key in sorted({"grid" if crossword else "domains", *arguments} - {"assignment"}):
        if not given.get(key):
            raise ValueError(f"add `{key}`")
    if "assignment" in allowed:
        given.setdefault("assignment", {})
    if crossword:
        _fill_domains(given, step)
    else:
        given.setdefault("constraints", [])
    named = [given[key] for key in "xy" if key in given]
    named += [
        x
        for each in (*given.get("constraints", ()), *given.get("arcs", ()))
        for x in (each[0], each[-1])
    ]
    for x in (*named, *given.get("assignment", ()), *given.get("pruned", ())):
        if x not in given["domains"]:
            raise ValueError(f"`{x}` is not a variable; use one of {', '.join(given['domains'])}")
    values = [
        a for key in ("domains", "pruned") for each in given.get(key, {}).values() for a in each
    ]
    if len(set(map(type, values))) > 1:
        raise ValueError("use only whole numbers as values, or only strings")
    return given | {"domains": {x: sorted(set(each)) for x, each in given["domains"].items()}}


def _fill_domains(problem: Problem, step: str) -> None:
    """A variable with no domain gets the `words`, as it would at that step."""
    variables, domains = slots(*problem["grid"]), problem.get("domains", {})
    if not variables or domains.keys() - variables.keys():
        raise ValueError(f"the variables of this `grid` are {', '.join(variables) or 'none'}")
    assigned = problem.get("assignment", {}).values()
    words = [*problem.pop("words", ()), *assigned]
    if any(type(w) is not str for each in (words, *domains.values()) for w in each):
        raise ValueError("write each word as a string")
    any_length = step in ("enforce_node_consistency", "assignment_complete", "consistent")
    problem["domains"] = {
        name: [
            w.upper()
            for w in domains.get(name, [w for w in words if any_length or len(w) == x.length])
        ]
        for name, x in variables.items()
    }
    if assigned:
        problem["assignment"] = {x: word.upper() for x, word in problem["assignment"].items()}


def broken_promises(convention: StepConvention, problem: Problem) -> Iterator[str]:
    step, domains = convention.settings.step, problem["domains"]
    assignment, crossword = problem.get("assignment", {}), convention.all_different
    csp = convention.network(problem)
    if not all(domains.values()) or any(a not in domains[x] for x, a in assignment.items()):
        yield "give every domain a value, and an assigned variable's domain its own"
        return
    if step == "forward_check":
        yield from _just_assigned(csp, problem)
        return
    if problem.get("x") in (*assignment, problem.get("y", "")):
        yield "`x` must be unassigned, and another variable than `y`"
    if step == "enforce_node_consistency":
        if len(set(map(tuple, domains.values()))) > 1:
            yield "every domain starts with all the words; give `words`, and no `domains`"
    elif step == "consistent":
        try:
            [csp.allows(x, a, y, b) for (x, a), (y, b) in combinations(assignment.items(), 2)]
        except IndexError:
            yield "a word that is too short must still reach each word that it crosses"
    elif step != "assignment_complete":
        if any(not csp.domains[x].issuperset(values) for x, values in domains.items()):
            yield "by this step, every word of a domain has the variable's length"
            return
        if len(assignment) == len(domains):
            yield "leave a variable unassigned"
        if not all(_fits(csp, assignment, x, a, crossword) for x, a in assignment.items()):
            yield "the assignment breaks a constraint"
        if not crossword and agreeing(csp, problem, crossword) != domains:
            yield "the domains must agree with the assignment; remove the values that conflict"
    if crossword and step in ("revise", "ac3"):
        yield from _open_results(convention, problem)


def _just_assigned(csp: CSP, problem: Problem) -> Iterator[str]:
    assignment, domains, x = problem["assignment"], problem["domains"], problem["x"]
    earlier = problem | {"assignment": {y: a for y, a in assignment.items() if y != x}}
    if x not in assignment:
        yield "`x` is the variable that has just been assigned; add it to `assignment`"
    elif any(domains[y] != [a] for y, a in assignment.items()):
        yield "an assigned variable's domain holds just its value"
    elif not all(_fits(csp, assignment, y, a, False) for y, a in assignment.items()):
        yield "the assignment breaks a constraint"
    elif agreeing(csp, earlier, False) != domains:
        yield "the domains must agree with the earlier assignments; remove the values that conflict"


def agreeing(csp: CSP, problem: Problem, distinct: bool) -> dict[str, list[Any]]:
    """The domains, less the values of unassigned variables that conflict with the assignment."""
    assignment = problem.get("assignment", {})
    return {
        x: [a for a in values if x in assignment or _fits(csp, assignment, x, a, distinct)]
        for x, values in problem["domains"].items()
    }


def _fits(csp: CSP, assignment: Mapping[str, Any], x: str, a: Any, distinct: bool) -> bool:
    others = ((y, b) for y, b in assignment.items() if y != x)
    return all(csp.allows(x, a, y, b) and not (distinct and a == b) for y, b in others)


def _open_results(convention: StepConvention, problem: Problem) -> Iterator[str]:
    """Where right code could differ in more ways than the two readings."""
    for distinct in (False, True):
        csp = convention.network(problem, distinct=distinct)
        domains = {x: set(values) for x, values in problem["domains"].items()}
        if "arcs" in problem:
            given = set(map(tuple, problem["arcs"]))
            due = {a for a in reference.arcs_of(csp) if reference.revise(csp, dict(domains), *a)}
            if any(x == y for x, y in given) or (due & given and due - given):
                yield "list every arc that is inconsistent, or none of them, and none from x to x"
        if "x" not in problem and not reference.ac3(csp, domains, problem.get("arcs")):
            continue
        if any(
            min(len(first), len(second)) == 1 and first & second
            for first, second in combinations(domains.values(), 2)
        ):
            yield "a variable's only word is in another domain too, and may or may not be removed"


RULES = {
    ("enforce_node_consistency", "domains"): "Leave in each domain just the words of the right "
    "length.",
    ("revise", "domains"): "**Domains.** Remove from the domain of `x` just the values that no "
    "value of `y` supports, and change no other. `x` and `y` need not be neighbours.",
    ("revise", "flag"): "**Flag.** Return whether a value was removed.",
    ("ac3", "domains"): "**Domains.** Remove values until every arc is consistent, and no more. "
    "Any order of arcs gives the same result.",
    ("ac3", "flag"): "**Flag.** Return `False` if a domain becomes empty, and otherwise `True`.",
    ("forward_check", "domains"): "**Domains.** `x` has just been assigned. Remove from the domain "
    "of each unassigned neighbour just the values that conflict with it, and go no further. An "
    "assigned variable's domain holds only its value.",
    ("forward_check", "flag"): "**Flag.** Return `False` or `None` if a domain becomes empty, and "
    "otherwise `True` or a record of what you removed.",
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
    if not (crossword or isinstance(task.settings, ColouringSettings)):
        yield "Variables are strings. Values are all strings or all whole numbers, and may be 0."
    if not isinstance(task.settings, ColouringSettings):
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
