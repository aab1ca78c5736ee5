"""The real scripts, venv and pip, on a tiny stand-in project that needs no download."""

import runpy
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent.parent / "scripts"
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
WHEEL = "crawlsuite-1-py3-none-any.whl"
BACKEND = f"""
import shutil
def build_editable(folder, *_, **__):
    shutil.copy({WHEEL!r}, folder)
    return {WHEEL!r}
"""
WHEEL_FILES = {
    "tiny.py": "import os, sys\ndef main():\n    print(os.getcwd(), sys.argv[1:])\n    return 3",
    "crawlsuite-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: crawlsuite\nVersion: 1\n",
    "crawlsuite-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
    "crawlsuite-1.dist-info/entry_points.txt": "[console_scripts]\ncrawlsuite = tiny:main\n",
    "crawlsuite-1.dist-info/RECORD": "",
}


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my checkout"
    shutil.copytree(SCRIPTS, root / "scripts")
    (root / "scripts" / "set_up_browser.py").write_text("raise SystemExit('No browser')")
    (root / "pyproject.toml").write_text(PYPROJECT)
    (root / "backend.py").write_text(BACKEND)
    (root / "requirements.txt").write_text("")
    with zipfile.ZipFile(root / WHEEL, "w") as wheel:
        for name, text in WHEEL_FILES.items():
            wheel.writestr(name, text)
    return root


def test_run_sets_up_once_and_again_after_a_change_that_failed(checkout, tmp_path):
    def run():
        command = [checkout / "scripts" / "run", "two words"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    ran = (3, f"{tmp_path} ['two words']\n")
    *first, chatter = run()
    assert tuple(first) == ran, chatter
    assert "Setting up" in chatter
    assert "No browser" in chatter
    assert run() == (*ran, "")

    (checkout / "requirements.txt").write_text("./missing.whl\n")
    status, output, chatter = run()
    assert (status, output) == (1, "")
    assert "set-up failed" in chatter

    (checkout / "requirements.txt").write_text("")
    half_installed = checkout / ".venv" / "half-installed"
    half_installed.touch()
    assert run()[:2] == ran
    assert not half_installed.exists()


@pytest.mark.parametrize(
    ("installers", "tried", "found"),
    [(["fails", "browser", "spare"], ["browser", "fails"], True), (["fails"], ["fails"], False)],
)
def test_installers_are_tried_until_there_is_a_browser(tmp_path, installers, tried, found):
    set_up_browser = runpy.run_path(str(SCRIPTS / "set_up_browser.py"))["set_up_browser"]
    set_up_browser.__globals__.update(
        find_chromium=lambda _: (tmp_path / "browser").exists(),
        installers=lambda: [["touch", str(tmp_path / name)] for name in installers],
    )
    assert set_up_browser(None) == found
    assert sorted(path.name for path in tmp_path.iterdir()) == tried
