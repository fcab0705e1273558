import tempfile
from pathlib import Path

import pytest

from grader.sandbox.launcher import probe_layers
from tests.sandbox.misbehaving import Targets
from tests.support import require


@pytest.fixture(scope="session")
def confined():
    layers = probe_layers()
    require({"landlock", "seccomp"} <= set(layers.active), "Landlock and libseccomp")


@pytest.fixture
def targets():
    # Not under pytest's own folder, which other users cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        made = Targets.make(Path(folder))
        yield made
        made.close()
