"""The text of an adopted assignment: its commented assignment.toml and its handout."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit

from grader.adopting.outline import Outline
from grader.adopting.trials import Fit
from grader.contract.guessing import Keys
from grader.core.text import printable

_SUBMISSION_SECONDS = 600
_LAST_KEYS = {"points": 1, "limits": 2}
_COMMENTS = {
    "packages": "what students may import, beside the standard library",
    "file": "what students hand in",
    "arguments": "each is Python, worked out afresh for every case",
    "constructor": "what the class is built with",
    "attributes": "set on the object before the call",
    "globals": "set in the student's file before the call",
    "input": "the lines on standard input",
    "script": "the file is run from top to bottom",
    "reload": "the file is imported afresh for each case",
    "answer": "where the answer is read from",
    "returns": "what the answer holds",
    "interface": "the form in which the problem is given",
    "points": "change these as you like",
    "limits": "for each call",
    "tests": "students get these in the kit",
    "hidden_tests": "students never see these",
}
ADAPTER = '''"""Stands between the grader and a student's code. See docs/handouts.md."""


def call(function, *arguments):
    """`function` is the student's `{function}`, and `arguments` are what the task passes.

    Build what the function needs from them, call it, and return the answer as the task expects it.
    """
    raise NotImplementedError("write the adapter")
'''


def _value(value: Any) -> str:
    if not isinstance(value, Mapping):
        return str(tomlkit.item(value).as_string())
    pairs = (f"{tomlkit.key(key).as_string()} = {_value(each)}" for key, each in value.items())
    return f"{{ {', '.join(pairs)} }}"


def _lines(keys: Keys) -> list[str]:
    lines = []
    for key in sorted(keys, key=lambda key: _LAST_KEYS.get(key, 0)):
        line = f"{key} = {_value(keys[key])}"
        lines.append(f"{line}  # {_COMMENTS[key]}" if key in _COMMENTS else line)
    return lines


def _comment(text: str) -> str:
    return "# " + " ".join(printable(text).split())


def settings_text(
    title: str, packages: Sequence[str], fits: Sequence[Fit], tests: Keys | None
) -> str:
    lines = [
        "# Written by `grader adopt`. After any change, run `grader verify` on this folder.",
        *_lines({"title": title, **({"packages": list(packages)} if packages else {})}),
        "",
        "[limits]",
        f"submission_seconds = {_SUBMISSION_SECONDS}  # for all tasks together",
    ]
    names = {"tests"} if tests else set()
    for number, fit in enumerate(fits, 1):
        table = fit.table()
        if table["name"] in names:
            table |= {"name": f"{table['name']}_{number}"}
            table |= {"function": fit.function} if fit.function else {}
        names.add(table["name"])
        notes = [f"Left out: {each.what}, since {reason}." for each, reason in fit.left_out]
        comments = map(_comment, [f"This is {fit.guess.about}.", *notes])
        lines += ["", *comments, "[[tasks]]", *_lines(table)]
    if tests:
        lines += ["", "# Your own tests.", "[[tasks]]", *_lines(tests)]
    return "\n".join(lines) + "\n"


def handout_text(title: str, fits: Sequence[Fit], outlines: Mapping[str, Outline]) -> str:
    """The prose, after which the rules are rendered."""
    lines = [f"# {title}"]
    for file, outline in outlines.items():
        lines += ["", f"Fill in `{file}`, and hand it in. Keep the names that it has.", ""]
        for fit in (each for each in fits if each.file == file):
            if node := outline.functions.get(fit.entry.function):
                signature = f"{fit.entry.function}({ast.unparse(node.args)})"
                lines.append(f"- `{signature}` is {fit.guess.about}.")
            else:
                lines.append(f"- The file is a script for {fit.guess.about}.")
    lines += ["", "To check your work, run `python check.pyz` from the kit."]
    return "\n".join(lines) + "\n"
