"""Choosing what students may see of a task's tests and files. The rest is hidden."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence

from grader.core.decoding import decode
from grader.domains.pytest_tasks.authoring import hiding
from grader.domains.pytest_tasks.authoring.finding import Findings
from grader.domains.pytest_tasks.authoring.gathering import may_be_a_test, sounds_secret
from grader.domains.pytest_tasks.messages import Listed
from grader.submission.reading import quoted_list

_RUNNERS_VISIBILITY = re.compile(r"""JSONTestRunner\([^)]*?\bvisibility\s*=\s*['"](\w+)""")


class Published:
    """Raises `ValueError`, with the fix, if something hidden cannot be kept so.

    tests   the public ones by id, each as it is listed with the public files alone
    code    their files, with the course's modules that those import
    files   the public ones by path
    hidden  the others, and the whole of any file of which only a part is public
    """

    def __init__(self, found: Findings) -> None:
        self._found, self._files = found, found.files
        self._listed_as_hidden = found.files.matching("hidden_tests", found.settings.hidden_tests)
        self._usual_visibility = self._visibility_of_the_runner()
        self.cautions: list[str] = []
        test_files, copies = self._public_test_files()
        test_files = [file for file in test_files if not self._needs_a_solution(file, copies)]
        self.code = found.code_of(test_files, copies)
        secret = {*found.test_files} - {*test_files}
        if leaks := sorted(secret & self.code):
            raise ValueError(
                f"a public test imports {leaks[0]}, which is hidden; move what they share"
            )
        public = self._public_paths(test_files, copies) - secret
        self.files = {
            name: copies.get(name, text) for name, text in self._files.read(public).items()
        }
        whole = self._files.read(found.available | public)
        self.hidden = {name: text for name, text in whole.items() if self.files.get(name) != text}
        self.tests = self._public_tests(test_files)

    def is_visible(self, test: Listed) -> bool:
        """Whether students may know its name. With `@hide_errors` it is still not public."""
        visibility = test.details.get("visibility") or self._usual_visibility
        return visibility == "visible" and test.path not in self._listed_as_hidden

    def _visibility_of_the_runner(self) -> str:
        """A Gradescope autograder can set one for all its tests."""
        if "run_tests.py" not in self._files.names:
            return "visible"
        found = _RUNNERS_VISIBILITY.search(decode(self._files.content("run_tests.py")))
        return found[1] if found else "visible"

    def _is_public(self, test: Listed) -> bool:
        return self.is_visible(test) and "hide_errors" not in test.details

    def _public_test_files(self) -> tuple[list[str], dict[str, bytes]]:
        """Those that have a public test; and the public copy of each file that may need one."""
        files, tests, starter = self._files, self._found.listing.tests, self._found.folder.starter
        public = list(filter(self._is_public, tests))
        shared = {tuple(test.definition) for test in public}
        cuts: list[hiding.Definition] = []
        uncuttable = set(self._listed_as_hidden)
        for test in (each for each in tests if not self._is_public(each)):
            file, owner, name = test.definition
            is_its_own = file and (file, owner, name) not in shared
            if is_its_own and hiding.defines(files.content(file), owner, name):
                cuts.append((file, owner, name))
            else:
                uncuttable.add(test.path)
        shown = list(dict.fromkeys(test.path for test in public if test.path not in uncuttable))
        secret = {*self._found.test_files} - {*shown}
        with_cuts = {file for file, _, _ in cuts}
        if exposed := sorted((secret | with_cuts) & starter.keys()):
            raise ValueError(f"{exposed[0]} is hidden, but students get the starter; move it out")
        paths = {*shown, *files.around(shown), *with_cuts} - secret - starter.keys()
        originals = files.read(path for path in paths if path.endswith(".py"))
        names = {part for test in public for part in re.split(r"::|\[", test.label)}
        return shown, hiding.public_copies(originals, cuts, files.read(secret).values(), names)

    def _needs_a_solution(self, file: str, copies: Mapping[str, bytes]) -> bool:
        """Tests that were written for a server often compare with the staff's own code."""
        found = self._found
        given = {*found.folder.starter, *self._files.matching("data", found.settings.data or ())}
        imported = found.code_of([file], copies) - given
        helpers = (name for name in imported if name != file and not may_be_a_test(name))
        if modules := sorted(name for name in helpers if sounds_secret(posixpath.basename(name))):
            self.cautions.append(
                f"{file} is hidden, as it imports {quoted_list(modules)}; if students may have "
                "that, list it under `data`"
            )
        return bool(modules)

    def _public_paths(self, test_files: Sequence[str], copies: Mapping[str, bytes]) -> set[str]:
        found, files, settings = self._found, self._files, self._found.settings
        starter, for_pytest = found.folder.starter, {*test_files, *files.around(test_files)}
        in_starter = (name for name in starter if name.endswith(".py"))
        code = self.code | files.imported_by(in_starter, found.listing.import_paths)
        named = files.named_by(self.code, copies)
        if settings.data is None:
            swept = files.swept_up_by(for_pytest, named, copies) - files.named_by(found.code)
            named |= {name for name in swept if not sounds_secret(name)}
        listed = files.matching("data", settings.data or ()).keys()
        withheld = files.matching("hidden_data", settings.hidden_data).keys()
        paths = (code | ((named | listed) - withheld)) - starter.keys()
        if risky := sorted(filter(sounds_secret, paths - listed)):
            self.cautions.append(f"the kit has {quoted_list(risky)}, which a public test uses")
        ini_files = {
            test.ini for test in found.listing.tests if test.ini and test.path in test_files
        }
        return paths | for_pytest | ini_files

    def _public_tests(self, test_files: Sequence[str]) -> dict[str, Listed]:
        """A test that exists only beside a hidden file, as one of its parameters may, is hidden."""
        tests = self._found.listing.tests
        known = {test.id for test in tests if test.path in test_files and self._is_public(test)}
        if known and self.hidden:
            listing = self._found.listed(dict.fromkeys(test_files, True), self.files)
            tests = listing.tests
            self.cautions += [
                f"the kit lacks a file ({problem}), so those tests are hidden; list it under `data`"
                for problem in dict.fromkeys(listing.errors.values())
            ]
        return {test.id: test for test in tests if test.id in known}
