"""What staff change in a student's files at the desk: editing one, or choosing between several."""

from __future__ import annotations

import difflib
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grader.assignment.loading import Assignment
from grader.course.decisions.ledger import Values
from grader.submission.modules import read_modules
from grader.submission.reading import Contents


@dataclass(frozen=True)
class Edit:
    """`origin` is the path under which the file was handed in. The texts end in no newline.

    Records store a digest of the `repr`, so this class and its fields must keep their names.
    """

    origin: str
    before: str
    after: str


@dataclass(frozen=True)
class Fix:
    """All the changes to one student's files.

    code     the `code_digest` of the files that it was made for. It never applies to others
    dropped  the files to leave out, because staff chose a rival
    edits    by the name under which each file is graded
    """

    code: str
    dropped: tuple[str, ...] = ()
    edits: Mapping[str, Edit] = field(default_factory=dict)
    deduction: float = 0

    @staticmethod
    def among(values: Values) -> Fix | None:
        if not (stored := values.get("mend")):
            return None
        edits = {name: Edit(**edit) for name, edit in stored["edits"].items()}
        return Fix(stored["code"], tuple(stored["dropped"]), edits, stored["deduction"])

    @property
    def effect(self) -> object:
        """All that a result depends on, as plain data."""
        return self.code, sorted(self.dropped), sorted(self.edits.items())

    def over(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        fixed = {path: files[path] for path in files if path not in self.dropped}
        for name, edit in self.edits.items():
            path = edit.origin
            if not path.endswith(".py"):
                # A notebook stays, as it may hold other files too. The exact name wins over it.
                path = posixpath.join(posixpath.dirname(path), posixpath.basename(name))
            fixed[path] = f"{edit.after}\n".encode(errors="replace")
        return fixed

    def diff(self) -> str:
        return "\n".join(
            line
            for name, edit in sorted(self.edits.items())
            for line in difflib.unified_diff(
                edit.before.split("\n"),
                edit.after.split("\n"),
                f"{name}, as handed in",
                f"{name}, as graded",
                n=2,
                lineterm="",
            )
        )


def rivals_among(files: Mapping[str, bytes], assignment: Assignment) -> dict[str, set[str]]:
    """Each file's rivals: other files that could be the work for the same task. A helper is not a
    rival, and nor are files that all hold the same code."""
    contents = Contents()
    contents.update(files)
    modules, rivals = read_modules(contents), dict[str, set[str]]()
    for file in {task.file for _, task in assignment.tasks}:
        names = {task.defined_name for _, task in assignment.tasks if task.file == file}
        pool = [each for each in modules if any(map(each.definitions.get, names))]
        uses = {m: {each.module.rpartition(".")[2] for each in m.imports} for m in pool}
        if len({each.code_only for each in pool}) < 2:
            continue
        for module in pool:
            others = {
                other.origin
                for other in pool
                if other.stem not in uses[module] and module.stem not in uses[other]
            }
            rivals.setdefault(module.origin, set()).update(others - {module.origin})
    return {path: others for path, others in sorted(rivals.items()) if others}


def with_chosen_file(path: str, rivals: set[str], fix: Fix) -> Fix:
    dropped = (set(fix.dropped) | rivals) - {path}
    edits = {name: edit for name, edit in fix.edits.items() if edit.origin not in dropped}
    deduction = fix.deduction if edits else 0
    return replace(fix, dropped=tuple(sorted(dropped)), edits=edits, deduction=deduction)
