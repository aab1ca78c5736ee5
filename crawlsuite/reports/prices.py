"""Each benchmark's price against the stores', in one unit and one currency."""

import math
import statistics
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from crawlsuite.extract.quantities import Quantity
from crawlsuite.extract.units import in_latin
from crawlsuite.matching.entries import SIZE_TOLERANCE, measure_of, pack_size, same_size
from crawlsuite.reports.money import Money, Rate, money_of
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.queries.history import Listing, Pairing
from crawlsuite.reports.queries.offers import Offered, Ours, Theirs, benchmarks_with_offers
from crawlsuite.shops.rows import ON_SALE
from crawlsuite.storage.models import HAND_MADE
from crawlsuite.storage.pairs import OTHER_SIZE

UNITS = {"g": ("100 g", 100), "ml": ("100 ml", 100), "pcs": ("piece", 1)}
PACK = "pack"
OUT_OF_DATE = "out-of-date price"
STALE = "stale price"
FAR_SIZE = "size too different"
OTHER_CAPACITY = "another capacity"
SIZE_FACTOR = 2  # A much larger pack is cheaper per unit anywhere, so it says little about ours.


@dataclass(slots=True)
class Offer:
    product_id: int
    store_id: int
    store: str
    name: str
    url: str | None
    score: float
    is_confirmed: bool
    is_other_size: bool
    price: float | None
    currency: str | None
    size: str | None
    unit_price: float | None  # Only in the comparison's own unit and currency.
    excluded: str | None  # Why it enters no figure.
    checked_at: str | None  # When a crawl or a file last confirmed it.
    regular_price: float | None
    converted_price: float | None  # In our currency, whether or not that needed a rate.
    rate: float | None  # What one unit of its currency is worth in ours, if they differ.
    rate_date: str | None  # The European Central Bank's day. None for a rate from APP_RATES.
    is_best: bool = False  # It stands for its store, and is excluded only if all the store's are.

    @property
    def rate_text(self) -> str | None:
        return Rate(self.rate, self.rate_date).text(self.currency) if self.rate else None


@dataclass(slots=True)
class Comparison:
    benchmark_id: int
    sku: str
    name: str
    price: float | None
    size: str | None
    unit: str
    currency: str | None
    unit_price: float | None
    offers: list[Offer]  # By store, each store's best first.
    cheapest: float | None  # Per unit, among the stores. Our own price is not one of them.
    median: float | None
    vs_cheapest: float | None  # A fraction, positive when we are dearer.
    vs_median: float | None
    rank: int | None  # 1 when no store is cheaper.
    is_matched: bool  # False until a match has seen it, and the stores, as they were last loaded.
    cost: float | None
    units_per_pack: float

    @property
    def match_status(self) -> str:
        if self.offers:
            return "matched"
        return "no match" if self.is_matched else "not matched yet"

    @property
    def rivals(self) -> list[Offer]:
        """The offers that the figures are made from."""
        return _rivals(self.offers)

    def versus(self, offer: Offer) -> float | None:
        """Our gap: a fraction, positive when we are dearer."""
        return None if offer.excluded else difference(self.unit_price, offer.unit_price)


def compare(
    hub_id: int,
    benchmark_ids: Collection[int] | None = None,
    policy: Policy | None = None,
    *,
    currency: str | None = None,
) -> Iterator[Comparison]:
    """One for each benchmark. `currency` is ours, and overrides the policy's."""
    policy = policy or Policy()
    if currency:
        policy = replace(policy, currency=currency.strip().upper())
    money, fresh_since = money_of(hub_id, policy), policy.fresh_since()
    for offered in benchmarks_with_offers(hub_id, benchmark_ids):
        yield _compare(offered, money, fresh_since)


def gap(pairing: Pairing, theirs: Listing, money: Money, fresh_since: str) -> float | None:
    """By what fraction we are dearer per unit, where the two prices can be compared."""
    ours = pairing.ours
    our_size = pack_size(ours.name, ours.amount, ours.units, also_called=[theirs.name])
    size, _, unlike = _fit(ours, theirs, pairing.size_known, pairing.kind, [theirs.name])
    if unlike or _far_size(size, our_size) or _stale(pairing.checked_at, fresh_since):
        return None
    price = money.convert(known_price(theirs.price), theirs.currency)
    return difference(_per_unit(known_price(ours.price), our_size), _per_unit(price, size))


def like_for_like(old: Listing, new: Listing) -> float | None:
    """By what fraction a price has risen, unless its pack or currency changed too."""
    before, after = (measure_of(each.name, each.amount, each.units) for each in (old, new))
    if before or after:
        is_like = same_size(before, after)
    else:
        is_like = (old.amount, in_latin(old.units)) == (new.amount, in_latin(new.units))
    if is_like and old.currency == new.currency:
        return difference(known_price(new.price), known_price(old.price))
    return None


def difference(price: float | None, other: float | None) -> float | None:
    """By what fraction `price` is above `other`."""
    return round(price / other - 1, 9) + 0.0 if price and other else None  # Never -0.0.


def as_percent(fraction: float | None) -> float | None:
    return None if fraction is None else round(100 * fraction, 1) + 0.0  # Never -0.0.


def known_price(price: float | None) -> float | None:
    return float(price) if price and price > 0 else None


def size_label(size: Quantity | None) -> str | None:
    return f"{size.amount:.10g} {size.units}" if size else None


def _compare(offered: Offered, money: Money, fresh_since: str) -> Comparison:
    ours = offered.ours
    names, price = {row.name for row in offered.theirs}, known_price(ours.price)
    size = pack_size(ours.name, ours.amount, ours.units, also_called=names)
    offers = _offers(offered, size, names, money, fresh_since)
    rivals = [offer.unit_price for offer in _rivals(offers) if offer.unit_price]
    unit_price = _per_unit(price, size)
    cheapest, median = (min(rivals), statistics.median(rivals)) if rivals else (None, None)
    cheaper = sum((difference(unit_price, rival) or 0) > 0 for rival in rivals)
    return Comparison(
        benchmark_id=ours.id,
        sku=ours.sku,
        name=ours.name,
        price=price,
        size=size_label(size),
        unit=UNITS[size.base_units][0] if size else PACK,
        currency=money.currency,
        unit_price=unit_price,
        offers=offers,
        cheapest=cheapest,
        median=median,
        vs_cheapest=difference(unit_price, cheapest),
        vs_median=difference(unit_price, median),
        rank=cheaper + 1 if unit_price and rivals else None,
        is_matched=offered.is_matched,
        cost=known_price(offered.cost),
        units_per_pack=size.base_amount / UNITS[size.base_units][1] if size else 1,
    )


def _rivals(offers: list[Offer]) -> list[Offer]:
    return [offer for offer in offers if offer.is_best and not offer.excluded]


def _offers(
    offered: Offered, our_size: Quantity | None, names: set[str], money: Money, fresh_since: str
) -> list[Offer]:
    ranked = []
    for row in offered.theirs:
        size, is_other_size, unlike = _fit(offered.ours, row, row.size_known, row.kind, names)
        price, unlike = known_price(row.price), money.obstacle(row.currency) or unlike
        doubt = _stale(row.checked_at, fresh_since) or _far_size(size, our_size)
        converted, rate = money.convert(price, row.currency), money.rate(row.currency)
        offer = Offer(
            product_id=row.product_id,
            store_id=row.store_id,
            store=row.store,
            name=row.name,
            url=row.url,
            score=row.score,
            is_confirmed=row.score == HAND_MADE,
            is_other_size=is_other_size,
            price=price,
            currency=row.currency,
            size=size_label(size),
            unit_price=None if unlike else _per_unit(converted, size),
            excluded=_not_on_sale(row) or unlike or doubt,
            checked_at=row.checked_at and str(row.checked_at),
            regular_price=known_price(row.regular_price),
            converted_price=converted,
            rate=rate.worth if rate else None,
            rate_date=rate.date if rate else None,
        )
        distance = _size_gap(size, our_size) if is_other_size else 0
        fit = offer.excluded == OUT_OF_DATE, bool(offer.excluded), distance
        trust = not offer.is_confirmed, row.status is None, -row.score
        ranked.append(
            ((row.store, row.store_id, fit, trust, converted or row.price, row.product_id), offer)
        )
    offers = [offer for _, offer in sorted(ranked, key=lambda pair: pair[0])]
    for i, offer in enumerate(offers):
        offer.is_best = i == 0 or offers[i - 1].store_id != offer.store_id
    return offers


def _fit(
    ours: Ours, theirs: Theirs | Listing, size_known: bool | None, kind: str, names: Collection[str]
) -> tuple[Quantity | None, bool, str | None]:
    """Their pack's size, whether it is another than ours, and why no price carries over.

    `names` are the stores' names for the product. One of them may show that it is a kettle.
    """
    our_row, row = (ours.name, ours.amount, ours.units), (theirs.name, theirs.amount, theirs.units)
    our_measure, measure = measure_of(*our_row), measure_of(*row, size_known)
    our_size = pack_size(*our_row, also_called=names)
    size = pack_size(*row, size_known, also_called=[ours.name, *names])
    is_same = same_size(measure, our_measure)
    if is_same is False and size != measure:
        return size, True, OTHER_CAPACITY
    if is_same is None:
        is_same = same_size(size, our_size)
    is_other = kind == OTHER_SIZE if is_same is None else not is_same
    return size, is_other, _unlike_size(size, our_size, is_other)


def _not_on_sale(row: Theirs) -> str | None:
    if row.status not in (None, *ON_SALE):
        return OUT_OF_DATE
    if not known_price(row.price):
        return "no price"
    return "out of stock" if row.availability == "OutOfStock" else None


def _stale(checked_at: object, fresh_since: str) -> str | None:
    return STALE if checked_at and str(checked_at) < fresh_since else None


def _far_size(theirs: Quantity | None, ours: Quantity | None) -> str | None:
    limit = math.log(SIZE_FACTOR * (1 + SIZE_TOLERANCE))
    return FAR_SIZE if limit < _size_gap(theirs, ours) < math.inf else None


def _unlike_size(theirs: Quantity | None, ours: Quantity | None, is_other: bool) -> str | None:
    if theirs and ours:
        return None if theirs.base_units == ours.base_units else "unlike units"
    # Goods that nobody gives a size, such as a teapot, are compared by the pack.
    return "size unknown" if theirs or ours or is_other else None


def _size_gap(theirs: Quantity | None, ours: Quantity | None) -> float:
    if theirs and ours and theirs.base_units == ours.base_units:
        return round(abs(math.log(theirs.base_amount / ours.base_amount)), 9)
    return math.inf


def _per_unit(price: float | None, size: Quantity | None) -> float | None:
    return price * UNITS[size.base_units][1] / size.base_amount if price and size else price
