"""Wording that pages, reports, exports and the desk share, so that they say things alike."""

from __future__ import annotations

from grader.core.lines import SourceLine
from grader.core.results import Comment, CriterionScore, Entry, MatchScore
from grader.core.text import listing, number, percent, plural

_AWAITED = {
    "score": "the final score",
    "adjust": "the adjustment",
    "rubric": "the rubric for the whole work",
    "file": "the replacement file",
    "submitted": "the time of handing in",
    "doubt": "the points that are in doubt",
}

NO_GRADE = {
    "missing": "Nothing could be graded, so there is no score yet. Tell the course staff.",
    "error": "The grader failed on this submission. That is not your fault, and it is not a zero. "
    "The course staff need to grade it again.",
}

NOT_RUN = {
    "not attempted": "Not attempted: the function is missing, or is still the starter's.",
    "not loaded": "Not loaded: its definition could not be run. A note about your files says why.",
}


def unmarked(entry: Entry) -> str:
    pending = entry.marking.pending
    return f"Not marked yet: {listing([awaited(each) for each in pending])}." if pending else ""


def awaited(name: str, quote: str = "") -> str:
    """One of the things that a grade waits for. `quote` goes round a question's name."""
    return _AWAITED.get(name, f"{quote}{name}{quote}")


def signed(points: float) -> str:
    return f"{'+' if points > 0 else ''}{number(round(points, 6))}"


def comment_line(comment: Comment) -> str:
    line = f"{comment_place(comment)}: {comment.text}" if comment.where else comment.text
    return f"{line} ({signed(comment.points)})" if comment.points else line


def comment_place(comment: Comment) -> str:
    where = place(comment.where) if comment.where else ""
    return f"{where}, in {comment.upload}" if comment.upload else where


def failed_families(criterion: CriterionScore) -> list[str]:
    return [name for name, passed in criterion.families.items() if not passed]


def match_summary(score: MatchScore) -> str:
    if score.games and score.forfeits == score.games:
        return f"You forfeited all {score.games} games."
    interval = f"95% interval {score.low:.0%} to {score.high:.0%}"
    losses = score.games - score.wins - score.draws
    forfeits = f" ({score.forfeits} by forfeit)" if score.forfeits else ""
    sentences = [
        f"Your share is {percent(score.share)} ({interval}).",
        f"Full marks need {percent(score.threshold)}.",
        f"In {plural(score.games, 'game')} you won {score.wins}, drew {score.draws} and lost "
        f"{losses}{forfeits}.",
    ]
    if 2 * score.distinct < score.games:
        sentences.append(f"Only {score.distinct} of them differ.")
    if not score.is_sure:
        sentences.append("That is too few games to be sure, and a longer match may go otherwise.")
    return " ".join(sentences)


def place(line: SourceLine) -> str:
    return f"{line.file}, {line.name}" + (f", in {line.function}" if line.function else "")
