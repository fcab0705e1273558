"""Building the package for each platform, and the steps that install it. See docs/platforms.md.

This runs on the instructor's machine. Each package holds scripts from `templates`, and an archive
whose `main` is in the module named after the platform.
"""

from __future__ import annotations

import base64
import json
import math
import posixpath
import shlex
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.assignment.building import build_suite, manual_marking_notes
from grader.assignment.handout import HANDOUT_FILE, render_handout
from grader.assignment.loading import Assignment
from grader.contract.suite import Suite
from grader.core.text import listing, number, plural
from grader.kit.archive import archive_members, as_archive, distribution_files, refuse_seeds
from grader.kit.building import known_seeds, tabulate
from grader.kit.frozen import Freezer, KitData
from grader.kit.writing import File, zipped
from grader.lms.hosted import ARCHIVE_FILE, HIDDEN_FILE
from grader.sandbox.child.imports import plain_name
from grader.sandbox.dependencies import installed, name_for_pip, with_requirements

# Gradescope's default, and the most that PrairieLearn allows.
USUAL_TIME_LIMIT = 600
# The compiled packages of prairielearn/grader-python, and the large ones. It has Python 3.13.
_IN_PRAIRIELEARNS_IMAGE = {
    *("bokeh", "matplotlib", "networkx", "nltk", "numpy", "pandas", "pillow", "pulp", "pyarrow"),
    *("pygraphviz", "requests", "scikit_image", "scikit_learn", "scipy", "seaborn", "sympy"),
    *("markupsafe", "pyyaml"),
}

_TEMPLATES = Environment(
    loader=PackageLoader("grader.lms"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
    autoescape=lambda name: str(name).endswith(".html"),
)
_TEMPLATES.filters |= {"shell": shlex.join, "json": json.dumps}


@dataclass(frozen=True)
class Recipe:
    """What to build a package from.

    seed        None for a platform that has no hidden cases
    python      the version that a workflow asks for
    time_limit  the seconds that a platform with hidden cases allows a run
    """

    assignment: Assignment
    seed: str | None
    python: tuple[int, int]
    allow_unconfined: bool = False
    time_limit: int = USUAL_TIME_LIMIT

    @cached_property
    def public_suite(self) -> Suite:
        return build_suite(self.assignment)

    @property
    def files(self) -> list[str]:
        """What students upload, by name. A form takes no folders, and the grader needs none."""
        paths = [*self.public_suite.files, *self.public_suite.other_files]
        return list(dict.fromkeys(map(posixpath.basename, paths)))

    @property
    def requirements(self) -> list[str]:
        """What to ask pip for."""
        tools = self.public_suite.requires.values()
        return list(dict.fromkeys([*map(name_for_pip, self.assignment.packages), *tools]))

    def render(self, template: str, *, executable: bool = False) -> File:
        text = _TEMPLATES.get_template(template).render(
            about=self.assignment.about,
            files=self.files,
            requirements=self.requirements,
            python="{}.{}".format(*self.python),
            archive=ARCHIVE_FILE,
            time_limit=self.time_limit,
            # The same on each build, or PrairieLearn would take it for another question.
            uuid=str(uuid.uuid5(uuid.NAMESPACE_OID, f"search-grader {self.assignment.about.name}")),
        )
        return File(text.encode(), executable)

    def grading_files(
        self, module: str, folder: str = "", libraries: Mapping[str, bytes] = {}
    ) -> dict[str, File]:
        """The archive, which holds nothing secret, and beside it any hidden cases. `module`
        is the one in this package whose `main` the archive runs."""
        freezer, files = Freezer(), {}
        if self.seed is not None:
            hidden = build_suite(self.assignment, self.seed)
            cases = freezer.cases(replace(hidden, remarks=manual_marking_notes(hidden.about)))
            files[folder + HIDDEN_FILE] = File(cases, built=True, private=True)
        time_limit = None if self.seed is None else self.time_limit
        kit_data = KitData(self.public_suite, None, self.allow_unconfined, time_limit)
        members = archive_members(
            f"grader.lms.{module}",
            kit_data,
            tabulate(self.assignment),
            self.assignment.scripts,
            confining=True,
            freezer=freezer,
            libraries=libraries,
        )
        refuse_seeds(
            {**self.assignment.provided, **members}, [self.seed, *known_seeds(self.assignment)]
        )
        return files | {folder + ARCHIVE_FILE: as_archive(members)}


class Package(NamedTuple):
    files: dict[str, File]
    steps: list[str]


class Platform(NamedTuple):
    """How to build a platform's package.

    hidden  whether it keeps files from students, so that it can grade on hidden cases
    upload  the zip's name, where the platform takes nothing but a zip
    """

    build: Callable[[Recipe], Package]
    hidden: bool
    upload: str = ""


def _gradescope(recipe: Recipe) -> Package:
    files = recipe.grading_files("gradescope.autograder") | {
        name: recipe.render(f"gradescope/{name}", executable=True)
        for name in ("setup.sh", "run_autograder")
    }
    points = number(recipe.assignment.about.max_score)
    steps = [
        f"Create a Programming Assignment with {points} autograder points.",
        "Under Configure Autograder, choose Ubuntu 22.04 or later and upload the zip.",
        "Under Settings, give the autograder 1.5 GB of memory and a timeout of at least "
        f"{plural(math.ceil(recipe.time_limit / 60), 'minute')}.",
        f"With Test Autograder, hand in a right {listing(recipe.files)}: it should earn {points}.",
    ]
    return Package(files, steps)


def _prairielearn(recipe: Recipe) -> Package:
    handout = render_handout(recipe.assignment).encode()
    refuse_seeds({HANDOUT_FILE: handout}, [recipe.seed, *known_seeds(recipe.assignment)])
    libraries, lacking = _beyond_prairielearns_image(recipe)
    files = recipe.grading_files("prairielearn", "tests/", libraries) | {
        "tests/run.sh": recipe.render("prairielearn/run.sh", executable=True),
        "info.json": recipe.render("prairielearn/info.json"),
        "question.html": recipe.render("prairielearn/question.html"),
        f"clientFilesQuestion/{HANDOUT_FILE}": File(handout),
        ".gitattributes": File(b"*.sh text eol=lf\n*.bin binary\n*.pyz binary\n"),
    }
    steps = [
        "Copy the folder into questions/ in your course's private repository.",
        "Add it with `git add --force`, then commit, push and sync the course.",
        f"In the question's preview, hand in a right {listing(recipe.files)}: it should earn 100%.",
        "Add it to an assessment, with few attempts: each shows its score on the hidden cases.",
    ]
    if lacking:
        steps.insert(
            0, f"In info.json, name an image that has {listing(lacking)}: the usual one does not."
        )
    return Package(files, steps)


def _beyond_prairielearns_image(recipe: Recipe) -> tuple[dict[str, bytes], list[str]]:
    """The files of the packages that the image lacks, as nothing can be installed there; and the
    packages that cannot be carried, as they are compiled or are not installed here."""
    wanted = [
        name for name in recipe.requirements if plain_name(name) not in _IN_PRAIRIELEARNS_IMAGE
    ]
    files: dict[str, bytes] = {}
    lacking = [name for name in wanted if installed(name) is None]
    # pytest needs tomli only before Python 3.11.
    for distribution in with_requirements(wanted, {*_IN_PRAIRIELEARNS_IMAGE, "tomli"}):
        if own := distribution_files(distribution):
            files |= own
        else:
            lacking.append(distribution.name)
    return files, lacking


def _vpl(recipe: Recipe) -> Package:
    # VPL sends these two files only to evaluate. Any other is also sent when a student presses Run.
    payload = base64.encodebytes(zipped(recipe.grading_files("vpl")))
    files = {
        "vpl_evaluate.sh": recipe.render("vpl/vpl_evaluate.sh", executable=True),
        "vpl_evaluate.cases": File(payload, built=True, private=True),
    }
    needs = listing(["Python 3.10 or later", "Landlock", *recipe.requirements])
    memory_mb = 2 * max(task.limits.memory_mb for _, task in recipe.assignment.tasks)
    steps = [
        f"Create a VPL activity that requests {listing(recipe.files)}. Its server needs {needs}.",
        'Under Execution files, upload both files. Leave "Files to keep when running" unticked.',
        f"Allow {memory_mb} MB and the longest time, and turn on Evaluate and Automatic grade.",
        "Evaluate a right solution, then limit evaluations: each shows the hidden cases' score.",
    ]
    return Package(files, steps)


def _github(recipe: Recipe) -> Package:
    files = recipe.grading_files("github", ".github/search-grader/")
    files[".github/workflows/self-check.yml"] = recipe.render("github/self-check.yml")
    return Package(files, _repository_steps(".github", "each push shows under Actions"))


def _gitlab(recipe: Recipe) -> Package:
    files = recipe.grading_files("gitlab", ".search-grader/")
    files[".gitlab-ci.yml"] = recipe.render("gitlab/gitlab-ci.yml")
    shown = "each pipeline has a Tests tab"
    return Package(files, _repository_steps(".gitlab-ci.yml and .search-grader", shown))


def _repository_steps(what: str, shown: str) -> list[str]:
    return [
        f"Copy {what} into the repository that students start from, beside the starter.",
        f"Commit and push: {shown}. Students can edit a workflow, so it has public cases only.",
        "To grade, clone the class's repositories into one folder and run `grader grade` on it.",
    ]


PLATFORMS = {
    "gradescope": Platform(_gradescope, hidden=True, upload="autograder.zip"),
    "prairielearn": Platform(_prairielearn, hidden=True),
    "vpl": Platform(_vpl, hidden=True),
    "github": Platform(_github, hidden=False),
    "gitlab": Platform(_gitlab, hidden=False),
}
