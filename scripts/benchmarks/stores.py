"""A store crawl: start-up, speed against plain Scrapy, and growth with the catalogue."""

from crawlsuite.demo.server import serve
from crawlsuite.demo.shops import Shop
from scripts.benchmarks.harness import Bench, crawlsuite, peer_spider, report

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

    with serve(Shop("gutenberg", 10 * PRODUCTS, page_kb=PAGE_KB)) as address:
        large = bench.time(f"crawlsuite, {10 * PRODUCTS} products", _crawl(address), repeat=1)
    report("time for ten times the products", large.wall / ours.wall)
    report("memory for ten times the products", large.megabytes / ours.megabytes)


def _crawl(address: str) -> list[str]:
    return crawlsuite("crawl", "gutenberg", base_url=address)
