"""The vectors of single words, which the score compares where two names differ."""

from collections.abc import Iterable

from peewee import BlobField, CompositeKey, TextField

from crawlsuite.storage.bulk import chunked, delete_in_turns, upsert
from crawlsuite.storage.database import db, in_turns, transaction
from crawlsuite.storage.models import Table


class Word(Table):
    model = TextField()
    text = TextField()
    vector = BlobField()

    class Meta:
        table_name = "crawlsuite_words"
        primary_key = CompositeKey("model", "text")


def stored_words(model: str, texts: Iterable[str]) -> dict[str, bytes]:
    query = Word.select(Word.text, Word.vector).where(Word.model == model)
    chunks = (db.execute(query.where(Word.text.in_(chunk))) for chunk in chunked(texts))
    return {text: bytes(vector) for chunk in chunks for text, vector in chunk}


def save_words(model: str, vectors: dict[str, bytes]) -> None:
    """Those of any other model go."""
    with transaction():
        delete_in_turns(Word._meta.table_name, "model < ? OR model > ?", model, model)
        rows = ({"model": model, "text": text, "vector": v} for text, v in vectors.items())
        for chunk in in_turns(chunked(rows)):
            upsert(Word, chunk, key=["model", "text"])
