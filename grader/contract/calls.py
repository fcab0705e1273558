"""From a task's `Call` to Python text. The child runs that text, and snippets show it.

A convention offers *inputs*: names such as `n` or `graph`, each with its Python. A task's keys say
where they go, and may work out other values from them.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from grader.core.tasks import Call, Task
from grader.core.text import listing

PRINTED, RETURNED = "printed", "returned"
# The student's module and, for a method, its object.
_MODULE, _INSTANCE = "module", "instance"
# What the call printed, for an answer that lies partly there.
_OUTPUT = "output"
_NAMED = re.compile(r"\s*([^\W\d]\w*)\s*=(?!=)\s*(.+)", re.DOTALL)


class Lines(NamedTuple):
    """Statements, and then an expression whose value is the answer."""

    setup: tuple[str, ...]
    answer: str


def _python(value: Any) -> str:
    """A string is Python already."""
    if isinstance(value, str):
        return value.strip()
    return f'float("{value}")' if value in (float("inf"), float("-inf")) else repr(value)


def _split(value: Any) -> tuple[str, str]:
    """The name in `board = [0] * n`, or "", and the rest."""
    named = _NAMED.fullmatch(_python(value))
    return (named[1], named[2]) if named else ("", _python(value))


@lru_cache(maxsize=1024)
def names_in(text: str) -> tuple[str, ...]:
    """The variables that an expression reads and does not bind. Raises `SyntaxError`."""
    nodes = list(ast.walk(ast.parse(f"[{text}]", mode="eval")))
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return tuple(name.id for name in names if name.id not in bound)


class Form:
    """A task's call, with its convention's defaults filled in.

    inputs      the names that the convention offers
    recorded    those whose use is judged, and which a file therefore gets only once it is imported
    filled      one that code may fill in, in place of returning it
    false_is_none  whether a call that returns False has no answer, whatever it left behind
    """

    def __init__(
        self,
        task: Task[Any],
        call: Call,
        inputs: Collection[str],
        recorded: Collection[str] = (),
        filled: str = "",
        false_is_none: bool = True,
    ) -> None:
        self.task, self.call, self.inputs = task, call, inputs
        self._recorded, self._filled, self._false_is_none = recorded, filled, false_is_none
        self._arguments = [_split(each) for each in call.arguments or ()]
        self._constructor = [_split(each) for each in call.constructor]
        self._own = {name: text for name, text in (*self._constructor, *self._arguments) if name}

    def defines(self, name: str) -> bool:
        """Whether an argument makes a value of this name itself, as `board = [-1] * n` does."""
        return name in self._own

    @property
    def is_printed(self) -> bool:
        return self.call.answer == PRINTED

    @cached_property
    def _expressions(self) -> dict[str, list[str]]:
        call = self.call
        return {
            "arguments": [text for _, text in self._arguments],
            "constructor": [text for _, text in self._constructor],
            "attributes": list(map(_python, call.attributes.values())),
            "globals": list(map(_python, call.globals.values())),
            "input": list(map(_python, call.input)),
            "answer": [] if self.is_printed else [call.answer],
        }

    @cached_property
    def uses(self) -> Counter[str]:
        """How often the keys use each name. `problems` must have found none."""
        texts = (text for each in self._expressions.values() for text in each)
        return Counter([*self._own, *(name for text in texts for name in names_in(text))])

    @cached_property
    def reloads(self) -> bool:
        call = self.call
        return bool(call.reload or call.script or call.globals or self.uses[_MODULE])

    @cached_property
    def builds_class(self) -> bool:
        """Whether it needs the class, or the module, and not something that is ready to call."""
        call = self.call
        return bool(self.reloads or call.constructor or call.attributes or self.uses[_INSTANCE])

    @property
    def helpers(self) -> list[str]:
        """The functions of `grader.contract.running` that its lines use."""
        call = self.call
        needed: dict[str, object] = {"load": self.reloads and not call.script, "run": call.script}
        needed |= {"printed": self.is_printed or self.uses[_OUTPUT], "typing": call.input}
        needed |= {"having": self.uses["having"]}
        return [name for name in needed if needed[name]]

    def problems(self) -> Iterator[str]:
        call, method = self.call, self.task.method
        if (call.constructor or call.attributes) and not method:
            yield '`constructor` and `attributes` are for a `function` such as "Solver.solve"'
        if call.script and (call.arguments or method or self.task.adapter):
            yield "a `script` has no `function`, `arguments` or `adapter`; use `input` or `globals`"
        known = {*self.inputs, *self._own, _MODULE, "having", *dir(builtins)}
        for key, texts in self._expressions.items():
            later = (
                {RETURNED, _OUTPUT, *([_INSTANCE] if method else [])} if key == "answer" else set()
            )
            for text in texts:
                try:
                    unknown = [name for name in names_in(text) if name not in known | later]
                except (SyntaxError, ValueError):
                    yield f"under `{key}`, {text!r} is not Python"
                    return
                for name in unknown:
                    choices = listing([f'"{each}"' for each in self.inputs], "or")
                    yield (
                        f"`{key}` cannot hold {name!r} here; use {choices}. For text write "
                        f'"\'{name}\'", and for a name of the student\'s "{_MODULE}.{name}"'
                    )

    def lines(self, function: str, inputs: Mapping[str, str]) -> Lines:
        """`function` is Python for what the convention is handed. An input that is empty is left
        out. To run the file afresh, the lines need the variables `file` and `statements`."""
        inputs = {name: text for name, text in inputs.items() if not self.defines(name)}
        setup = self._definitions(inputs)
        defined = {line.partition(" = ")[0] for line in setup}

        def value(written: Any) -> str:
            name, text = _split(written)
            return name or (text if text in defined else inputs.get(text, text))

        call, task = self.call, self.task
        given = {name: value(each) for name, each in call.globals.items()}
        if call.script:
            made = f"run(statements, file{_keywords(given)})"
        else:
            if self.reloads:
                setup += self._loading(given)
                function = f"{_MODULE}.{task.defined_name}"
            setup += [f"{name} = {text}" for name, text in self._own.items()]
            if task.method and self.builds_class:
                setup.append(f"{_INSTANCE} = {function}({', '.join(map(value, call.constructor))})")
                setup += [f"{_INSTANCE}.{k} = {value(each)}" for k, each in call.attributes.items()]
                function = f"{_INSTANCE}.{task.method}"
            callee = task.adapted(function) if self.builds_class else function
            made = f"{callee}({', '.join(filter(None, map(value, call.arguments or ())))})"
        return self._with_answer(setup, made, ", ".join(map(value, call.input)))

    def _definitions(self, inputs: Mapping[str, str]) -> list[str]:
        """An input that is used once, by itself, is written in its place and needs no line."""
        call = self.call
        written = (*(call.arguments or ()), *call.constructor, *call.input)
        alone = Counter(map(_python, (*written, *call.attributes.values())))
        needed = {name for name, times in self.uses.items() if times > 1 or not alone[name]}
        needed.add(self._filled)
        for name, text in reversed(list(inputs.items())):
            if self.uses[name] or name in needed - {self._filled}:
                needed.update(names_in(text))
        return [
            f"{name} = {text}"
            for name, text in inputs.items()
            if name in needed and name != text and (self.uses[name] or name != self._filled)
        ]

    def _loading(self, given: Mapping[str, str]) -> list[str]:
        unknown = {*self._recorded, _MODULE}
        early = {name: text for name, text in given.items() if unknown.isdisjoint(names_in(text))}
        graded = list(self.call.graded or [self.task.function.rpartition(".")[2]])
        first = f"{_MODULE} = load(statements, file, {graded}{_keywords(early)})"
        return [first, *(f"{_MODULE}.{name} = {text}" for name, text in given.items())]

    def _with_answer(self, setup: list[str], made: str, typed: str) -> Lines:
        answer = self.call.answer
        if typed:
            made = f"typing([{typed}], lambda: {made})"
        if self.is_printed:
            return Lines(tuple(setup), f"printed(lambda: {made})")
        if self.uses[_OUTPUT]:
            setup = [*setup, "results = []", f"{_OUTPUT} = printed(lambda: results.append({made}))"]
            made = "results[0]"
        if self.call.script:
            return Lines((*setup, f"{_MODULE} = {made}"), answer)
        if answer == RETURNED and self.uses[self._filled]:
            answer = f"{self._filled} if {RETURNED} is True or {RETURNED} is None else {RETURNED}"
        elif answer == RETURNED:
            return Lines(tuple(setup), made)
        elif self._false_is_none and RETURNED not in names_in(answer):
            answer = f"None if {RETURNED} is False else {answer}"
        return Lines((*setup, f"{RETURNED} = {made}"), answer)

    def rules(self) -> Iterator[str]:
        """For the handout, in Markdown."""
        call, task = self.call, self.task
        if call.script:
            yield f"`{task.file}` is run as a script, once for each case."
        else:
            built = f"({', '.join(map(_python, call.constructor))})." if task.method else ""
            arguments = ", ".join(name or text for name, text in self._arguments)
            yield f"The call is `{task.defined_name}{built}{task.method}({arguments})`."
        yield from (f"In it, `{name}` starts as `{text}`." for name, text in self._own.items())
        for owner, values in (("the object's", call.attributes), ("your global", call.globals)):
            for name, each in values.items():
                if name not in dir(builtins):
                    yield f"Before that, {owner} `{name}` is set to `{_python(each)}`."
        if self.reloads and not call.script:
            yield "Your file is imported afresh for each call, without the lines that try it out."
        if call.input:
            texts = (f"`{_python(each)}`".replace("`*", "each item of `", 1) for each in call.input)
            yield (
                f"Standard input holds {listing(list(texts))}, on separate lines. A list or a "
                "tuple has spaces between its items, and prompts are ignored."
            )
        if self.is_printed:
            yield "Print your answer. What you return is ignored."
        elif call.answer != RETURNED:
            words = {RETURNED: "what you return", _OUTPUT: "what you print"}
            words |= {_MODULE: "your file", _INSTANCE: "the object"}
            terms = [
                f"`{name}` is {words[name]}" for name in words if name in names_in(call.answer)
            ]
            where = f", where {listing(terms)}" if terms else ""
            yield f"Your answer is read afterwards, as `{call.answer}`{where}."
        elif self.uses[self._filled]:
            yield f"You may fill in `{self._filled}` and return `True`, or `False` if you cannot."


def _keywords(values: Mapping[str, str]) -> str:
    return "".join(f", {name}={text}" for name, text in values.items())
