from tests.pages.conftest import axe_source, browser, firefox, tabs, visit  # noqa: F401
