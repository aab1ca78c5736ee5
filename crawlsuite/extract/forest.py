"""Boosted decision trees, evaluated with numpy alone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

DEPTH = 5
_BATCH = 128  # Rows judged at once: few enough to stay in the processor's cache.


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
