"""Keeps each store's scores up to date, at the cost of what has changed."""

import hashlib
from collections.abc import Callable
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING

from crawlsuite.matching.choices import Score
from crawlsuite.matching.queries.embeddings import Owner, Row
from crawlsuite.matching.queries.scores import Basis, basis_of, save_scores, scored_pairs
from crawlsuite.matching.snapshots import Snapshot
from crawlsuite.matching.vectors import Vectors
from crawlsuite.storage.models import Benchmark, ProductRow

if TYPE_CHECKING:
    from crawlsuite.matching.index import Index

# Changes shift how rare each word is. Once this share of the rows has changed, all are scored.
_MOST_DRIFT = 0.1


class Side:
    """A hub's benchmarks, or a store's products."""

    def __init__(self, owner: Owner, rows: list[Row], vectors: Vectors) -> None:
        self.owner, self.rows, self._vectors = owner, rows, vectors
        self.snapshot = Snapshot.of(rows)

    @cached_property
    def index(self) -> "Index":
        from crawlsuite.matching.entries import make_entry
        from crawlsuite.matching.index import Index

        entries = [make_entry(*row[1:]) for row in self.rows]
        return Index(entries, self._vectors.of(self.owner, [row[0] for row in self.rows], entries))

    def positions(self, ids: set[int]) -> list[int]:
        return [n for n, row in enumerate(self.rows) if row[0] in ids]


class Scorer:
    """It keeps its model and indexes between calls, for as long as their rows stay the same."""

    def __init__(self, vectors: Vectors, floor: float) -> None:
        self._vectors, self._floor = vectors, floor
        self._sides: dict[tuple[Owner, int], Side] = {}

    def benchmarks(self, hub_id: int, rows: list[Row]) -> Side:
        return self._side(Benchmark, hub_id, rows)

    def update(
        self, ours: Side, store_id: int, products: list[Row], on_work: Callable[[], None]
    ) -> None:
        theirs, old = self._side(ProductRow, store_id, products), basis_of(store_id)
        if old and old.recipe == self._recipe():
            changed = ours.snapshot.changed_since(old.benchmarks)
            changed_products = theirs.snapshot.changed_since(old.products)
            if not (changed or changed_products):
                return
            on_work()
            drift = old.drift + len(changed) + len(changed_products)
            if products and drift <= _MOST_DRIFT * (len(ours.rows) + len(products)):
                affected, scores = self._rescore(ours, theirs, store_id, changed, changed_products)
                benchmarks = ours.snapshot.after(old.benchmarks, changed)
                marks = theirs.snapshot.after(old.products, changed_products)
                # If the model has just failed to load, the recipe says so, and this is done again.
                basis = Basis(self._recipe(), drift, benchmarks, marks)
                save_scores(store_id, basis, affected, scores)
                return
        on_work()
        scores = self._score(ours, theirs, store_id, set(ours.snapshot))
        basis = Basis(self._recipe(), 0, ours.snapshot, theirs.snapshot)
        save_scores(store_id, basis, None, scores)

    def _rescore(
        self, ours: Side, theirs: Side, store_id: int, changed: set[int], products: set[int]
    ) -> tuple[set[int], list[tuple[Score, str, str]]]:
        """The changed benchmarks, then all that compete for a product which they or it touch."""
        from crawlsuite.matching.score import near

        scores, stored = self._score(ours, theirs, store_id, changed), scored_pairs(store_id)
        touched = products | {product for benchmark, product in stored if benchmark in changed}
        touched |= {score.product_id for score, *_ in scores}
        rivals = {benchmark for benchmark, product in stored if product in touched}
        nearby = near(ours.index, theirs.index, theirs.positions(touched), self._vectors.of_words)
        rivals |= {ours.rows[n][0] for n in nearby}
        return changed | rivals, scores + self._score(ours, theirs, store_id, rivals - changed)

    def _score(
        self, ours: Side, theirs: Side, store_id: int, ids: set[int]
    ) -> list[tuple[Score, str, str]]:
        if not (theirs.rows and (wanted := ours.positions(ids))):
            return []
        from crawlsuite.matching.score import find_matches

        scores = []
        found = find_matches(ours.index, theirs.index, wanted, self._floor, self._vectors.of_words)
        for one in found:
            our_id, our_name = ours.rows[one.benchmark][:2]
            their_id, their_name = theirs.rows[one.product][:2]
            score = Score(store_id, our_id, their_id, one.score, one.same_size is False, one.reason)
            scores.append((score, our_name, their_name))
        return scores

    def _side(self, owner: Owner, group_id: int, rows: list[Row]) -> Side:
        side = self._sides.get((owner, group_id))
        if side is None or side.rows != rows:
            side = self._sides[owner, group_id] = Side(owner, rows, self._vectors)
        return side

    def _recipe(self) -> str:
        return f"{_own_digest()} {self._floor} {self._vectors.recipe()}"


@cache
def _own_digest() -> str:
    """Of the code and trees that score, so that a new release scores everything again."""
    packages = __package__, "crawlsuite.extract"  # The second reads pack sizes and barcodes.
    own = sorted((file for name in packages for file in files(name).iterdir()), key=str)
    return hashlib.sha256(b"".join(file.read_bytes() for file in own if file.is_file())).hexdigest()
