"""The report as a reader meets it, in real Chromium."""

import pytest
from playwright.sync_api import expect
from scrapy.settings import Settings

from crawlsuite.jobs.health import crawl_health
from crawlsuite.loading.queries.benchmarks import save_benchmarks
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.loading.queries.unfinished import UnfinishedLoad
from crawlsuite.reports.page.data import Figures, days_ago
from crawlsuite.reports.page.histories import thinned
from crawlsuite.reports.page.render import write_page
from crawlsuite.runs.account import Account
from crawlsuite.runs.queries import start_run
from crawlsuite.storage.database import db, lock, open_database
from crawlsuite.storage.models import Match, PriceEvent, ProductRow
from crawlsuite.storage.pairs import NEAR_MISS, OTHER_SIZE
from tests.reports.hubs import ours, record_run, texts, theirs

MARKUP = "</script><!--<script><img src=x onerror=alert(1)> {{ 7*7 }} &amp;"


@pytest.fixture(autouse=True)
def database(work):
    open_database(str(work.database))
    yield
    db.close()


@pytest.fixture
def view(browser, work):
    """Opens a report, and checks afterwards that it logged no error and asked for nothing."""
    path, page, faults = work.folder / "report.html", browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_report(section="prices", hub=1, width=1200):
        write_page(Figures(hub, Settings()).everything() | {"crawls": crawl_health(hub)}, path)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("about:blank")
        page.goto(f"{path.as_uri()}#view={section}")
        return page

    yield open_report
    page.close()
    assert not faults


def test_prices_are_plotted_sorted_and_searched(view):
    ours("Без пары")
    theirs(ours("Зелёный"), 125)
    assam = ours("Ассам")
    for store, price in {"north": 50, "south": 80, "west": 200}.items():
        theirs(assam, price, store)
    page = view("today")
    assert texts(page, "#headlines b")[:4] == ["2", "1", "1", "0"]
    assert texts(page, "#reprice b") == ["125.00 RUB", "80.00 RUB"]
    page.click("nav >> text=Prices")
    assert texts(page, ".benchmark td:last-child") == ["+25%", "−20%", "not matched yet"]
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


def test_a_row_opens_to_offers_and_a_history_that_shows_a_shrunken_pack(view):
    tea = ours("Ассам")
    theirs(tea, 90, earlier=[(90, 120)])
    theirs(tea, 200, "south", OTHER_SIZE, grams=200)
    page = view()
    page.press(".opener", "Enter")
    north, south = texts(page, ".offers li")
    assert "75.00 → 90.00 per 100 г" in north
    assert "Pack shrank from 120 г to 100 г" in north
    assert "checked 20" in north
    assert "other size" not in north
    assert "other size" in south
    assert "100.00 RUB per 100 g" in south
    page.press("summary", "Enter")
    assert "90.00 RUB for 120 г" in page.text_content(".points")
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
    page = view("review")
    assert texts(page, ".theirs small") == ["south", "90.00 RUB for 100 г"]
    assert texts(page, "#review li code") == [
        f"crawlsuite review {verdict} {tea.id} {waiting.id}" for verdict in ("confirm", "reject")
    ]
    assert not texts(view("review", hub=2), "#review li")


def test_a_troubled_crawl_comes_first_with_its_account(view):
    account = Account(notes=["Skipped 3 of 40 listing pages."])
    account.pages["fetched"] = 1200
    account.drop("no price")
    record_run("Los Angeles", "complete", account)
    account.problem("HTTP 503", "http://127.0.0.1/page")
    record_run("Los Angeles", "incomplete", account)
    start_run("articles", "articles")
    city, articles = texts(view("crawls"), "#crawls li")
    for fact in ("incomplete", "1,200 fetched", "1 no price", "Skipped 3", "HTTP 503", "/page"):
        assert fact in city
    assert "interrupted" in articles  # Nobody holds its lock.


def test_scraped_text_stays_text_and_fits_a_phone(view):
    name = MARKUP + "ш" * 200
    tea = ours(name, 1_234_567)
    theirs(tea, 90, MARKUP, url="javascript:alert(1)")
    theirs(tea, 90, kind=NEAR_MISS, url="data:text/html,http://127.0.0.1/")
    account = Account(notes=[name], problems={name: [" JavaScript:alert(1)"]})
    record_run(name, "failed", account)
    page = view(width=360)
    page.click(".opener")
    assert name in page.inner_text(".offers li")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    parts = {
        "Prices": ".opener",
        "Today": "#troubles li",
        "Review": ".pair",
        "Stores": ".problem",
    }
    for tab, part in parts.items():
        page.click(f"nav >> text={tab}")
        assert name in page.inner_text(part)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not texts(page, "img, a:not([href^='#'], [href^='http://'])")


def test_on_a_phone_the_reason_for_a_price_has_the_whole_width(view):
    theirs(ours("Assam"), 90)
    page = view(width=360)
    page.click("nav >> text=Today")
    assert page.locator("#reprice li > small").bounding_box()["width"] > 250


def test_on_a_phone_a_headline_figure_stays_on_one_line(view):
    theirs(ours("Assam"), 90)
    page = view(width=360)
    page.click("nav >> text=Today")
    figure = page.locator("#headlines b").first
    height = figure.bounding_box()["height"]
    figure.evaluate("node => node.textContent = '80,000'")
    assert figure.bounding_box()["height"] == height
    assert figure.evaluate("node => node.scrollWidth <= node.clientWidth")


def test_many_benchmarks_are_drawn_a_page_at_a_time(view):
    save_benchmarks(1, ({"sku": f"S{n}", "name": f"Tea {n}", "price": 1} for n in range(5000)))
    page = view()
    page.click("[data-sort=name]")
    page.press("#prices >> text=Next", "Enter")
    page.keyboard.press("Enter")
    assert texts(page, ".opener") == [f"Tea {n}" for n in range(50, 75)]
    page.fill("#search", "s4999")
    assert texts(page, ".opener") == ["Tea 4999"]


def test_an_empty_database_says_what_to_do(view):
    page = view()
    assert "load benchmarks" in page.text_content("#prices")
    assert "Nothing has been crawled" in view("crawls").text_content("#crawls")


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
    assert crawl_health(1) == []


def test_back_restores_the_filters_with_their_figures(view):
    tea = ours("Crème brûlée")
    product = theirs(tea, 50)
    theirs(tea, 200, "south")
    theirs(ours("Assam"), 100)
    page = view()
    page.fill("#search", f"creme BRULEE {product.sku}")
    page.select_option("#basis", "cheapest")
    assert texts(page, ".gap") == ["+100%"]
    page.go_back()
    expect(page.locator("#basis")).to_have_value("median")
    assert texts(page, ".gap") == ["−20%"]
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    assert texts(page, ".gap") == ["0%", "−20%"]


def test_today_looks_back_as_far_as_is_chosen(view):
    theirs(ours("Assam"), 90, earlier=[(120, 100)])
    for event_id, days in ((1, 20), (2, 3)):
        PriceEvent.update(seen_at=days_ago(days)).where(PriceEvent.id == event_id).execute()
    page = view("today")
    assert not texts(page, "#changes li")
    page.select_option("#period", "7")
    for fact in ("Assam", "120.00 → 90.00 RUB", "−25%", "now undercuts us", "we are 11% dearer"):
        assert fact in page.text_content("#changes li")


def test_a_run_of_one_page_does_not_mend_a_store():
    theirs(ours("Assam"), 90)
    record_run("store north", "incomplete", Account(problems={"HTTP 503": []}))
    for _ in range(30):
        record_run("store north", "complete", Account(), ["urls"])
    [health] = crawl_health(1)
    assert (health["whole"]["status"], health["needs_a_look"]) == ("incomplete", True)
    record_run("store north", "complete", Account())
    start_run("store", "store north")
    with lock("store north"):
        [health] = crawl_health(1)
    assert (health["is_running"], health["needs_a_look"]) == (True, False)


def test_a_long_history_keeps_its_start_its_extremes_and_its_latest_prices():
    points = [(day, {101: 1, 203: 99}.get(day, 10 + day % 7)) for day in range(365)]
    kept = thinned(points, 40)
    assert len(kept) <= 42
    assert kept == sorted(kept)
    assert {points[0], points[101], points[203], *points[-20:]} <= set(kept)


def test_what_the_figures_lack_stands_above_them(view):
    theirs(ours("Assam"), 90)
    UnfinishedLoad.create(hub_id=1, file=MARKUP, row_count=9)
    assert texts(view("today"), "#warnings p")[0].startswith(f"Only part of {MARKUP} is loaded")
