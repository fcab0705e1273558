"""The messages between a worker and its child.

The worker sends marshalled commands and answers, and raw doubles in answer to reads. The child
is not trusted: it sends a tag and a number, which for some tags counts the bytes that follow.
"""

from __future__ import annotations

import marshal
import os
import struct
from typing import Any

HEADER = struct.Struct("<cI")
LENGTH = struct.Struct("<I")
VALUE = struct.Struct("<d")

READ = b"R"  # the number is a position in a case's `Numbers`, asked for the first time
REREAD = b"A"  # positions that were read again or disclosed, and need no reply: an array of "I"
QUESTION = b"Q"  # JSON: the task whose stand-in is asked, or "" for the case; and the question
STATEMENT = b"S"  # about to run a top-level statement: file index * LINES_PER_FILE + line
STACK_SAMPLE = b"G"  # JSON: where a traced call is, and what it has printed
MESSAGE = b"M"  # JSON: how a command or a case ended

# Requests to the server.
SPAWN, REAP = b"s", b"r"

LINES_PER_FILE = 1 << 20
# STATEMENT numbers for other work before a case, such as collecting tests, and for the case itself.
SETTING_UP, CASE_BEGINS = 0, (1 << 32) - 1
MESSAGE_BYTES = 1 << 20
QUESTION_BYTES = 1 << 12
MOST_QUESTIONS = 50_000
EXCERPT_CHARACTERS = 2000
_USUAL_COMMAND_BYTES = 400

# Written to the crash log when the student's code sends a signal.
SENT_A_SIGNAL = "sent a signal\n"


def command(*parts: Any) -> bytes:
    payload = marshal.dumps(parts)
    return LENGTH.pack(len(payload)) + payload


def read_exactly(descriptor: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        more = os.read(descriptor, size - len(data))
        if not more:
            raise EOFError
        data += more
    return data


def read_command(descriptor: int) -> Any:
    """No command is sent before the last one has been answered, so reading ahead is safe."""
    data = os.read(descriptor, _USUAL_COMMAND_BYTES)
    if len(data) < LENGTH.size:
        data += read_exactly(descriptor, LENGTH.size - len(data))
    if (missing := LENGTH.size + LENGTH.unpack_from(data)[0] - len(data)) > 0:
        data += read_exactly(descriptor, missing)
    return marshal.loads(data[LENGTH.size :])


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
