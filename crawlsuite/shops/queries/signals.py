"""A store's notebook of signals."""

import json
from dataclasses import asdict

from crawlsuite.shops.queries.tables import Memory, NoteRow
from crawlsuite.shops.signals.notes import Note, Notebook, Trust
from crawlsuite.storage.bulk import chunked, upsert
from crawlsuite.storage.database import db, in_turns
from crawlsuite.storage.models import Match, ProductRow
from crawlsuite.storage.pairs import Pair


def load_notebook(store_id: int) -> Notebook:
    trust = Memory.select(Memory.trust).where(Memory.crawler_id == store_id).scalar()
    query = NoteRow.select(NoteRow.key, NoteRow.note).where(NoteRow.crawler_id == store_id)
    notes = {key: Note(*json.loads(text)) for key, text in db.execute(query)}
    return Notebook(Trust(**json.loads(trust or "{}")), notes)


def save_notebook(store_id: int, old: Notebook, new: Notebook) -> None:
    trust = json.dumps(asdict(new.trust))
    Memory.update(trust=trust).where(Memory.crawler_id == store_id).execute()
    for keys in in_turns(chunked(old.notes.keys() - new.notes.keys())):
        NoteRow.delete().where(NoteRow.crawler_id == store_id, NoteRow.key.in_(keys)).execute()
    rows = (
        {"crawler_id": store_id, "key": key, "note": json.dumps(_values(note))}
        for key, note in new.notes.items()
        if note is not old.notes.get(key)
    )
    for chunk in in_turns(chunked(rows)):
        upsert(NoteRow, chunk, key=["crawler_id", "key"])


def watched_products(store_id: int) -> set[int]:
    """Those that enter our figures, or await review."""
    paired = Pair.select(Pair.product_id).where(Pair.crawler_id == store_id)
    matched = Match.select(Match.product_id).join(ProductRow, on=ProductRow.id == Match.product_id)
    queries = paired, matched.where(ProductRow.crawler_id == store_id)
    return {id_ for query in queries for (id_,) in db.execute(query)}


def _values(note: Note) -> list[object]:
    return [getattr(note, name) for name in note.__slots__]
