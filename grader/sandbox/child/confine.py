"""The layers of confinement: prepared once in the server, and applied in each child."""

from __future__ import annotations

import contextlib
import errno
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from grader.sandbox.child.imports import Packages, others_can, reroute_private_folders
from grader.sandbox.child.limits import FILE_BYTES, OPEN_FILES

if sys.platform == "win32":
    from grader.sandbox.child import windows

NOBODY = 65534
_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38

Step = Callable[[], None]


class Confinement:
    """Prepares each layer that works on this machine.

    off          the reason for each layer that does not
    descriptors  files that the layers need, which must stay open
    """

    def __init__(self, setup: Mapping[str, Any], packages: Packages) -> None:
        self._setup = setup
        self._packages = packages
        self._prctl = _find_prctl()
        self.descriptors: list[int] = []
        self.off: dict[str, str] = {}
        self._steps: dict[str, Step] = {}
        # Landlock's rules come first, as they need the paths that the change of user reroutes.
        preparers: dict[str, Callable[[], Step]] = {
            "landlock": self._landlock,
            "seccomp": self._seccomp,
            "user": self._user,
            "limits": self._limits,
            "memory": self._memory,
        }
        self.names = tuple(preparers)
        for name, prepare in preparers.items():
            try:
                if name in setup["off"]:
                    raise OSError("switched off")
                self._steps[name] = prepare()
            except Exception as error:
                self.off[name] = str(error) or type(error).__name__

    def discard(self, name: str, reason: str) -> None:
        del self._steps[name]
        self.off[name] = reason

    def apply(self, only: str | None = None) -> None:
        def step(name: str) -> None:
            if name in self._steps and only in (None, name):
                self._steps[name]()

        for name in ("limits", "memory", "user"):
            step(name)
        if self._prctl is not None:
            # After the change of user, which would reset it.
            self._prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            self._prctl(_PR_SET_NO_NEW_PRIVS, 1)
        for name in ("landlock", "seccomp"):
            step(name)

    def _linux_prctl(self) -> Callable[..., None]:
        if self._prctl is None:
            raise OSError("only Linux has it")
        return self._prctl

    def _landlock(self) -> Step:
        self._linux_prctl()
        ruleset, restrict = _prepare_landlock(self._setup["scratch"], self._setup["readable"])

        def apply() -> None:
            restrict()
            os.close(ruleset)

        self.descriptors.append(ruleset)
        return apply

    def _seccomp(self) -> Step:
        return _prepare_seccomp(self._linux_prctl())

    def _user(self) -> Step:
        self._linux_prctl()
        if os.geteuid() != 0:
            raise OSError("not needed, as the grader is not running as root")
        for path in (os.__file__, *self._setup["readable"]):
            folder = os.path.dirname(path)
            if not (others_can(stat.S_IROTH, path) and others_can(stat.S_IXOTH, folder)):
                raise OSError(f"other users cannot read {path}")
        self.descriptors += reroute_private_folders(self._packages)

        def apply() -> None:
            os.chown(".", NOBODY, NOBODY)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
            # If the layer would break a student's imports, this raises and the layer is discarded.
            for path in (self._setup["scratch"], *filter(_is_rerouted, sys.path)):
                os.stat(path)

        return apply

    def _limits(self) -> Step:
        if sys.platform == "win32":
            raise OSError("Windows has no such limits")

        def apply() -> None:
            _lower("RLIMIT_CORE", 0)
            _lower("RLIMIT_FSIZE", FILE_BYTES)
            _lower("RLIMIT_NOFILE", OPEN_FILES)

        return apply

    def _memory(self) -> Step:
        if sys.platform == "win32":
            windows.require_memory_cap(self._setup["memory_mb"])
            return lambda: None
        return lambda: _lower("RLIMIT_AS", self._setup["memory_mb"] << 20)


def _is_rerouted(path: str) -> bool:
    return path.startswith("/proc/")


def _lower(name: str, value: int) -> None:
    import resource

    _, ceiling = resource.getrlimit(getattr(resource, name))
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(getattr(resource, name), (value, value))


def _find_prctl() -> Callable[..., None] | None:
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError):
            import ctypes

            call = ctypes.CDLL(None, use_errno=True).prctl
            call.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)

            def prctl(option: int, first: int, second: int = 0) -> None:
                if call(option, first, second, 0, 0) != 0:
                    raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

            return prctl
    return None


_THIRD_PARTY = ("site-packages", "dist-packages")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/usr/share/zoneinfo")
_LIBRARY_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")


def _prepare_landlock(scratch: str, packages: Iterable[str]) -> tuple[int, Callable[[], None]]:
    """Build the file rules: read the runtime and the allowed packages, write the scratch folder.
    Returns their descriptor and the call that puts them in force."""
    import py_landlock as landlock
    from py_landlock import AccessFs, abi

    version = landlock.get_abi_version()
    everything = abi.get_supported_fs(version)
    handled = landlock.RulesetAttr()
    handled.handled_access_fs = everything
    handled.handled_access_net = abi.get_supported_net(version)
    handled.scoped = abi.get_supported_scope(version)
    ruleset = landlock.create_ruleset(handled)

    def allow(path: str, access: AccessFs) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return
        rule = landlock.PathBeneathAttr()
        rule.allowed_access, rule.parent_fd = access & everything, descriptor
        landlock.add_rule(ruleset, rule)
        os.close(descriptor)

    read_file = AccessFs.READ_FILE
    read_folder = read_file | AccessFs.READ_DIR
    for path in (*_runtime(), *packages, *_SYSTEM_FILES):
        allow(path, read_folder if os.path.isdir(path) else read_file)
    for folder in sys.path:
        if os.path.isdir(folder):
            allow(folder, AccessFs.READ_DIR)
    allow(os.devnull, read_file | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    write = AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.MAKE_REG | AccessFs.MAKE_DIR
    move = AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR | AccessFs.REFER
    allow(scratch, read_folder | write | move)
    return ruleset, lambda: landlock.restrict_self(ruleset, None)


def _entries(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) else []


def _runtime() -> Iterator[str]:
    """Landlock can only allow, and site-packages may lie inside the standard library or a
    system library folder. So their entries are granted one by one."""
    for folder in sys.path:
        yield from (f"{folder}/{name}" for name in _entries(folder) if name not in _THIRD_PARTY)
    folders = [*_LIBRARY_FOLDERS, f"{sys.base_prefix}/lib"]
    folders += filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    for folder in {os.path.realpath(folder) for folder in folders}:
        for name in _entries(folder):
            if name.endswith(".so") or ".so." in name or "-linux-" in name:
                yield f"{folder}/{name}"


# The system calls that a child may make. Any other fails with EPERM.
# Left out on purpose: new sockets, new processes, exec, io_uring, ptrace, links, changes to owners,
# modes and times, truncation by path, locks, shared memory, scheduling, and prctl.
_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek _llseek close dup dup2 dup3 pipe pipe2
    open openat creat stat lstat fstat newfstatat statx stat64 lstat64 fstat64 fstatat64
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync
    sendfile umask statfs fstatfs sendto recvfrom getsockname
    brk mmap mmap2 munmap mremap mprotect madvise mbind membarrier
    futex futex_time64 set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall alarm pause setitimer getitimer
    clock_gettime clock_gettime64 clock_getres gettimeofday time times nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit getrusage
    getrandom uname sysinfo exit exit_group
"""
_CLONE_THREAD = 0x10000
# Duplicating a descriptor and its flags. F_SETOWN would aim SIGIO at another process.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)
# FIONCLEX, FIOCLEX and FIONBIO.
_IOCTL_REQUESTS = (0x5450, 0x5451, 0x5421)
_ACCESS_MODE = 3
_AF_UNIX, _SOCK_STREAM, _SOCKET_TYPE = 1, 1, 0xF
_RLIMIT_STACK = 3
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2
# The filter is compiled once, with this number where each child then writes its own id.
_OWN_PID = 0x7EADBEEF


def _prepare_seccomp(prctl: Callable[..., None]) -> Callable[[], None]:
    """Compile the filter of system calls. Returns the call that puts it in force."""
    # Imported here, as a Python without ctypes can still have the other layers.
    import ctypes

    import pyseccomp as seccomp

    class Program(ctypes.Structure):
        _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def rule(name: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)

    for name in _ALLOWED_CALLS.split():
        if name not in ("open", "openat"):
            rule(name)
    # Before ABI 3, Landlock lets a file that is opened to read be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rule(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rule(name, seccomp.Arg(flags, seccomp.MASKED_EQ, _ACCESS_MODE, mode))
    for command in _FCNTL_COMMANDS:
        rule("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in _IOCTL_REQUESTS:
        rule("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    for name in ("kill", "tgkill", "tkill"):
        rule(name, seccomp.Arg(0, seccomp.EQ, _OWN_PID))
    rule("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    rule("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(1, seccomp.EQ, _RLIMIT_STACK))
    # asyncio needs a pair. Unlike datagram sockets, these can reach nothing but each other.
    streams = seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE, _SOCK_STREAM)
    rule("socketpair", seccomp.Arg(0, seccomp.EQ, _AF_UNIX), streams)
    rule("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # clone3's flags cannot be inspected; this answer makes the C library fall back on clone.
    rule("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    for name in ("read", "write"):
        rules.syscall_priority(name, 255)

    reading, writing = os.pipe()
    with open(writing, "wb") as sink:
        rules.export_bpf(sink)
    with open(reading, "rb") as source:
        compiled = source.read()

    def apply() -> None:
        placeholder, own = (pid.to_bytes(4, sys.byteorder) for pid in (_OWN_PID, os.getpid()))
        instructions = compiled.replace(placeholder, own)
        program = Program(len(instructions) // 8, instructions)
        prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))

    return apply
