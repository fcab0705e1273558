"""Where there is no fork, as on Windows, each child is a Python of its own."""

from __future__ import annotations

import marshal
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from grader.sandbox.child import wire
from grader.sandbox.pipes import Pipes, PolledPipes

if sys.platform == "win32":
    import _winapi

    from grader.sandbox.windows import OverlappedPipes, put_in_a_job


class Unforked:
    """A process that is both the server and its one child. Windows enforces `memory_mb`."""

    def __init__(
        self,
        command: Sequence[str],
        folder: str,
        environment: Mapping[str, str],
        memory_mb: int | None,
    ) -> None:
        self.pipes: Pipes
        if sys.platform == "win32":
            self.pipes = pipes = OverlappedPipes()
            inbox, outbox = pipes.theirs
        else:
            (inbox, writing), (reading, outbox) = os.pipe(), os.pipe()
            self.pipes = PolledPipes(reading, writing)
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                command,
                stdin=inbox,
                stdout=outbox,
                stderr=self._stderr,
                cwd=folder,
                env=environment,
                # So that Ctrl-C, which is meant for the grader, is not taken for a crash.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        finally:
            os.close(inbox)
            os.close(outbox)
        self.pid = self._process.pid
        if sys.platform == "win32":
            self._job = put_in_a_job(self.pid, memory_mb)

    def read_layers(self) -> Any:
        """Its first message, which says what layers of confinement work."""
        received, start = b"", wire.LENGTH.size
        while len(received) < start or len(received) < start + wire.LENGTH.unpack_from(received)[0]:
            if (more := self.pipes.receive()) == b"":
                raise EOFError
            received += more or b""
        return marshal.loads(received[start:])

    def end(self) -> tuple[int, bytes]:
        """Kill it. Returns its exit code, and the errors that it printed while starting."""
        self._process.kill()
        code = self._process.wait()
        if sys.platform == "win32":
            _winapi.CloseHandle(self._job)
        self.pipes.close()
        with self._stderr as file:
            file.seek(0)
            return code, file.read()
