"""Price histories as the page draws them: a stretch for each pack that a product has had."""

from collections.abc import Collection
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from crawlsuite.matching.entries import pack_size
from crawlsuite.reports.prices import size_label
from crawlsuite.reports.queries.overview import Values, price_points

Point = tuple[int, float]  # Minutes since 1970, and the pack's price.

MOST_POINTS = 200_000  # About 3.5 MB, shared among the products.
FEWEST_POINTS = 8


def price_histories(product_ids: Collection[int]) -> dict[int, list[Values]]:
    room = max(FEWEST_POINTS, MOST_POINTS // max(1, len(product_ids)))
    histories = {}
    for product_id, rows in groupby(price_points(product_ids), itemgetter(0)):
        packs = [
            (pack, [(_minutes(row[1]), row[2]) for row in its])
            for pack, its in groupby(rows, lambda row: _pack(*row[3:]))
        ]
        total = sum(len(points) for _, points in packs)
        histories[product_id] = [
            _stretch(pack, points, room * len(points) // total) for pack, points in packs
        ]
    return histories


def thinned(points: list[Point], room: int) -> list[Point]:
    """The latest in full. Of the earlier ones, the first, the extremes and an even sample."""
    if len(points) <= max(room, FEWEST_POINTS):
        return points
    half = max(1, room // 2)
    earlier = points[:-half]
    extremes = (pick(range(len(earlier)), key=lambda n: earlier[n][1]) for pick in (min, max))
    kept = {*range(0, len(earlier), -(-len(earlier) // half)), *extremes}
    return [earlier[n] for n in sorted(kept)] + points[-half:]


def _stretch(pack: Values, points: list[Point], room: int) -> Values:
    kept = thinned(points, room)
    return pack | {"points": kept, "left_out": len(points) - len(kept)}


@lru_cache(1024)
def _pack(name: str, amount: float | None, units: str | None, currency: str | None) -> Values:
    size = pack_size(name, amount, units)
    measure = {"amount": size.base_amount, "units": size.base_units} if size else {}
    return {"size": size_label(size), "currency": currency} | measure


def _minutes(time: str) -> int:
    return int(datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp() // 60)
