import math
import shutil
import subprocess
import sys
from array import array

import pytest
from scrapy.settings import Settings

from crawlsuite import matcher
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matcher import match_hub
from crawlsuite.matching.embedder import SMALL_MODEL, Embedder, cache_folder
from crawlsuite.reports.comparison import print_comparison
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import Benchmark, CrawledProduct, Match, ProductRow, Store

TEAS = [
    "Чай чёрный листовой Ассам Мокалбари",
    "Чай чёрный листовой Цейлон Ува",
    "Чай чёрный листовой Эрл Грей",
    "Чай зелёный листовой Сенча",
    "Чай зелёный листовой Лунцзин",
    "Улун Да Хун Пао",
    "Улун Те Гуань Инь",
    "Молочный улун",
    "Шу пуэр Мэнхай",
    "Шэн пуэр Булан",
]


def settings(**changes):
    defaults = {"APP_EMBEDDING_MODEL": SMALL_MODEL, "MATCH_TOP_K": 10, "MATCH_THRESHOLD": 0.8}
    return Settings(defaults | changes)


def add_store(name="shop", hub_id=1):
    return Store.create(hub_id=hub_id, name=name, url="http://shop.test/", selector=name)


def add_product(store, name, status=None, size_known=True, **columns):
    url = f"http://shop.test/{ProductRow.select().count()}"
    columns = {"price": 500, "amount": 100, "units": "г"} | columns
    if status:
        CrawledProduct.create(
            crawler_id=store.id,
            key=url,
            url=url,
            status=status,
            currency="RUB",
            availability="InStock",
            sku_known=True,
            size_known=size_known,
        )
    return ProductRow.create(crawler_id=store.id, name=name, sku="s", url=url, **columns)


def add_benchmark(name):
    return Benchmark.create(
        hub_id=1,
        name=name,
        sku="s",
        category="-",
        units="г",
        price=400,
        amount=100,
        description="-",
    )


def matches():
    return {(row.benchmark_id, row.product_id): row.distance for row in Match.select()}


@pytest.fixture
def store(work):
    open_database(str(work.database))
    store = add_store()
    for name in TEAS:
        add_product(store, name, "listed")
    yield store
    db.close()


def test_each_tea_matches_itself_and_no_other(store):
    for name in TEAS:
        add_benchmark(f"{name.upper().replace('Ё', 'Е')}, 100 г")
    match_hub(settings(), 1)
    assert matches().keys() == {(n, n) for n in range(1, 11)}
    assert all(0.99 < array("f", [score])[0] < 1 for score in matches().values())
    assert {(row.num_products, row.processing) for row in Benchmark.select()} == {(1, False)}
    vector = array("f", ProductRow.get().embedding)
    assert (len(vector), math.hypot(*vector)) == (384, pytest.approx(1))


def test_names_may_differ_in_order_and_stock_words(store):
    for name in ("Ассам Мокалбари, чёрный чай", "Да Хун Пао", "Чай чёрный листовой Кения"):
        add_benchmark(name)
    match_hub(settings(), 1)
    assert matches().keys() == {(1, 1), (2, 6)}


def test_top_k_is_per_store_and_hubs_stay_apart(store):
    add_benchmark(TEAS[0])
    for shop in (store, add_store("second"), add_store("foreign", hub_id=2)):
        for _ in range(3):
            add_product(shop, TEAS[0])
    match_hub(settings(MATCH_TOP_K=2), 1)
    assert sorted(product for _, product in matches()) == [1, 11, 14, 15]


def test_hand_made_matches_stay_and_unlisted_products_leave(store):
    add_benchmark(TEAS[0])
    add_benchmark(TEAS[1])
    match_hub(settings(), 1)
    Match.update(distance=1).where(Match.benchmark_id == 2).execute()
    Match.create(benchmark_id=2, product_id=9, distance=1)
    CrawledProduct.update(status="gone").where(CrawledProduct.url.endswith("/0")).execute()
    match_hub(settings(), 1)
    assert matches() == {(2, 2): 1, (2, 9): 1}
    assert [row.num_products for row in Benchmark.select()] == [0, 2]


def test_matching_one_benchmark_leaves_the_others(store):
    add_benchmark(TEAS[0])
    add_benchmark(TEAS[1])
    Match.create(benchmark_id=1, product_id=5, distance=0.9)
    match_hub(settings(), 1, [2])
    assert matches().keys() == {(1, 5), (2, 2)}


def test_only_changed_or_foreign_vectors_are_made_again(store, monkeypatch):
    add_benchmark(TEAS[0])
    assert match_hub(settings(), 1).embedded == 11
    ProductRow.update(name="Габа").where(ProductRow.id == 2).execute()
    ProductRow.update(embedding=bytes(4096)).where(ProductRow.id == 3).execute()
    ProductRow.update(embedding=None).where(ProductRow.id == 4).execute()
    ProductRow.update(price=1).execute()
    assert match_hub(settings(), 1).embedded == 3
    monkeypatch.setattr(Embedder, "_load", None)
    assert match_hub(settings(), 1).embedded == 0


def test_a_folder_is_another_model(store, tmp_path):
    add_benchmark(TEAS[0])
    match_hub(settings(), 1)
    snapshot = next(cache_folder().glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*"))
    folder = shutil.copytree(snapshot, tmp_path / "model")
    assert match_hub(settings(APP_EMBEDDING_MODEL=str(folder)), 1).embedded == 11
    assert matches().keys() == {(1, 1)}


def test_a_cached_model_loads_without_the_network(monkeypatch):
    Embedder(SMALL_MODEL).embed(["tea"])
    attempts = []
    monkeypatch.setattr("socket.getaddrinfo", lambda *address, **_: attempts.append(address))
    assert len(Embedder(SMALL_MODEL).embed(["tea"])["tea"]) == 384 * 4
    assert attempts == []


def test_a_missing_model_changes_nothing(store):
    broken = settings(APP_EMBEDDING_MODEL="no/such-model")
    assert "no benchmarks" in str(match_hub(broken, 1))
    add_benchmark(TEAS[0])
    match_hub(settings(), 1)
    before = matches(), list(Benchmark.select().dicts()), list(ProductRow.select().dicts())
    with pytest.raises(CrawlsuiteError, match="no/such-model: there is no such model"):
        match_hub(broken, 1)
    assert before == (
        matches(),
        list(Benchmark.select().dicts()),
        list(ProductRow.select().dicts()),
    )


def test_rows_deleted_or_replaced_meanwhile_get_no_match(store, monkeypatch):
    for name in TEAS[:4]:
        add_benchmark(name)
    replace_matches = matcher.replace_matches

    def interfere(*arguments):
        assert Benchmark.get().processing
        ProductRow.delete_by_id(1)
        Benchmark.delete_by_id(2)
        ProductRow.update(name="Чайник").where(ProductRow.id == 3).execute()
        return replace_matches(*arguments)

    monkeypatch.setattr(matcher, "replace_matches", interfere)
    match_hub(settings(), 1)
    assert matches().keys() == {(4, 4)}


@pytest.mark.parametrize("wrong", [{"MATCH_TOP_K": 0}, {"MATCH_THRESHOLD": "high"}])
def test_wrong_limits_are_named(store, wrong):
    with pytest.raises(CrawlsuiteError, match="MATCH_TOP_K"):
        match_hub(settings(**wrong), 1)


def test_two_processes_take_turns_and_clear_a_stuck_flag(store, work):
    add_benchmark(TEAS[0])
    Benchmark.update(processing=True).execute()
    outputs = [work.finish(process) for process in [work.start("match"), work.start("match", 1)]]
    assert sorted("newly embedded 11" in output for output in outputs) == [False, True]
    assert all("+25%" in output for output in outputs)
    assert not Benchmark.get().processing
    assert "no benchmark with the id 7" in work.run("match", 7, status=1)


def test_the_comparison_shows_like_sizes_and_keeps_text_as_text(store, capsys):
    ours = add_benchmark("Габа")
    kilos, unsized = add_store("[red]kilos"), add_store("unsized")
    for product in (
        add_product(store, "Габа", amount=50, price=111),
        add_product(store, "Габа", amount=100, price=400),
        add_product(kilos, "[/b]\x1b[2JГаба", amount=1, units="кг", price=2000),
        add_product(unsized, "Габа", "listed", size_known=False),
        add_product(add_store("closed"), "Габа", "gone"),
    ):
        Match.create(benchmark_id=ours.id, product_id=product.id, distance=0.9)
    print_comparison(1)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert [line for line in lines if line.endswith("0.90")] == [
        "[red]kilos [/b] [2JГаба 1 кг 2000.00 -50% 0.90",
        "shop Габа 100 г 400.00 same 0.90",
        "unsized Габа ? 500.00 RUB 0.90",
    ]


def test_the_commands_import_nothing_heavy():
    code = "import sys, crawlsuite.commands.match, crawlsuite.commands.load; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "faiss", "fastembed", "openpyxl"} & set(loaded)
