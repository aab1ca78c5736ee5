"""Each row as it is to be: its page's values, and the details that the page no longer gives."""

from collections import Counter
from dataclasses import fields, replace

from crawlsuite.extract.units import in_latin
from crawlsuite.extract.urls import home_of, is_web_url
from crawlsuite.items import Product
from crawlsuite.shops.judge.ruling import DETAILS, Ruling, Write, is_many
from crawlsuite.shops.rows import GONE, LISTED, ON_SALE, UNLISTED, Row, Stored, free_key
from crawlsuite.shops.survey import Found, Survey

_FIELDS = tuple(field.name for field in fields(Product))
# For these, none is a state. Any other that a page no longer gives is more often a misreading.
_STATES = ("price", "regular_price", "availability")
_SIZE = ("amount", "units", "size_known")
_DETAILS = tuple(name for name in _FIELDS if name not in (*_STATES, *_SIZE, "currency"))


class Values:
    def __init__(
        self, stored: Stored, survey: Survey, is_listing_whole: bool, *, keep_details: bool
    ) -> None:
        self._stored, self._survey = stored, survey
        self._is_listing_whole, self._keep_details = is_listing_whole, keep_details
        self._keys = {row.key for row in stored.rows}
        self._had: Counter[str] = Counter()
        self._lost: Counter[str] = Counter()

    def write(self, found: Found, product: Product, old: Row | None, shows_all: bool) -> Write:
        """Unless `shows_all`, the page may merely have failed to tell of its variants."""
        old = old or self._stored.uploads.get(product.url)
        key = old.key if old and old.status else free_key(product.url, self._survey.key, self._keys)
        status = self._status(found, old)
        if old is None:
            return Write(Row(key, _fit_for_the_hub(product), status))
        was, now = old.product, replace(product)
        if old.status != GONE and self._is_still_at(old, found):
            _, mark, fragment = (now if shows_all else was).url.partition("#")
            now.url = f"{old.page}{mark}{fragment}"
            if old.page != found.url:  # Breadcrumbs follow the address that was taken.
                now.category = was.category or now.category
        if self._keep_details:
            self._inherit(now, old)
        now = _fit_for_the_hub(now)
        row = Row(key, now, status, old.id)
        if old.status in (None, GONE):
            return Write(row, old)
        changes = _changes(old, now)
        is_repriced = not changes.isdisjoint(("price", "currency", *_SIZE[:2]))
        outcome = "changed" if changes or old.status not in ON_SALE else "unchanged"
        return Write(row, old, outcome, "repriced" if is_repriced else None, _stock_event(old, now))

    def check_details(self, ruling: Ruling) -> None:
        for detail, lost in self._lost.items():
            if lost > 2 and is_many(lost, self._had[detail], 0.5):
                what = f"{lost} products no longer give their {detail}"
                ruling.holds(DETAILS, what, "they keep the old one")
                ruling.lost_details.append(detail)

    def _status(self, found: Found, old: Row | None) -> str:
        if old is None or not self._survey.listed.isdisjoint(found.addresses):
            return LISTED
        return UNLISTED if self._is_listing_whole or old.status == UNLISTED else LISTED

    def _is_still_at(self, old: Row, found: Found) -> bool:
        """A product with several addresses keeps the stored one, for as long as that is in use."""
        survey, key = self._survey, self._survey.key(old.page)
        if key not in found.addresses or home_of(old.page) != home_of(found.url):
            return False
        is_respelt = old.page != found.url and key == survey.key(found.url)
        return not (is_respelt and self._is_listing_whole and old.page not in survey.spellings)

    def _inherit(self, now: Product, old: Row) -> None:
        was = old.product
        for name in _DETAILS:
            if getattr(was, name) and self._is_lost(name, old, bool(getattr(now, name))):
                setattr(now, name, getattr(was, name))
        # An earlier release may have misread the size that this one cannot find.
        is_trusted = was.size_known and (old.checked_at or not old.status)
        if is_trusted and self._is_lost("size", old, now.size_known):
            now.amount, now.units = was.amount, was.units
            now.size_known = now.price == was.price  # The pack may have changed with the price.

    def _is_lost(self, detail: str, old: Row, is_given: bool) -> bool:
        if old.checked_at:
            self._had[detail] += 1
            self._lost[detail] += not is_given
        return not is_given


def _fit_for_the_hub(product: Product) -> Product:
    """One image address that it cannot parse would break its whole list of products."""
    images = list(filter(is_web_url, product.images))
    return product if images == product.images else replace(product, images=images)


def _stock_event(old: Row, now: Product) -> str | None:
    before, after = old.product.availability, now.availability
    if before == "OutOfStock":
        return "back_in_stock" if after not in (None, "OutOfStock") else None
    # An earlier release wrote InStock wherever the page did not say.
    return "out_of_stock" if before and old.checked_at and after == "OutOfStock" else None


def _changes(old: Row, now: Product) -> set[str]:
    """What the shop has changed. A value that is known for the first time is only news to us."""
    was = old.product
    if was == now:
        return set()
    if not old.checked_at:  # An earlier release read it, and read less.
        is_restocked = (was.availability == "OutOfStock") != (now.availability == "OutOfStock")
        compared = {"price": was.price != now.price, "availability": is_restocked}
        return {name for name, differs in compared.items() if differs}
    if in_latin(was.units) == in_latin(now.units):
        was = replace(was, units=now.units)
    return {
        name
        for name in _FIELDS
        if getattr(was, name) != getattr(now, name)
        and (name in _STATES or None not in (getattr(was, name), getattr(now, name)))
    }
