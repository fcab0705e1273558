"""Reading a Gradescope autograder's folder as an assignment, where it has no assignment.toml."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from grader.core.decoding import read_text
from grader.core.errors import InputError
from grader.core.program import importable_names
from grader.sandbox.dependencies import installed, modules_of
from grader.submission import source

_COPY = re.compile(r"^\s*(?:cp|mv)\s+([^;&|#\n]*submission/[^;&|#\n]*)", re.MULTILINE)
# A copy from one Python file to another of a different name, with neither in the submission.
_OWN_COPY = re.compile(
    r"(?m)^\s*(?:cp|mv)\b(?!.*submission).*?([\w-]+\.py)\S*\s+(?!\S*\1)\S+\.py\b"
)
_CHECKED = re.compile(r"check_submitted_files\(\s*[\[(]([^\])]*)")
_DISCOVER = re.compile(r"""discover\(\s*(?:start_dir\s*=\s*)?['"]([^'"]+)['"]([^)]*)""")
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_NOT_PACKAGES = {
    "gradescope_utils",
    "pytest",
    "pytest_timeout",
    "_pytest",
    "py",
    "grader",
    "reference",
}
# Gradescope limits only the whole run. After one test has hung, the others get the usual time.
_LIMITS = {"cpu_seconds": 60, "cpu_seconds_after_timeout": 10}


def is_autograder(folder: Path) -> bool:
    return (folder / "run_autograder").is_file()


def implied_settings(folder: Path) -> str:
    """The assignment.toml that the autograder's scripts and tests imply."""
    import tomlkit

    if copy := _OWN_COPY.search(_text(folder / "run_autograder")):
        raise InputError(
            f"{folder}/run_autograder makes Python files of its own (`{copy[0].strip()}`), which "
            "the grader cannot do; have the tests import the student's file by its name"
        )
    tests = _tests(folder)
    home = folder / (posixpath.dirname(tests) if "*" in tests else tests)
    texts = [read_text(path) for path in sorted(home.rglob("*test*.py"))]
    imports = list(_imports(texts))
    imported = [module for module in imports if not _is_in(folder, home, module)]
    packages = {*_requirements(folder), *filter(_is_installed, imported)}

    files = list(dict.fromkeys([*_copied(folder), *_checked(texts)]))
    known = importable_names(files)
    # Whatever else the tests import can only come from the student.
    files += dict.fromkeys(f"{name}.py" for name in imported if name not in known | packages)
    if not (code := [name for name in files if name.endswith(".py")]):
        raise InputError(
            f"{folder} is a Gradescope autograder, but its run_autograder does not say which "
            "Python file students hand in; add an assignment.toml (see docs/course-tests.md)"
        )
    file = max(code, key=lambda name: imports.count(Path(name).stem))
    task = {"name": "tests", "kind": "pytest", "file": file, "tests": [tests]}
    if others := [name for name in files if name != file]:
        task["other_files"] = others
    allowed = sorted(packages - known - _NOT_PACKAGES)
    return tomlkit.dumps({"packages": allowed, "limits": _LIMITS, "tasks": [task]})


def _imports(texts: Sequence[str]) -> Iterator[str]:
    """The top-level module of each import, except Python's own and the test runner's."""
    for each in (each for text in texts for each in source.imports(source.bare(text))):
        module = each.module.partition(".")[0]
        if module and module not in sys.stdlib_module_names and module not in _NOT_PACKAGES:
            yield module


def _checked(texts: Sequence[str]) -> list[str]:
    """The files that tests look for with `check_submitted_files`."""
    lists = (listed for text in texts for listed in _CHECKED.findall(text))
    return [name for listed in lists for name in _QUOTED.findall(listed)]


def _text(path: Path) -> str:
    return read_text(path) if path.is_file() else ""


def _tests(folder: Path) -> str:
    """Where the tests are: a folder, or a glob."""
    if not (found := _DISCOVER.search(_text(folder / "run_tests.py"))):
        return "tests" if (folder / "tests").is_dir() else "."
    start = posixpath.normpath(found[1].replace("/autograder/source", "."))
    patterns = [each for each in _QUOTED.findall(found[2]) if "*" in each and each != "test*.py"]
    return posixpath.normpath(f"{start}/{patterns[0]}") if patterns else start


def _copied(folder: Path) -> Iterator[str]:
    """Where run_autograder puts each file of the submission that it names."""
    for arguments in _COPY.findall(_text(folder / "run_autograder")):
        *origins, target = [word.strip("\"'") for word in arguments.split() if word[0] not in "->2"]
        target = re.sub(r"^.*\bsource\b/?", "", target)
        for name in map(posixpath.basename, origins):
            is_plain = re.fullmatch(r"[\w-]+\.\w+", name) and re.fullmatch(r"[\w./-]*", target)
            if is_plain:
                place = target if posixpath.splitext(target)[1] else posixpath.join(target, name)
                yield posixpath.normpath(place)


def _requirements(folder: Path) -> Iterator[str]:
    """The import names of the packages that the autograder installs with pip."""
    lines = _text(folder / "requirements.txt").splitlines()
    for arguments in re.findall(r"pip3?\s+install\s+([^;&|#\n]*)", _text(folder / "setup.sh")):
        lines += arguments.split()
    for line in lines:
        found = re.match(r"['\"]?([A-Za-z][\w-]*)(?![\w./-])", line.strip())
        if found and found[1] not in ("pip", "setuptools", "wheel"):
            distribution, guess = installed(found[1]), found[1].lower().replace("-", "_")
            modules = [m for m in modules_of(distribution) if m[0] != "_"] if distribution else []
            yield guess if guess in modules or not modules else modules[0]


def _is_in(folder: Path, home: Path, module: str) -> bool:
    places = (place / name for place in (folder, home) for name in (module, f"{module}.py"))
    return any(place.exists() for place in places) or any(home.rglob(f"{module}.py"))


def _is_installed(module: str) -> bool:
    """A module in the folder from which the grader was started does not count."""
    spec = find_spec(module) if module.isidentifier() else None
    return spec is not None and "-packages" in str(spec.origin or spec.submodule_search_locations)
