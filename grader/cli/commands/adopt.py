import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from grader.adopting.adoption import ADAPTER_FILE, DRAFT_FILE, Adoption
from grader.adopting.materials import read_materials
from grader.assignment.copying import require_empty, write_assignment
from grader.assignment.handout import HANDOUT_FILE
from grader.assignment.loading import SEED_FILE, SETTINGS_FILE, SOLUTION_FOLDER, new_seed
from grader.cli import FAILED_CHECK
from grader.core.progress import progress
from grader.core.text import listing, listing_of_first, number, printable
from grader.pages.terminal import finding_text, paragraph, print_text

_MOST_LISTED = 12


def command(
    solution: Annotated[
        Path, typer.Argument(help="Your solution, or a folder with it, its tests and other files.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Make an assignment from your own solution."""
    require_empty(out)
    adoption = Adoption(read_materials(solution), printable(out.resolve().name), new_seed())
    with progress("Trying the solution"):
        adoption.find_tasks()
    with progress("Checking it on the assignment's cases"):
        files = adoption.confirmed_files()
    if not files:
        with progress("Looking for the reason"):
            lines = list(_nothing_fits(adoption))
        draft = adoption.draft()
        write_assignment(draft, out, adoption.seed)
        print_text("\n".join([*lines, "", _what_to_fill_in(out, ADAPTER_FILE in draft)]))
        raise typer.Exit(FAILED_CHECK)
    write_assignment(files, out, adoption.seed)
    lines = [*_found(adoption), *_left_out(adoption, solution.is_dir()), "", *_next_steps(out)]
    print_text("\n".join(lines))


def _found(adoption: Adoption) -> Iterator[str]:
    for fit in adoption.fits:
        subject = f"`{fit.function}` in {fit.file}" if fit.function else fit.file
        points = listing([f"`{name}` {number(n)}" for name, n in fit.table()["points"].items()])
        yield paragraph(f"{subject} is {fit.guess.about}. Its points: {points}.", "Found: ")
        if fit.earned:
            yield paragraph(f"It covers {listing([each.what for each in fit.earned])}.", "  - ")
        for each, reason in fit.left_out:
            yield paragraph(f"Left out: {each.what}, since {reason}.", "  - ")
    if adoption.tests:
        yield paragraph(f"your tests, {listing(list(adoption.materials.tests))}.", "Found: ")


def _left_out(adoption: Adoption, is_folder: bool) -> Iterator[str]:
    yield from (paragraph(f"{each}.", "Left out: ") for each in adoption.left_out)
    fits, materials = adoption.fits, adoption.materials
    own = adoption.handed_in(fits)
    used = {"main", *(name for fit in fits for name in (fit.entry.function, *fit.entry.related))}
    functions = (name for file in own for name in adoption.outlines[file].functions)
    if idle := [f"`{name}`" for name in functions if name not in used and "__" not in name]:
        yield paragraph(f"{listing_of_first(idle, _MOST_LISTED)}.", "No cases were made for: ")
    if supporting := list(adoption.supporting(fits)):
        advice = f"{listing(supporting)}. See that no answer is there."
        yield paragraph(advice, "Students get, unchanged: ")
    taken = {*supporting, *(materials.origins[file] for file in own)}
    taken.update(filter(materials.is_for_tests, materials.files if adoption.tests else ()))
    if is_folder and (rest := [path for path in materials.files if path not in taken]):
        yield paragraph(f"{listing_of_first(rest, _MOST_LISTED)}.", "Not copied: ")


def _next_steps(out: Path) -> Iterator[str]:
    yield paragraph(
        f"Wrote {out}, in which your solution earns every point. Read its {SETTINGS_FILE}, "
        f"{HANDOUT_FILE} and starter. Keep {SEED_FILE} and {SOLUTION_FOLDER}/ from students."
    )
    folder = printable(shlex.quote(str(out)))
    yield f"  grader kit {folder} --out kit.zip"
    yield f"  grader grade {folder} SUBMISSIONS --out results"


def _nothing_fits(adoption: Adoption) -> Iterator[str]:
    yield "No task fits this solution, so no assignment was written."
    yield from (paragraph(f"{each}.", "Left out: ") for each in adoption.left_out)
    fit, result = adoption.nearest, adoption.feedback_on_nearest()
    if fit is None or result is None:
        yield paragraph("Nothing in it looks like a search of a graph, a grid, a tree or a board.")
        return
    subject = f"`{fit.function}`" if fit.function else fit.file
    yield paragraph(
        f"The nearest is {subject} as {fit.guess.about}, which earns {number(result.score or 0)} "
        f"of {number(result.max_score)}. Either the solution has a bug, or it takes its input or "
        "gives its answer in a form that was not tried."
    )
    for task in result.tasks:
        if task.finding:
            yield "\n" + finding_text(replace(task.finding, snippet=""), task.lesson)


def _what_to_fill_in(out: Path, has_adapter: bool) -> str:
    adapter = f", fill in {out / ADAPTER_FILE}" if has_adapter else ""
    return paragraph(
        "If it is a bug, fix it and adopt again, into a new folder. If not, finish "
        f"{out / DRAFT_FILE}{adapter}, rename the draft to {SETTINGS_FILE}, and run "
        f"`grader verify {shlex.quote(str(out))}`."
    )
