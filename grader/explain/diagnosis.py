"""Naming a mistake by finding the models that behave on the ladder as the student's code did.

A wrong name is worse than none: the criterion that failed must match on every rung, and if
differently named models still fit equally well, none is singled out.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from grader.kinds.judge import Judge
from grader.suite import Behaviour, Case, Ladder, Outcome, Run, TaskSuite

# Classmates make the same mistakes.
_diagnoses: WeakKeyDictionary[Ladder, dict[Any, list[str]]] = WeakKeyDictionary()
_DIAGNOSES_KEPT = 200


def observe(judge: Judge, case: Case, run: Run) -> Behaviour:
    marks = judge.verdict(case, run).marks
    failed = tuple(criterion for criterion, mark in marks.items() if not mark.passed)
    return {**judge.behaviour(case, run), "failed": failed}


def diagnose(part: TaskSuite, runs: Sequence[Run], criterion: str) -> list[str]:
    """The mistakes that fit. `runs` are the student's on the ladder, where `criterion` fails."""
    judge, ladder = part.judge, part.ladder
    if any(run.outcome not in (Outcome.RETURNED, Outcome.RAISED) for run in runs):
        return []
    if name := judge.recognise(ladder.rungs, runs):
        return [name]
    seen = [observe(judge, case, run) for case, run in zip(ladder.rungs, runs, strict=True)]
    known = _diagnoses.setdefault(ladder, {})
    key = criterion, tuple(tuple(behaviour.values()) for behaviour in seen)
    if key not in known:
        if len(known) >= _DIAGNOSES_KEPT:
            known.clear()
        known[key] = _best_fits(ladder, seen, criterion)
    return known[key]


def _best_fits(ladder: Ladder, seen: Sequence[Behaviour], criterion: str) -> list[str]:
    # Few models fail as the student did on a middling rung, so starting there spares most runs.
    middle = len(seen) // 2
    order = sorted(
        range(len(seen)),
        key=lambda rung: (criterion not in seen[rung]["failed"], abs(rung - middle)),
    )

    def fits(model: int, aspects: Sequence[str]) -> bool:
        for rung in order:
            behaviour = ladder.model_behaviour(model, rung)
            if any(behaviour[aspect] != seen[rung][aspect] for aspect in aspects):
                return False
        return True

    def fitting(names: Collection[str], aspects: Sequence[str]) -> set[str]:
        unmatched = set(names)
        for model, name in enumerate(ladder.model_names):
            if name in unmatched and fits(model, aspects):
                unmatched.remove(name)
        return set(names) - unmatched

    aspects = [criterion]
    names = fitting(ladder.model_names, aspects)
    for aspect in seen[0]:
        if len(names) > 1 and (closer := fitting(names, [*aspects, aspect])):
            names, aspects = closer, [*aspects, aspect]
    return sorted(names)


def explains_every_failure(part: TaskSuite, runs: Sequence[Run], name: str) -> bool:
    """Whether some model of this mistake fails wherever the student does, so that a cap on its
    cost forgives nothing else."""
    ladder = part.ladder
    failed = [
        set(observe(part.judge, case, run)["failed"])
        for case, run in zip(ladder.rungs, runs, strict=True)
    ]
    return any(
        all(
            criteria.issubset(ladder.model_behaviour(model, rung)["failed"])
            for rung, criteria in enumerate(failed)
            if criteria
        )
        for model, model_name in enumerate(ladder.model_names)
        if model_name == name
    )
