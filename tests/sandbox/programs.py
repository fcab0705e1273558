"""Right solutions with something added, and a way to grade them under short limits."""

from dataclasses import replace

from grader.grading.runner import grade
from tests.support import RIGHT_SEARCH, suite_of

SPIN = """
import time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


def around(setup, body="return right(game, state)"):
    """A right solution whose `minimax` is wrapped in `body`."""
    return f"{RIGHT_SEARCH}\nright = minimax\n{setup}\ndef minimax(game, state):\n    {body}\n"


def grade_with_limits(source, **limits):
    suite = suite_of()
    parts = [
        replace(part, task=replace(part.task, limits=replace(part.task.limits, **limits)))
        for part in suite.tasks
    ]
    return grade(replace(suite, tasks=parts), {"search.py": source.encode()})
