"""GitHub Actions: a log, annotations, a step summary, and the page as an artifact."""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from grader.contract.suite import Suite
from grader.core.lines import SourceLine
from grader.core.results import Result, TaskResult, for_student
from grader.core.tasks import About, Task
from grader.core.text import clip, number, printable
from grader.lms import hosted
from grader.lms.checks import checks
from grader.pages.terminal import finding_text, render_text

# A summary above 1 MiB is dropped whole, and the fence around this text can be as long as it is.
_REPORT_BYTES = 300_000
_MESSAGE_BYTES = 4000
_ANNOTATIONS_PER_LEVEL = 10


def main(arguments: Sequence[str]) -> int:
    suite, result = hosted.check_repository(Path(arguments[0]))
    report = hosted.within(render_text(suite.about, result), _REPORT_BYTES)
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}\n{report}\n{hosted.PUBLIC_ONLY}\n::{token}::")
    print(*_annotation_commands(suite, result), sep="\n")
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as file:
            file.write(summary(suite.about, result, report))
    return hosted.exit_status(result)


def summary(about: About, result: Result, report: str) -> str:
    """The step summary. Whatever a student wrote is in a code fence longer than any of theirs."""
    score = "no score"
    if result.score is not None:
        score = f"{number(result.score)} / {number(result.max_score)}"
    lines = [f"## {_as_markdown(about.title)}: {score}", "", hosted.PUBLIC_ONLY, ""]
    if rows := list(checks(about, result)):
        lines += ["| Task | Criterion | Points | Result |", "|---|---|---|---|"]
        lines += [
            f"| {_as_markdown(row.task)} | {_as_markdown(row.criterion)} | {number(row.score)} / "
            f"{number(row.max_score)} | {'passed' if row.passed else '**failed**'} |"
            for row in rows
        ]
    longest_run = max(map(len, re.findall("`+", report)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return "\n".join([*lines, "", f"{fence}text", report, fence, ""])


def _annotation_commands(suite: Suite, result: Result) -> Iterator[str]:
    seen = for_student(result, suite.about.reveal)
    if result.score is None:
        yield _command("error", "No score", render_text(suite.about, result), None)
        return
    failed = (
        (part.task, task)
        for part, task in zip(suite.tasks, seen.tasks, strict=True)
        if not task.passed
    )
    for task, outcome in islice(failed, _ANNOTATIONS_PER_LEVEL):
        title = f"{task.name}: {number(outcome.score)} / {number(outcome.max_score)}"
        yield _command("error", title, _message(outcome), _place(task, outcome, result))
    for note in seen.notes[:_ANNOTATIONS_PER_LEVEL]:
        yield _command("warning", "Note", f"{note.text}\n{note.error}".strip(), note.where)


def _message(task: TaskResult) -> str:
    if task.finding:
        return "\n\n".join(finding_text(each.finding, each.lesson) for each in task.faults)
    return "Some public cases failed." if task.state == "run" else f"This task was {task.state}."


def _place(task: Task[Any], outcome: TaskResult, result: Result) -> SourceLine | None:
    """The line of the exception or of the first wrong step, else the function's definition."""
    if outcome.finding and outcome.finding.traceback:
        return outcome.finding.traceback[-1]
    if result.staff is None or task.file not in result.staff.origins:
        return None
    definition = re.compile(rf"(def|class)\s+{task.defined_name}\b")
    lines = enumerate(result.staff.sources.get(task.file, "").split("\n"), 1)
    line = max((position for position, text in lines if definition.match(text)), default=1)
    return SourceLine(result.staff.origins[task.file], line, task.function, "")


def _command(level: str, title: str, message: str, place: SourceLine | None) -> str:
    properties = {"title": title}
    # A line of a notebook's code is not that line of its file.
    if place is not None and place.file.endswith(".py"):
        properties |= {"file": place.file, "line": str(place.line)}
    listed = ",".join(
        f"{name}={_escaped(clip(value, 300)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {listed}::{_escaped(hosted.within(message, _MESSAGE_BYTES))}"


def _escaped(text: str) -> str:
    """`##[` starts a command of the older kind, anywhere in a line."""
    return printable(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")


def _as_markdown(text: str) -> str:
    return re.sub(r"[^\w ]|_", lambda mark: f"&#{ord(mark[0])};", " ".join(text.split()))
