"""Real browsers. Without one, or without axe-core, the tests that need it skip, unless
GRADER_REQUIRE_TOOLS=1 makes that a failure."""

import os
import shutil
from pathlib import Path

import pytest

# Beside these, geckodriver turns off updates, telemetry and the first-run pages.
_NO_NETWORK = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def _unavailable(reason):
    if os.environ.get("GRADER_REQUIRE_TOOLS") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


# Not for the session: Playwright keeps an event loop running, which other tests must not meet.
@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _unavailable("Playwright is not installed")
    with sync_playwright() as playwright:
        path = (
            os.environ.get("GRADER_TEST_CHROMIUM")
            or shutil.which("chromium")
            or playwright.chromium.executable_path
        )
        if not Path(path).is_file():
            _unavailable(f"no Chromium at {path}: put it on PATH, or set GRADER_TEST_CHROMIUM")
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def firefox():
    """Selenium is given both programs, so it fetches neither, and Firefox can look up no host."""
    program, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        _unavailable("put firefox and geckodriver on PATH")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(program).resolve())
    options.add_argument("--headless")
    for name, value in _NO_NETWORK.items():
        options.set_preference(name, value)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SE_OFFLINE", "SE_AVOID_STATS"):
            patch.setenv(name, "true")
        # Firefox then stops, rather than connect to another machine.
        patch.setenv("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1")
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as session:
            session.set_window_size(1280, 800)
            yield session


@pytest.fixture(scope="module")
def axe_source():
    path = Path(os.environ.get("GRADER_TEST_AXE", ""))
    if not path.is_file():
        _unavailable("set GRADER_TEST_AXE to axe.min.js, from `npm install axe-core`")
    return path.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def tabs(browser):
    """A new tab is slow, so each is kept for the next page with the same options."""
    return {}


@pytest.fixture
def visit(browser, tabs, tmp_path):
    """Opens HTML from a file. The test fails on any console message, error or further request."""
    problems, opened, used = [], [], set()
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(str(error)),
        "request": lambda sent: sent.url in opened or problems.append(sent.url),
    }

    def open_page(html, **options):
        file = tmp_path / f"{len(opened)}.html"
        file.write_text(html, encoding="utf-8")
        opened.append(file.as_uri())
        if repr(options) not in tabs:
            tabs[repr(options)] = browser.new_page(offline=True, **options)
        page = tabs[repr(options)]
        if page not in used:
            used.add(page)
            for event, listener in listeners.items():
                page.on(event, listener)
        page.goto(opened[-1])
        return page

    yield open_page
    for page in used:
        page.emulate_media(media="null")
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    assert problems == []
