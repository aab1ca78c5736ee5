from itertools import count

import pytest

from crawlsuite.items import Product
from crawlsuite.reports.comparison import print_comparison
from crawlsuite.reports.price_exports import changes
from crawlsuite.reports.prices import compare
from crawlsuite.shops.queries.products import load_store, record_prices, values_of
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import (
    Benchmark,
    CrawledProduct,
    Match,
    PriceEvent,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import Pair
from tests.shops.offline import store_pages

serial = count()


@pytest.fixture(autouse=True)
def database(work):
    open_database(str(work.database))
    yield
    db.close()


def benchmark(price=400, amount=100, units="г"):
    text = {"name": "Габа", "sku": f"b{next(serial)}", "category": "-", "description": "-"}
    return Benchmark.create(hub_id=1, price=price, amount=amount, units=units, **text)


def shop(name):
    return Store.get_or_create(hub_id=1, name=name, selector=name, url=f"http://{name}.test")[0].id


def offer(ours, store, price, amount=100, units="г", score=0.9, kind="match", crawled=True, **own):
    key = f"p{next(serial)}"
    place = {"crawler_id": shop(store), "url": key}
    row = ProductRow.create(name="Габа", sku=key, price=price, amount=amount, units=units, **place)
    if crawled:
        usual = {"status": "listed", "currency": "RUB", "availability": "InStock"}
        CrawledProduct.create(key=key, sku_known=True, size_known=True, **place, **usual | own)
    ids = {"benchmark_id": ours.id, "product_id": row.id}
    if kind == "match":
        Match.create(distance=score, **ids)
    else:
        keys = {"benchmark_sku": ours.sku, "product_sku": key, "crawler_id": row.crawler_id}
        Pair.create(kind=kind, score=score, **ids, **keys)
    return row.id


def test_each_store_counts_once_per_unit(capsys):
    ours = benchmark()
    offer(ours, "a", 500)
    offer(ours, "a", 100, 50, kind="other_size", score=0.99)
    offer(ours, "b", 640, 200, kind="other_size")
    offer(ours, "b", 2000, 1, "кг", kind="other_size")
    offer(ours, "c", 400)
    offer(ours, "d", 1, kind="near_miss")
    [found] = compare(1)
    assert (found.unit, found.cheapest, found.median) == ("100 g", 320, 400)
    assert (found.vs_cheapest, found.vs_median, found.rank) == (0.25, 0, 2)
    print_comparison(1)
    assert "b Габа 200 г 640.00 RUB +25.0% 0.90 (other size)" in " ".join(
        capsys.readouterr().out.split()
    )


def test_the_order_of_a_stores_offers():
    ours = benchmark()
    expected = [
        offer(ours, "a", 900, score=1, crawled=False),
        offer(ours, "a", 800, score=0.9),
        offer(ours, "a", 700, score=0.8),
        offer(ours, "a", 600, score=0.99, crawled=False),
        offer(ours, "a", 500, 50, score=1),
        offer(ours, "a", 400, score=1, availability="OutOfStock"),
    ]
    [found] = compare(1)
    assert [each.product_id for each in found.offers] == expected
    assert found.cheapest == 900


@pytest.mark.parametrize(
    ("theirs", "reason"),
    [
        ({"currency": "USD"}, "another currency"),
        ({"units": "мл"}, "unlike units"),
        ({"amount": 1, "units": "шт"}, "size unknown"),
        ({"availability": "OutOfStock"}, "out of stock"),
        ({"price": 0}, "no price"),
        ({"status": "unpriced"}, "out-of-date price"),
        ({"status": "gone"}, "out-of-date price"),
    ],
)
def test_what_enters_no_figure(theirs, reason):
    offer(benchmark(), "a", **{"price": 300} | theirs)
    [found] = compare(1, currency="rub")
    assert (found.offers[0].excluded, found.cheapest, found.rank) == (reason, None, None)


def test_a_missing_currency_is_ours_only_while_there_is_no_other():
    ours = benchmark()
    offer(ours, "a", 100, currency=None)
    offer(ours, "b", 200)
    offer(ours, "c", 300)
    assert next(compare(1)).cheapest == 100
    offer(ours, "d", 5, currency="EUR")
    assert next(compare(1, currency="RUB")).cheapest == 200
    assert next(compare(1, currency="EUR")).cheapest == 5


def test_placeholders_of_ours():
    unpriced, unsized = benchmark(price=0), benchmark(amount=1, units="шт")
    offer(unpriced, "a", 300)
    offer(unsized, "a", 100)
    offer(unsized, "b", 500, 1, "шт")
    first, second = compare(1)
    assert (first.price, first.cheapest, first.vs_cheapest, first.rank) == (None, 300, None, None)
    assert (second.size, second.unit, second.vs_cheapest) == (None, "pack", -0.2)
    assert list(compare(1, [unsized.id])) == [second]


def test_export_prices(work):
    ours, unmatched = benchmark(), benchmark()
    offer(ours, "a", 640, 200, kind="other_size")
    offer(ours, "b", 5, currency="EUR")
    work.run("export", "prices", "-o", "p.json", "-s", "APP_CURRENCY=RUB")
    columns = "benchmark_id", "store", "unit_price", "is_other_size", "vs_cheapest_percent"
    assert [tuple(map(row.get, columns)) for row in work.feed("p.json")] == [
        (ours.id, "a", 320, True, 25),
        (ours.id, "b", None, False, 25),
        (unmatched.id, None, None, None, None),
    ]


def test_export_changes(work):
    def crawl(store, price, amount=100, currency="RUB"):
        size = {"amount": amount, "units": "г", "size_known": True}
        item = Product("http://a.test/p", "Габа", price=price, currency=currency, **size)
        store_pages(shop(store), item)

    crawl("a", 200)
    PriceEvent.update(seen_at="2020-03-01 23:59:59").execute()
    crawl("b", 7)
    crawl("a", 250)
    crawl("a", 150, 50)
    crawl("a", 2, 50, "EUR")
    record_prices(shop("a"), "gone", map(values_of, load_store(shop("a")).rows))
    assert len(list(changes().rows)) == 6
    work.run("export", "changes", "-o", "c.json", "--since", "02.03.2020", "--store", "A")
    columns = "change", "old_price", "new_price", "change_percent"
    assert [tuple(map(row.get, columns)) for row in work.feed("c.json")] == [
        ("repriced", 200, 250, 25),
        ("repriced", 250, 150, None),
        ("repriced", 150, 2, None),
        ("gone", 2, None, None),
    ]
    refusal = work.run("export", "changes", "-o", "c.json", "--since", "03/04/2020", status=2)
    assert "2020-03-04 or 2020-04-03" in refusal
