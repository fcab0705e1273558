"""The instructor's page: how the class did, what to teach again, and what needs a human."""

from __future__ import annotations

import json
import shlex
import statistics
from collections.abc import Iterable, Sequence

from grader.core.results import Entry
from grader.core.tasks import About
from grader.figures.pictures import picture_html
from grader.pages import phrases
from grader.pages.rendering import render_document
from grader.pages.tally import FOLDS, Tally


def render_dashboard(about: About, entries: Iterable[Entry], shared: Sequence[str] = ()) -> str:
    """`entries` is read once, and none of them is kept. `shared` concerns the whole class."""
    tally = Tally()
    for entry in entries:
        tally.add(entry)
    scores = [row.score for row in tally.rows if row.score is not None]
    mistakes = sorted(tally.mistakes.values(), key=lambda each: (-each.students, each.name))
    concerns = [row for row in tally.rows if row.concerns]
    return render_document(
        "dashboard.html",
        "dashboard.css table.js",
        about=about,
        tally=tally,
        scored=len(scores),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        histogram=histogram(scores, about.total),
        mistakes=mistakes,
        pictures={
            each.name: picture_html(each.example.picture)
            for each in mistakes
            if each.example and each.example.picture
        },
        concerns=sorted(concerns, key=lambda row: (row.status != "error", row.score is not None)),
        shared=shared,
        percent=percent,
        folds=json.dumps(FOLDS),
        shell_word=shlex.quote,
        phrases=phrases,
    )


def histogram(scores: Sequence[float], max_score: float) -> list[int]:
    """How many scores lie in each tenth of the scale, and last how many are full marks."""
    counts = [0] * 11
    for score in scores:
        tenths = round(10 * score / max_score, 9) if max_score else 10
        counts[min(max(int(tenths), 0), 10)] += 1
    return counts


def percent(part: int, whole: int) -> int:
    """Never rounded to 0 or to 100, which would hide one student in a large class."""
    rounded = round(100 * part / whole)
    return min(max(rounded, 1), 99) if 0 < part < whole else rounded
