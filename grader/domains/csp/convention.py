"""How each step of a solver is called: as a plain function, or as a method of CS50's crossword.

A case's visible part is a problem, as people write it:

domains             each variable's values, by its name
constraints         as `CSP` takes them; a crossword has the rows of a `grid` instead
pruned              values that are in `csp.domains`, but no longer in `domains`
x, y, assignment, arcs    the step's other arguments
watch               whether it is a diagnostic case, which may be traced to name a mistake
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from functools import cache, lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

from grader.contract.convention import Convention, Facts, Source
from grader.core.case import Case
from grader.core.tasks import Call
from grader.domains.csp.settings import StepSettings
from grader.domains.csp.worlds.crossword import Crossword, Variable
from grader.domains.csp.worlds.csp import CSP
from grader.sandbox.child.world import STAND_IN, Ask, World

Problem = dict[str, Any]
PRUNING_STEPS = ("enforce_node_consistency", "revise", "ac3", "forward_check")
HEURISTICS = ("select_variable", "order_values")
YES_OR_NO = ("assignment_complete", "consistent")
# Each step's arguments, after the problem and its domains.
ARGUMENTS: Mapping[str, Sequence[str]] = {
    "enforce_node_consistency": (),
    "revise": ("x", "y"),
    "ac3": (),
    "forward_check": ("assignment", "x"),
    "assignment_complete": ("assignment",),
    "consistent": ("assignment",),
    "select_variable": ("assignment",),
    "order_values": ("assignment", "x"),
    "backtrack": (),
}
_PARAMETERS = {"revise": ("x", "y"), "ac3": ("arcs",), "order_values": ("x", "assignment")}


class Prepared(NamedTuple):
    """`names` has each variable's name, and `domains` gives them as they now are."""

    call: Callable[[], Any]
    names: Mapping[Any, str]
    domains: Callable[[], Any]


class StepConvention(Convention[StepSettings], ABC):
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
        world.watch(names, partial(_removed_since, {}, domains))
        returned, notes = call(), list[Any]()
        if step == "order_values":
            notes += domains().get(next(x for x in names if names[x] == world.visible["x"]), ())
            if isinstance(returned, Iterable) and not isinstance(returned, str):
                returned = list(islice(returned, 1000))
        elif step == "backtrack" and isinstance(returned, Mapping):
            returned = {names.get(x, x): value for x, value in returned.items()}
        elif step == "select_variable" and type(returned) in map(type, names):
            returned = names.get(returned, returned)
        elif step in (*PRUNING_STEPS, *YES_OR_NO):
            # Forward checking may return what it removed, and that may be nothing.
            is_list = step == "forward_check" and isinstance(returned, Sized)
            returned = [is_list or bool(returned), returned]
        after = domains() if step in PRUNING_STEPS else {}
        return returned, [[names[x], list(after[x] or ())] for x in names if x in after], notes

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


def _removed_since(
    first: dict[Any, frozenset[Any]], domains: Callable[[], Any]
) -> dict[Any, frozenset[Any]]:
    """The values that are gone since the first look, which fills `first`. Only a tracer looks."""
    if not first:
        first.update({x: frozenset(values) for x, values in domains().items()})
    gone = ((x, values.difference(domains()[x])) for x, values in first.items())
    return {x: values for x, values in gone if values}


@cache
def _defined(name: str, source: str) -> Any:
    code = compile(f"from __future__ import annotations\n{source}", STAND_IN, "exec")
    exec(code, namespace := dict[str, Any]())
    return namespace[name]


def set_source(values: Iterable[Any]) -> str:
    return "{" + ", ".join(map(repr, values)) + "}" if values else "set()"


class Functions(StepConvention):
    """`revise(csp, domains, x, y)` and the other steps, as plain functions."""

    support: Mapping[str, str] = {"csp.py": "grader.domains.csp.worlds.csp"}
    inputs: Mapping[str, str] = {
        "csp": "csp",
        "domains": "domains",
        "assignment": "{assignment}",
        "x": "{x}",
        "y": "{y}",
        "value": "{value}",
    }

    def usual_call(self) -> Call:
        step = self.settings.step
        return Call(
            arguments=["csp", *([] if step == "backtrack" else ["domains"]), *ARGUMENTS[step]]
        )

    def network(self, problem: Problem, *, distinct: bool = False) -> CSP:
        return CSP(_at_first(problem), problem["constraints"])

    def _facts(self, problem: Problem) -> Facts:
        assignment, x = problem.get("assignment", {}), problem.get("x")
        given = {
            "assignment": assignment,
            "x": x,
            "y": problem.get("y"),
            "value": assignment.get(x),
        }
        return tuple((name, repr(value)) for name, value in given.items())

    def prepare(self, function: Any, world: World) -> Prepared:
        problem = world.visible
        domains = {x: set(values) for x, values in problem["domains"].items()}
        csp = self.network(problem)
        if self.has_own_call:
            call = partial(
                self.invoke, function, world, self._facts(problem), csp=csp, domains=domains
            )
        else:
            # Models come this way too, and have no time to compile each case's text.
            others = [] if self.settings.step == "backtrack" else [domains, *_arguments(problem)]
            call = partial(function, csp, *others)
        # `backtrack` is given no domains but the problem's own.
        is_given = self.settings.step != "backtrack" or self.form.uses["domains"]
        return Prepared(call, {x: x for x in domains}, lambda: domains if is_given else csp.domains)

    def call_source(self, case: Case) -> Source:
        problem = case.visible
        constraints = [tuple(each) for each in problem["constraints"]]
        setup = [f"csp = CSP({_domains_source(_at_first(problem))}, {constraints})"]
        if self.settings.step != "backtrack" or self.form.uses["domains"]:
            setup.append(f"domains = {_domains_source(problem['domains'])}")
        imports = [f"from {self.task.renamed.get('csp', 'csp')} import CSP"]
        return self.written(Source("", setup, imports), self._facts(problem))


def _at_first(problem: Problem) -> dict[str, list[Any]]:
    pruned = problem.get("pruned", {})
    return {x: [*values, *pruned.get(x, ())] for x, values in problem["domains"].items()}


def _arguments(problem: Problem) -> list[Any]:
    given = [problem[key] for key in ("assignment", "x", "y") if key in problem]
    return [dict(each) if isinstance(each, dict) else each for each in given]


def _domains_source(domains: dict[str, list[Any]]) -> str:
    return "{" + ", ".join(f"{x!r}: {set_source(values)}" for x, values in domains.items()) + "}"


def name_of(variable: Variable) -> str:
    return f"{variable.direction}_{variable.i}_{variable.j}"


def puzzle(grid: Sequence[str], words: Iterable[str] = (), kind: Any = Variable) -> Crossword:
    crossword = Crossword.__new__(Crossword)
    crossword.lay_out(grid, words, kind)
    return crossword


@lru_cache(maxsize=256)
def _empty(*grid: str) -> Crossword:
    return puzzle(grid)


def slots(*grid: str) -> dict[str, Variable]:
    return {name_of(x): x for x in sorted(_empty(*grid).variables, key=name_of)}


def words_of(problem: Problem) -> list[str]:
    return sorted(set().union(*problem["domains"].values()))


class Methods(StepConvention):
    """CS50's crossword: each step is a method of a class, which keeps the domains."""

    builds_class = all_different = True
    support = {"crossword.py": "grader.domains.csp.worlds.crossword"}
    domains_source = "creator.domains"
    variable_source = staticmethod(str)

    @property
    def _parameters(self) -> Sequence[str]:
        return _PARAMETERS.get(self.settings.step, ("assignment",))

    def network(self, problem: Problem, *, distinct: bool = False) -> CSP:
        return _as_csp(_empty(*problem["grid"]), words_of(problem), distinct, name_of)

    def as_written(self, step: Callable[..., Any], *, distinct: bool = False) -> Any:
        def method(creator: Any, *arguments: Any, **named: Any) -> Any:
            given = {"x" if name == "var" else name: value for name, value in named.items()}
            given |= zip(self._parameters, arguments, strict=False)
            return step(_view_of(creator.crossword, distinct), creator.domains, **given)

        return method

    def prepare(self, function: Any, world: World) -> Prepared:
        problem = world.visible
        # The student's own `Variable`, so that theirs and ours are equal.
        kind = getattr(world.module, "Variable", Variable)
        crossword = puzzle(problem["grid"], words_of(problem), kind)
        variables = {name_of(x): x for x in crossword.variables}
        creator = function(crossword)
        creator.domains = {variables[x]: set(words) for x, words in problem["domains"].items()}
        method = world.adapt(getattr(creator, self.method))
        call = partial(method, *self._arguments(problem, variables))
        return Prepared(call, {x: name for name, x in variables.items()}, lambda: creator.domains)

    def _arguments(self, problem: Problem, variables: dict[str, Any]) -> list[Any]:
        given = {key: variables[problem[key]] for key in "xy" if key in problem}
        given["assignment"] = {variables[x]: a for x, a in problem.get("assignment", {}).items()}
        given["arcs"] = [(variables[x], variables[y]) for x, y in problem.get("arcs", ())]
        return [given[key] for key in self._parameters if key in problem]

    def call_source(self, case: Case) -> Source:
        problem, variables = case.visible, slots(*case.visible["grid"])
        domains = ", ".join(f"{x}: {set_source(each)}" for x, each in problem["domains"].items())
        files = {"structure": problem["grid"], "words": words_of(problem)}
        setup = [
            "folder = pathlib.Path(tempfile.mkdtemp())",
            *(f"(folder / {n!r}).write_text({chr(10).join(t)!r})" for n, t in files.items()),
            *(f"{n} = Variable{x.i, x.j, x.direction, x.length}" for n, x in variables.items()),
            "puzzle = Crossword(folder / 'structure', folder / 'words')",
            f"creator = {self.task.defined_name}(puzzle)",
            f"creator.domains = {{{domains}}}",
        ]
        arguments = self._arguments(problem, {name: _Bare(name) for name in variables})
        call = f"{self.task.adapted(f'creator.{self.method}')}({', '.join(map(repr, arguments))})"
        module = self.task.renamed.get("crossword", "crossword")
        imports = ["import pathlib, tempfile", f"from {module} import Crossword, Variable"]
        return Source(call, setup, imports)


class _Bare(str):
    """A name that is written without quotation marks."""

    __repr__ = str.__str__


@lru_cache(maxsize=1)
def _view_of(crossword: Crossword, distinct: bool) -> CSP:
    return _as_csp(crossword, crossword.words, distinct, lambda x: x)


def _as_csp(crossword: Crossword, words: Iterable[str], distinct: bool, key: Any) -> CSP:
    """Its domains are the words of the right length."""

    def agree(m: int, n: int, a: str, b: str) -> bool:
        return a[m] == b[n] and not (distinct and a == b)

    variables = sorted(crossword.variables, key=name_of)
    domains = {key(x): [w for w in words if len(w) == x.length] for x in variables}
    constraints = [
        (key(x), partial(agree, *overlap), key(y))
        for position, x in enumerate(variables)
        for y in variables[position + 1 :]
        if (overlap := crossword.overlaps[x, y])
    ]
    return CSP(domains, constraints)
