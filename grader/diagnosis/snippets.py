"""Python that repeats a failure when it is run beside the student's file and the starter's."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any, NamedTuple

from grader.contract.convention import Source
from grader.core.case import Case, Outcome, Run
from grader.core.program import Program, module_name
from grader.core.tasks import Script, Task
from grader.core.text import number
from grader.diagnosis.shrinking import Failure
from grader.sandbox.child import repairs, scanner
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


_READ = """\
data = open({file!r}, 'rb').read()
text = data.decode('utf-16' if data[:1] in b'\\xff\\xfe' else 'utf-8-sig', 'replace')"""
_CELLS = """\
cells = __import__('json').loads(text, strict=False)['cells']
text = '\\n'.join(''.join(cell['source']) for cell in cells if cell['cell_type'] == 'code')"""
_PARSE = """\
lines = text.splitlines()
while True:
    try:
        statements = ast.parse('\\n'.join(lines)).body
        break
    except SyntaxError as error:
        at = max(n for n, line in enumerate(lines[: error.lineno]) if line.strip())
        margin = lines[at][: -len(lines[at].lstrip())]
        lines[at] = margin + 'pass' if margin and lines[at].strip() != 'pass' else ''"""
_RUN = """\
yours = sys.modules[{module!r}] = type(sys)({module!r})
yours.__file__, keyboard, sys.stdin = {file!r}, sys.stdin, io.StringIO()
for statement in statements:
    with contextlib.suppress(BaseException):
        exec(compile(ast.Module([statement], []), {file!r}, 'exec'), vars(yours))
sys.stdin = keyboard"""
_WITHOUT_FATAL_LINES = """\
# This leaves out what broke a limit.
statements = [each for each in statements if not lines[each.lineno - 1].startswith({!r})]"""


def snippet(failure: Failure, earlier: Sequence[Case], program: Program, loaded: Loaded) -> str:
    """`earlier` are calls that must come first."""
    judge, run = failure.assessment.judge, failure.run
    task, script = judge.task, judge.whole_snippet([*earlier, failure.case])
    if script == "":
        return ""
    guards = list(_before_the_call(task, run))
    reloads = judge.convention.has_own_call and judge.convention.form.reloads
    if script is None:
        if (last := failure.assessment.snippet(failure.criterion)) is None:
            return ""
        sources = [*map(judge.convention.call_source, earlier), last]
        imports = [] if reloads else import_lines(task, loaded.spelling)
        script = "\n".join([*imports, *_lines(task, sources, guards)])
    else:
        script = "\n".join([*guards, script])
    code, lines = program.files[task.file], list(_warning(run))
    if b"random" in code and "random.seed" not in script:
        lines += _SEEDING
    if b"sleep" in code and not run.died:
        lines += _NO_SLEEP
    if reloads:
        return "\n".join(
            [*lines, *_parsing_lines(task, program, loaded), _respelled(script, task, loaded)]
        )
    return "\n".join([*lines, *_loading_lines(task, program, loaded), script])


def _respelled(script: str, task: Task[Any], loaded: Loaded) -> str:
    own, _, method = (loaded.spelling or task.function).partition(".")
    script = script.replace(f"module.{task.defined_name}(", f"module.{own}(")
    return script.replace(f"instance.{task.method}(", f"instance.{method}(")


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
        alias = "" if own == name else f" as {name}"
        yield f"from {module} import {own}{alias}"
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
    options = "".join(f", {name}={value!r}" for name, value in adapter.options.items())
    last = f"return lambda *arguments: call(function, *arguments{options})"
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
    yield from (*guards, *last.setup, f"answer = {last.call}", f"print({last.shown})")
    yield from (f"assert {check}" for check in last.checks)


class _OwnFile(NamedTuple):
    """The task's file as the student has it. `is_sound` says that Python takes it as it is."""

    name: str
    text: str
    is_notebook: bool
    is_sound: bool

    @classmethod
    def of(cls, task: Task[Any], program: Program, loaded: Loaded) -> _OwnFile:
        name = posixpath.basename(program.origins.get(task.file, task.file))
        name = task.file if name == posixpath.basename(task.file) else name
        text = program.files[task.file].decode("utf-8", "replace")
        is_notebook = text.startswith(scanner.CELL) or name.lower().endswith(".ipynb")
        troubled = {each.file for each in loaded.repairs}
        troubled |= {p.file for p in loaded.problems if p.is_syntax_error or not p.error_type}
        is_sound = not is_notebook and task.file not in {*troubled, *program.recoded}
        return cls(name, text, is_notebook, is_sound)

    def parsing(self, loaded: Loaded) -> str:
        """Python that makes `statements`, without whatever has a syntax error."""
        cells = [_CELLS] if self.is_notebook else []
        return "\n".join(
            [_READ.format(file=self.name), *cells, *_repairs(self.text, loaded), _PARSE]
        )


def _parsing_lines(task: Task[Any], program: Program, loaded: Loaded) -> Iterator[str]:
    """For a call that runs the file afresh."""
    own = _OwnFile.of(task, program, loaded)
    yield "import ast"
    yield f"file = {own.name!r}"
    yield (
        "statements = ast.parse(open(file, 'rb').read()).body"
        if own.is_sound
        else own.parsing(loaded)
    )
    if starts := _fatal_lines(task, program, loaded):
        yield _WITHOUT_FATAL_LINES.format(starts)


def _loading_lines(task: Task[Any], program: Program, loaded: Loaded) -> Iterator[str]:
    """Lines that let the task's file be imported under its own name, where a plain `import` would
    not load it as the grader did."""
    own, module = _OwnFile.of(task, program, loaded), module_name(task.file)
    is_renamed = own.name != task.file
    is_module = not is_renamed or re.fullmatch(r"[^.]+\.py", own.name)
    if is_module and own.is_sound and all(each.file != task.file for each in loaded.problems):
        if is_renamed:
            yield "import sys"
            yield f"sys.modules[{module!r}] = __import__({own.name[:-3]!r})  # your file"
        return
    yield "# This loads your file as the grader did: whatever fails or waits for input is skipped."
    yield "import ast, contextlib, io, sys"
    lines = [own.parsing(loaded)]
    if starts := _fatal_lines(task, program, loaded):
        lines.append(_WITHOUT_FATAL_LINES.format(starts))
    loading = "\n".join([*lines, _RUN.format(file=own.name, module=module)])
    if own.is_notebook:
        defined = (loaded.spelling or task.function).partition(".")[0]
        yield f"if {defined!r} in globals():  # This is a new cell of the notebook itself."
        yield f"    sys.modules[{module!r}] = sys.modules[__name__]"
        yield "else:"
        loading = indent(loading, "    ")
    yield loading
    yield ""


def _repairs(text: str, loaded: Loaded) -> Iterator[str]:
    kinds = {repair.kind for repair in loaded.repairs}
    if kinds & {repairs.SPACES, repairs.QUOTES}:
        table = repairs.PLAIN_SPACES | repairs.STRAIGHT_QUOTES
        odd = {code: chr(code).translate(table) for code in table if chr(code) in text}
        yield f"text = text.translate({odd!r})  # pasted spaces and quotes"
    if repairs.TABS in kinds:
        margins = map(len, re.findall(r"(?m)^ {2,}(?=[^\s#])", text))
        yield f"text = text.expandtabs({min(margins, default=8)})"


def _fatal_lines(task: Task[Any], program: Program, loaded: Loaded) -> tuple[str, ...]:
    """How each statement starts that ended the process."""
    return tuple(
        program.line(each.file, each.line).partition("  # cell ")[0][:60]
        for each in loaded.problems
        if each.file == task.file and not each.error_type
    )
