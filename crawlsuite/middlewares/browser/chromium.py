"""Where Chromium is, and how to start it. Only the standard library is imported."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

LAUNCH_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    # Pages go out through a proxy on loopback. Chromium itself can look nothing up.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
)

_PROGRAMS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)

# Playwright's blocking API cannot run beside an event loop, so it is asked in another process.
_ASK_PLAYWRIGHT = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""


def find_chromium(configured: str | None) -> str | None:
    """The configured program, else one on PATH, else Playwright's own.

    A configured program that does not exist gives None: another is not used in its place.
    """
    if configured:
        return shutil.which(os.fspath(Path(configured).expanduser()))
    return next(filter(None, map(shutil.which, _PROGRAMS)), None) or _playwrights_own()


def _playwrights_own() -> str | None:
    answer = subprocess.run(
        [sys.executable, "-c", _ASK_PLAYWRIGHT], capture_output=True, text=True, check=False
    )
    return shutil.which(answer.stdout.strip())
