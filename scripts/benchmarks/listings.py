"""Listings and product pages told apart, and cards found, by the general reader alone.

Sites are split by a hash of their name. The reader was tuned on the larger part only.
"""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from crawlsuite.extract.markup import Document
from crawlsuite.extract.urls import page_url, site_of
from crawlsuite.shops.any_page import read_any_product
from crawlsuite.shops.page import ProductPage
from scripts.benchmarks.harness import Bench

SETS = {
    "shops-recent": None,
    "products": "product",
    "pages-wcxb": None,
    "articles-wcxb": "article",
    "articles-aeb": "article",
}


class Sample(NamedTuple):
    group: str
    name: str
    html: str
    labels: dict[str, Any]


def is_left_out(url: str) -> bool:
    return zlib.crc32(site_of(url).encode()) % 10 >= 6


def samples(data: Path, *, left_out: bool) -> Iterator[Sample]:
    for folder, kind in SETS.items():
        for name, labels in json.loads((data / folder / "truth.json").read_text()).items():
            if is_left_out(labels["url"]) == left_out:
                html = gzip.decompress((data / folder / f"{name}.html.gz").read_bytes()).decode()
                yield Sample(f"{folder}: {kind or labels['kind']}", name, html, labels)


def card_scores(sample: Sample, page: ProductPage) -> dict[str, int]:
    document = Document(sample.html, sample.labels["url"])
    links = set(map(page_url, document.links(document.select("a[href]"))))
    wanted = set(map(page_url, sample.labels["card_urls"]))
    cards = {page_url(card.url): card for card in page.cards}
    main = {url for url, card in cards.items() if card.is_main}
    prices = [
        (card.price if (card := cards.get(page_url(label["url"]))) else None, float(label["price"]))
        for label in sample.labels["cards"]
        if label["price"]
    ]
    return {
        "labelled cards": len(wanted),
        "found as cards": len(wanted & cards.keys()),
        "found among links": len(wanted & (links | cards.keys())),
        "main cards": len(main),
        "main cards that are labelled": len(main & wanted),
        "labelled prices": len(prices),
        "prices right": sum(found == right for found, right in prices),
        "prices wrong": sum(found not in (None, right) for found, right in prices),
    }


def run(bench: Bench) -> None:
    if not bench.data:
        print("This suite needs --data.")
        return
    for left_out in (True, False):
        print("Sites left out of tuning" if left_out else "Sites used in tuning")
        kinds: dict[str, Counter[str]] = {}
        cards: Counter[str] = Counter()
        for sample in samples(bench.data, left_out=left_out):
            page = read_any_product(sample.html, sample.labels["url"], use_platforms=False)
            verdict = "product" if page.is_product else "other"
            sureness = "sure" if page.is_kind_sure else "likely"
            kinds.setdefault(sample.group, Counter())[f"{sureness} {verdict}"] += 1
            if "card_urls" in sample.labels:
                cards.update(card_scores(sample, page))
        for label, counts in (*sorted(kinds.items()), ("cards", cards)):
            print(f"  {label:28}", ", ".join(f"{n} {what}" for what, n in sorted(counts.items())))
