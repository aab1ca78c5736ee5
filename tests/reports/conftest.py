import pytest
from playwright.sync_api import sync_playwright

from crawlsuite.middlewares.browser.chromium import LAUNCH_FLAGS, find_chromium


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(None), args=LAUNCH_FLAGS)
