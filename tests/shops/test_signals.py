"""A quick refresh reads few pages, and no signal ever costs a price."""

from datetime import UTC, date, datetime, timedelta
from random import Random
from zlib import crc32

import pytest

from crawlsuite.shops import ledger
from crawlsuite.shops.discovery import shortcut
from crawlsuite.shops.signals import notes
from crawlsuite.storage.models import Benchmark, Match, ProductRow
from tests.shops.model import ModelShop
from tests.shops.offline import SITE, Crawl, stored_prices

SIZE, DAILY = 150, 10
PINNED = "selectors: {categories: nav a, products: 'main a[href*=product]'}"


@pytest.fixture(autouse=True)
def smaller_limits(database, monkeypatch):
    for module in (ledger, shortcut):
        monkeypatch.setattr(module, "SMALL_SHOP", 100)
    monkeypatch.setattr(notes, "PROOFS", DAILY)


class DailyShop(ModelShop):
    """`cards` and `dates` are each true, frozen or missing. Dates may also be always today."""

    def __init__(self, cards="true", dates="missing"):
        super().__init__(SIZE)
        self.per_page, self.card_mode, self.date_mode = 24, cards, dates
        self.day, self.random = date(2020, 1, 1), Random(1)
        self.on_cards = {ware: ware.price for ware in self.wares}
        self.dates = dict.fromkeys(self.wares, self.day)

    def cards(self, wares):
        prices = self.on_cards if self.card_mode != "missing" else {}
        shown = [type(w)(**vars(w) | {"price": prices.get(w)}) for w in wares]
        return super().cards(shown)

    def answer(self, target):
        if target != "/sitemap.xml" or self.date_mode == "missing":
            return super().answer(target)
        entries = (
            f"<url><loc>{SITE}{ware.path}</loc><lastmod>"
            f"{self.day if self.date_mode == 'today' else self.dates[ware]}</lastmod></url>"
            for ware in self.wares
        )
        return f"<urlset>{''.join(entries)}</urlset>"

    def refresh(self, repriced=DAILY, days=1):
        """Returns the product pages that it read. Every price must be right."""
        self.day += timedelta(days)
        for ware in self.random.sample(self.wares, repriced):
            ware.price += 1
            if self.card_mode == "true":
                self.on_cards[ware] = ware.price
            if self.date_mode == "true":
                self.dates[ware] = self.day
        self.crawl = Crawl(self, quick="1")
        assert self.crawl.is_complete, self.crawl.said
        assert stored_prices() == self.prices()
        return {path for path in self.crawl.asked if path.startswith("/product/")}

    def earn_trust(self):
        assert len(self.refresh()) == len(self.refresh()) == SIZE
        return self


@pytest.mark.parametrize(
    ("cards", "dates", "by"), [("true", "missing", "cards"), ("missing", "true", "sitemap dates")]
)
def test_from_the_third_refresh_only_flagged_pages_and_a_rota_are_read(cards, dates, by):
    shop = DailyShop(cards, dates).earn_trust()
    read = [shop.refresh() for _ in range(3)]
    assert [len(pages) for pages in read] == [DAILY + SIZE // 30] * 3
    assert f"15 products were read, and 135 confirmed: 135 by {by}." in shop.crawl.said
    assert len(set.union(*read)) > 3 * DAILY
    assert len(Crawl(shop).asked) > SIZE


@pytest.mark.parametrize(
    ("cards", "dates"), [("frozen", "missing"), ("missing", "frozen"), ("missing", "today")]
)
def test_a_lying_signal_is_never_trusted(cards, dates):
    shop = DailyShop(cards, dates).earn_trust()
    assert len(shop.refresh(1, days=0)) == SIZE


def test_a_signal_that_freezes_is_caught_in_the_same_run():
    shop = DailyShop().earn_trust()
    shop.refresh()
    shop.card_mode = "frozen"
    assert len(shop.refresh()) == SIZE
    assert "The cards missed a change" in shop.crawl.said
    assert len(shop.refresh()) == SIZE


def test_matches_variants_new_and_edited_rows_are_always_read():
    shop = DailyShop()
    matched, varied, edited = shop.wares[:3]
    varied.variants = {"Red": "R", "Blue": "B"}
    shop.earn_trust().refresh()
    row = ProductRow.get(ProductRow.url == SITE + matched.path)
    blank = {"category": "", "units": "", "price": 1, "amount": 1, "description": ""}
    ours = Benchmark.create(hub_id=1, name="Ours", sku="A", **blank)
    Match.insert(product_id=row.id, benchmark_id=ours.id, distance=0.9).execute()
    ProductRow.update(price=12).where(ProductRow.url == SITE + edited.path).execute()
    new, gone = shop.add(), shop.wares.pop(50)
    shop.on_cards[new] = new.price
    assert shop.refresh() >= {ware.path for ware in (matched, varied, edited, new, gone)}
    assert "1 gone" in shop.crawl.said


@pytest.mark.parametrize("is_honest", [True, False])
def test_conditional_requests_must_earn_trust_too(is_honest):
    shop = DailyShop(cards="missing")
    shop.etag = lambda path, page: f'"{crc32((page if is_honest else path).encode())}"'
    shop.earn_trust().refresh()
    assert ("by answers to conditional requests" in shop.crawl.said) == is_honest


def test_conditional_answers_that_freeze_are_caught_in_the_same_run():
    shop, tags = DailyShop(cards="missing"), {}
    shop.etag = lambda path, page: tags.update({path: f'"{crc32(page.encode())}"'}) or tags[path]
    shop.earn_trust()
    shop.etag = lambda path, page: tags[path]
    shop.refresh()
    assert "conditional requests missed a change" in shop.crawl.said
    assert len(shop.crawl.asked) < 1.2 * SIZE


def test_a_full_crawl_keeps_what_is_known_of_a_pinned_shops_cards(tmp_path):
    (folder := tmp_path / "config/stores").mkdir(parents=True)
    (folder / "shop.example.yaml").write_text(PINNED)
    shop = DailyShop().earn_trust()
    Crawl(shop)
    assert len(shop.refresh()) == DAILY + SIZE // 30


def test_a_date_that_is_always_today_does_not_hinder_honest_cards():
    shop = DailyShop(dates="today")
    shop.day = datetime.now(UTC).date() - timedelta(3)
    assert len(shop.earn_trust().refresh(days=0)) == DAILY + SIZE // 30


@pytest.mark.parametrize("midnight", [False, True])
def test_a_second_change_in_one_day_costs_neither_the_price_nor_the_trust(midnight):
    shop, now = DailyShop("missing", "true"), datetime.now(UTC)
    today = datetime(now.year, now.month, now.day) if midnight else now.date()
    shop.day = today - timedelta(2)
    shop.earn_trust()
    next(ware for ware in shop.wares if shop.dates[ware] == today).price += 1
    shop.refresh(days=0)
    assert "by sitemap dates" in shop.crawl.said


@pytest.mark.parametrize("before", [[SIZE], [0, 0], [1, 1]], ids=["sale", "quiet", "slow"])
def test_a_signal_that_freezes_after_unusual_days_is_caught(before):
    shop = DailyShop().earn_trust()
    for repriced in before:
        shop.refresh(repriced)
    shop.card_mode = "frozen"
    assert len(shop.refresh()) == SIZE


def test_a_small_shop_is_read_in_full(monkeypatch):
    monkeypatch.setattr(shortcut, "SMALL_SHOP", 500)
    assert len(DailyShop().earn_trust().refresh()) == SIZE
