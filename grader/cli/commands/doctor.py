import platform

import typer

from grader import __version__
from grader.cli import FAILED_CHECK
from grader.sandbox.launcher import UNCONFINED_FLAG, probe_layers

_PURPOSES = {
    "landlock": "keeps student code out of other files",
    "seccomp": "forbids sockets, new processes and signals",
    "user": "runs student code as nobody",
    "limits": "caps file sizes and open files",
    "memory": "caps memory in the kernel; else the grader watches it",
}


def command() -> None:
    """Show which layers of the sandbox work on this machine."""
    system = f"{platform.system()} {platform.release()} ({platform.machine()})"
    print(f"search-grader {__version__}, Python {platform.python_version()}, {system}\n")
    layers = probe_layers()
    for name in layers.names:
        why_not = layers.off.get(name)
        print(f"{name:<9} {'off' if why_not else 'active':<7} {_PURPOSES[name]}")
        if why_not:
            print(f"{'':<17} off because: {why_not}")
    if "landlock" in layers.off:
        print(
            f"\nFiles cannot be protected here, so `grader grade` needs {UNCONFINED_FLAG}. "
            'See "A container" in docs/sandbox.md. `grader check` works as usual.'
        )
        raise typer.Exit(FAILED_CHECK)
    if "seccomp" in layers.off:
        print(
            "\nFiles are protected, but student code can start processes and use parts of the "
            "network. Install libseccomp to stop that."
        )
    else:
        print("\nStudent code is fully confined.")
