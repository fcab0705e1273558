"""A worker's two-way connection to a child, on which it can never wait for long."""

from __future__ import annotations

import os
import select
from typing import Protocol

TICK_SECONDS = 0.02
TICK_MILLISECONDS = round(1000 * TICK_SECONDS)
CHUNK = 1 << 16
# Most messages are a few bytes, and making room for a large one is a tenth of a round trip.
_SMALL_CHUNK = 256


class Pipes(Protocol):
    def send(self, data: bytes) -> None:
        """Never blocks. What the child does not take at once is passed on by later calls."""

    def receive(self) -> bytes | None:
        """Some bytes, b"" if the child has gone, or None if it said nothing for a tick."""

    def close(self) -> None: ...


class PolledPipes:
    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = reading, writing
        self._unsent, self._chunk = b"", _SMALL_CHUNK
        os.set_blocking(writing, False)
        os.set_blocking(reading, False)
        self._poll = select.poll()
        self._poll.register(reading, select.POLLIN)

    def send(self, data: bytes) -> None:
        if self._unsent:
            data = self._unsent + data
        try:
            self._unsent = data[os.write(self._writing, data) :]
        except BlockingIOError:
            self._unsent = data
        except BrokenPipeError:
            self._unsent = b""

    def receive(self) -> bytes | None:
        while self._unsent:
            both = select.poll()
            both.register(self._reading, select.POLLIN)
            both.register(self._writing, select.POLLOUT)
            ready = dict(both.poll(TICK_MILLISECONDS))
            if self._reading in ready:
                break
            if not ready:
                return None
            self.send(b"")
        if not self._poll.poll(TICK_MILLISECONDS):
            return None
        data = os.read(self._reading, self._chunk)
        self._chunk = CHUNK if len(data) >= _SMALL_CHUNK else _SMALL_CHUNK
        return data

    def close(self) -> None:
        os.close(self._reading)
        os.close(self._writing)
