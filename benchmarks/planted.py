"""Plants a one-line bug in each of 60 right solutions, and looks at the first screen of its page.

The bug is the first of a shuffled list of small edits that loses points. A line *uses its result*
if it reads a name that the changed line assigns, lies in a block that the changed line heads, or
calls the function from which the changed line returns. Needs Playwright and Chromium.
"""

from __future__ import annotations

import argparse
import ast
import copy
import shutil
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import tomllib
from playwright.sync_api import sync_playwright

from benchmarks.accuracy import CORPUS, samples
from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.contract.suite import Suite
from grader.core.results import Result, Student
from grader.grading.runner import grade
from grader.pages.page import render_page

_ASSIGNMENTS = ("game-search", "graph-search", "csp", "cs50-crossword")
_SOLUTIONS, _EDITS_TRIED = 60, 25
_PAIRS = (
    *((ast.Lt, ast.Gt), (ast.LtE, ast.GtE), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn)),
    *((ast.Is, ast.IsNot), (ast.Add, ast.Sub), (ast.And, ast.Or)),
)
_OPPOSITES: dict[Any, Any] = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_NAMES = {"min": "max", "max": "min", "any": "all", "all": "any", "alpha": "beta", "beta": "alpha"}
_REMOVABLE = (ast.Assign, ast.AugAssign, ast.Break, ast.Continue, ast.Delete, ast.Expr, ast.Return)
# The number of each line of code that is wholly in sight, and that of the marked one.
_IN_SIGHT = """() => {
  const inSight = (line) => {
    const [own, frame] = [line, line.closest(".listing")].map((e) => e.getBoundingClientRect());
    const bottom = Math.min(frame.bottom + 1, innerHeight);
    return own.height && own.top >= frame.top - 1 && own.bottom <= bottom;
  };
  const number = (line) => Number(line.querySelector("i").textContent);
  const quoted = [...document.querySelectorAll(".source, .stack p")]
    .filter((each) => each.offsetHeight && each.getBoundingClientRect().bottom <= innerHeight)
    .flatMap((each) => [...each.innerText.matchAll(/, line (\\d+)|^ *(\\d+)  /gm)])
    .map((found) => Number(found[1] ?? found[2]));
  const lines = [...document.querySelectorAll(".listing code")].filter(inSight);
  return [[...lines.map(number), ...quoted], lines.filter((e) => e.matches(".here")).map(number)];
}"""


class Planted(NamedTuple):
    source: str
    line: int
    result: Result


@cache
def _suite(assignment: str) -> Suite:
    return build_suite(load_assignment(assignment), "planted")


def _solutions() -> Iterator[tuple[str, Path]]:
    """The corpus's right files, and then the sample students who have full marks."""
    for sample in samples():
        if not sample.mistake and sample.assignment in _ASSIGNMENTS:
            yield sample.assignment, sample.path
    classes = CORPUS.parent.parent / "submissions"
    for assignment in reversed(_ASSIGNMENTS):
        expected = tomllib.loads((classes / f"{assignment}.expected.toml").read_text("utf-8"))
        for student, facts in expected.items():
            path = classes / assignment / student / _suite(assignment).tasks[0].task.file
            if not facts["loses"] and path.is_file():
                yield assignment, path


def _changed(node: ast.AST) -> Iterator[ast.AST]:
    other = copy.deepcopy(node)
    match other:
        case ast.Compare(ops=[operator]) if type(operator) in _OPPOSITES:
            other.ops = [_OPPOSITES[type(operator)]()]
            yield other
        case ast.BinOp() | ast.BoolOp() if type(other.op) in _OPPOSITES:
            other.op = _OPPOSITES[type(other.op)]()
            yield other
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(value + 1)
        case ast.Name(name, ast.Load()) if name in _NAMES:
            yield ast.Name(_NAMES[name])
        case ast.Call(args=[*earlier, first, second]):
            other.args = [*earlier, second, first]
            yield other
    if isinstance(node, _REMOVABLE):
        yield ast.Pass()


def _edits(source: str) -> Iterator[tuple[str, int]]:
    """Each changed source, with the line that differs."""
    lines = source.encode().split(b"\n")
    functions = (each for each in ast.walk(ast.parse(source)) if isinstance(each, ast.FunctionDef))
    for node in dict.fromkeys(node for function in functions for node in ast.walk(function)):
        if isinstance(node, ast.expr | ast.stmt) and node.lineno == node.end_lineno:
            at, line = node.lineno - 1, lines[node.lineno - 1]
            for other in _changed(node):
                text = ast.unparse(other).encode()
                edited = line[: node.col_offset] + text + line[node.end_col_offset :]
                yield b"\n".join([*lines[:at], edited, *lines[at + 1 :]]).decode(), node.lineno


def _plant(suite: Suite, source: str, dice: Random) -> Planted | None:
    edits, file = list(_edits(source)), suite.tasks[0].task.file
    for changed, line in dice.sample(edits, min(len(edits), _EDITS_TRIED)):
        if not (result := grade(suite, {file: changed.encode()})).passed:
            return Planted(changed, line, result)
    return None


def _users(source: str, line: int) -> set[int]:
    """The lines that use the result of this one, in the right solution."""
    nodes = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.expr | ast.stmt)]
    holding = [n for n in nodes if n.lineno <= line <= (n.end_lineno or 0)]
    function = [n for n in holding if isinstance(n, ast.FunctionDef)][-1]
    statement = [n for n in holding if isinstance(n, ast.stmt)][-1]
    if isinstance(statement, ast.Return):
        calls = (n for n in nodes if isinstance(n, ast.Call))
        return {n.lineno for n in calls if ast.unparse(n.func).split(".")[-1] == function.name}
    if isinstance(statement, ast.If | ast.While | ast.For):
        return {each.lineno for each in statement.body}
    names = [n for n in ast.walk(function) if isinstance(n, ast.Name)]
    assigned = {n.id for n in names if n.lineno == line and isinstance(n.ctx, ast.Store)}
    return {n.lineno for n in names if n.id in assigned and isinstance(n.ctx, ast.Load)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planted", description=__doc__)
    parser.add_argument("--seed", default="0")
    seed = parser.parse_args().seed
    tally: Counter[str] = Counter()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for assignment, path in _solutions():
            suite, source = _suite(assignment), path.read_text(encoding="utf-8")
            if tally["planted"] == _SOLUTIONS:
                break
            if (planted := _plant(suite, source, Random(f"{seed} {path.name} {source}"))) is None:
                continue
            html = render_page(suite.about, Student("student"), planted.result)
            page.goto("about:blank")
            page.set_content(html)
            in_sight, marked = page.evaluate(_IN_SIGHT)
            staff = planted.result.staff
            wanted = {planted.line, *_users(source, planted.line)}
            tally.update(["planted", f"planted in {assignment}"])
            tally["the changed line is in sight"] += planted.line in in_sight
            tally["it or a line that uses its result is"] += not wanted.isdisjoint(in_sight)
            tally["one of those is the marked line"] += not wanted.isdisjoint(marked)
            tally["pages of 200 kB or more"] += len(html.encode()) >= 200_000
            tally["faults of the grader's"] += bool(staff and staff.faults)
            if wanted.isdisjoint(in_sight):
                text = planted.source.split("\n")[planted.line - 1].strip()
                print(f"{assignment} {path.stem}, line {planted.line}, marked {marked}: {text}")
    print(*(f"{count:6} {what}" for what, count in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main()
