"""Giving each test its criterion and its weight."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NamedTuple

from grader.domains.pytest_tasks.messages import Listed, function_of


class Share(NamedTuple):
    criterion: str
    weight: float


def key_for(test: Listed, keys: Collection[str]) -> str | None:
    """The key that names it outright, or else the first glob that it matches."""
    path, *classes, function = function_of(test.id).split("::")
    name = "::".join([*classes, function])
    names = [test.id, test.label, function_of(test.id), name, ".".join([*classes, function])]
    names += [test.label.rpartition("::")[2], function, *classes, path, path.rpartition("/")[2]]
    found = [name for name in names if name in keys]
    found += [key for key in keys if any(fnmatchcase(name, key) for name in names)]
    return next(iter(found), None)


def shares_by_key(tests: Sequence[Listed], points: Mapping[str, float]) -> dict[str, Share]:
    """By id. The tests under a key share its points by their weights, or else evenly."""
    keys = {test.id: key for test in tests if (key := key_for(test, points))}
    for key in (each for each in points if each not in keys.values()):
        close = get_close_matches(key, [function_of(t.id).rpartition("::")[2] for t in tests], 1)
        hint = f"did you mean `{close[0]}`?" if close else "use a test's name, or a glob"
        raise ValueError(f"under `points`, `{key}` is left with no test; {hint}")
    weighted = {keys.get(test.id) for test in tests if _weight(test) > 0}
    return {
        test.id: Share(key, _weight(test) if key in weighted else 1)
        for test in tests
        if (key := keys.get(test.id))
    }


def shares_by_weight(tests: Sequence[Listed], names: Mapping[str, str]) -> dict[str, Share]:
    """By id, in the order of their numbers. Each test is a criterion, as on Gradescope, which
    leaves out a leaderboard's tests and those that are skipped or expected to fail.
    `names` has what students know each test as."""
    scored = [
        test
        for test in tests
        if not (test.is_skipped or test.may_fail or "leaderboard_column" in test.details)
    ]
    if not any(_weight(test) > 0 for test in scored):
        raise ValueError("add `points`, as no test has a weight from Gradescope's `@weight`")
    uses = Counter(names[test.id].rpartition("::")[2] for test in scored)
    shares = {}
    for test in sorted(scored, key=_order):
        short = names[test.id].rpartition("::")[2]
        name = short if uses[short] == 1 else names[test.id]
        shares[test.id] = Share(f"{test.details.get('number', '')} {name}".strip(), _weight(test))
    return shares


def _weight(test: Listed) -> float:
    weight = test.details.get("weight", 0.0)
    if not isinstance(weight, float):
        raise ValueError(f"the weight of {test.id} is {weight!r}; give it a number")
    return weight


def _order(test: Listed) -> tuple[bool, list[str]]:
    """So that 1.10 follows 1.9, and a test with no number comes last."""
    number = test.details.get("number", "")
    return not number, [part.zfill(9) for part in re.findall(r"\d+|[^\d.]+", number)]
