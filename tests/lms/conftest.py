import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

from tests.kit.tools import small_assignment
from tests.lms.commands import run
from tests.support import write_files


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """The folder that `grader package` writes for a platform. What it said is beside that folder,
    in a .txt file of the same name."""
    folder = tmp_path_factory.mktemp("packages")
    assignment = write_files(small_assignment(folder / "small"), {"seed.txt": "test"})

    @cache
    def build(platform, *options):
        out = folder / "".join((platform, *options))
        done = run("package", assignment, "--for", platform, "--out", out, *options)
        assert done.status == 0, done.err
        out.with_suffix(".txt").write_text(done.out, encoding="utf-8")
        return out

    return build


@pytest.fixture
def machine(monkeypatch):
    """A platform's disk. Every user can reach it, as they cannot pytest's own folders, so that
    whatever is closed in it was closed by the package."""
    folder = Path(tempfile.mkdtemp(prefix="grader test ")).resolve()
    folder.chmod(0o755)
    # This Python installs nothing. It notes what pip is asked in pip.txt.
    python = (
        f'#!/bin/sh\ncase "$*" in *"-m pip "*) echo "$*" >> "{folder}/pip.txt"; exit;; esac\n'
        f'exec "{sys.executable}" -S "$@"\n'
    )
    write_files(folder, {"bin/python3": python, "bin/python": python, "open.txt": "open"})
    for name in ("python3", "python"):
        (folder / "bin" / name).chmod(0o755)
    # With -S, nothing that is installed here can stand in for what a package must carry.
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")
    yield folder
    shutil.rmtree(folder)
