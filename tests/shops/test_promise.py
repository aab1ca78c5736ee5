"""A crawl says how complete it was, and a bad crawl never damages good data."""

from dataclasses import replace
from random import Random

import pytest

from crawlsuite.matching.queries.verdicts import decide, verdicts
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import Benchmark, Category
from tests.shops import upheavals
from tests.shops.model import ModelShop
from tests.shops.offline import SITE, Crawl

pytestmark = pytest.mark.usefixtures("database")

ROWS = """SELECT key, id, url, price, currency, status, category_assignment_source
FROM products JOIN crawlsuite_products USING (crawler_id, url) ORDER BY id"""


class Watch:
    """A person who gives each product a verdict and a category as soon as it is stored."""

    def __init__(self, shop):
        self.shop, self.keys = shop, {}
        self.category = Category.create(hub_id=1, name="Mine").id
        blank = {"category": "", "units": "", "price": 1, "amount": 1, "description": ""}
        self.benchmark = Benchmark.create(hub_id=1, name="Ours", sku="A", **blank).id

    def rows(self):
        return {key: row for key, *row in db.execute_sql(ROWS)}

    def mark_newcomers(self):
        by_page = {}
        for key, (id_, url, *_) in self.rows().items():
            by_page.setdefault(url.partition("#")[0], (key, id_))
        for ware in self.shop.wares:
            if ware not in self.keys and SITE + ware.path in by_page:
                self.keys[ware], id_ = by_page[SITE + ware.path]
                decide(1, {(self.benchmark, id_): False})
                db.execute_sql(
                    "UPDATE products SET category_assignment_source = 'manual', category_id = ? "
                    "WHERE id = ?".replace("?", db.param),
                    (self.category, id_),
                )

    def check_nothing_is_lost(self, wares):
        rows, decided = self.rows(), verdicts(1)
        history = {key for (key,) in db.execute_sql("SELECT key FROM crawlsuite_prices")}
        for ware in filter(self.keys.get, wares):
            assert self.keys[ware] in rows.keys() & history, ware
            id_, *_, source = rows[self.keys[ware]]
            assert (decided.get((self.benchmark, id_)), source) == (False, "manual"), ware

    def check_prices(self):
        rows = self.rows()
        stored = {url.partition("#")[0]: (price, cur) for _, url, price, cur, *_ in rows.values()}
        for ware in upheavals.listed(self.shop):
            assert stored.get(SITE + ware.path) == (ware.price, "EUR"), ware

    def check_equals_the_truth(self):
        rows, decided = self.rows(), verdicts(1)
        self.check_prices()
        self.check_nothing_is_lost(self.shop.wares)
        pages = [url.partition("#")[0] for _, url, *_ in rows.values()]
        assert set(pages) <= self.shop.prices().keys()
        for ware in upheavals.listed(self.shop):
            assert pages.count(SITE + ware.path) == (len(ware.variants) or 1), ware
        for ware in filter(self.keys.get, self.shop.wares):
            assert rows[self.keys[ware]][1].partition("#")[0] == SITE + ware.path, ware
        assert len(decided) == len(self.keys.keys() & self.shop.wares)


def watched(size=18, **traits):
    shop = ModelShop(size, **traits)
    for ware in shop.wares[:4] if shop.has_markup else ():
        ware.variants = {c: ware.sku and f"{ware.sku}-{c}" for c in upheavals.COLOURS[:2]}
    watch = Watch(shop)
    assert Crawl(shop).is_complete
    watch.mark_newcomers()
    return shop, watch


@pytest.mark.parametrize("seed", range(24))
def test_through_random_changes_and_faults(seed):
    random = Random(seed)
    traits = {name: random.random() < 0.6 for name in ("has_sitemap", "has_skus", "has_markup")}
    shop, watch = watched(24, **traits)
    shop.has_side_box, shop.states_counts = random.random() < 0.5, random.random() < 0.5
    print(traits)
    for _ in range(4):
        before = list(shop.wares)
        for change in random.sample(upheavals.CHANGES, 3):
            print(change.__name__)
            change(shop, random)
        if random.random() < 0.8:
            print(fault := random.choice([*upheavals.FAULTS, "cut short"]))
            shop.hook = upheavals.FAULTS[fault](shop, random) if fault != "cut short" else None
            crawl = Crawl(shop, cut_after=None if shop.hook else random.randrange(30))
            print(crawl.said)
            watch.check_nothing_is_lost(set(before) & set(shop.wares))
            if crawl.is_complete:
                watch.check_prices()
        shop.hook = None
        crawl = Crawl(shop)
        assert crawl.is_complete, crawl.said
        watch.mark_newcomers()
        watch.check_equals_the_truth()


def test_the_same_on_postgresql(work, postgres):
    db.close()
    open_database(work.env["APP_DATABASE_URL"])
    test_through_random_changes_and_faults(seed=9)


@pytest.mark.parametrize("fault", sorted(upheavals.FAULTS.keys() - {"no sitemap"}))
def test_each_fault_is_named_and_changes_no_price(fault):
    shop, watch = watched(has_sitemap=False)
    before = {key: row[:4] for key, row in watch.rows().items()}
    shop.hook = upheavals.FAULTS[fault](shop, Random(5))
    assert not Crawl(shop).is_complete
    assert {key: row[:4] for key, row in watch.rows().items()} == before


@pytest.mark.parametrize(
    "fault", ["maintenance", "prices behind a login", "repeating pages", "another product"]
)
def test_a_first_crawl_knows_them_too(fault):
    shop = ModelShop(has_sitemap=False)
    shop.hook = upheavals.FAULTS[fault](shop, Random(5))
    assert not Crawl(shop).is_complete


@pytest.mark.parametrize("has_skus", [True, False])
@pytest.mark.parametrize("redirects", [True, False])
def test_a_relaunch_keeps_every_row(redirects, has_skus):
    shop, watch = watched(has_skus=has_skus)
    ids = {row[0] for row in watch.rows().values()}
    upheavals.relaunch(shop, Random(1), redirects)
    assert Crawl(shop).is_complete
    watch.check_equals_the_truth()
    assert {row[0] for row in watch.rows().values()} == ids


def test_a_variant_that_gains_a_sku_keeps_its_row():
    shop, watch = watched(has_skus=False)
    shop.wares[0].variants = {"Green": "G1", "Blue": "B1", "Red": "R1"}
    assert "1 new" in Crawl(shop).said
    watch.check_equals_the_truth()
    assert watch.rows()[watch.keys[shop.wares[0]]][1].endswith("#R1")


def test_a_hold_is_lifted_by_its_own_name_only():
    shop, watch = watched()
    del shop.wares[6:]
    for ware in shop.wares:
        ware.price *= 4
    crawl = Crawl(shop, accept_shrink="1")
    assert "by a factor of 4" in crawl.said
    assert "accept=prices" in crawl.said
    assert all(price < 30 for _, _, price, *_ in watch.rows().values())
    assert Crawl(shop, accept="prices").is_complete
    watch.check_equals_the_truth()


def test_a_sale_of_everything_is_named_and_stored():
    shop, watch = watched()
    for ware in shop.wares:
        ware.price = round(ware.price * 0.8, 2)
    crawl = Crawl(shop)
    assert crawl.is_complete
    assert "by a factor of 0.8" in crawl.said
    watch.check_prices()


def test_a_deleted_product_that_redirects_to_itself_is_gone():
    shop, watch = watched()
    path = shop.wares.pop().path
    shop.overrides[path] = upheavals.Redirect(path, 302)
    assert Crawl(shop).is_complete
    watch.check_equals_the_truth()


def test_a_price_on_a_card_that_the_page_does_not_give_is_named():
    shop = ModelShop()
    shop.overrides[shop.wares[5].path] = shop.page(replace(shop.wares[5], price=None))
    assert "a price on their card" in Crawl(shop).said


def test_new_codes_throughout_the_shop_make_no_new_products():
    shop, watch = watched(has_markup=False)
    upheavals.relaunch(shop, Random(1), redirects=False)
    for ware in shop.wares:
        ware.sku = f"TW-{ware.number:03}"
    assert Crawl(shop).is_complete
    watch.check_equals_the_truth()


def test_an_accepted_page_with_no_price_is_remembered():
    shop = ModelShop()
    shop.overrides[shop.wares[5].path] = shop.page(replace(shop.wares[5], price=None))
    assert Crawl(shop, accept="unpriced").is_complete
    assert Crawl(shop).is_complete


def test_a_first_crawl_in_two_currencies_is_named():
    shop = ModelShop()
    shop.overrides = {ware.path: shop.page(ware).replace("EUR", "USD") for ware in shop.wares[9:]}
    assert "several currencies (EUR, USD)" in Crawl(shop).said


def test_pinned_selectors_notice_a_sign_that_they_cannot_read(tmp_path):
    shop, file = ModelShop(has_markup=False), tmp_path / "shop.yaml"
    file.write_text("selectors: {name: h1, price: span.price, currency: EUR}")
    assert Crawl(shop, selectors=str(file)).is_complete
    shop.currency = "$"
    assert "accept=prices" in Crawl(shop, selectors=str(file)).said
