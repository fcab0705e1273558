import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.assignment.loading import chosen_seed, load_assignment, new_seed
from grader.assignment.settings import suggestion
from grader.cli.arguments import AssignmentName, Seed
from grader.core.decoding import read_text
from grader.core.errors import InputError
from grader.core.files import ignore_in_git, write_atomically
from grader.core.progress import progress
from grader.core.text import listing, printable
from grader.kit.building import WAIT, check_destination, python_version
from grader.kit.writing import is_zip_name, write_out
from grader.lms.packages import PLATFORMS, USUAL_TIME_LIMIT, Recipe


def command(
    name: AssignmentName,
    target: Annotated[
        str, typer.Option("--for", metavar="PLATFORM", help=f"{listing(list(PLATFORMS), 'or')}.")
    ],
    out: Annotated[Path, typer.Option(metavar="PATH", help="A folder, or a name ending in .zip.")],
    seed: Seed = None,
    python: Annotated[
        str | None, typer.Option(metavar="X.Y", help="A workflow's Python; by default, this one.")
    ] = None,
    allow_unconfined: Annotated[
        bool,
        typer.Option("--allow-unconfined", help="Grade even where files cannot be protected."),
    ] = False,
    time_limit: Annotated[
        int | None,
        typer.Option(
            min=10,
            metavar="SECONDS",
            help=f"The platform's timeout, by default {USUAL_TIME_LIMIT}. Grading ends before it.",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
) -> None:
    """Build an autograder or a workflow for a platform."""
    platform = PLATFORMS.get(target.lower())
    if platform is None:
        raise InputError(f"--for cannot be {target!r}; {suggestion(target, PLATFORMS)}")
    if seed is not None and not platform.hidden:
        raise InputError(f"students can read a {target} workflow, so it has no seed; drop --seed")
    if python is not None and platform.hidden:
        raise InputError(f"{target} uses the Python that its server has; drop --python")
    if time_limit is not None and not platform.hidden:
        raise InputError(
            f"a {target} workflow gives no grade that could be lost; drop --time-limit"
        )
    time_limit = time_limit or USUAL_TIME_LIMIT
    if target.lower() == "prairielearn" and time_limit > USUAL_TIME_LIMIT:
        raise InputError(f"PrairieLearn allows {USUAL_TIME_LIMIT} s at most; lower --time-limit")
    assignment = load_assignment(name)
    check_destination(assignment, out, for_students=not platform.hidden)
    if platform.upload and not is_zip_name(out):
        out /= platform.upload

    # A new seed is kept beside the package: a rebuild has the same cases, and no server gets it.
    seed_file = Path(f"{out.resolve()}.seed.txt")
    if platform.hidden:
        seed = chosen_seed(seed, assignment.folder)
    uses_seed_file = platform.hidden and not seed
    if uses_seed_file:
        seed = (read_text(seed_file).strip() if seed_file.exists() else "") or new_seed()
    recipe = Recipe(assignment, seed, python_version(python), allow_unconfined, time_limit)
    print(WAIT, file=sys.stderr)
    with progress("Building the package"):
        package = platform.build(recipe)
    write_out(package.files, out, force=force)
    if uses_seed_file:
        write_atomically(seed_file, f"{seed}\n", private=True)
        ignore_in_git(seed_file)

    print(printable(f"Wrote {out}."))
    if platform.hidden:
        print("It holds the hidden cases: keep it from students. Git has been told to ignore it.")
    if uses_seed_file:
        print(printable(f"No seed was given, so the one in {seed_file} is used."))
    if platform.hidden and assignment.cases_per_student:
        print("A package has one seed, so `cases_per_student` does not apply: all get the same.")
    print()
    for position, step in enumerate(package.steps, 1):
        print(f"{position}. {step}")
