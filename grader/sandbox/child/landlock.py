"""The file rules: read the runtime and the allowed packages, write the scratch folder."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator

_THIRD_PARTY = ("site-packages", "dist-packages")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/usr/share/zoneinfo")
_LIBRARY_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")


def prepare(scratch: str, packages: Iterable[str]) -> tuple[int, Callable[[], None]]:
    """Build the rules once. Returns their descriptor and the call that puts them in force."""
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
