"""Whether an example that was shrunk from a hidden case may be shown."""

from __future__ import annotations

import re
from typing import Any

from grader.contract.suite import TaskSuite
from grader.core.case import Case, Numbers


def gives_away(part: TaskSuite, example: Case, hidden: Case) -> bool:
    """It does if it is made of that case's values alone, if it keeps one that no public case has,
    or if it happens to be another hidden case."""
    describe = part.judge.describe

    def values(case: Case) -> set[Any]:
        if isinstance(case.oracle, Numbers) and case.oracle:
            return set(case.oracle) - {0}
        return set(re.findall(r"-?[\w.]+", repr(list(describe(case).values()))))

    shown, secret = values(example), values(hidden)
    public = set().union(*map(values, [*part.ladder.public_cases, *part.ladder.rungs]))
    is_a_piece = shown <= secret or bool(shown & secret - public)
    return is_a_piece or describe(example) in map(describe, part.cases)
