"""The price that the stores' offers suggest for a product of ours, and why."""

from math import ceil, floor, log10
from typing import NamedTuple

from crawlsuite.extract.currencies import DECIMALS
from crawlsuite.reports.money import price_text
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.prices import Comparison, Offer


class Suggestion(NamedTuple):
    price: float | None  # For our pack, in our currency. None with no comparable offer.
    margin_percent: float | None  # At that price. None while the cost is unknown.
    reason: str


def suggest(comparison: Comparison, policy: Policy) -> Suggestion:
    per_unit = comparison.cheapest if policy.target == "cheapest" else comparison.median
    if per_unit is None:
        return Suggestion(None, None, _why_none(comparison))
    market = per_unit * comparison.units_per_pack
    target = market * (1 + policy.offset_percent / 100)
    places = _places(target, comparison.currency)
    price, reason = round(target, places), _basis(comparison, market, policy)
    if not comparison.cost:
        return Suggestion(price, None, f"{reason} Our cost is unknown, so no margin was checked.")
    break_even = comparison.cost * (1 + policy.vat_percent / 100)
    lowest = break_even / (1 - policy.min_margin_percent / 100)
    lowest = ceil(round(lowest * 10**places, 6)) / 10**places
    if price < lowest:
        reason += (
            f" Raised from {price_text(price)} to the margin floor "
            f"of {policy.min_margin_percent:g}%."
        )
        price = lowest
    return Suggestion(price, round(100 * (1 - break_even / price), 1) + 0.0, reason)


def _places(price: float, currency: str | None) -> int:
    """The currency's own, and more for a price that they would leave with under two digits."""
    return max(DECIMALS.get(currency or "", 2), 1 - floor(log10(price)))


def _basis(comparison: Comparison, market: float, policy: Policy) -> str:
    rivals = comparison.rivals
    if len(rivals) == 1:
        basis = f"the only comparable offer, at {rivals[0].store}"
    elif policy.target == "cheapest":
        store = min(rivals, key=lambda offer: offer.unit_price or 0).store
        basis = f"the cheapest of {len(rivals)} stores, {store}"
    else:
        basis = f"the median of {len(rivals)} stores"
    offset = policy.offset_percent
    lead = f"{abs(offset):g}% {'above' if offset > 0 else 'under'}" if offset else "Level with"
    amount = f"{price_text(market)} {comparison.currency or ''}".strip()
    scaled = " for our pack size" if any(offer.is_other_size for offer in rivals) else ""
    return f"{lead} {basis} ({amount}{scaled}).{_conversions(rivals)}"


def _conversions(offers: list[Offer]) -> str:
    rates = sorted({offer.rate_text for offer in offers if offer.rate_text})
    return f" Converted at {', '.join(rates)}." if rates else ""


def _why_none(comparison: Comparison) -> str:
    if causes := [f"{o.store}: {o.excluded}" for o in comparison.offers if o.is_best]:
        return f"No comparable offer ({'; '.join(causes)})."
    if comparison.is_matched:
        return "No match in any store."
    return "Not matched yet. Run `crawlsuite match`."
