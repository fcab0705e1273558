"""Deciding which of a student's files is the one that a task names. Standard library only."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Sequence
from typing import NamedTuple

from grader.sandbox.child.lookup import squeezed
from grader.submission.items import Refused
from grader.submission.modules import Module, stem_of, without_copy_mark
from grader.submission.reading import quoted, quoted_list

EXACT, RESPELLED, COPY, UNRELATED = range(4)
_HELPERS_COMPARED = 50


class Choice(NamedTuple):
    """`works` is whether it implements anything wanted; `rivals` do too, and were passed over."""

    module: Module
    works: bool
    rivals: Sequence[Module] = ()


def likeness(name: str, file: str) -> int:
    """How near a name is to the task's file: `search.py`, `Search.py.txt`, `search (1).py`."""
    wanted = posixpath.basename(file)
    if name == wanted:
        return EXACT
    stem, wanted = stem_of(name).casefold(), stem_of(wanted).casefold()
    return RESPELLED if stem == wanted else COPY if without_copy_mark(stem) == wanted else UNRELATED


def choose(file: str, names: Collection[str], modules: Sequence[Module]) -> Choice | None:
    """None if nothing looks like an attempt. Raises `Refused` for a tie."""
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
        module for module in working if module.stem not in helpers and module.gist != chosen.gist
    ]
    return Choice(chosen, bool(working), rivals)


def _work(
    module: Module, file: str, names: Collection[str], written: dict[str, set[str]]
) -> set[str]:
    """The wanted names that the module implements or takes from a helper."""
    own = {name for name in names if module.definitions.get(name)}
    # A test script imports them too.
    if not own and likeness(module.name, file) == UNRELATED:
        return own
    taken: set[str] = set()
    for each in module.imports:
        for _, bound in each.names:
            taken |= written.get(each.module.rpartition(".")[2], set()) if bound == "*" else {bound}
    return own | (taken & set(names)) - module.definitions.keys()


def _respelled_work(module: Module, names: Collection[str]) -> set[str]:
    written = {squeezed(name) for name, works in module.definitions.items() if works}
    return {name for name in names if squeezed(name) in written}


def _attempts(file: str, names: Collection[str], modules: Sequence[Module]) -> list[Module]:
    """With no work in sight: a file of the right name, else one that mentions what is wanted,
    perhaps misspelt, in a class, or after a quotation mark that is never closed."""
    return [
        module
        for module in modules
        if module.text.strip()
        and (
            likeness(module.name, file) != UNRELATED
            or any(f"def {squeezed(name)}" in squeezed(module.text) for name in names)
        )
    ]


def _best_named(pool: Sequence[Module], file: str) -> list[Module]:
    """A copy's name says no more than any other about which is the final one."""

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
        return frozenset(each.gist for each in found)

    copies: dict[frozenset[str], Module] = {}
    for module in sorted(pool, key=lambda each: (each.notebook is not None, len(each.path))):
        copies.setdefault(whole(module), module)
    return sorted(copies.values(), key=lambda each: each.path)
