"""A worker's two-way connection to a child, on which it can never wait for long."""

from __future__ import annotations

import contextlib
import os
import queue
import select
import threading
from typing import Protocol

from grader.sandbox.child import wire

TICK_SECONDS = 0.02
_CHUNK = 1 << 16


class Pipes(Protocol):
    def send(self, data: bytes) -> None:
        """Never blocks. What the child does not take at once is passed on by later calls."""

    def receive(self) -> bytes | None:
        """Some bytes, b"" if the child has gone, or None if it said nothing for a tick."""

    def close(self) -> None: ...


class PolledPipes:
    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = reading, writing
        self._unsent = b""
        os.set_blocking(writing, False)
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
            ready = dict(both.poll(TICK_SECONDS * 1000))
            if self._reading in ready:
                break
            if not ready:
                return None
            self.send(b"")
        return os.read(self._reading, _CHUNK) if self._poll.poll(TICK_SECONDS * 1000) else None

    def close(self) -> None:
        os.close(self._reading)
        os.close(self._writing)


class ThreadedPipes:
    """For Windows, whose pipes cannot be polled. Each thread ends when the child does."""

    def __init__(self, reading: int, writing: int) -> None:
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=64)
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._closed = False
        threading.Thread(target=self._read, args=(reading,), daemon=True).start()
        threading.Thread(target=self._write, args=(writing,), daemon=True).start()

    def _read(self, descriptor: int) -> None:
        with contextlib.suppress(OSError):
            while not self._closed and (data := os.read(descriptor, _CHUNK)):
                self._incoming.put(data)
        os.close(descriptor)
        self._incoming.put(b"")

    def _write(self, descriptor: int) -> None:
        with contextlib.suppress(OSError):
            while (data := self._outgoing.get()) is not None:
                wire.write_all(descriptor, data)
        os.close(descriptor)

    def send(self, data: bytes) -> None:
        self._outgoing.put(data)

    def receive(self) -> bytes | None:
        try:
            return self._incoming.get(timeout=TICK_SECONDS)
        except queue.Empty:
            return None

    def close(self) -> None:
        self._closed = True
        self._outgoing.put(None)
        while not self._incoming.empty():
            self._incoming.get()
