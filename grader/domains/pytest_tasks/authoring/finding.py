"""Finding a task's tests, and all the files that grading gives them."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from grader.contract.kind import Folder
from grader.domains.pytest_tasks.authoring.gathering import Files, is_named_as_a_test, may_be_a_test
from grader.domains.pytest_tasks.authoring.listing import list_tests
from grader.domains.pytest_tasks.authoring.requirements import plugin_options
from grader.domains.pytest_tasks.judge import stand_ins
from grader.domains.pytest_tasks.messages import Listing, Request
from grader.domains.pytest_tasks.settings import PytestSettings
from grader.submission.reading import quoted_list


class Findings:
    """Raises `ValueError`, with the fix, if the tests cannot be collected.

    listing     of all the tests, hidden or not
    test_files  those in which pytest found any
    code        those, with the course's modules that they import
    available   every file that grading has, beside the starter
    """

    def __init__(self, folder: Folder, file: str, settings: PytestSettings) -> None:
        self.folder, self.settings, self._file = folder, settings, file
        self.files = Files(folder, [*settings.tests, *settings.hidden_tests])
        self.plugins = plugin_options(folder.packages)
        self.cautions: list[str] = []
        if (self.files.path / file).is_file() and not (file in folder.starter or folder.solution):
            self.cautions.append(
                f"{file} is not used where it is; move it to starter/ or solution/"
            )
        candidates = self._candidates()
        available = self._available(candidates)
        self.listing = self._list_all(candidates, available)
        self.test_files = list(dict.fromkeys(test.path for test in self.listing.tests))
        self.code = self.code_of(self.test_files)
        used = {*self.code, *self.files.named_by(self.code)} - folder.starter.keys()
        ini_files = {test.ini for test in self.listing.tests if test.ini}
        self.available = {*available, *used, *ini_files, *self.test_files}

    def code_of(self, tests: Collection[str], copies: Mapping[str, bytes] = {}) -> set[str]:
        """`copies` are read in place of the files of their names."""
        first = [*tests, *self.files.around(tests)]
        return self.files.imported_by(first, self.listing.import_paths, copies)

    def names_taken(
        self, code: Collection[str], copies: Mapping[str, bytes] = {}, *, at_import: bool
    ) -> dict[str, list[str]]:
        """From each of the student's modules, by its name without any package."""
        taken = {PurePosixPath(file).stem: list[str]() for file in sorted(self.folder.task_files)}
        for source in (self.files.source(file, copies) for file in sorted(code)):
            for module, names in (source.at_import if at_import else source.imports).items():
                if (stem := module.rpartition(".")[2]) in taken:
                    taken[stem] += (name for name in names if not name.startswith("__"))
        return {module: list(dict.fromkeys(names)) for module, names in taken.items() if names}

    def listed(self, paths: Mapping[str, bool], files: Mapping[str, bytes]) -> Listing:
        """Beside the solution, else the starter, else files that stand in for the student's.
        `paths` are as in `Request`."""
        starter, solution = self.folder.starter, dict(self.folder.solution)
        blank = stand_ins(sorted(self.folder.task_files))
        for name in blank:
            if name not in solution and posixpath.basename(name) in solution:
                solution[name] = solution.pop(posixpath.basename(name))
        code = [name for name in files if name.endswith(".py")]
        names = self.names_taken(code, files, at_import=True)

        def beside(work: Mapping[str, bytes]) -> Listing:
            own = [name for name in work if name not in files]
            request = Request(paths, self._file, own, names, self.plugins)
            return list_tests(request, {**work, **files})

        if self._file in solution:
            return beside({**blank, **starter, **solution})
        if self._file not in starter or (listing := beside({**blank, **starter})).errors:
            return beside({**starter, **blank})
        if not any(test.is_skipped for test in listing.tests):
            return listing
        # What is skipped only because the starter is unfinished must still be worth its points.
        skipped = {test.id for test in beside({**starter, **blank}).tests if test.is_skipped}
        tests = [test._replace(is_skipped=test.id in skipped) for test in listing.tests]
        return listing._replace(tests=tests)

    def _candidates(self) -> dict[str, bool]:
        """Listing runs outside the sandbox, so no test file of a student's may be among them."""
        files, settings = self.files, self.settings
        matches = files.matching("tests", settings.tests)
        matches |= files.matching("hidden_tests", settings.hidden_tests)
        strays = [name for name in matches if files.is_others_work(name)]
        if tests := list(filter(is_named_as_a_test, strays)):
            self.cautions.append(
                f"{quoted_list(tests)} lies beside a student's file, and is not run"
            )
        return {name: is_named for name, is_named in matches.items() if name not in strays}

    def _available(self, candidates: Mapping[str, bool]) -> set[str]:
        """Until the tests have been collected, it is not known from which folders they import."""
        files, settings = self.files, self.settings
        tests = [name for name, is_named in candidates.items() if is_named or may_be_a_test(name)]
        modules = (n for n in files.names if n.endswith(".py") and not files.is_others_work(n))
        code = files.imported_by([*tests, *files.around(tests)], {*map(posixpath.dirname, modules)})
        named = files.named_by(code)
        needed = {*code, *named, *files.swept_up_by(tests, named)}
        needed |= files.matching("data", settings.data or ()).keys()
        needed |= files.matching("hidden_data", settings.hidden_data).keys()
        needed -= self.folder.starter.keys()
        taken = self.names_taken(code, at_import=False)
        spare, left_out = files.unnamed(needed, [name for each in taken.values() for name in each])
        if left_out:
            self.cautions.append(f"there is no room in the sandbox for {quoted_list(left_out)}")
        return {*needed, *spare}

    def _list_all(self, candidates: Mapping[str, bool], available: Collection[str]) -> Listing:
        present = [n for n in candidates if n in available or n in self.folder.starter]
        with_code = {posixpath.dirname(name) for name in present if name.endswith(".py")}
        paths = {
            n: candidates[n] for n in present if candidates[n] or posixpath.dirname(n) in with_code
        }
        listing = self.listed(paths, self.files.read({*available, *paths}))
        for problem in listing.errors.values():
            raise ValueError(f"the tests cannot be collected ({problem})")
        found = {test.path for test in listing.tests}
        if idle := [n for n in paths if (paths[n] or is_named_as_a_test(n)) and n not in found]:
            self.cautions.append(f"pytest finds no test to run in {quoted_list(idle)}")
        return listing
