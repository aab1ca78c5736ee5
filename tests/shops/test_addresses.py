from urllib.request import urlopen

import pytest

from crawlsuite.demo.server import serve
from crawlsuite.demo.webshop import WebShop
from crawlsuite.shops.discovery.addresses import (
    is_next_page,
    product_sitemaps,
    shop_links,
    worth_visiting,
)

SITE = "https://shop.example"
WANTED = """/ /products/cart-cover /coffee-filter /catalog/filter/paper /products/calendar
/gifts/basket/ /pets/feed/ /tea?page=2 /index.php?route=product/product&product_id=4
/terms-of-endearment-dvd /product/tag /products/login"""
UNWANTED = """/cart /en/checkout/ /my-account/orders /search?q=tea /personal/cart/ /blogs/news/one
/catalog/compare.php /tea?add-to-cart=4 /tea?filter_size=1 /product-tag/green/ /feed/ /terms
/catalog/tea/filter/color-is-red/apply/ /a.PDF /index.php?route=checkout/cart /pages/contact
/tea/?action=ADD2BASKET&id=4 /terms-and-conditions /product/tea/feed/"""


@pytest.mark.parametrize("path", WANTED.split())
def test_what_may_be_a_product_or_a_listing_is_visited(path):
    assert worth_visiting(SITE + path)


@pytest.mark.parametrize("path", UNWANTED.split())
def test_the_rest_of_the_site_is_not(path):
    assert not worth_visiting(SITE + path)


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("/coffee?page=1&sort=price&utm_source=x", ["/coffee"]),
        ("?sort=price", []),
        ("?PAGEN_1=2&PHPSESSID=a&view=list", ["/tea?PAGEN_1=2"]),
        ("/tea/page/1/", ["/tea/"]),
        ("/?p=1", ["/"]),
        ("/collections/tea/products/assam?variant=4#top", ["/products/assam"]),
        ("/item.php?id=4&order=asc", ["/item.php?id=4"]),
        ("?cat=7", ["/tea?cat=7"]),
        ("?roast=dark", []),
        ("https://other.example/tea", []),
        ("https://shop.example:8080/tea", []),
        ("https://shop.example:port/tea", []),
        ("mailto:a@shop.example", []),
    ],
)
def test_links_are_made_plain(href, expected):
    links = shop_links(f'<a href="{href}">a</a>' * 2, f"{SITE}/tea")
    assert links == [SITE + path for path in expected]


@pytest.mark.parametrize(
    "path", ["/tea?page=2", "/tea/?PAGEN_2=3", "/tea/page/2/", "/tea?offset=24"]
)
def test_further_pages(path):
    assert shop_links(f'<link rel="next" href="{path}">', f"{SITE}/tea") == [SITE + path]
    assert is_next_page(SITE + path, f"{SITE}/tea")
    assert not is_next_page(SITE + path, SITE + path)
    assert not is_next_page(SITE + path, f"{SITE}/coffee")


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        (["product-sitemap2", "sitemap_products_1"], ["product_cat-sitemap", "sitemap-1"]),
        (["wp-sitemap-posts-product-1"], ["wp-sitemap-taxonomies-product_tag-1"]),
        (["sitemap-iblock-4", "categories"], ["sitemap-blog", "image-sitemap"]),
        (["sitemap-pages"], []),
    ],
)
def test_product_sitemaps(kept, dropped):
    urls = [f"https://products.example/{name}.xml" for name in kept + dropped]
    assert product_sitemaps(urls) == urls[: len(kept)]


def test_endless_filters_and_calendars_collapse():
    shop = WebShop("links", 150)
    with serve(shop) as address:
        queue, seen_listings = [f"{address}/"], []
        for url in queue:
            links = shop_links(urlopen(url).read().decode(), url)
            others = [link for link in links if not is_next_page(link, url)]
            queue += [
                link for link in (others if others in seen_listings else links) if link not in queue
            ]
            seen_listings.append(others)
            assert len(queue) <= 1.3 * len(shop.products)
    assert {ware.path for ware in shop.products} <= set(shop.hits)
