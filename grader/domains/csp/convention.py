"""What the two conventions share. A case's visible part is a problem, as people write it:

domains             each variable's values, by its name
constraints         as `CSP` takes them; a crossword has the rows of a `grid` instead
pruned              values that are in `csp.domains`, but no longer in `domains`
x, y, assignment, arcs    the step's other arguments
watch               whether to take the notes that help to name a mistake
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from grader.contract.convention import Convention
from grader.core.case import Case
from grader.domains.csp.settings import StepSettings
from grader.domains.csp.watching import Watcher
from grader.domains.csp.worlds.csp import CSP
from grader.sandbox.child.world import Ask, World

Problem = dict[str, Any]
PRUNING_STEPS = ("enforce_node_consistency", "revise", "ac3")
HEURISTICS = ("select_variable", "order_values")
YES_OR_NO = ("assignment_complete", "consistent")


class Answer(NamedTuple):
    """`domains` are those after the call, and `notes` are the `Watcher`'s."""

    returned: Any
    domains: Mapping[str, frozenset[Any]]
    notes: list[Any]

    @property
    def flag(self) -> bool | None:
        """A step that answers yes or no is reported as [its truth, what it returned]."""
        match self.returned:
            case [bool(truth), _]:
                return truth
        return None


class Prepared(NamedTuple):
    """`names` has each variable's name, and `domains` gives them as they now are."""

    call: Callable[[], Any]
    names: Mapping[Any, str]
    domains: Callable[[], Any]


class StepConvention(Convention[StepSettings]):
    all_different = False
    # How a snippet reaches the domains, and writes a variable whose name it is given.
    domains_source = "domains"
    variable_source: Callable[[str], str] = staticmethod(repr)

    @abstractmethod
    def prepare(self, function: Any, world: World) -> Prepared: ...

    @abstractmethod
    def network(self, problem: Problem, *, distinct: bool = False) -> CSP:
        """By the variables' names. With `distinct`, neighbours may not have the same value."""

    def as_written(self, step: Callable[..., Any], *, distinct: bool = False) -> Any:
        """A step with the arguments of `reference.csp`, in the form that a student gives it."""
        return step

    def call(self, function: Any, world: World) -> Any:
        step, (call, names, domains) = self.settings.step, self.prepare(function, world)
        with Watcher(names, step if world.visible.get("watch") else "") as notes:
            returned = call()
        if step == "order_values":
            notes += domains().get(next(x for x in names if names[x] == world.visible["x"]), ())
            if isinstance(returned, Iterable) and not isinstance(returned, str):
                returned = list(islice(returned, 1000))
        elif step == "backtrack" and isinstance(returned, Mapping):
            returned = {names.get(x, x): value for x, value in returned.items()}
        elif step == "select_variable" and type(returned) in map(type, names):
            returned = names.get(returned, returned)
        elif step in (*PRUNING_STEPS, *YES_OR_NO):
            returned = [bool(returned), returned]
        after = domains() if step in PRUNING_STEPS else {}
        return returned, [[names[x], list(after[x] or ())] for x in names if x in after], notes

    def decode(self, raw: Any, case: Case) -> Answer:
        try:
            returned, domains, notes = raw
            return Answer(returned, {x: frozenset(each) for x, each in domains}, list(notes))
        except (TypeError, ValueError):
            return Answer(None, {}, [])

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]:
        """The child holds no solver, so the step's definition is fetched when it is first used."""

        def step(csp: Any, domains: Any, *arguments: Any, **named: Any) -> Any:
            definition = _defined(*ask("definition"))
            # A student's version may take more, such as the arcs to start from. Ours needs none.
            wanted = definition.__code__.co_varnames[2 : definition.__code__.co_argcount]
            given = dict(zip(wanted, arguments, strict=False))
            given |= {name: named[name] for name in wanted if name in named}
            answer, changed = definition(csp, domains, **given)
            domains.update(changed)
            return answer

        written: Callable[..., Any] = self.as_written(step)
        return written


@cache
def _defined(name: str, source: str) -> Any:
    exec(f"from __future__ import annotations\n{source}", namespace := dict[str, Any]())
    return namespace[name]


def set_source(values: Iterable[Any]) -> str:
    return "{" + ", ".join(map(repr, values)) + "}" if values else "set()"
