"""Recordings of real shop software: what a crawl stores, against each shop's own database."""

import gzip
import json
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from aiohttp import web

from crawlsuite.demo.server import serve
from scripts.benchmarks.articles import OFFLINE
from scripts.benchmarks.harness import Bench, crawlsuite

ORIGIN = "SHOP.ORIGIN"  # Stands for the shop's host in a recording.


class Recording:
    """A `Site`. Its file has a JSON object a line: path, status, headers, content_type, body."""

    def __init__(self, file: Path, *, has_sitemaps: bool = True) -> None:
        with gzip.open(file, "rt") as lines:
            rows = {unquote(row["path"]): row for row in map(json.loads, lines)}
        self._rows = {p: row for p, row in rows.items() if has_sitemaps or ".xml" not in p}
        self.hits: Counter[str] = Counter()

    async def __call__(self, request: web.BaseRequest) -> web.Response:
        self.hits[path := unquote(request.raw_path)] += 1
        if not (row := self._rows.get(path)):
            return web.Response(status=404, text="Not found")
        given = row["headers"] | {
            "Content-Type": row["content_type"],
            "Location": row.get("location"),
        }
        headers = {name: text.replace(ORIGIN, request.host) for name, text in given.items() if text}
        body = row["body"].replace(ORIGIN, request.host).encode()
        return web.Response(status=row["status"], headers=headers, body=body)


def faults(truth: list[dict[str, Any]], rows: list[tuple[str, float]]) -> dict[str, list[str]]:
    """The addresses of the missed, duplicate, false and wrongly priced products."""
    owners = {unquote(path): n for n, product in enumerate(truth) for path in product["paths"]}
    pages: dict[int, dict[str, list[float]]] = {}
    found: dict[str, list[str]] = {"missed": [], "duplicate": [], "false": [], "wrong price": []}
    for url, price in rows:
        parts = urlsplit(url)
        path = unquote(parts.path + f"?{parts.query}" * bool(parts.query))
        if path in owners:
            pages.setdefault(owners[path], {}).setdefault(path, []).append(price)
        else:
            found["false"].append(path)
    for n, product in enumerate(truth):
        right = {one["price"] for one in (product, *product.get("variants", ())) if one["price"]}
        if n not in pages and product["price"] and not product.get("call_for_price"):
            found["missed"].append(product["paths"][0])
        for place, (path, prices) in enumerate(pages.get(n, {}).items()):
            if place >= max(1, len(product.get("variants", ()))):  # Each may have its own page.
                found["duplicate"].append(path)
            elif not all(any(abs(price - true) < 0.011 for true in right) for price in prices):
                found["wrong price"].append(path)
    return found


def run(bench: Bench) -> None:
    for file in sorted(bench.data.glob("*.jsonl.gz")) if bench.data else ():
        truth = json.loads(file.with_name(file.name.replace("jsonl.gz", "truth.json")).read_bytes())
        paths = {unquote(path) for product in truth for path in product["paths"]}
        for label, has_sitemaps, use_platforms in (
            ("as it is", True, True),
            ("no platform's file", True, False),
            ("nor a sitemap", False, False),
        ):
            shop = Recording(file, has_sitemaps=has_sitemaps)
            with serve(shop) as address:
                options = *OFFLINE, "-s", f"SHOP_PLATFORMS={use_platforms}"
                command = crawlsuite("crawl", "store", *options, url=address)
                done = bench.time(f"{file.name}, {label}", command, repeat=1, may_fail=True)
            counts = faults(truth, done.rows("SELECT url, price FROM products"))
            [(status,)] = done.rows("SELECT status FROM crawlsuite_runs")
            read = sum(hits for path, hits in shop.hits.items() if path in paths) / len(truth)
            tally = ", ".join(f"{len(urls)} {kind}" for kind, urls in counts.items())
            print(f"  -> {status}; of {len(truth)}: {tally}; {read:.2f} pages a product")
