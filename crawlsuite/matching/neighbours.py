"""The items of another index that are worth a closer look. No result depends on the batch."""

from collections.abc import Sequence

import faiss
import numpy as np
from scipy.sparse import csr_array  # type: ignore[import-untyped]

from crawlsuite.matching.bags import Array, Bags

COLUMNS = 1 << 18
SCALE = 1024
CELLS_AT_ONCE = 1 << 21
STOCK_PHRASE = 1000  # A feature of more items than this, and than a tenth of all, finds nothing.


class SpellingSearch:
    """TF-IDF over whatever the bags hold."""

    def __init__(self, bags: Sequence[Bags]) -> None:
        size = len(bags[0].sizes)
        rows = np.concatenate([bag.owners() for bag in bags]).astype(np.int32)
        columns = np.concatenate([bag.values % COLUMNS for bag in bags]).astype(np.int32)
        self.rows = csr_array((np.ones(len(rows), np.float32), (rows, columns)), (size, COLUMNS))
        self.rows.data[:] = 1
        self.counts = np.bincount(self.rows.indices, minlength=COLUMNS)
        squares = (np.log((size + 2) / (self.counts + 1)) ** 2).astype(np.float32)
        norms = np.sqrt(self.rows @ squares) + 1e-6
        squares[self.counts > max(STOCK_PHRASE, size / 10)] = 0
        self._postings = self.rows.T.tocsr()
        self._postings.data = np.repeat(squares, self.counts) / norms[self._postings.indices]
        self._postings.eliminate_zeros()

    def nearest(self, other: "SpellingSearch", items: Array, count: int) -> tuple[Array, Array]:
        """Pairs of one of the other's `items` and one of ours."""
        size = self.rows.shape[0]
        step = max(1, CELLS_AT_ONCE // size)
        asked, found = [items[:0]], [items[:0]]
        for first in range(0, len(items), step):
            batch = items[first : first + step]
            scores, rows = (other.rows[batch] @ self._postings).toarray(), np.arange(len(batch))
            for _ in range(min(count, size)):  # For so few, this is faster than a partition.
                best = scores.argmax(axis=1)
                shares_something = scores[rows, best] > 0
                asked.append(batch[shares_something])
                found.append(best[shares_something])
                scores[rows, best] = 0
        return np.concatenate(asked), np.concatenate(found)

    def cosines(self, items: Array, other: "SpellingSearch", others: Array) -> Array:
        """Of each pair, with rarity measured over both sides."""
        total = self.rows.shape[0] + other.rows.shape[0]
        squares = np.log((total + 20) / (self.counts + other.counts + 1)) ** 2
        ours, theirs = self.rows[items], other.rows[others]
        norms = np.sqrt((ours @ squares) * (theirs @ squares))
        return np.asarray(ours.multiply(theirs) @ squares / (norms + 1e-9))


class VectorSearch:
    def __init__(self, vectors: Array, rows: list[int]) -> None:
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        chosen = whole(vectors[rows])
        self._index.add(chosen)
        self._centre = np.rint(chosen.mean(axis=0))

    def nearest(self, other: "VectorSearch", items: Array, count: int) -> tuple[Array, Array]:
        """Pairs of one of the other's `items` and one of ours, the nearest first."""
        count = min(count, self._index.ntotal)
        _, found = self._index.search(other._index.reconstruct_batch(items), count)
        return np.repeat(items, count), found.ravel()

    def likeness(self, items: Array, other: "VectorSearch", others: Array) -> Array:
        """Of each pair: 1 for one meaning, and 0 for as alike as these catalogues are anyway."""
        ours, theirs = self._index.reconstruct_batch(items), other._index.reconstruct_batch(others)
        usual = np.minimum((ours @ other._centre + theirs @ self._centre) / 2 / SCALE**2, 0.5)
        return np.asarray((np.einsum("ij,ij->i", ours, theirs) / SCALE**2 - usual) / (1 - usual))


def whole(vectors: Array) -> Array:
    """Sums of whole numbers are exact in any order, so one query ranks as it does among many."""
    scaled = vectors * np.float32(SCALE)
    return np.asarray(np.rint(scaled, out=scaled))
