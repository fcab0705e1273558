"""What the tracer saw of one call: the lines that ran, and the variables at some moments.

All of it is the child's word, so it explains a failure and never decides one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from grader.core.text import as_code, clip

# Whether a run is traced. A word asks for an outline: only the calls of the functions that have it
# in their names, and the functions that call themselves.
Traced = bool | str

QUESTION = "question"  # the code asked the case's oracle
MOVE = "move"  # it made its first move from a position; see `World.opened`
CALL = "call"  # it called one of its own functions, or a stand-in
RETURN = "return"
LOOP = "loop"  # a loop began another pass
CHANGE = "change"  # a line changed the state that the convention watches; see `World.watch`
RAISE = "raise"

# The labels of a dict's entry and of an object's attribute, each of which has two parts.
ENTRY, ATTRIBUTE = ":", "="
_BRACKETS = {"list": "[]", "tuple": "()", "set": "{}", "dict": "{}"}
_FALSE = frozenset(("", "None", "False", "0", "0.0", "''", "[]", "()", "{}", "set()"))


class Value(NamedTuple):
    """With no parts, `label` is the value as Python writes it. Otherwise it names the type."""

    label: str
    parts: tuple[Value, ...] = ()

    def text(self, length: int = 120) -> str:
        if not self.parts or length < 2:
            return clip(self.label if not self.parts else "…", max(length, 1))
        if self.label in (ENTRY, ATTRIBUTE):
            joint = ": " if self.label == ENTRY else "="
            return joint.join(part.text(length - 1) for part in self.parts[:2])
        is_object = self.parts[0].label == ATTRIBUTE
        around = (f"{self.label}(", ")") if is_object else (f"{self.label}([", "])")
        brackets = around if is_object else _BRACKETS.get(self.label, around)
        texts, room = [], length - len(brackets[0]) - len(brackets[1])
        for part in self.parts:
            texts.append(part.text(room))
            room -= len(texts[-1]) + 2
            if room < 0:
                break
        comma = "," if self.label == "tuple" and len(self.parts) == 1 else ""
        cut = ", …" if len(texts) < len(self.parts) else ""
        return clip(f"{brackets[0]}{', '.join(texts)}{comma}{cut}{brackets[1]}", length)

    @property
    def number(self) -> float | None:
        with suppress(ValueError):
            return None if self.parts else float(self.label)
        return None

    @property
    def is_true(self) -> bool:
        return self.label not in _FALSE

    @property
    def entries(self) -> dict[str, Value]:
        """A dict's values or an object's attributes, each by the text of its key."""
        pairs = (part.parts for part in self.parts if part.label in (ENTRY, ATTRIBUTE))
        return {pair[0].text(): pair[-1] for pair in pairs if pair}


class CallState(NamedTuple):
    """One call on the stack. `number` tells it from other calls of its function."""

    number: int
    file: str
    line: int
    function: str
    variables: tuple[tuple[str, Value], ...]


class Moment(NamedTuple):
    """
    subject    the question, the position, the call (as an object with its arguments), the value
               returned, or the new state. Its label is "" if it is not known
    stack      the innermost of the student's calls, outermost first. At a `CALL`, the caller's
    call       the number of the call that begins, or else of the innermost one
    lines_run  how many of `Recording.lines` had begun
    """

    kind: str
    subject: Value
    stack: tuple[CallState, ...]
    call: int
    lines_run: int


class Recording(NamedTuple):
    """
    lines       each line that ran, as (the call's number, the file, the line)
    is_whole    whether the tracer kept up to the end
    expression  after an exception: the line, column, last line and end column of what raised it
    attributes  after an `AttributeError`: those that the object has, a method's with `()`
    """

    moments: Sequence[Moment] = ()
    lines: Sequence[tuple[int, str, int]] = ()
    is_whole: bool = True
    expression: tuple[int, ...] = ()
    attributes: tuple[str, ...] = ()

    def of_kind(self, *kinds: str) -> list[Moment]:
        """Those at which some code of the student's was running."""
        return [each for each in self.moments if each.kind in kinds and each.stack]

    @property
    def questions(self) -> list[Moment]:
        """One for each entry of `Run.trace`, for as long as the tracer kept up."""
        return [each for each in self.moments if each.kind == QUESTION]

    def question(self, index: int) -> Moment | None:
        """The moment of an entry of `Run.trace`, if the student's code asked it."""
        asked = self.questions
        return asked[index] if index < len(asked) and asked[index].stack else None

    def calls(self) -> Iterator[tuple[Moment, Moment]]:
        """The start and the end of each call that returned, in the order of the ends."""
        starts = {each.call: each for each in self.moments if each.kind == CALL}
        ends = (each for each in self.moments if each.kind == RETURN and each.call in starts)
        return ((starts[end.call], end) for end in ends)

    def outermost_returns(self) -> list[Moment]:
        """Those of the calls that the student's own code did not make, constructors aside."""
        ends = (each for each in self.of_kind(RETURN) if len(each.stack) == 1)
        return [end for end in ends if not end.stack[0].function.startswith("__")]

    def in_order(self, stops: Iterable[Stop]) -> list[Stop]:
        """Up to the ending. Of two stops at one moment, a wrong one is kept, or else the later."""
        ending, by_moment = self.ending, dict[int, Stop]()
        for stop in sorted(stops, key=lambda stop: stop.wrong):
            by_moment[id(stop.moment)] = stop
        found = []
        for moment in self.moments:
            if id(moment) in by_moment:
                found.append(by_moment[id(moment)])
            if moment is ending:
                break
        return found

    @property
    def ending(self) -> Moment | None:
        """Where the exception was raised, or where the answer was worked out."""
        ends = self.of_kind(RETURN, RAISE)
        while len(ends) > 1 and self._only_hands_on(ends[-1], ends[-2]):
            ends.pop()
        return ends[-1] if ends else None

    def _only_hands_on(self, outer: Moment, inner: Moment) -> bool:
        """Whether a call had no loop, and returned what it got from a function that did more."""
        callers = {each.number for each in inner.stack[:-1]}
        is_another = inner.stack[-1].function != outer.stack[-1].function
        if outer.kind != RETURN or outer.call not in callers or not is_another:
            return False
        own = Counter(line for call, _, line in self.lines if call == outer.call)
        since = sum(call >= inner.call for call, _, _ in self.lines)
        # Only the first passes are noted. A statement of several lines begins twice.
        has_looped = any(each.call == outer.call for each in self.of_kind(LOOP))
        has_looped |= max(own.values(), default=0) > 2
        is_result = outer.subject in (inner.subject, *inner.subject.parts)
        return is_result and not has_looped and since > own.total()


class Stop(NamedTuple):
    """A moment at which a student's page stops, as a debugger would.

    did   what is known of that line, in words that follow "Line 12", with backticks for code
    step  the step of the picture's first search that goes with it, counting from 1, or 0
    """

    moment: Moment
    did: str
    wrong: bool = False
    step: int = 0

    @classmethod
    def at(cls, moment: Moment) -> Stop:
        """For a call, a return, a loop or an exception, in words that fit any kind of task."""
        subject = as_code(moment.subject.text(), 120)
        if moment.kind == CALL and not moment.subject.parts:
            subject += "()"
        did = {
            CALL: f"called `{subject}`",
            RETURN: f"returned `{subject}`" if subject else "returned",
            LOOP: "went round its loop",
            RAISE: "raised the exception",
        }
        return cls(moment, did[moment.kind])
