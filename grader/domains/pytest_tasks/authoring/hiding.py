"""Making the public copy of a file that holds hidden tests, or what only they use."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from grader.domains.pytest_tasks.authoring.sources import parsed

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# pytest and unittest use these although no code names them.
_IMPLICIT = re.compile(r"pytest|set_?up|tear_?down|load_tests|__", re.IGNORECASE)

# A test's file, its class or "", and its function.
Definition = tuple[str, str, str]


def defines(content: bytes, owner: str, name: str) -> bool:
    return any(_definitions(parsed(content), owner, name))


def public_copies(
    files: Mapping[str, bytes],
    hidden: Collection[Definition],
    hidden_files: Iterable[bytes],
    public_names: Collection[str],
) -> dict[str, bytes]:
    """`files` without the `hidden` tests, and without each constant, fixture, helper and import
    that only they or `hidden_files` use. `public_names` are those of the other tests' classes and
    functions."""
    trees = {file: parsed(content) for file, content in files.items()}
    removed = {
        node
        for file, owner, name in hidden
        if file in trees
        for node in _definitions(trees[file], owner, name)
    }
    secret = {owner for _, owner, _ in hidden}
    for node in (*removed, *map(parsed, hidden_files)):
        secret.update(_used(node, set()))
    candidates = [node for file, tree in trees.items() for node in _removable(tree, files[file])]
    while True:
        uses = sum((Counter(_used(tree, removed)) for tree in trees.values()), Counter[str]())
        unused = [
            node
            for node in candidates
            if node not in removed and (names := _bound(node)) and not secret.isdisjoint(names)
            if not any(name in public_names or _IMPLICIT.match(name) for name in names)
            if all(uses[name] <= [*_used(node, removed)].count(name) for name in names)
        ]
        if not unused:
            return {file: _without(files[file], tree, removed) for file, tree in trees.items()}
        for node in unused:
            secret.update(_used(node, set()))
        removed.update(unused)


def _definitions(tree: ast.Module, owner: str, name: str) -> Iterator[ast.stmt]:
    classes = [n for n in ast.walk(tree) if isinstance(n, ast.ClassDef) and n.name == owner]
    for holder in classes if owner else [tree]:
        yield from (n for n in holder.body if isinstance(n, _DEFINITIONS) and n.name == name)


def _removable(tree: ast.Module, content: bytes) -> Iterator[ast.stmt]:
    """The statements of the file and its classes, and their methods' `self.x = ...`, where each
    has its lines to itself."""
    lines = content.removeprefix(b"\xef\xbb\xbf").splitlines()
    for holder in ast.walk(tree):
        for node in holder.body if isinstance(holder, (ast.Module, *_DEFINITIONS)) else ():
            is_local = not isinstance(holder, ast.Module | ast.ClassDef)
            before = lines[node.lineno - 1][: node.col_offset]
            after = lines[(node.end_lineno or 1) - 1][node.end_col_offset :].partition(b"#")[0]
            if not (before + after).strip() and (not is_local or _sets_attribute(node)):
                yield node


def _sets_attribute(node: ast.AST) -> bool:
    match node:
        case ast.Assign([ast.Attribute(ast.Name("self" | "cls"))]):
            return True
    return False


def _bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef() if "autouse" in "".join(map(ast.unparse, node.decorator_list)):
            return []
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Import(names) | ast.ImportFrom(names=names):
            return [(each.asname or each.name).partition(".")[0] for each in names]
        case ast.Assign([ast.Attribute(attr=name)]) if _sets_attribute(node):
            return [name]
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return [name]
        case ast.Assign([ast.Tuple(targets)]) if all(isinstance(t, ast.Name) for t in targets):
            return list(map(ast.unparse, targets))
    return []


def _used(node: ast.AST, removed: Collection[ast.AST]) -> Iterator[str]:
    """A fixture is used by the name of a parameter, or by a string."""
    if node in removed:
        return
    match node:
        case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()) | ast.arg(name):
            yield name
        case ast.AugAssign(ast.Name(name) | ast.Attribute(attr=name)) | ast.Constant(str(name)):
            yield name
        case ast.ImportFrom(names=names):
            yield from (each.name for each in names)
    for child in ast.iter_child_nodes(node):
        yield from _used(child, removed)


def _without(content: bytes, tree: ast.Module, removed: Collection[ast.AST]) -> bytes:
    """The comments above a statement go with it, and those that end its body."""
    lines = content.splitlines(keepends=True)
    kept = dict(enumerate(lines, 1))
    for holder in ast.walk(tree):
        body = holder.body if isinstance(holder, (ast.Module, *_DEFINITIONS)) else []
        for node in (each for each in body if each in removed):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            last, margin = node.end_lineno or first, lines[node.lineno - 1][: node.col_offset]
            while first > 1 and lines[first - 2].lstrip().startswith(b"#"):
                first -= 1
            inner_comment = re.compile(rb"\s*$|" + re.escape(margin) + rb"[ \t]+#")
            has_body = isinstance(node, _DEFINITIONS)
            while has_body and last < len(lines) and inner_comment.match(lines[last]):
                last += 1
            was_there = first in kept
            for number in range(first, last + 1):
                kept.pop(number, None)
            is_emptied = holder is not tree and all(each in removed for each in body)
            if is_emptied and was_there and node is body[0]:
                kept[first] = margin + b"pass\n\n"
    return b"".join(kept[number] for number in sorted(kept))
