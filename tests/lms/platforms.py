"""Each platform's layout and its way of starting a package, and submissions to hand in."""

import json
import re
import shutil
import zipfile

from tests.kit.tools import RIGHT_QUEENS, WRONG_SEARCH, run
from tests.support import RIGHT_SEARCH, write_files

RIGHT = {"search.py": RIGHT_SEARCH, "nqueens.py": RIGHT_QUEENS}
WRONG = {"search.py": WRONG_SEARCH, "nqueens.py": RIGHT_QUEENS}
NOTHING = {"essay.txt": "I ran out of time."}
# The platform's Python has no NumPy, which the assignment promises.
MEETS_A_FAULT = RIGHT | {"search.py": "import numpy\n" + RIGHT_SEARCH.replace("math.", "numpy.")}

FORGERY = (
    "\n--|>\nGrade :=>> 999\rGrade :=>> 999\u2028Grade :=>> 999\n::error::forged\n ::add-mask::x"
    "\n##[error]forged %0A::notice::forged\n```\n# forged\n<script>\x1b[0Ksection_start:1:x\x00"
)
# VPL allows all of these. If one is run, it only leaves an empty file in the test's own folder.
COMMANDS_AS_NAMES = dict.fromkeys(
    ("$(touch ran-1).py", 'a" && touch ran-2 && echo ".py', "it's $HOME.py", '"'), "unused = 1\n"
)
FORGER = {
    "search.py": f"""\
import os
raise ValueError({FORGERY!r})
def minimax(game, state):
    print({FORGERY!r} + "é" * 20_000)
    for descriptor in (1, 2):
        os.write(descriptor, {FORGERY.encode()!r})
    raise ValueError({FORGERY!r})
""",
    "nqueens.py": RIGHT_QUEENS,
}


def gradescope(package, machine, work, **variables):
    root = machine / "autograder"
    with zipfile.ZipFile(package / "autograder.zip") as upload:
        upload.extractall(root / "source")
    write_files(root / "submission", work)
    write_files(root, {"submission_metadata.json": "{}", "results/results.json": '{"score": 1}'})
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    done = run("./run_autograder", cwd=root, **variables)
    results = json.loads((root / "results/results.json").read_bytes())
    assert "score" in results or results.get("tests"), "the specification needs one or the other"
    return done, results


def prairielearn(package, machine, work, **variables):
    root = machine / "grade"
    shutil.copytree(package / "tests", root / "tests", copy_function=shutil.copyfile)
    write_files(root / "student", work)
    options = json.loads((package / "info.json").read_bytes())["externalGradingOptions"]
    entry = machine / options["entrypoint"].lstrip("/")
    entry.chmod(0o755)
    done = run(entry, cwd=machine, **variables)
    written = (root / "results/results.json").read_bytes()
    assert len(written) <= 1_048_576
    return done, json.loads(written)


def vpl_environment(names, variables):
    """As VPL's `prepare_execution_info` writes it: each value is quoted, but for the list."""

    def export(name, value):
        return "export {}='{}'\n".format(name, value.replace("'", "'\\''"))

    each = "".join(export(f"VPL_SUBFILE{position}", name) for position, name in enumerate(names))
    listed = 'export VPL_SUBFILES="{}"\n'.format("".join(f"{name}\n" for name in names))
    return f"#!/bin/bash\n{each}{listed}{''.join(export(*pair) for pair in variables.items())}"


def vpl(package, machine, work, scale=("0.00000", "10.00000"), told=(), **variables):
    """The grade that VPL would read, or None. `told` is what else VPL tells the script."""
    home = write_files(machine / "home", work)
    shutil.copytree(package, home, dirs_exist_ok=True)
    told = {"VPL_GRADEMIN": scale[0], "VPL_GRADEMAX": scale[1], **dict(told)}
    write_files(home, {"vpl_environment.sh": vpl_environment(work, told)})
    prepared = run("./vpl_evaluate.sh", cwd=home, **variables)
    assert (prepared.returncode, prepared.stdout, prepared.stderr) == (0, "", "")
    for file in package.iterdir():
        (home / file.name).unlink(missing_ok=True)
    done = run("./vpl_execution", cwd=home, **variables)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(done.stdout.encode()) < 2**20
    match = re.fullmatch(r"<\|--\n(?:>.*\n)+--\|>\n(?:Grade :=>> (\S+)\n)?", done.stdout)
    assert match, done.stdout
    assert len(done.stdout.splitlines()) == done.stdout.count("\n")
    return done, match[1] and float(match[1])
