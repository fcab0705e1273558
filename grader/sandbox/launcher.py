"""Starting the clean server, and getting children from it."""

from __future__ import annotations

import contextlib
import glob
import importlib.util
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from grader.errors import GraderFault
from grader.sandbox import scratch
from grader.sandbox.child import wire
from grader.sandbox.pipes import Pipes, PolledPipes, ThreadedPipes

# A comma-separated list of layers to do without. "fork" selects the mode that Windows uses.
LAYERS_OFF_VARIABLE = "GRADER_SANDBOX_OFF"

_CHILD_MODULES = ("wire", "plain", "loader", "serve", "imports", "landlock", "seccomp", "confine")
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    # Threads and their arenas would use up the address space that the student is allowed.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT")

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
    """What a server must offer. Each driver is its own module's name, then those it imports."""

    drivers: tuple[tuple[str, ...], ...] = ()
    packages: tuple[str, ...] = ()
    memory_mb: int = 512


@dataclass
class ChildProcess:
    pid: int
    pipes: Pipes
    last_words: int | None = None


class Server:
    """Serves one child at a time. Starting does not wait, so other work can go on meanwhile."""

    def __init__(self, needs: Needs) -> None:
        self.needs = needs
        self._off = os.environ.get(LAYERS_OFF_VARIABLE, "").replace(",", " ").split()
        self._forks = hasattr(os, "fork") and "fork" not in self._off
        self._layers: dict[str, str] | None = None
        self._control: socket.socket | None = None
        self._process: subprocess.Popen[bytes] | None = None
        with _as_fault("the sandbox could not start"):
            self.scratch = scratch.create()
            self._setup = wire.command(self._code(), self._settings())
            self._start()

    @property
    def layers(self) -> dict[str, str]:
        """Each layer of confinement, with "" if it is active and else the reason why not."""
        if self._layers is None:
            with _as_fault("the sandbox could not start"):
                self._layers = self._await_layers()
        return self._layers

    @property
    def alive(self) -> bool:
        return not self._forks or (self._process is not None and self._process.poll() is None)

    def spawn(self) -> ChildProcess:
        with _as_fault("no process could be started for the submission"):
            if self._process is None:
                self._start()
                self._layers = None
            _ = self.layers
            return self._fork() if self._forks else self._adopt()

    def reap(self, child: ChildProcess) -> tuple[int, str]:
        """Make sure that the child is dead. Returns its exit code and its last words."""
        last_words = b""
        try:
            with _as_fault("the sandbox's server was lost"):
                code = self._ask(wire.REAP) if self._forks else self._kill()
                if child.last_words is not None:
                    with contextlib.suppress(BlockingIOError):
                        last_words = os.read(child.last_words, 1 << 14)
                scratch.empty(self.scratch)
        finally:
            child.pipes.close()
            if child.last_words is not None:
                os.close(child.last_words)
        return code, last_words.decode(errors="replace")

    def pin(self, core: int) -> None:
        """Children inherit this, and a read costs far less when both ends share a core."""
        if self._process is not None:
            os.sched_setaffinity(self._process.pid, {core})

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
            self._kill()
        self._control = None
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _code(self) -> dict[str, CodeType]:
        names = [f"grader.sandbox.child.{name}" for name in (*_CHILD_MODULES, "server")]
        names += [name for driver in self.needs.drivers for name in driver]
        return {name: _code_of(name) for name in names}

    def _settings(self) -> dict[str, Any]:
        allowed = _locate(self.needs.packages)
        readable = [
            path
            for name, folder in allowed.items()
            # A wheel keeps its shared libraries beside the package, in NAME.libs.
            for pattern in (name, f"{name}.*")
            for path in glob.glob(os.path.join(glob.escape(folder), pattern))
        ]
        return {
            "drivers": [driver[0] for driver in self.needs.drivers],
            "packages": allowed | _locate(("py_landlock", "pyseccomp")),
            "readable": readable,
            "scratch": self.scratch,
            "memory_mb": self.needs.memory_mb,
            "off": self._off,
            "forks": self._forks,
        }

    def _start(self) -> None:
        inherited = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        home = dict.fromkeys(("HOME", "TMPDIR", "TEMP"), self.scratch)
        theirs = None
        if self._forks:
            self._control, theirs = socket.socketpair()
        # On Windows a virtual environment's python is a launcher, with a process id of its own.
        python = getattr(sys, "_base_executable", "") if os.name == "nt" else ""
        with theirs or contextlib.nullcontext():
            self._process = subprocess.Popen(
                [python or sys.executable, "-S", "-s", "-B", "-X", "utf8", "-c", _BOOT],
                stdin=theirs.fileno() if theirs else subprocess.PIPE,
                stdout=subprocess.DEVNULL if theirs else subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.scratch,
                env=_ENVIRONMENT | home | inherited,
                start_new_session=True,
            )
        if self._control is not None:
            self._control.sendall(self._setup)
        else:
            wire.write_all(self._direct_pipes()[1], self._setup)

    def _direct_pipes(self) -> tuple[int, int]:
        assert self._process and self._process.stdout and self._process.stdin
        return self._process.stdout.fileno(), self._process.stdin.fileno()

    def _await_layers(self) -> dict[str, str]:
        source = self._control.fileno() if self._control else self._direct_pipes()[0]
        try:
            layers: dict[str, str] = wire.read_command(source)[0]
        except (EOFError, ConnectionError):
            assert self._process and self._process.stderr
            complaint = self._process.stderr.read().decode(errors="replace").strip()
            raise OSError(complaint.rpartition("\n")[2] or "its process ended") from None
        return layers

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

    def _adopt(self) -> ChildProcess:
        assert self._process is not None
        return ChildProcess(self._process.pid, ThreadedPipes(*map(os.dup, self._direct_pipes())))

    def _kill(self) -> int:
        process, self._process = self._process, None
        assert process is not None
        with process:
            process.kill()
        return process.returncode


@contextlib.contextmanager
def _as_fault(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError) as error:
        raise GraderFault(f"{what}: {error or 'its process ended'}") from error


def _code_of(module: str) -> CodeType:
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        raise OSError(f"there is no module {module}")
    # pytest puts a loader of its own, which gives out no code, on any package with a plugin.
    loader: Any = (
        spec.loader if hasattr(spec.loader, "get_code") else SourceFileLoader(module, spec.origin)
    )
    code: CodeType = loader.get_code(module)
    return code


def _locate(packages: Sequence[str]) -> dict[str, str]:
    """For each of the packages that is installed, the folder that holds it."""
    folders = {}
    for name in packages:
        spec = importlib.util.find_spec(name)
        if spec is not None and spec.has_location and spec.origin is not None:
            inside = os.path.dirname(spec.origin)
            folders[name] = os.path.dirname(inside) if spec.submodule_search_locations else inside
    return folders
