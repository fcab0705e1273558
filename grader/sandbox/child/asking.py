"""The child's end of the connection: questions for an oracle, and messages for the worker."""

from __future__ import annotations

import json
import os
from _thread import allocate_lock
from array import array
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from grader.sandbox.child import wire
from grader.sandbox.child.plain import plain
from grader.sandbox.child.world import Ask

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
# Bound now, because student code may replace what the module holds.
_read, _write = os.read, os.write
# By question: its position among a case's disclosed questions, and its answer.
Disclosed = Mapping[Any, tuple[int, Any]]

_FINISHED = "this problem belongs to an earlier call, and is finished with"


class Connection:
    """`case` is a token for the case that is running, or None between cases."""

    def __init__(self, inbox: int, outbox: int) -> None:
        self._inbox, self._outbox, self._lock = inbox, outbox, allocate_lock()
        self._rereads = array("I")
        self.case: object = None

    def receive(self) -> Any:
        return wire.read_command(self._inbox)

    def announce(self, place: int) -> None:
        """Say which top-level statement is about to run."""
        _write(self._outbox, wire.HEADER.pack(wire.STATEMENT, place))

    def send_sample(self, sample: Mapping[str, Any]) -> None:
        with self._lock:
            wire.write_all(self._outbox, _frame(wire.STACK_SAMPLE, _encode(sample).encode()))

    def finish(self, message: Mapping[str, Any]) -> None:
        """Say how a command or a case ended."""
        payload = _encode(message).encode()
        if len(payload) > wire.MESSAGE_BYTES and "recording" in message:
            payload = _encode({**message, "recording": None}).encode()
        if len(payload) > wire.MESSAGE_BYTES:
            payload = _encode({"answer": {"repr": "<a huge value>"}}).encode()
        with self._lock:
            self.case = None
            wire.write_all(self._outbox, self._unreported() + _frame(wire.MESSAGE, payload))

    def begin_case(self, disclosed: Disclosed) -> tuple[Callable[[int], float], Ask]:
        """The `read` and `ask` of a new case."""
        case = self.case = object()
        inbox, outbox, lock, rereads = self._inbox, self._outbox, self._lock, self._rereads
        request, tag, unpack = wire.HEADER.pack, wire.READ, wire.VALUE.unpack
        known: dict[int, float] = {}
        room = wire.MOST_QUESTIONS

        def read(position: int) -> float:
            nonlocal room
            with lock:
                if position in known:
                    # Reported with the next message, which spares a round trip.
                    if room and self.case is case:
                        room -= 1
                        rereads.append(position)
                    return known[position]
                if self.case is not case:
                    raise RuntimeError(_FINISHED)
                if position in disclosed:
                    rereads.append(position)
                    value = float(disclosed[position][1])
                else:
                    if rereads:
                        wire.write_all(outbox, self._unreported())
                    _write(outbox, request(tag, position))
                    value = unpack(_read(inbox, 8))[0]
                value = known[position] = int(value) if value.is_integer() else value
                return value

        def ask(question: Any) -> Any:
            if self.case is not case:
                raise RuntimeError(_FINISHED)
            if type(question) is str and question in disclosed:
                position, answer = disclosed[question]
                rereads.append(position)
                return answer
            return self.ask("", question)

        return read, ask

    def ask(self, whom: str, question: Any) -> Any:
        """`whom` is the task whose stand-in should answer, or "" for the case's own oracle."""
        make_frame = _name_frame if type(question) is str else _question_frame
        frame = make_frame(whom, question)
        with self._lock:
            wire.write_all(self._outbox, self._unreported() + frame)
            reply = self.receive()
        if not reply:
            raise LookupError(question)
        return reply[0]

    def _unreported(self) -> bytes:
        frame = _frame(wire.REREAD, self._rereads.tobytes()) if self._rereads else b""
        del self._rereads[:]
        return frame


def _question_frame(whom: str, question: Any) -> bytes:
    payload = _encode([whom, plain(question)]).encode()
    if len(payload) > wire.QUESTION_BYTES:
        raise LookupError("the question is too long")
    return _frame(wire.QUESTION, payload)


# A search asks about the same few names in case after case.
_name_frame = lru_cache(maxsize=1024)(_question_frame)


def _frame(tag: bytes, payload: bytes) -> bytes:
    return wire.HEADER.pack(tag, len(payload)) + payload
