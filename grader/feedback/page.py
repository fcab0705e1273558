"""A student's page."""

from __future__ import annotations

from jinja2 import Environment

from grader.results import Adjustment, Result, Student, for_student
from grader.suite import About

_PAGE = Environment(autoescape=True).from_string(
    "<!doctype html><meta charset=utf-8><title>{{ about.title }}</title>"
    "<h1>{{ student.name or student.id }}: {{ result.score }} / {{ result.max_score }}</h1>"
)


def render_page(
    about: About, student: Student, result: Result, adjustment: Adjustment | None = None
) -> str:
    return _PAGE.render(about=about, student=student, result=for_student(result, about.reveal))
