"""How well a corpus of labelled submissions is graded, named and explained.

A corpus holds ASSIGNMENT/right/*.py and ASSIGNMENT/wrong/MISTAKE.N.py. A wrong file's first line
is `# tasks: ...`, the tasks that have the mistake. The mistake `unlisted` must get no name.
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
from grader.kinds.tree.shape import Tree, from_notation
from grader.results import Result, TaskResult
from grader.runner import grade
from grader.suite import Suite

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
    def faulty_tasks(self) -> set[str]:
        first_line = self.path.read_text(encoding="utf-8").splitlines()[0]
        return set(first_line.removeprefix("# tasks:").split()) if self.mistake else set()

    def grade(self, seed: str) -> Result:
        suite = _suite(self.assignment, seed)
        return grade(suite, {suite.tasks[0].task.file: self.path.read_bytes()})

    def failed(self, result: Result) -> list[TaskResult]:
        """A wrong file may leave out the functions that do not have its mistake."""
        return [t for t in result.tasks if not t.passed and (t.state == "run" or not self.mistake)]

    def is_judged_rightly(self, result: Result) -> bool:
        failed = {task.name for task in self.failed(result)}
        return result.status == "graded" and failed == self.faulty_tasks

    def naming(self, result: Result) -> str:
        """ "wrong" if any task has another name, else "right" if any has this one."""
        names = {task.diagnosis for task in result.tasks} - {None}
        return "wrong" if names - {self.mistake} else "right" if names else "none"


def samples(corpus: Path = CORPUS) -> list[Sample]:
    return [Sample(path) for path in sorted(corpus.glob("*/*/*.py"))]


def leaves_of_examples(result: Result) -> Iterator[int]:
    examples: list[dict[str, Any]] = [task.counterexample or {} for task in result.tasks]
    for example in examples:
        if "tree" in example:
            yield len(Tree(from_notation(example["tree"]), example.get("depth")).leaves)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=CORPUS)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    leaves: list[int] = []
    for seed in map(str, range(arguments.seeds)):
        for sample in samples(arguments.corpus):
            result = sample.grade(seed)
            group = {None: "right", "unlisted": "unlisted"}.get(sample.mistake, "listed")
            judged, naming = sample.is_judged_rightly(result), sample.naming(result)
            tally[f"{group} files, judged {'rightly' if judged else 'WRONGLY'}"] += 1
            tally[f"{group} files, name: {naming}"] += 1
            if group == "listed":
                leaves += leaves_of_examples(result)
            if not judged or (seed == "0" and naming != ("right" if group == "listed" else "none")):
                failed = {task.name: task.diagnosis for task in sample.failed(result)}
                print(f"seed {seed}, {sample.path.name}: {failed} {result.reason}")
    print(*(f"{count:6} {what}" for what, count in sorted(tally.items())), sep="\n")
    print(f"Leaves in a counterexample: median {median(leaves)}, most {max(leaves)}")


if __name__ == "__main__":
    main()
