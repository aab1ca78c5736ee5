"""Each store's selectors against its model, over real sockets."""

from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from crawlsuite.demo.server import serve
from crawlsuite.demo.shops import NAMES, Shop
from crawlsuite.shops.pinned.listings import read_categories, read_listing
from crawlsuite.shops.pinned.products import read_product
from spiders.stores import gutenberg, rusteaco, tea101, teanadin, wintergreen

SPIDERS = (
    rusteaco.Rusteaco,
    tea101.Tea101,
    gutenberg.Gutenberg,
    teanadin.Teanadin,
    wintergreen.Wintergreen,
)
SELECTORS = {spider.name: spider.selectors for spider in SPIDERS}
OPENER = build_opener(ProxyHandler({}))


def get(url):
    with OPENER.open(url) as response:
        return response.read().decode(response.headers.get_content_charset())


def crawl(base_url, selectors):
    links, products = [], {}
    assert not read_product(get(base_url), base_url, selectors).is_product
    for category in read_categories(get(base_url), base_url, selectors):
        for url in [category, *read_listing(get(category), category, selectors).pages]:
            html = get(url)
            assert not read_product(html, url, selectors).is_product
            links += read_listing(html, url, selectors).products
    for url in links:
        page = read_product(get(url), url, selectors)
        assert page.is_product
        products[page.canonical] = [
            replace(product, url=product.url.replace(url, page.canonical))
            for product in page.products
        ]
    return {item.url: item for items in products.values() for item in items if item.price}


@pytest.mark.parametrize("name", NAMES)
def test_a_walk_through_the_shop_finds_what_it_sells(name):
    shop = Shop(name, per_page=1, page_kb=5)
    shop.products[1].sku = shop.products[3].sku = None
    shop.products[2].listed = False
    with serve(shop) as base_url:
        found = crawl(base_url, SELECTORS[name])
    assert len(found) >= 38
    assert found == {product.url: product for product in shop.expected(base_url)}


def test_a_shop_changes_while_it_serves():
    shop = Shop("gutenberg", forbid_pagination=True)
    removed, hidden, failing = shop.products[:3]
    with serve(shop) as base_url:
        assert removed.name in get(base_url + removed.path)
        shop.products.remove(removed)
        hidden.listed = False
        shop.faults[failing.path] = 503
        shop.rewrite = lambda html: html.replace("price_value", "cost")
        for record, status in [(removed, "404"), (failing, "503")]:
            with pytest.raises(HTTPError, match=status):
                get(base_url + record.path)
        assert "price_value" not in get(base_url + hidden.path)
        assert hidden.path not in get(f"{base_url}/sitemap-catalog.xml")
        assert f"page=\nSitemap: {base_url}/sitemap.xml" in get(f"{base_url}/robots.txt")
    assert shop.hits[removed.path] == 2
