"""The handout: the instructor's prose around rules that are rendered from assignment.toml."""

from __future__ import annotations

from collections.abc import Iterator

from grader.assignment.loading import Assignment
from grader.decoding import read_text
from grader.kinds.maker import Maker
from grader.suite import Task
from grader.text import listing, number

HANDOUT_FILE = "handout.md"
BEGIN = "<!-- rules: rendered from assignment.toml by `grader handout`; edits here are lost -->"
END = "<!-- end of rules -->"


def render_handout(assignment: Assignment) -> str:
    """handout.md with its rules brought up to date. They go at the end if it has no markers."""
    path = assignment.folder / HANDOUT_FILE
    prose = read_text(path) if path.exists() else f"# {assignment.about.title}\n"
    before, _, rest = prose.partition(BEGIN)
    _, end_found, after = rest.partition(END)
    rules = "\n".join(_rules(assignment))
    tail = (after if end_found else rest).strip("\n")
    return f"{before.rstrip()}\n\n{BEGIN}\n{rules}\n{END}\n" + (f"\n{tail}\n" if tail else "")


def _rules(assignment: Assignment) -> Iterator[str]:
    makers = assignment.makers()
    yield f"\n## Points\n\nThe assignment is worth {number(assignment.about.max_score)} points.\n"
    yield "| Task | File | Points | For |\n|---|---|---|---|"
    for task in (maker.task for maker in makers):
        parts = ", ".join(f"{name} {number(points)}" for name, points in task.points.items())
        worth = number(sum(task.points.values()))
        yield f"| {_title(task)} | `{task.file}` | {worth} | {parts} |"
    yield (
        "\nCases come in families. Each criterion's points are spread evenly over the families, "
        "and a family counts only if all of its cases pass, unless a rule below gives part credit. "
        "Grading uses hidden cases from the same families as the public ones.\n\n## Rules\n"
    )
    rules = [_task_rules(maker) for maker in makers]
    shared = [rule for rule in rules[0] if all(rule in others for others in rules)]
    yield from (f"- {rule}" for rule in shared)
    if assignment.late:
        yield f"- {assignment.late.rule()}"
    packages = listing(["the standard library", *(f"`{name}`" for name in assignment.packages)])
    yield f"- You may import {packages}, and your own helper files."
    yield "- Printing is harmless. There is no keyboard input or network, and no starting programs."
    for maker, own in zip(makers, rules, strict=True):
        if particular := [rule for rule in own if rule not in shared]:
            yield f"\n### {_title(maker.task)}\n"
            yield from (f"- {rule}" for rule in particular)
    yield ""


def _title(task: Task) -> str:
    return f"`{task.function}`" + ("" if task.name == task.function else f" ({task.name})")


def _task_rules(maker: Maker) -> list[str]:
    task, lessons = maker.task, maker.judge().lessons
    limits = task.limits
    allowance = f"Each call may use {number(limits.cpu_seconds)} s of CPU time"
    if limits.cpu_seconds_after_timeout < limits.cpu_seconds:
        allowance += f" ({number(limits.cpu_seconds_after_timeout)} s once a call has timed out)"
    caps = [
        f"If your only mistake is “{lessons[name].title}”, it costs at most {number(cost)} points."
        for name, cost in task.caps.items()
    ]
    return [*maker.rules(), *caps, f"{allowance} and {limits.memory_mb} MB of memory."]
