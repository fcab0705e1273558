"""Sample students to edit, and assignments of a few tasks."""

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.grading.runner import grade
from tests.support import ROOT, grade_source

CSP, CROSSWORD = "csp", "cs50-crossword"
_RIGHT = {CSP: "anouk/solver.py", CROSSWORD: "abeni/generate.py"}


def right(name, *edits):
    source = (ROOT / "submissions" / name / _RIGHT[name]).read_text(encoding="utf-8")
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def losses(name, source, **options):
    """Each task that lost points, with the name of its mistake."""
    result = grade_source(source, name, **options)
    assert (result.status, result.staff.faults) == ("graded", ())
    failed = (task for task in result.tasks if not task.passed)
    return {t.name: t.diagnosis or next(iter(t.other_diagnoses), None) for t in failed}


def task_table(name, role, more="", points=None):
    points = points or ("domains = 1" if role in ("revise", "ac3") else "answer = 1")
    table = f'[[tasks]]\nname = "{role}"\nfile = "mine.py"\npoints = {{ {points} }}\ncases = 40\n'
    if name == CSP:
        return f'{table}kind = "csp"\n{more}\n'
    return f'{table}kind = "crossword"\nfunction = "CrosswordCreator.{role}"\n{more}\n'


def written(folder, *tables):
    (folder / "assignment.toml").write_text("".join(tables), encoding="utf-8")
    return load_assignment(folder)


def graded(assignment, source):
    result = grade(build_suite(assignment, "test"), {"mine.py": source.encode()})
    assert (result.status, result.staff.faults) == ("graded", ())
    return result
