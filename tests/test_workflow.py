"""The repository's own workflow."""

import shutil
import subprocess

from tests.support import ROOT, require

WORKFLOW = ROOT / ".github/workflows/tests.yml"


def test_it_passes_actionlint():
    require(shutil.which("actionlint"), "actionlint on PATH")
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True, cwd=ROOT)
    assert (done.returncode, done.stdout) == (0, "")
