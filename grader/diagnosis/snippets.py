"""Python that repeats a failure when it is run beside the student's file and the starter's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

from grader.contract.convention import Source
from grader.contract.judge import Judge
from grader.core.case import Case, Outcome, Run
from grader.core.program import Program, module_name
from grader.core.tasks import Script, Task
from grader.core.text import number
from grader.diagnosis.shrinking import Failure
from grader.diagnosis.snippet_loading import loading_lines
from grader.sandbox.messages import Loaded

_SEEDING = ("import random", "random.seed(0)  # as the grader does before each call")
_NO_SLEEP = ("import time", "time.sleep = lambda seconds: None  # as the grader skips each pause")
_TIME_LIMIT = """import faulthandler
# At the time limit, this says where your code is, and ends Python.
faulthandler.dump_traceback_later({}, exit=True, file=2)"""
_MEMORY_LIMIT = """import sys
if sys.platform == 'linux':  # Elsewhere only the time limit below stops it.
    import resource
    in_use = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + {} * 2**20,) * 2)"""
# A notebook or IDLE, known by its own `stdout`, cannot be started again.
_SAME_ORDER = """import os, subprocess, sys

# This starts Python again so that it walks sets in the same order as when you were graded.
if os.environ.get('PYTHONHASHSEED') != '0' and sys.stdout is sys.__stdout__:
    os.environ['PYTHONHASHSEED'] = '0'
    sys.exit(subprocess.call([sys.executable, *sys.orig_argv[1:]]))"""
_ONLY_IN_A_MODULE = re.compile(
    r"import \*|^\s*global\b|\b__(future|name)__|globals\(", re.MULTILINE
)


def snippet(
    judge: Judge[Any], failure: Failure, earlier: Sequence[Case], program: Program, loaded: Loaded
) -> str:
    """`earlier` are calls that must come first."""
    case, run, criterion, _ = failure
    task, script = judge.task, judge.own_snippet([*earlier, case])
    if script is None:
        sources = [*map(judge.convention.call_source, earlier), judge.replay(case, run, criterion)]
        lines = _lines(task, sources, list(_before_the_call(task, run)))
        script = "\n".join([*import_lines(task, loaded.spelling), *lines])
    elif script:
        script = "\n".join([*_before_the_call(task, run), script])
    code = program.files[task.file]
    openings = [*_SEEDING] * (b"random" in code and "random.seed" not in script)
    openings += [*_NO_SLEEP] * (b"sleep" in code and not run.died)
    openings += loading_lines(task, program, loaded)
    return script and "\n".join([*_warning(run), *openings, script])


def _warning(run: Run) -> Iterator[str]:
    harm = {Outcome.TIMEOUT: "hangs, or is too slow", Outcome.MEMORY: "fills the memory"}
    if run.outcome in harm:
        yield f"# Warning: this call {harm[run.outcome]}. Save your work before you run it."
    elif run.died:
        yield f"# Warning: this call {run.error_text}."


def _before_the_call(task: Task[Any], run: Run) -> Iterator[str]:
    if run.error_type == "EOFError":
        yield "import io, sys"
        yield "sys.stdin = io.StringIO()  # Nobody is there to type."
    if run.outcome is Outcome.MEMORY:
        yield _MEMORY_LIMIT.format(task.limits.memory_mb)
    if run.outcome in (Outcome.TIMEOUT, Outcome.MEMORY):
        yield _TIME_LIMIT.format(number(task.limits.cpu_seconds))


def import_lines(task: Task[Any], spelling: str = "") -> Iterator[str]:
    module, name = module_name(task.file), task.defined_name
    own, _, method = (spelling or task.function).partition(".")
    if all(map(str.isidentifier, module.split("."))):
        yield f"from {module} import {own}" + f" as {name}" * (own != name)
    else:
        yield f"{name} = __import__({module!r}, fromlist=[{own!r}]).{own}"
    if method != task.method:
        yield f"{task.function} = {name}.{method}"


def _adapted(adapter: Script) -> str:
    """Within a function, the adapter's names cannot clash with the snippet's. One that works only
    as a module is imported from the kit."""
    module = adapter.file.removesuffix(".py")
    inline = not _ONLY_IN_A_MODULE.search(adapter.source)
    body = adapter.source.strip() if inline else f"call = __import__({module!r}).call"
    lines = f"# The course's {adapter.file} stands between the grader and your code.", body, ""
    last = "return lambda *arguments: call(function, *arguments)"
    return "\n\ndef adapted(function):\n" + indent("\n".join([*lines, last]), "    ") + "\n"


def _lines(task: Task[Any], sources: Sequence[Source], guards: Sequence[str]) -> Iterator[str]:
    *earlier, last = sources
    for line in dict.fromkeys(line for source in sources for line in source.imports):
        yield re.sub(r"(?<=^from )\w+", lambda module: task.renamed.get(module[0], module[0]), line)
    if last.walks_sets:
        yield _SAME_ORDER
    if task.adapter:
        yield _adapted(task.adapter)
    yield ""
    for source in earlier:
        yield from (*source.setup, source.call)
    yield from (*last.setup, *guards, f"answer = {last.call}", f"print({last.shown})")
    yield from (f"assert {check}" for check in last.checks)
