"""Python that repeats a failure when it is run beside the student's file and the starter's."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any, NamedTuple

from grader.contract.convention import Convention, CourseTestsConvention, Source
from grader.core.case import Case, Outcome, Run
from grader.core.program import Program, module_name
from grader.core.tasks import Script, Task
from grader.core.text import number, printable
from grader.diagnosis.shrinking import Failure
from grader.sandbox.child import repairs, scanner
from grader.sandbox.messages import Loaded
from grader.submission import source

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
# Each cell goes by its own name, so that a traceback quotes it and counts its lines.
_CELLS = """\
import json, linecache, sys, traceback
cells = enumerate(json.loads(text, strict=False)['cells'], 1)
texts = {f'cell {n}': ''.join(c['source']) for n, c in cells if c['cell_type'] == 'code'}
for name, text in texts.items():
    linecache.cache[name] = len(text), None, text.splitlines(True), name
sys.excepthook = traceback.print_exception"""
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
_WITHOUT_BROKEN = """\
for each in statements[:]:  # A definition with a syntax error is left out whole.
    own = slice(each.lineno - 1, each.end_lineno)
    if getattr(each, 'name', '') in {!r} and lines[own] != text.splitlines()[own]:
        statements.remove(each)"""
_JOINED = "text = '\\n'.join(texts.values())"
_NEW_MODULE = """\
yours = sys.modules[{module!r}] = type(sys)({module!r})
yours.__file__, keyboard, sys.stdin = {file!r}, sys.stdin, io.StringIO()"""
_RUN = """\
for statement in statements:
    with contextlib.suppress(BaseException):
        exec(compile(ast.Module([statement], []), {name}, 'exec'), vars(yours))"""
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
    for line in dict.fromkeys(line for each in sources for line in each.imports):
        yield re.sub(r"(?<=^from )\w+", lambda module: task.renamed.get(module[0], module[0]), line)
    if last.walks_sets:
        yield _SAME_ORDER
    if task.adapter:
        yield _adapted(task.adapter)
    yield ""
    for each in earlier:
        yield from (*each.setup, each.call)
    yield from (*guards, *last.setup, f"answer = {last.call}", f"print({last.shown})")
    yield from (f"assert {check}" for check in last.checks)


class _OwnFile(NamedTuple):
    """A file as the student has it. `is_sound` says that Python takes it as it is."""

    file: str
    name: str
    text: str
    is_notebook: bool
    is_sound: bool

    @classmethod
    def of(cls, file: str, program: Program, loaded: Loaded) -> _OwnFile:
        name = _name_as_handed_in(file, program)
        text = program.files[file].decode("utf-8", "replace")
        is_notebook = text.startswith(scanner.CELL) or name.lower().endswith(".ipynb")
        troubled = {each.file for each in loaded.repairs}
        troubled |= {p.file for p in loaded.problems if p.is_syntax_error or not p.error_type}
        is_sound = not is_notebook and file not in {*troubled, *program.recoded}
        return cls(file, name, text, is_notebook, is_sound)

    @property
    def reading(self) -> list[str]:
        """Python that makes `text`, or for a notebook the `texts` of its cells."""
        return [_READ.format(file=self.name), *([_CELLS] if self.is_notebook else [])]

    def parsing(self, program: Program, loaded: Loaded) -> Iterator[str]:
        """Python that makes `statements` of `text`, without any that has a syntax error."""
        yield from _repairs(self.text, loaded)
        yield _PARSE
        broken = (each for each in loaded.problems if each.is_syntax_error)
        if names := [name for each in broken if each.file == self.file for name in each.binds]:
            yield _WITHOUT_BROKEN.format(names)
        if starts := _fatal_lines(self.file, program, loaded):
            yield _WITHOUT_FATAL_LINES.format(starts)


def _name_as_handed_in(file: str, program: Program) -> str:
    name = posixpath.basename(program.origins.get(file, file))
    return file if name == posixpath.basename(file) else name


def is_importable(file: str, program: Program) -> bool:
    """Whether Python would read the student's copy of a file for an `import`."""
    own = _OwnFile.of(file, program, Loaded())
    return own.is_sound and (own.name == file or bool(re.fullmatch(r"[^.]+\.py", own.name)))


def _parsing_lines(task: Task[Any], program: Program, loaded: Loaded) -> Iterator[str]:
    """For a call that runs the file afresh."""
    own = _OwnFile.of(task.file, program, loaded)
    yield "import ast"
    yield f"file = {own.name!r}"
    if own.is_sound:
        yield "statements = ast.parse(open(file, 'rb').read()).body"
    else:
        yield from own.reading
        yield from [_JOINED] if own.is_notebook else []
        yield from own.parsing(program, loaded)


def _loading_lines(task: Task[Any], program: Program, loaded: Loaded) -> Iterator[str]:
    """Lines that let the task's file and its helpers be imported under their own names, where a
    plain `import` would not load them as the grader did."""
    troubled = {each.file for each in loaded.problems} | {each.file for each in loaded.repairs}
    helpers = sorted((troubled & program.origins.keys()) - {task.file})
    for file in (*helpers, task.file):
        own, module = _OwnFile.of(file, program, loaded), module_name(file)
        if file in troubled or not is_importable(file, program):
            defined = (loaded.spelling or task.function).partition(".")[0]
            yield from _loading_by_statement(own, defined, program, loaded)
        elif own.name != file:
            yield "import sys"
            yield f"sys.modules[{module!r}] = __import__({own.name[:-3]!r})  # your file"


def _loading_by_statement(
    own: _OwnFile, defined: str, program: Program, loaded: Loaded
) -> Iterator[str]:
    module, parsing = module_name(own.file), list(own.parsing(program, loaded))
    if own.is_notebook:
        each_cell = indent("\n".join([*parsing, _RUN.format(name="name")]), "    ")
        running = ["for name, text in texts.items():", each_cell]
    else:
        running = [*parsing, _RUN.format(name=repr(own.name))]
    new_module = _NEW_MODULE.format(file=own.name, module=module)
    loading = "\n".join([*own.reading, new_module, *running, "sys.stdin = keyboard"])
    yield "# This loads your file as the grader did: whatever fails or waits for input is skipped."
    yield "import ast, contextlib, io, sys"
    if own.is_notebook:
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


def _fatal_lines(file: str, program: Program, loaded: Loaded) -> tuple[str, ...]:
    """How each statement starts that ended the process."""
    return tuple(
        program.line(each.file, each.line).partition("  # cell ")[0][:60]
        for each in loaded.problems
        if each.file == file and not each.error_type
    )


def files_needed(script: str, convention: Convention[Any], program: Program) -> tuple[str, ...]:
    """The files that a snippet imports or mentions, and those that they do, under the names that
    the student knows. The task's file comes first. A course's tests may need any, so none."""
    if not script or isinstance(convention, CourseTestsConvention):
        return ()
    task = convention.task
    support = (f"{task.renamed.get(name[:-3], name[:-3])}.py" for name in convention.snippet_files)
    texts = dict.fromkeys([*support, *convention.project_files], "") | dict(convention.scripts)
    texts |= {name: data.decode("utf-8", "replace") for name, data in program.files.items()}
    needed, unread = [task.file], [script, texts.get(task.file, "")]
    while unread:
        text = unread.pop(0)
        modules = {each.module.lstrip(".") for each in source.imports(source.bare(text))}
        modules |= set(re.findall(r"__import__\('([\w.]+)'", text))
        for name in texts.keys() - set(needed):
            is_imported = name.endswith(".py") and module_name(name) in modules
            if is_imported or re.search(rf"""['"]{re.escape(name)}['":]""", text):
                needed.append(name)
                unread.append(texts[name] if name.endswith(".py") else "")
    names = (_name_as_handed_in(name, program) for name in (needed[0], *sorted(needed[1:])))
    return tuple(map(printable, dict.fromkeys(names)))
