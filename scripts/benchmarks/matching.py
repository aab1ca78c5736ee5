"""Matching and categories: quality on labelled sets, then speed against one prompt at a time."""

import csv
import hashlib
import random
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from crawlsuite.matching.embedder import SMALL_MODEL, Embedder
from crawlsuite.storage.pairs import NEAR_MISS, OTHER_SIZE
from scripts.benchmarks.harness import PEERS, Bench, Timing, crawlsuite, measure, report
from scripts.match_sets import Rows, read_rows, read_set

FIXTURES = Path(__file__).parents[2] / "fixtures" / "matching"
BENCHMARKS, PRODUCTS = 300, 3000
MODEL = ("-s", f"APP_EMBEDDING_MODEL={SMALL_MODEL}")
MATCH = crawlsuite("match", *MODEL)
PEER = [sys.executable, str(PEERS / "one_prompt.py"), SMALL_MODEL]
STORED = "SELECT benchmark_id, product_id, distance AS score FROM product_benchmark"
NEAR_MISSES = "SELECT benchmark_id, product_id, score FROM crawlsuite_pairs"

SYLLABLES = "ань бай гу дао жэнь инь лао лун мэй нань пин сян тай фэн хуа цзы чунь шань юнь ян"
SENTENCES = (
    "{name} собирают вручную на высоте {number}0 метров.",
    "Настой прозрачный, с нотами мёда, сухофруктов и луговых цветов.",
    "Вкус плотный и мягкий, с долгим сладким послевкусием.",
    "Заваривайте 5 г на {number} мл воды, выдерживает до семи проливов.",
    "Храните в плотно закрытой упаковке, вдали от света и сильных запахов.",
    "Небольшое семейное хозяйство выпускает {number} партий в год.",
    "Подойдёт и для неспешного чаепития, и в подарок.",
)


def run(bench: Bench) -> None:
    Embedder(SMALL_MODEL).embed(["The model is downloaded before anything is timed."])
    public = sorted(bench.data.glob("matching/*/matches.csv")) if bench.data else []
    for folder in (FIXTURES / "tea", FIXTURES / "mixed", *(path.parent for path in public)):
        quality(bench, folder)
    for path in sorted(FIXTURES.glob("categories/*/categories.csv")):
        categories(bench, path.parent)
    speed(bench)


def quality(bench: Bench, labelled: Path) -> None:
    _, benchmarks, products, truth, non_matches = read_set(labelled)
    loaded = load(bench, benchmarks=benchmarks, products=products)
    for who, command in ("one prompt at a time", PEER), ("crawlsuite", MATCH):
        done = bench.time(f"{who}, {labelled.name}", command, repeat=1, before=_copier(loaded))
        ours, theirs = _ids(done, "benchmarks", benchmarks), _ids(done, "products", products)
        stored = {(ours[b], theirs[p]) for b, p, _ in done.rows(STORED)}
        if non_matches is not None:  # Only labelled pairs count, in any pack size.
            resized = done.rows(f"{NEAR_MISSES} WHERE kind = '{OTHER_SIZE}'")
            stored = (stored | {(ours[b], theirs[p]) for b, p, _ in resized}) & (
                truth | non_matches
            )
        report("precision", 100 * len(stored & truth) / max(len(stored), 1), "%")
        report("F1", 200 * len(stored & truth) / (len(stored) + len(truth)), "%")
        if command is MATCH:
            # Each benchmark's best product, which may be a near miss, but is not another size.
            ranked = f"{STORED} UNION {NEAR_MISSES} WHERE kind = '{NEAR_MISS}' ORDER BY score"
            best = {ours[b]: theirs[p] for b, p, _ in done.rows(ranked)}
            report("recall@1", 100 * len(best.items() & truth) / len(dict(truth)), "%")


def categories(bench: Bench, labelled: Path) -> None:
    products = read_rows(labelled / "products.csv")
    loaded = load(bench, products=products, categories=read_rows(labelled / "categories.csv"))
    command = crawlsuite("categorise", *MODEL)
    done = bench.time(f"categories, {labelled.name}", command, repeat=1, folder=loaded)
    ids, expected = _ids(done, "products", products), {r["id"]: r["expected"] for r in products}
    query = "SELECT p.id, c.name FROM products p JOIN categories c ON c.id = p.category_id"
    given = {ids[id_]: name for id_, name in done.rows(query)}
    right = len(given.items() & expected.items())
    report("assignments that are right", 100 * right / len(given), "%")
    report(
        "products given the category they have",
        100 * right / sum(map(bool, expected.values())),
        "%",
    )


def speed(bench: Bench, benchmarks: int = BENCHMARKS, products: int = PRODUCTS) -> None:
    size, ours = f"{benchmarks} x {products}", generate(benchmarks, "B")
    copy = _copier(load(bench, benchmarks=ours, products=generate(products, "P")))
    peer = bench.time(f"one prompt at a time, {size}", PEER, repeat=1, before=copy)
    first = bench.time(f"crawlsuite, {size}", MATCH, before=copy)
    report("faster than one prompt at a time", peer.wall / first.wall)

    again = bench.time("crawlsuite, after 1% changed", MATCH, folder=first.folder, before=_change)
    report("faster than the first match", first.wall / again.wall)

    tiny = _copier(load(bench, benchmarks=ours[:1], products=generate(1, "P")))
    bench.time("crawlsuite, 1 x 1: start-up and loading the model", MATCH, before=tiny)

    loaded = load(bench, benchmarks=ours, products=generate(10 * products, "P"))
    large = bench.time(f"crawlsuite, {size}0", MATCH, repeat=1, folder=loaded)
    report("peak memory", large.megabytes, " MB")


def generate(count: int, prefix: str) -> Rows:
    """Distinct teas. The names repeat from call to call, so each benchmark has a match."""
    names, details = random.Random(1), random.Random(prefix)
    teas = [row for row in read_rows(FIXTURES / "tea" / "products.csv") if row["units"] == "г"]
    rows = []
    for n in range(count):
        tea, garden = names.choice(teas), " ".join(names.sample(SYLLABLES.split(), 4)).title()
        name = f"{tea['name']} {garden}"
        text = " ".join(details.sample(SENTENCES, details.randint(3, 6)))
        description = text.format(name=name, number=details.randint(80, 200))
        price = str(details.randint(200, 3000))
        sku = f"{prefix}-{n}"
        rows.append(tea | {"name": name, "sku": sku, "price": price, "description": description})
    return rows


def _change(folder: Path) -> None:
    with closing(sqlite3.connect(folder / "app.db")) as connection, connection:
        connection.execute("UPDATE products SET name = 'New ' || name WHERE id % 100 = 0")


def load(bench: Bench, **tables: Rows) -> Path:
    """A folder with a database. A row with no SKU gets a stand-in, which is no evidence."""
    folder = Path(tempfile.mkdtemp(dir=bench.folder))
    for table, rows in tables.items():
        columns = [column for column in rows[0] if column not in ("id", "expected", "store")]
        if table != "categories":
            columns = list(dict.fromkeys([*columns, "sku"]))
            rows = [row | {"sku": _sku(table, row)} for row in rows]
        for store in sorted({row.get("store", "") for row in rows}):
            with (folder / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, columns, extrasaction="ignore")
                writer.writeheader()
                writer.writerows(row for row in rows if row.get("store", "") == store)
            into = ("--store", f"shop{store}") if table == "products" else ()
            measure(crawlsuite("load", table, f"{table}.csv", *into), folder)
    return folder


def _sku(table: str, row: dict[str, str]) -> str:
    digest = hashlib.sha256(f"{table} {row['id']}".encode()).hexdigest()
    return row.get("sku") or f"auto-{digest[:10]}"


def _ids(done: Timing, table: str, rows: Rows) -> dict[int, str]:
    """The labelled set's id for each id in the database."""
    by_sku = {_sku(table, row): row["id"] for row in rows}
    if len(by_sku) < len(rows):
        raise SystemExit(f"The set's {table} repeat a SKU, so some would not be loaded.")
    return {id_: by_sku[sku] for id_, sku in done.rows(f"SELECT id, sku FROM {table}")}


def _copier(loaded: Path) -> Callable[[Path], object]:
    return partial(shutil.copytree, loaded, dirs_exist_ok=True)
