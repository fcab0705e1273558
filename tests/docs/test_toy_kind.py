"""The toy kind of docs/maintainers.md, added to a copy of the grader and used as any other is."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, run_grader, write_files

GUIDE = (ROOT / "docs" / "maintainers.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL))
SOURCES = {name: text for name, text in BLOCKS.items() if name.startswith("grader/")}
RIGHT = "def take(stones):\n    return stones % 4\n"
GREEDY = "def take(stones):\n    return min(3, stones)\n"


def test_it_is_under_sixty_lines():
    assert len(SOURCES) == 3
    assert sum(len(text.splitlines()) for text in SOURCES.values()) < 60


@pytest.mark.slow
def test_it_is_verified_graded_explained_and_put_in_a_kit(tmp_path):
    for package in ("grader", "reference"):
        shutil.copytree(ROOT / package, tmp_path / package)
    students = {"class/right/nim.py": RIGHT, "class/greedy/nim.py": GREEDY}
    files = {"hw/assignment.toml": BLOCKS["assignment.toml"], "hw/starter/nim.py": "def take(n): 0"}
    write_files(tmp_path, SOURCES | files | students | {"hw/handout.md": "# Nim\n"})

    def grader(*arguments):
        done = run_grader(*arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "1 mistake caught" in grader("verify", "hw", "--solution", "class/right/nim.py")

    grader("grade", "hw", "class", "--out", "out")
    results = json.loads((tmp_path / "out" / "results.json").read_text(encoding="utf-8"))
    entries = {each["id"]: each for each in results["submissions"]}
    assert (entries["right"]["score"], entries["greedy"]["score"]) == (10, 0)
    (task,) = entries["greedy"]["tasks"]
    assert (task["diagnosis"], task["counterexample"]) == ("takes-the-most", {"arguments": ["5"]})

    grader("kit", "hw", "--out", "kit")
    write_files(tmp_path / "kit", {"nim.py": GREEDY})
    command = [sys.executable, "-I", "check.pyz"]
    checked = subprocess.run(command, cwd=tmp_path / "kit", capture_output=True, text=True)
    assert checked.returncode == 1
    assert "From 5 stones, taking `3` does not win." in checked.stdout
    assert "Which heaps does the player to move always lose?" in " ".join(checked.stdout.split())
