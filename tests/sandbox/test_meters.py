"""The other systems' meters, on made-up readings that are laid out as those systems say."""

import ctypes
import os
import shutil
import struct
import subprocess
import sys

import pytest

from grader.sandbox.meters import Usage, checked_meter
from grader.sandbox.native_meters import macos_meter, windows_usage
from grader.sandbox.watch import system_meter
from tests.support import require

READY, RUNNING, WAITING = 1, 2, 5
DISK, PAGE_IN, SLEEP, SUSPENDED, LOCK, QUEUE = 0, 2, 4, 5, 6, 15

# `proc_taskinfo` is six 64-bit fields and then twelve of 32 bits. Times are in ticks of 24 MHz.
LIBSYSTEM = """
#include <stdint.h>
#include <string.h>
#include <time.h>
int sysctlbyname(const char *name, void *old, size_t *size, void *new, size_t new_size) {
    if (strcmp(name, "hw.tbfrequency") || *size != 8 || new || new_size) return -1;
    *(uint64_t *)old = HERTZ;
    return 0;
}
int proc_pidinfo(int pid, int flavor, uint64_t argument, void *buffer, int size) {
    uint64_t *wide = buffer;
    int32_t *narrow = (int32_t *)(wide + 6);
    if (pid == 0 || flavor != 4 || size < 96) return 0;
    memset(buffer, 0x55, 96);
    wide[1] = 40 << 20;
    wide[2] = pid == 1 ? 48000000 : 24e6 * clock() / CLOCKS_PER_SEC;
    wide[3] = pid == 1 ? 12000000 : 0;
    narrow[9] = 3;
    narrow[10] = pid != 1;
    return 96;
}
"""


def test_this_system_has_a_meter_that_is_trusted():
    own = system_meter().read(os.getpid())
    assert own.cpu_seconds > 0 and own.runnable is not False and 10 < own.resident_mb < 10**4


@pytest.fixture
def mac(tmp_path):
    require(sys.platform != "win32" and shutil.which("cc"), "a C compiler")

    def meter(hertz):
        library = str(tmp_path / f"{hertz}.so")
        command = ["cc", "-shared", "-fPIC", f"-DHERTZ={hertz}", "-xc", "-", "-o", library]
        subprocess.run(command, input=LIBSYSTEM.encode(), check=True)
        return checked_meter(lambda: macos_meter(library))

    return meter


def test_macos_readings(mac):
    meter = mac(24_000_000)
    assert meter.read(1) == Usage(2.5, False, 40, 3)
    with pytest.raises(ProcessLookupError):
        meter.read(0)


@pytest.mark.parametrize("hertz", [0, 10**6, 10**9])
def test_a_meter_with_the_wrong_unit_is_not_used(mac, hertz):
    assert mac(hertz) is None


def listing(threads):
    """Another process, and then number 44, with the offsets of 64-bit Windows."""
    data = ctypes.create_string_buffer(512 + 256 + 80 * len(threads))
    struct.pack_into("<I", data, 0, 512)
    for offset, form, value in [
        (4, "<I", len(threads)),
        (40, "<q", 20_000_000),
        (48, "<q", 5_000_000),
        (80, "<Q", 44),
        (144, "<Q", 40 << 20),
    ]:
        struct.pack_into(form, data, 512 + offset, value)
    for index, state_and_reason in enumerate(threads):
        struct.pack_into("<II", data, 512 + 256 + 80 * index + 68, *state_and_reason)
    return data


@pytest.mark.parametrize(
    ("thread", "runnable"),
    [
        *(((state, LOCK), True) for state in (READY, RUNNING)),
        *(((WAITING, reason), True) for reason in (DISK, PAGE_IN, SUSPENDED)),
        *(((WAITING, reason), False) for reason in (SLEEP, LOCK)),
    ],
)
def test_windows_readings(thread, runnable):
    assert windows_usage(listing([(WAITING, QUEUE), thread]), 44) == Usage(2.5, runnable, 40, 2)


def test_windows_readings_that_say_little():
    assert windows_usage(listing([(0, 0)]), 44).runnable is None
    with pytest.raises(ProcessLookupError):
        windows_usage(listing([]), 45)
