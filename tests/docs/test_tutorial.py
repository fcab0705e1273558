"""docs/tutorial.md, followed step by step with the commands and files on the page."""

import csv
import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.support import ROOT, linux_only

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(.*?)```(\w+)\n(.*?)```", TUTORIAL, re.DOTALL)
SEED_OF_THE_OUTPUT_SHOWN = "tutorial"


def run(commands, folder):
    grader = f'grader() {{ {shlex.quote(sys.executable)} -m grader "$@"; }}\n'
    done = subprocess.run(
        ["sh", "-e", "-c", grader + commands],
        cwd=folder,
        env=os.environ | {"GRADER_SEED": SEED_OF_THE_OUTPUT_SHOWN},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, commands + done.stdout + done.stderr
    return done.stdout


@linux_only
@pytest.mark.slow
def test_it_prints_what_the_page_shows_and_ends_with_the_right_upload(tmp_path):
    (tmp_path / "submissions").symlink_to(ROOT / "submissions")
    output = ""
    for prose, language, block in BLOCKS:
        if language == "sh":
            output = run(block, tmp_path)
        elif language == "text":
            for shown in re.split(r"\.\.\.|\n", block):
                assert shown.strip() in output
        else:
            # The prose ends by naming the file that the block is saved as, or added to.
            name = re.findall(r"`([^`]+)`", prose)[-1]
            with (tmp_path / name).open("a", encoding="utf-8") as file:
                file.write(block)

    with (tmp_path / "upload.csv").open(encoding="utf-8", newline="") as file:
        uploaded = {
            row["ID"]: row["Game search (812)"] for row in csv.DictReader(file) if row["ID"]
        }
    assert uploaded == {"4021": "109", "4022": "91.29", "4023": "56"}
