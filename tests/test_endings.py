"""A failed match, a signal and a full disk each end a command in plain words and exit 1."""

import resource
import signal
import sqlite3
import subprocess
import sys
import time
import weakref
from contextlib import closing, suppress

import pytest

from crawlsuite.demo.news import News
from crawlsuite.demo.shops import Shop
from crawlsuite.interruption import interruptible

FLAGS = "SELECT (SELECT total(processing) FROM benchmarks) + total(processing) FROM crawlers"


def load_benchmarks(work, count):
    rows = "".join(f"Green tea number {n} of the spring harvest,T-{n},5\n" for n in range(count))
    (work.folder / "ours.csv").write_text(f"name,sku,price\n{rows}")
    work.run("load", "benchmarks", "ours.csv")


def on_a_full_disk(work, *words, room=resource.RLIM_INFINITY, stdout=subprocess.DEVNULL):
    """No file may grow beyond `room`. Returns the lines of the error output."""
    ended = subprocess.run(
        [sys.executable, "-B", "-m", "crawlsuite", *words],
        cwd=work.folder,
        env=work.env,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert ended.returncode == 1, ended.stderr
    assert "Traceback" not in ended.stderr, ended.stderr
    return ended.stderr.splitlines()


@pytest.fixture
def crawl(work):
    return "crawl", "gutenberg", "-a", f"base_url={work.serve(Shop('gutenberg', 40))}"


def test_a_failed_match_fails_the_run_and_keeps_the_old_output(work, crawl):
    load_benchmarks(work, 3)
    (work.folder / "out.json").write_text("[]")
    output = work.run(*crawl, "-O", "out.json", "-s", "MATCH_THRESHOLD=80", status=1)
    run = work.last_run()
    assert (run["status"], run["succeeded"]) == ("incomplete", False)
    (problem,) = run["problems"]
    assert "not matched: MATCH_TOP_K" in problem
    assert problem in output
    assert work.feed("out.json") == []
    assert len(work.feed("out.incomplete.json")) == len(work.sql("SELECT 1 FROM products")) > 0


@pytest.mark.parametrize(
    ("command", "stop"),
    [
        ("match", signal.SIGTERM),
        ("match", signal.SIGINT),
        ("refresh", signal.SIGTERM),
        ("crawl", signal.SIGTERM),
    ],
)
def test_a_signal_stops_the_matching_and_clears_the_flags(work, crawl, command, stop):
    work.run(*crawl)
    load_benchmarks(work, 5000)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # It may be ignored.
    process = work.start(*(crawl if command == "crawl" else [command]))
    signal.signal(signal.SIGINT, inherited)
    work.wait_for(lambda: work.sql("SELECT 1 FROM benchmarks WHERE processing LIMIT 1"))
    process.send_signal(stop)
    output = work.finish(process, status=1)
    assert work.column(FLAGS) == [0]
    if command == "crawl":
        assert "not matched: it was interrupted" in str(work.last_run()["problems"])
    else:
        assert output.endswith("Interrupted.\n")
    if command == "match":
        assert output == "Interrupted.\n"


def test_a_signal_as_the_crawl_opens_leaves_the_old_output_and_no_draft(work, crawl):
    (work.folder / "early.py").write_text(
        "import asyncio, signal\n"
        "from scrapy import signals\n"
        "async def stop():\n"
        "    signal.raise_signal(signal.SIGTERM)\n"
        "    await asyncio.sleep(0.2)\n"
        "class Stop:\n"
        "    @classmethod\n"
        "    def from_crawler(cls, crawler):\n"
        "        crawler.signals.connect(stop, signals.spider_opened)\n"
        "        return cls()\n"
    )
    (work.folder / "out.json").write_text("[1]")
    work.run(*crawl, "-O", "out.json", "-s", 'EXTENSIONS={"early.Stop": 0}', status=1)
    assert [file.read_text() for file in work.folder.glob("out.*")] == ["[1]"]


@pytest.fixture
def own_hook(monkeypatch):
    """A signal silences the hook, since the process is about to end. This one goes on."""
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)


def test_a_signal_that_comes_twice_does_not_cut_the_clean_up_short(own_hook):
    steps, before = [], signal.getsignal(signal.SIGTERM)

    @interruptible()
    def work():
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGTERM)
            time.sleep(0.1)
            steps.append("cleaned up")
            raise ImportError("what a library makes of it")

    with pytest.raises(KeyboardInterrupt):
        work()
    assert steps == ["cleaned up"]
    assert signal.getsignal(signal.SIGTERM) == before


def signal_in_a_finaliser():
    weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)


def signal_that_is_swallowed():
    with suppress(BaseException):
        signal.raise_signal(signal.SIGTERM)


@pytest.mark.parametrize("lose", [signal_in_a_finaliser, signal_that_is_swallowed])
def test_a_signal_whose_exception_is_lost_still_stops_the_work(own_hook, lose):
    steps = []

    @interruptible()
    def work():
        lose()
        for _ in range(1000):
            time.sleep(0.01)
        steps.append("went on")

    with pytest.raises(KeyboardInterrupt):
        work()
    assert not steps
    with pytest.raises(KeyboardInterrupt), interruptible():
        lose()


def test_a_signal_lets_an_import_finish(own_hook, tmp_path, monkeypatch):
    (tmp_path / "slow.py").write_text("import signal\nsignal.raise_signal(15)\nWHOLE = True")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KeyboardInterrupt), interruptible():
        import slow  # noqa: F401
    assert sys.modules.pop("slow").WHOLE


def test_a_signal_that_lands_in_generated_code_exits_with_1(tmp_path):
    (tmp_path / "stopped.py").write_text(
        "import crawlsuite.redact\n"
        "from crawlsuite.cli.endings import one_line_on_stop\n"
        "with one_line_on_stop():\n"
        "    exec('import signal; signal.raise_signal(signal.SIGTERM)')\n"
    )
    command = [sys.executable, "-m", "stopped"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (1, "Interrupted.\n")


@pytest.mark.parametrize("output", ["/dev/full:csv", "-:jsonl"])
def test_an_output_on_a_full_disk_is_one_problem(work, crawl, output):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        lines = on_a_full_disk(work, *crawl, f"--output={output}", stdout=full)
    run = work.last_run()
    assert run["status"] == "incomplete"
    assert len(run["problems"]) == sum("No space left" in line for line in lines) == 1
    assert not any("Stored" in line for line in lines)
    assert len(work.sql("SELECT 1 FROM products")) == run["items"]["new"] > 0


def test_lost_output_fails_a_run_that_tolerates_gaps(work):
    url = f"{work.serve(News())}/plain/1"
    on_a_full_disk(work, "crawl", "articles", "-a", f"urls={url}", "-o", "/dev/full:json")
    assert not work.last_run()["succeeded"]


def test_a_file_that_is_added_to_keeps_no_half_a_record(work, crawl):
    earlier = '{"name": "Sencha"}\n' * 200_000
    (work.folder / "out.jsonl").write_text(earlier)
    on_a_full_disk(work, *crawl, "-o", "out.jsonl", room=len(earlier) + 1000)
    assert (work.folder / "out.jsonl").read_text() == earlier


@pytest.mark.parametrize("name", ["old.csv", "old.xlsx", "old.html"])
def test_an_export_on_a_full_disk_leaves_the_old_file(work, name):
    load_benchmarks(work, 2000)
    (work.folder / name).write_text("good")
    command = ["report"] if name.endswith("html") else ["export", "benchmarks"]
    (line,) = on_a_full_disk(work, *command, "-o", name, room=40_000)
    assert line == f"error: Cannot write {name}: File too large."
    assert (work.folder / name).read_text() == "good"
    assert not list(work.folder.glob(".export-*"))


def test_a_workbook_that_fails_as_it_is_packed(work):
    work.run("status")
    with closing(sqlite3.connect(work.database)) as hub:  # So that opening it writes nothing.
        hub.execute("SELECT 1 FROM products")
        lines = on_a_full_disk(work, "export", "benchmarks", "-o", "new.xlsx", room=10)
    assert lines == ["error: Cannot write new.xlsx: File too large."]


def test_a_load_on_a_full_disk(work):
    load_benchmarks(work, 20_000)
    work.sql("DELETE FROM benchmarks")
    (line,) = on_a_full_disk(work, "load", "benchmarks", "ours.csv", room=100_000)
    assert "disk" in line or "File too large" in line
    assert not work.sql("SELECT 1 FROM benchmarks")


def test_printing_and_logging_to_a_full_disk(work, crawl):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        lines = on_a_full_disk(work, "status", "--json", stdout=full)
    assert lines == ["error: No space left on device"]
    lines = on_a_full_disk(work, *crawl, "--logfile", "/dev/full")
    assert lines == ["error: /dev/full: No space left on device"]
