"""What holds for every platform."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

import crawlsuite
from crawlsuite.demo.server import serve
from crawlsuite.demo.webshop import WebShop, data
from crawlsuite.shops.any_page import read_any_product
from crawlsuite.shops.platforms import find_feed

HOME = "https://shop.example/"
SIGNS = {"shopify": "Shopify.shop = 'x'", "woocommerce": '<body class="woocommerce-no-js">'}
each_platform = pytest.mark.parametrize("kind", SIGNS)


def body_of(kind, entries):
    return json.dumps({"products": entries} if kind == "shopify" else entries).encode()


def entries_of(kind, size):
    return [getattr(data, f"{kind}_entry")(one, HOME[:-1]) for one in WebShop(kind, size).products]


def test_a_shop_on_another_platform_has_no_feed():
    assert find_feed("<p>We left Shopify and WooCommerce.</p>", HOME) is None


def test_a_trace_of_the_old_platform_does_not_mislead():
    woo, shopify = '<img src="/plugins/woocommerce/a.png">', '<img src="//cdn.shopify.com/a.png">'
    assert "wp-json" in find_feed(woo * 3 + shopify, HOME).first_url
    assert "products.json" in find_feed(woo + shopify * 3, HOME).first_url


@each_platform
@pytest.mark.parametrize("body", [b"", b"<html>", b"\xff", b'{"code": "rest_no_route"}', b"[1]"])
def test_other_bodies_are_no_feed(kind, body):
    feed = find_feed(SIGNS[kind], HOME)
    assert feed.read(feed.first_url, body, {}) is None


@each_platform
@pytest.mark.parametrize(("start", "new"), [(0, 0), (2, 2)])
def test_a_page_that_repeats_products_is_a_fault(kind, start, new):
    feed, entries = find_feed(SIGNS[kind], HOME), entries_of(kind, 6)
    first = feed.read(feed.first_url, body_of(kind, entries[:4]), {})
    second = feed.read(first.more[0], body_of(kind, entries[start : start + 4]), {})
    assert first.fault is None
    assert second.fault == "page 2 of the feed repeats products of an earlier one"
    assert (len(second.pages), bool(second.more)) == (new, bool(new))


@each_platform
def test_odd_values_give_no_wrong_address(kind):
    chance = random.Random(0)
    odd = [None, 0, True, "", " ", [], [1], [{}], {}, "//x", [{}] * 31]
    for entry in entries_of(kind, 500):
        part = chance.choice([entry, entry.get("prices") or entry["variants"][0]])
        part[chance.choice(list(part))] = chance.choice(odd)
        feed = find_feed(SIGNS[kind], HOME)
        if page := feed.read(feed.first_url, body_of(kind, [entry]), {}):
            urls = page.to_fetch + [one.canonical for one in page.pages] + page.more
            assert all(url.startswith(HOME) for url in urls)


@each_platform
def test_the_feed_and_the_pages_of_a_model_shop_agree(kind):
    def facts(page):
        names = "url name variant sku platform_id price currency availability amount units"
        return [[getattr(one, name) for name in names.split()] for one in page.products]

    def visit(url):
        return read_any_product(urlopen(url).read().decode(), url)

    shop, pages = WebShop(kind, 30), []
    with serve(shop) as address:
        feed = find_feed(urlopen(address).read().decode(), address)
        queue = [feed.first_url]
        for url in queue:
            read = feed.read(url, urlopen(url).read(), {})
            queue += read.more
            pages += [*read.pages, *map(visit, read.to_fetch)]
            assert [facts(visit(one.canonical)) for one in read.pages] == [*map(facts, read.pages)]
    assert {(p.name, p.sku, p.price) for page in pages for p in page.products} == shop.expected()


def test_a_new_platform_is_one_file_even_in_an_egg(tmp_path):
    copy = tmp_path / "source" / "crawlsuite"
    left_out = shutil.ignore_patterns("__pycache__", "*.npz")
    shutil.copytree(Path(crawlsuite.__file__).parent, copy, ignore=left_out)
    (copy / "shops/platforms/acme.py").write_text(
        "from crawlsuite.shops.platforms.base import Platform\n"
        "from crawlsuite.shops.variants import Lineup\n"
        "PLATFORM = Platform(lambda page: [Lineup('Acme', id='42')])\n"
    )
    egg = shutil.make_archive(tmp_path / "egg", "zip", copy.parent)
    script = (
        f"import sys; sys.path.insert(0, {egg!r})\n"
        "from crawlsuite.shops.any_page import read_any_product\n"
        f"print(read_any_product('<h1>Tea</h1> $5', {HOME!r}).products[0].platform_id)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "42\n"
