"""Builds the hubs that the page's tests look at."""

import json

from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.matching.queries.scores import BasisRow, ScoreRow
from crawlsuite.runs.queries import finish_run, start_run
from crawlsuite.shops.queries.products import record_prices
from crawlsuite.storage.models import Benchmark, CrawledProduct, Match, ProductRow, Store
from crawlsuite.storage.pairs import MATCH, NEAR_MISS, OTHER_SIZE, Pair
from crawlsuite.storage.timestamps import timestamp


def ours(name, price=100):
    save_benchmarks(1, [{"sku": name, "name": name, "price": price, "amount": 100, "units": "г"}])
    return Benchmark.get(sku=name)


def theirs(benchmark, price, store="north", kind=MATCH, grams=100, url=None, earlier=(), name=None):
    """`earlier` holds the (price, grams) that the store asked before."""
    shop, _ = Store.get_or_create(hub_id=1, name=store, selector=store, url=f"http://{store}.test")
    key = f"{benchmark.id}-{grams}-{kind}"
    url = url or f"http://127.0.0.1/{key}"
    values = {
        "crawler_id": shop.id,
        "key": key,
        "url": url,
        "name": name or benchmark.name,
        "sku": key,
    }
    values |= {"price": price, "amount": grams, "units": "г", "currency": "RUB"}
    product = ProductRow.create(**values)
    CrawledProduct.create(
        **values,
        status="listed",
        availability="InStock",
        sku_known=True,
        size_known=True,
        checked_at=timestamp(),
    )
    for asked, amount in (*earlier, (price, grams)):
        record_prices(shop.id, "repriced", [values | {"price": asked, "amount": amount}])
    reason = "the names differ" if kind == NEAR_MISS else None
    ids = {"benchmark_id": benchmark.id, "product_id": product.id}
    Pair.create(
        **ids,
        benchmark_sku=benchmark.sku,
        product_sku=key,
        crawler_id=shop.id,
        kind=kind,
        score=0.9,
        reason=reason,
    )
    ScoreRow.create(
        **ids,
        crawler_id=shop.id,
        benchmark_name=benchmark.name,
        product_name=product.name,
        score=0.5 if kind == NEAR_MISS else 0.9,
        is_other_size=kind == OTHER_SIZE,
        reason=reason,
    )
    basis = {"recipe": "", "drift": 0, "benchmarks": b"", "products": b""}
    BasisRow.insert(crawler_id=shop.id, **basis).on_conflict_ignore().execute()
    if kind == MATCH:
        Match.create(**ids, distance=0.9)
    return product


def record_run(subject, status, account, arguments=()):
    finish_run(
        start_run("spider", subject),
        status,
        json.dumps(account.as_record() | {"arguments": arguments}),
    )


def texts(page, selector):
    return page.locator(selector).all_text_contents()
