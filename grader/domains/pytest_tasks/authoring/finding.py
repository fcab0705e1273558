"""Finding a task's tests, and sorting them and their files into public and hidden."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import PurePosixPath

from grader.core.decoding import decode
from grader.domains.pytest_tasks.authoring import hiding
from grader.domains.pytest_tasks.authoring.gathering import (
    Files,
    is_named_as_a_test,
    may_be_a_test,
    sounds_secret,
)
from grader.domains.pytest_tasks.authoring.listing import list_tests
from grader.domains.pytest_tasks.convention import GRADESCOPE_TOOLS, TOOLS, Layout
from grader.domains.pytest_tasks.judge import stand_ins
from grader.domains.pytest_tasks.messages import Listed, Listing, Request
from grader.domains.pytest_tasks.settings import PytestSettings
from grader.engine.domain import Folder
from grader.engine.program.reading import quoted_list
from grader.sandbox.packages import installed, locate, name_for_pip

_RUNNERS_VISIBILITY = re.compile(r"""JSONTestRunner\([^)]*?\bvisibility\s*=\s*['"](\w+)""")
_NEEDS_PROCESSES = {"subprocess", "multiprocessing", "pexpect", "socket"}


class Findings:
    """Raises `ValueError`, with the fix, if the tests cannot be used.

    tests         all of them, in pytest's order
    public_tests  by id, each as it is listed with the public files alone
    public, hidden  files by path. One that has hidden tests in it is in both
    locked        the files that no student's copy replaces, but for the tests themselves
    """

    def __init__(self, folder: Folder, file: str, settings: PytestSettings) -> None:
        self._folder, self._file, self._settings = folder, file, settings
        self._files = files = Files(folder, [*settings.tests, *settings.hidden_tests])
        self._student_files = sorted(folder.task_files)
        self._open = files.matching("tests", settings.tests)
        self._secret = files.matching("hidden_tests", settings.hidden_tests)
        self._data = {*files.matching("data", settings.data or ())}
        self._hidden_data = {*files.matching("hidden_data", settings.hidden_data)}
        self.plugins = tuple(_plugins(folder.packages))
        self.root, self.cautions = files.root, list[str]()
        self._import_paths: Sequence[str] = ()
        listing = self._list_all()
        self.tests, self._import_paths = listing.tests, listing.import_paths
        self._test_files = list(dict.fromkeys(test.path for test in self.tests))
        self._code = self._code_of(self._test_files)
        self._sort_files()
        self.public_tests = self._list_public()
        names = self.names_taken(self._public_code, self.public, at_import=False)
        uses_gradescope = "gradescope_utils" in self._foreign_modules(self._code)
        self.layout = Layout(
            listing.module,
            names.get(PurePosixPath(file).stem, ()),
            listing.import_paths,
            self._student_files,
            TOOLS | GRADESCOPE_TOOLS if uses_gradescope else TOOLS,
        )
        self._check_imports()
        self.public_names = self.names_taken(self._public_code, self.public)
        self.names = self.names_taken(self._code)

    def visibility_of(self, test: Listed) -> str:
        """Gradescope's word for it."""
        if test.path in self._secret:
            return "hidden"
        return str(test.details.get("visibility") or self._usual_visibility)

    def names_taken(
        self, code: Collection[str], copies: Mapping[str, bytes] = {}, *, at_import: bool = True
    ) -> dict[str, list[str]]:
        """By the student's module, without its package."""
        taken = {PurePosixPath(file).stem: dict[str, None]() for file in self._student_files}
        for source in (self._files.source(file, copies) for file in sorted(code)):
            for module, names in (source.at_import if at_import else source.imports).items():
                own = (name for name in names if not name.startswith("__"))
                taken.get(module.rpartition(".")[2], {}).update(dict.fromkeys(own))
        return {module: list(names) for module, names in taken.items() if names}

    def _code_of(self, tests: Collection[str], copies: Mapping[str, bytes] = {}) -> set[str]:
        return self._files.imported_by(
            [*tests, *self._files.around(tests)], self._import_paths, copies
        )

    def _list_all(self) -> Listing:
        files, wanted = self._files, self._open | self._secret
        # Listing runs outside the sandbox, so no student's own test file may take part.
        if strays := [name for name in wanted if files.is_others_work(name)]:
            wanted = {name: wanted[name] for name in wanted if name not in strays}
        if strays := list(filter(is_named_as_a_test, strays)):
            self.cautions.append(
                f"beside a submission or a solution, {quoted_list(strays)} is not run"
            )
        likely = [name for name in wanted if wanted[name] or is_named_as_a_test(name)]
        # Until they have been collected, it is not known from which folders they import.
        folders = {posixpath.dirname(name) for name in files.names if name.endswith(".py")}
        self._import_paths = [each for each in folders if not files.is_others_work(f"{each}/_")]
        code = self._code_of([name for name in wanted if wanted[name] or may_be_a_test(name)])
        needed = code | files.named_by(code) | self._data | self._hidden_data
        taken = self.names_taken(code, at_import=False).values()
        spare, left_out = files.unnamed(needed, [name for each in taken for name in each])
        if left_out:
            self.cautions.append(f"there is no room in the sandbox for {quoted_list(left_out)}")
        self._all = files.read(needed | {*spare})
        is_code = [name for name in wanted if name.endswith(".py") and name in self._all]
        homes = {posixpath.dirname(name) for name in is_code}
        paths = {
            name: is_named
            for name, is_named in wanted.items()
            if is_named or (name in self._all and posixpath.dirname(name) in homes)
        }
        listing = self._listed(paths, self._all, self.names_taken(code | {*is_code}))
        for problem in listing.errors.values():
            raise ValueError(f"the tests cannot be collected ({problem})")
        found = {test.path for test in listing.tests}
        if idle := [name for name in likely if name not in found]:
            self.cautions.append(f"pytest finds no test to run in {quoted_list(idle)}")
        runner = decode(files.content("run_tests.py")) if "run_tests.py" in files.names else ""
        self._usual_visibility = next(iter(_RUNNERS_VISIBILITY.findall(runner)), "visible")
        return listing

    def _listed(
        self, paths: Mapping[str, bool], files: Mapping[str, bytes], names: Mapping[str, list[str]]
    ) -> Listing:
        """Beside the solution, else the starter, else files that stand in for the student's."""
        starter, blank = self._folder.starter, stand_ins(self._student_files)
        solution = dict(self._folder.solution)
        for name in self._student_files:
            if name not in solution and posixpath.basename(name) in solution:
                solution[name] = solution.pop(posixpath.basename(name))
        started = {name: starter[name] for name in blank if name in starter}

        def beside(work: Mapping[str, bytes]) -> Listing:
            work = {n: text for n, text in work.items() if n in blank or n not in starter}
            own = [name for name in {**starter, **blank, **work} if name not in files]
            request = Request(paths, self._file, own, names, self.plugins)
            return list_tests(request, {**starter, **blank, **work, **files})

        if self._file in solution:
            return beside(started | solution)
        if self._file not in started or (listing := beside(started)).errors:
            return beside({})
        if not any(test.is_skipped for test in listing.tests):
            return listing
        # What is skipped only as the starter is unfinished must still be worth its points.
        skipped = {test.id for test in beside({}).tests if test.is_skipped}
        tests = [test._replace(is_skipped=test.id in skipped) for test in listing.tests]
        return listing._replace(tests=tests)

    def _public_copies(self) -> tuple[list[str], dict[str, bytes]]:
        """The files that have a public test, and the public version of each that needs one."""
        files = self._files
        hidden = [
            t
            for t in self.tests
            if self.visibility_of(t) != "visible" or "hide_errors" in t.details
        ]
        hidden_ids = {test.id for test in hidden}
        shown = [test for test in self.tests if test.id not in hidden_ids]
        shared = {tuple(test.definition) for test in shown}
        marked: list[hiding.Definition] = []
        whole = set(self._secret)
        for test in hidden:
            file, owner, name = test.definition
            if (
                (file, owner, name) not in shared
                and file
                and hiding.defines(files.content(file), owner, name)
            ):
                marked.append((file, owner, name))
            else:
                whole.add(test.path)  # The test cannot be taken out of its file.
        tests = list(dict.fromkeys(test.path for test in shown if test.path not in whole))
        secret = [name for name in self._test_files if name not in tests]
        edited = {*tests, *files.around(tests), *(file for file, _, _ in marked)} - {*secret}
        holders = {*secret, *(file for file, _, _ in marked if file not in self._secret)}
        if exposed := sorted(holders & self._folder.starter.keys()):
            raise ValueError(f"{exposed[0]} is hidden, but students get the starter; move it out")
        editable = (
            name for name in edited if name.endswith(".py") and name not in self._folder.starter
        )
        public_names = {part for test in shown for part in re.split(r"::|\[", test.label)}
        originals = files.read(secret).values()
        return tests, hiding.public_copies(files.read(editable), marked, originals, public_names)

    def _sort_files(self) -> None:
        files, starter = self._files, self._folder.starter
        self._public_files, copies = self._public_copies()
        tests, secret = self._public_files, {*self._test_files} - {*self._public_files}
        self._public_code = code = self._code_of(tests, copies)
        if leak := sorted(secret & code):
            raise ValueError(
                f"a public test imports {leak[0]}, which is hidden; move what they share"
            )
        in_starter = (name for name in starter if name.endswith(".py"))
        framework = files.imported_by(in_starter, self._import_paths) - secret
        named, all_named = files.named_by(code, copies), files.named_by(self._code)
        if self._settings.data is None:
            swept = files.swept_up_by([*tests, *files.around(tests)], named, copies) - all_named
            named |= {name for name in swept if not sounds_secret(name)}
        settings = {test.ini for test in self.tests if test.ini}
        public_settings = {test.ini for test in self.tests if test.path in tests} & settings
        data = (named | self._data) - self._hidden_data - secret
        theirs = {*starter, *self._student_files}
        public = (code | framework | data) - theirs | {
            *tests,
            *files.around(tests),
            *public_settings,
        }
        everything = (
            (self._all.keys() | self._code | all_named) - theirs | public | settings | secret
        )
        self.public = {name: copies.get(name, text) for name, text in files.read(public).items()}
        whole = files.read(everything).items()
        self.hidden = {name: text for name, text in whole if self.public.get(name) != text}
        # A student's helper is not lost to a module that the tests never asked for.
        spare_code = {n for n in everything - self._code - public - all_named if n.endswith(".py")}
        self.locked = sorted(everything - spare_code - {*self._test_files})
        if risky := [name for name in sorted(public - self._data) if sounds_secret(name)]:
            self.cautions.append(f"the kit has {quoted_list(risky)}, as public tests need that")

    def _list_public(self) -> dict[str, Listed]:
        """A test that exists only with a hidden file, as a parameter of it may, is hidden."""
        tests: Sequence[Listed] = [test for test in self.tests if test.path in self._public_files]
        if tests and self.hidden:
            names = self.names_taken(self._public_code, self.public)
            listing = self._listed(dict.fromkeys(self._public_files, True), self.public, names)
            tests = listing.tests
            self.cautions += [
                f"the kit lacks a file ({problem}), so those tests are hidden; list it under `data`"
                for problem in dict.fromkeys(listing.errors.values())
            ]
        known = {test.id for test in self.tests if self.visibility_of(test) == "visible"}
        return {test.id: test for test in tests if test.id in known}

    def _foreign_modules(self, code: Collection[str], *, early: bool = False) -> dict[str, str]:
        """Those that are neither Python's nor the course's, each with a file that imports it."""
        paths = (*self._all, *self._folder.starter, *self._folder.solution, *self._student_files)
        known = {part.removesuffix(".py") for path in paths for part in path.split("/")}
        return {
            module: file
            for file in sorted(code)
            for source in [self._files.source(file)]
            for module in (
                name.partition(".")[0] for name in (source.early if early else source.imports)
            )
            if module and module not in known and module not in sys.stdlib_module_names
        }

    def _check_imports(self) -> None:
        """For what can be imported here, but not in the sandbox."""
        allowed = locate((*self._folder.packages, *self.layout.requires)).modules
        own_code = self._code - self._folder.starter.keys() | {*self._test_files}
        early = self._foreign_modules(own_code, early=True)
        for module, file in self._foreign_modules(own_code).items():
            if module in allowed or not module.isidentifier():
                continue
            if module in early and find_spec(module) is not None:
                raise ValueError(f"{early[module]} imports `{module}`; add that to `packages`")
            if module not in early:
                self.cautions.append(f"{file} imports `{module}`; add that to `packages`")
        for file in sorted(own_code):
            for module in sorted(_NEEDS_PROCESSES & self._files.source(file).imports.keys()):
                self.cautions.append(
                    f"{file} imports `{module}`, but a test that starts a process or uses the "
                    "network cannot run in the sandbox"
                )


def _plugins(packages: Sequence[str]) -> Iterator[str]:
    """pytest's options to load those of its plugins that are among the packages."""
    for distribution in filter(None, (installed(name_for_pip(each)) for each in packages)):
        for entry in distribution.entry_points.select(group="pytest11"):
            if entry.module not in TOOLS:
                yield from ("-p", entry.module)
