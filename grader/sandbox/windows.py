"""What Windows has in place of polled pipes and resource limits."""

from __future__ import annotations

import _winapi
import contextlib
import ctypes
import msvcrt
import os
import sys
from collections import deque
from ctypes import byref, c_int64, c_size_t, c_uint32, c_void_p, sizeof

from grader.sandbox.pipes import CHUNK, TICK_MILLISECONDS

assert sys.platform == "win32"

_PIPE_ACCESS_OUTBOUND, _PIPE_REJECT_REMOTE_CLIENTS = 2, 8
_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_PROCESS_MEMORY, _KILL_ON_JOB_CLOSE = 0x100, 0x2000

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = c_void_p


class OverlappedPipes:
    """Pipes whose bytes are moved by the system. If a thread of ours moved them and had to wait
    for a core, the child would seem to sleep. `theirs` is the child's input and output."""

    def __init__(self) -> None:
        self._writing, inbox = _pipe(_PIPE_ACCESS_OUTBOUND, _winapi.GENERIC_READ)
        self._reading, outbox = _pipe(_winapi.PIPE_ACCESS_INBOUND, _winapi.GENERIC_WRITE)
        self.theirs = inbox, outbox
        self._writes: deque[_winapi.Overlapped] = deque()
        self._read: _winapi.Overlapped | None = None

    def send(self, data: bytes) -> None:
        with contextlib.suppress(BrokenPipeError):
            while self._writes and _has_ended(self._writes[0].event, 0):
                self._writes.popleft().GetOverlappedResult(True)
            self._writes.append(_winapi.WriteFile(self._writing, data, overlapped=True)[0])

    def receive(self) -> bytes | None:
        try:
            read = self._read or _winapi.ReadFile(self._reading, CHUNK, overlapped=True)[0]
            self._read = read
            if not _has_ended(read.event, TICK_MILLISECONDS):
                return None
            self._read = None
            read.GetOverlappedResult(True)
            return read.getbuffer()
        except BrokenPipeError:
            return b""

    def close(self) -> None:
        reads = [self._read] if self._read else []
        for transfer in (*reads, *self._writes):
            with contextlib.suppress(OSError):
                transfer.cancel()
                transfer.GetOverlappedResult(True)
        _winapi.CloseHandle(self._reading)
        _winapi.CloseHandle(self._writing)


def _pipe(our_access: int, their_access: int) -> tuple[int, int]:
    """Our handle, and the child's descriptor. Only a named pipe can be waited for in ticks."""
    name = rf"\\.\pipe\grader-{os.urandom(16).hex()}"
    mode = our_access | _winapi.FILE_FLAG_OVERLAPPED | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
    ours = _winapi.CreateNamedPipe(name, mode, _PIPE_REJECT_REMOTE_CLIENTS, 1, CHUNK, CHUNK, 0, 0)
    theirs = _winapi.CreateFile(name, their_access, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    return ours, msvcrt.open_osfhandle(theirs, os.O_NOINHERIT)


def _has_ended(handle: int, milliseconds: int) -> bool:
    return _winapi.WaitForSingleObject(handle, milliseconds) == _winapi.WAIT_OBJECT_0


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("time_limits", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set_sizes", c_size_t * 2),
        ("active_processes", c_uint32),
        ("affinity", c_size_t),
        ("priority_and_scheduling", c_uint32 * 2),
    )


class _Limits(ctypes.Structure):
    """`JOBOBJECT_EXTENDED_LIMIT_INFORMATION`."""

    _fields_ = (
        ("basic", _BasicLimits),
        ("transfers", c_int64 * 6),
        ("process_memory", c_size_t),
        ("job_memory_and_peaks", c_size_t * 3),
    )


def put_in_a_job(pid: int, memory_mb: int | None) -> int:
    """Returns the job's handle. When that is closed, as it is if the worker dies, the process
    ends with all that it started. Should the system refuse the cap, the worker still watches."""
    limits = _Limits(process_memory=(memory_mb or 0) << 20)
    limits.basic.flags = _KILL_ON_JOB_CLOSE | (_LIMIT_PROCESS_MEMORY if memory_mb else 0)
    process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
    job = c_void_p(_kernel.CreateJobObjectW(None, None))
    _kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, byref(limits), sizeof(limits))
    _kernel.AssignProcessToJobObject(job, c_void_p(process))
    _winapi.CloseHandle(process)
    if not job.value:
        raise OSError("Windows would not create a job")
    return job.value
