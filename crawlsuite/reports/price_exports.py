"""The `prices`, `suggestions` and `changes` exports."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.units import is_cyrillic, spelt
from crawlsuite.loading.queries.shop_rows import shop_rows_since
from crawlsuite.loading.queries.unfinished import in_hub, of_stores, unfinished_loads
from crawlsuite.matching.entries import pack_size
from crawlsuite.reports.money import money_of, rounded
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.price_sheet import add_price_sheet
from crawlsuite.reports.prices import (
    Comparison,
    Offer,
    as_percent,
    compare,
    difference,
    gap,
    known_price,
    like_for_like,
    size_label,
)
from crawlsuite.reports.queries.catalogue import shop_items, store_names
from crawlsuite.reports.queries.exports import Export, Row, chosen_stores, other_hubs
from crawlsuite.reports.queries.history import Change, Listing, pairings, price_changes
from crawlsuite.reports.shop_files import EXPORT_LASTS, FORMATS
from crawlsuite.reports.suggestions import Suggestion, suggest
from crawlsuite.reports.warnings import warnings_of
from crawlsuite.storage.models import DEFAULT_HUB
from crawlsuite.storage.timestamps import timestamp

OURS = (
    *("benchmark_id", "sku", "name", "our_price", "our_currency", "our_size", "unit"),
    *("our_unit_price", "cheapest", "median", "vs_cheapest_percent", "vs_median_percent", "rank"),
)
THEIRS = (
    *("store_id", "store", "product_id", "product", "url", "score", "is_confirmed"),
    *("is_other_size", "price", "currency", "size", "unit_price", "vs_store_percent", "excluded"),
    *("checked_at", "regular_price", "converted_price", "rate", "rate_date"),
)
CHANGES = (
    *("seen_at", "store", "change", "sku", "name", "url", "old_price", "old_currency", "old_size"),
    *("new_price", "new_currency", "new_size", "change_percent"),
)
SUGGESTIONS = (
    *("sku", "name", "our_price", "suggested_price", "margin_percent", "reason"),
    *("currency", "change_percent"),
)
MATCHED = ("our_sku", "our_price", "gap_percent", "rate", "rate_date")


def prices(hub: int = DEFAULT_HUB, policy: Policy | None = None) -> Export:
    """A row for each benchmark and store. A benchmark that no store sells has one too."""

    def rows() -> Iterator[Row]:
        for ours in compare(hub, policy=policy):
            best = [_theirs(ours, offer) for offer in ours.offers if offer.is_best]
            for theirs in best or [[None] * len(THEIRS)]:
                yield *_ours(ours), *theirs, ours.match_status

    def add_sheet(book: Any) -> None:
        add_price_sheet(book, store_names(hub), compare(hub, policy=policy))

    return Export((*OURS, *THEIRS, "match_status"), rows(), _notes(hub, policy), add_sheet)


def suggestions(
    hub: int = DEFAULT_HUB, format: str | None = None, policy: Policy | None = None
) -> Export:
    """A row for each benchmark or, in a shop platform's `format`, for each new price."""
    policy = policy or Policy()
    notes = _notes(hub, policy)
    found = ((ours, suggest(ours, policy)) for ours in compare(hub, policy=policy))
    if format:
        export = _shop_file(hub, format, found)
        return export._replace(notes=[*notes, *export.notes])

    def rows() -> Iterator[Row]:
        for ours, suggestion in found:
            change = as_percent(difference(suggestion.price, ours.price))
            yield ours.sku, ours.name, ours.price, *suggestion, ours.currency, change

    return Export(SUGGESTIONS, rows(), notes)


def changes(
    since: str | None = None,
    store: str | None = None,
    hub: int | None = None,
    matched: bool = False,
    policy: Policy | None = None,
) -> Export:
    """With `matched`, a row for each change and each of our products that it bears on."""
    stores = chosen_stores(store, hub)
    found = price_changes(since, stores, matched=matched)
    if not matched:
        return Export(CHANGES, map(_change, found), unfinished_loads(of_stores(stores)))
    policy = policy or Policy()
    paired, fresh_since = pairings(stores), policy.fresh_since()
    hubs = {each.hub_id for pairs in paired.values() for each in pairs}
    moneys = {hub_id: money_of(hub_id, policy) for hub_id in hubs}

    def rows() -> Iterator[Row]:
        for change in found:
            theirs = change.new or change.old
            for each in paired.get(change.place, ()):
                money = moneys[each.hub_id]
                versus = gap(each, theirs, money, fresh_since) if theirs else None
                rate = theirs and money.rate(theirs.currency)
                ours = each.ours.sku, known_price(each.ours.price)
                yield *_change(change), *ours, as_percent(versus), *(rate or (None, None))

    notes = [note for hub_id in sorted(hubs) for note in warnings_of(hub_id, policy)]
    return Export((*CHANGES, *MATCHED), rows(), notes)


def _shop_file(hub: int, format: str, found: Iterable[tuple[Comparison, Suggestion]]) -> Export:
    if unfinished := unfinished_loads(in_hub(hub)):
        raise CrawlsuiteError(" ".join(["No file was written.", *unfinished]))
    new, rates = {}, set()
    for ours, (price, *_) in found:
        if price and price != ours.price:
            new[ours.benchmark_id] = price
            rates |= {offer.rate_text for offer in ours.rivals if offer.rate_text}
    export = FORMATS[format](shop_items(hub), new, shop_rows_since(hub, timestamp(EXPORT_LASTS)))
    conversions = [f"Converted at {rate}." for rate in sorted(rates)]  # The file cannot say so.
    return export._replace(notes=[*conversions, *export.notes])


def _notes(hub: int, policy: Policy | None) -> list[str]:
    return [*other_hubs(hub), *warnings_of(hub, policy)]


def _change(change: Change) -> Row:
    seen_at, shop, event, sku, url, _, old, new = change
    if old and new and old[2:] == new[2:] and old.name == new.name:  # Nearly all: only the price.
        name, price, currency, amount, units = new
        size, (was, now, percent) = _size(name, amount, units), _move(old.price, price)
        return (
            seen_at,
            shop,
            event,
            sku,
            name,
            url,
            was,
            currency,
            size,
            now,
            currency,
            size,
            percent,
        )
    percent = None
    if old and new:
        percent = as_percent(like_for_like(old, new))
        if old.units:  # Older history may be in the other script.
            old = old._replace(units=spelt(old.units, cyrillic=is_cyrillic(new.units, new.name)))
    title = new.name if new else old and old.name
    return seen_at, shop, event, sku, title, url, *_listing(old), *_listing(new), percent


@lru_cache(2**17)
def _move(old: float, new: float) -> tuple[float | None, float | None, float | None]:
    was, now = known_price(old), known_price(new)
    return was, now, as_percent(difference(now, was))


def _ours(ours: Comparison) -> Row:
    return (
        *(ours.benchmark_id, ours.sku, ours.name, ours.price, ours.currency, ours.size, ours.unit),
        *map(_rounded, (ours.unit_price, ours.cheapest, ours.median)),
        *(as_percent(ours.vs_cheapest), as_percent(ours.vs_median), ours.rank),
    )


def _theirs(ours: Comparison, offer: Offer) -> Row:
    return (
        *(offer.store_id, offer.store, offer.product_id, offer.name, offer.url),
        *(_rounded(offer.score), offer.is_confirmed, offer.is_other_size),
        *(offer.price, offer.currency, offer.size, _rounded(offer.unit_price)),
        *(as_percent(ours.versus(offer)), offer.excluded, offer.checked_at, offer.regular_price),
        *(_rounded(offer.converted_price), offer.rate, offer.rate_date),
    )


def _listing(listing: Listing | None) -> Row:
    if listing is None:
        return None, None, None
    name, price, currency, amount, units = listing
    return known_price(price), currency, _size(name, amount, units)


@lru_cache(2**17)
def _size(name: str, amount: float | None, units: str | None) -> str | None:
    return size_label(pack_size(name, amount, units))


def _rounded(value: float | None) -> float | None:
    return None if value is None else rounded(value)
