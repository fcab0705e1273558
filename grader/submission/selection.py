"""Finding, among the files that a student handed in, the ones that the tasks name."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.contract.suite import Suite
from grader.core.decoding import encoding_of
from grader.core.program import Program
from grader.core.text import listing
from grader.sandbox.child.lookup import folded_name
from grader.submission.items import Refused, in_memory
from grader.submission.layout import lay_out
from grader.submission.modules import (
    COPY,
    EXACT,
    UNRELATED,
    Module,
    likeness,
    read_modules,
    text_modules,
    without_copy_mark,
)
from grader.submission.reading import Contents, gather, quoted, quoted_list
from grader.submission.source import python_text

_MOST_LISTED = 5
_HELPERS_COMPARED = 50


class Choice(NamedTuple):
    """The module that is graded as a task's file.

    works   whether it implements anything that the tasks want
    rivals  the other modules that do, and were passed over
    """

    module: Module
    works: bool
    rivals: Sequence[Module]


def select_program(suite: Suite, files: Mapping[str, bytes]) -> Program:
    """`files` are by relative path, and may be zips. Raises `Refused` if none can be graded."""
    contents = gather(in_memory(files))
    if isinstance(files, Contents):
        contents.unopened |= files.unopened
        contents.unused |= files.unused
    modules = read_modules(contents)
    wanted = suite.files
    choices = {file: _choice_for(suite, file, modules, contents) for file in wanted}
    chosen = {file: choice.module for file, choice in choices.items() if choice}
    if not chosen:
        raise Refused(_why_nothing(wanted, modules, contents))
    _require_the_real_work(choices, contents)
    program = lay_out(suite, chosen, modules, contents)
    notes = [note for file in wanted for note in _notes(file, wanted[file], choices[file], modules)]
    notes += [
        f"{quoted(n)} was not handed in." for n in suite.other_files if n not in program.handed_in
    ]
    notes += [*program.notes, *_left_out_notes(program, contents)]
    recoded = [
        file
        for file, module in chosen.items()
        if not encoding_of(contents[module.origin]).startswith("utf-8")
    ]
    return replace(program, notes=tuple(dict.fromkeys(notes)), rescue=suite.rescue, recoded=recoded)


def _choice_for(
    suite: Suite, file: str, modules: Sequence[Module], contents: Contents
) -> Choice | None:
    wanted = suite.files
    names = wanted[file]
    # Two tasks' files may define the same name, and then neither can stand in for the other.
    others = [other for other in wanted if other != file and set(wanted[other]) & set(names)]

    def is_candidate(module: Module) -> bool:
        if likeness(module.name, file) != UNRELATED:
            return True
        given = suite.provided.get(module.name)
        is_ours = given is not None and python_text(given) == module.text
        return not is_ours and all(likeness(module.name, each) == UNRELATED for each in others)

    choice = _choose(file, names, list(filter(is_candidate, modules)))
    if choice is None or not choice.works:
        texts = [each for each in text_modules(contents) if each.definitions.keys() & names]
        in_text = _choose(file, names, texts)
        if in_text and (in_text.works or choice is None):
            return in_text
    return choice


def _require_the_real_work(choices: Mapping[str, Choice | None], contents: Contents) -> None:
    """A starter or a draft is not graded in place of a file that could not be read."""
    any_work = any(choice and choice.works for choice in choices.values())
    for path, reason in contents.unopened.items():
        for file, choice in choices.items():
            settled = choice and choice.works and likeness(choice.module.name, file) == EXACT
            is_namesake = likeness(posixpath.basename(path), file) == EXACT
            if not any_work or (is_namesake and not settled):
                raise Refused(f"{quoted(path)} may be the real work, but it {reason}")


def _why_nothing(
    wanted: Mapping[str, Sequence[str]], modules: Sequence[Module], contents: Contents
) -> str:
    causes = [contents.instead_of_code()] if contents.unopened or not modules else []
    if empty := [each.origin for each in modules if not each.text.strip()]:
        causes.append(f"{quoted_list(empty)} {'are' if len(empty) > 1 else 'is'} empty of code")
    if unrelated := list(dict.fromkeys(each.origin for each in modules if each.text.strip())):
        names = listing([f"`{name}`" for names in wanted.values() for name in names], "or")
        causes.append(f"nothing in {quoted_list(unrelated)} defines {names}")
    files = listing([quoted(file) for file in wanted], "or")
    return f"the submission has no usable {files}: {'; '.join(causes)}"


def _notes(
    file: str, names: Sequence[str], choice: Choice | None, modules: Sequence[Module]
) -> Iterator[str]:
    if choice is None:
        yield f"{quoted(file)} was not handed in."
        return
    module, origin = choice.module, quoted(choice.module.origin)
    if likeness(module.name, file) != EXACT:
        idle = [each.origin for each in modules if likeness(each.name, file) == EXACT]
        why = f", as {quoted_list(idle)} implements none of the tasks" if idle else ""
        yield f"{origin} was graded as {quoted(file)}{why}."
    if choice.rivals:
        rivals = quoted_list(dict.fromkeys(each.origin for each in choice.rivals))
        yield f"{origin} was graded, and not {rivals}."
    if notebook := module.notebook:
        yield (
            f"The code cells of {origin} were run from top to bottom as one file. Cells are "
            "numbered from 1 here, and text cells are counted too."
        )
        for name in names:
            if len(cells := notebook.defined.get(name, [])) > 1:
                yield f"Several cells define `{name}`; the last, cell {cells[-1]}, was graded."


def _left_out_notes(program: Program, contents: Contents) -> list[str]:
    """Notes on unread files that may hold code, and on unread data that the code names."""
    reasons = dict(list(contents.unopened.items())[:_MOST_LISTED])
    if contents.unused:
        code = b"".join(program.files[name] for name in program.origins if name.endswith(".py"))
        for path, reason in list(contents.unused.items())[: _MOST_LISTED * 20]:
            if posixpath.basename(path).encode() in code:
                reasons[path] = reason
    return [f"{quoted(path)} was left out: it {reason}." for path, reason in reasons.items()]


def _choose(file: str, names: Collection[str], modules: Sequence[Module]) -> Choice | None:
    """Which module is `file`, which should define `names`. None if nothing looks like an attempt.
    Raises `Refused` for a tie."""
    written: dict[str, set[str]] = {}
    for module in modules:
        own = {name for name in names if module.definitions.get(name)}
        written.setdefault(without_copy_mark(module.stem), set()).update(own)
    work = {module: _work(module, file, names, written) for module in modules}
    if not any(work.values()):
        work = {module: _respelled_work(module, names) for module in modules}
    working = [module for module in modules if work[module]]
    pool = _best_named(working or _attempts(file, names, modules), file)
    if not pool:
        return None
    if likeness(pool[0].name, file) != EXACT:
        most = max((work[module] for module in pool), key=len)
        pool = [module for module in pool if not work[module] < most]
    pool = _distinct(_outermost(pool), modules)
    if len(pool) > 1:
        raise Refused(
            f"{quoted_list(module.origin for module in pool)} could each be {quoted(file)}, "
            "and they differ; keep one of them"
        )
    (chosen,) = pool
    helpers = {each.module.rpartition(".")[2] for each in chosen.imports}
    rivals = [
        module
        for module in working
        if module.stem not in helpers and module.code_only != chosen.code_only
    ]
    return Choice(chosen, bool(working), rivals)


def _work(
    module: Module, file: str, names: Collection[str], written: dict[str, set[str]]
) -> set[str]:
    """The wanted names that the module implements or takes from a helper."""
    own = {name for name in names if module.definitions.get(name)}
    # Importing the names is not enough by itself, as a test script imports them too.
    if not own and likeness(module.name, file) == UNRELATED:
        return own
    taken: set[str] = set()
    for each in module.imports:
        for _, bound in each.names:
            if bound == "*":
                taken |= written.get(each.module.rpartition(".")[2], set())
            else:
                taken.add(bound)
    return own | ((taken & set(names)) - module.definitions.keys())


def _respelled_work(module: Module, names: Collection[str]) -> set[str]:
    written = {folded_name(name) for name, works in module.definitions.items() if works}
    return {name for name in names if folded_name(name) in written}


def _attempts(file: str, names: Collection[str], modules: Sequence[Module]) -> list[Module]:
    """Where no module implements anything: those with a fitting name, or that mention a wanted
    function, perhaps misspelt, in a class, or after a quotation mark that is never closed. A
    script need define nothing, so any module may be it."""
    return [
        module
        for module in modules
        if module.text.strip()
        and (
            likeness(module.name, file) != UNRELATED
            or not names
            or any(f"def {folded_name(name)}" in folded_name(module.text) for name in names)
        )
    ]


def _best_named(pool: Sequence[Module], file: str) -> list[Module]:
    """The modules whose names are nearest to `file`. A copy's name, such as `search (1).py`,
    counts as unrelated, as it does not say which version is the final one."""

    def rank(module: Module) -> tuple[int, bool]:
        near = min(likeness(module.name, file), COPY)
        return near, near == EXACT and not f"/{module.path}".endswith(f"/{file}")

    best = min(map(rank, pool), default=None)
    return [module for module in pool if rank(module) == best]


def _outermost(pool: Sequence[Module]) -> list[Module]:
    """`search.py` wins over `old/search.py`, but `v1/search.py` not over `v2/src/search.py`."""
    paths = {module.path for module in pool}

    def is_shadowed(module: Module) -> bool:
        parts = module.path.split("/")
        return any("/".join([*parts[:end], module.name]) in paths for end in range(len(parts) - 1))

    return [module for module in pool if not is_shadowed(module)]


def _distinct(pool: Sequence[Module], modules: Sequence[Module]) -> list[Module]:
    """One of each set of copies, which have the same code and the same helpers beside them."""
    if len(pool) == 1:
        return list(pool)
    beside = {(each.folder, each.stem): each for each in modules if each.notebook is None}

    def whole(module: Module) -> frozenset[str]:
        found, pending = {module}, [module]
        while pending and len(found) < _HELPERS_COMPARED:
            for each in pending.pop().imports:
                helper = beside.get((module.folder, each.module.lstrip(".")))
                if helper and helper not in found:
                    found.add(helper)
                    pending.append(helper)
        return frozenset(each.code_only for each in found)

    copies: dict[frozenset[str], Module] = {}
    for module in sorted(pool, key=lambda each: (each.notebook is not None, len(each.path))):
        copies.setdefault(whole(module), module)
    return sorted(copies.values(), key=lambda each: each.path)
