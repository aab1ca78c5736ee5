"""Which currency is ours, and which rates may be used."""

from datetime import timedelta

import pytest

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.loading.load import load_benchmarks, load_products
from crawlsuite.loading.queries.currencies import keep_currency, loaded_currency
from crawlsuite.reports import money, price_exports
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.suggestions import suggest
from crawlsuite.storage.database import db
from crawlsuite.storage.models import Benchmark, CrawledProduct, PriceEvent, ProductRow
from crawlsuite.storage.timestamps import timestamp
from tests.reports.test_figures import only
from tests.reports.test_prices import benchmark, database, offer  # noqa: F401


@pytest.fixture
def bank(monkeypatch):
    def quote(days_ago):
        day = timestamp(timedelta(days_ago))[:10]
        monkeypatch.setattr(money, "bank_rates", lambda: (day, {"EUR": 1, "GBP": 0.5, "USD": 2}))
        money._bank_rate.cache_clear()
        return day

    yield quote
    money._bank_rate.cache_clear()


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "f.csv").write_text(text)
        return tmp_path / "f.csv"

    return write


def sold_in(*currencies):
    ours = benchmark(10)
    for store, currency in enumerate(currencies):
        offer(ours, f"store{store}", 10, currency=currency)
    return ours


def notes(policy=None):
    return " ".join(price_exports.prices(policy=policy).notes)


def test_the_currency_of_all_stores_is_taken_for_ours():
    sold_in("EUR", "EUR")
    assert (only(None).currency, only(None).median) == ("EUR", 10)
    assert "taken to be in EUR" in notes()


def test_among_several_currencies_ours_is_unknown():
    sold_in("GBP", "GBP", "EUR")
    found = only(None)
    assert (found.currency, found.median, suggest(found, Policy()).price) == (None, None, None)
    assert {each.excluded for each in found.offers} == {"our currency unknown"}
    assert "--currency" in notes()
    assert only(Policy("EUR", {"GBP": 2})).median == 20


def test_a_later_store_in_another_currency_unsettles_ours_and_never_relabels_it():
    ours = sold_in("GBP")
    assert only(None).currency == "GBP"
    offer(ours, "later", 10, currency="EUR")
    assert only(None).currency is None
    CrawledProduct.delete().where(CrawledProduct.currency == "GBP").execute()
    assert only(None).currency is None


def test_a_store_that_switches_leaves_ours_as_it_was():
    sold_in("PLN")
    row = ProductRow.get()
    listing = {name: getattr(row, name) for name in ("crawler_id", "url", "name", "sku", "price")}
    for event, currency in ("new", "EUR"), ("repriced", "PLN"):
        PriceEvent.create(key="k", event=event, currency=currency, seen_at=timestamp(), **listing)
    assert (only(None).currency, only(Policy("PLN")).currency) == ("EUR", "PLN")


def test_a_currency_with_a_given_rate_is_not_taken_for_ours():
    sold_in("GBP", "GBP", "USD")
    found = only(Policy(rates={"GBP": 1.3}))
    assert (found.currency, found.median) == ("USD", 13)


@pytest.mark.parametrize(
    ("price", "stores", "ours"),
    [
        ("$5", ["CAD", "EUR"], "CAD"),
        ("$5", ["USD"], "USD"),
        ("$5", ["CAD", "USD"], None),
        ("$5", ["EUR"], None),
        ("5 kr", ["EUR"], None),
        ("5 kr", ["EUR", "SEK"], "SEK"),
        ("£5", ["EUR"], "GBP"),
    ],
)
def test_a_shared_sign_only_narrows_ours_down(file, price, stores, ours):
    load_benchmarks(file(f"sku,name,price\n{sold_in(*stores).sku},Tea,{price}"))
    assert only(None).currency == ours


def test_a_stated_currency_settles_a_sign_for_good(file):
    path = file("name,price\nTea,$5")
    for currency in None, "CAD", None:
        assert load_benchmarks(path, currency=currency).problems == []
    assert loaded_currency("hub", 1) == "CAD"
    assert load_benchmarks(path, currency="EUR").problems
    with pytest.raises(CrawlsuiteError, match="not in CAD"):
        load_benchmarks(file("name,Price (EUR)\nTea,5"), currency="CAD")


def test_a_mistaken_currency_can_be_corrected(file):
    path = file("name,price\nTea,5")
    load_benchmarks(path, currency="USD")
    with pytest.raises(CrawlsuiteError, match="--currency and --replace"):
        load_benchmarks(path, currency="EUR")
    load_benchmarks(path, currency="EUR", replace=True)
    with pytest.raises(CrawlsuiteError, match="earlier ones are in EUR"):
        load_benchmarks(file("name,price\nTea,£5"), replace=True)


def load_rival(file, price, **options):
    load_products(file(f"sku,name,price\nR,Tea,{price}"), "rival", **options)
    its = {"benchmark_id": Benchmark.get().id, "product_id": ProductRow.get(sku="R").id}
    db.execute_sql("DELETE FROM product_benchmark WHERE product_id = :product_id", its)
    db.execute_sql("INSERT INTO product_benchmark VALUES (:product_id, :benchmark_id, 1)", its)
    return next(each for each in only(None).offers if each.store == "rival")


@pytest.mark.parametrize(
    ("ours", "theirs", "is_compared"),
    [
        ("$5", "$4", True),
        ("5", "$4", True),
        ("5 CAD", "$4", True),
        ("5 kr", "4 kr", True),
        ("5 EUR", "$4", False),
        ("5 kr", "$4", False),
    ],
)
def test_a_stores_shared_sign_names_no_currency(file, ours, theirs, is_compared):
    load_benchmarks(file(f"name,price\nTea,{ours}"))
    found = load_rival(file, theirs)
    assert (found.currency, found.rate, PriceEvent.get().currency) == (None, None, None)
    assert found.excluded == (None if is_compared else "currency unknown")
    assert ("rival are taken to be in your" if is_compared else "rival are not compared") in notes()


def test_a_stores_sign_counts_against_inferring_ours(file):
    sold_in("EUR")
    assert load_rival(file, "$4").excluded == "currency unknown"
    assert only(None).currency is None


def test_a_stores_sign_is_settled_for_good_by_a_code_that_fits_it(file):
    load_benchmarks(file("name,price\nTea,5 EUR"))
    load_rival(file, "$4")
    with pytest.raises(CrawlsuiteError, match=r"earlier ones are in \$"):
        load_rival(file, "£4")
    for currency in "AUD", None:
        assert load_rival(file, "$4", currency=currency).currency == "AUD"
    assert "rival" not in notes()


def test_a_sign_means_the_currency_that_the_store_is_crawled_in(file):
    sold_in("CAD")
    load_products(file("name,price\nMate,$5"), "store0")
    assert loaded_currency("store", 1) == "CAD"


@pytest.mark.parametrize("cell", ["рубли", "n/a"])
def test_a_currency_cell_as_people_fill_it(file, cell):
    assert load_benchmarks(file(f"name,price,currency\nTea,5 ₽,{cell}")).added == 1


def test_a_column_of_unknown_words_can_be_overruled(file):
    path = file("name,price,currency\nTea,5,Bucks")
    assert "--column currency= --currency" in load_benchmarks(path).problems[0]
    assert load_benchmarks(path, columns={"currency": ""}, currency="USD").added == 1


def test_a_word_that_is_no_currency_skips_its_row(file):
    cells = ["net", "XYZ", "978", "eur", "€", "Euro", "Euro (EUR)"]
    lines = (f"Tea {n},5,{cell}" for n, cell in enumerate(cells))
    summary = load_benchmarks(file("\n".join(["name,price,currency", *lines])))
    assert summary.problems[0].startswith("row 2: currency 'net' is unknown; write its code")
    assert (len(summary.problems), summary.added, loaded_currency("hub", 1)) == (3, 4, "EUR")


def test_a_word_that_was_once_stored_as_a_currency_binds_nothing(file):
    keep_currency("hub", 1, "NET")
    sold_in("EUR")
    assert only(None).currency == "EUR"
    assert load_benchmarks(file("name,price\nTea,£5")).added == 1


def test_a_stale_rate_sets_no_figure(bank):
    sold_in("GBP", "USD", "RUB")
    policy = Policy("EUR", {"USD": 0.9})
    bank(days_ago=100)
    assert only(policy).median == 14.5
    day = bank(days_ago=140)
    found = only(policy)
    assert (found.median, found.offers[0].excluded) == (9, "stale rate")
    assert (found.offers[0].converted_price, suggest(found, policy).price) == (None, 9)
    assert f"rates are of {day}. Set APP_RATES=GBP=…" in notes(policy)
    assert "RUB are not compared: there is no exchange rate" in notes(policy)
    assert only(Policy("EUR", rate_stale_days=0)).median == 12.5
