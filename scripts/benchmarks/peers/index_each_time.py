"""One benchmark's matches by loading every stored vector and building an index for each store.

It reads the app.db of the working folder, and prints the seconds that this takes, once started.
"""

import sqlite3
import time

import faiss
import numpy as np

if __name__ == "__main__":
    started, db = time.perf_counter(), sqlite3.connect("app.db")
    query = np.frombuffer(db.execute("SELECT embedding FROM benchmarks").fetchone()[0], np.float32)
    for (store,) in db.execute("SELECT id FROM crawlers").fetchall():
        rows = db.execute("SELECT * FROM products WHERE crawler_id = ?", [store])
        column = [name for name, *_ in rows.description].index("embedding")
        vectors = np.frombuffer(b"".join(row[column] for row in rows), np.float32)
        index = faiss.IndexHNSWFlat(len(query), 16, faiss.METRIC_INNER_PRODUCT)
        index.add(vectors.reshape(-1, len(query)))
        index.search(query.reshape(1, -1), 10)
    print(time.perf_counter() - started)
