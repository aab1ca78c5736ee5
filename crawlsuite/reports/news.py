"""What has changed for our own products since some moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from crawlsuite.matching.entries import pack_size, same_size
from crawlsuite.reports.money import Money, Rate, money_of
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.prices import difference, gap, like_for_like
from crawlsuite.reports.queries.history import (
    Change,
    Listing,
    Pairing,
    Place,
    first_crawl_end,
    pairings,
    price_changes,
)
from crawlsuite.reports.queries.offers import Ours
from crawlsuite.storage.models import Store

Presence = Literal["new", "gone", "out_of_stock", "back_in_stock"]
_OPPOSITES: tuple[tuple[Presence, Presence], ...] = (
    ("new", "gone"),
    ("out_of_stock", "back_in_stock"),
)


@dataclass(frozen=True, slots=True)
class News:
    """What all the changes to one offer of one of our products come to."""

    ours: Ours
    our_currency: str | None
    store_id: int
    key: str  # The product's, in the store's history.
    store: str
    url: str
    old: Listing | None  # None unless it has been repriced.
    now: Listing  # For a gone offer, as it was last seen.
    presence: Presence | None
    move: float | None  # A fraction, for the same quantity. None if the two cannot be compared.
    gap: float | None  # A fraction, positive when we are dearer.
    rate: Rate | None  # Of the offer's currency, if that is not ours.
    undercuts: bool  # It can be bought for less than ours, and could not before.
    is_first_crawl: bool  # The offer is new only because its store is.

    @property
    def offer(self) -> tuple[int, int, str]:
        return self.ours.id, self.store_id, self.key

    @property
    def size(self) -> float:
        return abs(self.move or (self.undercuts and self.gap) or 0)


def news_since(
    hub_id: int,
    since: str,
    percent: float = 0,
    policy: Policy | None = None,
    after_id: int = 0,
    last_id: int | None = None,
) -> list[News]:
    """The largest first. A move of under `percent` is news only if it undercuts us."""
    in_hub = Store.hub_id == hub_id
    histories: dict[Place, list[Change]] = defaultdict(list)
    for change in price_changes(since, in_hub, after_id=after_id, last_id=last_id, matched=True):
        histories[change.place].append(change)
    if not histories:
        return []
    policy = policy or Policy()
    paired, money, fresh_since = pairings(in_hub), money_of(hub_id, policy), policy.fresh_since()
    ends = {id_: first_crawl_end(id_, since, after_id) for id_ in {id_ for id_, _ in histories}}
    found = (
        _sum_up(history, pairing, money, fresh_since, is_first_crawl)
        for place, whole in histories.items()
        for history, is_first_crawl in _stories(whole, ends[place[0]])
        for pairing in paired.get(place, ())
    )
    return largest_first(each for each in found if each and _matters(each, percent))


def largest_first(news: Iterable[News]) -> list[News]:
    return sorted(news, key=lambda each: (-each.size, -abs(each.gap or 0)))


def _stories(history: list[Change], first_end: str | None) -> Iterator[tuple[list[Change], bool]]:
    """That a first crawl found an offer is one story, and what has become of it is another."""
    first, *later = history
    is_first_crawl = first.event == "new" and str(first.seen_at) <= (first_end or "")
    yield history, is_first_crawl
    if is_first_crawl and later:
        yield later, False


def _sum_up(
    history: list[Change], pairing: Pairing, money: Money, fresh_since: str, is_first_crawl: bool
) -> News | None:
    last, presence = history[-1], _presence(history)
    now = last.new or last.old
    if now is None or (last.event == "gone" and presence != "gone"):
        return None
    was = next((change.old for change in history if change.old), None)
    old = None if presence in ("new", "gone") or not was or _is_same_offer(was, now) else was
    gap_now = gap(pairing, now, money, fresh_since)
    is_on_sale = presence != "gone" and pairing.availability != "OutOfStock"
    was_on_sale = presence not in ("new", "back_in_stock")
    was_cheaper = was_on_sale and (gap(pairing, old or now, money, fresh_since) or 0) > 0
    return News(
        ours=pairing.ours,
        our_currency=money.currency,
        store_id=last.place[0],
        key=last.place[1],
        store=last.store,
        url=last.url,
        old=old,
        now=now,
        presence=presence,
        move=_move(old, now) if old else None,
        gap=gap_now,
        rate=money.rate(now.currency),
        undercuts=is_on_sale and (gap_now or 0) > 0 and not was_cheaper,
        is_first_crawl=is_first_crawl,
    )


def _presence(history: list[Change]) -> Presence | None:
    """What went and came back in the meantime has not changed."""
    for opposites in _OPPOSITES:
        events = [event for change in history for event in opposites if change.event == event]
        if events and events[0] == events[-1]:
            return events[0]
    return None


def _is_same_offer(old: Listing, new: Listing) -> bool:
    return _move(old, new) == 0 and old.price == new.price


def _move(old: Listing, new: Listing) -> float | None:
    before, after = (pack_size(each.name, each.amount, each.units) for each in (old, new))
    if before and after and old.currency == new.currency and not same_size(before, after):
        if before.base_units != after.base_units:
            return None
        return difference(
            float(new.price) / after.base_amount, float(old.price) / before.base_amount
        )
    return like_for_like(old, new)


def _matters(news: News, percent: float) -> bool:
    has_moved = news.old and (news.move is None or round(100 * abs(news.move), 6) >= percent)
    return bool(news.presence or news.undercuts or has_moved)
