"""A store crawl: start-up, speed against plain Scrapy, and growth with the catalogue."""

import os

from crawlsuite.demo.server import serve
from crawlsuite.demo.shops import Shop
from crawlsuite.demo.webshop import WebShop
from scripts.benchmarks.harness import PEERS, Bench, crawlsuite, peer_spider, report

PRODUCTS = 3000
PAGE_KB = 200
STORED = "SELECT count(*) FROM products"


def run(bench: Bench) -> None:
    with serve(Shop("gutenberg", 1)) as address:
        empty = bench.time("empty Scrapy project", peer_spider("one_page", url=address), repeat=7)
        ours = bench.time("crawlsuite, 1 product", _crawl(address), repeat=7)
    report("start-up and a whole tiny crawl take longer by", ours.wall - empty.wall, " s")

    with serve(Shop("gutenberg", PRODUCTS, page_kb=PAGE_KB)) as address:
        peer = peer_spider("plain_store", base_url=address)
        plain = bench.time(f"plain Scrapy, {PRODUCTS} products", peer)
        ours = bench.time(f"crawlsuite, {PRODUCTS} products", _crawl(address))
        bench.time("crawlsuite, the same again", _crawl(address), folder=ours.folder)
    print(f"  products stored: {ours.value(STORED)}, by plain Scrapy {plain.value(STORED)}")
    report("faster than plain Scrapy", plain.wall / ours.wall)

    _growth(bench)
    _any_shop(bench)


def _growth(bench: Bench) -> None:
    """With few products a page, the larger shop's listings run to over 1,000 pages each."""
    timings = []
    for size in (PRODUCTS, 10 * PRODUCTS):
        with serve(Shop("gutenberg", size, per_page=6)) as address:
            timings.append(bench.time(f"long listings, {size} products", _crawl(address)))
    small, large = timings
    report("time for ten times the products", large.wall / small.wall)
    report("memory for ten times the products", large.megabytes / small.megabytes)


def _any_shop(bench: Bench) -> None:
    os.environ["PYTHONPATH"] = str(PEERS.parents[2])  # The two peers share their pipeline.
    for size in (PRODUCTS // 30, PRODUCTS):
        with serve(WebShop("sitemap", size, page_kb=PAGE_KB)) as address:
            peer = peer_spider("extruct_store", url=address)
            plain = bench.time(f"Scrapy with extruct, {size} products", peer)
            command = crawlsuite("crawl", "store", url=address)
            ours = bench.time(f"crawlsuite, any shop, {size} products", command)
        print(f"  variants stored: {ours.value(STORED)}, with extruct {plain.value(STORED)}")
        report("faster than Scrapy with extruct", plain.wall / ours.wall)


def _crawl(address: str) -> list[str]:
    return crawlsuite("crawl", "gutenberg", base_url=address)
