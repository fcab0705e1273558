"""Finding the tasks that a solution earns, and making an assignment's files from them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grader.adopting import writing
from grader.adopting.bundled import bundled_guesses
from grader.adopting.entries import entries_of
from grader.adopting.materials import Materials
from grader.adopting.outline import Outline
from grader.adopting.starter import Starter
from grader.adopting.trials import Fit, Trials
from grader.assignment.building import build_suite
from grader.assignment.copying import write_files
from grader.assignment.handout import HANDOUT_FILE, render_handout
from grader.assignment.loading import (
    SETTINGS_FILE,
    SOLUTION_FOLDER,
    STARTER_FOLDER,
    Assignment,
    load_assignment,
)
from grader.contract.guessing import Entry, Guess, Keys
from grader.core.errors import GraderFault, InputError
from grader.core.results import Result
from grader.core.tasks import Call
from grader.domains import guessers
from grader.grading.runner import grade
from grader.grading.verification import cause_of, loss_of, model_result

DRAFT_FILE, ADAPTER_FILE = "assignment.draft.toml", "adapter.py"
# Of one domain, for one function.
_MOST_GUESSES = 150


class Adoption:
    """
    fits      the tasks that were found
    tests     the table of a task for the course's own tests, if there is one
    left_out  what was given up, and why
    nearest   the best of the guesses that did not fit
    """

    def __init__(self, materials: Materials, title: str, seed: str) -> None:
        self.materials, self.title, self.seed = materials, title, seed
        self.outlines = {file: Outline(text) for file, text in materials.code.items()}
        self.fits: list[Fit] = []
        self.tests: Keys | None = None
        self.left_out: list[str] = []
        self.nearest: Fit | None = None
        files = materials.needed_by(materials.code.values())
        files |= {file: text.encode() for file, text in materials.code.items()}
        self._trials = Trials(files, materials.packages(files), seed)
        self._candidates: list[Fit] = []

    def find_tasks(self) -> None:
        materials, trials = self.materials, self._trials
        for file, outline in self.outlines.items():
            demo = trials.demo(file, outline.variables)
            entries = entries_of(materials.origins[file], outline, demo)
            fits = [Fit(e, file, guess) for e in entries for guess in _guesses(e, outline)]
            fits.sort(key=lambda fit: fit.guess.rank)
            self._candidates += fits
            self.fits += trials.fits(fits)
        self.nearest = trials.nearest[1] if trials.nearest else None
        if materials.tests:
            self._add_tests()

    def _add_tests(self) -> None:
        """They are about the files that have tasks, or else about the first that they import."""
        tests, imported = self.materials.tests, self.materials.tested()
        files = [file for file in imported if any(fit.file == file for fit in self.fits)]
        if not (files := files or imported[:1]):
            self._leave_out_tests("they import no solution")
            return
        hidden = [path for path in tests if re.search("(?i)hidden|private|secret", path)]
        public = [path for path in tests if path not in hidden]
        lists = {"other_files": files[1:], "tests": public, "hidden_tests": hidden}
        keys: dict[str, Any] = {"name": "tests", "kind": "pytest", "file": files[0]}
        keys |= {key: paths for key, paths in lists.items() if paths}
        self.tests = keys | {"points": dict.fromkeys(tests, 10)}

    def confirmed_files(self) -> Mapping[str, bytes]:
        """The assignment's, once the solution earns every point on its real cases. What it does not
        earn is given up first, and so is a task on which no known mistake fails. Empty if that
        leaves nothing."""
        while self.fits or self.tests:
            files = self._files(self.fits)
            with TemporaryDirectory() as folder:
                write_files(files, Path(folder))
                try:
                    assignment = load_assignment(folder)
                    self._give_up_what_fails(assignment)
                    if self._files(self.fits) == files:
                        return {**files, HANDOUT_FILE: render_handout(assignment).encode()}
                except (InputError, GraderFault) as error:
                    if self.tests is None:
                        raise
                    self._leave_out_tests(str(error).replace(folder, "."))
        return {}

    def _give_up_what_fails(self, assignment: Assignment) -> None:
        suite = build_suite(assignment, self.seed)
        result = grade(suite, suite.solution, explain=False)
        if result.status != "graded":
            raise GraderFault(f"your solution could not be graded: {cause_of(result)}")
        parts = zip(list(self.fits), assignment.kinds(), suite.tasks, result.tasks, strict=False)
        for fit, kind, part, outcome in parts:
            wrong = [model for model in kind.models().wrong() if model.usual]
            if not outcome.passed:
                self._loosen(fit, f"your solution {loss_of(outcome, result)}")
            elif wrong and all(model_result(part, model).passed for model in wrong):
                fit.earned.clear()
                self._loosen(fit, "no known mistake would lose points")
        if self.tests and not result.tasks[-1].passed:
            self._leave_out_tests(f"your solution {loss_of(result.tasks[-1], result)}")

    def _loosen(self, fit: Fit, reason: str) -> None:
        """Gives up the last thing that it earned, or else takes the function's next guess."""
        later = self._candidates[self._candidates.index(fit) + 1 :]
        if fit.earned:
            fit.left_out.append((fit.earned.pop(), reason.rstrip(".")))
        elif found := self._trials.fits([each for each in later if each.entry is fit.entry]):
            self.fits[self.fits.index(fit)] = found[0]
        else:
            self.fits.remove(fit)
            self.nearest = fit
            self.left_out.append(f"`{fit.function or fit.file}`, since {reason.rstrip('.')}")

    def _leave_out_tests(self, reason: str) -> None:
        self.tests = None
        self.left_out.append(f"your tests, since {reason.rstrip('.')}")

    def handed_in(self, fits: Sequence[Fit]) -> list[str]:
        tested = [self.tests["file"], *self.tests.get("other_files", ())] if self.tests else []
        return list(dict.fromkeys([*(fit.file for fit in fits), *tested]))

    def supporting(self, fits: Sequence[Fit]) -> dict[str, bytes]:
        materials, own = self.materials, self.handed_in(fits)
        texts = [materials.code[file] for file in own]
        texts += materials.tests.values() if self.tests else ()
        solutions = {*own, *(materials.origins[file] for file in own)}
        return {
            p: content for p, content in materials.needed_by(texts).items() if p not in solutions
        }

    def _files(self, fits: Sequence[Fit]) -> dict[str, bytes]:
        materials = self.materials
        own = {file: self.outlines[file] for file in self.handed_in(fits)}
        files = {f"{STARTER_FOLDER}/{path}": each for path, each in self.supporting(fits).items()}
        for file, outline in own.items():
            files[f"{SOLUTION_FOLDER}/{file}"] = outline.text.encode()
            files[f"{STARTER_FOLDER}/{file}"] = self._starter(file, fits).encode()
        for path in filter(materials.is_for_tests, materials.files if self.tests else ()):
            files[path] = materials.files[path].read_bytes()
        settings = writing.settings_text(self.title, materials.packages(files), fits, self.tests)
        handout = writing.handout_text(self.title, fits, own)
        return files | {HANDOUT_FILE: handout.encode(), SETTINGS_FILE: settings.encode()}

    def _starter(self, file: str, fits: Sequence[Fit]) -> str:
        outline, own = self.outlines[file], [fit for fit in fits if fit.file == file]
        names = {fit.function for fit in own}
        if self.tests:
            names.update(re.findall(r"\w+", " ".join(self.materials.tests.values())))
        graded = {
            name
            for name, node in outline.functions.items()
            if {name, node.name} & names or name.partition(".")[0] in {f.function for f in own}
        }
        given = (fit.table().get(key, ()) for fit in own for key in ("globals", "attributes"))
        return Starter(outline, graded, {name for each in given for name in each}).text()

    def feedback_on_nearest(self) -> Result | None:
        if self.nearest is None:
            return None
        with TemporaryDirectory() as folder:
            write_files(self._files([self.nearest]), Path(folder))
            suite = build_suite(load_assignment(folder), self.seed)
        return grade(suite, suite.solution)

    def draft(self) -> dict[str, bytes]:
        """For when nothing fits. Without an assignment.toml, nobody can be graded by it."""
        fit, adapter = self.nearest or self._with_known_answers(), {}
        if fit.function:
            keys = {key: each for key, each in fit.guess.keys.items() if key not in vars(Call())}
            fit = Fit(
                fit.entry, fit.file, fit.guess._replace(keys=keys | {"adapter": ADAPTER_FILE})
            )
            adapter = {ADAPTER_FILE: writing.ADAPTER.format(function=fit.function).encode()}
        files = self._files([fit])
        return {DRAFT_FILE: files.pop(SETTINGS_FILE), **files, **adapter}

    def _with_known_answers(self) -> Fit:
        file, outline = next(iter(self.outlines.items()))
        entry = entries_of(file, outline, None)[0]
        keys: dict[str, Any] = {"kind": "custom", "own_cases": [], "points": {"answer": 10}}
        keys |= {} if entry.function else {"script": True, "input": ["*arguments"]}
        return Fit(entry, file, Guess("a task with known answers, which go in `own_cases`", keys))


def _guesses(entry: Entry, outline: Outline) -> Iterator[Guess]:
    yield from bundled_guesses(entry.function, outline)
    for guesser in guessers():
        yield from islice(guesser(entry), _MOST_GUESSES)
