"""A message is plain text: an entry for each piece of news, with its link on a second line."""

from collections import defaultdict
from math import inf
from urllib.parse import quote

from crawlsuite.matching.entries import pack_size
from crawlsuite.redact import redact
from crawlsuite.reports.money import price_text
from crawlsuite.reports.news import News
from crawlsuite.reports.prices import size_label
from crawlsuite.reports.queries.history import Listing

MOST_ENTRIES = 40
LONGEST_NAME, LONGEST_TEXT, LONGEST_LINK = 100, 300, 500
_PRESENCE = {
    "new": "new offer",
    "gone": "no longer sold",
    "out_of_stock": "out of stock",
    "back_in_stock": "back in stock",
}


def entries(news: list[News], troubles: list[str]) -> list[str]:
    """Troubles come first, since they say how far the rest can be trusted."""
    first_crawls = defaultdict(list)
    for each in news:
        if each.is_first_crawl:
            first_crawls[each.store_id].append(each)
    return [
        *(one_line(redact(trouble), LONGEST_NAME + LONGEST_TEXT) for trouble in troubles),
        *map(_first_crawl, first_crawls.values()),
        *(_entry(each) for each in news if not each.is_first_crawl),
    ]


def belated(entry: str, written_at: str) -> str:
    return f"From {written_at[:10]}: {entry}"


def fit(entries: list[str], longest: float = inf) -> str:
    """As many whole entries as there is room for, and a count of the others."""
    for count in range(min(len(entries), MOST_ENTRIES), 0, -1):
        left = len(entries) - count
        rest = [f"And {left:,} more: see `crawlsuite export changes --matched`."] if left else []
        text = "\n".join([*entries[:count], *rest])
        if len(text) <= longest:
            return text
    return one_line(f"1 of {len(entries):,}: {entries[0]}", int(longest)) if entries else ""


def one_line(text: str, longest: int = LONGEST_TEXT) -> str:
    """Scraped text can neither start a line of its own nor steer a terminal."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def _first_crawl(offers: list[News]) -> str:
    sold = {each.ours.id for each in offers}
    cheaper = {each.ours.id for each in offers if each.undercuts}
    unknown = sold - {each.ours.id for each in offers if each.gap is not None}
    return (
        f"{_name(offers[0].store)}: first crawl. "
        f"It sells {len(sold):,} of our products, {len(cheaper):,} for less than we do."
    ) + (f" {len(unknown):,} could not be compared." if unknown else "")


def _entry(news: News) -> str:
    price = f"{_offer(news.old)} → {_offer(news.now)}" if news.old else _offer(news.now)
    facts = [
        _PRESENCE.get(news.presence or ""),
        f"{price} ({news.move:+.1%})" if news.move else price,
        "now undercuts us" if news.undercuts else None,
    ]
    product = f"{_name(news.ours.name)} ({_name(news.ours.sku)}) at {_name(news.store)}"
    return f"{product}: {', '.join(filter(None, facts))}.{_ours(news)}{_link(news.url)}"


def _ours(news: News) -> str:
    if news.gap is None:
        return ""
    ours = news.ours
    offer = _offer(Listing(ours.name, ours.price, news.our_currency, ours.amount, ours.units))
    side = "dearer" if news.gap > 0 else "cheaper"
    gap = f"{abs(news.gap):.1%} {side}" if news.gap else "the same"
    rate = f" at {news.rate.text(news.now.currency)}" if news.rate else ""
    return f" Ours is {offer}, {gap}{rate}."


def _offer(listing: Listing) -> str:
    size = size_label(pack_size(listing.name, listing.amount, listing.units))
    price = f"{price_text(float(listing.price))} {listing.currency or ''}"
    return one_line(f"{price} for {size}" if size else price)


def _link(url: str) -> str:
    link = quote(url, safe="%/:?#&=+,;~-._")
    is_usable = link.startswith(("http://", "https://")) and len(link) <= LONGEST_LINK
    return f"\n  {link}" if is_usable else ""


def _name(text: str) -> str:
    return one_line(text, LONGEST_NAME)
