"""Running your file as the grader does, for the snippets in your feedback. Do not hand this in.

`statements` are a file's top-level statements, as `ast.parse(text).body` gives them.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import io
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from copy import deepcopy
from functools import cache
from types import CodeType, ModuleType
from typing import Any

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# Type hints are not evaluated, as one that names something absent should not cost a function.
_LAZY_HINTS = __future__.annotations.compiler_flag


def load(
    statements: Sequence[ast.stmt], file: str, graded: Collection[str], /, **given: Any
) -> ModuleType:
    """Imports the file afresh. Each global in `given` keeps that value, so whatever the file works
    out from it fits. A line that fails, or that tries out a `graded` function, is skipped."""
    module = ModuleType(file.replace("\\", "/").rpartition("/")[2].partition(".")[0])
    module.__file__, sys.modules[module.__name__] = file, module
    names = vars(module)
    names.update(deepcopy(given))
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")), _keyboard(""):
        for statement in _without_demos(tuple(statements), tuple(graded)):
            with suppress(BaseException):
                exec(compiled(statement, file), names)
            if not isinstance(statement, _DEFINITIONS):
                names.update(deepcopy(given))
    return module


def run(statements: Sequence[ast.stmt], file: str, /, **given: Any) -> ModuleType:
    """Runs the file as a script. Each global in `given` gets that value in place of its first."""
    module = ModuleType("__main__")
    module.__file__ = file
    names, waiting = vars(module), dict(given)
    names.update(given)
    with suppress(SystemExit):
        for statement in unguarded(statements):
            assigned = _assigned_by(statement)
            if not assigned or assigned - waiting.keys():
                exec(compiled(statement, file), names)
            names.update({name: waiting.pop(name) for name in assigned & waiting.keys()})
    return module


def having(thing: Any, /, **attributes: Any) -> Any:
    """The object, with these attributes set."""
    vars(thing).update(attributes)
    return thing


def printed(call: Callable[[], object]) -> str:
    """Makes the call, and returns what it printed."""
    with redirect_stdout(io.StringIO()) as output:
        call()
    return output.getvalue()


def typing(lines: Sequence[Any], call: Callable[[], Any]) -> Any:
    """Makes the call with these lines on standard input. A program may end by `exit()`."""
    with _keyboard("".join(f"{text}\n" for line in lines for text in as_typed(line))):
        with suppress(SystemExit):
            return call()
        return None


def as_typed(value: Any) -> Iterator[str]:
    """A list is one line with spaces between its items, and a list of lists a line for each."""
    if not isinstance(value, list | tuple):
        yield str(value)
    elif any(isinstance(item, list | tuple) for item in value):
        yield from (line for item in value for line in as_typed(item))
    else:
        yield " ".join(map(str, value))


@contextmanager
def _keyboard(text: str) -> Iterator[None]:
    """Prompts are not printed, as they are no part of an answer."""

    def without_prompt(prompt: object = "") -> str:
        if not (line := sys.stdin.readline()):
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")

    before = sys.stdin, builtins.input
    sys.stdin = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    vars(builtins)["input"] = without_prompt
    try:
        yield
    finally:
        sys.stdin, vars(builtins)["input"] = before


@cache
def compiled(statement: ast.stmt, file: str) -> CodeType:
    code: CodeType = compile(ast.Module([statement], []), file, "exec", _LAZY_HINTS)
    return code


@cache
def _without_demos(statements: Sequence[ast.stmt], graded: Sequence[str]) -> list[ast.stmt]:
    """A demo calls a graded function, or any that calls one."""
    nodes = (node for statement in statements for node in ast.walk(statement))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    tried = set(graded)
    while callers := {each.name for each in functions if called_in(each) & tried} - tried:
        tried |= callers
    return [
        statement
        for statement in statements
        if isinstance(statement, _DEFINITIONS) or not called_in(statement) & tried
    ]


def called_in(node: ast.AST) -> set[str]:
    """The names of the functions and methods that it calls."""
    callees = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return {getattr(callee, "id", getattr(callee, "attr", "")) for callee in callees}


def unguarded(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """With the body of `if __name__ == "__main__":` in place of that statement."""
    for statement in statements:
        match statement:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                yield from statement.body
            case _:
                yield statement


def _assigned_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return set()
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    names = (node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
