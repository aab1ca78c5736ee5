"""How likely two names are to mean one product."""

import math
from collections import Counter
from collections.abc import Iterable

from crawlsuite.matching.text import trigrams

# A model finds any two teas alike, above all in a language that it does not know.
SPELLING_SHARE = 0.6
HIGHEST_SCORE = 0.9999  # 1.0 is the mark of a match made by hand.


class Scorer:
    """Blends the vectors' cosine with shared spelling, where a store's stock words count little."""

    def __init__(self, catalogue: Iterable[str]) -> None:
        self._trigrams = {text: trigrams(text) for text in catalogue}
        self._size = len(self._trigrams)
        counts = Counter(gram for grams in self._trigrams.values() for gram in grams)
        self._weights = {gram: self._rarity(count) for gram, count in counts.items()}
        self._rarest = self._rarity(1)

    def scores(self, text: str, neighbours: Iterable[tuple[str, float]]) -> list[float]:
        """Score `text` against texts of the catalogue, each given with its cosine."""
        ours = trigrams(text)
        our_weight = self._weigh(ours)
        scores = []
        for other, cosine in neighbours:
            theirs = self._trigrams[other]
            shared = self._weigh(ours & theirs)
            spelling = shared and shared / math.sqrt(our_weight * self._weigh(theirs))
            blend = SPELLING_SHARE * spelling + (1 - SPELLING_SHARE) * cosine
            scores.append(round(min(max(blend, 0.0), HIGHEST_SCORE), 4))
        return scores

    def _rarity(self, count: int) -> float:
        return math.log((self._size + 1) / count) ** 3

    def _weigh(self, grams: Iterable[str]) -> float:
        return sum(self._weights.get(gram, self._rarest) for gram in grams)
