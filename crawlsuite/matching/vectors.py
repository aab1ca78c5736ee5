"""Rows' vectors: the stored ones while their model and text are unchanged, and else new ones."""

import logging
from functools import cached_property
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.prompts import PROMPTS
from crawlsuite.matching.queries.embeddings import Embedded, Owner, save_vectors, stored_vectors
from crawlsuite.storage.bulk import chunked

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from crawlsuite.matching.embedder import Embedder

logger = logging.getLogger("crawlsuite")

SAVE_EVERY = 5000  # An interrupted run keeps what it has saved.


class Vectors:
    def __init__(self, settings: BaseSettings) -> None:
        if settings["APP_EMBEDDING_PROMPT"] not in PROMPTS:
            raise CrawlsuiteError(f"APP_EMBEDDING_PROMPT must be one of: {', '.join(PROMPTS)}.")
        self._prompt = PROMPTS[settings["APP_EMBEDDING_PROMPT"]]
        self._model: str = settings["APP_EMBEDDING_MODEL"]
        self._is_unavailable = False
        self.embedded = 0

    @cached_property
    def embedder(self) -> "Embedder":
        from crawlsuite.matching.embedder import Embedder

        return Embedder(self._model)

    def of(
        self, owner: Owner, ids: list[int], entries: list[Entry]
    ) -> "NDArray[np.float32] | None":
        """One vector a row, or None if the model cannot be had."""
        import numpy as np

        if self._is_unavailable:
            return None
        try:
            vectors = self._up_to_date(owner, dict(zip(ids, entries, strict=True)))
        except CrawlsuiteError as error:
            self._is_unavailable = True
            logger.warning("%s\nMatching goes on with the other evidence.", error)
            return None
        return np.frombuffer(b"".join(vectors), np.float32).reshape(len(ids), -1)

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
