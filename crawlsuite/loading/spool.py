"""Keeps a file's rows on disk, since saving goes through them several times."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from crawlsuite.storage.bulk import chunked


class Spool:
    def __init__(self, file: IO[bytes], rows: Iterable[dict[str, Any]]) -> None:
        self._file, self._offsets = file, []
        for chunk in chunked(rows):
            self._offsets.append(file.tell())
            pickle.dump(chunk, file)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield from pickle.load(self._file)


@contextmanager
def spooled(rows: Iterable[dict[str, Any]]) -> Iterator[Spool]:
    with TemporaryFile() as file:
        yield Spool(file, rows)
