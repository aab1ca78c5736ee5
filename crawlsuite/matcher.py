"""The matching stage: embed what is new or changed, then refresh a hub's matches."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from peewee import chunked
from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.text import plain_name
from crawlsuite.storage.benchmarks import processing
from crawlsuite.storage.database import lock
from crawlsuite.storage.embeddings import (
    Embedded,
    Owner,
    benchmarks_of,
    products_on_sale,
    save_vectors,
)
from crawlsuite.storage.matches import Found, replace_matches, store_ids
from crawlsuite.storage.models import Benchmark, ProductRow

if TYPE_CHECKING:
    from crawlsuite.matching.embedder import Embedder

SAVE_EVERY = 2000  # Vectors. An interrupted run keeps what it has saved.

# These announce every import and every request for a model file.
for library in ("faiss", "httpx2"):
    logging.getLogger(library).setLevel(logging.WARNING)


@dataclass
class MatchSummary:
    hub_id: int
    benchmarks: int = 0
    products: int = 0
    embedded: int = 0
    matches: int = 0

    def __str__(self) -> str:
        if not self.benchmarks:
            return f"Hub {self.hub_id} has no benchmarks to match."
        return (
            f"Hub {self.hub_id}: benchmarks {self.benchmarks}, products {self.products}, "
            f"newly embedded {self.embedded}, matches {self.matches}."
        )


def match_hub(
    settings: BaseSettings, hub_id: int, benchmark_ids: Collection[int] | None = None
) -> MatchSummary:
    """Match these benchmarks of the hub, or all. It blocks, and waits for any other match of it."""
    top_k, threshold = _limits(settings)
    with lock(f"matches of hub {hub_id}", wait=True):
        wanted = None if benchmark_ids is None else set(benchmark_ids)
        benchmarks = [row for row in benchmarks_of(hub_id) if wanted is None or row.id in wanted]
        summary = MatchSummary(hub_id, len(benchmarks))
        if not benchmarks:
            return summary

        from crawlsuite.matching.embedder import Embedder
        from crawlsuite.matching.index import best_matches

        names = {row.id: row.name for row in benchmarks}
        with processing(hub_id, names):
            embedder = Embedder(settings["APP_EMBEDDING_MODEL"])
            ours = _describe(embedder, Benchmark, benchmarks, summary)
            found: list[Found] = []
            for store_id in store_ids(hub_id):
                products = products_on_sale(store_id)
                summary.products += len(products)
                theirs = _describe(embedder, ProductRow, products, summary)
                found += (
                    Found(benchmarks[b].id, products[p].id, products[p].name, score)
                    for b, p, score in best_matches(ours, theirs, top_k, threshold)
                )
            summary.matches = replace_matches(names, found)
    return summary


def _describe(
    embedder: "Embedder", owner: Owner, rows: list[Embedded], summary: MatchSummary
) -> list[tuple[str, bytes]]:
    """Each row's text and vector, embedding and saving those that are not up to date."""
    texts = [plain_name(row.name) for row in rows]
    vectors: dict[str, bytes] = {}
    stale = []
    for row, text in zip(rows, texts, strict=True):
        if row.vector and row.digest and row.digest == embedder.digest(text, row.vector):
            vectors[text] = row.vector
        else:
            stale.append((row, text))
    for batch in chunked(stale, SAVE_EVERY):
        if missing := [text for _, text in batch if text not in vectors]:
            vectors |= embedder.embed(missing)
        save_vectors(
            owner,
            (
                row._replace(vector=vectors[text], digest=embedder.digest(text, vectors[text]))
                for row, text in batch
            ),
        )
    summary.embedded += len(stale)
    return [(text, vectors[text]) for text in texts]


def _limits(settings: BaseSettings) -> tuple[int, float]:
    rule = "MATCH_TOP_K must be a whole number from 1, and MATCH_THRESHOLD a number from 0 to 1."
    try:
        top_k, threshold = settings.getint("MATCH_TOP_K"), settings.getfloat("MATCH_THRESHOLD")
    except (TypeError, ValueError):
        raise CrawlsuiteError(rule) from None
    if top_k < 1 or not 0 <= threshold <= 1:
        raise CrawlsuiteError(rule)
    return top_k, threshold
