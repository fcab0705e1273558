"""Finding a task's tests, and all the files that grading gives them."""

from __future__ import annotations

import json
import os
import posixpath
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from grader.contract.kind import Folder
from grader.domains.pytest_tasks.authoring.files import Files, is_named_as_a_test, may_be_a_test
from grader.domains.pytest_tasks.authoring.sources import plugin_options
from grader.domains.pytest_tasks.judge import stand_ins
from grader.domains.pytest_tasks.messages import Listed, Listing, Request
from grader.domains.pytest_tasks.settings import PytestSettings
from grader.submission.reading import quoted_list

_TIMEOUT_SECONDS = 120
_START = (
    "import sys; sys.path[:] = {!r}; "
    "from grader.domains.pytest_tasks.runner.listing import main; main(sys.argv[1])"
)


class Discovery:
    """A task's tests and files. Raises `ValueError`, with the fix, if pytest cannot collect them.

    listing     all the tests, hidden or not
    test_files  the files in which pytest found a test
    code        the test files, and the course's modules that they import
    available   every file that grading has, apart from the starter
    """

    def __init__(self, folder: Folder, file: str, settings: PytestSettings) -> None:
        self.folder, self.settings, self._file = folder, settings, file
        self.files = Files(folder, [*settings.tests, *settings.hidden_tests])
        self.plugins = plugin_options(folder.packages)
        self.warnings: list[str] = []
        if (self.files.path / file).is_file() and not (file in folder.starter or folder.solution):
            self.warnings.append(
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
        """The test files and all that they import. `copies` replace the files of their names."""
        first = [*tests, *self.files.around(tests)]
        return self.files.imported_by(first, self.listing.import_paths, copies)

    def names_taken(
        self, code: Collection[str], copies: Mapping[str, bytes] = {}, *, at_import: bool
    ) -> dict[str, list[str]]:
        """The names that `code` takes from each of the student's modules, by the module's stem."""
        taken = {PurePosixPath(file).stem: list[str]() for file in sorted(self.folder.task_files)}
        for source in (self.files.source(file, copies) for file in sorted(code)):
            for module, names in (source.at_import if at_import else source.imports).items():
                if (stem := module.rpartition(".")[2]) in taken:
                    taken[stem] += (name for name in names if not name.startswith("__"))
        return {module: list(dict.fromkeys(names)) for module, names in taken.items() if names}

    def listed(
        self, paths: Mapping[str, bool], files: Mapping[str, bytes], *, check_skips: bool
    ) -> Listing:
        """Lists the tests beside the solution, else the starter, else files that stand in for the
        student's. `paths` are as in `Request`. Without `check_skips`, a process may be saved, and
        `Listed.is_skipped` is not to be relied on."""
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
            return _list_tests(request, {**work, **files})

        if self._file in solution:
            return beside({**blank, **starter, **solution})
        if self._file not in starter:
            return beside({**starter, **blank})
        listing = beside({**blank, **starter})
        if listing.errors:
            return beside({**starter, **blank})
        if not (check_skips and any(test.is_skipped for test in listing.tests)):
            return listing
        # What is skipped only because the starter is unfinished must still be worth its points.
        skipped = {test.id for test in beside({**starter, **blank}).tests if test.is_skipped}
        tests = [test._replace(is_skipped=test.id in skipped) for test in listing.tests]
        return listing._replace(tests=tests)

    def _candidates(self) -> dict[str, bool]:
        """The files that may hold tests. Listing runs outside the sandbox, so none may be a
        student's."""
        files, settings = self.files, self.settings
        matches = files.matching("tests", settings.tests)
        matches |= files.matching("hidden_tests", settings.hidden_tests)
        strays = [name for name in matches if files.is_others_work(name)]
        if tests := list(filter(is_named_as_a_test, strays)):
            self.warnings.append(
                f"{quoted_list(tests)} lies beside a student's file, and is not run"
            )
        return {name: is_named for name, is_named in matches.items() if name not in strays}

    def _available(self, candidates: Mapping[str, bool]) -> set[str]:
        """The files that grading gets. Until the tests have been collected, it is not known from
        which folders they import, so every folder with a module is tried."""
        files, settings = self.files, self.settings
        tests = [name for name, is_named in candidates.items() if is_named or may_be_a_test(name)]
        modules = (n for n in files.names if n.endswith(".py") and not files.is_others_work(n))
        code = files.imported_by(
            [*tests, *files.around(tests)], set(map(posixpath.dirname, modules))
        )
        named = files.named_by(code)
        needed = {*code, *named, *files.matched_by(tests, named)}
        needed |= files.matching("data", settings.data or ()).keys()
        needed |= files.matching("hidden_data", settings.hidden_data).keys()
        needed -= self.folder.starter.keys()
        taken = self.names_taken(code, at_import=False)
        spare, left_out = files.spare(needed, [name for each in taken.values() for name in each])
        if left_out:
            self.warnings.append(f"there is no room in the sandbox for {quoted_list(left_out)}")
        return {*needed, *spare}

    def _list_all(self, candidates: Mapping[str, bool], available: Collection[str]) -> Listing:
        present = [n for n in candidates if n in available or n in self.folder.starter]
        with_code = {posixpath.dirname(name) for name in present if name.endswith(".py")}
        paths = {
            n: candidates[n] for n in present if candidates[n] or posixpath.dirname(n) in with_code
        }
        listing = self.listed(paths, self.files.read({*available, *paths}), check_skips=True)
        if listing.errors:
            problem = next(iter(listing.errors.values()))
            raise ValueError(f"the tests cannot be collected ({problem})")
        found = {test.path for test in listing.tests}
        if empty := [n for n in paths if (paths[n] or is_named_as_a_test(n)) and n not in found]:
            self.warnings.append(f"pytest finds no test to run in {quoted_list(empty)}")
        return listing


def _list_tests(request: Request, files: Mapping[str, bytes]) -> Listing:
    """Runs `runner.listing` in a process of its own. Raises `ValueError` if that fails."""
    with tempfile.TemporaryDirectory(prefix="grader-tests-") as top:
        folder, exchange = Path(top, "course").resolve(), Path(top, "exchange.json")
        folder.mkdir()
        # pytest looks for its settings in every folder above, and stops at these.
        for name, content in {"../pytest.ini": b"", **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        exchange.write_text(json.dumps(request), encoding="utf-8")
        here = os.path.dirname(os.path.dirname(sys.modules["grader"].__file__ or ""))
        start = _START.format([*(p for p in sys.path if p and p != os.getcwd()), here])
        # The user's own settings stay out, and sets are walked in the same order as in the child.
        environment = {
            k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST"))
        }
        try:
            done = subprocess.run(
                [sys.executable, "-B", "-X", "utf8", "-c", start, exchange],
                cwd=folder,
                env=environment | {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ValueError(f"collecting the tests took over {_TIMEOUT_SECONDS} s") from None
        match json.loads(exchange.read_text(encoding="utf-8")):
            case {"listing": [tests, *others]}:
                return Listing([Listed(*each) for each in tests], *others)
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(f"the tests cannot be collected ({last.replace(str(folder), '.')})")
