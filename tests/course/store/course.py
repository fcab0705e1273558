"""A course on disk, graded through the real coordinator by a stand-in for the runner.

A submission's text is its outcome: a number is its score, and `error` or `missing` its status.
"""

import json
import shutil
from dataclasses import replace
from unittest import mock

from grader.assignment.loading import load_assignment
from grader.core.results import CriterionScore, Result, StaffEvidence, Student, TaskResult
from grader.course.batch.class_run import ClassRun
from grader.course.intake.discovery import Submission, discover
from grader.course.publishing import entries
from grader.course.store.folder import OutputFolder
from grader.submission.items import Refused

SETTINGS = """\
[[tasks]]
name = "minimax"
kind = "tree"
file = "search.py"
points = { value = 50, move = 50 }
"""


class Course:
    def __init__(self, path):
        self.path, self.out, self.assignment = path, path / "out", path / "hw"
        self.folder = OutputFolder(self.out)
        self.assignment.mkdir()
        self.configure("")

    def configure(self, extra, settings=SETTINGS):
        (self.assignment / "assignment.toml").write_text(f"{settings}\n{extra}")

    def adjust(self, text, name="hw/adjustments.csv"):
        (self.path / name).write_text(text, encoding="utf-8")
        return self.path / name

    def download(self, name="download", **outcomes):
        shutil.rmtree(self.path / name, ignore_errors=True)
        for student, outcome in outcomes.items():
            (self.path / name / student).mkdir(parents=True)
            (self.path / name / student / "search.py").write_text(f"{outcome}\n")

    def grade(
        self,
        name="download",
        *,
        details=(),
        absent=(),
        fail=(),
        stop_after=None,
        scale=1,
        **options,
    ):
        """`details` gives, by id, what an LMS would say of a student. Returns the summary."""
        absences = [Submission(Student(each), _nothing, absent=True) for each in absent]
        found = [
            replace(each, student=replace(each.student, **dict(details).get(each.student.id, {})))
            for each in (*discover(self.path / name, expected_files=["search.py"]), *absences)
        ]
        with mock.patch("grader.course.batch.class_run.discover", return_value=found):
            run = ClassRun(load_assignment(self.assignment), self.path / name, self.out, **options)
        self.jobs = {}

        def execute(jobs):
            for pending, job in jobs:
                if len(self.jobs) == stop_after:
                    raise KeyboardInterrupt
                self.jobs[pending.student.id] = job
                yield pending, _result(job.files, pending.student.id in fail, scale)

        self.outcome = run.grade(execute)
        return self.outcome.summary

    @property
    def entries(self):
        return {entry.student.id: entry for entry in entries(self.folder)}

    @property
    def scores(self):
        results = json.loads((self.out / "results.json").read_text())
        return {each["id"]: each["score"] for each in results["submissions"]}

    def attention(self, student):
        return " ".join(self.entries[student].attention)

    def snapshot(self):
        files = (path for path in self.out.rglob("*") if path.is_file() and path.suffix != ".lock")
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in files}


def _nothing():
    raise Refused("nothing was handed in")


def _result(files, fail, scale):
    outcome = "error" if fail else files.get("search.py", b"missing").decode().split()[0]
    if outcome in ("error", "missing"):
        return Result(outcome, None, 100, reason=f"planted {outcome}")
    score, most = float(outcome) * scale, 100 * scale
    task = TaskResult("minimax", score, most, 1, {"value": CriterionScore(score, most)})
    sources = {name: content.decode() for name, content in files.items() if name.endswith(".py")}
    return Result("graded", score, most, (task,), staff=StaffEvidence(sources))
