"""Which currency a page means by "$" or "kr", or by a price with no sign."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from crawlsuite.extract.currencies import currencies_of, meanings, read_currency
from crawlsuite.extract.markup import Document, attribute
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.embedded import Scripts
from crawlsuite.shops.reading.price import Sum

_REGION = re.compile(r"[a-z]{2,3}(?:[-_][a-z]{4})?[-_]([a-z]{2})", re.IGNORECASE)
_LOCALE_FOLDER = re.compile(r"/([a-z]{2}[-_][A-Za-z]{2})/")
_CODE = re.compile(rb"[A-Z][A-Z][A-Z]")  # Spelt out, it is found faster.
# Countries whose domains are sold to the whole world.
_OPEN_DOMAINS = {"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "nu", "sh", "to", "tv", "ws"}


def choose_currency(
    page: Document,
    price: Sum,
    sums: Sequence[Sum],
    claims: Sequence[Claim],
    scripts: Scripts,
    local: list[str],
) -> tuple[str | None, str]:
    """The currency and its source. Markup counts only if it fits the sign that is shown."""

    def witnesses() -> Iterator[tuple[str | None, str]]:
        offers = [offer for claim in claims for offer in (claim, *claim.variants, *claim.offers)]
        for offer in sorted(offers, key=lambda offer: offer.price != price.value):
            yield offer.currency, f"{offer.source} currency"
        for one in sums:
            if one.value == price.value and len(meanings(one.sign)) < 2:
                yield one.currency, "shown on the page"
        if len(possible) == 1:
            return
        yield scripts.currency(), "currency in the page's scripts"
        if price.sign:
            yield from ((code, "the page's country") for code in local)
            yield _sole_mention(page, possible), "the page's only currency with that sign"

    possible = meanings(price.sign)
    fitting = (one for one in witnesses() if one[0] and (one[0] in possible or not possible))
    return next(fitting, (price.currency or read_currency(price.sign), "shown on the page"))


def local_currencies(page: Document, tags: dict[str, str]) -> list[str]:
    """Those of the country that the page's domain, its first folder or its locale names."""
    address = urlsplit(page.url)
    *labels, domain = (address.hostname or "").split(".")
    is_national = domain not in _OPEN_DOMAINS or labels[-1:] == ["com"]
    countries = [{"uk": "gb"}.get(domain, domain)] if is_national else []
    language = attribute(page.tree.root, "lang") if page.tree.root else ""
    folder = _LOCALE_FOLDER.match(address.path)
    for locale in (folder[1] if folder else "", language, tags.get("og:locale", "")):
        if region := _REGION.fullmatch(locale):
            countries.append(region[1])
    return [code for country in countries for code in currencies_of(country)]


def _sole_mention(page: Document, codes: set[str]) -> str | None:
    """The only one of these codes that markup has as a whole value, as a switcher does."""
    markup = page.tree.raw_html
    forms = ('"{}"', "'{}'", ">{}<", "currency={}")
    present = codes.intersection(map(bytes.decode, _CODE.findall(markup)))
    named = [code for code in present if any(f.format(code).encode() in markup for f in forms)]
    return named[0] if len(named) == 1 else None
