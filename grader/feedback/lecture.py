"""One solved tree, for a lecture: in the terminal, and as a page to step through."""

from __future__ import annotations

from dataclasses import dataclass

from grader.feedback.pictures import picture_html, picture_text
from grader.feedback.rendering import render_document
from grader.feedback.terminal import paragraph
from grader.results import Picture


@dataclass(frozen=True)
class Lecture:
    """`written` is the tree as it was typed, and `pruned` names the pruned nodes in a sentence."""

    written: str
    facts: dict[str, str]
    pruned: str
    picture: Picture


def lecture_text(lecture: Lecture) -> str:
    facts = [f"{name}: {fact}" for name, fact in lecture.facts.items()]
    return "\n".join([picture_text(lecture.picture), "", *facts, paragraph(lecture.pruned)])


def lecture_page(lecture: Lecture) -> str:
    return render_document(
        "lecture.html",
        "lecture.css lecture.js",
        written=lecture.written,
        facts=lecture.facts,
        pruned=lecture.pruned,
        picture=picture_html(lecture.picture),
    )
