"""What the exports share: the entries they take, their scaling, and the closing summary."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal

from grader.core.results import Entry
from grader.core.tasks import About
from grader.core.text import number, printable
from grader.lms.exports.matching import why_ungraded

CHANGED = "Existing scores that change"
UNMATCHED = "Not matched, so left out"
UNGRADED = "No score, so left out"
UNMARKED = "Not fully marked, so held back"
LEFT_ALONE = "Left alone"
ABSENT = "In the gradebook, with no submission matched"


@dataclass
class Summary:
    """A few sentences, then lists of people under headings."""

    sentences: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)

    def add(self, heading: str, *lines: object) -> None:
        self.lists.setdefault(heading, []).extend(" ".join(str(line).split()) for line in lines)

    def hold_back(self, who: object, entry: Entry) -> None:
        """For an entry with no score."""
        self.add(UNMARKED if entry.marking.pending else UNGRADED, f"{who}: {why_ungraded(entry)}")

    def __str__(self) -> str:
        lines = list(self.sentences)
        for heading, items in self.lists.items():
            if items:
                lines += ["", f"{heading} ({len(items)}):", *(f"  {item}" for item in items)]
        return printable("\n".join(lines))


def without_evidence(entries: Iterable[Entry]) -> list[Entry]:
    """Small enough to hold a whole class, and with no hidden case that could leak."""
    return [replace(entry, result=replace(entry.result, staff=None)) for entry in entries]


def scaling(about: About, maximum: float) -> list[str]:
    """A sentence, if scores are scaled."""
    if maximum == about.total:
        return []
    ours, theirs = number(about.total), number(maximum)
    return [f"Scores were scaled: the assignment is out of {ours}, and that counts as {theirs}."]


def scaled(entry: Entry, maximum: float) -> float:
    """The score out of a gradebook's maximum, to two places, with halves rounded up."""
    assert entry.score is not None
    score, ours, theirs = (Decimal(str(n)) for n in (entry.score, entry.max_score, maximum))
    return float((score * theirs / ours).quantize(Decimal("0.01"), ROUND_HALF_UP))
