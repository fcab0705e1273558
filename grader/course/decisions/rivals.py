"""Which of a student's files could each be the work, for staff to choose between."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from grader.assignment.loading import Assignment
from grader.course.decisions.mends import Mend
from grader.submission.modules import read_modules
from grader.submission.reading import Contents


def rivals_among(files: Mapping[str, bytes], assignment: Assignment) -> dict[str, set[str]]:
    """For each file that has rivals, those: they implement the same task's file, differ from it,
    and are not its helpers."""
    contents = Contents()
    contents.update(files)
    modules, rivals = read_modules(contents), dict[str, set[str]]()
    for file in {task.file for _, task in assignment.tasks}:
        names = {task.defined_name for _, task in assignment.tasks if task.file == file}
        pool = [each for each in modules if any(map(each.definitions.get, names))]
        uses = {m: {each.module.rpartition(".")[2] for each in m.imports} for m in pool}
        for module in pool if len({each.gist for each in pool}) > 1 else ():
            others = {
                other.origin
                for other in pool
                if other.stem not in uses[module] and module.stem not in uses[other]
            }
            rivals.setdefault(module.origin, set()).update(others - {module.origin})
    return {path: others for path, others in sorted(rivals.items()) if others}


def choosing(path: str, rivals: set[str], mend: Mend) -> Mend:
    dropped = (set(mend.dropped) | rivals) - {path}
    edits = {name: edit for name, edit in mend.edits.items() if edit.origin not in dropped}
    deduction = mend.deduction if edits else 0
    return replace(mend, dropped=tuple(sorted(dropped)), edits=edits, deduction=deduction)
