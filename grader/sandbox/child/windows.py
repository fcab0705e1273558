"""The child's side of a Windows job."""

from __future__ import annotations

import _winapi
import ctypes
import msvcrt
import sys

assert sys.platform == "win32"

_MEM_RELEASE = 0x8000


def require_memory_cap(memory_mb: int) -> None:
    """Raises unless the cap that the worker set is enforced. Wine accepts one, and ignores it."""
    kernel = ctypes.WinDLL("kernel32")
    kernel.VirtualAlloc.restype = ctypes.c_void_p
    size = ctypes.c_size_t(memory_mb << 20)
    if block := kernel.VirtualAlloc(None, size, _winapi.MEM_COMMIT, _winapi.PAGE_READWRITE):
        kernel.VirtualFree(ctypes.c_void_p(block), ctypes.c_size_t(0), _MEM_RELEASE)
        raise OSError("this system does not enforce a job's limit")


def crash_quietly() -> None:
    """A dialog box would keep a crashed child alive until someone closed it."""
    msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)
