"""Labelled pages, and two scores of the text that is read from them.

Article F1 is that of Zyte's article-extraction-benchmark: shared runs of four words. Page F1 is
WCXB's: shared words.
"""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from urllib.parse import urlsplit

RUN = 4


class Labelled(NamedTuple):
    name: str
    kind: str  # A story's kind is the name of its set.
    is_story: bool
    url: str
    html: str
    truth: str

    @property
    def site(self) -> str:
        return urlsplit(self.url).netloc


def read_labelled(folder: Path) -> list[Labelled]:
    return [
        Labelled(
            name=f"{folder.name}/{key}",
            kind=entry.get("kind", folder.name),
            is_story="kind" not in entry,
            url=entry["url"],
            html=gzip.decompress((folder / f"{key}.html.gz").read_bytes()).decode(),
            truth=entry["text"],
        )
        for key, entry in json.loads((folder / "truth.json").read_bytes()).items()
    ]


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def runs(some: list[str]) -> list[tuple[str, ...]]:
    """Every run of four words. A shorter text is one run."""
    count = max(len(some) - RUN + 1, 1) if some else 0
    return [tuple(some[first : first + RUN]) for first in range(count)]


def f1(pairs: Iterable[tuple[str, str]]) -> tuple[float, float, float]:
    """Precision over pages with output, recall over all pages, and F1, of (truth, output) pairs."""
    precisions, recalls = [], []
    for truth, output in pairs:
        wanted, found = Counter(runs(words(truth))), Counter(runs(words(output)))
        shared = (wanted & found).total()
        if found:
            precisions.append(shared / found.total())
        recalls.append(shared / wanted.total() if wanted else float(not found))
    precision, recall = fmean(precisions or [0]), fmean(recalls or [0])
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def page_f1(truth: str, output: str) -> float:
    """WCXB's score for one page of any kind: the F1 of two bags of lower-case words."""
    wanted, found = Counter(words(truth.lower())), Counter(words(output.lower()))
    both = wanted.total() + found.total()
    return 2 * (wanted & found).total() / both if both else 1


def print_scores(heading: str, outputs: Iterable[tuple[Labelled, str]]) -> None:
    groups = defaultdict(list)
    for page, output in outputs:
        for group in (page.kind, "every page", *(() if page.is_story else ("every other kind",))):
            groups[group].append((page.truth, output))
    print(heading)
    for group, pairs in sorted(groups.items()):
        by_page = fmean(page_f1(*pair) for pair in pairs)
        scores = f"Page F1 {by_page:.3f}, Article F1 {f1(pairs)[2]:.3f}"
        print(f"  {group:18}{len(pairs):4} pages: {scores}")
