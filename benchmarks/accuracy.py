"""How well a corpus of labelled submissions is graded, named and explained.

A corpus holds ASSIGNMENT/right/*.py and ASSIGNMENT/wrong/MISTAKE.N.py. A wrong file's first line
is `# tasks: ...`, the tasks that have the mistake. The mistake `unlisted` must get no name.
A file with two faults is named FIRST+SECOND.N.py, where `crash` is a fault with no name.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.contract.suite import Suite
from grader.core.results import Result, TaskResult
from grader.domains.graphs import notation
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import from_notation
from grader.grading.runner import grade

CORPUS = Path(__file__).resolve().parent.parent / "tests" / "corpus"


@cache
def _suite(assignment: str, seed: str) -> Suite:
    return build_suite(load_assignment(assignment), seed)


@dataclass(frozen=True)
class Sample:
    path: Path

    @property
    def assignment(self) -> str:
        return self.path.parent.parent.name

    @property
    def mistake(self) -> str | None:
        return self.path.name.split(".")[0] if self.path.parent.name == "wrong" else None

    @property
    def group(self) -> str:
        if self.mistake and "+" in self.mistake:
            return "two-fault"
        return {None: "right", "unlisted": "unlisted"}.get(self.mistake, "listed")

    @property
    def faulty_tasks(self) -> set[str]:
        first_line = self.path.read_text(encoding="utf-8").splitlines()[0]
        return set(first_line.removeprefix("# tasks:").split()) if self.mistake else set()

    def grade(self, seed: str, *, explain: bool = True) -> Result:
        suite = _suite(self.assignment, seed)
        return grade(suite, {suite.tasks[0].task.file: self.path.read_bytes()}, explain=explain)

    def failed(self, result: Result) -> list[TaskResult]:
        """A wrong file may leave out the functions that do not have its mistake."""
        return [t for t in result.tasks if not t.passed and (t.state == "run" or not self.mistake)]

    def is_judged_rightly(self, result: Result) -> bool:
        failed = {task.name for task in self.failed(result)}
        return result.status == "graded" and failed == self.faulty_tasks

    def naming(self, result: Result) -> str:
        """ "wrong" if any task has another name, else "right" if any has this one."""
        names = set(names_in(result))
        true = set((self.mistake or "").split("+"))
        if not names:
            return "none"
        return "wrong" if names - true else "right"


def names_in(result: Result) -> list[str]:
    return [name for t in result.tasks for name in (t.diagnosis, *t.other_diagnoses) if name]


def samples(corpus: Path = CORPUS) -> list[Sample]:
    return [Sample(path) for path in sorted(corpus.glob("*/*/*.py"))]


def leaves_of_examples(result: Result) -> Iterator[int]:
    examples: list[dict[str, Any]] = [task.counterexample or {} for task in result.tasks]
    for example in examples:
        if "tree" in example:
            yield len(Tree(from_notation(example["tree"]), example.get("depth")).leaves)


def states_of_examples(result: Result) -> Iterator[int]:
    for example in (task.counterexample or {} for task in result.tasks):
        if "graph" in example:
            yield len(notation.states_of(notation.read(example)))
        elif "domains" in example:
            yield len(example["domains"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=CORPUS)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--only", metavar="ASSIGNMENT", help="leave out the others")
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    sizes: dict[str, list[int]] = {"Leaves": [], "States or variables": []}
    chosen = [s for s in samples(arguments.corpus) if arguments.only in (None, s.assignment)]
    for seed in map(str, range(arguments.seeds)):
        for sample in chosen:
            result = sample.grade(seed)
            group = sample.group
            judged, naming = sample.is_judged_rightly(result), sample.naming(result)
            if group == "two-fault" and naming == "right" and len(set(names_in(result))) > 1:
                tally["two-fault files, both named"] += 1
            tally[f"{group} files, judged {'rightly' if judged else 'WRONGLY'}"] += 1
            tally[f"{group} files, name: {naming}"] += 1
            if group == "listed":
                sizes["Leaves"] += leaves_of_examples(result)
                sizes["States or variables"] += states_of_examples(result)
            wanted = "right" if group in ("listed", "two-fault") else "none"
            if not judged or (seed == "0" and naming != wanted):
                failed = {t.name: (t.diagnosis, *t.other_diagnoses) for t in sample.failed(result)}
                print(f"seed {seed}, {sample.path.name}: {failed} {result.reason}")
    print(*(f"{count:6} {what}" for what, count in sorted(tally.items())), sep="\n")
    for what, counts in sizes.items():
        if counts:
            print(f"{what} in a counterexample: median {median(counts)}, most {max(counts)}")


if __name__ == "__main__":
    main()
