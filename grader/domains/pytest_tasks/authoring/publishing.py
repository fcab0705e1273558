"""Choosing what students may see of a task's tests and files, and cutting the rest out."""

from __future__ import annotations

import ast
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from grader.core.decoding import decode
from grader.domains.pytest_tasks.authoring.discovery import Discovery
from grader.domains.pytest_tasks.authoring.files import may_be_a_test, sounds_secret
from grader.domains.pytest_tasks.authoring.sources import parsed
from grader.domains.pytest_tasks.messages import Listed
from grader.submission.reading import quoted_list

_RUNNERS_VISIBILITY = re.compile(r"""JSONTestRunner\([^)]*?\bvisibility\s*=\s*['"](\w+)""")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# pytest and unittest use these although no code names them.
_IMPLICIT = re.compile(r"pytest|set_?up|tear_?down|load_tests|__", re.IGNORECASE)

# A test's file, its class or "", and its function.
Definition = tuple[str, str, str]


class Published:
    """What is public. Raises `ValueError`, with the fix, if something cannot be kept hidden.

    tests   the public tests by id, each as it is listed with the public files alone
    code    their files, and the course's modules that those import
    files   the public files by path
    hidden  the other files, and the whole of any file of which only a part is public
    """

    def __init__(self, found: Discovery) -> None:
        self._found, self._files = found, found.files
        self._listed_as_hidden = found.files.matching("hidden_tests", found.settings.hidden_tests)
        self._usual_visibility = self._visibility_of_the_runner()
        self.warnings: list[str] = []
        test_files, copies = self._public_test_files()
        test_files = [file for file in test_files if not self._needs_a_solution(file, copies)]
        self.code = found.code_of(test_files, copies)
        secret = set(found.test_files) - set(test_files)
        if leaks := sorted(secret & self.code):
            raise ValueError(
                f"a public test imports {leaks[0]}, which is hidden; move what they share"
            )
        public = self._public_paths(test_files, copies) - secret
        self.files = {
            name: copies.get(name, text) for name, text in self._files.read(public).items()
        }
        whole = self._files.read(found.available | public)
        self.hidden = {name: text for name, text in whole.items() if self.files.get(name) != text}
        self.tests = self._public_tests(test_files)

    def is_visible(self, test: Listed) -> bool:
        """Whether students may know its name. With `@hide_errors` it is still not public."""
        visibility = test.details.get("visibility") or self._usual_visibility
        return visibility == "visible" and test.path not in self._listed_as_hidden

    def _visibility_of_the_runner(self) -> str:
        """A Gradescope autograder can set a default visibility for its tests."""
        if "run_tests.py" not in self._files.names:
            return "visible"
        found = _RUNNERS_VISIBILITY.search(decode(self._files.content("run_tests.py")))
        return found[1] if found else "visible"

    def _is_public(self, test: Listed) -> bool:
        return self.is_visible(test) and "hide_errors" not in test.details

    def _public_test_files(self) -> tuple[list[str], dict[str, bytes]]:
        """The files that have a public test, and the public copy of each that may need one."""
        files, tests, starter = self._files, self._found.listing.tests, self._found.folder.starter
        public = list(filter(self._is_public, tests))
        shared = {tuple(test.definition) for test in public}
        cuts: list[Definition] = []
        uncuttable = set(self._listed_as_hidden)
        for test in (each for each in tests if not self._is_public(each)):
            file, owner, name = test.definition
            is_its_own = file and (file, owner, name) not in shared
            if is_its_own and any(_definitions(parsed(files.content(file)), owner, name)):
                cuts.append((file, owner, name))
            else:
                uncuttable.add(test.path)
        shown = list(dict.fromkeys(test.path for test in public if test.path not in uncuttable))
        secret = set(self._found.test_files) - set(shown)
        with_cuts = {file for file, _, _ in cuts}
        if exposed := sorted((secret | with_cuts) & starter.keys()):
            raise ValueError(f"{exposed[0]} is hidden, but students get the starter; move it out")
        paths = {*shown, *files.around(shown), *with_cuts} - secret - starter.keys()
        originals = files.read(path for path in paths if path.endswith(".py"))
        names = {part for test in public for part in re.split(r"::|\[", test.label)}
        return shown, _public_copies(originals, cuts, files.read(secret).values(), names)

    def _needs_a_solution(self, file: str, copies: Mapping[str, bytes]) -> bool:
        """Tests that were written for a server often compare with the staff's own code."""
        found = self._found
        given = {*found.folder.starter, *self._files.matching("data", found.settings.data or ())}
        imported = found.code_of([file], copies) - given
        helpers = (name for name in imported if name != file and not may_be_a_test(name))
        if modules := sorted(name for name in helpers if sounds_secret(posixpath.basename(name))):
            self.warnings.append(
                f"{file} is hidden, as it imports {quoted_list(modules)}; if students may have "
                "that, list it under `data`"
            )
        return bool(modules)

    def _public_paths(self, test_files: Sequence[str], copies: Mapping[str, bytes]) -> set[str]:
        found, files, settings = self._found, self._files, self._found.settings
        starter, for_pytest = found.folder.starter, {*test_files, *files.around(test_files)}
        in_starter = (name for name in starter if name.endswith(".py"))
        code = self.code | files.imported_by(in_starter, found.listing.import_paths)
        named = files.named_by(self.code, copies)
        if settings.data is None:
            matched = files.matched_by(for_pytest, named, copies) - files.named_by(found.code)
            named |= {name for name in matched if not sounds_secret(name)}
        listed = files.matching("data", settings.data or ()).keys()
        withheld = files.matching("hidden_data", settings.hidden_data).keys()
        paths = (code | ((named | listed) - withheld)) - starter.keys()
        if risky := sorted(filter(sounds_secret, paths - listed)):
            self.warnings.append(f"the kit has {quoted_list(risky)}, which a public test uses")
        ini_files = {
            test.ini for test in found.listing.tests if test.ini and test.path in test_files
        }
        return paths | for_pytest | ini_files

    def _public_tests(self, test_files: Sequence[str]) -> dict[str, Listed]:
        """A test that exists only beside a hidden file, as one of its parameters may, is hidden."""
        tests = self._found.listing.tests
        known = {test.id for test in tests if test.path in test_files and self._is_public(test)}
        if known and self.hidden:
            listing = self._found.listed(
                dict.fromkeys(test_files, True), self.files, check_skips=False
            )
            tests = listing.tests
            self.warnings += [
                f"the kit lacks a file ({problem}), so those tests are hidden; list it under `data`"
                for problem in dict.fromkeys(listing.errors.values())
            ]
        return {test.id: test for test in tests if test.id in known}


def _public_copies(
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
    candidates = {
        node: _bound(node) for file, tree in trees.items() for node in _removable(tree, files[file])
    }
    while True:
        uses = sum((Counter(_used(tree, removed)) for tree in trees.values()), Counter[str]())
        unused = [
            node
            for node, names in candidates.items()
            if node not in removed and not secret.isdisjoint(names)
            if not any(name in public_names or _IMPLICIT.match(name) for name in names)
            if all(uses[name] <= list(_used(node, removed)).count(name) for name in names)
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
    """The names that the statement defines. An autouse fixture and `import *` give none, so they
    always stay."""
    match node:
        case ast.ImportFrom(names=[ast.alias("*")]):
            return []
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
    """The names that the node uses. Parameters and strings count, as they can name fixtures."""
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
    """The file without those statements, the comments above each, and any that end its body."""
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
