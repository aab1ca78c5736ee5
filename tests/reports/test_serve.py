"""`serve` as a pricing manager meets it, in real Chromium."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from playwright.sync_api import expect
from scrapy.utils.project import get_project_settings

from crawlsuite.demo.webshop import WebShop
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.jobs.reviews import give_verdict, product_at, stored_product
from crawlsuite.jobs.stores import add_shop, coverage_of
from crawlsuite.loading.queries.product_uploads import save_products
from crawlsuite.loading.queries.removals import delete_products
from crawlsuite.matching.matcher import Matcher
from crawlsuite.reports.page.data import Figures
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import Benchmark, PriceEvent, ProductImage, Store
from crawlsuite.storage.pairs import NEAR_MISS
from tests.conftest import PATIENCE
from tests.reports.hubs import ours, theirs


@pytest.fixture(autouse=True)
def database(work):
    open_database(str(work.database))
    yield
    db.close()


@pytest.fixture
def address(work, request):
    work.env |= getattr(request, "param", {})
    server = work.start("serve", "-s", "BROWSERS=0")

    def printed():
        server.log.seek(0)
        return re.search(r"http://\S+", server.log.read())

    work.wait_for(printed)
    yield printed()[0]
    server.terminate()
    work.finish(server)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)  # A button may come only after a whole crawl.
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert not faults


def test_verdicts_take_one_key_or_tap_and_the_figures_follow(page, address):
    tea = ours("Assam tea")
    theirs(tea, 125)
    doubtful = theirs(tea, 75, "south", NEAR_MISS, name="Assam gold tea")
    ProductImage.create(product_id=doubtful.id, url=f"{address}picture.svg")
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    page.route("**/*.svg", lambda route: route.fulfill(body=picture, content_type="image/svg+xml"))
    page.goto(f"{address}#view=review")
    expect(page.locator("#review mark")).to_have_text(["gold"])
    assert "the names differ" in page.text_content(".why")
    expect(page.locator("img")).to_have_js_property("naturalWidth", 7)
    page.keyboard.press("c")
    expect(page.locator("#toast")).to_contain_text('"Assam tea" (Assam tea) and "Assam gold tea"')
    expect(page.locator("#review li")).to_have_count(0)
    page.keyboard.press("u")
    page.click("#review .confirm")
    page.click("nav >> text=Prices")
    gap = page.locator(".gap")
    expect(gap).to_have_text("0%")
    page.click(".opener")
    page.click(".offer:has-text('north') .reject")
    expect(gap).to_have_text("+33%")
    page.reload()
    expect(gap).to_have_text("+33%")
    page.click(".rejected .undo")
    expect(gap).to_have_text("0%")
    Benchmark.update(price=110).execute()  # As another program would.
    expect(gap).to_have_text("+10%")


@pytest.mark.parametrize(
    "address",
    [
        {name: "http://127.0.0.1:1"}
        for name in ("PROXY_URL", "ZYTE_SMARTPROXY_APIKEY", "https_proxy")
    ],
    indirect=True,
)
def test_behind_a_proxy_the_browser_asks_no_store_for_a_picture(page, address, work):
    with ThreadPoolExecutor(1) as thread:
        home = thread.submit(work.serve, shop := WebShop("links", 1)).result()
    doubtful = theirs(ours("Assam"), 75, kind=NEAR_MISS)
    ProductImage.create(product_id=doubtful.id, url=f"{home}/picture.jpg")
    page.goto(f"{address}#view=review")
    expect(page.locator("#review li")).to_have_count(1)
    expect(page.locator("img")).to_have_count(0)
    assert not shop.hits


def test_new_figures_do_not_replace_a_button_that_is_being_pressed(page, address, work):
    theirs(ours("Assam"), 75, kind=NEAR_MISS)
    page.clock.install()
    page.goto(f"{address}#view=review")
    page.hover("#review .confirm")
    held = []
    page.route("**/report", lambda route: held.append(route))
    ours("Ceylon")
    while not held:
        page.clock.run_for(1000)
    page.clock.pause_at(time.time() + 86400)  # However slow the test is, the press is a short one.
    page.mouse.down()
    with page.expect_event("requestfinished", lambda request: request.url.endswith("/report")):
        held[0].continue_()
    page.wait_for_timeout(200)  # Time to draw too soon.
    page.mouse.up()
    page.clock.resume()
    expect(page.locator("#toast")).to_contain_text("are the same product")


def test_after_an_undo_the_keys_act_on_the_pair_that_came_back(page, address):
    for name in ("Assam", "Ceylon"):
        theirs(ours(name), 90, kind=NEAR_MISS, name=f"{name} gold 100 г")
    page.goto(f"{address}#view=review")
    expect(page.locator("#review mark")).to_have_text(["gold", "gold"])  # The size is ours too.
    for key, left in (("j", 2), ("r", 1), ("u", 2), ("c", 1)):
        page.keyboard.press(key)
        expect(page.locator("#review li")).to_have_count(left)
    expect(page.locator("#review li")).to_contain_text("Assam")


def test_a_match_is_rejected_from_today_and_undo_restores_its_confirmation(page, address):
    theirs(ours("Assam"), 90, earlier=[(120, 100)])
    PriceEvent.update(seen_at="2020-01-01 00:00:00").where(PriceEvent.id == 1).execute()
    give_verdict(Matcher(get_project_settings()), "confirm", 1, 1)
    page.goto(address)
    page.click("text=Not the same product")
    expect(page.locator("#changes li")).to_have_count(0)
    page.click("#toast >> text=Undo")
    page.click("#changes .name")
    expect(page.locator(".offer")).to_contain_text("confirmed")


def test_stores_and_offers_are_added_and_a_hold_is_settled(page, address, work):
    shop, other = WebShop("shopify", 8), WebShop("links", 2)
    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop.
        home, other_home = thread.map(work.serve, (shop, other))
    ours("Assam tea")
    page.goto(f"{address}#view=crawls")
    page.fill("[name=url]", "not an address")
    page.click("text=Add store")
    expect(page.locator("#toast")).to_contain_text("is not an address")
    page.fill("[name=url]", home)
    page.fill("[name=name]", "rival")
    page.click("text=Add store")
    page.click(".crawl >> text=Pause")
    page.click(".crawl >> text=Resume")
    page.click(".crawl button:text('Refresh')")
    expect(page.locator("#task progress")).to_be_visible()
    expect(page.locator("#task")).to_contain_text("Refreshed 1 store.")

    prices = work.column("SELECT price FROM products ORDER BY id")
    work.sql("UPDATE products SET price = price * 10")
    page.click("#refresh")
    page.click("text=Keep the old data")
    expect(page.locator("nav .alarm")).to_be_hidden()
    assert work.column("SELECT price FROM products ORDER BY id") != prices
    expect(page.locator("#task progress")).to_be_hidden()
    page.click("text=Accept the change")
    expect(page.locator("#task")).to_contain_text("Refreshed 1 store.")
    assert work.column("SELECT price FROM products ORDER BY id") == prices

    page.click("nav >> text=Prices")
    page.click(".opener")
    page.fill(".offers input", other_home + other.products[0].path)
    page.click("text=Add offer")
    expect(page.locator("#task")).to_contain_text("are the same product")
    expect(page.locator(".offer:has-text('confirmed')")).to_have_count(1)


def test_an_offer_is_tracked_only_once_its_page_has_proved_to_sell_something(address, work):
    shop, tea = WebShop("links", 2), ours("Assam tea")
    with ThreadPoolExecutor(1) as thread:
        home = thread.submit(work.serve, shop).result()
    save_products("From a file", 1, [{"name": "Tea", "price": 1, "url": f"{home}/tea"}])
    with requests.Session() as client:
        client.trust_env = False
        for path, coverage in (("/nothing", "not tracked"), (shop.products[0].path, "1 page")):
            client.post(f"{address}offer", json={"benchmark_id": tea.id, "url": home + path})
            work.wait_for(lambda: not client.get(f"{address}pulse").json()["task"]["is_running"])
            assert str(coverage_of(Store.get())) == coverage


def test_only_its_own_page_at_the_printed_address_is_answered(address, work):
    tea = ours("Assam")
    order = {"benchmark_id": tea.id, "product_id": theirs(tea, 90).id, "verdict": "reject"}
    origin = address.rsplit("/", 2)[0]
    with requests.Session() as client:
        client.trust_env = False
        for url in (origin, f"{origin}/report", f"{origin}/wrong/", f"{origin}/é/report"):
            assert client.get(url).status_code == 403
        for headers in ({"Origin": "http://shop.test"}, {"Origin": "null"}, {"Host": "shop.test"}):
            assert client.post(f"{address}verdict", json=order, headers=headers).status_code == 403
        for wrong in ({"verdict": "maybe"}, {"product_id": 99}, {"benchmark_id": 2**70}):
            assert client.post(f"{address}verdict", json=order | wrong).status_code == 400
        assert not work.sql("SELECT * FROM crawlsuite_verdicts")
        assert client.post(f"{address}verdict", json=order).ok
        assert client.get(f"{address}news?since=2020-01-01T10:00").json()["total"] == 0
        assert client.get(f"{address}news?since=soon").status_code == 400


def test_review_takes_our_sku_and_their_address_and_names_both(work):
    theirs(ours("Assam"), 90, kind=NEAR_MISS, url="http://north.test/p/1", name="Black tea")
    said = work.run(
        "review", "confirm", "--sku", "Assam", "--url", "www.north.test/p/1/?utm_source=x"
    )
    assert 'Our "Assam" (Assam) and "Black tea" at north are the same product.' in said
    assert work.column("SELECT distance FROM product_benchmark") == [1]


def test_review_does_not_advise_narrowing_a_whole_shop_to_an_unknown_page():
    add_shop(get_project_settings(), "http://north.test")
    with pytest.raises(CrawlsuiteError, match="Refresh its store"):
        stored_product("http://north.test/tea", ours("Assam"))
    with pytest.raises(CrawlsuiteError, match="--only"):
        stored_product("http://south.test/tea", ours("Assam"))


def test_of_a_page_with_variants_the_named_one_is_meant_or_else_the_one_of_our_size():
    tea, url = ours("Assam"), "http://north.test/tea"
    large, small = (theirs(tea, 90, grams=n, url=f"{url}#{n}") for n in (500, 100))
    assert product_at(url, tea) == small.id
    assert product_at(f"{url}#500", tea) == large.id
    assert product_at("http://south.test/tea", tea) is None
    tea.amount = 250
    with pytest.raises(CrawlsuiteError, match="several products"):
        product_at(url, tea)


def test_the_figures_follow_a_postgresql_database_too(postgres, address, work):
    db.close()
    open_database(work.env["APP_DATABASE_URL"])
    tea = ours("Assam")
    theirs(tea, 125, earlier=[(120, 100)])
    order = {"benchmark_id": tea.id, "product_id": theirs(tea, 75, "south", NEAR_MISS).id}
    with requests.Session() as client:
        client.trust_env = False
        work.wait_for(lambda: client.get(f"{address}report").json()["near_misses"])
        answer = client.post(f"{address}verdict", json=order | {"verdict": "confirm"}).json()
        assert answer["revised"]["benchmarks"][0]["median"] == 100
        assert len(client.get(f"{address}details", params=order).json()["histories"]) == 2
        assert len(client.get(f"{address}pulse").json()["crawls"]) == 2
    db.close()


def test_the_figures_are_of_one_moment_on_postgresql(postgres, work):
    db.close()
    open_database(work.env["APP_DATABASE_URL"])
    offer, figures = theirs(ours("Assam"), 125), Figures(1, get_project_settings())
    with figures.snapshot(), ThreadPoolExecutor(1) as crawl:
        comparisons = figures.compare()
        crawl.submit(lambda: (delete_products([offer.id]), db.close())).result()
        assert figures.rows(comparisons)[0]["median"] == 125
