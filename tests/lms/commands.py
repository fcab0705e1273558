"""Running `grader` in this process, where a test can patch it and need not wait for a start."""

import contextlib
import io
from typing import NamedTuple

from grader.cli import main
from tests.support import UNCONFINED


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(*arguments):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code or 0
    return Ran(status, out.getvalue(), err.getvalue())


def grade(*arguments):
    done = run("grade", *arguments, "--jobs", 1, *UNCONFINED)
    assert done.status == 0, done.err
    return done
