"""One failure in words, as a picture, and as checks for a snippet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from grader.core.case import Case
from grader.core.results import Finding, Picture
from grader.core.text import listing, plural, shown
from grader.domains.csp.convention import (
    PRUNING_STEPS,
    YES_OR_NO,
    StepConvention,
    set_source,
)
from grader.domains.csp.faults import (
    LARGE,
    NO_ANSWER,
    Answer,
    as_assignment,
    flaws,
    misplaced,
    ranking_fault,
)

_MOST_DRAWN = 10
_FLAGS = {
    ("revise", True): "A value has to be removed, so the domain changes.",
    ("revise", False): "No value has to be removed, so nothing changes.",
    ("ac3", True): "No domain ends up empty.",
    ("ac3", False): "Arc consistency leaves a domain empty.",
    ("forward_check", True): "No domain ends up empty.",
    ("forward_check", False): "The new value leaves a neighbour with no value.",
    ("assignment_complete", True): "Every variable has a word.",
    ("assignment_complete", False): "Some variable has no word.",
    ("consistent", True): "Each word has the right length, is used once, and agrees at crossings.",
}


class Evidence:
    """`answer` is None for a run that did not return."""

    def __init__(
        self, convention: StepConvention, case: Case, answer: Answer | None, reading: int
    ) -> None:
        self.convention, self.step, self.case = convention, convention.settings.step, case
        self.problem, self.right = case.visible, case.expected.readings[reading]
        self.answer, self.returned = answer or NO_ANSWER, answer is not None
        self.csp = convention.network(self.problem, distinct=reading > 0)
        self._degree_counts = convention.settings.tie_break == "degree"

    def finding(self, criterion: str) -> Finding:
        about = [f"`{self.problem[key]}`" for key in "xy" if key in self.problem]
        call = f"`{self.convention.task.subject}`" + (f" on {listing(about)}" if about else "")
        if (arcs := self.problem.get("arcs")) is not None:
            call += f", given {plural(len(arcs), 'arc') if arcs else 'an empty list of arcs'},"
        returned = self.answer.returned
        if criterion == "domains":
            how, x, a = min(misplaced(self.answer, self.right[1]), key=self._is_indirect)
            where = f"{'in' if how == 'kept' else 'from'} the domain of `{x}`"
            return Finding(f"{call} wrongly {how} `{shown(a)}` {where}.", (self._why(how, x, a),))
        if self.step in (*PRUNING_STEPS, *YES_OR_NO):
            right = self.right[0] if criterion == "flag" else self.right
            why = _FLAGS.get((self.step, right)) or self._flaws()[0][0]
            written = shown(returned[1] if self.answer.flag is not None else returned)
            return Finding(f"{call} returned `{written}`, where `{right}` is right.", (why,))
        gave = "gave the answer" if self.convention.has_own_call else "returned"
        problem = f"{call} {gave} `{shown(returned)}`, {self._what_is_wrong()}."
        return Finding(problem, tuple(self._objections()))

    def _what_is_wrong(self) -> str:
        returned = self.answer.returned
        if self.step == "backtrack":
            return "but there is a solution" if returned is None else "which is not a solution"
        if ranking_fault(self.step, returned, self.right) == "form":
            is_order = self.step == "order_values"
            return "which is not " + (
                "a list of its values" if is_order else "an unassigned variable"
            )
        if self.step == "order_values":
            return "which is not the least constraining order"
        return "but another variable should be chosen first"

    def _is_indirect(self, fault: tuple[str, str, Any]) -> bool:
        """Whether a value was wrongly kept only because its support was. Those are told last."""
        how, x, a = fault
        return how == "kept" and not self._lacking(x, a)

    def _lacking(self, x: str, a: Any) -> list[str]:
        """The neighbours in which the call left this value no support."""
        if a not in self.problem["domains"][x] or self.step == "enforce_node_consistency":
            return []
        others = [self.problem["y"]] if self.step == "revise" else self.csp.neighbors(x)
        left = {y: self.csp.domains[y] & self.answer.domains.get(y, frozenset()) for y in others}
        return [y for y in others if not any(self.csp.allows(x, a, y, b) for b in left[y])]

    def _why(self, how: str, x: str, a: Any) -> str:
        if a not in self.problem["domains"][x]:
            return "It was not there before the call."
        if self.step == "enforce_node_consistency":
            return f"It is the {'wrong' if how == 'kept' else 'right'} length for `{x}`."
        if self.step == "forward_check":
            y, verb = self.problem["x"], "conflicts" if how == "kept" else "does not conflict"
            return f"It {verb} with `{y}` = `{shown(self.problem['assignment'][y])}`."
        if self.problem.get("x", x) != x:
            return f"Only the domain of `{self.problem['x']}` may change."
        if how == "kept":
            y = next(iter(self._lacking(x, a)), None)
            return f"No value left in {f'`{y}`' if y else 'one of its neighbours'} supports it."
        supports = [
            next((f"`{y}` = `{shown(b)}`" for b in values if self.csp.allows(x, a, y, b)), "")
            for y, values in self.right[1].items()
            if y in self.csp.neighbors(x) and self.problem.get("y", y) == y
        ]
        if not all(supports):
            return "The arcs that were given are consistent already, so nothing is to be done."
        return f"It is supported by {listing(supports)}." if supports else "Nothing constrains it."

    def _objections(self) -> Iterator[str]:
        returned, right = self.answer.returned, self.right
        if self.step == "backtrack":
            if returned is not None and as_assignment(returned) is None:
                yield "Return a dict, or `None` if there is no solution."
            yield from (sentence for sentence, *_ in self._flaws()[:1])
            yield f"One solution is `{right}`." if right else "This problem has no solution."
        elif self.step == "select_variable":
            best = min(right, key=right.get)
            for x in (returned, best) if returned in list(right) else (best,):
                size, degree = plural(right[x][0], "value"), -right[x][1]
                tie_break = f", and a degree of {degree}" if self._degree_counts else ""
                yield f"`{x}` has {size} left{tie_break}."
            yield f"So `{best}` is a right choice."
        elif ranking_fault(self.step, returned, right) == "form":
            yield f"It must be a list with each of `{set_source(right)}` once."
        else:
            yield from (f"`{shown(a)}` rules out {plural(right[a], 'value')}." for a in returned)
            yield "The value that rules out the fewest must come first."

    def _flaws(self) -> list[tuple[str, ...]]:
        if self.step == "consistent":
            return list(flaws(self.convention, self.problem, self.problem["assignment"]))
        solution = as_assignment(self.answer.returned) if self.step == "backtrack" else None
        if solution is None:
            return []
        return list(flaws(self.convention, self.problem, solution, whole=True))

    def checks(self, criterion: str) -> Sequence[str]:
        name, right = self.convention.variable_source, self.right
        if criterion == "domains":
            held = self.convention.domains_source
            return [f"set({held}[{name(x)}]) == {set_source(a)}" for x, a in right[1].items()]
        if self.step in (*PRUNING_STEPS, *YES_OR_NO):
            if self.step == "forward_check":
                return [f"answer {'not in' if right[0] else 'in'} (None, False)"]
            return ["answer" if (right[0] if criterion == "flag" else right) else "not answer"]
        if self.step == "select_variable":
            best = [name(x) for x in right if right[x] == min(right.values())]
            return [f"answer in [{', '.join(best)}]"]
        if self.step == "order_values":
            counts = f"[{right}.get(value) for value in answer] == {sorted(right.values())}"
            return [f"{counts}  # what each rules out", f"len(set(answer)) == {len(right)}"]
        if right is None:
            return ["answer is None"]
        theirs, blamed = as_assignment(self.answer.returned) or {}, self._flaws()[:1]
        choice = [f"answer[{name(x)}] == {shown(theirs.get(x))}" for b in blamed for x in b[1:]]
        whole = f"isinstance(answer, dict) and set(answer) == {{{', '.join(map(name, right))}}}"
        return [whole, f"not ({' and '.join(choice)})"] if choice else [whole]

    def picture(self) -> Picture | None:
        problem = self.problem
        caption = "The grid" if "grid" in problem else "The constraint graph"
        names = list(problem["domains"])
        if self.case.family == LARGE:
            names = [names[-1], *self.csp.neighbors(names[-1])]
            caption = (
                f"One of {len(problem['domains']) // 3} such groups. Without looking ahead, a "
                f"search finds that two values clash only at {names[0]}, many variables later"
            )
        if len(names) > _MOST_DRAWN:
            return None
        columns, marked = self._columns()
        return Picture(
            "csp",
            {
                "caption": caption,
                "grid": problem.get("grid", []),
                "constraints": [
                    c for c in problem.get("constraints", ()) if {c[0], c[-1]} <= {*names}
                ],
                "arcs": problem.get("arcs", []),
                "marked": sorted(marked),
                "table": [
                    ["Variable", *columns],
                    *([x, *(cells.get(x, "") for cells in columns.values())] for x in names),
                ],
            },
        )

    def _columns(self) -> tuple[dict[str, dict[str, str]], set[str]]:
        """The table's columns by heading, and the variables to mark."""
        problem, right = self.problem, self.right
        columns = {"Domain": _cells(problem["domains"].items())}
        marked = {x for _, *about in self._flaws()[:1] for x in about}
        if assignment := problem.get("assignment"):
            columns["Assigned"] = _cells((x, [a]) for x, a in assignment.items())
        if self.step in YES_OR_NO:
            del columns["Domain"]
        elif self.step in PRUNING_STEPS:
            columns = {"Before": columns["Domain"]}
            if self.returned:
                columns["After yours"] = _cells(self.answer.domains.items())
            if all(right[1].values()) or self.step not in ("ac3", "forward_check"):
                columns["Should be"] = _cells(right[1].items())
                wrong = list(misplaced(self.answer, right[1])) if self.returned else []
                marked = {x for _, x, _ in wrong}
                for how in sorted({how for how, _, _ in wrong}):
                    values = ((x, [a for h, y, a in wrong if (h, y) == (how, x)]) for x in marked)
                    columns[f"Wrongly {how}"] = _cells(each for each in values if each[1])
        elif self.step == "select_variable":
            if self._degree_counts:
                columns["Degree"] = {x: str(-key[1]) for x, key in right.items()}
            marked = {x for x in problem["domains"] if x == self.answer.returned}
        elif self.step == "order_values":
            marked = {problem["x"]}
        else:
            if theirs := as_assignment(self.answer.returned):
                columns["Yours"] = _cells((x, [a]) for x, a in theirs.items())
            if right and self.case.family != LARGE:
                columns["One solution"] = _cells((x, [a]) for x, a in right.items())
        if pruned := problem.get("pruned"):
            columns["Only in csp.domains"] = _cells(pruned.items())
        return columns, marked


def _cells(values: Iterable[tuple[str, Iterable[Any]]]) -> dict[str, str]:
    written = {x: sorted(shown(a, 20).strip("'") for a in each) for x, each in values}
    return {x: ", ".join(each[:30]) or "(empty)" for x, each in written.items()}
