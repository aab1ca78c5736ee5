"""Matching by vectors alone: one seven-line prompt at a time, then a search with faiss.

It takes the model's name, and reads and writes the app.db of the working folder.
"""

import sqlite3
import sys

import faiss
import numpy as np
from fastembed import TextEmbedding
from numpy.typing import NDArray

from crawlsuite.matching.embedder import Embedder
from crawlsuite.matching.model_files import cache_folder

LABELS = ("Name", "SKU", "Category", "Units", "Price", "Amount", "Description")
TOP_K, THRESHOLD = 10, 0.8


def embed(
    connection: sqlite3.Connection, embedder: TextEmbedding, table: str
) -> tuple[list[int], NDArray[np.float32]]:
    rows = connection.execute(f"SELECT id, {', '.join(LABELS)} FROM {table}").fetchall()
    ids, vectors = [row[0] for row in rows], []
    for _, *values in rows:
        prompt = "\n".join(f"{k}: {v or ''}" for k, v in zip(LABELS, values, strict=True))
        vectors.append(next(iter(embedder.embed([prompt]))).astype(np.float32).tobytes())
    update = f"UPDATE {table} SET embedding = ? WHERE id = ?"
    connection.executemany(update, zip(vectors, ids, strict=True))
    return ids, np.frombuffer(b"".join(vectors), np.float32).reshape(len(ids), -1)


def main() -> None:
    Embedder(sys.argv[1]).embed(["This makes the model known to fastembed."])
    embedder = TextEmbedding(sys.argv[1], str(cache_folder()), local_files_only=True)  # All cores.
    with sqlite3.connect("app.db") as connection:
        benchmark_ids, benchmarks = embed(connection, embedder, "benchmarks")
        product_ids, products = embed(connection, embedder, "products")
        index = faiss.IndexFlatIP(products.shape[1])
        index.add(products)
        scores, nearest = index.search(benchmarks, TOP_K)
        connection.executemany(
            "INSERT INTO product_benchmark (benchmark_id, product_id, distance) VALUES (?, ?, ?)",
            (
                (benchmark_ids[row], product_ids[nearest[row, rank]], float(scores[row, rank]))
                for row, rank in np.argwhere(scores >= THRESHOLD)
            ),
        )


if __name__ == "__main__":
    main()
