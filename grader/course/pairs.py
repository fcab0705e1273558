"""Comparing students' code with each other's, in a way that renaming does not defeat.

copydetect turns each statement into tokens without names, and fingerprints every stretch of them.
Right answers to one exercise are all alike, so a stretch counts for less the more students have
it, and for nothing if the starter or many students do.
"""

from __future__ import annotations

import ast
import copy
import heapq
import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

# Lengths, in characters of tokens. Short ones survive edits; long ones tell a copy from an idiom.
_STRETCHES = (24, 48)
_LARGEST_FILE = 100_000
# A stretch is common once a tenth of the class has it, within these bounds.
_COMMON_FROM, _COMMON_BY = 6, 20
# Added to every denominator, so that a few lines in common between short files rank low.
_SMOOTHING = 40
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")

Sources = Mapping[str, str]


@dataclass(frozen=True)
class Pair:
    """`share`, from 0 to 1, is how much unusual code the two have in common, out of all the
    unusual code in the one that has less."""

    first: str
    second: str
    share: float


class Comparison:
    def __init__(self, students: Iterable[tuple[str, Sources]], starter: Sources) -> None:
        given = {each for text in starter.values() for each in _stretches(text)}
        holders: dict[int, list[str]] = defaultdict(list)
        counts: Counter[int] = Counter()
        size = 0
        for student_id, sources in students:
            size += 1
            for stretch in {each for text in sources.values() for each in _stretches(text)} - given:
                counts[stretch] += 1
                if counts[stretch] < _COMMON_BY:
                    holders[stretch].append(student_id)
        common = min(max(size // 10, _COMMON_FROM), _COMMON_BY)
        self._holders = {each: ids for each, ids in holders.items() if counts[each] < common}

    def ranked(self, most: int) -> list[Pair]:
        """The closest pairs first."""
        own: dict[str, float] = defaultdict(float)
        shared: dict[tuple[str, str], float] = defaultdict(float)
        for ids, stretches in Counter(map(tuple, self._holders.values())).items():
            weight = stretches / math.sqrt(max(len(ids) - 1, 1))
            for student_id in ids:
                own[student_id] += weight
            for pair in combinations(ids, 2):
                shared[pair] += weight
        pairs = (
            Pair(a, b, both / (min(own[a], own[b]) + _SMOOTHING)) for (a, b), both in shared.items()
        )
        return heapq.nsmallest(most, pairs, lambda p: (-round(p.share, 9), p.first, p.second))

    def lines_in_common(self, text: str, other: Sources) -> set[int]:
        theirs = {each for source in other.values() for each in _stretches(source)}
        places = _stretches(text)
        return {
            line for each in places.keys() & theirs & self._holders.keys() for line in places[each]
        }


def _stretches(source: str) -> dict[int, set[int]]:
    """Each fingerprint, with the lines that it covers."""
    from copydetect.utils import get_document_fingerprints

    functions: list[list[tuple[int, str]]] = [[]]
    for line, statement in _statements(source[:_LARGEST_FILE]):
        # No stretch runs from one function into the next, so their order does not matter.
        if statement.startswith("def "):
            functions.append([])
        functions[-1].append((line, _filtered(statement)))
    found: dict[int, set[int]] = defaultdict(set)
    for function, length in product(functions, _STRETCHES):
        tokens = "".join(filtered for _, filtered in function)
        lines = [line for line, filtered in function for _ in filtered]
        for stretch, starts in get_document_fingerprints(tokens, length, 1)[1].items():
            for start in starts:
                found[int(stretch)].update(lines[start : start + length])
    return found


@lru_cache(50_000)
def _filtered(statement: str) -> str:
    from copydetect.utils import filter_code

    return f"{filter_code(statement, '', 'python')[0]};"


def _statements(source: str) -> list[tuple[int, str]]:
    """Each statement in a normal form, with its line. What a disguise can freely add or drop is
    left out: comments, docstrings, annotations, imports, prints and unread variables."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
        return sorted(_spelled(tree))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        lines = enumerate((line.partition("#")[0].strip() for line in source.split("\n")), 1)
        return [(number, line) for number, line in lines if line]


def _spelled(tree: ast.AST) -> Iterator[tuple[int, str]]:
    nodes = list(ast.walk(tree))
    read = {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Load}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) if name not in read:
                continue
            case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.AnnAssign(value=None):
                continue
            case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
                continue
            case ast.FunctionDef(args=arguments):
                yield node.lineno, f"def f({'a,' * len(arguments.args)}):"
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                yield node.lineno, f"{ast.unparse(target)} = {ast.unparse(value)}"
            case ast.stmt():
                head = copy.copy(node)
                for block in set(_BLOCKS) & set(node._fields):
                    setattr(head, block, [])
                yield node.lineno, ast.unparse(head)
