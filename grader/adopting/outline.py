"""What can be read from a file without running it: its functions, who calls whom, its globals."""

from __future__ import annotations

import ast
from contextlib import suppress
from functools import cached_property
from typing import Any

from grader.contract.running import called_in, unguarded
from grader.sandbox.child.demos import assigned_by


class Outline:
    """`functions` has the functions and methods, by the names that a task would give them."""

    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)
        self.functions: dict[str, ast.FunctionDef] = {}
        for node in self.tree.body:
            members = node.body if isinstance(node, ast.ClassDef) else [node]
            owner = f"{node.name}." if isinstance(node, ast.ClassDef) else ""
            self.functions |= {owner + m.name: m for m in members if isinstance(m, ast.FunctionDef)}
        definitions = ast.FunctionDef, ast.ClassDef
        self.top_level = [each for each in self.tree.body if not isinstance(each, definitions)]

    def _mentioned_in(self, node: ast.AST) -> set[str]:
        """The functions that it names. A class stands for its special methods."""
        names = {getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node)}
        return {
            name
            for name, function in self.functions.items()
            if (name.partition(".")[0] if function.name.startswith("__") else function.name)
            in names
        }

    @cached_property
    def reach(self) -> dict[str, list[str]]:
        """For each function, itself and all that it may come to call."""
        direct = {name: self._mentioned_in(node) for name, node in self.functions.items()}
        reach = {name: [name] for name in self.functions}
        for found in reach.values():
            for each in found:
                found += sorted(direct[each].difference(found))
        return reach

    @cached_property
    def searches(self) -> set[str]:
        """The functions that have a `while`, or that call themselves."""
        return {
            name
            for name, node in self.functions.items()
            if may_search(node) or node.name in called_in(node)
        }

    @cached_property
    def variables(self) -> list[str]:
        """The globals that hold data."""
        declared = (node.names for node in ast.walk(self.tree) if isinstance(node, ast.Global))
        assigned = (sorted(assigned_by(statement)) for statement in self.top_level)
        return list(dict.fromkeys(name for names in (*assigned, *declared) for name in names))

    @cached_property
    def imported_variables(self) -> set[str]:
        """Those that an import defines, since they need no keyboard and no `__main__`."""
        plain = (each for each in self.top_level if not isinstance(each, ast.If))
        return {name for each in plain if not reads_input(each) for name in assigned_by(each)}

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The first value that is spelled out for each global."""
        values: dict[str, Any] = {}
        for statement in unguarded(self.tree.body):
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ):
                    with suppress(ValueError, TypeError):
                        values.setdefault(name, ast.literal_eval(value))
        return values

    @cached_property
    def literals(self) -> list[Any]:
        found = []
        for node in ast.walk(self.tree):
            if isinstance(node, ast.List | ast.Tuple | ast.Constant):
                with suppress(ValueError, TypeError):
                    found.append(ast.literal_eval(node))
        return [each for each in found if isinstance(each, list | tuple | str)]


def reads_input(node: ast.AST) -> bool:
    return "input(" in ast.unparse(node)


def first_line(node: ast.stmt) -> int:
    """With its decorators."""
    return int((*getattr(node, "decorator_list", ()), node)[0].lineno)


def may_search(node: ast.AST) -> bool:
    """Whether it has a `while` that is not for reading input."""
    return any(isinstance(each, ast.While) and not reads_input(each) for each in ast.walk(node))
