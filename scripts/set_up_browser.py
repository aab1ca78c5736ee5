"""Finds a browser, or installs one, or says how to."""

import os
import shutil
import subprocess
import sys

from crawlsuite import settings
from crawlsuite.middlewares.browser.chromium import find_chromium

ADVICE = """\
No browser was found, so pages behind a challenge will be reported as blocked.
Install Chromium or Chrome, run `.venv/bin/playwright install chromium`, or set BROWSER_PATH."""


def installers() -> list[list[str]]:
    playwright = [sys.executable, "-m", "playwright", "install", "chromium", "--no-shell"]
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return [playwright]
    debian = "apt-get update -qq && apt-get install -qqy --no-install-recommends chromium"
    return [[*playwright, "--with-deps"], ["sh", "-c", debian]]


def set_up_browser(configured: str | None) -> bool:
    if find_chromium(configured):
        return True
    if configured:  # No other browser would be used in its place.
        print(f"BROWSER_PATH names {configured}, which is not a program.")
        return False
    for command in installers():
        print(f"Installing a browser: {' '.join(command)}", flush=True)
        subprocess.run(
            command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}, check=False
        )
        if find_chromium(configured):
            return True
    return False


if __name__ == "__main__":
    if int(vars(settings)["BROWSERS"]) and not set_up_browser(vars(settings)["BROWSER_PATH"]):
        sys.exit(ADVICE)
