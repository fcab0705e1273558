"""The opening of a snippet for a file that a plain `import` would not load as the grader did."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from grader.core.program import Program, module_name
from grader.core.tasks import Task
from grader.sandbox.child import mending
from grader.sandbox.messages import Loaded

_READ = """\
data = open({file!r}, 'rb').read()
text = data.decode('utf-16' if data[:1] in b'\\xff\\xfe' else 'utf-8-sig', 'replace')"""
_CELLS = """\
cells = __import__('json').loads(text, strict=False)['cells']
text = '\\n'.join(''.join(cell['source']) for cell in cells if cell['cell_type'] == 'code')"""
_RUN = """\
lines = text.splitlines()
while True:
    try:
        statements = ast.parse('\\n'.join(lines)).body
        break
    except SyntaxError as error:
        at = max(n for n, line in enumerate(lines[: error.lineno]) if line.strip())
        margin = lines[at][: -len(lines[at].lstrip())]
        lines[at] = margin + 'pass' if margin and lines[at].strip() != 'pass' else ''
yours = sys.modules[{module!r}] = type(sys)({module!r})
yours.__file__, keyboard, sys.stdin = {file!r}, sys.stdin, io.StringIO()
for statement in statements:{skip}
    with contextlib.suppress(BaseException):
        exec(compile(ast.Module([statement], []), {file!r}, 'exec'), vars(yours))
sys.stdin = keyboard"""
_SKIP = """
    if lines[statement.lineno - 1].startswith({!r}):
        continue  # It broke a limit."""


def loading_lines(task: Task[Any], program: Program, loaded: Loaded) -> Iterator[str]:
    """After these, the task's file can be imported under its own name."""
    file = posixpath.basename(program.origins.get(task.file, task.file))
    module = module_name(task.file)
    text = program.files[task.file].decode("utf-8", "replace")
    is_notebook = text.startswith(mending.CELL) or file.lower().endswith(".ipynb")
    if is_renamed := file != posixpath.basename(task.file):
        is_module = bool(re.fullmatch(r"[^.]+\.py", file))
    else:
        file, is_module = task.file, True
    troubled = {each.file for each in loaded.problems} | {each.file for each in loaded.mends}
    if is_module and not is_notebook and task.file not in {*troubled, *program.recoded}:
        if is_renamed:
            yield "import sys"
            yield f"sys.modules[{module!r}] = __import__({file[:-3]!r})  # your file"
        return
    yield "# This loads your file as the grader did: whatever fails or waits for input is skipped."
    yield "import ast, contextlib, io, sys"
    lines = [_READ.format(file=file), *[_CELLS] * is_notebook, *_mending(text, loaded)]
    lines.append(_RUN.format(file=file, module=module, skip=_skipping(task, program, loaded)))
    if is_notebook:
        own = (loaded.spelling or task.function).partition(".")[0]
        yield f"if {own!r} in globals():  # This is a new cell of the notebook itself."
        yield f"    sys.modules[{module!r}] = sys.modules[__name__]"
        yield "else:"
    yield indent("\n".join(lines), "    " * is_notebook)
    yield ""


def _mending(text: str, loaded: Loaded) -> Iterator[str]:
    kinds = {mend.kind for mend in loaded.mends}
    if kinds & {mending.SPACES, mending.QUOTES}:
        table = mending.PLAIN_SPACES | mending.STRAIGHT_QUOTES
        odd = {code: chr(code).translate(table) for code in table if chr(code) in text}
        yield f"text = text.translate({odd!r})  # pasted spaces and quotes"
    if mending.TABS in kinds:
        margins = map(len, re.findall(r"(?m)^ {2,}(?=[^\s#])", text))
        yield f"text = text.expandtabs({min(margins, default=8)})"


def _skipping(task: Task[Any], program: Program, loaded: Loaded) -> str:
    starts = tuple(
        program.line(each.file, each.line).partition("  # cell ")[0][:60]
        for each in loaded.problems
        if each.file == task.file and not each.error_type
    )
    return _SKIP.format(starts) if starts else ""
