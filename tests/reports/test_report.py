"""The report as a reader meets it, in real Chromium."""

import json

import pytest
from playwright.sync_api import sync_playwright

from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.middlewares.browser.chromium import LAUNCH_FLAGS, find_chromium
from crawlsuite.reports.page.data import gather
from crawlsuite.reports.page.render import write_page
from crawlsuite.runs.account import Account
from crawlsuite.runs.queries import finish_run, start_run
from crawlsuite.shops.queries.products import record_prices
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import Benchmark, CrawledProduct, Match, ProductRow, Store
from crawlsuite.storage.pairs import MATCH, NEAR_MISS, OTHER_SIZE, Pair

MARKUP = "</script><!--<script><img src=x onerror=alert(1)> {{ 7*7 }} &amp;"


@pytest.fixture(autouse=True)
def database(work):
    open_database(str(work.database))
    yield
    db.close()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(None), args=LAUNCH_FLAGS)


@pytest.fixture
def view(browser, work):
    """Opens a report, and checks afterwards that it logged no error and asked for nothing."""
    path, page, faults = work.folder / "report.html", browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_report(hub=1, width=1200):
        write_page(gather(hub, None), path)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert not faults


def ours(name, price=100):
    save_benchmarks(1, [{"sku": name, "name": name, "price": price, "amount": 100, "units": "г"}])
    return Benchmark.get(sku=name)


def theirs(benchmark, price, store="north", kind=MATCH, grams=100, url=None, earlier=()):
    """`earlier` holds the (price, grams) that the store asked before."""
    shop, _ = Store.get_or_create(hub_id=1, name=store, selector=store, url=f"http://{store}.test")
    key = f"{benchmark.id}-{grams}-{kind}"
    url = url or f"http://127.0.0.1/{key}"
    values = {"crawler_id": shop.id, "key": key, "url": url, "name": benchmark.name, "sku": key}
    values |= {"price": price, "amount": grams, "units": "г", "currency": "RUB"}
    product = ProductRow.create(**values)
    CrawledProduct.create(
        **values, status="listed", availability="InStock", sku_known=True, size_known=True
    )
    for asked, amount in (*earlier, (price, grams)):
        record_prices(shop.id, "repriced", [values | {"price": asked, "amount": amount}])
    ids = {"benchmark_id": benchmark.id, "product_id": product.id}
    Pair.create(
        **ids,
        benchmark_sku=benchmark.sku,
        product_sku=key,
        crawler_id=shop.id,
        kind=kind,
        score=0.9,
    )
    if kind == MATCH:
        Match.create(**ids, distance=0.9)
    return product


def record_run(subject, status, account):
    finish_run(start_run("spider", subject), status, json.dumps(account.as_record()))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_prices_are_plotted_sorted_and_searched(view):
    ours("Без пары")
    theirs(ours("Зелёный"), 125)
    assam = ours("Ассам")
    for store, price in {"north": 50, "south": 80, "west": 200}.items():
        theirs(assam, price, store)
    page = view()
    assert texts(page, "#headlines dd")[:4] == ["2", "1", "1", "0"]
    assert texts(page, ".benchmark td:last-child") == ["+25%", "−20%", "no match"]
    page.select_option("#basis", "cheapest")
    assert texts(page, ".gap") == ["+100%", "−20%"]
    page.click("[data-sort=gap]")
    assert texts(page, ".opener") == ["Зелёный", "Ассам", "Без пары"]
    page.click("[data-sort=name]")
    assert texts(page, ".opener") == ["Ассам", "Без пары", "Зелёный"]
    page.fill("#search", "NORTH зеленый")
    assert texts(page, ".opener") == ["Зелёный"]
    page.fill("#search", "")
    page.get_by_label("dearer, 40%+: 1").click()
    assert texts(page, ".opener") == ["Ассам"]


def test_a_row_opens_to_offers_and_the_history_of_the_same_pack(view):
    tea = ours("Ассам")
    theirs(tea, 90, earlier=[(45, 50), (120, 100), (110, 100)])
    theirs(tea, 200, "south", OTHER_SIZE, grams=250)
    page = view()
    page.press(".opener", "Enter")
    north, south = texts(page, ".offers li")
    assert "120.00 → 90.00" in north
    assert "other size" not in north
    assert "other size" in south
    assert "80.00 RUB per 100 g" in south
    assert page.locator(".offers li:first-child circle").count() == 3
    page.click(".opener")
    assert not texts(page, ".offers")


@pytest.mark.parametrize("address", [{}, {"url": "http://north.test/1"}])
def test_a_loaded_product_has_its_history_too(view, address):
    tea = ours("Ассам")
    for price in (120, 90):
        row = {"sku": "1", "name": "Ассам", "amount": 100, "units": "г", "price": price}
        save_products("north", 1, [row | address])
    Match.create(benchmark_id=tea.id, product_id=ProductRow.get().id, distance=1.0)
    page = view()
    page.click(".opener")
    assert "120.00 → 90.00" in page.text_content(".offers li")


def test_near_misses_name_their_commands_until_a_person_matches_them(view):
    tea = ours("Ассам")
    settled, waiting = (theirs(tea, 90, store, NEAR_MISS) for store in ("north", "south"))
    Match.create(benchmark_id=tea.id, product_id=settled.id, distance=1.0)
    page = view()
    assert "south · 90.00 RUB for 100 г" in page.text_content("#review li")
    assert texts(page, "#review code") == [
        f"crawlsuite review {verdict} {tea.id} {waiting.id}" for verdict in ("confirm", "reject")
    ]
    assert not texts(view(hub=2), "#review code, .benchmark")


def test_a_troubled_crawl_comes_first_with_its_account(view):
    account = Account(notes=["Skipped 3 of 40 listing pages."])
    account.pages["fetched"] = 1200
    account.drop("no price")
    record_run("Los Angeles", "complete", account)
    account.problem("HTTP 503", "http://127.0.0.1/page")
    record_run("Los Angeles", "incomplete", account)
    start_run("articles", "articles")
    city, articles = texts(view(), "#crawls li > .run")
    for fact in ("incomplete", "1,200 fetched", "1 no price", "Skipped 3", "HTTP 503", "/page"):
        assert fact in city
    assert "running" in articles


def test_scraped_text_stays_text_and_fits_a_phone(view):
    name = MARKUP + "ш" * 200
    tea = ours(name, 1_234_567)
    theirs(tea, 90, MARKUP, url="javascript:alert(1)")
    theirs(tea, 90, kind=NEAR_MISS, url="data:text/html,http://127.0.0.1/")
    account = Account(notes=[name], problems={name: [" JavaScript:alert(1)"]})
    record_run(name, "failed", account)
    page = view(width=360)
    page.click(".opener")
    for section in (".opener", ".offers li", "#review li", ".note", ".problem"):
        assert name in page.text_content(section)
    assert page.locator("img, main a").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_many_benchmarks_are_drawn_a_page_at_a_time(view):
    save_benchmarks(1, ({"sku": f"S{n}", "name": f"Tea {n}", "price": 1} for n in range(5000)))
    page = view()
    page.click("[data-sort=name]")
    page.get_by_text("Next").click()
    assert texts(page, ".opener") == [f"Tea {n}" for n in range(25, 50)]
    page.fill("#search", "s4999")
    assert texts(page, ".opener") == ["Tea 4999"]


def test_an_empty_database_says_what_to_do(view):
    page = view()
    assert "load benchmarks" in page.text_content("#prices")
    assert "Nothing has been crawled" in page.text_content("#crawls")


def test_the_command_keeps_the_old_report_when_it_fails(work):
    report = work.folder / "out.html"
    work.run("report", "-o", report)
    written = report.read_text()
    assert "default-src 'none'" in written
    assert ".html" in work.run("report", "-o", "out.csv", status=2)
    work.env["APP_DATABASE_URL"] = "mistyped.db"
    assert "no database" in work.run("report", "-o", report, status=1)
    assert report.read_text() == written


def test_a_mistyped_city_is_not_a_crawl_that_needs_a_look():
    record_run("Los Angelos", "failed", Account(is_wrong_call=True))
    assert gather(1, None)["crawls"] == []
