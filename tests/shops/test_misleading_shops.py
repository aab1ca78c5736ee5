"""Shops that answer without an error, and yet not with what was asked for."""

import re

import pytest
from aiohttp import web

from crawlsuite.demo.webshop import WebShop

PINNED = "categories: a.shelf\nproducts: a.tea\npager: a.more\nname: h1\nprice: .price\nsku: i\n"
ROWS = "SELECT id, url, name, price FROM products ORDER BY id"


def page(body):
    return web.Response(text=f"<html><body>{body}</body></html>", content_type="text/html")


def outage():
    return page("<h1>Sorry</h1><p>Try again later.</p>")


def redirect(to, status=302):
    return lambda: web.Response(status=status, headers={"Location": to})


class Shop:
    """Twenty teas on four pages. `answers` overrules any address."""

    def __init__(self, work, pager="?page={}"):
        self.work, self.pager = work, pager
        self.prices = {n: 10 + n for n in range(20)}
        self.answers = {"/sorry": outage, "/showcaptcha": outage}
        self.address = work.serve(self)
        (work.folder / "pinned.yaml").write_text(PINNED)

    async def __call__(self, request):
        pages = {f"/teas{self.pager.format(n)}": n for n in (2, 3, 4)} | {"/teas": 1}
        number = request.path.removeprefix("/tea/")
        if answer := self.answers.get(request.path_qs):
            return answer()
        if request.path_qs in pages:
            return self.listing(pages[request.path_qs])
        if number.isdecimal() and (price := self.prices.get(int(number))):
            return page(f'<h1>Tea {number}</h1><p class="price">${price}</p><button>Buy</button>')
        if request.path == "/":
            return page('<h1>Welcome</h1><a class="shelf" href="/teas">Teas</a>')
        raise web.HTTPNotFound

    def listing(self, number):
        teas = list(self.prices)[5 * number - 5 : 5 * number]
        links = [f'<a class="tea" href="/tea/{n}">Tea {n}</a>' for n in teas]
        links += [f'<a class="more" href="/teas{self.pager.format(n)}">{n}</a>' for n in (2, 3, 4)]
        return page("".join(links))

    def crawl(self, *, is_pinned=True, **arguments):
        arguments = {"store": "teas", "url": self.address} | arguments
        arguments |= {"selectors": "pinned.yaml"} if is_pinned else {}
        return self.work.run("crawl", "store", "-s", "RETRY_TIMES=0", **arguments)


@pytest.fixture
def shop(work):
    return Shop(work)


@pytest.mark.parametrize("pager", ["?pg={}", "/page/{}/"])
def test_a_pager_is_followed_however_it_numbers_its_pages(work, pager):
    (shop := Shop(work, pager)).crawl()
    assert len(work.sql(ROWS)) == 20
    shop.answers[f"/teas{pager.format(2)}"] = outage
    assert "shows nothing" in shop.crawl(status=1)


def test_a_listing_that_does_not_turn_its_pages_is_incomplete(shop):
    shop.answers["/teas?page=3"] = outage
    assert "a page amid a listing shows nothing" in shop.crawl(status=1)
    shop.answers |= {f"/teas?page={n}": lambda: shop.listing(1) for n in (2, 3, 4)}
    assert "repeats" in shop.crawl(status=1)


def test_a_second_pager_that_turns_nothing_is_no_fault(work, shop):
    reviews = {f"/teas?PAGEN_2={n}": lambda: shop.listing(1) for n in (2, 3)}
    links = "".join(f'<a class="more" href="{url}">More</a>' for url in reviews)
    shop.answers |= reviews | {"/teas": lambda: page(shop.listing(1).text + links)}
    shop.crawl()
    assert len(work.sql(ROWS)) == 20


def test_categories_that_differ_by_query_are_different_listings(work, shop):
    menu = "".join(f'<a class="shelf" href="{url}">Teas</a>' for url in ("/teas?new=1", "/teas"))
    first_five = re.sub('<a class="more".*', "", shop.listing(1).text)
    shop.answers |= {"/": lambda: page(menu), "/teas?new=1": lambda: page(first_five)}
    shop.crawl()
    assert len(work.sql(ROWS)) == 20


def test_a_product_keeps_its_row_at_a_new_address(work, shop):
    def tea(price):
        return lambda: page(f'<h1>Tea 3</h1><p class="price">${price}</p><i id="sku">T3</i>')

    shop.answers["/tea/3"] = tea(13)
    shop.crawl()
    [id_] = work.column("SELECT id FROM products WHERE sku = 'T3'")
    del shop.prices[3], shop.answers["/tea/3"]
    shop.prices[33], shop.answers["/tea/33"] = 15, tea(15)
    assert "0 new, 1 changed, 19 unchanged, 0 gone" in shop.crawl()
    row = "SELECT id, url, price FROM products WHERE sku = 'T3'"
    assert work.sql(row) == [(id_, f"{shop.address}/tea/33", 15)]
    history = "SELECT event, price FROM crawlsuite_prices WHERE sku = 'T3' ORDER BY id"
    assert work.sql(history) == [("new", 13), ("repriced", 15)]
    assert "20 unchanged" in shop.crawl()


def test_many_product_pages_with_no_product_are_a_problem(shop):
    shop.answers |= {f"/tea/{n}": outage for n in range(10)}
    assert "10 of 20 product pages show no product" in shop.crawl(status=1)


def test_a_temporary_redirect_removes_a_product_only_if_it_leads_to_the_shelves(work, shop):
    shop.crawl(is_pinned=False)
    before = work.sql(ROWS)
    shop.answers["/sorry"] = lambda: page('<a href="/tea/9">Tea of the month</a><h1>Sorry</h1>')
    shop.answers |= {"/tea/1": redirect("/sorry"), "/tea/2": redirect("/showcaptcha")}
    output = shop.crawl(is_pinned=False, status=1)
    assert "a temporary redirect to no product" in output
    assert "1 blocked" in output
    assert work.sql(ROWS) == before
    shop.answers |= {f"/tea/{n}": redirect(to) for n, to in ((1, "/teas"), (2, "/"))}
    del shop.prices[1], shop.prices[2]
    assert "2 gone" in shop.crawl(is_pinned=False)


def test_a_product_that_leads_to_one_already_read_is_gone(shop):
    shop.crawl(is_pinned=False)
    del shop.prices[3]
    shop.answers["/tea/3"] = redirect("/tea/4", 301)
    assert "1 gone" in shop.crawl(is_pinned=False)


def test_an_unlisted_product_that_may_not_be_checked_stays(work, shop):
    shop.crawl()
    del shop.prices[19]
    shop.answers["/robots.txt"] = lambda: web.Response(text="User-agent: *\nDisallow: /tea/19")
    assert "stay as they were" in shop.crawl()
    assert len(work.sql(ROWS)) == 20


def test_a_few_wild_prices_are_believed_and_a_store_of_them_is_not(work, shop):
    shop.crawl()
    shop.prices[0] = 1000
    assert "1 changed" in shop.crawl()
    before = work.sql(ROWS)
    shop.prices = dict.fromkeys(shop.prices, 1)
    assert "20 of 20 prices moved" in shop.crawl(status=1)
    assert work.sql(ROWS) == before
    shop.crawl(accept_shrink=1, status=1)
    assert "20 changed" in shop.crawl(accept="prices")


def test_another_sites_page_overwrites_no_product(work, shop):
    shop.crawl()
    before, other = work.sql(ROWS), Shop(work)
    other.prices[7] = 20
    assert "not a page of teas" in shop.crawl(urls=f"{other.address}/tea/7", status=1)
    assert work.sql(ROWS) == before


def test_a_mistyped_address_gives_way_to_one_that_works(work, shop):
    shop.crawl(url=f"{shop.address}/typo", status=1)
    shop.crawl()
    shop.crawl(url=f"{shop.address}/typo", status=1)
    assert work.column("SELECT url FROM crawlers") == [f"{shop.address}/"]


def test_a_sitemap_that_robots_txt_names_must_not_fail(shop):
    shop.answers["/sitemap.xml"] = lambda: web.Response(status=500)
    assert "Could not use" in shop.crawl(is_pinned=False)
    shop.answers["/robots.txt"] = lambda: web.Response(text=f"Sitemap: {shop.address}/sitemap.xml")
    assert "Problem: HTTP 500" in shop.crawl(is_pinned=False, status=1)


@pytest.mark.parametrize("failing_page", ["1", "2"])
def test_a_feed_that_fails_removes_nothing(work, failing_page):
    shop, failing = WebShop("shopify", 30), []

    async def site(request):
        if request.path == "/products.json" and request.query["page"] in failing:
            raise web.HTTPInternalServerError
        return await shop(request)

    address = work.serve(site)
    work.run("crawl", "store", url=address)
    failing.append(failing_page)
    assert "products.json" in work.run(
        "crawl", "store", "-s", "RETRY_TIMES=0", url=address, status=1
    )
