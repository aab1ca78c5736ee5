"""What a shop's pages say together, for those that leave doubt when each is read alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from crawlsuite.shops.discovery.addresses import shape_of
from crawlsuite.shops.page import Card, PriceTag, ProductPage

_ENOUGH_PAGES = 3
_NEARLY_ALL = 0.8


class Consensus:
    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self._cards: dict[str, Card] = {}
        self._unconfirmed: dict[str, list[PriceTag]] = {}  # Pages whose card is yet to be seen.
        self._places: dict[str, Counter[bool]] = defaultdict(Counter)  # Held the price, or not.
        self._shapes: dict[Hashable, Counter[bool]] = defaultdict(Counter)  # A product, or not.
        self._other_pages = 0
        self._sums_elsewhere: Counter[PriceTag] = Counter()

    def hear_cards(self, cards: Iterable[Card]) -> None:
        for card in cards:
            key = self._key(card.url)
            if key not in self._cards or (card.price and not self._cards[key].price):
                self._cards[key] = card
            if card.price and (tags := self._unconfirmed.pop(key, None)):
                self._vote(tags, card.price)

    def hear(self, url: str, page: ProductPage) -> None:
        if page.is_kind_sure:
            self._shapes[shape_of(url)][page.is_product] += 1
        if page.is_kind_sure and not page.is_product:
            self._other_pages += 1
            self._sums_elsewhere.update(set(page.tags))
            return
        is_vouched = page.is_product and page.is_price_sure
        if price := page.products[0].price if is_vouched else self._card_price(url):
            self._vote(page.tags, price)
        else:
            self._unconfirmed[self._key(url)] = page.tags

    def card(self, url: str) -> Card | None:
        return self._cards.get(self._key(url))

    def card_at(self, key: str) -> Card | None:
        return self._cards.get(key)

    def is_settled(self, url: str, page: ProductPage) -> bool:
        """Whether the rest of the shop could no longer change how a product's page is read."""
        price = page.products[0].price
        if page.is_kind_sure and (page.is_price_sure or not page.tags or len(page.products) > 1):
            return True
        is_confirmed = bool(price) and price == self._card_price(url)
        return is_confirmed or (page.is_kind_sure and self._is_at_usual_place(price, page.tags))

    def settle(self, url: str, page: ProductPage) -> ProductPage:
        shown = page.products[0]
        tags = [tag for tag in page.tags if not self._is_frame(tag)]
        if not page.is_price_sure and len(page.products) == 1:
            is_frame = any(tag.value == shown.price for tag in page.tags) and all(
                tag.value != shown.price for tag in tags
            )
            if tag := self._better_price(url, shown.price, tags):
                regular = shown.regular_price if (shown.regular_price or 0) > tag.value else None
                currency = shown.currency or tag.currency
                shown = replace(shown, price=tag.value, regular_price=regular, currency=currency)
            elif is_frame:
                shown = replace(shown, price=None, regular_price=None)
        page = replace(page, products=[shown, *page.products[1:]])
        return page if page.is_kind_sure else replace(page, is_product=self._is_product(url, page))

    def _better_price(self, url: str, own: float | None, tags: list[PriceTag]) -> PriceTag | None:
        on_card = self._card_price(url)
        if own and (own == on_card or self._is_at_usual_place(own, tags)):
            return None
        usual = [tag for tag in tags if self._is_usual(tag.place)]
        agreeing = [tag for tag in (*usual, *tags) if tag.value == on_card]
        if agreeing:
            return agreeing[0]
        # A page with no price of its own may say "on request" above an accessory's.
        return usual[0] if own and len({tag.value for tag in usual}) == 1 else None

    def _is_product(self, url: str, page: ProductPage) -> bool:
        shown, card = page.products[0], self.card(url)
        if not shown.name:
            return False
        if card and card.price and card.price == shown.price:
            return True
        votes = self._shapes[shape_of(url)]
        if votes[False] >= _ENOUGH_PAGES and not votes[True]:
            return bool(card) and page.is_product
        if sum(one.is_main for one in page.cards) > 1:
            return False
        if card and card.is_main and (card.price or votes[True]):
            return True
        if self._is_at_usual_place(shown.price, page.tags):
            return True
        # With nothing for it but its own doubtful reading, it must at least look like the others.
        has_models = any(kinds[True] >= _ENOUGH_PAGES for kinds in self._shapes.values())
        places = [self._places[tag.place] for tag in page.tags if tag.value == shown.price]
        is_placed = not places or any(place[True] > page.is_price_sure for place in places)
        is_alike = (votes[True] > 0 and is_placed) or not has_models
        return page.is_product and bool(card or (shown.price and is_alike))

    def _card_price(self, url: str) -> float | None:
        return card.price if (card := self.card(url)) else None

    def _vote(self, tags: list[PriceTag], price: float) -> None:
        right = {tag.place for tag in tags if tag.value == price}
        for place in {tag.place for tag in tags} if right else ():
            self._places[place][place in right] += 1

    def _is_usual(self, place: str) -> bool:
        votes = self._places[place]
        return votes[True] >= max(_ENOUGH_PAGES, _NEARLY_ALL * votes.total())

    def _is_at_usual_place(self, price: float | None, tags: list[PriceTag]) -> bool:
        return any(tag.value == price and self._is_usual(tag.place) for tag in tags)

    def _is_frame(self, tag: PriceTag) -> bool:
        """The same sum at the same place on pages that sell nothing belongs to the site."""
        return self._sums_elsewhere[tag] >= max(2, self._other_pages / 2)
