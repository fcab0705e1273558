import shutil

import pytest

from tests.kit.tools import RIGHT_QUEENS, grader, small_assignment
from tests.support import RIGHT_SEARCH, write_files


@pytest.fixture(scope="session")
def built_kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    assignment = small_assignment(folder / "assignment")
    assert grader("kit", assignment, "--out", folder / "kit", "--python", "3.10") == 0
    return folder / "kit"


@pytest.fixture
def solved(built_kit, tmp_path):
    """A student's copy of the kit, with every task done."""
    folder = shutil.copytree(built_kit, tmp_path / "Zoë's home work")
    return write_files(folder, {"search.py": RIGHT_SEARCH, "nqueens.py": RIGHT_QUEENS})
