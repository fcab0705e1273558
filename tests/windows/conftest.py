"""These tests start a Windows Python: this one, or else the one that `.ci/windows-python` made."""

import os
import sys

import pytest

from tests.kit.tools import grader, small_assignment
from tests.support import ROOT, require
from tests.windows.running import ASSIGNMENT, WindowsPython


@pytest.fixture(scope="session")
def windows():
    native = sys.platform == "win32" and sys.executable
    python = native or os.environ.get("GRADER_TEST_WINDOWS_PYTHON")
    require(python, "a Windows Python under Wine, in GRADER_TEST_WINDOWS_PYTHON")
    return WindowsPython(python, ROOT)


@pytest.fixture(scope="session")
def assignment(windows, tmp_path_factory):
    return small_assignment(tmp_path_factory.mktemp("assignment"), ASSIGNMENT)


@pytest.fixture(scope="session")
def kit(assignment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    assert grader("kit", assignment, "--out", folder) == 0
    return folder
