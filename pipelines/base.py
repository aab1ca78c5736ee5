"""What the pipelines share: the run, and a way to read any kind of item."""

from dataclasses import fields
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from crawlsuite.runs.run import Run


class RunPipeline:
    """It is off for a spider that is not one of ours."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._fields = frozenset(field.name for field in fields(run.ledger.item_type))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (run := crawler.get_extension(Run)) is None:
            raise NotConfigured
        return cls(run)

    def valid_record(self, item: Any) -> Any:
        """A copy of the item as the job's dataclass, less any field that a pipeline has added."""
        values = {name: value for name, value in ItemAdapter(item).items() if name in self._fields}
        record = self.run.ledger.item_type(**values)
        if hasattr(record, "fault") and (fault := record.fault()):
            raise DropItem(fault)
        return record
