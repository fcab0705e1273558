"""The handout: the instructor's prose around rules that are rendered from assignment.toml."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from grader.assignment.loading import Assignment
from grader.contract.kind import Kind
from grader.core.decoding import read_text
from grader.core.tasks import Task
from grader.core.text import listing, number
from grader.sandbox.child.limits import FILE_BYTES, LOG_BYTES, MOST_ENTRIES, OPEN_FILES
from grader.sandbox.child.plain import MOST_ITEMS
from grader.sandbox.session import MOST_HUNG_STATEMENTS
from grader.sandbox.watch import MOST_THREADS, WAITING_SHARE

HANDOUT_FILE = "handout.md"
BEGIN = "<!-- rules: rendered from assignment.toml by `grader handout`; edits here are lost -->"
END = "<!-- end of rules -->"
_MOST_LISTED = 6
# Older copies of bundled handouts have this, which sends students to another assignment's checks.
BUNDLED_CHECK = re.compile(
    r",\s+or\s+`grader\s+check\s+[\w-]+`\s+if\s+the\s+grader\s+is\s+installed\.(\s+Either\s+)?"
)


def _without_bundled_check(sentence: re.Match[str]) -> str:
    return ".\nIt " if sentence[1] else "."


def own_prose(assignment: Assignment) -> tuple[str, str]:
    """What the instructor wrote before the rules, and after them."""
    path = assignment.folder / HANDOUT_FILE
    prose = read_text(path) if path.exists() else f"# {assignment.about.title}\n"
    before, _, rest = BUNDLED_CHECK.sub(_without_bundled_check, prose).partition(BEGIN)
    _, end_found, after = rest.partition(END)
    return before, after if end_found else rest


def render_handout(assignment: Assignment) -> str:
    """handout.md with its rules brought up to date. They go at the end if it has no markers."""
    before, after = own_prose(assignment)
    rules, tail = "\n".join(_points_and_rules(assignment)), after.strip("\n")
    return f"{before.rstrip()}\n\n{BEGIN}\n{rules}\n{END}\n" + (f"\n{tail}\n" if tail else "")


def _points_and_rules(assignment: Assignment) -> Iterator[str]:
    kinds = assignment.kinds()
    yield f"\n## Points\n\nThe assignment is worth {number(assignment.about.total)} points.\n"
    yield "| Task | File | Points | For |\n|---|---|---|---|"
    for task in (kind.task for kind in kinds):
        parts = ", ".join(f"{name} {number(points)}" for name, points in task.points.items())
        worth = number(sum(task.points.values()))
        yield f"| {_title(task)} | `{task.file}` | {worth} | {parts} |"
    for name, points in assignment.about.manual.items():
        yield f"| {name} | | {number(points)} | marked by staff |"
    yield (
        "\nCases come in families. Each criterion's points are spread evenly over the families, "
        "and a family counts only if all of its cases pass, unless a rule below gives part credit. "
        "Grading uses the public cases and hidden ones from the same families.\n"
    )
    if assignment.handout_rules:
        yield from _rules(assignment, kinds)


def _rules(assignment: Assignment, kinds: Sequence[Kind[Any]]) -> Iterator[str]:
    yield "## Rules\n"
    rules = [_task_rules(kind) for kind in kinds]
    shared = [rule for rule in rules[0] if all(rule in others for others in rules)]
    yield from (f"- {rule}" for rule in shared)
    if assignment.late:
        yield f"- {assignment.late.rule()}"
    packages = listing(["the standard library", *(f"`{name}`" for name in assignment.packages)])
    yield f"- You may import {packages}, and your own helper files."
    if assignment.framework:
        shown = [f"`{name}`" for name in assignment.framework]
        locked = listing(shown) if len(shown) <= _MOST_LISTED else "the starter's framework"
        yield f"- Grading uses the course's own copy of {locked}, whatever you hand in."
    keyboard = "" if any(kind.task.call.input for kind in kinds) else "keyboard input or "
    yield f"- Printing is harmless. There is no {keyboard}network, and no starting programs."
    yield from (f"- {rule}" for rule in _limits(assignment))
    by_background: dict[tuple[str, ...], list[str]] = {}
    for kind in kinds:
        if background := tuple(kind.background()):
            by_background.setdefault(background, []).append(_title(kind.task))
    for background, titles in by_background.items():
        yield f"\n### For {listing(titles)}\n"
        yield from (f"- {rule}" for rule in background)
    for kind, own in zip(kinds, rules, strict=True):
        if particular := [rule for rule in own if rule not in shared]:
            yield f"\n### {_title(kind.task)}\n"
            yield from (f"- {rule}" for rule in particular)
    yield ""


def _limits(assignment: Assignment) -> Iterator[str]:
    """The limits that are the same for every task."""
    if (seconds := assignment.submission_seconds) is not None:
        yield (
            f"The whole submission may take {number(seconds)} s of CPU time and waiting, of which "
            f"{number(WAITING_SHARE * seconds)} s may be waiting. Cases left unfinished fail."
        )
    yield (
        "`time.sleep` returns at once, unless other threads are running. Any other waiting has the "
        "same limit as CPU time. The clocks of `time` show your CPU time and your waiting, so a "
        "busy machine does not move them."
    )
    yield (
        f"You may have {MOST_THREADS} threads and {OPEN_FILES:,} open files, and write up to "
        f"{MOST_ENTRIES:,} files in the current folder. What you write past "
        f"{FILE_BYTES >> 20} MB in one file, or {LOG_BYTES >> 20} MB in all, is "
        f"dropped. An answer may hold {MOST_ITEMS:,} items."
    )


def _title(task: Task[Any]) -> str:
    return f"`{task.subject}`" + ("" if task.name == task.subject else f" ({task.name})")


def _task_rules(kind: Kind[Any]) -> list[str]:
    task, judge = kind.task, kind.judge()
    lessons = judge.lessons
    limits = task.limits
    allowance = f"Each call may use {number(limits.cpu_seconds)} s of CPU time"
    if limits.cpu_seconds_after_timeout < limits.cpu_seconds:
        allowance += f" ({number(limits.cpu_seconds_after_timeout)} s once a call has timed out)"
    caps = [
        f"If your only mistake is “{lessons[name].title}”, it costs at most {number(cost)} points."
        for name, cost in task.caps.items()
    ]
    loading = (
        f"While your file is imported, each top-level statement may use "
        f"{number(limits.load_cpu_seconds)} s. One that fails, or has a syntax error, is skipped; "
        f"after {MOST_HUNG_STATEMENTS} that are too slow, the file is given up."
    )
    rules = [*judge.convention.rules(), *kind.rules()]
    if judge.convention.has_own_call:
        rules = [*judge.convention.form.rules(), *rules]
    if part_credit := judge.default_scoring.rule():
        rules.append(part_credit)
    if task.adapter:
        rules.insert(
            0,
            f"Write the interface that is described above. The course's `{task.adapter.file}` "
            "translates it for the grader, in whose terms these rules are given.",
        )
    elif task.method and not judge.convention.takes_class:
        rules.append(f"`{task.defined_name}` is built with no arguments, once for each case.")
    if kind.uses_stand_ins:
        rules.append("A fault in another of your functions costs points only in that function.")
    rules += [*caps, f"{allowance} and {limits.memory_mb} MB of memory."]
    return rules if task.call.script else [*rules, loading]
