"""Starting the clean server, keeping it between submissions, and getting children from it."""

from __future__ import annotations

import atexit
import contextlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.core.errors import GraderFault, InputError
from grader.sandbox import scratch
from grader.sandbox.child import wire
from grader.sandbox.dependencies import Pickle, code_for, folders_of, locate, pickle_of
from grader.sandbox.meters import stat_fields
from grader.sandbox.pipes import Pipes, PolledPipes
from grader.sandbox.unforked import Unforked

# A comma-separated list of layers to do without. "fork" selects the mode that Windows uses.
LAYERS_OFF_VARIABLE = "GRADER_SANDBOX_OFF"
UNCONFINED_FLAG = "--allow-unconfined"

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
# Each thread's servers, and the `key` that says what they were started for.
_local = threading.local()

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

    callers: Pickle = field(default_factory=lambda: pickle_of({}))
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
    """`crash_log` is the pipe on which a forked child says where it was when it died."""

    pid: int
    pipes: Pipes
    crash_log: int | None = None


class ChildExit(NamedTuple):
    """What is known of a child that has ended."""

    exit_code: int
    crash_log: str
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
            _ = self.layers  # Waits until the server is ready.
            return self._fork() if self._forks else self._spawn_unforked()

    def reap(self, child: ChildProcess) -> ChildExit:
        """End the child if it still runs, and empty its folder."""
        with _as_fault("the sandbox's server was lost"):
            code, crash_log = self._reap_forked(child) if self._forks else self._end_unforked()
            disk_was_full = not scratch.has_some_room(self.scratch)
            scratch.empty(self.scratch)
        return ChildExit(code, crash_log.decode(errors="replace"), disk_was_full)

    def pin(self, core: int) -> None:
        """Keep the server, and the children that it forks from now on, on one core."""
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
                return Layers(*self._unforked.read_layers())
            assert self._control is not None
            return Layers(*wire.read_command(self._control.fileno()))
        except (EOFError, ConnectionError):
            stderr = self._process.stderr if self._process else None
            errors = stderr.read() if stderr else self._end_unforked()[1]
            last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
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
        log_reading, log_writing = os.pipe()
        for descriptor in (log_reading, log_writing):
            os.set_blocking(descriptor, False)
        theirs = inbox, outbox, log_writing
        with contextlib.ExitStack() as on_failure:
            for descriptor in (writing, reading, log_reading):
                on_failure.callback(os.close, descriptor)
            try:
                pid = self._ask(wire.SPAWN, theirs)
            finally:
                for descriptor in theirs:
                    os.close(descriptor)
            on_failure.pop_all()
        return ChildProcess(pid, PolledPipes(reading, writing), log_reading)

    def _reap_forked(self, child: ChildProcess) -> tuple[int, bytes]:
        assert child.crash_log is not None
        try:
            code = self._ask(wire.REAP)
            with contextlib.suppress(BlockingIOError):
                return code, os.read(child.crash_log, 1 << 14)
            return code, b""
        finally:
            child.pipes.close()
            os.close(child.crash_log)

    def _spawn_unforked(self) -> ChildProcess:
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


def server_for(needs: Needs, seat: int = 0) -> Server:
    """This thread's server, which is kept from one submission to the next. Programs that run side
    by side each need a `seat` of their own, so that they share no folder."""
    # A forked worker inherits this thread's variables, but must not share its servers.
    key = (os.getpid(), needs, os.environ.get(LAYERS_OFF_VARIABLE))
    if getattr(_local, "key", None) != key or not all(s.alive for s in _local.servers.values()):
        discard_server()
        _local.servers, _local.key = {}, key
    if seat not in _local.servers:
        _local.servers[seat] = Server(needs)
        atexit.register(_local.servers[seat].close)
    server: Server = _local.servers[seat]
    return server


def discard_server() -> None:
    """Those of every seat."""
    key = getattr(_local, "key", None)
    _local.key = None
    if key is not None:
        for server in _local.servers.values():
            atexit.unregister(server.close)
            if key[0] == os.getpid():
                server.close()


@contextlib.contextmanager
def sharing_a_core(server: Server) -> Iterator[None]:
    """Pin this thread and the server's children to the core that the thread is on now.

    A question costs far less when both ends share a core. The thread is also scheduled as a batch
    job, which lets the child run on until it needs an answer. Both changes are undone after each
    submission, so that the system can still balance the workers.
    """
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError, AttributeError, IndexError):
            core = int(stat_fields("thread-self")[36])
            undo.callback(_if_possible, os.sched_setaffinity, os.sched_getaffinity(0))
            os.sched_setaffinity(0, {core})
            server.pin(core)
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                undo.callback(
                    _if_possible, os.sched_setscheduler, os.SCHED_OTHER, os.sched_param(0)
                )
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        yield


def _if_possible(set_for_thread: Callable[..., None], *settings: object) -> None:
    with contextlib.suppress(OSError):
        set_for_thread(0, *settings)


def probe_layers(meanwhile: Callable[[], object] = lambda: None) -> Layers:
    """Which layers of confinement work on this machine. Another process has to find out."""
    server = Server(Needs())
    try:
        meanwhile()
        return server.layers
    finally:
        server.close()


def require_protection(layers: Layers, machine: str = "this machine") -> None:
    """Raises unless students' code can be kept away from the instructor's files."""
    if why_not := layers.off.get("landlock"):
        raise InputError(
            f"files cannot be protected on {machine} (Landlock: {why_not}). Students' code could "
            "read and change your files, their classmates' work and the results. Grade in a "
            'container (see "A container" in docs/sandbox.md), or pass '
            f"{UNCONFINED_FLAG} to go on regardless."
        )
