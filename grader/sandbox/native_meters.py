"""The meters of macOS and Windows, which call those systems' C libraries."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_int32, c_int64, c_size_t, c_uint32, c_uint64, sizeof

from grader.sandbox.meters import Meter, Usage

# On these systems, a virus scanner that holds up a first import looks just like a sleep.
GRACE_SECONDS = 5.0

_PROC_PIDTASKINFO = 4


class _TaskInfo(ctypes.Structure):
    """`proc_taskinfo` in Apple's sys/proc_info.h."""

    _fields_ = (
        ("virtual_size", c_uint64),
        ("resident_size", c_uint64),
        ("total_user", c_uint64),
        ("total_system", c_uint64),
        ("threads_user_and_system", c_uint64 * 2),
        ("policy_and_counters", c_int32 * 9),
        ("threadnum", c_int32),
        ("numrunning", c_int32),  # Includes the threads that wait for a core.
        ("priority", c_int32),
    )


def macos_meter(library: str = "/usr/lib/libSystem.B.dylib") -> Meter:
    system = ctypes.CDLL(library)
    # Times are in the hardware's ticks, which `mach_timebase_info` misreports under Rosetta.
    hertz = c_uint64()
    size = c_size_t(sizeof(hertz))
    if system.sysctlbyname(b"hw.tbfrequency", byref(hertz), byref(size), None, c_size_t(0)):
        raise OSError("the length of a tick is not known")

    def read(pid: int) -> Usage:
        task = _TaskInfo()
        filled = system.proc_pidinfo(pid, _PROC_PIDTASKINFO, c_uint64(0), byref(task), sizeof(task))
        if filled != sizeof(task):
            raise ProcessLookupError(pid)
        return Usage(
            # Rounded as on Linux, or else waking for an instant would hide a sleep.
            round((task.total_user + task.total_system) / hertz.value, 2),
            task.numrunning > 0,
            task.resident_size / 2**20,
            task.threadnum,
        )

    return Meter(read, grace_seconds=GRACE_SECONDS)


_SYSTEM_PROCESS_INFORMATION = 5
_TICKS_PER_SECOND = 10**7
_PAUSE_SECONDS = 0.1
_WAITING = 5
# DelayExecution, UserRequest, their `Wr` twins, WrQueue, WrKeyedEvent and WrAlertByThreadId: sleeps
# and locks. The other reasons, such as the disk, paging and being suspended, are not its choice.
_CHOSEN_WAITS = {4, 6, 11, 13, 15, 21, 37}


class _Process(ctypes.Structure):
    """`SYSTEM_PROCESS_INFORMATION` in winternl.h."""

    _fields_ = (
        ("next_entry_offset", c_uint32),
        ("threads", c_uint32),
        ("before_the_times", c_int64 * 4),
        ("user_time", c_int64),
        ("kernel_time", c_int64),
        ("image_name", c_size_t * 2),
        ("base_priority", c_int32),
        ("id", c_size_t),
        ("parent_id", c_size_t),
        ("handles_and_session", c_uint32 * 2),
        ("key_and_virtual_sizes", c_size_t * 3),
        ("page_faults", c_uint32),
        ("peak_working_set", c_size_t),
        ("working_set", c_size_t),
        ("other_sizes", c_size_t * 7),
        ("transfers", c_int64 * 6),
    )


class _Thread(ctypes.Structure):
    """`SYSTEM_THREAD_INFORMATION` in winternl.h."""

    _fields_ = (
        ("times", c_int64 * 3),
        ("wait_time", c_uint32),
        ("start_and_ids", c_size_t * 3),
        ("priorities_and_switches", c_int32 * 3),
        ("state", c_uint32),
        ("wait_reason", c_uint32),
    )


def windows_meter() -> Meter:
    """Reads the list of all processes, as nothing else says why a thread is not running."""
    query = vars(ctypes)["WinDLL"]("ntdll").NtQuerySystemInformation
    needed = c_uint32(1 << 16)

    def read(pid: int) -> Usage:
        # The first call may only tell the size, and processes start between two calls.
        for _ in range(3):
            listing = ctypes.create_string_buffer(2 * needed.value)
            if query(_SYSTEM_PROCESS_INFORMATION, listing, len(listing), byref(needed)) == 0:
                return windows_usage(listing, pid)
        raise OSError("the processes could not be listed")

    return Meter(read, _PAUSE_SECONDS, GRACE_SECONDS)


def windows_usage(listing: ctypes.Array[ctypes.c_char], pid: int) -> Usage:
    offset = 0
    while (process := _Process.from_buffer(listing, offset)).id != pid:
        if not process.next_entry_offset:
            raise ProcessLookupError(pid)
        offset += process.next_entry_offset
    threads = (_Thread * process.threads).from_buffer(listing, offset + sizeof(process))
    return Usage(
        (process.user_time + process.kernel_time) / _TICKS_PER_SECOND,
        _runnable(threads[:]),
        process.working_set / 2**20,
        process.threads,
    )


def _runnable(threads: Sequence[_Thread]) -> bool | None:
    if not any(thread.state for thread in threads):  # Wine gives no states.
        return None
    return any(each.state != _WAITING or each.wait_reason not in _CHOSEN_WAITS for each in threads)
