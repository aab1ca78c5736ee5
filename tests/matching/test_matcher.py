import math
import shutil
import subprocess
import sys
from array import array

import pytest
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching import matcher, score
from crawlsuite.matching.choices import AFTER_REJECTION, Limits, Score, choose
from crawlsuite.matching.embedder import SMALL_MODEL, Embedder
from crawlsuite.matching.matcher import Matcher
from crawlsuite.matching.model_files import cache_folder
from crawlsuite.matching.queries.embeddings import Embedded, save_vectors, stored_vectors
from crawlsuite.matching.queries.scores import basis_of, save_scores
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import Benchmark, CrawledProduct, Match, ProductRow, Store
from crawlsuite.storage.pairs import MATCH, NEAR_MISS, OTHER_SIZE, Pair
from tests.conftest import crash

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
    defaults = {"APP_EMBEDDING_MODEL": SMALL_MODEL, "APP_EMBEDDING_PROMPT": "name"}
    defaults |= {"MATCH_TOP_K": 10, "MATCH_THRESHOLD": 0.8}
    return Settings(defaults | changes)


def match_hub(settings, *arguments):
    return Matcher(settings).match(*arguments)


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
    return ProductRow.create(crawler_id=store.id, name=name, sku=f"p{url[17:]}", url=url, **columns)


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
    assert all(0.8 <= array("f", [score])[0] < 1 for score in matches().values())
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


def test_a_model_whose_files_change_is_another_model(store, tmp_path):
    add_benchmark(TEAS[0])
    snapshot = next(cache_folder().glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*"))
    folder = shutil.copytree(snapshot, tmp_path / "model")
    own = settings(APP_EMBEDDING_MODEL=str(folder))
    assert [match_hub(own, 1).embedded for _ in range(2)] == [11, 0]
    with (folder / "tokenizer.json").open("a") as file:
        file.write("\n")
    assert match_hub(own, 1).embedded == 11
    assert matches().keys() == {(1, 1)}


def test_a_cached_model_loads_without_the_network(monkeypatch):
    Embedder(SMALL_MODEL).embed(["tea"])
    attempts = []
    monkeypatch.setattr("socket.getaddrinfo", lambda *address, **_: attempts.append(address))
    assert len(Embedder(SMALL_MODEL).embed(["tea"])["tea"]) == 384 * 4
    assert attempts == []


def test_without_the_model_the_other_evidence_matches(store, caplog):
    broken = settings(APP_EMBEDDING_MODEL="no/such-model")
    assert "no benchmarks" in str(match_hub(broken, 1))
    assert not caplog.text
    add_benchmark(TEAS[0])
    match_hub(broken, 1)
    assert caplog.text.count("no/such-model: there is no such model") == 1
    assert matches().keys() == {(1, 1)}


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
    assert all("-20.0%" in output for output in outputs)
    assert not Benchmark.get().processing
    assert "no benchmark with the id 7" in work.run("match", 7, status=1)


def test_the_commands_import_nothing_heavy():
    code = "import sys, crawlsuite.commands.match, crawlsuite.commands.load; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "faiss", "fastembed", "openpyxl"} & set(loaded)


def pairs(kind):
    return {(pair.benchmark_id, pair.product_id) for pair in Pair.select().where(Pair.kind == kind)}


def test_another_size_stays_out_of_the_hubs_table_even_when_confirmed(store):
    add_benchmark(TEAS[0])
    larger = add_product(store, TEAS[0], amount=0.25, units="кг", price=1100)
    unsized = add_product(add_store("unsized"), TEAS[0], "listed", False, amount=100, units="шт")
    match_hub(settings(), 1)
    Matcher(settings()).review(1, larger.id, True)
    assert matches().keys() == {(1, 1), (1, unsized.id)}
    assert pairs(OTHER_SIZE) == {(1, larger.id)}


def test_verdicts_last_until_they_are_undone(store, work):
    add_benchmark(TEAS[0])
    work.run("review", "reject", 1, 1)
    work.run("review", "confirm", 1, 9)
    match_hub(settings(), 1)
    assert matches() == {(1, 9): 1}
    for product in (1, 9):
        Matcher(settings()).review(1, product, None)
    assert matches().keys() == {(1, 1)}
    assert "no product with the id 99" in work.run("review", "confirm", 1, 99, status=1)


def test_a_verdict_follows_its_product_and_not_its_id(store):
    add_benchmark(TEAS[9])
    Matcher(settings()).review(1, 10, False)
    ProductRow.update(id=11).where(ProductRow.id == 10).execute()
    add_product(store, TEAS[9], id=10)
    match_hub(settings(), 1)
    assert matches().keys() == {(1, 10)}


def test_one_deleted_match_is_a_verdict_and_a_wipe_is_not(store):
    for name in TEAS[:5]:
        add_benchmark(name)
    match_hub(settings(), 1)
    Match.create(benchmark_id=2, product_id=9, distance=1)
    Match.delete().where(Match.benchmark_id == 1).execute()
    match_hub(settings(), 1)
    after = matches()
    assert after.keys() == {(2, 2), (2, 9), (3, 3), (4, 4), (5, 5)}
    Match.delete().execute()
    assert "All 5 matches had gone at once" in str(match_hub(settings(), 1))
    assert matches() == after
    Match.delete().where(Match.product_id == 9).execute()
    match_hub(settings(), 1)
    assert (2, 9) not in matches()


@pytest.mark.parametrize(
    "removed",
    [Match.benchmark_id == 1, Match.product_id <= 10, Match.product_id != 20],
    ids=["a benchmark's", "a store's", "all but one"],
)
def test_each_removal_is_a_rejection_while_any_match_is_left(store, removed):
    second = add_store("second")
    for name in TEAS:
        add_benchmark(name)
        add_product(second, name)
    match_hub(settings(), 1)
    count, left = Match.delete().where(removed).execute(), matches()
    assert f"taken as rejections: {count}." in str(match_hub(settings(), 1))
    assert "rejections" not in str(match_hub(settings(), 1))
    assert matches() == left


def test_removals_in_the_hub_are_listed_and_can_be_undone(store, work):
    for name in TEAS[:5]:
        add_benchmark(name)
    match_hub(settings(), 1)
    assert "no verdicts" in work.run("review", "list")
    Match.delete().where(Match.benchmark_id == 1).execute()
    assert "taken as rejections: 1." in work.run("review", "reject", 2, 2)
    Match.delete().where(Match.benchmark_id == 3).execute()
    lines = work.run("review", "list").splitlines()
    assert [line.partition(" on ")[0] for line in lines] == [
        "1 1  rejected in the hub",
        "2 2  rejected by review",
        "3 3  rejected in the hub",
    ]
    assert TEAS[0] in lines[0]
    assert "taken back: 2." in work.run("review", "undo", "--removed")
    assert matches().keys() == {(1, 1), (3, 3), (4, 4), (5, 5)}


def test_a_removal_between_two_turns_of_a_match_is_kept(store, monkeypatch, between_turns):
    for name in TEAS[:3]:
        add_benchmark(name)
    match_hub(settings(), 1)
    monkeypatch.setattr("crawlsuite.matching.queries.matches.BENCHMARKS_AT_ONCE", 1)
    between_turns(lambda work: work.sql("DELETE FROM product_benchmark WHERE benchmark_id = 3"))
    assert matcher.replace_matches(1, {1, 2, 3}, Limits(10, 0.8))[1].rejected == 1
    assert matches().keys() == {(1, 1), (2, 2)}


def test_scores_whose_saving_was_cut_short_are_made_again(store, between_turns):
    add_benchmark(TEAS[0])
    match_hub(settings(), 1)
    between_turns(crash)
    with pytest.raises(KeyboardInterrupt):
        save_scores(store.id, basis_of(store.id), None, [])
    between_turns(lambda work: None)
    assert match_hub(settings(), 1).pairs == {MATCH: 1}


def test_a_warm_matcher_sees_edits(store):
    add_benchmark(TEAS[0])
    warm = Matcher(settings())
    warm.match(1)
    ProductRow.update(name="Чайник стеклянный").where(ProductRow.id == 1).execute()
    ProductRow.update(name=TEAS[0]).where(ProductRow.id == 2).execute()
    warm.match(1, [1])
    assert matches().keys() == {(1, 2)}


def test_with_nothing_changed_nothing_is_scored(store, monkeypatch):
    add_benchmark(TEAS[0])
    match_hub(settings(), 1)
    ProductRow.update(price=510).execute()
    monkeypatch.setattr("crawlsuite.matching.score.find_matches", None)
    assert match_hub(settings(), 1).pairs == {MATCH: 1}
    Matcher(settings()).review(1, 1, False)
    assert not matches()


def test_scoring_the_changes_gives_what_scoring_all_does(store, monkeypatch):
    gardens = ["Мадури", "Ратна", "Кэнди", "Димбула", "Нилгири", "Сикким", "Дарма", "Тераи"]
    for name in (f"{tea} {garden}" for tea in TEAS for garden in gardens):
        add_product(store, name)
        add_benchmark(name)
    match_hub(settings(), 1)
    ProductRow.update(name="Чайник стеклянный").where(ProductRow.id == 11).execute()
    add_product(store, Benchmark.get_by_id(70).name)
    ProductRow.delete().where(ProductRow.id == 1).execute()
    Benchmark.update(name=TEAS[5]).where(Benchmark.id == 20).execute()
    asked, find = [], score.find_matches
    monkeypatch.setattr(score, "find_matches", lambda *a: asked.extend(a[2]) or find(*a))
    match_hub(settings(), 1)
    assert 0 < len(asked) < Benchmark.select().count()
    by_changes = matches()
    db.execute_sql("DELETE FROM crawlsuite_scored")
    match_hub(settings(), 1)
    assert by_changes.keys() == matches().keys() >= {(20, 6), (70, 91)}


def scored(product, score, benchmark=1):
    return Score(1, benchmark, product, score, False, None)


def test_after_a_rejection_a_weaker_candidate_goes_to_review():
    scores = [scored(1, 0.95), scored(2, 0.85), scored(3, 0.85)._replace(crawler_id=2)]
    choices = choose(scores, {(1, 1): False}, (), Limits(10, 0.8))
    assert choices == {(1, 2): (NEAR_MISS, 0.85, AFTER_REJECTION), (1, 3): (MATCH, 0.85, None)}


def test_a_confirmed_product_is_no_other_benchmarks_match(store):
    for name in TEAS[:2]:
        add_benchmark(name)
    Benchmark.update(sku=Benchmark.name).execute()
    match_hub(settings(), 1)
    Matcher(settings()).review(2, 1, True)
    assert (1, 1) in pairs(NEAR_MISS)
    Matcher(settings()).review(2, 1, None)
    assert matches().keys() == {(1, 1), (2, 2)}


def test_a_stores_vectors_are_read_without_those_of_stores_that_were_crawled_beside_it(store):
    def steps_to_read(ids):
        steps = []
        db.connection().set_progress_handler(lambda: steps.append(1), 1)
        assert [id_ for id_, *_ in stored_vectors(ProductRow, ids)] == ids
        db.connection().set_progress_handler(None, 1)
        return len(steps)

    save_vectors(ProductRow, (Embedded(p.id, p.name, b"1234", "-") for p in ProductRow.select()))
    steps_to_read([1, 2])  # SQLite prepares the statement.
    assert steps_to_read([1, 10]) <= steps_to_read([1, 2])
