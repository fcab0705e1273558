"""One solved tree or graph, for a lecture: in the terminal, and as a page to step through."""

from __future__ import annotations

from dataclasses import dataclass

from grader.core.results import Picture
from grader.figures.pictures import picture_html, picture_text
from grader.pages.rendering import render_document
from grader.pages.terminal import paragraph


@dataclass(frozen=True)
class Lecture:
    """`written` is the tree or the graph as it was typed."""

    title: str
    written: str
    facts: dict[str, str]
    remark: str
    picture: Picture


def lecture_text(lecture: Lecture) -> str:
    facts = [f"{name}: {fact}" for name, fact in lecture.facts.items()]
    return "\n".join([picture_text(lecture.picture), "", *facts, paragraph(lecture.remark)])


def lecture_page(lecture: Lecture) -> str:
    return render_document(
        "lecture.html",
        "lecture.css",
        title=lecture.title,
        written=lecture.written,
        facts=lecture.facts,
        remark=lecture.remark,
        picture=picture_html(lecture.picture),
    )
