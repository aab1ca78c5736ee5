"""Makes .venv from a requirements file. It runs before anything is installed."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PACKAGES = ("crawlsuite", "spiders", "pipelines")
PYTHON = VENV / "bin" / "python"
BUILT_IN = VENV / "built-in"  # Names the checkout, and is empty while pip is at work.


def set_up(requirements: str) -> None:
    stamp = VENV / f"installed-{requirements}"
    wanted = fingerprint(requirements)
    runnable = PYTHON.exists() and (VENV / "bin" / "crawlsuite").exists()
    if runnable and stamp.exists() and stamp.read_bytes() == wanted:
        return  # Another call did the work while this one waited.

    print(f"Setting up {VENV} from {requirements}. This takes a minute or two.", flush=True)
    moved_or_interrupted = BUILT_IN.exists() and BUILT_IN.read_bytes() != os.fsencode(ROOT)
    if moved_or_interrupted or not runnable:
        run(sys.executable, "-m", "venv", "--clear", VENV)
    elif not (VENV / "bin" / "pip3").exists():
        run(PYTHON, "-m", "ensurepip")
    BUILT_IN.write_bytes(b"")
    for old in VENV.glob("installed-*"):
        old.unlink()
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    run(PYTHON, *install, "--requirement", ROOT / requirements, "--editable", ROOT)
    run(PYTHON, "-m", "compileall", "-q", *(ROOT / package for package in PACKAGES))
    BUILT_IN.write_bytes(os.fsencode(ROOT))
    # Most work needs no browser, so its absence stops nothing.
    subprocess.run([PYTHON, ROOT / "scripts" / "set_up_browser.py"], check=False)
    stamp.write_bytes(wanted)
    if requirements != "requirements.txt":  # The others include it.
        (VENV / "installed-requirements.txt").write_bytes(fingerprint("requirements.txt"))


def fingerprint(requirements: str) -> bytes:
    """What an installation depends on. environment.sh builds the same text."""
    files = (ROOT / requirements, ROOT / "pyproject.toml")
    return os.fsencode(ROOT) + b"\n" + b"".join(path.read_bytes() for path in files)


def run(*command: str | Path) -> None:
    if subprocess.run(command, check=False).returncode:
        sys.exit("error: set-up failed for the reason above. The next call tries again.")


if __name__ == "__main__":
    # Calls made at the same time take turns. The lock dies with the process.
    fcntl.flock(os.open(ROOT, os.O_RDONLY), fcntl.LOCK_EX)
    set_up(sys.argv[1])
