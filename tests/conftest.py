import os
import tempfile

from grader.core.cache import CACHE_VARIABLE

# The tests already use every core, where NumPy's own threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_configure(config):
    """The run's workers and commands share a cache of their own, which starts empty.

    GRADER_TEST_CACHE names one to keep from run to run.
    """
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory(prefix="grader-cache-")
        config.add_cleanup(folder.cleanup)
        os.environ[CACHE_VARIABLE] = os.environ.get("GRADER_TEST_CACHE", folder.name)
