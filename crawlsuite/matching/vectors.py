"""Rows' vectors: the stored ones while their model and text are unchanged, and else new ones."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.embedder import Embedder
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.prompts import PROMPTS
from crawlsuite.matching.queries.embeddings import Embedded, Owner, save_vectors, stored_vectors
from crawlsuite.matching.queries.words import save_words, stored_words
from crawlsuite.storage.bulk import chunked

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Matrix = NDArray[np.float32]

logger = logging.getLogger("crawlsuite")

T = TypeVar("T")

SAVE_EVERY = 5000  # An interrupted run keeps what it has saved.


class Vectors:
    def __init__(self, settings: BaseSettings) -> None:
        if settings["APP_EMBEDDING_PROMPT"] not in PROMPTS:
            raise CrawlsuiteError(f"APP_EMBEDDING_PROMPT must be one of: {', '.join(PROMPTS)}.")
        self._prompt_name: str = settings["APP_EMBEDDING_PROMPT"]
        self._prompt = PROMPTS[self._prompt_name]
        self._model: str = settings["APP_EMBEDDING_MODEL"]
        self._is_unavailable = False
        self.embedded = 0

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self._model)

    def recipe(self) -> str:
        """Names what the vectors are made with, if there are any."""
        return self._attempt(lambda: f"{self.embedder.identity} {self._prompt_name}") or "none"

    def of(self, owner: Owner, ids: list[int], entries: list[Entry]) -> "Matrix | None":
        """One vector a row, or None if the model cannot be had."""
        rows = dict(zip(ids, entries, strict=True))
        return self._attempt(lambda: _matrix(self._up_to_date(owner, rows)))

    def of_words(self, texts: Sequence[str]) -> "Matrix | None":
        """The same for words and short phrases, which are kept in a table of their own."""
        return self._attempt(lambda: _matrix(self._words(texts)))

    def _attempt(self, work: Callable[[], T]) -> T | None:
        try:
            return None if self._is_unavailable else work()
        except CrawlsuiteError as error:
            self._is_unavailable = True
            logger.warning("%s\nMatching goes on with the other evidence.", error)
            return None

    def _words(self, texts: Sequence[str]) -> list[bytes]:
        model = self.embedder.identity[:16]
        known = stored_words(model, set(texts))
        if missing := set(texts) - known.keys():
            save_words(model, fresh := self.embedder.embed(missing))
            known |= fresh
        return [known[text] for text in texts]

    def _up_to_date(self, owner: Owner, entries: dict[int, Entry]) -> list[bytes]:
        texts = {id_: self._prompt(entry) for id_, entry in entries.items()}
        digest = self.embedder.digest
        by_text: dict[str, bytes] = {}
        stale = set(texts)
        for id_, vector, stored_digest in stored_vectors(owner, texts):
            if stored_digest == digest(texts[id_], vector):
                by_text[texts[id_]] = vector
                stale.remove(id_)
        for ids in chunked(sorted(stale), SAVE_EVERY):
            if missing := [texts[id_] for id_ in ids if texts[id_] not in by_text]:
                by_text |= self.embedder.embed(missing)
            fresh = ((id_, texts[id_], by_text[texts[id_]]) for id_ in ids)
            save_vectors(
                owner, (Embedded(i, entries[i].name, v, digest(t, v)) for i, t, v in fresh)
            )
            self.embedded += len(ids)
        return [by_text[text] for text in texts.values()]


def _matrix(vectors: list[bytes]) -> "Matrix":
    import numpy as np

    width = len(vectors[0]) // 4 if vectors else 0
    return np.frombuffer(b"".join(vectors), np.float32).reshape(len(vectors), width)
