"""Keeping one server per thread alive between submissions, and its core fixed."""

from __future__ import annotations

import atexit
import contextlib
import os
import threading
from collections.abc import Callable, Iterator

from grader.sandbox.launcher import LAYERS_OFF_VARIABLE, Needs, Server

_local = threading.local()


def server_for(needs: Needs) -> Server:
    # A forked worker inherits this thread's variables, but must not share its server.
    key = (os.getpid(), needs, os.environ.get(LAYERS_OFF_VARIABLE))
    if getattr(_local, "key", None) != key or not _local.server.alive:
        discard_server()
        _local.server, _local.key = Server(needs), key
        atexit.register(_local.server.close)
    server: Server = _local.server
    return server


def discard_server() -> None:
    key = getattr(_local, "key", None)
    _local.key = None
    if key is not None:
        atexit.unregister(_local.server.close)
        if key[0] == os.getpid():
            _local.server.close()


@contextlib.contextmanager
def sharing_a_core(server: Server) -> Iterator[None]:
    """Pin this thread and the server's children to the core that the thread is on now.

    As a batch thread, it also lets the child run on until that needs an answer. Both are undone
    after each submission, so that the system can still balance the workers.
    """
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError, AttributeError, IndexError):
            with open("/proc/thread-self/stat", "rb") as file:
                core = int(file.read().rpartition(b") ")[2].split()[36])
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
