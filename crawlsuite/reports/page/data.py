"""Gathers what the page draws. The one file holds it all, and `serve` hands it out in parts."""

from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any

from scrapy.settings import BaseSettings

from crawlsuite.matching.entries import pack_size
from crawlsuite.reports.money import money_of
from crawlsuite.reports.news import News, news_since
from crawlsuite.reports.page.histories import price_histories
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.prices import Comparison, Offer, compare, difference, size_label
from crawlsuite.reports.queries import overview
from crawlsuite.reports.queries.history import Listing
from crawlsuite.reports.queries.overview import Values
from crawlsuite.reports.suggestions import suggest
from crawlsuite.reports.warnings import warnings_of
from crawlsuite.storage.database import one_moment
from crawlsuite.storage.timestamps import timestamp

PERIODS = 1, 7, 30  # The days that Today can look back in the one file.
MOST_NEWS = 500

BENCHMARK_FIELDS = (
    *("benchmark_id", "sku", "name", "price", "size", "unit", "currency", "unit_price"),
    *("cheapest", "median", "vs_cheapest", "vs_median", "is_matched"),
)
OFFER_FIELDS = (
    *("product_id", "store", "name", "url", "score", "is_confirmed", "is_other_size"),
    *("price", "regular_price", "currency", "size", "unit_price", "is_best", "excluded"),
    *("converted_price", "rate", "rate_date", "checked_at"),
)
NEWS_FIELDS = "store", "url", "presence", "move", "gap", "undercuts"


class Figures:
    def __init__(self, hub_id: int, settings: BaseSettings) -> None:
        self.hub_id = hub_id
        self._policy = Policy.from_settings(settings)

    def everything(self) -> Values:
        with self.snapshot():
            comparisons = self.compare()
            return self.heading() | {
                "benchmarks": self.rows(comparisons),
                "near_misses": self.near_misses(),
                "details": self.details(comparisons),
                "news": {days: self.news(days_ago(days)) for days in PERIODS},
            }

    def snapshot(self) -> AbstractContextManager[object]:
        """In it, all figures are of one moment, even while a crawl writes."""
        money_of(self.hub_id, self._policy)  # It may record our currency, and a snapshot cannot.
        return one_moment()

    def heading(self) -> Values:
        return {
            "hub": self.hub_id,
            "written_at": timestamp(),
            "stored": overview.count_stored(self.hub_id),
            "warnings": warnings_of(self.hub_id, self._policy),
        }

    def compare(self, benchmark_ids: Collection[int] | None = None) -> list[Comparison]:
        return list(compare(self.hub_id, benchmark_ids, self._policy))

    def rows(
        self, comparisons: list[Comparison], benchmark_ids: Collection[int] | None = None
    ) -> list[Values]:
        """What the lists need of each of our products. `benchmark_ids` is as for `compare`."""
        skus = overview.product_skus(_product_ids(comparisons))
        doubts = overview.count_near_misses(self.hub_id, benchmark_ids)
        return [self._row(each, skus, doubts.get(each.benchmark_id)) for each in comparisons]

    def details(self, comparisons: list[Comparison]) -> Values:
        """What an opened row shows."""
        return {
            "offers": {c.benchmark_id: [_offer(o, c) for o in c.offers] for c in comparisons},
            "histories": price_histories(_product_ids(comparisons)),
        }

    def near_misses(
        self, benchmark_ids: Collection[int] | None = None, limit: int | None = None
    ) -> list[Values]:
        return list(map(_near_miss, overview.near_misses(self.hub_id, benchmark_ids, limit)))

    def news(self, since: str) -> Values:
        """A store's first crawl is one piece of news, however many offers it brings."""
        news = news_since(self.hub_id, since, 0, self._policy)
        changes = [each for each in news if not each.is_first_crawl]
        shown = changes[:MOST_NEWS]
        urls = {each.url for each in shown}
        ids = {id_: overview.products_at(id_, urls) for id_ in {each.store_id for each in shown}}
        return {
            "total": len(changes),
            "changes": [_change(each, ids[each.store_id].get(each.url)) for each in shown],
            "new_stores": sorted({each.store for each in news if each.is_first_crawl}),
        }

    def _row(self, comparison: Comparison, skus: dict[int, str], doubts: int | None) -> Values:
        offers, suggestion = comparison.offers, suggest(comparison, self._policy)
        words = (
            word for o in offers for word in f"{o.store} {o.name} {skus[o.product_id]}".split()
        )
        row = _pick(comparison, BENCHMARK_FIELDS) | {
            "stores": len({offer.store_id for offer in offers}),
            "words": " ".join(dict.fromkeys(words)),
            "doubts": doubts,
        }
        if suggestion.price:
            row |= {
                "suggested": suggestion.price,
                "change": difference(suggestion.price, comparison.price),
                "margin": suggestion.margin_percent,
                "reason": suggestion.reason,
            }
        return _lean(row)


def days_ago(days: int) -> str:
    return timestamp(ago=timedelta(days=days))


def _product_ids(comparisons: Iterable[Comparison]) -> set[int]:
    return {offer.product_id for comparison in comparisons for offer in comparison.offers}


def _offer(offer: Offer, ours: Comparison) -> Values:
    return _lean(_pick(offer, OFFER_FIELDS) | {"gap": ours.versus(offer)})


def _near_miss(miss: Values) -> Values:
    ours = pack_size(miss["ours"], miss.pop("our_amount"), miss.pop("our_units"))
    theirs = pack_size(miss["theirs"], *map(miss.pop, ("amount", "units", "size_known")))
    return _lean(miss | {"our_size": size_label(ours), "size": size_label(theirs)})


def _change(news: News, product_id: int | None) -> Values:
    ours = {"benchmark_id": news.ours.id, "name": news.ours.name, "sku": news.ours.sku}
    listings = {"old": news.old and _listing(news.old), "now": _listing(news.now)}
    return _lean(_pick(news, NEWS_FIELDS) | ours | listings | {"product_id": product_id})


def _listing(listing: Listing) -> Values:
    size = size_label(pack_size(listing.name, listing.amount, listing.units))
    return _lean({"price": listing.price, "currency": listing.currency, "size": size})


def _pick(source: Any, names: tuple[str, ...]) -> Values:
    return {name: getattr(source, name) for name in names}


def _lean(values: Values) -> Values:
    """What is unknown or false is left out, and so is a float's noise, to keep the page small."""
    return {
        name: float(f"{value:.10g}") if isinstance(value, float) else value
        for name, value in values.items()
        if value is not None and value is not False
    }
