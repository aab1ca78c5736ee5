"""`load`, `export` and `report`, at the usual size and ten times it, and `load` at its limit."""

import csv
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from scripts.benchmarks.harness import Bench, Timing, crawlsuite, measure, report
from scripts.benchmarks.matching import generate

BENCHMARKS, PRODUCTS_FOR_EACH = 500, 10
LONGEST = 499_000
MATCH_ALL = f"""INSERT INTO product_benchmark
    SELECT id, (id - 1) / {PRODUCTS_FOR_EACH} + 1, 0.9 FROM products"""
DAYS = 259
# Each product is repriced on each day.
REPRICE_ALL = f"""WITH RECURSIVE days(n) AS (SELECT 1 UNION SELECT n + 1 FROM days WHERE n < {DAYS})
    INSERT INTO crawlsuite_prices
        (crawler_id, key, event, url, name, sku, price, currency, amount, units, seen_at)
    SELECT crawler_id, key, 'repriced', url, name, sku, price + (n * 7 + id) % 90, currency,
        amount, units, datetime(seen_at, n || ' days')
    FROM days, crawlsuite_prices ORDER BY n, id"""


def run(bench: Bench) -> None:
    usual, large = (_time_all(bench, count) for count in (BENCHMARKS, 10 * BENCHMARKS))
    for step, timing in large.items():
        report(f"{step}: time for ten times the rows", timing.wall / usual[step].wall)
    _time_longest(bench)
    _time_history(bench)


def _time_longest(bench: Bench) -> None:
    folder = Path(tempfile.mkdtemp(dir=bench.folder))
    rows = generate(LONGEST, "products")
    for row in rows:  # Whole, they would pass the limit on a file's size.
        row["description"] = row["description"][:100]
    _write(folder / "products.csv", rows)
    command = crawlsuite("load", "products", "products.csv", "--store", "shop")
    for step in "load products", "load products again":
        bench.time(f"{step}, {LONGEST}", command, repeat=1, folder=folder)


def _time_history(bench: Bench) -> None:
    folder = Path(tempfile.mkdtemp(dir=bench.folder))
    _write(folder / "products.csv", generate(10_000, "products"))
    measure(crawlsuite("load", "products", "products.csv", "--store", "shop"), folder)
    with closing(sqlite3.connect(folder / "app.db")) as connection, connection:
        connection.execute(REPRICE_ALL)
    command = crawlsuite("export", "changes", "-o", "changes.csv")
    bench.time(f"export changes, {10_000 * (DAYS + 1)}", command, folder=folder)


def _write(path: Path, rows: list[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def _time_all(bench: Bench, count: int) -> dict[str, Timing]:
    folder, timings = Path(tempfile.mkdtemp(dir=bench.folder)), {}
    for table, size in ("benchmarks", count), ("products", PRODUCTS_FOR_EACH * count):
        _write(folder / f"{table}.csv", generate(size, table))

    def time(*steps: str) -> None:
        for step in steps:
            command = crawlsuite(*step.split())
            timings[step] = bench.time(f"{step}, {count}", command, repeat=1, folder=folder)

    time("load benchmarks benchmarks.csv", "load products products.csv --store shop")
    with closing(sqlite3.connect(folder / "app.db")) as connection, connection:
        connection.execute(MATCH_ALL)
    time(*(f"export products -o out.{kind}" for kind in ("csv", "jsonl", "xlsx")))
    time("load products out.xlsx --store shop", "export prices -o prices.csv")
    time("export changes -o changes.csv", "report -o report.html")
    return timings
