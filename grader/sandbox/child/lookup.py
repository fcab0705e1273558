"""Finding a task's function in a module that has been imported, or else why it is not there."""

from __future__ import annotations

import ast
import sys
from inspect import getattr_static
from types import FunctionType, ModuleType
from typing import Any

from grader.sandbox.child.loader import Loader
from grader.sandbox.child.parsing import works

FOUND, STUB, BROKEN, ABSENT = "found", "stub", "broken", "absent"
# The class is there, without the method that the task calls.
NO_METHOD = "no method"


def folded_name(name: str) -> str:
    """A form that is the same for names which differ only in case and underscores."""
    return name.casefold().replace("_", "")


def look_up(
    loader: Loader, module: ModuleType, name: str, method: str, *, rescue: bool
) -> dict[str, Any]:
    """The function's state, as `Loaded` reports it. Where the task names a class, `method` is the
    one to call. A function that is found under another spelling is given the task's name too."""
    names = vars(module)

    def is_written(value: Any) -> bool:
        return not _is_stub(loader, getattr(value, method, None) if method else value)

    def state_of(value: Any) -> str:
        return NO_METHOD if method and _lacks(loader, value, method) else FOUND

    if name in names and is_written(names[name]):
        return {"function": state_of(names[name])}
    if rescue and (spelling := _other_spelling(names, name, of_class=bool(method))):
        if is_written(names[spelling]):
            names[name] = names[spelling]
            return {"function": state_of(names[name]), "spelling": spelling}
        return {"function": STUB}
    if folded_name(name) in map(folded_name, loader.unbound):
        return {"function": BROKEN}
    elsewhere = _definition_elsewhere(loader.nodes(module.__file__ or ""), name)
    return {"function": STUB if name in names and not elsewhere else ABSENT} | elsewhere


def respell_method(loader: Loader, owner: Any, method: str) -> str:
    """Gives the task's name to a method that is written under another, and returns that one."""
    if not isinstance(owner, type):
        return ""
    names = {name: getattr(owner, name, None) for name in dir(owner)}
    if method in names and not _is_stub(loader, names[method]):
        return ""
    if spelling := _other_spelling(names, method, of_class=False):
        setattr(owner, method, getattr_static(owner, spelling))
    return spelling


def _lacks(loader: Loader, owner: Any, method: str) -> bool:
    """Whether no instance can have the method, not even by assigning it to `self`."""
    if not isinstance(owner, type) or hasattr(owner, method) or hasattr(owner, "__getattr__"):
        return False
    files = {getattr(sys.modules.get(each.__module__), "__file__", "") for each in owner.__mro__}
    nodes = (node for file in files for top in loader.nodes(file) for node in ast.walk(top))
    return not any(
        isinstance(node, ast.Attribute) and node.attr == method and type(node.ctx) is ast.Store
        for node in nodes
    )


def _is_stub(loader: Loader, function: Any) -> bool:
    if not isinstance(function, FunctionType):
        return False
    code = function.__code__
    for top in loader.nodes(code.co_filename):
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno:
                return not works(node)
    return False


def _other_spelling(names: dict[str, Any], name: str, *, of_class: bool) -> str:
    """The only other spelling of the name that could be meant, or "".
    `alpha_beta` wins over its helper, `_alpha_beta`."""
    alike = [
        each
        for each, value in names.items()
        if each != name and folded_name(each) == folded_name(name) and callable(value)
        if isinstance(value, type) == (of_class or name[0].isupper()) or not name[0].islower()
    ]
    alike = [each for each in alike if each[0] != "_"] or alike
    return alike[0] if len({id(names[each]) for each in alike}) == 1 else ""


def _definition_elsewhere(nodes: list[ast.stmt], name: str) -> dict[str, Any]:
    """Where a function that the module lacks is defined: in a class, say, or spelled otherwise."""
    found = [
        {"spelling": node.name, "line": node.lineno, "inside": 0 if node is top else top.lineno}
        for top in nodes
        for node in ast.walk(top)
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        and folded_name(node.name) == folded_name(name)
        and (node is not top or node.name != name)
    ]
    return max(found, key=lambda each: each["spelling"] == name, default={})
