"""The worker's end of the connection: answering a child's questions, and keeping their trace."""

from __future__ import annotations

import time
from array import array
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from grader.core.case import Case, Numbers, Oracle, Referee
from grader.sandbox import messages
from grader.sandbox.child import wire
from grader.sandbox.messages import Garbled
from grader.sandbox.pipes import Pipes
from grader.sandbox.watch import Deadline, Stop, Watch

# Each top-level statement gets a new time limit, until loading has taken this many limits in all.
_LIMITS_PER_LOAD = 20
_MOST_CACHED_REPLIES, _LONGEST_CACHED_REQUEST = 300, 64
_WITH_PAYLOAD = (wire.MESSAGE, wire.QUESTION, wire.REREAD, wire.STACK_SAMPLE)


class Died(Exception):
    """The child is gone: by itself, or because the worker decided to `stop` it."""

    def __init__(self, stop: Stop | None = None) -> None:
        self.stop = stop


class Answerer:
    """Serves one child.

    stand_ins  the oracles that the child may ask in place of a function, by that function's task
    consulted  the tasks whose stand-ins the child did ask
    trace      its questions about the latest case
    sample     its latest stack sample of that case, not yet decoded
    statement  the top-level statement that it is running
    """

    def __init__(self, pipes: Pipes, watch: Watch, deadline: Deadline) -> None:
        self._pipes, self._watch, self._deadline = pipes, watch, deadline
        self._buffer = b""
        self.stand_ins: Mapping[str, Oracle] = {}
        self.consulted: set[str] = set()
        self.trace: list[Any] = []
        self.sample = b""
        self.statement: int | None = None

    def await_message(
        self, seconds: float, case: Case | None = None, load_seconds: float = 0
    ) -> bytes:
        """Answer questions until a message comes. Raises `Died` or `Garbled` if none will.
        With `load_seconds`, top-level statements may come first, each with that long to run.

        This is the grader's inner loop: a right submission passes through it for every leaf.
        """
        send, receive, watch = self._pipes.send, self._pipes.receive, self._watch
        header_size, now = wire.HEADER.size, time.monotonic
        replies = _replies(case) if case else {}
        unread = replies.copy()
        take_unread = unread.pop
        trace = self.trace = []
        buffer, self.sample = self._buffer, b""
        watch.begin(seconds)
        renewable_until = self._deadline.spent + _LIMITS_PER_LOAD * load_seconds
        while True:
            # The child waits after a question, so that is the last thing in the buffer.
            if asked := take_unread(buffer, None):
                trace.append(asked[0])
                send(asked[1])
                buffer = b""
            elif len(buffer) >= header_size:
                tag, number = wire.HEADER.unpack_from(buffer)
                if tag == wire.STATEMENT and load_seconds:
                    is_statement = number not in (wire.SETTING_UP, wire.CASE_BEGINS)
                    self.statement = number if is_statement else None
                    buffer = buffer[header_size:]
                    if self._deadline.spent < renewable_until:
                        watch.begin(seconds if number == wire.CASE_BEGINS else load_seconds)
                    continue
                if tag not in _WITH_PAYLOAD or number > wire.MESSAGE_BYTES:
                    raise Garbled
                if len(buffer) >= (end := header_size + number):
                    frame, payload, buffer = buffer[:end], buffer[header_size:end], buffer[end:]
                    if tag == wire.MESSAGE:
                        self._buffer = buffer
                        return payload
                    if tag == wire.QUESTION:
                        self._answer(frame, case)
                    elif tag == wire.STACK_SAMPLE:
                        self.sample = payload
                    elif case and case.disclosed:
                        self._note_disclosed(_positions(payload), case.disclosed)
                    else:
                        self._note_rereads(_positions(payload), replies, unread)
                    continue
            data = receive()
            if data:
                buffer += data
            elif data is not None:
                raise Died
            silent = data is None
            if (silent or now() > watch.next_check) and (stop := watch.check(silent)):
                raise Died(stop)

    def _answer(self, frame: bytes, case: Case | None) -> None:
        whom, question = messages.to_question(frame[wire.HEADER.size :])
        if whom in self.stand_ins:
            self.consulted.add(whom)
            self._pipes.send(_reply(self.stand_ins[whom], question))
            return
        if whom or not case or isinstance(case.oracle, Numbers | Referee):
            raise Garbled
        if len(self.trace) >= wire.MOST_QUESTIONS:
            raise Died(Stop.QUESTIONS)
        self.trace.append(question)
        reply = _reply(case.oracle, question)
        replies = _replies(case)
        if len(replies) < _MOST_CACHED_REPLIES and len(frame) <= _LONGEST_CACHED_REQUEST:
            replies[frame] = question, reply
        self._pipes.send(reply)

    def _note_disclosed(self, positions: Sequence[int], questions: Sequence[Any]) -> None:
        too_many = len(self.trace) + len(positions) > len(questions) + wire.MOST_QUESTIONS
        if too_many or max(positions, default=0) >= len(questions):
            raise Garbled
        self.trace += [questions[position] for position in positions]

    def _note_rereads(
        self, positions: Sequence[int], replies: Collection[bytes], unread: Collection[bytes]
    ) -> None:
        self.trace += positions
        again = {wire.HEADER.pack(wire.READ, position) for position in set(positions)}
        too_many = len(self.trace) > len(replies) - len(unread) + wire.MOST_QUESTIONS
        if too_many or any(each not in replies or each in unread for each in again):
            raise Garbled


def _positions(payload: bytes) -> Sequence[int]:
    positions = array("I")
    if len(payload) % positions.itemsize:
        raise Garbled
    positions.frombytes(payload)
    return positions


def _reply(oracle: Oracle, question: Any) -> bytes:
    try:
        return wire.command(oracle.answer(question))
    except LookupError:
        return wire.command()


def _replies(case: Case) -> dict[bytes, tuple[Any, bytes]]:
    """The cache behind the fast path: for each request, its question and its encoded reply.
    The whole class shares it. Numbers are in it from the start, and other questions once asked."""
    if "replies" not in case.memo:
        numbers = case.oracle if isinstance(case.oracle, Numbers) else ()
        case.memo["replies"] = {
            wire.HEADER.pack(wire.READ, position): (position, wire.VALUE.pack(number))
            for position, number in enumerate(numbers)
        }
    replies: dict[bytes, tuple[Any, bytes]] = case.memo["replies"]
    return replies
