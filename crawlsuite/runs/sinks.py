"""An output that cannot be written fails once, in one line, and not again for every item."""

import io
import logging
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import StdoutFeedStorage

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.runs.run import Run

logger = logging.getLogger("crawlsuite")


class OutputLost(CrawlsuiteError):
    """Tells Scrapy to count the output as failed. It has been reported already."""


class Sink(io.FileIO):
    """After an error it discards what it is given."""

    error: OSError | None = None
    size_before: int | None = None
    _written = 0

    def write(self, data: Any) -> int:
        if self.error:
            return len(data)
        try:
            count = super().write(data)
        except OSError as error:
            self.error = error
            self._take_back()
            return len(data)
        self._written += count
        return count

    def _take_back(self) -> None:
        """Leave no half a record, unless somebody else has added to the file too."""
        with suppress(OSError):  # It is a device or a pipe.
            if os.fstat(self.fileno()).st_size - self._written == self.size_before:
                self.truncate(self.size_before)


class SinkStorage:
    """What the feed storages share."""

    crawler: Crawler
    path: str
    sink: Sink

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **options: Any) -> Self:
        storage = cls(*args, **options)
        storage.crawler = crawler
        logging.getLogger("scrapy.extensions.feedexport").addFilter(_is_not_reported)
        return storage

    def open_sink(self, path: Path, mode: str) -> IO[bytes]:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self.sink = Sink(path, mode)
            self.sink.size_before = path.stat().st_size
        except FileExistsError:
            raise  # Scrapy has its own words for this.
        except OSError as error:
            self.sink = Sink(os.devnull, "wb")
            self.sink.error = error
        return io.BufferedWriter(self.sink)

    def store(self, file: IO[bytes]) -> None:
        try:
            file.close()
        except OSError as error:  # A network drive may wait until now to say that it is full.
            self.sink.error = error
        if self.sink.error:
            cause = f"could not write {self.path}: {self.sink.error.strerror}"
            if run := self.crawler.get_extension(Run):
                run.lost_outputs.append(cause)
            else:
                logger.error("%s", cause)
            raise OutputLost(cause)


class StdoutStorage(SinkStorage, StdoutFeedStorage):
    path = "the standard output"

    def open(self, spider: Spider) -> IO[bytes]:
        self.sink = Sink(sys.stdout.fileno(), "wb", closefd=False)
        return io.BufferedWriter(self.sink)


def _is_not_reported(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], OutputLost))
