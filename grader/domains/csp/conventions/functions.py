"""`revise(csp, domains, x, y)` and the other steps, as plain functions."""

from __future__ import annotations

from functools import partial
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.csp.convention import Prepared, Problem, StepConvention, set_source
from grader.domains.csp.worlds.csp import CSP
from grader.sandbox.child.world import World


class Functions(StepConvention):
    support = {"csp.py": "grader.domains.csp.worlds.csp"}

    def network(self, problem: Problem, *, distinct: bool = False) -> CSP:
        return CSP(_at_first(problem), problem["constraints"])

    def prepare(self, function: Any, world: World) -> Prepared:
        problem = world.visible
        domains = {x: set(values) for x, values in problem["domains"].items()}
        others = [] if self.settings.step == "backtrack" else [domains, *_arguments(problem)]
        call = partial(function, self.network(problem), *others)
        return Prepared(call, {x: x for x in domains}, lambda: domains)

    def call_source(self, case: Case) -> Source:
        problem, arguments = case.visible, ["csp"]
        constraints = [tuple(each) for each in problem["constraints"]]
        setup = [f"csp = CSP({_domains_source(_at_first(problem))}, {constraints})"]
        if self.settings.step != "backtrack":
            setup.append(f"domains = {_domains_source(problem['domains'])}")
            arguments += ["domains", *map(repr, _arguments(problem))]
        imports = [f"from {self.task.renamed.get('csp', 'csp')} import CSP"]
        return Source(f"{self.task.callee}({', '.join(arguments)})", setup, imports)


def _at_first(problem: Problem) -> dict[str, list[Any]]:
    pruned = problem.get("pruned", {})
    return {x: [*values, *pruned.get(x, ())] for x, values in problem["domains"].items()}


def _arguments(problem: Problem) -> list[Any]:
    given = [problem[key] for key in ("assignment", "x", "y") if key in problem]
    return [dict(each) if isinstance(each, dict) else each for each in given]


def _domains_source(domains: dict[str, list[Any]]) -> str:
    return "{" + ", ".join(f"{x!r}: {set_source(values)}" for x, values in domains.items()) + "}"
