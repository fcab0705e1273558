from tests.pages.conftest import axe_source, browser, tabs, visit  # noqa: F401
