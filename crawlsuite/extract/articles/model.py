"""Boosted decision trees that give each block its chance of being article text.

`scripts/train_article_model.py` makes `model.npz`, from Zyte's article-extraction-benchmark (MIT)
and Murrough Foley's WCXB (CC BY 4.0). The file holds numbers only.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from crawlsuite.extract.articles.features import Array, Page, block_features, context_features

DEPTH = 5
_BATCH = 128  # Blocks judged at once: few enough to stay in the processor's cache.


class Forest(NamedTuple):
    """Full binary trees, one a row. Node n has the children 2n and 2n + 1; the root is 1."""

    feature: Array
    threshold: Array
    value: Array

    def chances(self, rows: Array) -> Array:
        batches = (rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH))
        odds = np.concatenate([self._log_odds(batch) for batch in batches])
        return np.asarray(1 / (1 + np.exp(-odds)))

    def _log_odds(self, rows: Array) -> Array:
        cells = rows.ravel()
        row_starts = np.arange(len(rows))[:, None] * rows.shape[1]
        tree_starts = np.arange(len(self.value)) * self.value.shape[1]
        node = tree_starts + 1
        for _ in range(DEPTH):
            right = cells.take(row_starts + self.feature.take(node)) > self.threshold.take(node)
            node = 2 * node - tree_starts + right
        return np.asarray(self.value.take(node).sum(axis=1))


class Model(NamedTuple):
    """Blocks are judged alone, then again in the light of the verdicts around them."""

    alone: Forest
    in_context: Forest

    def chances(self, page: Page) -> Array:
        rows = block_features(page)
        context = context_features(page, self.alone.chances(rows))
        return self.in_context.chances(np.hstack((rows, context)))


@cache
def trained_model() -> Model:
    with (files(__package__) / "model.npz").open("rb") as file, np.load(file) as saved:
        arrays = [saved[name] for name in saved.files]
    return Model(Forest(*arrays[:3]), Forest(*arrays[3:]))
