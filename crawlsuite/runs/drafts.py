"""Scrapy's output to a file, which replaces an existing one only if the run ends well."""

import os
import shutil
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage

from crawlsuite.runs.run import Run


class DraftStorage(FileFeedStorage):
    _crawler: Crawler
    _run: Run

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None
    ) -> Self:
        storage = cls(uri, feed_options=feed_options)
        storage._crawler = crawler
        return storage

    def open(self, spider: Spider) -> IO[bytes]:
        run, target = self._crawler.get_extension(Run), Path(self.path)
        if not (run and self.write_mode == "wb" and target.is_file() and target.stat().st_size):
            return super().open(spider)
        self._run, self._target = run, target.resolve()
        self._aside = target.with_stem(f"{target.stem}.incomplete")
        self._draft = self._target.with_name(f"{self._target.name}.{os.getpid()}.part")
        if self._has_items():
            run.notes_on_failure.append(
                f"{target} was left as it was. This run's items are in {self._aside}."
            )
        self._crawler.signals.connect(self._settle, signals.engine_stopped, weak=False)
        return self._draft.open("wb")

    def _settle(self) -> None:
        stats = self._crawler.stats.get_stats()
        is_lost = any(name.startswith("feedexport/failed") for name in stats)
        if self._run.has_ended_well and not is_lost:
            shutil.copymode(self._target, self._draft)
            self._draft.replace(self._target)
        elif self._has_items() and not is_lost:
            shutil.move(self._draft, self._aside)
        else:
            self._draft.unlink()

    def _has_items(self) -> bool:
        return bool(self._crawler.stats.get_value("item_scraped_count"))
