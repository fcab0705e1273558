"""Starting the clean server, and getting children from it."""

from __future__ import annotations

import contextlib
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.core.errors import GraderFault
from grader.sandbox import scratch
from grader.sandbox.child import wire
from grader.sandbox.packages import folders_of, locate
from grader.sandbox.parcels import Parcel, code_for, parcel_of
from grader.sandbox.pipes import Pipes, PolledPipes
from grader.sandbox.unforked import Unforked

# A comma-separated list of layers to do without. "fork" selects the mode that Windows uses.
LAYERS_OFF_VARIABLE = "GRADER_SANDBOX_OFF"

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    # Threads and their arenas would use up the address space that the student is allowed.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    # There is no screen.
    "MPLBACKEND": "Agg",
}
# Windows looks for libraries on PATH, and conda's NumPy keeps its own there.
_NEEDED_TO_START = ("SYSTEMROOT", "PATH") if os.name == "nt" else ("LD_LIBRARY_PATH",)
_HOMES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP")

# The server's code is sent to it, so that no folder of the grader's is ever on its path.
_BOOT = """
import marshal, os, sys
sys.path[:] = filter(None, sys.path)
if sys.platform == "win32":
    import msvcrt
    msvcrt.setmode(0, os.O_BINARY), msvcrt.setmode(1, os.O_BINARY)
from importlib.machinery import ModuleSpec
def take(size, data=b""):
    while len(data) < size:
        data += os.read(0, size - len(data)) or sys.exit(1)
    return data
class Sent:
    sent_code, setup = marshal.loads(take(int.from_bytes(take(4), "little")))
    def find_spec(self, name, path=None, target=None):
        if any(sent == name or sent.startswith(name + ".") for sent in self.sent_code):
            return ModuleSpec(name, self, is_package=name not in self.sent_code)
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        exec(self.sent_code.get(module.__name__, ""), module.__dict__)
sys.meta_path.insert(0, Sent())
from grader.sandbox.child.server import main
main(Sent.setup)
"""


@dataclass(frozen=True)
class Needs:
    """What a server must offer."""

    callers: Parcel = field(default_factory=lambda: parcel_of({}))
    packages: tuple[str, ...] = ()
    memory_mb: int = 512


@dataclass(frozen=True)
class Layers:
    """The layers of confinement. `off` has the reason for each that does not work here."""

    names: tuple[str, ...]
    off: Mapping[str, str]

    @property
    def active(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if name not in self.off)


@dataclass
class ChildProcess:
    pid: int
    pipes: Pipes
    last_words: int | None = None


class Remains(NamedTuple):
    """What is known of a dead child."""

    exit_code: int
    last_words: str
    disk_was_full: bool


class Server:
    """Serves one child at a time. Starting does not wait, so other work can go on meanwhile."""

    def __init__(self, needs: Needs) -> None:
        self.needs = needs
        self._off = os.environ.get(LAYERS_OFF_VARIABLE, "").replace(",", " ").split()
        self._forks = hasattr(os, "fork") and "fork" not in self._off
        self._layers: Layers | None = None
        self._control: socket.socket | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._unforked: Unforked | None = None
        with _as_fault("the sandbox could not start"):
            self.scratch = scratch.create()
            self._setup = wire.command(code_for(needs.callers), self._settings())
            self._start()

    @property
    def layers(self) -> Layers:
        if self._layers is None:
            with _as_fault("the sandbox could not start"):
                self._layers = self._await_layers()
        return self._layers

    @property
    def alive(self) -> bool:
        return not self._forks or (self._process is not None and self._process.poll() is None)

    def spawn(self) -> ChildProcess:
        with _as_fault("no process could be started for the submission"):
            if self._process is None and self._unforked is None:
                self._start()
                self._layers = None
            _ = self.layers
            return self._fork() if self._forks else self._adopt()

    def reap(self, child: ChildProcess) -> Remains:
        """Make sure that the child is dead."""
        with _as_fault("the sandbox's server was lost"):
            code, last_words = self._reap_forked(child) if self._forks else self._end_unforked()
            disk_was_full = not scratch.has_some_room(self.scratch)
            scratch.empty(self.scratch)
        return Remains(code, last_words.decode(errors="replace"), disk_was_full)

    def pin(self, core: int) -> None:
        """Children inherit this, and a read costs far less when both ends share a core."""
        if process := self._process or self._unforked:
            os.sched_setaffinity(process.pid, {core})

    def close(self) -> None:
        if self._control is not None:
            # Shutting down reaches the server even if a forked worker holds a copy.
            with contextlib.suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)
            self._control.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                assert self._process is not None
                self._process.communicate(timeout=2)
        if self._process is not None:
            with self._process:
                self._process.kill()
        if self._unforked is not None:
            self._unforked.end()
        self._control = self._process = self._unforked = None
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _settings(self) -> dict[str, Any]:
        allowed = locate(self.needs.packages)
        return {
            "callers": self.needs.callers.pickled,
            "packages": allowed.modules | folders_of(("py_landlock", "pyseccomp")),
            "metadata": allowed.metadata,
            "readable": allowed.paths,
            "scratch": self.scratch,
            "memory_mb": self.needs.memory_mb,
            "off": self._off,
            "forks": self._forks,
        }

    def _start(self) -> None:
        inherited = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        environment = _ENVIRONMENT | dict.fromkeys(_HOMES, self.scratch) | inherited
        # On Windows a virtual environment's python is a launcher, with a process id of its own.
        python = getattr(sys, "_base_executable", "") if os.name == "nt" else ""
        command = [python or sys.executable, "-S", "-s", "-B", "-X", "utf8", "-c", _BOOT]
        if not self._forks:
            cap = None if "memory" in self._off else self.needs.memory_mb
            self._unforked = Unforked(command, self.scratch, environment, cap)
            self._unforked.pipes.send(self._setup)
            return
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=self.scratch,
                env=environment,
                start_new_session=True,
            )
        self._control.sendall(self._setup)

    def _await_layers(self) -> Layers:
        try:
            if self._unforked:
                return Layers(*self._unforked.greeting())
            assert self._control is not None
            return Layers(*wire.read_command(self._control.fileno()))
        except (EOFError, ConnectionError):
            stderr = self._process and self._process.stderr
            complaint = stderr.read() if stderr else self._end_unforked()[1]
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise OSError(last_line or "its process ended") from None

    def _ask(self, request: bytes, descriptors: Sequence[int] = ()) -> int:
        assert self._control is not None
        if descriptors:
            socket.send_fds(self._control, [request], descriptors)
        else:
            self._control.sendall(request)
        return int(wire.read_command(self._control.fileno())[0])

    def _fork(self) -> ChildProcess:
        inbox, writing = os.pipe()
        reading, outbox = os.pipe()
        hearing, last_words = os.pipe()
        for descriptor in (hearing, last_words):
            os.set_blocking(descriptor, False)
        with contextlib.ExitStack() as on_failure:
            for descriptor in (writing, reading, hearing):
                on_failure.callback(os.close, descriptor)
            try:
                pid = self._ask(wire.SPAWN, (inbox, outbox, last_words))
            finally:
                for descriptor in (inbox, outbox, last_words):
                    os.close(descriptor)
            on_failure.pop_all()
        return ChildProcess(pid, PolledPipes(reading, writing), hearing)

    def _reap_forked(self, child: ChildProcess) -> tuple[int, bytes]:
        assert child.last_words is not None
        try:
            code = self._ask(wire.REAP)
            with contextlib.suppress(BlockingIOError):
                return code, os.read(child.last_words, 1 << 14)
            return code, b""
        finally:
            child.pipes.close()
            os.close(child.last_words)

    def _adopt(self) -> ChildProcess:
        assert self._unforked is not None
        self._unforked.pipes.send(wire.SPAWN)
        return ChildProcess(self._unforked.pid, self._unforked.pipes)

    def _end_unforked(self) -> tuple[int, bytes]:
        process, self._unforked = self._unforked, None
        assert process is not None
        return process.end()


@contextlib.contextmanager
def _as_fault(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError) as error:
        raise GraderFault(f"{what}: {error or 'its process ended'}") from error
