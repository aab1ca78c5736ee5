"""Any shop: what is found on model shops, and what is read from labelled pages."""

import gzip
import json
import time
from collections.abc import Callable
from pathlib import Path

from crawlsuite.demo.server import serve
from crawlsuite.demo.webshop import KINDS, WebShop
from crawlsuite.shops.any_page import read_any_product
from scripts.benchmarks.articles import OFFLINE, saved_site, url_file
from scripts.benchmarks.harness import Bench, crawlsuite, report
from scripts.benchmarks.product_scores import scores


def run(bench: Bench) -> None:
    for kind in KINDS:
        shop = WebShop(kind, 20 if kind == "shell" else 500)
        with serve(shop) as address:
            command = crawlsuite("crawl", "store", url=address)
            done = bench.time(f"{kind}, {len(shop.products)} products", command, repeat=1)
        right = shop.expected() & set(done.rows("SELECT name, sku, price FROM products"))
        report("found and read right", 100 * len(right) / len(shop.expected()), "%")
        report("requests for each product", shop.hits.total() / len(shop.products), "")
    if bench.data:
        _labelled(bench, bench.data / "products")


def _labelled(bench: Bench, folder: Path) -> None:
    import extruct  # type: ignore[import-untyped]

    truth = json.loads((folder / "truth.json").read_bytes())
    pages = {f"/{key}": (folder / f"{key}.html.gz").read_bytes() for key in truth}
    with serve(saved_site(pages)) as address:
        listed = url_file(bench, [address + path for path in pages])
        command = crawlsuite("crawl", "store", "-O", "feed.json", *OFFLINE, urls=listed)
        done = bench.time(f"{len(pages)} labelled pages", command, repeat=1, may_fail=True)
    items = reversed(json.loads((done.folder / "feed.json").read_bytes()))
    found = {item["url"].removeprefix(f"{address}/").partition("#")[0]: item for item in items}
    for attribute, f1 in scores(truth, found).items():
        print(f"  -> {attribute} F1: {f1:.3f}")

    texts = [gzip.decompress(page).decode() for page in pages.values()]

    def milliseconds(read: Callable[[str], object]) -> float:
        started = time.process_time()
        for text in texts:
            read(text)
        return 1000 * (time.process_time() - started) / len(texts)

    syntaxes = ["json-ld", "microdata", "opengraph"]
    peer = milliseconds(
        lambda text: extruct.extract(text.encode(), syntaxes=syntaxes, errors="ignore")
    )
    ours = milliseconds(lambda text: read_any_product(text, "https://shop.test/product"))
    report(f"CPU for a page ({ours:.1f} ms), against extruct's {peer:.1f} ms", ours / peer)
