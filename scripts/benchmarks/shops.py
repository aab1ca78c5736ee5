"""Any shop: what is found on model shops, and what is read from labelled pages."""

import gzip
import json
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from crawlsuite.demo.server import serve
from crawlsuite.demo.webshop import KINDS, WebShop
from crawlsuite.shops.any_page import read_any_product
from scripts.benchmarks.harness import Bench, crawlsuite, report
from scripts.benchmarks.product_scores import FIELDS, is_left_out, other_brands, summary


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
        for name in ("shops-recent", "products"):
            _labelled(bench.data / name)


def _labelled(folder: Path) -> None:
    """Each page is read alone, with the platforms' files off."""
    truth = json.loads((folder / "truth.json").read_bytes())
    pages = [
        (labels, gzip.decompress((folder / f"{key}.html.gz").read_bytes()).decode())
        for key, labels in truth.items()
        if labels.get("kind", "product") == "product"
    ]
    read = [
        (labels, asdict(read_any_product(html, labels["url"], use_platforms=False).products[0]))
        for labels, html in pages
    ]
    left_out = [page for page in read if is_left_out(page[0]["url"])]
    for title, part in (("sites left out of tuning", left_out), ("all sites", read)):
        print(f"{folder.name}, {title}: {len(part)} pages")
        for field in FIELDS:
            print(f"  -> {summary(field, part)}")
        print(f"  -> wrong brands that are no longer or shorter form: {other_brands(part)}")
    _cpu([html for _, html in pages])


def _cpu(texts: list[str]) -> None:
    import extruct  # type: ignore[import-untyped]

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
