"""What to do about an exception: the values that met in it, and the name that was meant."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from importlib import import_module

from grader.core.case import Run
from grader.core.program import module_name
from grader.core.recording import RAISE, RETURN, CallState, Moment, Value
from grader.core.text import as_code, listing_of_first
from grader.diagnosis.listing import Listing, name_of
from grader.diagnosis.walkthrough import says_something
from grader.submission import source

_MOST_VALUES, _MOST_ATTRIBUTES = 4, 16
# Where a name that is not defined is looked for. Of the others, only the module itself is.
_LIBRARIES = ("math", "collections", "heapq", "itertools", "functools", "copy", "queue", "random")
_OTHER_LIBRARIES = ("sys", "time", "operator", "bisect", "dataclasses", "string", "re", "os")
_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_UNASSIGNED = re.compile(r"(?:UnboundLocal|Name)Error: .*(?:local|free) variable '(\w+)'")
_NO_ATTRIBUTE = re.compile(r"AttributeError: .* has no attribute '(\w+)'")


def about_the_crash(run: Run, listing: Listing, modules: Collection[str]) -> list[str]:
    """Sentences for a run that raised. `modules` are the course's, which a student can import."""
    own = [frame for frame in run.frames if frame[0] in listing.program.origins]
    if not own or run.error_type in ("", "RecursionError"):
        return []
    seen = (each.stack[-1] for each in run.recording.of_kind(RAISE))
    call = next((each for each in seen if each.file == own[-1][0]), CallState(0, *own[-1], ()))
    crash = _Crash(run, listing, call)
    if found := _UNDEFINED.match(run.error_line):
        return list(crash.undefined(found[1], modules))
    if found := _UNASSIGNED.match(run.error_line):
        return list(crash.unassigned(found[1]))
    found = _NO_ATTRIBUTE.match(run.error_line)
    return [*crash.values(), *(crash.no_attribute(found[1]) if found else ())]


class _Crash:
    """`call` is the innermost of the student's. An untraced run tells nothing of its variables."""

    def __init__(self, run: Run, listing: Listing, call: CallState) -> None:
        self._recording, self._listing, self._call = run.recording, listing, call
        self._file, self._variables = listing[call.file], dict(call.variables)
        self._statement = self._file.statement_at(call.line)
        self._stack = next((each.stack for each in run.recording.of_kind(RAISE)), ())

    def _line(self, file: str, line: int) -> str:
        return self._listing.line_name(file, line, seen_from=self._call.file)

    # The values.

    def values(self) -> Iterator[str]:
        for name in self._names_involved()[:_MOST_VALUES]:
            value = self._variables[name]
            yield f"`{name}` is `{as_code(value.text(), 120)}`. {self._origin(name, value)}".strip()
        if returned := self._latest_return(self._statement.lines, len(self._recording.lines)):
            inner, text = returned.stack[-1], as_code(returned.subject.text(), 120)
            where = self._line(inner.file, inner.line)
            yield f"`{inner.function}` had just returned `{text}`, on {where}."

    def _names_involved(self) -> list[str]:
        """Those of the expression that failed, or of its statement where Python does not say."""
        nodes, shift = self._statement.nodes(), self._statement.first - 1
        placed = [each for each in nodes if isinstance(each, ast.expr)]
        failed = [each for each in placed if _span(each, shift) == self._recording.expression]
        has_returned = self._latest_return(self._statement.lines, len(self._recording.lines))
        for candidates in (ast.walk(failed[0]) if failed else (), () if has_returned else placed):
            read = [n for n in candidates if isinstance(getattr(n, "ctx", None), ast.Load)]
            names = map(name_of, sorted(read, key=lambda node: _span(node, 0)))
            if read:
                known = (n for n in names if says_something(self._variables.get(n, Value(""))))
                return list(dict.fromkeys(known))
        return []

    def _origin(self, name: str, value: Value) -> str:
        recording, call = self._recording, self._call
        if not recording.is_whole or name in self._statement.comprehension_variables():
            return ""
        ran = [(at, line) for at, (n, _, line) in enumerate(recording.lines) if n == call.number]
        while ran and ran[-1][1] in self._statement.lines:
            ran.pop()
        assigning = {n for n in {line for _, line in ran} if self._assigns(n, name)}
        if not assigning:
            definition = self._file.function_at(call.line)[:1]
            is_parameter = any(
                isinstance(node, ast.arg) and node.arg == name
                for statement in definition
                for node in statement.nodes()
            )
            if is_parameter and len(self._stack) > 1:
                return f"It was passed in on {self._line(*self._stack[-2][1:3])}."
            return ""
        at, line = next(each for each in reversed(ran) if each[1] in assigning)
        statement = self._file.statement_at(line)
        quoted = as_code(" ".join(self._code_of(statement.first).split()), 70)
        sentence = f"It was set on {self._line(call.file, statement.first)}, `{quoted}`"
        later = [n for n, (number, *_) in enumerate(recording.lines) if number == call.number]
        returned = self._latest_return(statement.lines, next((n for n in later if n > at), at))
        if returned and value in (returned.subject, *returned.subject.parts):
            inner = returned.stack[-1]
            where = self._line(inner.file, inner.line)
            sentence += f", from what `{inner.function}` returned on {where}"
        return f"{sentence}."

    def _assigns(self, line: int, name: str) -> bool:
        return self._file.statement_at(line).assigns(name)

    def _code_of(self, line: int) -> str:
        return self._file.quoted(line).code

    def _latest_return(self, lines: Sequence[int], lines_run: int) -> Moment | None:
        """Of a call that the failing call made on one of these lines, just before that moment."""
        for moment in reversed(self._recording.of_kind(RETURN)):
            callers = [(each.number, each.line in lines) for each in moment.stack[-2:-1]]
            if callers == [(self._call.number, True)] and moment.lines_run == lines_run:
                return moment if moment.call == moment.stack[-1].number else None
        return None

    # The names.

    def undefined(self, name: str, modules: Collection[str]) -> Iterator[str]:
        if line := self._import_of(name, modules):
            yield f"`{name}` is probably not imported. Add `{line}` at the top of your file."
        elif f"self.{name}" in self._variables or self._defines(rf"{name}\(\s*self\b"):
            yield f"Your class has a `{name}`. Did you mean `self.{name}`?"
        else:
            defined = re.findall(r"\b(?:def|class) +(\w+)", self._file.text)
            top_level = source.definitions(source.bare(self._file.text))
            known = [*self._variables, *defined, *top_level, *dir(builtins)]
            if near := _nearest(name, known):
                yield f"Nothing is called `{name}` here. Did you mean `{near}`?"
            else:
                yield (
                    f"Nothing is called `{name}` here. A function sees only its parameters, what "
                    "it has assigned, and the names that are defined outside it."
                )

    def _defines(self, pattern: str) -> bool:
        return bool(re.search(rf"\bdef +{pattern}", self._file.text))

    def _import_of(self, name: str, modules: Collection[str]) -> str:
        """A variable may be called `queue` or `count`, so it must be used like the import."""
        text, program = self._statement.bare, self._listing.program
        attribute = re.search(rf"\b{name}\.(\w+)", text)
        own = {module_name(f): f for f in program.files if f.endswith(".py")}
        if attribute and name in (*_LIBRARIES, *_OTHER_LIBRARIES):
            return f"import {name}" if hasattr(import_module(name), attribute[1]) else ""
        if attribute and name in ("np", "numpy"):
            return "import numpy as np" if name == "np" else "import numpy"
        if attribute and name in own:
            return f"import {name}" if attribute[1] in self._definitions(own[name]) else ""
        if attribute and name in modules:
            is_a_parameter = self._defines(rf"\w+\([^)]*\b{name}\b")
            return "" if is_a_parameter else f"import {name}"
        for module, file in own.items():
            if file != self._call.file and name in self._definitions(file):
                return f"from {module} import {name}"
        if name == "inf" or re.search(rf"\b{name}\(", text):
            for module in _LIBRARIES:
                if hasattr(import_module(module), name):
                    return f"from {module} import {name}"
        return ""

    def _definitions(self, file: str) -> Collection[str]:
        return source.definitions(source.bare(self._listing[file].text))

    def unassigned(self, name: str) -> Iterator[str]:
        function = self._file.function_at(self._call.line)
        lines = [self._line(self._call.file, s.first) for s in function if s.assigns(name)]
        if lines:
            yield (
                f"`{name}` is set only on {listing_of_first(lines, 3)}, which had not given it a "
                "value yet in this call."
            )
        outer = self._file.function_at(self._call.line, outermost=True)
        if name in self._definitions(self._call.file):
            yield f"To change the `{name}` that is outside the function, declare it `global`."
        elif any(each.assigns(name) for each in outer if each not in function):
            yield f"To change the `{name}` of the function around it, declare it `nonlocal`."
        else:
            yield "Give it a first value before the loop or the `if`."

    def no_attribute(self, name: str) -> Iterator[str]:
        is_called = bool(re.search(rf"\.\s*{name}\s*\(", self._statement.bare))
        known = [
            each for each in self._recording.attributes if each.endswith("()") or not is_called
        ]
        bare = {each.removesuffix("()"): each for each in known}
        if near := _nearest(name, bare):
            yield f"Did you mean `{near}` in place of `{name}`?"
        if 0 < len(known) <= _MOST_ATTRIBUTES:
            names = listing_of_first([f"`{each}`" for each in bare], _MOST_ATTRIBUTES)
            yield f"{'Its methods are' if is_called else 'It has'} {names}."


def _span(node: ast.AST, shift: int) -> tuple[int, ...]:
    line, column, last, end = (
        getattr(node, key) for key in ("lineno", "col_offset", "end_lineno", "end_col_offset")
    )
    return line + shift, column, last + shift, end


def _nearest(name: str, known: Collection[str]) -> str:
    """Capitals and underscores count for nothing."""
    folded = {each.lower().replace("_", ""): each for each in known if each != name}
    close = get_close_matches(name.lower().replace("_", ""), folded, n=1, cutoff=0.7)
    return folded[close[0]] if close else ""
