"""Our own products, which the stores' products are compared with."""

from collections.abc import Iterable, Iterator, Mapping

from crawlsuite.extract.units import PIECE, is_cyrillic
from crawlsuite.loading.queries.currencies import keep_currency
from crawlsuite.loading.queries.removals import remove_benchmarks
from crawlsuite.loading.queries.shop_rows import keep_shop_rows
from crawlsuite.loading.queries.unfinished import marked_unfinished
from crawlsuite.loading.queries.uploads import Saved, Upload
from crawlsuite.loading.source import NO_FILE, Source
from crawlsuite.storage.database import lock, transaction
from crawlsuite.storage.models import Benchmark
from crawlsuite.storage.pairs import Pair

Values = Mapping[str, str | float]


# What stands in for a value that the hub forbids to be blank.
PLACEHOLDERS: Values = {"category": "-", "description": "-", "amount": 1.0}


def save_benchmarks(
    hub_id: int, rows: Iterable[Values], source: Source = NO_FILE, replace: bool = False
) -> Saved:
    """Add or update by SKU, leaving alone the columns that a row lacks."""
    rows = list(rows) if isinstance(rows, Iterator) else rows
    blank = {**PLACEHOLDERS, "price": 0.0, "units": PIECE.name(_is_in_cyrillic(rows))}
    upload = Upload(Benchmark, "hub_id", hub_id, blank)
    with lock(f"the benchmarks of hub {hub_id}", wait=True):
        targets = upload.plan(rows, replace)
        with transaction(), marked_unfinished(hub_id, None, source, replace):
            keep_currency("hub", hub_id, source.currency, source.corrects_currency)
            # A new row may get a deleted one's id, whose lost matches would read as rejections.
            Pair.delete().where(Pair.benchmark_id.not_in(Benchmark.select(Benchmark.id))).execute()
            for _ in upload.save(rows, targets):
                pass
            for gone in upload.left_out():
                remove_benchmarks([row["id"] for row in gone])
            keep_shop_rows(hub_id, source.shop_rows)
    return upload.saved


def _is_in_cyrillic(rows: Iterable[Values]) -> bool:
    """A Russian list has many Latin brand names, and an English one few Cyrillic words."""
    scripts = [is_cyrillic(*map(str, row.values())) for row in rows]
    return 4 * sum(scripts) >= len(scripts)
