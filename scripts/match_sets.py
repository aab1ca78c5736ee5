"""Labelled pairs of catalogues, and how well a list of scored pairs agrees with one."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawlsuite.matching.embedder import Embedder
from crawlsuite.matching.entries import Entry, make_entry
from crawlsuite.matching.index import Index
from crawlsuite.matching.meaning import Embed
from crawlsuite.matching.prompts import name_only
from crawlsuite.matching.score import PROBABLY_SAME, Scored, find_matches

Rows = list[dict[str, str]]
Pair = tuple[str, str]


class Labelled(NamedTuple):
    name: str
    benchmarks: Rows
    products: Rows
    matches: set[Pair]
    # Where these are listed, no other pair counts, and another pack size is a match.
    non_matches: set[Pair] | None

    def stores(self) -> list["Labelled"]:
        names = sorted({row.get("store", "") for row in self.products})
        stocks = ([row for row in self.products if row.get("store", "") == n] for n in names)
        return [self._replace(products=stock) for stock in stocks]

    def marked(self, found: list[Scored]) -> list[tuple[float, bool]]:
        """The score of each pair that counts, and whether it is right."""
        marks = []
        for row in found:
            pair = self.benchmarks[row.benchmark]["id"], self.products[row.product]["id"]
            is_right = pair in self.matches
            if self.non_matches is None:
                counts = row.same_size is not False
            else:
                counts = is_right or pair in self.non_matches
            marks += [(row.score, is_right)] * counts
        return marks

    def quality(
        self, marks: list[tuple[float, bool]], cut: float = PROBABLY_SAME
    ) -> tuple[float, float, float]:
        """Precision, recall and F1."""
        kept = [is_right for score, is_right in marks if score >= cut]
        right, true = sum(kept), len(self.matches)
        return right / max(len(kept), 1), right / true, 2 * right / (len(kept) + true)


class Remembered:
    """A model that embeds each text once."""

    def __init__(self, model: str) -> None:
        self._embedder = Embedder(model)
        self.known: dict[str, bytes] = {}

    def __call__(self, texts: list[str]) -> NDArray[np.float32]:
        if new := set(texts) - self.known.keys():
            self.known |= self._embedder.embed(new)
        joined = b"".join(self.known[text] for text in texts)
        return np.frombuffer(joined, np.float32).reshape(len(texts), -1)


def read_set(folder: Path) -> Labelled:
    def pairs(name: str) -> set[Pair]:
        return {(row["benchmark_id"], row["product_id"]) for row in read_rows(folder / name)}

    tables = read_rows(folder / "benchmarks.csv"), read_rows(folder / "products.csv")
    listed = pairs("non_matches.csv") if (folder / "non_matches.csv").exists() else None
    return Labelled(folder.name, *tables, pairs("matches.csv"), listed)


def read_rows(path: Path) -> Rows:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def entry_of(row: dict[str, str]) -> Entry:
    sku, category, description = (row.get(name) for name in ("sku", "category", "description"))
    price, amount = (float(row.get(name) or 0) for name in ("price", "amount"))
    marks = (row.get(name) for name in ("brand", "gtin", "mpn"))
    return make_entry(
        row["name"], sku, category, description, price, amount, row.get("units"), None, *marks
    )


def index_of(rows: Rows, embed: Embed | None) -> Index:
    entries = [entry_of(row) for row in rows]
    return Index(
        entries, embed([name_only(entry) for entry in entries]) if embed and rows else None
    )


def match_set(labelled: Labelled, embed: Embed | None) -> list[tuple[float, bool]]:
    """The shipped model's marks."""
    ours, marks = index_of(labelled.benchmarks, embed), []
    for store in labelled.stores():
        theirs, everything = index_of(store.products, embed), list(range(len(ours.entries)))
        marks += store.marked(list(find_matches(ours, theirs, everything, 0, embed)))
    return marks
