import pytest
from playwright.sync_api import expect, sync_playwright

from crawlsuite.middlewares.browser.chromium import LAUNCH_FLAGS, find_chromium
from tests.conftest import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    flags = [flag for flag in LAUNCH_FLAGS if "imagesEnabled" not in flag]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(None), args=flags)
