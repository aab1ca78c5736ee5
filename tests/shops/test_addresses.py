import pytest

from crawlsuite.extract.urls import page_key, page_url
from crawlsuite.shops.discovery.addresses import FIRST, narrows, place_of, plain, worth_visiting
from crawlsuite.shops.discovery.sitemaps import product_sitemaps

SITE = "https://shop.example"
WANTED = """/ /products/cart-cover /coffee-filter /catalog/filter/paper /products/calendar
/basket/ /feed/ /calendar /tea?page=2 /index.php?route=product/product&product_id=4
/terms-of-endearment-dvd /product/tag /products/login"""
UNWANTED = """/cart /en/checkout/ /my-account/orders /search?q=tea /personal/cart/ /blogs/news/one
/catalog/compare.php /tea?add-to-cart=4 /tea?filter_size=1 /product-tag/green/ /basket/add/4 /terms
/catalog/tea/filter/color-is-red/apply/ /a.PDF /index.php?route=checkout/cart /pages/contact
/tea/?action=ADD2BASKET&id=4 /terms-and-conditions /product/tea/feed/"""


@pytest.mark.parametrize("path", WANTED.split())
def test_what_may_be_a_product_or_a_listing_is_visited(path):
    assert worth_visiting(SITE + path)


@pytest.mark.parametrize("path", UNWANTED.split())
def test_the_rest_of_the_site_is_not(path):
    assert not worth_visiting(SITE + path)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/coffee?page=1&sort=price&utm_source=x", "/coffee"),
        ("/tea?PAGEN_1=2&PHPSESSID=a&view=list", "/tea?PAGEN_1=2"),
        ("/tea/page/1/", "/tea/"),
        ("/?p=1", "/"),
        ("/collections/tea/products/assam?variant=4", "/products/assam"),
        ("/item.php?id=4&order=asc&currency=USD", "/item.php?id=4"),
    ],
)
def test_links_are_made_plain(path, expected):
    assert plain(SITE + path) == SITE + expected


def test_an_unknown_parameter_on_the_same_page_is_a_filter():
    assert narrows(f"{SITE}/tea?roast=dark", f"{SITE}/tea")
    assert not narrows(f"{SITE}/tea?cat=7", f"{SITE}/tea")


@pytest.mark.parametrize(
    "path", ["/tea?page=2", "/tea/?PAGEN_2=3", "/tea/page/2/", "/tea?offset=24"]
)
def test_further_pages(path):
    listing, place = place_of(SITE + path)
    assert (listing, FIRST) == place_of(f"{SITE}/tea")
    assert place > FIRST
    assert listing != place_of(f"{SITE}/coffee")[0]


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


@pytest.mark.parametrize(
    "url",
    [
        "https://shop.test/catalog/чай/?id=1&size=2",
        "http://www.shop.test/catalog/%D1%87%D0%B0%D0%B9?size=2&id=1#reviews",
        "https://shop.test/catalog/чай/?utm_source=x&id=1&yclid=5&size=2",
    ],
)
def test_spellings_of_an_address_share_a_key(url):
    assert page_key(url) == "/catalog/чай?id=1&size=2"


def test_only_tracking_parameters_are_dropped():
    assert page_url(f"{SITE}/p?reference=7&ref=x&fromage=1#a") == f"{SITE}/p?reference=7&fromage=1"


def test_windows_1251_paths_stay_apart():
    assert page_key(f"{SITE}/%F7%E0%E9") != page_key(f"{SITE}/%EC%E5%E4")
