"""Finds a store's best products for each benchmark."""

from collections.abc import Iterator, Sequence

import faiss
import numpy as np
from numpy.typing import NDArray

from crawlsuite.matching.score import Scorer

CANDIDATES = 50  # The scorer reorders neighbours, so it sees more than are kept.

Described = tuple[str, bytes]  # A text and its vector.


def best_matches(
    benchmarks: Sequence[Described], products: Sequence[Described], top_k: int, threshold: float
) -> Iterator[tuple[int, int, float]]:
    """Yield (benchmark's position, product's position, score)."""
    if not benchmarks or not products:
        return
    # Variants share a name. Indexed once, they cannot crowd out other candidates.
    positions: dict[str, list[int]] = {}
    for position, (text, _) in enumerate(products):
        positions.setdefault(text, []).append(position)
    texts = list(positions)
    vectors = _matrix([products[positions[text][0]] for text in texts])
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    cosines, nearest = index.search(_matrix(benchmarks), min(max(CANDIDATES, top_k), len(texts)))

    scorer = Scorer(texts)
    for benchmark, (text, _) in enumerate(benchmarks):
        neighbours = [texts[i] for i in nearest[benchmark]]
        scores = scorer.scores(text, zip(neighbours, cosines[benchmark].tolist(), strict=True))
        ranked = sorted(
            (-score, product)
            for neighbour, score in zip(neighbours, scores, strict=True)
            if score >= threshold
            for product in positions[neighbour]
        )
        for negated, product in ranked[:top_k]:
            yield benchmark, product, -negated


def _matrix(rows: Sequence[Described]) -> NDArray[np.float32]:
    joined = b"".join(vector for _, vector in rows)
    return np.frombuffer(joined, np.float32).reshape(len(rows), -1)
