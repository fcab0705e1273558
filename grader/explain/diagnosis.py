"""Naming a mistake by finding the models that behave on the ladder as the student's code did.

A wrong name is worse than none: the criterion that failed must match on every rung, and if
differently named models still fit equally well, nothing is named.
"""

from __future__ import annotations

from collections.abc import Sequence

from grader.kinds.judge import Judge
from grader.suite import Behaviour, Case, Outcome, Run, TaskSuite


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
    # Few models fail as the student did, so those rungs go first and spare most model runs.
    order = sorted(range(len(seen)), key=lambda rung: criterion not in seen[rung]["failed"])

    def matching(models: Sequence[int], aspect: str) -> Sequence[int]:
        for rung in order:
            wanted = seen[rung][aspect]
            models = [m for m in models if ladder.model_behaviour(m, rung)[aspect] == wanted]
        return models

    def names(models: Sequence[int]) -> set[str]:
        return {ladder.model_names[model] for model in models}

    models = matching(range(len(ladder.model_names)), criterion)
    for aspect in seen[0]:
        if len(names(models)) > 1:
            models = matching(models, aspect) or models
    return sorted(names(models))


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
