"""Title, author and date on labelled pages, and the time of a whole reading, beside trafilatura."""

import gzip
import json
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import trafilatura

from crawlsuite.articles import read_article
from scripts.benchmarks.article_scores import words
from scripts.benchmarks.harness import Bench, report

SETS = ("articles-wcxb", "pages-wcxb")
FIELDS = ("title", "author", "date")
LEAST_OVERLAP = {"title": 0.9, "author": 0.7}

Page = dict[str, Any]


def run(bench: Bench) -> None:
    if not bench.data:
        print("This needs --data, a folder that holds", " and ".join(SETS))
        return
    pages = list(labelled_pages(bench.data))
    ours = _measure("crawlsuite", read_article, pages)
    report("faster than trafilatura", _measure("trafilatura", _peer, pages) / ours)


def labelled_pages(data: Path) -> Iterator[Page]:
    for name in SETS:
        for key, page in json.loads((data / name / "truth.json").read_bytes()).items():
            html = gzip.decompress((data / name / f"{key}.html.gz").read_bytes()).decode()
            site = (urlsplit(page["url"]).hostname or "").removeprefix("www.")
            half = "left out" if zlib.crc32(site.encode()) % 2 else "tuned on"
            yield page | {"html": html, "set": name, "half": half}


def is_right(field: str, truth: str, found: str | None) -> bool:
    if field == "date":
        return truth[:10] == (found or "")[:10]
    wanted, got = Counter(words(truth.lower())), Counter(words((found or "").lower()))
    return 2 * (wanted & got).total() > LEAST_OVERLAP[field] * (wanted + got).total()


def print_scores(pages: list[Page], readings: list[Any]) -> None:
    for half in ("left out", "tuned on"):
        for field in FIELDS:
            pairs = [
                (page.get(field), getattr(reading, field, None))
                for page, reading in zip(pages, readings, strict=True)
                if page["half"] == half
            ]
            marks = [is_right(field, truth, found) for truth, found in pairs if truth]
            unknown = sum(not found for truth, found in pairs if truth)
            extra = [bool(found) for truth, found in pairs if not truth]
            print(
                f"  {half}, {field}: {sum(marks) / len(marks):.3f} of {len(marks)} right, "
                f"{unknown} unknown; given for {sum(extra)} of {len(extra)} with no label"
            )


def _measure(name: str, read: Callable[[str, str], Any], pages: list[Page]) -> float:
    read(pages[0]["html"], pages[0]["url"])  # Loads the models.
    start = time.process_time()
    readings = [read(page["html"], page["url"]) for page in pages]
    seconds = time.process_time() - start
    print(f"{name}: {1000 * seconds / len(pages):.1f} ms of CPU a page")
    print_scores(pages, readings)
    return seconds


def _peer(html: str, url: str) -> Any:
    return trafilatura.bare_extraction(html, url=url, with_metadata=True)
