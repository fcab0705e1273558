"""Calling a step of a solver with a map as plain data: its regions, its borders and its colours."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from grader.contract.convention import Facts, Source
from grader.core.case import Case
from grader.core.tasks import Call
from grader.domains.csp.convention import ARGUMENTS, Functions, Prepared, Problem, set_source
from grader.domains.csp.settings import ColouringSettings
from grader.domains.csp.worlds import answers
from grader.sandbox.child.world import World

_EXPLAINED = {
    "neighbours": "`neighbours` is a dict that has each region's list of neighbours.",
    "regions": "`regions` lists the regions.",
    "matrix": "`matrix[a][b]` is 1 if regions `a` and `b` share a border, and otherwise 0.",
    "edges": "`edges` has each border once, as a pair of regions.",
    "n": "`n` is the number of regions.",
    "colours": "`colours` lists the colours.",
    "m": "`m` is the number of colours.",
    "domains": "`domains` has each region's list of colours.",
    "value": "`value` is the colour that `x` has been given.",
}


class Colouring(Functions):
    settings: ColouringSettings
    has_own_call = True
    support: Mapping[str, str] = {"grader_answers.py": answers.__name__}
    inputs: Mapping[str, str] = {
        "neighbours": "neighbours",
        "regions": "list(neighbours)",
        "matrix": "[[int(b in neighbours[a]) for b in neighbours] for a in neighbours]",
        "edges": "[(a, b) for a in neighbours for b in neighbours[a] if a < b]",
        "n": "len(neighbours)",
        "colours": "colours",
        "m": "len(colours)",
        **{name: text for name, text in Functions.inputs.items() if name != "csp"},
    }

    def __init__(self, task: Any) -> None:
        super().__init__(task)
        self.variable_source = str if self.settings.regions == "numbers" else repr

    def usual_call(self) -> Call:
        step = self.settings.step
        return Call(
            arguments=[
                "neighbours",
                "colours" if step == "backtrack" else "domains",
                *ARGUMENTS[step],
            ]
        )

    @property
    def passes_colours(self) -> bool:
        return bool(self.form.uses.keys() & {"colours", "domains"})

    def _region(self, name: Any) -> Any:
        return int(name) if self.settings.regions == "numbers" and name is not None else name

    def _facts(self, problem: Problem) -> Facts:
        given = {key: self._region(problem.get(key)) for key in "xy"}
        given["assignment"] = {self._region(x): a for x, a in problem.get("assignment", {}).items()}
        return super()._facts(given)

    def _data(self, problem: Problem) -> dict[str, Any]:
        csp, region = self.network(problem), self._region
        used = set().union(*csp.domains.values())
        return {
            "neighbours": {region(x): sorted(map(region, csp.neighbors(x))) for x in csp.variables},
            "colours": [colour for colour in self.settings.colours if colour in used],
            "domains": {region(x): list(values) for x, values in problem["domains"].items()},
        }

    def prepare(self, function: Any, world: World) -> Prepared:
        data, facts = self._data(world.visible), self._facts(world.visible)
        regions, colours = list(data["neighbours"]), list(data["colours"])

        def call() -> Any:
            answer = self.invoke(function, world, facts, **data)
            if self.settings.step != "backtrack":
                return answer
            return answers.colouring(answer, regions, colours, self.passes_colours)

        return Prepared(call, {region: str(region) for region in regions}, lambda: data["domains"])

    def call_source(self, case: Case) -> Source:
        data, is_whole = self._data(case.visible), self.settings.step == "backtrack"
        regions, colours = list(data["neighbours"]), list(data["colours"])
        if is_whole and not self.form.uses["domains"]:
            del data["domains"]
        setup = [f"{name} = {value!r}" for name, value in data.items()]
        source = self.written(Source("", setup), self._facts(case.visible))
        if not is_whole:
            return source
        read = f"colouring({source.call}, {regions}, {colours}, {self.passes_colours})"
        if self.settings.regions == "numbers":
            read = f"(found := {read}) and {{int(region): found[region] for region in found}}"
        imports = [*source.imports, "from grader_answers import colouring"]
        return source._replace(call=read, imports=imports)

    def rules(self) -> Iterator[str]:
        settings, uses = self.settings, self.form.uses
        names = "single capital letters" if settings.regions == "letters" else "numbers from 0"
        yield (
            f"The variables are a map's regions, which are {names}. Two that share a border need "
            "different colours, and a region may have no neighbour."
        )
        yield from (sentence for name, sentence in _EXPLAINED.items() if uses[name])
        if not (self.passes_colours or uses["m"]):
            yield f"There are {len(settings.colours)} colours: `{set_source(settings.colours)}`."
        if settings.step == "backtrack":
            yield "An assignment is a dict of each region's colour, or a list of them in order."
        if settings.step == "backtrack" and not settings.no_solution:
            yield "Every map can be coloured."
