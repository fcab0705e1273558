"""A copy of a student's functions that can depend only on their arguments, plain data and `random`.

Wherever the original would use anything else, such as the clock, a file or a class of its own,
the copy gives up. So whatever the copy returns, the original would have returned too.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import copy
import dis
import marshal
import random
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from io import StringIO
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grader.sandbox.child.demos import assigned_by, names_in

_PURE_MODULES = {"collections", "copy", "itertools", "math", "numpy", "operator", "_operator", "re"}
_MODULES_WITH_CONSTANTS = {"math", "numpy", "sys"}
_PURE_BUILTINS = {
    *(bool, dict, float, frozenset, int, list, range, set, slice, str, tuple, type),
    *(all, any, enumerate, filter, iter, len, map, max, min, next, reversed, sorted, sum, zip),
    *(abs, chr, divmod, isinstance, ord, pow, repr, round),
}
_MOST_NODES, _LARGEST_DATA = 10_000, 2000
_STORES = ("STORE_GLOBAL", "STORE_ATTR")
# The names by which the rewritten code calls the grader's. No source can spell them.
_GIVE_UP, _RECURSIVE = "<give up>", "<recursive>"


class GaveUp(BaseException):
    pass


class CountingRandom(random.Random):
    draws = 0

    def random(self) -> float:
        self.draws += 1
        return super().random()

    def getrandbits(self, bits: int, /) -> int:
        self.draws += 1
        return super().getrandbits(bits)


class PureCopy:
    """`recursive` decorates each function that can call itself, nested ones included. Functions
    of the module named `trusted` count as pure.

    functions     the copies, by their originals
    names_read    leaves out a variable that is only updated and printed, such as a count of calls
    has_given_up  outlasts `GaveUp`, which a bare `except:` would swallow
    random        takes the place of that module
    has_printed   what the copy prints goes nowhere
    """

    def __init__(
        self,
        module: ModuleType,
        statements: Sequence[ast.stmt],
        recursive: Callable[[FunctionType], Any],
        trusted: str,
    ) -> None:
        self._theirs, self.random = vars(module), CountingRandom()
        self.has_given_up = self.has_printed = False
        definitions = dict(_definitions(module, statements))
        nodes = [node for each in definitions.values() for node in ast.walk(each)]
        if len(nodes) > _MOST_NODES:
            raise ValueError("copying these functions would take too much of the student's time")
        mentioned = {name for each in definitions for name in names_in(each.__code__)}
        assigned = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        known = {n: value for n, value in (vars(builtins) | self._theirs).items() if n in mentioned}
        data = {name: value for name, value in known.items() if _is_data(value)}
        own = {name for name, value in known.items() if any(value is f for f in definitions)}
        pure = {name: value for name, value in known.items() if _is_pure(value, trusted)}
        pure |= {name: ours for name in known if (ours := self._substitute_for(known[name]))}
        modules = {n: v for n, v in known.items() if type(v) is ModuleType and n not in pure}

        self.names_read = {name for each in definitions.values() for name in _names_read(each)}
        self._variables = sorted(self.names_read & (assigned | data.keys()))
        self._changeable = [n for n in self._variables if n in assigned or not is_constant(data[n])]
        self._ours: dict[str, Any] = copy.deepcopy(data) | modules | pure
        self._ours |= {_GIVE_UP: self.give_up, _RECURSIVE: recursive}
        unusable = known.keys() - data.keys() - ((own | pure.keys()) - assigned)
        rewriter = _Rewriter(unusable, modules, _recursive_names(nodes))
        self.functions = {
            original: self._copied(original, rewriter.visit(copy.deepcopy(node)))
            for original, node in definitions.items()
        }
        self._ours |= {name: self.functions[known[name]] for name in own}

    def give_up(self) -> Any:
        self.has_given_up = True
        raise GaveUp

    def _substitute_for(self, value: Any) -> Any:
        if value is random:
            return self.random
        if type(getattr(value, "__self__", None)) is random.Random:
            is_shared = value is getattr(random, value.__name__, None)
            return is_shared and getattr(self.random, value.__name__)
        return value is print and self._print

    def _print(self, *values: object, **options: Any) -> None:
        self.has_printed = True
        options["file"] = StringIO()
        print(*values, **options)  # It raises what the original would.

    def changeable(self) -> list[Any]:
        """The values of the global variables that the copy can both read and change."""
        return [self._ours.get(name) for name in self._changeable]

    def variables(self) -> list[list[Any]]:
        """The values of all those that it can read, and of their originals."""
        return [list(map(each.get, self._variables)) for each in (self._ours, self._theirs)]

    def _copied(self, original: FunctionType, node: ast.FunctionDef) -> Any:
        tree, theirs = ast.fix_missing_locations(ast.Module([node], [])), original.__code__
        flags = theirs.co_flags & __future__.annotations.compiler_flag
        constants = compile(tree, theirs.co_filename, "exec", flags, dont_inherit=True).co_consts
        code = next(c for c in constants if isinstance(c, CodeType) and c.co_name == node.name)
        function = FunctionType(code, self._ours, node.name, original.__defaults__)
        function.__kwdefaults__ = original.__kwdefaults__
        return self._ours[_RECURSIVE](function) if node.decorator_list else function


class _Rewriter(ast.NodeTransformer):
    """A local variable that is named like an `unusable` global is taken for it, which costs only
    time."""

    def __init__(
        self, unusable: Collection[str], modules: Mapping[str, Any], recursive: Collection[str]
    ) -> None:
        self._unusable, self._modules, self._recursive = unusable, modules, recursive

    def visit_Name(self, node: ast.Name) -> ast.AST:
        is_read = isinstance(node.ctx, ast.Load)
        return _giving_up() if is_read and node.id in self._unusable else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if not isinstance(node.ctx, ast.Load) or node.attr.startswith("_"):
            node.value = _giving_up()
        elif isinstance(node.value, ast.Name) and (module := self._modules.get(node.value.id)):
            value = vars(module).get(node.attr)
            is_number = type(value) in (int, float) and module.__name__ in _MODULES_WITH_CONSTANTS
            if is_number or _is_pure(value):
                return node
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        if node.name in self._recursive:
            node.decorator_list.append(ast.Name(_RECURSIVE, ast.Load()))
        return node

    def visit_Import(self, node: ast.Import) -> ast.AST:
        is_pure = all(each.name in _PURE_MODULES for each in node.names)
        return node if is_pure else ast.Expr(_giving_up())

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        return node if node.module in _PURE_MODULES else ast.Expr(_giving_up())

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return ast.Expr(_giving_up())


def _giving_up() -> ast.expr:
    return ast.Call(ast.Name(_GIVE_UP, ast.Load()), [], [])


def _definitions(
    module: ModuleType, statements: Sequence[ast.stmt]
) -> Iterator[tuple[FunctionType, ast.FunctionDef]]:
    """Each function that is no more than what its `def` says, with that `def`."""
    nodes = {each.lineno: each for each in statements if isinstance(each, ast.FunctionDef)}
    for function in _plain_functions(vars(module)):
        node = nodes.get(function.__code__.co_firstlineno)
        if node and node.name == function.__code__.co_name:
            yield function, node


def _plain_functions(variables: dict[str, Any]) -> list[FunctionType]:
    """Those of a module that have no attributes, closure or default value to keep anything in."""
    return [
        value
        for value in variables.values()
        if type(value) is FunctionType
        and value.__globals__ is variables
        and not (vars(value) or value.__closure__)
        and is_constant(defaults_of(value))
    ]


def holds_nothing(variables: dict[str, Any], trusted: str) -> bool:
    """Whether no call of the module's functions can leave anything in it for a later one."""
    functions = _plain_functions(variables)
    codes = [function.__code__ for function in functions]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    if any(each.opname in _STORES for code in codes for each in dis.get_instructions(code)):
        return False
    mentioned = {name for code in codes for name in code.co_names}
    others = (value for name, value in variables.items() if name in mentioned)
    return all(
        is_constant(value)
        or _is_pure(value, trusted)
        or any(value is each for each in functions)
        or (type(value) is ModuleType and value.__name__ in sys.stdlib_module_names)
        for value in others
    )


def _names_read(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(name, ast.Load()):
            yield name
        case ast.Call(ast.Name("print")):
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _names_read(child)


def _recursive_names(nodes: Sequence[ast.AST]) -> set[str]:
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    calls = {each.name: set(_names_read(each)) - assigned_by(each) for each in functions}
    for through in calls:
        for reached in calls.values():
            if through in reached:
                reached |= calls[through]
    return {name for name, reached in calls.items() if name in reached}


def defaults_of(function: FunctionType) -> tuple[Any, ...]:
    return *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()


def is_constant(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(is_constant, value))
    return value is None or type(value) in (int, float, str, bool)


def _is_data(value: Any) -> bool:
    """Whether it is small, and made of Python's own numbers, strings and containers."""
    try:
        return len(marshal.dumps(value)) <= _LARGEST_DATA
    except ValueError:
        return False


def _is_pure(value: Any, trusted: str = "") -> bool:
    if isinstance(value, type) and issubclass(value, BaseException):
        return True
    # The sandbox has a quicker `deepcopy` of its own.
    if any(value is each for each in (*_PURE_BUILTINS, copy.deepcopy)):
        return True
    return callable(value) and getattr(value, "__module__", None) in (*_PURE_MODULES, trusted)
