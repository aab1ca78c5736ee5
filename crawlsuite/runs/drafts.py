"""Scrapy's output to a file, which replaces an existing one only if the run ends well."""

import os
import shutil
from pathlib import Path
from typing import IO

from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage

from crawlsuite.runs.run import Run
from crawlsuite.runs.sinks import SinkStorage


class DraftStorage(SinkStorage, FileFeedStorage):
    _run: Run

    def open(self, spider: Spider) -> IO[bytes]:
        run, target = self.crawler.get_extension(Run), Path(self.path)
        if not (run and self.write_mode == "wb" and target.is_file() and target.stat().st_size):
            return self.open_sink(target, self.write_mode)
        self._run, self._target = run, target.resolve()
        self._aside = target.with_stem(f"{target.stem}.incomplete")
        self._draft = self._target.with_name(f"{self._target.name}.{os.getpid()}.part")
        file = self.open_sink(self._draft, "wb")
        run.notes_on_failure.append(self._note)  # Last, as another thread may call it at once.
        run.on_end.append(self._settle)
        return file

    def _note(self) -> str:
        where = f" This run's items are in {self._aside}." if self._has_items() else ""
        return f"{self.path} was left as it was.{where}"

    def _settle(self) -> None:
        if self._run.has_ended_well:
            shutil.copymode(self._target, self._draft)
            self._draft.replace(self._target)
        elif self._has_items():
            shutil.move(self._draft, self._aside)
        else:
            self._draft.unlink(missing_ok=True)

    def _has_items(self) -> bool:
        return not self.sink.error and bool(self.crawler.stats.get_value("item_scraped_count"))
