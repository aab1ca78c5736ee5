"""Train the article block model: python -m scripts.train_article_model FOLDER...

Each folder holds `ID.html.gz` pages and a `truth.json` of `{id: {url, text}}`. Needs lightgbm.
A third of the pages, chosen by a hash of the id, is the validation part. The script prints F1 by
cross-validation on the other two thirds, and on the validation part for a model of those.
It then saves a model of all the pages, whose score on them says nothing about other pages.
"""

import argparse
import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import lightgbm
import numpy as np
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading import model
from crawlsuite.articles.reading.body import article_body, read_page
from crawlsuite.articles.reading.features import Array, Page, block_features, context_features
from crawlsuite.articles.reading.model import Model
from crawlsuite.extract.forest import DEPTH, Forest
from scripts.benchmarks.article_scores import RUN, f1, runs, words
from scripts.forests import as_forest

TREES = 150
FOLDS = 3
CLEAR_TREND = 0.1
SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "max_depth": DEPTH,
    "num_leaves": 24,
    "min_data_in_leaf": 40,
    "lambda_l2": 20,
    "feature_fraction": 0.2,
    "max_bin": 63,
    "use_missing": False,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass
class Example:
    name: str
    source: str
    site: str
    html: str
    truth: str
    page: Page
    rows: Array
    labels: Array
    weights: Array

    @property
    def is_validation(self) -> bool:
        return zlib.crc32(self.name.encode()) % 3 == 0


def read_examples(folder: Path) -> Iterator[Example]:
    entries = json.loads((folder / "truth.json").read_bytes())
    emphasis = (300 / len(entries)) ** 0.6  # So that a large set does not drown a small one.
    for name, entry in entries.items():
        html = gzip.decompress((folder / f"{name}.html.gz").read_bytes()).decode()
        if page := read_page(LexborHTMLParser(html)):
            site, truth = urlsplit(entry["url"]).netloc, entry["text"]
            rows = block_features(page)
            labels, weights = label(page, truth)
            weights *= emphasis
            yield Example(name, folder.name, site, html, truth, page, rows, labels, weights)


def label(page: Page, truth: str) -> tuple[Array, Array]:
    """Each block's share of words that are in the true text, and its weight in the page's F1."""
    true_words = words(truth)
    wanted = set(runs(true_words))
    by_block = [words(block.text) for block in page.layout.blocks]
    everything = [word for some in by_block for word in some]
    covered = np.zeros(len(everything))
    for first, run in enumerate(runs(everything)):
        if run in wanted:
            covered[first : first + RUN] = 1
    counts = np.array([len(some) for some in by_block])
    shares = np.bincount(np.repeat(page.position, counts), covered, len(counts))
    shares = shares / np.maximum(counts, 1)
    whole_lines = {tuple(words(line)) for line in truth.splitlines()}
    shares[[0 < len(some) < RUN and tuple(some) in whole_lines for some in by_block]] = 1
    # Of blocks that say the same, the ones among other true blocks are the true ones.
    company = np.convolve(np.pad(shares, 3), np.ones(7), "valid")
    left = Counter(runs(true_words))
    for index in np.argsort(-company, kind="stable"):
        if counts[index] >= RUN and shares[index]:
            own = Counter(runs(by_block[index]))
            found = own & left
            shares[index] = min(shares[index], 1.2 * found.total() / own.total())
            left.subtract(found)
    weights = np.minimum((counts + 2) / max(len(true_words), 200), 0.15)
    return shares, 100 * weights * (counts > 0)


def trends(table: Array, labels: Array, weights: Array) -> list[int]:
    """1 or -1 for a feature that clearly goes with or against the label, else 0.

    The trees may use such a feature in that direction only, so they learn fewer quirks of a site.
    """
    spread = np.cov(np.column_stack((labels, table)), rowvar=False, aweights=weights)
    correlation = spread[0, 1:] / np.sqrt(spread[0, 0] * spread.diagonal()[1:] + 1e-12)
    return [int(np.sign(value)) if abs(value) > CLEAR_TREND else 0 for value in correlation]


def grow(examples: list[Example], rows: list[Array]) -> Forest:
    table = np.vstack(rows)
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    settings = SETTINGS | {"monotone_constraints": trends(table, labels, weights)}
    data = lightgbm.Dataset(table, labels, weight=weights)
    return as_forest(lightgbm.train(settings, data, TREES))


def folds(examples: list[Example], salt: str) -> Iterator[tuple[list[Example], list[Example]]]:
    """Training and test pages. No site is on both sides."""
    for fold in range(FOLDS):
        sides: tuple[list[Example], list[Example]] = [], []
        for example in examples:
            sides[zlib.adler32(f"{example.site}{salt}".encode()) % 997 % FOLDS == fold].append(
                example
            )
        yield sides


def train(examples: list[Example]) -> Model:
    """The second round learns from first-round verdicts on pages which that round had not seen."""
    ordered, rows = [], []
    for seen, unseen in folds(examples, "rounds"):
        forest = grow(seen, [example.rows for example in seen])
        for example in unseen:
            context = context_features(example.page, forest.chances(example.rows))
            ordered.append(example)
            rows.append(np.hstack((example.rows, context)))
    return Model(grow(examples, [example.rows for example in examples]), grow(ordered, rows))


def report(part: str, splits: list[tuple[list[Example], list[Example]]]) -> None:
    pairs: dict[str, list[tuple[str, str]]] = {}
    for seen, unseen in splits:
        trained = train(seen)
        for example in unseen:
            text = article_body(LexborHTMLParser(example.html), "", trained).text
            pairs.setdefault(example.source, []).append((example.truth, text))
    for source, some in pairs.items():
        scores = "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*f1(some))
        print(f"{source}, {part}, {len(some)} pages: {scores}")


def save(trained: Model) -> None:
    path = Path(model.__file__).with_suffix(".npz")
    np.savez_compressed(path, *trained.alone, *trained.in_context)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    examples = [one for folder in parser.parse_args().folders for one in read_examples(folder)]
    tuning = [example for example in examples if not example.is_validation]
    report("tuning part", list(folds(tuning, "")))
    report("validation part", [(tuning, [one for one in examples if one.is_validation])])
    save(train(examples))


if __name__ == "__main__":
    main()
