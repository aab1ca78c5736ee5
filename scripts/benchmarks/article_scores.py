"""Article F1, as Zyte's article-extraction-benchmark defines it: shared runs of four words."""

import re
from collections import Counter
from collections.abc import Iterable
from statistics import fmean

RUN = 4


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
