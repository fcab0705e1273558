"""A solution with its answers taken out, for students to start from.

Comments go too, as they often hold an earlier version.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator

from grader.adopting.outline import Outline, first_line, may_search, reads_input
from grader.contract.running import unguarded
from grader.sandbox.child.demos import assigned_by

# A function with such a name only sets a demo up or shows its result, unless graded code calls it.
_PLUMBING = (
    r"(?i)main$|demo|add_?(edge|node|vertex|child)|create|build|print|display|show|input|^read"
)
_LEFT_TO_DO = "raise NotImplementedError"
_DEFINITIONS = ast.FunctionDef, ast.ClassDef


class Starter:
    """With nothing `graded`, the file is a script. `supplied` are the functions and globals that
    the grader replaces, whose samples stay."""

    def __init__(
        self, outline: Outline, graded: Collection[str], supplied: Collection[str]
    ) -> None:
        self._outline, self._graded, self._supplied = outline, graded, supplied
        self._lines = outline.text.split("\n")
        self._needed = {each for name in graded for each in outline.reach.get(name, ())}

    def text(self) -> str:
        pieces: list[str] = []
        previous = None
        for node in self._kept_in_a_module() if self._graded else self._kept_in_a_script():
            if previous and node.lineno == previous.end_lineno:
                continue  # They share a line.
            if previous and (isinstance(previous, _DEFINITIONS) or isinstance(node, _DEFINITIONS)):
                pieces += ["", ""]
            elif previous and node.lineno > (previous.end_lineno or 0) + 1:
                pieces.append("")
            pieces.append(ast.unparse(node) if node.col_offset else self._written(node))
            previous = node
        if not self._graded:
            pieces += ["", f"{_LEFT_TO_DO}  # Your code goes here."]
        return "\n".join(pieces).strip() + "\n"

    def _kept_in_a_module(self) -> Iterator[ast.stmt]:
        """A loop at the top level may be another solution, and a bare string one in a comment."""
        for node in self._outline.tree.body:
            is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if isinstance(node, _DEFINITIONS) or not (is_text or may_search(node)):
                yield node

    def _kept_in_a_script(self) -> Iterator[ast.stmt]:
        """What reads the input. All before the last loop that does so only prepares for it."""
        nodes = list(unguarded(self._outline.tree.body))
        last = max((at for at, node in enumerate(nodes) if _only_reads(node)), default=-1)
        for at, node in enumerate(nodes):
            is_given = reads_input(node) or not assigned_by(node).isdisjoint(self._supplied)
            if isinstance(node, ast.Import | ast.ImportFrom) or (
                (isinstance(node, ast.Assign) and is_given)
                or (isinstance(node, ast.Assign | ast.For) and at <= last)
            ):
                yield node

    def _keeps_its_body(self, name: str, node: ast.FunctionDef) -> bool:
        if name in self._graded:
            return False
        if node.name in self._supplied or node.name.startswith("__"):
            return True
        is_plumbing = bool(re.search(_PLUMBING, node.name)) and not may_search(node)
        return is_plumbing and name not in self._needed

    def _source(self, node: ast.stmt, last_line: int | None = None) -> str:
        lines = self._lines[first_line(node) - 1 : last_line or node.end_lineno]
        return "\n".join(line for line in lines if not line.lstrip().startswith("#")).rstrip()

    def _written(self, node: ast.stmt, owner: str = "") -> str:
        if isinstance(node, ast.ClassDef) and any(isinstance(m, _DEFINITIONS) for m in node.body):
            members = (self._written(each, f"{node.name}.") for each in node.body)
            header = self._source(node, first_line(node.body[0]) - 1)
            return header + "\n" + "\n\n".join(dict.fromkeys(members))
        if not isinstance(node, ast.FunctionDef) or self._keeps_its_body(owner + node.name, node):
            return self._source(node)
        first = node.body[0]
        before = self._lines[first.lineno - 1].encode()[: first.col_offset].decode()
        if before.strip():  # The body is on the header's line.
            lines = [*self._lines[first_line(node) - 1 : first.lineno - 1], before.rstrip()]
            margin = self._lines[node.lineno - 1][: node.col_offset]
            return "\n".join([*lines, f"{margin}    {_LEFT_TO_DO}"])
        docstring = [self._source(first)] if ast.get_docstring(node) else []
        return "\n".join(
            [self._source(node, first_line(first) - 1), *docstring, before + _LEFT_TO_DO]
        )


def _only_reads(node: ast.stmt) -> bool:
    """Whether it is a loop that reads input, and has no other loop inside."""
    loops = [each for each in ast.walk(node) if isinstance(each, ast.For | ast.While)]
    return isinstance(node, ast.For) and len(loops) == 1 and reads_input(node)
