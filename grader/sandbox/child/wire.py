"""The messages between a worker and its child.

The worker sends marshalled commands, and raw doubles in answer to reads. The child is not
trusted: it sends a tag and a number, followed for MESSAGE by that many bytes of JSON.
"""

from __future__ import annotations

import marshal
import os
import struct
from typing import Any

HEADER = struct.Struct("<cI")
LENGTH = struct.Struct("<I")
VALUE = struct.Struct("<d")

READ = b"R"  # the number is the position of a secret value
STATEMENT = b"S"  # about to run a top-level statement: file index * LINES_PER_FILE + line
MESSAGE = b"M"

# Requests to the server.
SPAWN, REAP = b"s", b"r"

LINES_PER_FILE = 1 << 20
MESSAGE_BYTES = 1 << 20
EXCERPT_CHARACTERS = 2000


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
    (size,) = LENGTH.unpack(read_exactly(descriptor, LENGTH.size))
    return marshal.loads(read_exactly(descriptor, size))


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
