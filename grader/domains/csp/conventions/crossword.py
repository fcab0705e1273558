"""CS50's crossword: each step is a method of a class, which keeps the domains."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.csp.convention import Prepared, Problem, StepConvention, set_source
from grader.domains.csp.worlds.crossword import Crossword, Variable
from grader.domains.csp.worlds.csp import CSP
from grader.sandbox.child.world import World

_PARAMETERS = {"revise": ("x", "y"), "ac3": ("arcs",), "order_values": ("x", "assignment")}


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
