"""Train the article block model: python -m scripts.train_article_model FOLDER...

Each folder holds `ID.html.gz` pages and a `truth.json` of `{id: {url, text}}`. An entry with a
`kind`, such as "forum", is no story. Needs lightgbm. The script saves a model of all the pages,
whose score on them says nothing about other pages. With `--check` it saves nothing, and scores
each page with a model that saw no page of its site, beside trafilatura.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading import model
from crawlsuite.articles.reading.arrays import Array, Page
from crawlsuite.articles.reading.body import article_body, read_page
from crawlsuite.articles.reading.features import block_features, page_summary
from crawlsuite.articles.reading.model import Model
from crawlsuite.extract.forest import DEPTH, Forest
from scripts.benchmarks.article_scores import (
    RUN,
    Labelled,
    print_scores,
    read_labelled,
    runs,
    words,
)
from scripts.benchmarks.peers.trafilatura_articles import extract
from scripts.forests import as_forest

FOLDS = 4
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
KIND = {"num_iterations": 150, "max_depth": 3, "min_data_in_leaf": 10, "lambda_l2": 3}
STORY = {"num_iterations": 200}
OTHER = {
    "num_iterations": 250,
    "learning_rate": 0.1,
    "num_leaves": 32,
    "min_data_in_leaf": 20,
    "lambda_l2": 10,
    "extra_trees": True,
}
STORIES_AMONG_OTHERS = 0.3  # Their weight, so that a story taken for something else is still read.


@dataclass
class Example:
    source: Labelled
    summary: Array
    rows: Array
    labels: Array
    weights: Array


def read_examples(folder: Path) -> Iterator[Example]:
    sources = read_labelled(folder)
    emphasis = (300 / len(sources)) ** 0.6  # So that a large set does not drown a small one.
    for source in sources:
        if page := read_page(LexborHTMLParser(source.html)):
            rows = block_features(page)
            labels, weights = label(page, source.truth)
            yield Example(source, page_summary(page, rows), rows, labels, weights * emphasis)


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


def grow(settings: dict[str, Any], table: Array, labels: Array, weights: Array) -> Forest:
    data = lightgbm.Dataset(table, labels, weight=weights)
    return as_forest(lightgbm.train(SETTINGS | settings, data))


def train(examples: list[Example]) -> Model:
    is_story = np.array([example.source.is_story for example in examples])
    summaries = np.vstack([example.summary for example in examples])
    table = np.vstack([example.rows for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    in_story = np.repeat(is_story, [len(example.labels) for example in examples])
    stories = table[in_story], labels[in_story], weights[in_story]
    return Model(
        kind=grow(KIND, summaries, is_story, np.ones(len(examples))),
        story=grow(STORY | {"monotone_constraints": trends(*stories)}, *stories),
        other=grow(OTHER, table, labels, weights * np.where(in_story, STORIES_AMONG_OTHERS, 1)),
    )


def fold_of(example: Example) -> int:
    return zlib.crc32(example.source.site.encode()) % FOLDS


def left_out_texts(examples: list[Example]) -> Iterator[tuple[Labelled, str]]:
    for fold in range(FOLDS):
        trained = train([example for example in examples if fold_of(example) != fold])
        for source in (example.source for example in examples if fold_of(example) == fold):
            yield source, article_body(LexborHTMLParser(source.html), source.url, trained).text


def save(trained: Model) -> None:
    path = Path(model.__file__).with_suffix(".npz")
    np.savez_compressed(path, *trained.kind, *trained.story, *trained.other)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    examples = [one for folder in arguments.folders for one in read_examples(folder)]
    if not arguments.check:
        save(train(examples))
        return
    print_scores("crawlsuite, on sites left out", left_out_texts(examples))
    sources = [example.source for example in examples]
    print_scores("trafilatura", ((one, extract(one.html, one.url)["content"]) for one in sources))


if __name__ == "__main__":
    main()
