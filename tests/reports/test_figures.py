"""Which offers count, at what rate, and what price they suggest."""

from datetime import timedelta

import pytest
from openpyxl import load_workbook
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.reports import price_exports
from crawlsuite.reports.alerts.wording import entries
from crawlsuite.reports.comparison import print_comparison
from crawlsuite.reports.export import write_export
from crawlsuite.reports.money import bank_rates, price_text
from crawlsuite.reports.news import news_since
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.prices import compare
from crawlsuite.reports.suggestions import suggest
from crawlsuite.storage.details import BenchmarkDetails
from crawlsuite.storage.models import PriceEvent, ProductRow
from crawlsuite.storage.timestamps import timestamp
from tests.reports.test_prices import benchmark, database, offer  # noqa: F401

ROUBLES = Policy("RUB", {"USD": 80})


def only(policy=ROUBLES):
    [found] = compare(1, policy=policy)
    return found


def detail(ours, **values):
    BenchmarkDetails.create(row_id=ours.id, hub_id=1, sku=ours.sku, **values)
    return ours


def records(export):
    return [dict(zip(export.columns, row, strict=True)) for row in export.rows]


def test_settings_become_a_policy():
    given = {"APP_RATES": "gbp=1.18, USD=0.92", "PRICE_TARGET": "Cheapest", "VAT_PERCENT": "20"}
    expected = Policy(rates={"GBP": 1.18, "USD": 0.92}, target="cheapest", vat_percent=20)
    assert Policy.from_settings(Settings(given)) == expected
    assert Policy.from_settings(Settings({"APP_RATES": {"GBP": 2}})).rates == {"GBP": 2}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("APP_RATES", text) for text in ("GBP", "GBP=1,18", "GBP=0", "GPB=1", "£=1")),
        ("PRICE_TARGET", "mean"),
        ("PRICE_OFFSET_PERCENT", -100),
        ("MIN_MARGIN_PERCENT", 100),
        ("VAT_PERCENT", "nan"),
        ("STALE_AFTER_DAYS", -1),
        ("RATE_STALE_AFTER_DAYS", "never"),
        ("APP_RATES", "GBP=inf"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(CrawlsuiteError, match=name):
        Policy.from_settings(Settings({name: value}))


def test_our_own_rates_come_before_the_banks():
    ours = benchmark(10)
    for store, currency in {"a": "USD", "b": "PLN", "c": "RUB", "d": "GBP"}.items():
        offer(ours, store, 10, currency=currency)
    given, banks, unquoted, same = only(Policy("GBP", {"USD": 0.5}, rate_stale_days=0)).offers
    date, per_euro = bank_rates()
    assert (given.converted_price, given.unit_price, given.rate, given.rate_date) == (
        5,
        5,
        0.5,
        None,
    )
    assert banks.converted_price == pytest.approx(10 * per_euro["GBP"] / per_euro["PLN"], 1e-5)
    assert banks.rate_date == date > "2024"
    assert (unquoted.converted_price, unquoted.excluded) == (None, "another currency")
    assert (same.converted_price, same.rate) == (10, None)


@pytest.mark.parametrize("crawled", [True, False])
def test_a_stale_offer_stays_matched_and_enters_no_figure(crawled):
    ours, then = benchmark(), timestamp(timedelta(15))
    old = offer(ours, "a", 100, crawled=crawled, checked_at=then)
    if not crawled:
        ProductRow.update(updated_at=then).where(ProductRow.id == old).execute()
    offer(ours, "b", 300, checked_at=timestamp(timedelta(13)))
    found = only()
    assert (found.cheapest, found.offers[0].excluded) == (300, "stale price")
    assert found.offers[0].checked_at == then
    assert only(Policy(stale_days=16)).cheapest == only(Policy(stale_days=0)).cheapest == 100


@pytest.mark.parametrize(("grams", "counts"), [(45, False), (50, True), (200, True), (210, False)])
def test_another_size_counts_within_a_factor_of_two(grams, counts):
    offer(benchmark(), "a", grams, grams, kind="other_size")
    found = only()
    assert found.offers[0].unit_price == 100
    assert (found.cheapest, found.offers[0].excluded) == (
        (100, None) if counts else (None, "size too different")
    )


@pytest.mark.parametrize(
    ("theirs", "gap"),
    [
        ({"price": 4, "currency": "USD"}, 25),
        ({"price": 4, "currency": "EUR"}, None),
        ({"price": 320, "amount": 1000}, None),
        ({"price": 320, "checked_at": "2020-01-01 00:00:00"}, None),
    ],
)
def test_a_gap_is_the_same_everywhere(theirs, gap, capsys):
    row = ProductRow.get_by_id(offer(benchmark(), "a", **theirs))
    listing = {name: getattr(row, name) for name in ("url", "name", "sku", "price", "amount")}
    seen = {"currency": theirs.get("currency", "RUB"), "units": "г", "seen_at": timestamp()}
    for event, price in (("new", 9999), ("repriced", row.price)):
        event = listing | seen | {"event": event, "price": price}
        PriceEvent.create(crawler_id=row.crawler_id, key=row.url, **event)
    [news] = news_since(1, seen["seen_at"], policy=ROUBLES, after_id=1)
    assert (news.gap, news.undercuts) == (gap and gap / 100, bool(gap))
    assert ("25.0% dearer at USD=80 (APP_RATES)" in entries([news], [])[0]) == bool(gap)
    assert records(price_exports.prices(policy=ROUBLES))[0]["vs_store_percent"] == gap
    assert records(price_exports.changes(matched=True, policy=ROUBLES))[1]["gap_percent"] == gap
    print_comparison(1, policy=ROUBLES)
    assert ("+25.0%" in capsys.readouterr().out) == bool(gap)


def test_small_prices_keep_their_digits(tmp_path):
    offer(benchmark(0.45, 10000, "шт"), "a", 0.4, 10000, "шт")
    write_export(price_exports.prices(), tmp_path / "p.csv")
    assert ",0.000045,0.00004," in (tmp_path / "p.csv").read_text()
    assert list(map(price_text, (12.5, 1234.567, 0.0035))) == ["12.50", "1234.57", "0.0035"]


@pytest.mark.parametrize(
    ("settings", "cost", "price", "margin", "words"),
    [
        ({}, None, 500, None, "cost is unknown"),
        ({}, 250, 500, 50, "Level with the median of 3 stores (500.00 RUB for our pack size)"),
        ({"target": "cheapest", "offset_percent": -1}, 198, 396, 50, "1% under the cheapest"),
        ({}, 460, 511.12, 10, "Raised from 500.00 to the margin floor of 10%"),
        ({"vat_percent": 20}, 450, 600, 10, "margin floor"),
    ],
)
def test_a_suggestion(settings, cost, price, margin, words):
    ours, policy = detail(benchmark(450, 250), cost=cost), Policy(**settings)
    offer(ours, "a", 800, 500, kind="other_size")
    offer(ours, "b", 500, 250)
    offer(ours, "c", 900, 250)
    suggestion = suggest(only(policy), policy)
    assert suggestion[:2] == (price, margin)
    assert words in suggestion.reason


def test_no_comparable_offer_suggests_nothing(work):
    offer(detail(benchmark(), cost=390), "a", 300, availability="OutOfStock")
    work.run("export", "suggestions", "-o", "s.json")
    [row] = work.feed("s.json")
    assert (row["suggested_price"], row["reason"]) == (
        None,
        "No comparable offer (a: out of stock).",
    )


def test_the_sheet_for_reading(tmp_path):
    ours, _ = benchmark(500, 250), benchmark()
    offer(ours, "=a", 10, 500, currency="USD", kind="other_size")
    offer(ours, "b", 600, 250)
    offer(ours, "c", 100, 250, availability="OutOfStock")
    write_export(price_exports.prices(policy=ROUBLES), tmp_path / "p.xlsx")
    data, overview = load_workbook(tmp_path / "p.xlsx").worksheets
    titles, *rows = overview.iter_rows()
    first, second = ({t.value: cell for t, cell in zip(titles, row, strict=True)} for row in rows)
    assert [first[store].value for store in ("=a", "b", "c")] == [400, 600, "out of stock"]
    assert first["=a"].fill.fgColor.rgb != first["b"].fill.fgColor.rgb
    assert (first["Gap to cheapest"].value, first["b"].number_format) == (0.25, "#,##0.00")
    assert "asks 10.00 USD for 500 г, USD=80 (APP_RATES)" in first["Note"].value
    assert second["Note"].value == "not matched yet"
    assert {cell.data_type for cell in titles} == {"s"}
    assert data.max_row == 5
