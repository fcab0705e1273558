import pytest


@pytest.fixture(scope="session")
def courses(tmp_path_factory):
    return tmp_path_factory.mktemp("courses")
