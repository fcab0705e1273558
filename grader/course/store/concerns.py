"""Concerns as flags for staff. One that most of a class shares is said once, for them all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.core.results import Concern, Flag
from grader.core.text import listing

# Fewer could share a failure by chance.
_FEWEST_SHARING = 4


@dataclass(frozen=True)
class SharedConcern:
    """`example` is the concern as the student `example_id` has it."""

    example: Concern
    example_id: str
    students: int
    graded: int


def shared_concerns(graded: Mapping[str, Sequence[Concern]]) -> tuple[SharedConcern, ...]:
    """`graded` has the concerns of every graded submission, by id."""
    holders: dict[tuple[str, str], list[tuple[Concern, str]]] = defaultdict(list)
    for student_id in sorted(graded):
        for concern in (each for each in graded[student_id] if not each.holds):
            holders[concern.task, concern.cause].append((concern, student_id))
    return tuple(
        SharedConcern(*alike[0], len(alike), len(graded))
        for alike in holders.values()
        if len(alike) >= _FEWEST_SHARING and 2 * len(alike) > len(graded)
    )


def own_flags(concerns: Sequence[Concern], shared: Collection[SharedConcern]) -> Iterator[Flag]:
    said = {(each.example.task, each.example.cause) for each in shared}
    own = [each for each in concerns if (each.task, each.cause) not in said]
    for cause in dict.fromkeys(each.cause for each in own):
        alike = [each for each in own if each.cause == cause]
        # The detail can count cases, which a new seed changes.
        yield Flag("code", _what(alike), alike[0].next_step, _what(alike, detail=False), facts=())


def class_flags(shared: Sequence[SharedConcern]) -> list[Flag]:
    groups: dict[tuple[str, int], list[SharedConcern]] = defaultdict(list)
    for each in shared:
        groups[each.example.cause, each.students].append(each)
    return [
        Flag(
            "code",
            f"{first.students} of {first.graded} graded submissions share one failure, which is "
            f"probably the assignment's. {_what(alike)}",
            f"Start with `{first.example_id}` in `grader show`; then check that the handout, the "
            "starter and assignment.toml agree, and grade again.",
            _what(alike, detail=False),
            facts=(),
        )
        for first, *others in groups.values()
        for alike in [[each.example for each in (first, *others)]]
    ]


def _what(alike: Sequence[Concern], *, detail: bool = True) -> str:
    """Concerns with one cause, in several tasks. The first one's detail serves as an example."""
    first = alike[0]
    if not first.task:
        return f"{first.cause[0].upper()}{first.cause[1:]}."
    tasks = listing([f"`{each.task}`" for each in alike])
    return f"{tasks}: {first.cause}{f' ({first.detail})' if detail and first.detail else ''}."
